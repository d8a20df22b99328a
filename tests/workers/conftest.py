import pytest

from planlearn import Run
from planlearn.workers.scheduler import Scheduler


@pytest.fixture
def enqueue():
    """Queues a run as a server does, but with no server, which would do the work itself while
    there is no worker."""

    async def enqueue_(user, task, **options):
        return await Scheduler(user.app).submit(user, Run(task=task, options=options), None)

    return enqueue_
