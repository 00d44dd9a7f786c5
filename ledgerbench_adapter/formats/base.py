"""What all formats share, and their errors reworded for the person who wrote the file."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from ledgerbench_adapter.errors import InputError, did_you_mean

FORMAT_VERSION = 1
Model = TypeVar("Model", bound=BaseModel)


class Record(BaseModel):
    """A frozen value that ignores fields added by other tools or later releases."""

    model_config = ConfigDict(frozen=True, extra="ignore")

    def model_post_init(self, context: Any, /) -> None:
        # pydantic gives each record a set of the fields that were given, which takes more memory
        # than the fields do. A frozen record never changes it, so like records share one.
        shared = _shared_set(frozenset(self.model_fields_set))
        object.__setattr__(self, "__pydantic_fields_set__", shared)

    def model_copy(self: Model, **options: Any) -> Model:
        copy = BaseModel.model_copy(self, **options)
        copy.model_post_init(None)
        return copy


@lru_cache(maxsize=1_024)
def _shared_set(names: frozenset[str]) -> set[str]:
    return set(names)


def updated(record: Model, fields: Mapping[str, Any]) -> Model:
    """The record itself where nothing changes, so that a large run is not in memory twice."""
    is_same = tuple(fields.values()) == tuple(getattr(record, name) for name in fields)
    return record if is_same else record.model_copy(update=fields)


@cache
def free_fields(model: type[BaseModel]) -> tuple[str, ...]:
    """Those whose text can be masked, with the record still valid and still its item's."""
    fields = model.model_fields.items()
    return tuple(n for n, e in fields if n != "item_id" and get_origin(e.annotation) is not Literal)


def validate(model: type[Model], content: Any, place: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{place}: {describe_invalid(model, error)}") from error


def describe_invalid(model: type[BaseModel], error: ValidationError) -> str:
    # A misspelt key also shows up as a missing one, and the misspelling is the cause.
    problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    return _describe(model, problems[0])


def _describe(model: type[BaseModel], problem: ErrorDetails) -> str:
    location = problem["loc"]
    path = ".".join(map(str, location))
    if problem["type"] == "extra_forbidden":
        known = list(_model_at(model, location[:-1]).model_fields)
        hint = did_you_mean(str(location[-1]), known) or f" Use one of: {', '.join(known)}."
        return f"`{path}` is not a known key.{hint}"
    if problem["type"] == "missing":
        return f"`{path}` is missing. Add it."
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        message = "expected keys with values"
    if problem["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]}, not {problem['input']!r:.80}"
    return f"`{path}`: {message}." if path else f"{message}."


def _model_at(model: type[BaseModel], location: tuple[int | str, ...]) -> type[BaseModel]:
    for step in location:
        if isinstance(step, str) and step in model.model_fields:
            model = _nested_model(model.model_fields[step].annotation) or model
    return model


def _nested_model(annotation: Any) -> type[BaseModel] | None:
    if arguments := get_args(annotation):
        return next(filter(None, map(_nested_model, arguments)), None)
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return annotation if is_model else None
