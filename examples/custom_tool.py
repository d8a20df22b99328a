"""Let the agent call your own function. What it gives is quoted and cited like any source."""

from planlearn import Agent, tool

FICTIONAL_FEES = {"Corvo": "€58,200"}


@tool(read_only=True)
def annual_fee(supplier: str) -> str | None:
    """The annual fee for a supplier."""
    return f"The annual fee is {fee}." if (fee := FICTIONAL_FEES.get(supplier)) else None


run = Agent(user="example", tools=[annual_fee]).ask("What is the annual fee for Corvo?")
print(run.short_answer)  # → €58,200
print(run.citations[0].source)  # → annual_fee(supplier="Corvo")
