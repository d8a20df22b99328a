"""Who is calling, and the types of what they may send."""

from typing import Annotated
from urllib.parse import unquote_to_bytes

from fastapi import Depends, Header, Path, Query, Request
from pydantic import AfterValidator, SecretStr

from planlearn.app import Workspace
from planlearn.errors import ForbiddenError, SignInError, UsageError
from planlearn.formats.reading import storable
from planlearn.server.sign_in import NOT_SIGNED_IN, credential_of
from planlearn.workers.scheduler import Scheduler

MAX_NUMBER = 2**53


async def _scheduler(request: Request) -> Scheduler:
    scheduler: Scheduler = request.app.state.scheduler
    return scheduler


Runs = Annotated[Scheduler, Depends(_scheduler)]


async def _signed_in(request: Request, scheduler: Runs) -> Workspace | None:
    if not scheduler.app.settings.team:
        return None
    if (credential := credential_of(request)) is None:  # A route outside the API's paths.
        raise SignInError(NOT_SIGNED_IN)
    return scheduler.app.user(credential.owner)


SignedIn = Annotated[Workspace | None, Depends(_signed_in)]
"""None outside team mode, where a caller may use any name."""


async def _caller(
    scheduler: Runs,
    signed_in: SignedIn,
    x_planlearn_user: Annotated[
        str, Header(description="A name, percent-encoded. In team mode, the token decides.")
    ] = "default",
) -> Workspace:
    if signed_in:
        return signed_in
    try:
        name = unquote_to_bytes(x_planlearn_user.encode("latin-1")).decode()
    except UnicodeError:
        raise UsageError("X-Planlearn-User must be percent-encoded UTF-8.") from None
    return scheduler.app.user(name)


async def named_user(user_id: str, scheduler: Runs, signed_in: SignedIn) -> Workspace:
    """For a route whose path or body says who is calling."""
    if signed_in and signed_in.owner != user_id:
        raise ForbiddenError(f"user_id must be the user who is signed in, '{signed_in.owner}'.")
    return scheduler.app.user(user_id)


def _key_or_none(key: SecretStr | None) -> SecretStr | None:
    text = key.get_secret_value().strip() if key else ""
    return SecretStr(text) if text else None


Caller = Annotated[Workspace, Depends(_caller)]
Key = Annotated[SecretStr | None, AfterValidator(_key_or_none)]
"""An empty key is no key."""
Text = Annotated[str, AfterValidator(storable)]
Limit = Annotated[int, Query(ge=1, le=500)]
Serial = Annotated[int, Path(ge=0, le=MAX_NUMBER)]
LastEventId = Annotated[int | None, Header(ge=0, le=MAX_NUMBER)]
