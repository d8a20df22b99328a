"""With the web on, a step that the library cannot meet is tried again on pages found for it.

The tools are the same: only their shelf changes. It holds the pages that the task links to, then
the library, then what a search finds.
"""

from dataclasses import dataclass

from planlearn.agent.retry import OnQuery, perform
from planlearn.agent.session import Session
from planlearn.domain.events import WebRead
from planlearn.domain.plan import Outcome, Step
from planlearn.errors import OutageError
from planlearn.progress import silent
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.web.search import as_query
from planlearn.web.visit import SEARCHES_A_RUN, Pages, Visit, links_in

EMBED_SECONDS = 4
"""What is not embedded by then is found by keyword."""


async def perform_anywhere(
    tool: Tool, step: Step, context: Context, session: Session
) -> Outcome | Miss:
    about_one_document = context.shelf.scope.document_id is not None
    if session.web and not about_one_document and (query := tool.web_query()) is not None:
        return await _Browse(session, session.web, tool, step, context).perform(query)
    return await perform(tool, step, context, session.journal)


@dataclass
class _Browse:
    session: Session
    visit: Visit
    tool: Tool
    step: Step
    context: Context

    async def perform(self, query: str) -> Outcome | Miss:
        context, library = self.context, self.context.shelf
        await self._open_links_of_the_task()
        if self.tool.name == "gather":  # No library has all that there is to say on an angle.
            return await self._with_the_library(query)
        linked = context.shelf.without_library()
        so_far = ""
        for shelf in (linked, library):
            if not await shelf.is_empty():
                context.shelf = shelf
                if isinstance(found := await self._try(), Outcome):
                    return found
                so_far = f"{found.observation} On the web: "
                context.queries, context.seen = [], set()
        context.shelf = library.without_library()
        found = await self._search(query) or await self._try(self._search)
        return Miss(so_far + found.observation) if isinstance(found, Miss) else found

    async def _with_the_library(self, query: str) -> Outcome | Miss:
        try:
            no_pages = await self._search(query)
            found = await self._try(self._search)
        except OutageError as error:
            self.context.shelf = self.context.shelf.with_cached(self.visit.source_ids)
            if isinstance(found := await self._try(), Miss):
                raise
            self.session.run.note_outage(str(error))
            return found
        return no_pages if no_pages and isinstance(found, Miss) else found

    async def _try(self, on_query: OnQuery | None = None) -> Outcome | Miss:
        return await perform(self.tool, self.step, self.context, self.session.journal, on_query)

    async def _open_links_of_the_task(self) -> None:
        """Only the user's own words can name a page to open: a model's or a source's cannot."""
        if links := links_in(self.session.run.task):
            event = None if self.visit.has_tried(links[0]) else WebRead(step_id=self.step.id)
            pages = await self.visit.read(links)
            await self._shelve(pages, event)
            if pages.skipped:
                self.session.run.note_outage(f"Could not read {pages.why_skipped}.")

    async def _search(self, words: str) -> Miss | None:
        """Put the pages that these words find on the step's shelf, or say why there are none."""
        if not (query := as_query(words)):
            return Miss("There is nothing to search for.")
        if (links := await self.visit.search(query)) is None:
            return Miss(f"The web was not searched: a run has {SEARCHES_A_RUN} searches.")
        pages = await self.visit.read(links.urls)
        event = WebRead(
            step_id=self.step.id, query=query, provider=links.provider, failures=links.failures
        )
        await self._shelve(pages, event)
        if not links.urls:
            return Miss(f"A search for “{query}” found no pages.")
        return None if pages.read else Miss(f"No page could be read. {pages.why_skipped}.")

    async def _shelve(self, pages: Pages, event: WebRead | None) -> None:
        if event:
            event.pages, event.skipped = list(pages.read), pages.skipped
            await self.session.journal.commit(event)
        pages.raise_if_down()
        shelf = self.context.shelf = self.context.shelf.with_cached(pages.read.values())
        await shelf.index.embed_pending(shelf.without_library().scope, silent, EMBED_SECONDS)
