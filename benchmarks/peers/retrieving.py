"""Plain retrieve-then-answer: one call for each cell, on the best passages of its contract.

The search is planlearn's own, by words and by meaning. All of the passage that the model names
counts as its quote.
"""

import asyncio
import json
from contextlib import suppress
from itertools import product, starmap

from benchmarks.contracts import Judged
from benchmarks.peers.job import ANSWERED_WITH, Found, Job
from planlearn.domain.chat import Message, Request
from planlearn.library.shelf import Shelf

PASSAGES, REPLY_TOKENS = 4, 80
INSTRUCTIONS = (
    "Answer the question from these passages of a contract alone. Reply in JSON, with the answer "
    'and the number of the passage that states it. If none does, the answer is "not stated".'
)
SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}, "passage": {"type": "integer"}},
    "required": ["answer", "passage"],
    "additionalProperties": False,
}


async def prepare(job: Job):
    async def answer_all() -> tuple[list[Judged], int]:
        shelves = await job.shelves(job.split)
        await job.user.embed()
        cells, turn = list(product(shelves, job.columns)), asyncio.Semaphore(job.at_once)

        async def answer(file: str, column: str) -> Found | None:
            async with turn:
                return await _answer(job, shelves[file], column)

        found = await asyncio.gather(*starmap(answer, cells))
        return job.judged(dict(zip(cells, found, strict=True))), job.tokens

    return answer_all


async def _answer(job: Job, shelf: Shelf, column: str) -> Found | None:
    question, kind = job.columns[column]["question"], job.columns[column]["kind"]
    texts = [hit.passage.text for hit in await shelf.search(f"{column}. {question}", PASSAGES)]
    shown = "\n\n".join(f"Passage {number}: {text}" for number, text in enumerate(texts, start=1))
    form = ANSWERED_WITH[kind] + ' or "no"' * (kind == "yes_no")
    asked = Message("user", f"{shown}\n\nQuestion: {question} Answer with {form}.")
    request = Request("Answer", [Message("system", INSTRUCTIONS), asked], SCHEMA, REPLY_TOKENS)
    reply = await job.ask(request)
    with suppress(ValueError):  # It was cut off.
        said = json.loads(reply.text)
        if "not stated" not in said["answer"].lower():
            return Found(said["answer"], texts[max(said["passage"] - 1, 0) :][:1])
    return None
