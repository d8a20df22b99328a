"""The loop that every run goes through.

    route -> recall -> plan -> execute -> evaluate -> learn
                         ^                   |
                         +----- replan ------+

A run's state is in the store, not in the graph. Each stage skips what is already committed there,
so entering one again repeats nothing. The graph is therefore checkpointed only when it stops, and
after a crash it is entered at the stage that the run last committed.

A stage that needs a person goes to `wait`, which interrupts the graph. After the reply, which is in
the store too, that stage is entered again.
"""

from typing import Any, TypedDict, get_args

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from langsmith import tracing_context

from planlearn.agent.checkpoints import Checkpoints
from planlearn.agent.evaluate import evaluate
from planlearn.agent.execute import execute
from planlearn.agent.learn import learn
from planlearn.agent.person.request import NeedsPerson
from planlearn.agent.person.review import review
from planlearn.agent.plan import plan
from planlearn.agent.recall import recall
from planlearn.agent.route import route
from planlearn.agent.session import Session, Work
from planlearn.domain.requests import Request
from planlearn.domain.run import Stage
from planlearn.tracing.spans import traced_stage


class State(TypedDict):
    back_to: str
    """The node to go on from: the run's stage, or the node that last needed a person."""


def build() -> StateGraph[State, Session]:
    graph = StateGraph(State, context_schema=Session)

    def add(name: str, work: Work, stage: Stage | None, then: str, or_else: str = "") -> None:
        """It goes on to `then`, or to `or_else` if its work gives False."""
        node = _node(name, work, stage, then, or_else or then)
        graph.add_node(name, node, destinations=(then, or_else or then, "wait"))

    graph.add_conditional_edges(START, _entrance, ["route", *get_args(Stage)])
    add("route", route, None, then="recall", or_else=END)
    add("recall", recall, "recall", then="plan")
    add("plan", plan, "plan", then="review", or_else="learn")
    add("review", review, None, then="execute")
    add("execute", execute, "execute", then="evaluate")
    add("evaluate", evaluate, "evaluate", then="learn", or_else="plan")
    add("learn", learn, "learn", then=END)
    graph.add_node("wait", _wait)
    return graph


async def run_graph(session: Session) -> Request | None:
    """Go on from the run's checkpoint, or from its stage if it has none. Gives what the run needs
    from its person, if it stopped for that."""
    config: RunnableConfig = {"configurable": {"thread_id": session.run.id}}
    checkpoints = Checkpoints(session)
    start = None if await checkpoints.take(config) else State(back_to=session.run.stage or "route")
    graph = _GRAPH.copy({"checkpointer": checkpoints})
    with tracing_context(enabled=False):  # LangSmith would turn itself on from the environment.
        await graph.ainvoke(start, config, context=session, durability="exit")
    return next(iter(session.requests), None)


async def _entrance(state: State) -> str:
    return state["back_to"]


def _node(name: str, work: Work, stage: Stage | None, then: str, or_else: str) -> Any:
    async def node(state: State, runtime: Runtime[Session]) -> Command[str]:
        session = runtime.context
        if stage:
            session.journal.enter(stage)
        try:
            passed = await (traced_stage(stage, work(session)) if stage else work(session))
            return Command(goto=or_else if passed is False else then)
        except NeedsPerson as need:
            session.requests.append(need.request)
            return Command(goto="wait", update=State(back_to=name))

    return node


async def _wait(state: State, runtime: Runtime[Session]) -> Command[str]:
    """A run that is taken up again has a new session, with no request in it. If it has had no
    reply, because it died on its way to waiting, the stage just asks again."""
    if runtime.context.requests:
        interrupt(runtime.context.requests[0].kind)  # A checkpoint holds nobody's words.
    return Command(goto=state["back_to"])


_GRAPH = build().compile()
