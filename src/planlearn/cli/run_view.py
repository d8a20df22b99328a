"""A run in the terminal: live while it goes, and whole when it has ended."""

import shlex
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from planlearn.cli.table_view import result_grid
from planlearn.cli.terminal import Terminal, plain
from planlearn.domain import events
from planlearn.domain.budget import Usage
from planlearn.domain.export import place, quoted
from planlearn.domain.plan import Branch, Plan, Step, Verdict
from planlearn.domain.requests import CallRequest, PlanRequest
from planlearn.domain.run import RESUMABLE, AnswerTable, Run
from planlearn.domain.waiting import details, reply_options
from planlearn.text.words import counted, one_line, shorten

EXIT_STATUS = {"answered": 0, "unanswered": 3, "partial": 3, "waiting": 4}

_ORIGINS = {
    "planned": "new",
    "adapted": "adapted from memory",
    "replayed": "replayed from memory, with no planner call",
}
_DOING = {
    "recall": "Recalling",
    "plan": "Planning",
    "execute": "Working",
    "evaluate": "Checking",
    "learn": "Learning",
}
_DOUBTS: dict[Verdict | None, str] = {"contradicted": "red", "not_found": "yellow"}
_MARKS = {"done": ("✓", "green"), "failed": ("✗", "red")}


class LiveView:
    """Listens to a run. What is final is printed; what is under way is drawn below it."""

    def __init__(self, terminal: Terminal, run: Run | None = None) -> None:
        self._terminal = terminal
        self._reviews = bool(run and run.options.review)
        self._is_edited = bool(run and run.plan.review == "edited")
        self._spinner = Spinner("dots", style="cyan")
        self._running: dict[str, str] = {}
        self._stage = ""
        self._draft = ""

    def __call__(self, update: events.Event | events.Draft) -> None:
        if isinstance(update, events.Draft):
            self._draft = update.text
        else:
            self._record(update.data)
        doing = "; ".join(self._running.values()) or f"{_DOING.get(self._stage, 'Starting')}…"
        self._spinner.update(text=plain(shorten(doing, self._terminal.err.width - 4), "dim"))
        lines = plain(self._draft, "dim").wrap(self._terminal.err, self._terminal.err.width)
        tail = lines[-max(self._terminal.err.height - 4, 1) :] if self._draft else []
        self._terminal.show_for_now(Group(*tail, self._spinner))

    def _record(self, event: events.Payload) -> None:
        say = self._terminal.say
        match event:
            case events.StageEntered(stage=stage):
                self._stage = stage
            case events.Planned(plan=plan) if not self._reviews:  # A review shows it in full.
                for line in _plan_lines(plan):
                    say(line)
            case events.StepStarted():
                self._running[event.step_id] = event.label
            case events.StepRetried():
                say(f"  ↻ {event.step_id} {event.observation} {event.action}.", style="dim")
            case events.WebRead():
                for said in _web_lines(event):
                    say(f"  ⌕ {event.step_id} {said}", style="dim")
            case events.StepFinished(step=step):
                self._running.pop(step.id, None)
                say(step_line(step))
            case events.Evaluated(replan_reason=str()):
                say(f"That scored {event.score:.2f}. Looking for another plan.", style="yellow")
            case events.Settled(branches=branches):
                for line in branch_lines(branches):
                    say(line)
            case events.Learned(change="stored") if self._stage == "learn":
                say(
                    f"Learned {'your' if self._is_edited else 'this'} plan as a pattern.",
                    style="cyan",
                )


def _plan_heading(plan: Plan) -> Text:
    style = "dim" if plan.origin == "planned" else "cyan"
    if (branch := plan.branch).change:
        parent = f", from branch {branch.parent}" * bool(branch.parent)
        return plain(f"Branch {branch.number}", "bold") + plain(f"{parent}: {branch.change}", style)
    return plain("Plan", "bold") + plain(f" ({_ORIGINS[plan.origin]})", style)


def branch_lines(branches: Sequence[Branch]) -> Iterator[Text]:
    """What became of each, if there were several."""
    for branch in branches if len(branches) > 1 else ():
        if branch.chosen:
            yield plain(f"Kept branch {branch.number}.", "bold")
        elif branch.dropped:
            yield plain(f"Dropped branch {branch.number}: {shorten(branch.dropped, 240)}", "dim")


def _plan_lines(plan: Plan) -> Iterator[Text]:
    yield _plan_heading(plan)
    for step in plan.top_steps:
        yield plain(f"  {step.id} {step.tool:<8} {shorten(step.label, 200)}", "dim")


def _web_lines(event: events.WebRead) -> Iterator[str]:
    yield from event.failures
    asked = f"Searched {event.provider} for “{event.query}”" if event.query else "Opened the links"
    yield f"{asked}, and read {counted(len(event.pages), 'page')}."
    yield from (f"Skipped {skip.source}: {skip.reason}." for skip in event.skipped)


def step_line(step: Step) -> Text:
    mark, colour = _MARKS.get(step.status, ("·", "dim"))
    ending = shorten(step.result or step.problem or step.status, 160)
    label = plain(f" {step.id} {shorten(step.label, 160)} → ")
    line = plain(f"  {mark}", colour) + label + plain(ending, "bold" if step.result else "dim")
    reused = f" (from branch {step.reused_from})" * bool(step.reused_from)
    return line + plain(reused, "cyan")


def answer_blocks(run: Run) -> Iterator[RenderableType]:
    if run.status == "cancelled":
        yield plain("Stopped before it had an answer.", "bold")
    yield from (plain(line, "bold yellow") for line in run.warning)
    if run.short_answer:
        yield plain(run.short_answer, "strike" if run.warning else "bold green")
    if run.lead:
        yield plain(run.lead, "bold")
    for section in run.sections:
        if section.heading:
            yield plain(f"\n{section.heading}", "bold")
        for statement in section.statements:
            line = plain(statement.marked(), _DOUBTS.get(statement.verdict, ""))
            yield line if section.is_prose else _hanging("-", line)
        yield from [_comparison(section.table)] if section.table else []
    if run.notes:
        yield plain("\n" + "\n".join(run.notes), "yellow")
    if run.citations:
        yield ""
    for citation in run.citations:
        shown: list[RenderableType] = [plain(f"“{quoted(citation)}”", "dim")]
        if (table := citation.table) and not table.is_one_value:
            shown = [plain(one_line(table.query), "dim"), result_grid(table)]
        yield _hanging(f"[{citation.n}]", plain(place(citation), "cyan"), *shown)
    yield plain(f"\n{usage_line(run.usage)} · {run.standing} · run {run.id}", "dim")


def _comparison(table: AnswerTable) -> Table:
    header, *rows = table.lines(str)
    shown = Table(box=box.SIMPLE_HEAD, leading=1)
    for heading in header:
        shown.add_column(plain(heading), overflow="fold")
    for row in rows:
        shown.add_row(*map(plain, row))
    return shown


def _hanging(marker: str, *lines: RenderableType) -> Group:
    rows: list[Table] = []
    for line in lines:
        grid = Table.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        grid.add_column(overflow="fold")
        grid.add_row(plain(" " * len(marker) if rows else marker), line)
        rows.append(grid)
    return Group(*rows)


def usage_line(usage: Usage) -> str:
    tokens = "about " * usage.estimated + counted(usage.tokens, "token")
    cost = (
        "cost unknown"
        if usage.cost_usd is None
        else f"${usage.cost_usd:.{4 if usage.cost_usd else 2}f}"
    )
    return f"{tokens} · {counted(usage.model_calls, 'model call')} · {cost} · {usage.seconds:.1f} s"


def request_block(run: Run) -> Group:
    """What a waiting run asks, with all that an approval would cover."""
    if (request := run.waiting_for) is None:
        return Group()
    lines = [Padding(plain(line), (0, 0, 0, 2), expand=False) for line in details(request)]
    asked = plain(request.text, "bold yellow")
    if isinstance(request, PlanRequest):
        return Group(_plan_heading(run.plan), *lines, asked)
    if isinstance(request, CallRequest):
        heading = plain(f"\n{request.tool}", "bold") + plain(f" · {request.description}", "dim")
        warning = [plain(request.warning, "bold red")] if request.warning else []
        return Group(heading, *lines, *warning, asked)
    return Group(asked)


def how_to_reply(run: Run, user: str) -> Text:
    if run.waiting_for is None or run.options.own_key:
        return plain(f"Run {run.id} is waiting. Answer it in the dashboard, which has your key.")
    as_user = "" if user == "default" else f" --user {shlex.quote(user)}"
    command = f"  planlearn runs reply {run.id}{as_user}"
    ways = [f"{command} {way}" for way in reply_options(run.waiting_for)]
    return plain("\n".join(["The run is waiting. Answer it in the dashboard, or with:", *ways]))


def verdict_lines(run: Run) -> list[str]:
    return [f"Marked run {run.id} as {run.feedback and run.feedback.verdict}.", *run.effects]


def conclude(terminal: Terminal, run: Run, user: str = "default", value: object = None) -> int:
    """Show how the run ended, and give the exit status. `value` stands for it in JSON."""
    terminal.settle()
    terminal.say("")
    terminal.result(run if value is None else value, [] if run.waiting_for else answer_blocks(run))
    if run.error:
        terminal.say(run.error, style="red")
    if run.status == "unanswered" and run.stage is None:
        terminal.say("`planlearn add PATH` or `--source PATH` adds documents, and `--web` the web.")
    if run.waiting_for:
        terminal.err.print(how_to_reply(run, user), soft_wrap=True)
    elif run.status in RESUMABLE:
        more = " with a larger budget" * (run.status == "partial")
        terminal.say(f"Finished steps are kept. To go on: `planlearn runs resume {run.id}`{more}.")
    return EXIT_STATUS.get(run.status, 1)
