"""Errors that a user can meet. Each message says what happened and what to do next."""

import errno

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
DISK_FULL = "The disk is full. Free some space, and run it again."


class PlanlearnError(Exception):
    """Something failed. The message is fit to show as it is."""


class UsageError(PlanlearnError):
    """The input or the settings are wrong, and nothing was started."""


class NotFoundError(UsageError):
    """No such run, source or memory belongs to this user."""


class SignInError(PlanlearnError):
    """The request came with no token or cookie that works."""


class ForbiddenError(PlanlearnError):
    """The caller is known, and may not do this."""


class ConflictError(PlanlearnError):
    """The run is not in a state that allows this, or someone else is executing it."""


class DatabaseDownError(PlanlearnError):
    """The connection was lost or refused. A write that was being committed may have happened."""


class ModelError(PlanlearnError):
    """The model could not be reached, or what it sent cannot be used."""


class UnusableReplyError(ModelError):
    """The model was reached, and twice sent something that cannot be used."""


class OutageError(PlanlearnError):
    """The web or a tool did not answer. That says nothing about the plan, so the run can resume."""


class OutOfBudgetError(PlanlearnError):
    """The next step or model call would pass one of the run's limits."""


class RateLimitError(PlanlearnError):
    """Too many runs, too fast."""

    def __init__(self, limit: str, retry_after: int) -> None:
        super().__init__(f"Rate limit exceeded: {limit}")
        self.retry_after = retry_after


class QuotaError(PlanlearnError):
    """The free runs are spent."""


class Interruption(Exception):  # noqa: N818
    """No error: the work stops here on purpose, and goes on later."""


def in_words(error: BaseException | None) -> str | None:
    """What to tell a user of an error, or of one that it wraps. None: it is a bug."""
    if error is None:
        return None
    if isinstance(error, PlanlearnError):
        return str(error)
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return DISK_FULL
    if isinstance(error, BaseExceptionGroup):
        return in_words(error.exceptions[0])
    return in_words(error.__cause__)


def as_a_bug(error: Exception) -> str:
    """For an error that was not foreseen. Its own words may quote a key or a source."""
    return in_words(error) or (
        f"planlearn failed with {type(error).__name__}. This is a bug; please report it."
    )
