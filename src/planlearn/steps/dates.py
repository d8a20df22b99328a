"""An earlier result as a day."""

from datetime import date

from planlearn.steps.tool import Context
from planlearn.text.values import date_order, is_a_date, read_date, readings


async def day_of(value: str, context: Context) -> date | None:
    """03/04/2025 is settled by the other dates of the document that it was read in."""
    if not is_a_date(value):
        return None
    if day := read_date(value):
        return day
    read = (outcome for outcome in context.earlier.values() if outcome.result == value)
    versions = {found.version for outcome in read for found in outcome.evidence}
    texts = [await context.shelf.text(version) or "" for version in versions]
    return read_date(value, date_order("\n".join(texts)))


def unsettled(value: str) -> str:
    return f"“{value}” could be {' or '.join(map(str, readings(value)))}; its source does not say."
