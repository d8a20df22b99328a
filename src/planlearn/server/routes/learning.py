"""The caller's say over learning, and how it has gone."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.curve import Curve
from planlearn.domain.memory import MAX_DAYS, LearningSettings
from planlearn.server.caller import Caller

router = APIRouter(tags=["learning"])


class SettingsChange(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    paused: bool = False
    keep_runs_days: int | None = Field(default=None, ge=1, le=MAX_DAYS, description="Null: all.")


@router.get("/learning")
async def get_learning_settings(user: Caller) -> LearningSettings:
    return await user.memory.settings()


@router.patch("/learning")
async def change_learning_settings(body: SettingsChange, user: Caller) -> LearningSettings:
    settings = await user.memory.change_settings(**body.model_dump(exclude_unset=True))
    await user.delete_overdue_runs()
    return settings


@router.get("/learning/curve")
async def get_learning_curve(user: Caller) -> Curve:
    return await user.history.curve()
