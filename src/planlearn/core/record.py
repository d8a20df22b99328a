"""The base of the values that are stored and sent as JSON."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # A field with a default is still always sent, and clients' generated types should say so.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)
