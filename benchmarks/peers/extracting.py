"""langextract, with examples from the reviewed contracts, on the text that planlearn reads.

Its OpenAI provider calls a server here, which passes each request to the model that all arms share.
Of a column's extractions, the commonest value is its answer, and all of them count as its quotes.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import closing
from typing import Any

from benchmarks.contracts import Judged
from benchmarks.peers.environment import python_with
from benchmarks.peers.job import ANSWERED_WITH, Found, Job, value_in
from benchmarks.peers.process import started
from planlearn.domain.chat import Message, Request
from planlearn.text.words import one_line
from tests.support.scripted_model import Call, Raw, ScriptedModel, completion

PEER = "langextract[openai]==1.7.1"
CLAUSE_CHARS, AROUND_CHARS, BLANK_EXAMPLES = 500, 120, 2
TASK = """Extract the clauses of a contract that answer these questions, in order of appearance.
Use exact text for extractions. Do not paraphrase. Give each the attribute "answer".
Most text answers none of them: then extract nothing."""


async def prepare(job: Job):
    python, learned = python_with("langextract", [PEER]), await _texts(job, "learn")
    asked = (
        f"- {column}: {key['question']} The answer is {ANSWERED_WITH[key['kind']]}."
        for column, key in job.columns.items()
    )
    setup = {"prompt": "\n".join([TASK, *asked]), "examples": _examples(job, learned)}
    setup["at_once"] = job.at_once
    loop = asyncio.get_running_loop()

    def pass_on(call: Call) -> Raw:
        messages = [Message(one["role"], one["content"]) for one in call.body["messages"]]
        schema = call.body["response_format"]["json_schema"]["schema"]
        asking = job.ask(Request(call.name, messages, schema, call.body["max_tokens"]))
        return completion(asyncio.run_coroutine_threadsafe(asking, loop).result().text)

    async def extract_all() -> tuple[list[Judged], int]:
        texts, found = await _texts(job, job.split), {}
        with closing(ScriptedModel()) as server:
            server.intercept = pass_on
            with started(python, "with_langextract", server.url) as peer:
                for file, text in texts.items():
                    extractions = await asyncio.to_thread(peer, setup | {"text": text})
                    found |= {(file, key): one for key, one in _answers(job, extractions).items()}
        return job.judged(found), job.tokens

    return extract_all


async def _texts(job: Job, split: str) -> dict[str, str]:
    return {
        file: await shelf.text(entry.first.version)
        for file, shelf in (await job.shelves(split)).items()
        for entry in await shelf.entries(await shelf.document_ids(1))
    }


def _examples(job: Job, texts: dict[str, str]) -> list[dict[str, Any]]:
    """Each column's clauses of middling length, in their surroundings; and text with none."""
    texts = {file: one_line(text) for file, text in texts.items()}
    labelled = [
        key | {"clause": clause}
        for key in job.keys("learn")
        if key["answer"] not in (None, "no")
        for clause in map(one_line, key["clauses"])
        if clause in texts.get(key["file"], "")
    ]

    def example(file: str, start: int, end: int) -> dict[str, Any]:
        text = texts[file][max(start - AROUND_CHARS, 0) : end + AROUND_CHARS]
        text = text.partition(" ")[2] if start > AROUND_CHARS else text
        text = text.rpartition(" ")[0]
        inside = [key for key in labelled if key["file"] == file and key["clause"] in text]
        inside.sort(key=lambda key: text.index(key["clause"]))
        return {"text": text, "found": [[k["column"], k["clause"], k["answer"]] for k in inside]}

    shown = []
    for column in job.columns:
        own = [one for one in labelled if one["column"] == column and len(one["clauses"]) == 1]
        own.sort(key=lambda key: len(key["clause"]))
        own = [key for key in own if len(key["clause"]) <= CLAUSE_CHARS] or own[:1]
        for key in own[max(len(own) - job.examples, 0) // 2 :][: job.examples]:
            start = texts[key["file"]].index(key["clause"])
            shown.append(example(key["file"], start, start + len(key["clause"])))
    middles = (example(file, len(text) // 2, len(text) // 2 + 200) for file, text in texts.items())
    blank = [one for one in middles if not one["found"]][:BLANK_EXAMPLES]
    return list({one["text"]: one for one in (*shown, *blank)}.values())


def _answers(job: Job, extractions: list[list[str]]) -> dict[str, Found]:
    values, quotes = defaultdict(Counter), defaultdict(list)
    for column, quote, answer in extractions:
        kind = job.columns[column]["kind"]
        value = value_in(answer or ("yes" if kind == "yes_no" else quote), kind)
        if value and value != "no":
            values[column][value] += 1
            quotes[column].append(quote)
    return {key: Found(each.most_common(1)[0][0], quotes[key]) for key, each in values.items()}
