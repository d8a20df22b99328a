"""Ask two questions of a kind, and see the second replay the first one's plan."""

from pathlib import Path

from planlearn import Agent

FICTIONAL_LIBRARY = Path(__file__).parents[1] / "src/planlearn/example"

agent = Agent(user="example")
agent.add(FICTIONAL_LIBRARY)

run = agent.ask("Which office does the account owner for Northwind work in?")
print(run.short_answer)  # → Lisbon
for citation in run.citations:
    print(f"[{citation.n}] {citation.source}: {citation.quote}")
agent.feedback(run, "good")

run = agent.ask("Which office does the account owner for Halden Freight work in?")
print(run.short_answer, run.plan.origin)  # → Hamburg replayed
