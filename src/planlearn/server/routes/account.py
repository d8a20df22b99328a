"""The caller's standing with this server."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from planlearn.domain.run import Totals
from planlearn.errors import PlanlearnError
from planlearn.models.chat import is_priced
from planlearn.models.choose import own_key_destination
from planlearn.progress import Progress
from planlearn.server.caller import Caller

router = APIRouter(tags=["account"])


class ModelInUse(BaseModel):
    name: str
    host: str | None = Field(description="Where text is sent. Null: it stays on this machine.")


class Account(BaseModel):
    user: str
    model: ModelInUse | None = Field(description="Null when `model_problem` says why.")
    planner_model: ModelInUse | None = Field(description="Null when `model` plans too.")
    model_problem: str | None
    priced: bool = Field(description="Whether the models' prices are known, as `max_cost` needs.")
    own_key_model: ModelInUse = Field(description="What a run on the caller's own key uses.")
    loading: Progress | None = Field(description="A model that is being fetched right now.")
    web: bool = Field(description="Whether a run that does not say may search the web.")
    own_tools: bool = Field(description="Whether the operator's tools may be given text.")
    rate_limits: list[str]
    free_runs: int | None = Field(description="Null: there is no quota.")
    free_runs_used: int
    totals: Totals


@router.get("/account")
async def get_account(user: Caller) -> Account:
    app, limits = user.app, user.app.settings.limits
    models, problem = [], None
    try:
        models = (await app.models()).distinct
    except PlanlearnError as error:
        problem = str(error)
    in_use = [ModelInUse(name=model.name, host=model.host) for model in models]
    name, host = own_key_destination(app.settings)
    return Account(
        user=user.owner,
        model=in_use[0] if in_use else None,
        planner_model=in_use[1] if len(in_use) > 1 else None,
        model_problem=problem,
        priced=all(map(is_priced, models)),
        own_key_model=ModelInUse(name=name, host=host),
        loading=app.loading,
        web=app.settings.web,
        own_tools=bool(app.settings.tools or app.settings.mcp),
        rate_limits=list(map(str, limits.rates)),
        free_runs=limits.free_runs,
        free_runs_used=await user.free_runs_used(),
        totals=await user.history.totals(),
    )


@router.delete("/account/data", status_code=204)
async def erase_data(user: Caller, library: bool = False) -> None:
    """Erase all memories and runs, and with `library` the sources too. It cannot be undone."""
    await user.erase(library=library)
