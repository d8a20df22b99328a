"""Who else may use a grid or a playbook."""

from typing import Literal

from pydantic import Field

from planlearn.domain.record import Record

Grant = Literal["view", "review"]
Role = Literal["view", "review", "own"]
ROLES: tuple[Role, ...] = ("view", "review", "own")
"""Each may do all that those before it may."""


class Share(Record):
    person: str | None = Field(description="Null: the whole team.")
    role: Grant


class Shareable(Record):
    shared_by: str | None = Field(default=None, description="Its owner, if that is someone else.")
    role: Role = Field(default="own", description="What the caller may do with it.")


class Sharing(Record):
    shares: list[Share]
    team: list[str] = Field(description="The others who have a token, or have signed on.")
    documents: list[str] = Field(default=[], description="Those that sharing a grid opens.")
