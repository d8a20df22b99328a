"""Runs in the peer's environment: langextract, for each contract on standard input.

It is set up as its README advises for long documents, but for `extraction_passes`: at a temperature
of 0, a second pass would only repeat the first. It has no telemetry.
"""

import json
import sys

import langextract as lx
from langextract.factory import ModelConfig
from langextract.prompt_validation import PromptValidationLevel

REPLY_TOKENS = 800

pipe, sys.stdout = sys.stdout, sys.stderr
server = {"api_key": "none", "base_url": sys.argv[1]}
calls = {"temperature": 0, "max_output_tokens": REPLY_TOKENS}


def example(text, found):
    extractions = [
        lx.data.Extraction(column, clause, attributes={"answer": answer})
        for column, clause, answer in found
    ]
    return lx.data.ExampleData(text, extractions)


for job in map(json.loads, sys.stdin):
    workers = {"max_workers": job["at_once"]}
    result = lx.extract(
        job["text"],
        prompt_description=job["prompt"],
        examples=[example(**one) for one in job["examples"]],
        config=ModelConfig("shared", provider="openai", provider_kwargs=server | calls | workers),
        max_char_buffer=1000,
        batch_length=job["at_once"],
        **workers,
        show_progress=False,
        # Its check fails on an example with nothing to extract. All are verbatim.
        prompt_validation_level=PromptValidationLevel.OFF,
    )
    grounded = [
        [
            one.extraction_class,
            job["text"][one.char_interval.start_pos : one.char_interval.end_pos],
            (one.attributes or {}).get("answer"),
        ]
        for one in result.extractions
        if one.char_interval
    ]
    print(json.dumps(grounded), file=pipe, flush=True)
