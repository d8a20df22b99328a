"""Changes to a run that nobody is executing: a person's reply, and the wait for a key."""

import sqlalchemy as sa

from planlearn.agent.person.review import reviewed
from planlearn.domain.events import Asked, Payload, Planned, Replied, StatusChanged
from planlearn.domain.requests import Exchange, KeyRequest, Reply, check_reply
from planlearn.domain.run import Run
from planlearn.errors import ConflictError
from planlearn.store import runs
from planlearn.toolbox.toolbox import Toolbox


def give_reply(
    db: sa.Connection, owner: str, run_id: str, reply: Reply, toolbox: Toolbox, served: bool
) -> Run:
    """Queue the run again, or cancel it. A reply that does not fit changes nothing."""
    run = runs.get(db, owner, run_id)
    if (request := run.waiting_for) is None:
        raise ConflictError(f"Run {run_id} is {run.status}, and not waiting for anything.")
    check_reply(request, reply)
    _, epoch = runs.claim(db, owner, run_id)
    run.exchanges.append(Exchange(request=request, reply=reply))
    run.options.served = served
    happened: list[Payload] = [Replied(to=request.number, decision=reply.decision)]
    if run.is_cancelled_by(reply):
        run.set_status("cancelled")
    else:
        if request.kind == "plan":
            run.plan = reviewed(run.plan, reply, toolbox)
            happened += [Planned(plan=run.plan)] * (run.plan.review == "edited")
        run.set_status("queued")
    runs.save(db, owner, run, epoch, [*happened, StatusChanged(status=run.status)])
    return run


def wait_for_key(db: sa.Connection, owner: str, run_id: str) -> Run:
    run, epoch = runs.claim(db, owner, run_id)
    if run.waiting_for is None:
        request = run.wait_for(KeyRequest())
        runs.save(db, owner, run, epoch, [Asked(request=request), StatusChanged(status="waiting")])
    return run
