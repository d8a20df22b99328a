"""Sends a grid's insights to its webhook, signed as Standard Webhooks has it, and tries again.

The address is a credential, so nothing says more of it than its host.
"""

import base64
import secrets
from contextlib import suppress
from datetime import timedelta

from standardwebhooks import Webhook

from planlearn.app import App, Workspace
from planlearn.domain.stamps import now
from planlearn.errors import UsageError
from planlearn.grids import messages
from planlearn.progress import Notice
from planlearn.store import watches
from planlearn.store.watches import Delivery
from planlearn.text.words import counted
from planlearn.web.fetch import PAGE_SECONDS
from planlearn.web.guard import PageError, SiteDownError

WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 300, 600, 1440)]
SENDING = timedelta(seconds=2 * PAGE_SECONDS)


async def address(app: App, link: str) -> dict[str, str | None]:
    """A watch's fields for a new webhook, or for none. The guard is asked again at each sending."""
    if not link:
        return {"url": "", "secret": "", "webhook_host": None}
    guard = app.web.fetcher.guard
    try:
        url = guard.checked(link)
        with suppress(SiteDownError):
            await guard.addresses(url)
    except PageError as error:
        raise UsageError(f"The webhook cannot be used: {error}.") from None
    return {
        "url": str(url),
        "secret": "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
        "webhook_host": url.host,
        "webhook_format": messages.format_for(url.host),
    }


async def deliver(user: Workspace, grid_id: str) -> None:
    """All that is due. A receiver may get one twice, under the same `webhook-id`."""
    store, owner = user.app.store, user.owner
    while due := await store.write(watches.take_delivery, owner, grid_id, now() + SENDING):
        problem, wait = await _send(user.app, due)
        said = problem and f"{due.watch.webhook_host} did not take the message: {problem}."
        if said and wait is not None and due.tries <= len(WAITS):
            await store.write(watches.put_off, owner, due.id, now() + wait)
            user.app.report(Notice(f"{said} It will be sent again."))
        else:
            given_up = said and f"{said} It was given up after {counted(due.tries, 'attempt')}."
            await store.write(watches.end_delivery, owner, due.id, given_up)


async def _send(app: App, due: Delivery) -> tuple[str | None, timedelta | None]:
    """What went wrong, and how long to wait if another try could help."""
    watch, moment, wait = due.watch, now(), WAITS[min(due.tries, len(WAITS)) - 1]
    content = messages.body(due.insight, watch.webhook_format)
    headers = {
        "Content-Type": "application/json; charset=utf-8",
        "webhook-id": due.id,
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": Webhook(watch.secret).sign(due.id, moment, content),
    }
    try:
        reply = await app.web.fetcher.post(watch.url, headers, content)
    except PageError as error:  # Another process may have other settings, so even the guard's.
        return str(error), wait
    if reply.is_success:
        return None, None
    if (asked := reply.headers.get("Retry-After", "")).isdecimal():
        wait = max(wait, timedelta(seconds=min(float(asked), WAITS[-1].total_seconds())))
    may_pass = reply.is_server_error or reply.status_code in (408, 429)
    return f"it answered {reply.status_code}", wait if may_pass else None
