"""A reply that reaches a server puts its run back in the queue."""

from pydantic import SecretStr

from planlearn.app import Workspace
from planlearn.domain.requests import Reply
from planlearn.domain.run import Run
from planlearn.errors import ConflictError, UsageError
from planlearn.workers.scheduler import Scheduler


async def reply_and_go_on(
    scheduler: Scheduler, user: Workspace, run: Run, reply: Reply, key: SecretStr | None
) -> Run:
    key = key if run.options.own_key else None
    if run.waiting_for and not run.is_cancelled_by(reply):
        _check_model(run, key, user.app.settings.chosen_model)
    return await scheduler.reply(user, run.id, reply, key)


def _check_model(run: Run, key: SecretStr | None, own_model: str) -> None:
    """A run goes on with the model that it began with, so that its text goes nowhere new."""
    if run.options.own_key and key is None:
        raise UsageError("This run uses your own key. Send it with the reply, as openai_api_key.")
    if not run.options.served and run.options.model not in (None, own_model):
        raise ConflictError(
            f"This run began on {run.options.model}, which this server does not use. Answer it "
            f"with `planlearn runs reply {run.id}`."
        )
