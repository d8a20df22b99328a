"""The loop that every run goes through.

    recall -> plan -> execute -> evaluate -> learn
                ^                   |
                +----- replan ------+

A run's state is in the store, not in the graph. Each stage skips what is already committed there,
so entering one again after a crash repeats nothing.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langsmith import tracing_context

from planlearn.agent.evaluate import evaluate
from planlearn.agent.execute import execute
from planlearn.agent.learn import learn
from planlearn.agent.plan import plan
from planlearn.agent.recall import recall
from planlearn.agent.session import Session
from planlearn.core.run import Stage
from planlearn.store.checkpoints import open_checkpoints


class State(TypedDict):
    passed: bool
    """Whether the last stage got what it was after."""


def build() -> StateGraph[State, Session]:
    graph = StateGraph(State, context_schema=Session)
    graph.add_node("recall", _node("recall", recall))
    graph.add_node("plan", _node("plan", plan))
    graph.add_node("execute", _node("execute", execute))
    graph.add_node("evaluate", _node("evaluate", evaluate))
    graph.add_node("learn", _node("learn", learn))
    graph.add_edge(START, "recall")
    graph.add_edge("recall", "plan")
    graph.add_conditional_edges("plan", _passed, {True: "execute", False: "learn"})
    graph.add_edge("execute", "evaluate")
    graph.add_conditional_edges("evaluate", _passed, {True: "learn", False: "plan"})
    graph.add_edge("learn", END)
    return graph


async def run_graph(session: Session) -> None:
    """Go on from the run's checkpoint, or from the start if it has none."""
    config: RunnableConfig = {"configurable": {"thread_id": session.run.id}}
    async with open_checkpoints(session.store) as checkpoints:
        start = None if await checkpoints.aget_tuple(config) else State(passed=True)
        with tracing_context(enabled=False):  # LangSmith would turn itself on from the environment.
            await _GRAPH.compile(checkpoints).ainvoke(
                start, config, context=session, durability="sync"
            )


def _node(name: Stage, stage: Callable[[Session], Awaitable[bool | None]]) -> Any:
    async def node(state: State, runtime: Runtime[Session]) -> State:
        await runtime.context.journal.enter(name)
        return State(passed=await stage(runtime.context) is not False)

    return node


def _passed(state: State) -> bool:
    return state["passed"]


_GRAPH = build()
