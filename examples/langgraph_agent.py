"""Memory as two tools in your own LangGraph agent. It needs OPENAI_API_KEY."""

from langchain_core.messages import convert_to_messages, convert_to_openai_messages
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openai import OpenAI

from planlearn import Memory

memory = Memory(user="example", agent="assistant")
client = OpenAI()


@tool
def remember(text: str) -> str:
    """Remember something that the user said about themselves, in their own words."""
    return f"Remembered as a {memory.add(text).kind}."


@tool
def recall(text: str) -> str:
    """What the user has said before that bears on this text."""
    return "\n".join(found.text for found in memory.recall(text)) or "Nothing."


def think(state: MessagesState) -> MessagesState:
    reply = client.chat.completions.create(
        model="gpt-4.1-mini",
        messages=convert_to_openai_messages(state["messages"]),
        tools=[convert_to_openai_tool(one) for one in (remember, recall)],
    )
    message = reply.choices[0].message.model_dump(include={"role", "content", "tool_calls"})
    return {"messages": convert_to_messages([message])}


graph = StateGraph(MessagesState)
graph.add_node("think", think)
graph.add_node("tools", ToolNode([remember, recall]))
graph.add_edge(START, "think")
graph.add_conditional_edges("think", tools_condition)
graph.add_edge("tools", "think")

state = graph.compile().invoke({"messages": [("user", "Please remember: I keep bees")]})
print(state["messages"][-1].content)
print(recall.invoke("honey and hives"))  # → I keep bees
