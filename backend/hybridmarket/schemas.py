"""What the bodies and replies of all routes have in common."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

JobStatus = Literal["queued", "running", "ready", "failed", "cancelled"]
Cell = bool | int | float | str | None
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would apply a default in silence."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Reply(BaseModel):
    """A reply. Every field is always sent, so the generated client marks none as optional."""

    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Problem(Reply):
    """Why a request was turned down: a stable code, and a sentence for people."""

    code: str
    message: str


class Created(Reply):
    id: str


class JobReply(Reply):
    id: str
    status: JobStatus
