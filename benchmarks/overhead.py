"""What planlearn adds to its model's time: in a replayed run, and in steps that run side by side.

All is real but the model, which is the tests' scripted server on loopback. Every task is about
another supplier, so nothing that a run looks up has been looked up before.
"""

import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import harness
from benchmarks.timing import embed_afresh
from planlearn import Agent
from planlearn.domain.run import Run
from planlearn.domain.stamps import now
from tests.support import plans
from tests.support.scripted_model import Call, ScriptedModel, entry

WARM_UP, RUNS = 8, 40
SIDE_BY_SIDE, ROUNDS, CALL_SECONDS = 8, 5, 0.5
MODELS = {"small": "scripted-1b", "medium": "scripted-8b"}
"""By the profile that the size in the name chooses."""


@dataclass(frozen=True)
class Supplier:
    """A fictional one."""

    name: str
    owner: str
    office: str
    fee: str


def suppliers() -> Iterator[Supplier]:
    names = product(("Ald", "Bex", "Cor", "Dun", "Elm", "Fen", "Gar", "Hol"), _ENDINGS)
    people = product(("Ada", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana"), _SURNAMES)
    for n, (name, person) in enumerate(zip(names, people, strict=True)):
        yield Supplier("".join(name), " ".join(person), _OFFICES[n % 5], f"€{20 + n},500")


_ENDINGS = ("ford", "wick", "mere", "holt", "stead", "by")
_SURNAMES = ("Moreau", "Novak", "Osei", "Petrov", "Quist", "Rossi")
_OFFICES = ("Lisbon", "Hamburg", "Dublin", "Turin", "Ghent")
SUPPLIERS = list(suppliers())


def write_library(folder: Path) -> Path:
    folder.mkdir()
    staff = ["# Staff"]
    for one in SUPPLIERS:
        staff.append(f"## {one.owner}\n\n{one.owner} works in the {one.office} office.")
        (folder / f"{one.name}.md").write_text(
            f"# {one.name}\n\n## Contacts\n\nThe account owner for {one.name} is {one.owner}.\n\n"
            f"## Fees\n\nThe annual fee is {one.fee}, invoiced each quarter.\n\n"
            "## Term\n\nThe agreement runs for two years. Either side may end it in writing.\n",
            encoding="utf-8",
        )
    (folder / "staff.md").write_text("\n\n".join(staff), encoding="utf-8")
    return folder


def right_answer(call: Call) -> str:
    question = re.split(r"Question(?: 1 \(.*?\))?: ", call.prompt)[-1]
    one = next(one for one in SUPPLIERS if one.name in question or one.owner in question)
    return one.fee if "fee" in question else one.owner if one.name in question else one.office


def script(model: ScriptedModel) -> None:
    def readings(call: Call) -> dict[str, object]:
        answer = right_answer(call)
        return {"entries": [entry(answer, answer)]}

    model.replies["Reading"] = lambda call: {"answer": right_answer(call)}
    model.replies["Readings"] = readings


def timed(agent: Agent, task: str) -> tuple[Run, float, float]:
    """The run, with its seconds on the clock and on the CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    run = agent.ask(task)
    return run, time.perf_counter() - clock, time.process_time() - cpu


def replayed(agent: Agent, model: ScriptedModel) -> list[object]:
    name = SUPPLIERS[0].name
    model.replies["WrittenPlan"] = plans.written(
        plans.lookup(name, f"Who is the account owner for {name}?", "name"),
        plans.lookup("{s1}", "Which office does {s1} work in?", "place"),
    )
    asked = SUPPLIERS[: WARM_UP + RUNS]
    measured = [timed(agent, plans.OFFICE.format(one.name)) for one in asked][WARM_UP:]
    runs, clock, cpu = zip(*measured, strict=True)
    for run, one in zip(runs, asked[WARM_UP:], strict=True):
        if (run.plan.origin, len(run.plan.steps), run.short_answer) != ("replayed", 2, one.office):
            raise SystemExit(f"Not a right two-step replay: {run.model_dump_json()}")
    calls = median(run.usage.model_calls for run in runs)
    return [f"{calls:g}", *(f"{1000 * median(times):.0f}" for times in (clock, cpu)), 60]


def side_by_side(agent: Agent, model: ScriptedModel) -> list[list[object]]:
    """The steps' critical path is one call. The whole run's has the planner's call before it."""
    planned: list[datetime] = []

    def slowly(call: Call) -> None:
        time.sleep(CALL_SECONDS)
        if call.name == "WrittenPlan":
            planned.append(now())

    model.intercept = slowly
    left, whole, steps = iter(SUPPLIERS), [], []
    for _ in range(ROUNDS):
        asked = list(islice(left, SIDE_BY_SIDE))
        ids = [f"s{n}" for n in range(1, SIDE_BY_SIDE + 1)]
        fees = (plans.fee(one.name) for one in asked)
        model.replies["WrittenPlan"] = plans.written(*fees, answer_from=ids)
        task = f"What are the annual fees for {', '.join(one.name for one in asked)}?"
        started = time.perf_counter()
        *events, run = agent.stream(task, memory=False)
        whole.append(time.perf_counter() - started)
        if run.short_answer != "; ".join(one.fee for one in asked):
            raise SystemExit(f"Not the right fees: {run.model_dump_json()}")
        steps.append((events[-1].at - planned[-1]).total_seconds())
    measured = {"The whole run": (2 * CALL_SECONDS, whole), "After the plan": (CALL_SECONDS, steps)}
    return [
        [name, path, f"{median(seconds):.2f}", f"{median(seconds) / path:.2f}", 1.2]
        for name, (path, seconds) in measured.items()
    ]


def main() -> None:
    embed_afresh()
    model = ScriptedModel()
    script(model)
    os.environ["OPENAI_BASE_URL"] = model.url
    with TemporaryDirectory() as scratch:
        library = write_library(Path(scratch) / "library")
        agents = {
            size: Agent(model=name, home=Path(scratch) / size) for size, name in MODELS.items()
        }
        for agent in agents.values():
            agent.add(library)
        rows = [[name, *replayed(agent, model)] for name, agent in agents.items()]
        harness.print_table(["Replay, profile", "Model calls", "p50 ms", "CPU ms", "Under"], rows)
        print()
        headings = ["8 steps", "Critical path, s", "p50 s", "Times the path", "At most"]
        harness.print_table(headings, side_by_side(agents["medium"], model))


if __name__ == "__main__":
    main()
