"""What the bodies and replies of all routes have in common."""

from functools import cache, partial
from operator import is_
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, StringConstraints, model_validator
from pydantic_core.core_schema import custom_error_schema

from hybridmarket.languages import Sentence

JobStatus = Literal["queued", "running", "ready", "failed", "cancelled"]
Cell = Annotated[
    float | int | str | bool | None,  # The commonest first, since each is tried in turn.
    # One cause, where pydantic would give one for each member of the union.
    GetPydanticSchema(
        lambda union, schema_of: custom_error_schema(
            schema_of(union), "cell", custom_error_message="Input should be a finite number, text, true, false or null"
        )
    ),
]
_LONGEST_NAME = 200
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST_NAME)]
SourceName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


def as_name(filename: str) -> str:
    """An uploaded file's name, which no schema has checked, as one that can be stored."""
    return filename.replace("\0", "")[:_LONGEST_NAME]


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would apply a default in silence."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Reply(BaseModel):
    """A reply. Every field but an `optional` one is always sent, and the generated client relies on that."""

    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


def optional(description: str | None = None) -> Any:
    """A field of a reply that is sent only where it has a value."""
    return Field(None, description=description, exclude_if=partial(is_, None))


class Problem(Reply):
    """Why a request was turned down: a stable code, and a sentence for people."""

    code: str
    message: str = Field(description="In English.")
    template: str | None = optional("The message with `{name}` for each parameter, if it has any and is translated.")
    parameters: dict[str, int | float | str] | None = optional("What fills the template.")

    @model_validator(mode="before")
    @classmethod
    def with_parameters(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(said := given.get("message"), Sentence) and said.parameters:
            return given | {"template": said.template, "parameters": said.parameters}
        return given


class JobReply(Reply):
    id: str
    status: JobStatus


_Model = TypeVar("_Model", bound=BaseModel)


def as_stored(model: type[_Model], values: dict[str, Any]) -> _Model:
    """What `model_dump` once gave, unchecked: limits apply when a record is made, and may have changed since."""
    built = {}
    for name, part in _parts(model).items():
        if name in values:
            value = values[name]
            if part is not None and value is not None:
                value = [as_stored(part, each) for each in value] if isinstance(value, list) else as_stored(part, value)
            built[name] = value
    return model.model_construct(**built)


@cache
def _parts(model: type[BaseModel]) -> dict[str, type[BaseModel] | None]:
    """For each field, the model that it holds, if any."""

    def part(annotation: Any) -> type[BaseModel] | None:
        kinds = (each for each in (annotation, *get_args(annotation)) if isinstance(each, type))
        return next((each for each in kinds if issubclass(each, BaseModel)), None)

    return {name: part(field.annotation) for name, field in model.model_fields.items()}
