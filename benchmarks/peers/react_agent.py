"""Runs in the peer's environment: smolagents' ReAct agent, for each question on standard input.

It writes {"search": QUERY} and reads the passages, as often as it likes, and then its answer.
"""

import json
import sys

from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool

MAX_STEPS = 5
"""No question needs more than four searches and an answer."""
INSTRUCTIONS = (
    "Find every fact with `search`, one fact at a time, before you answer. Give the final answer "
    'in as few words as possible: a name, a place, a date, or "yes" or "no".'
)
url, key = sys.argv[1:]
pipe, sys.stdout = sys.stdout, sys.stderr
searched = set()


@tool
def search(query: str) -> str:
    """Searches the library, and gives the best passages.

    Args:
        query: What to look for.
    """
    if query in searched:  # Or a small model reads the same passages until its steps run out.
        return "You have already searched for that. Search for something else, or answer."
    searched.add(query)
    print(json.dumps({"search": query}), file=pipe, flush=True)
    return json.loads(sys.stdin.readline())


def record(**properties):
    required = list(properties)
    closed = {"type": "object", "required": required, "additionalProperties": False}
    return closed | {"properties": properties}


def action(name, argument):
    return record(name={"const": name}, arguments=record(**{argument: {"type": "string"}}))


class Constrained(OpenAIModel):
    """The model's chat template has no tool calls, so a grammar holds it to the JSON action that
    the agent's prompt describes. Its last step can only answer, which spares it the long prompt
    that the agent would otherwise send for that."""

    def generate(self, messages, **_):
        allowed = [action("search", "query")] * (agent.step_number < MAX_STEPS)
        schema = {"anyOf": [*allowed, action("final_answer", "answer")]}
        json_schema = {"name": "action", "schema": schema}
        return super().generate(
            messages, response_format={"type": "json_schema", "json_schema": json_schema}
        )


model = Constrained("embedded", api_base=url, api_key=key, temperature=0, max_tokens=120)
agent = ToolCallingAgent(
    [search], model, instructions=INSTRUCTIONS, max_steps=MAX_STEPS, verbosity_level=LogLevel.OFF
)
while line := sys.stdin.readline():
    searched.clear()
    result = agent.run(json.loads(line), return_full_result=True)
    tokens = agent.monitor.get_total_token_counts().total_tokens
    print(json.dumps({"answer": str(result.output), "tokens": tokens}), file=pipe, flush=True)
