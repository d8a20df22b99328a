"""A run in the terminal: live while it goes, and whole when it has ended."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from planlearn.cli.table_view import result_grid
from planlearn.cli.terminal import Terminal, plain
from planlearn.core import events
from planlearn.core.budget import Usage
from planlearn.core.export import place, quoted
from planlearn.core.plan import Plan, Step
from planlearn.core.run import RESUMABLE, Run
from planlearn.core.text import counted, one_line, shorten

EXIT_STATUS = {"answered": 0, "unanswered": 3, "partial": 3}

_ORIGINS = {
    "planned": "new",
    "adapted": "adapted from memory",
    "replayed": "replayed from memory, with no planner call",
}
_MARKS = {"done": ("✓", "green"), "failed": ("✗", "red")}


class LiveView:
    """Listens to a run. What is final is printed; what is under way is drawn below it."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._spinner = Spinner("dots", style="cyan")
        self._running: dict[str, str] = {}
        self._stage = "starting"
        self._draft = ""

    def __call__(self, update: events.Event | events.Draft) -> None:
        if isinstance(update, events.Draft):
            self._draft = update.text
        else:
            self._record(update.data)
        doing = "; ".join(self._running.values()) or f"{self._stage}…"
        self._spinner.update(text=plain(shorten(doing, self._terminal.err.width - 4), "dim"))
        lines = plain(self._draft, "dim").wrap(self._terminal.err, self._terminal.err.width)
        tail = lines[-max(self._terminal.err.height - 4, 1) :] if self._draft else []
        self._terminal.show_for_now(Group(*tail, self._spinner))

    def _record(self, event: events.Payload) -> None:
        say = self._terminal.say
        match event:
            case events.StageEntered(stage=stage):
                self._stage = stage
            case events.Planned(plan=plan):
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
                say("That fell short. Looking for another plan.", style="yellow")
            case events.Learned(change="stored") if self._stage == "learn":
                say("Learned this plan as a pattern.", style="cyan")


def _plan_lines(plan: Plan) -> Iterator[Text]:
    yield plain("Plan", "bold") + plain(
        f" ({_ORIGINS[plan.origin]})", "cyan" if plan.origin != "planned" else "dim"
    )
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
    return line + plain(" (read by code)" * bool(step.shortcut), "cyan")


def answer_blocks(run: Run) -> Iterator[RenderableType]:
    if run.short_answer:
        yield plain(run.short_answer, "bold green")
    if run.lead:
        yield plain(run.lead, "bold")
    for section in run.sections:
        if section.heading:
            yield plain(f"\n{section.heading}", "bold")
        yield from (_hanging("-", plain(statement.marked())) for statement in section.statements)
    if run.notes:
        yield plain("\n" + "\n".join(run.notes), "yellow")
    if run.citations:
        yield ""
    for citation in run.citations:
        shown: list[RenderableType] = [plain(f"“{quoted(citation)}”", "dim")]
        if (table := citation.table) and not table.is_one_value:
            shown = [plain(one_line(table.query), "dim"), result_grid(table)]
        yield _hanging(f"[{citation.n}]", plain(place(citation), "cyan"), *shown)
    yield plain(f"\n{usage_line(run.usage)} · {run.status} · run {run.id}", "dim")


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


def conclude(terminal: Terminal, run: Run) -> int:
    """Show how the run ended, and give the exit status."""
    terminal.settle()
    terminal.say("")
    terminal.result(run, answer_blocks(run))
    if run.error:
        terminal.say(run.error, style="red")
    if run.status in RESUMABLE:
        more = " with a larger budget" * (run.status == "partial")
        terminal.say(f"Finished steps are kept. To go on: `planlearn runs resume {run.id}`{more}.")
    return EXIT_STATUS.get(run.status, 1)
