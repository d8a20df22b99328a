"""The same steps for each document, or for each item of an earlier list."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from planlearn.concurrency import all_settled
from planlearn.domain.plan import NO_ITEMS, Claim, Outcome, Step, fill, rewrite
from planlearn.library.shelf import Shelf
from planlearn.steps.analyze import Analyze
from planlearn.steps.calculate import Calculate
from planlearn.steps.compare import Compare
from planlearn.steps.gather import Gather
from planlearn.steps.lookup import Lookup
from planlearn.steps.read import Read
from planlearn.steps.search import Search
from planlearn.steps.tool import Context, Miss, Tool, call_type, unwrap
from planlearn.text.words import counted, shorten

ITEM_TOOLS: tuple[type[Tool], ...] = (Lookup, Gather, Search, Read, Analyze, Compare, Calculate)

if TYPE_CHECKING:
    ItemCall = BaseModel
else:
    ItemCall = call_type({tool.name: tool for tool in ITEM_TOOLS})


@dataclass(frozen=True)
class _Item:
    name: str
    shelf: Shelf


class ForEach(Tool):
    """Repeats `steps` for each item. `over` is an earlier list ("{s1}"), or names with "; " between
    them, or else a word from the titles or paths of the documents to go through ("invoices"; "" for
    all), and then each round sees only its own document. In `steps`, {item} is the item or the
    document's title, and {previous} is the result of the step before. If the last step gives yes or
    no, the result is the list of the items that gave `keep`."""

    name = "for_each"
    by_reference = ("over", "steps")
    over: str
    steps: list[ItemCall] = Field(min_length=1, max_length=3)
    keep: Literal["yes", "no"] = "yes"

    def label(self) -> str:
        name, args = unwrap(self.steps[-1])
        last = next(tool for tool in ITEM_TOOLS if tool.name == name).model_validate(args)
        return f"For each of {self.over or 'the documents'}: {last.label()}"

    def check(self) -> str:
        return "a result for an item, and a count of those not read"

    async def run(self, context: Context) -> Outcome | Miss:
        items, total, caveats = await self._items(context)
        if not items:
            return Miss(f"There is nothing in {self.over} to go through.")
        lasts = await all_settled(
            self._visit(context, item, number, len(items))
            for number, item in enumerate(items, start=1)
        )
        done = [
            (item, last.outcome) for item, last in zip(items, lasts, strict=True) if last.outcome
        ]
        silent = [
            f"“{item.name}”" for item, last in zip(items, lasts, strict=True) if not last.outcome
        ]
        noun = "document" if items[0].shelf is not context.shelf else "item"
        read = " ".join([*caveats, f"Read {len(items)} of {counted(total, noun)}."])
        if not done:
            return Miss(f"{read} None of them says.")
        if all(outcome.result in ("yes", "no") for _, outcome in done):
            found = [item.name for item, outcome in done if outcome.result == self.keep]
        else:
            found = [shorten(f"{item.name}: {outcome.result}", 200) for item, outcome in done]
        notes = [read, *[f"Not stated for {shorten(', '.join(silent), 400)}."] * bool(silent)]
        notes += [note for _, outcome in done for note in outcome.notes]
        findings = [_about(item, claim) for item, outcome in done for claim in outcome.claims]
        return Outcome(
            result="; ".join(found) or NO_ITEMS, items=found, findings=findings, notes=notes
        )

    async def _items(self, context: Context) -> tuple[list[_Item], int, list[str]]:
        """As many items as the profile allows, how many there are, and what to say about that."""
        limit, shelf = context.profile.items, context.shelf
        if (listed := context.earlier.get(self.over)) or ";" in self.over:
            names = [name.strip() for name in self.over.split(";") if name.strip()]
            if listed:
                names = listed.items or [listed.result] * (listed.result != NO_ITEMS)
            return [_Item(name, shelf) for name in names[:limit]], len(names), []
        caveats = []
        openings, total = await shelf.openings(self.over, 100 * limit)
        if not total:
            openings, total = await shelf.openings("", 100 * limit)
            caveats = [f"No title or path has “{self.over}” in it, so any document counted."]
        if total > limit:  # Spend the visits where the answer is likeliest to be.
            hits = await shelf.search(fill(self.label(), {"item": ""}), 10 * limit)
            ranks = {hit.passage.document_id: rank for rank, hit in reversed(list(enumerate(hits)))}
            openings.sort(key=lambda passage: ranks.get(passage.document_id, len(hits)))
        return (
            [_Item(first.title, shelf.only(first.document_id)) for first in openings[:limit]],
            total,
            caveats,
        )

    async def _visit(self, context: Context, item: _Item, number: int, items: int) -> Step:
        """Run the steps for one item until one fails, and give the last."""
        values = {"item": item.name}
        for position, call in enumerate(self.steps, start=1):
            name, args = unwrap(call)
            child = Step(
                id=f"{number}_{position}",
                tool=name,
                args=rewrite(args, partial(fill, values=values)),
            )
            child = await context.run_child(child, item.shelf, items * len(self.steps))
            if child.outcome is None:
                break
            values["previous"] = "{" + child.id + "}"
        return child


def _about(item: _Item, claim: Claim) -> Claim:
    named = item.name.lower() in claim.text.lower()
    return claim if named else claim.model_copy(update={"text": f"{item.name}: {claim.text}"})
