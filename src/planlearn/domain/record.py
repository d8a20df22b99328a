"""The base of the values that are stored and sent as JSON."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from planlearn.errors import UsageError

M = TypeVar("M", bound=BaseModel)


class Record(BaseModel):
    # A field with a default is still always sent, and clients' generated types should say so.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


def snapshot(value: M) -> M:
    """A copy that shares nothing with it. Going through JSON is ten times faster than deepcopy."""
    return value.model_validate_json(value.model_dump_json())


def checked(kind: type[M], **fields: object) -> M:
    """A value made of what a person typed, or an error that names the wrong field."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UsageError(f"The {problem['loc'][0]} is wrong: {problem['msg']}.") from None
