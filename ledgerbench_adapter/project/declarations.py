"""Optional declarations under `meta`, checked strictly: a misspelt one would change gold."""

from difflib import get_close_matches
from typing import Annotated, Literal, TypeVar
from zoneinfo import available_timezones

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.project.artifacts import Node

Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
]


class Declaration(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class TermDeclaration(Declaration):
    term: str
    readings: Texts = Field(min_length=2)


class ProjectDeclaration(Declaration):
    reporting_timezone: str | None = None
    fiscal_year_start_month: int = Field(1, ge=1, le=12)
    fiscal_year_named_by: Literal["start", "end"] = "end"
    absent_dimensions: Texts = ()
    ambiguous_terms: tuple[TermDeclaration, ...] = ()
    rules: Texts = ()

    @field_validator("reporting_timezone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is not None and zone not in (zones := available_timezones()):
            hint = did_you_mean(zone, zones) or " Use a name such as 'Europe/Paris'."
            raise ValueError(f"'{zone}' is not an IANA time zone.{hint}".rstrip("."))
        return zone


class ModelMetricDeclaration(Declaration):
    id: str
    description: str = ""
    measure: str
    value_type: str | None = None
    filters: Texts = ()
    exclusions: Texts = ()
    time_column: str | None = None


class RelationDeclaration(Declaration):
    hidden: bool = False
    rules: Texts = ()
    metrics: tuple[ModelMetricDeclaration, ...] = ()


class ColumnDeclaration(Declaration):
    personal: bool = False
    currency_column: str | None = None


class MistakeDeclaration(Declaration):
    name: str = Field(pattern=r"^\w+$")
    says: str
    trap: Literal["definitional", "grain", "period"] = "definitional"
    measure: str | None = None
    filters: Texts | None = None
    model: str | None = None
    time_column: str | None = None

    @model_validator(mode="after")
    def _one_change(self) -> "MistakeDeclaration":
        changes = (self.measure, self.filters, self.model, self.time_column)
        if sum(change is not None for change in changes) != 1:
            raise ValueError("give exactly one of `measure`, `filters`, `model` and `time_column`")
        return self


class MetricDeclaration(Declaration):
    phrases: Texts = ()
    per: Texts = ()
    rules: Texts = ()
    mistakes: tuple[MistakeDeclaration, ...] = ()


Declared = TypeVar("Declared", bound=Declaration)
_OWN_KEYS = ("ledgerbench", "ledgerbench_project")


def declared(kind: type[Declared], meta: Node, place: str, key: str = "ledgerbench") -> Declared:
    for name in meta:
        looks_like_ours = name not in _OWN_KEYS and "bench" in name.lower()
        if looks_like_ours and get_close_matches(name.lower(), _OWN_KEYS, cutoff=0.85):
            hint = did_you_mean(name.lower(), _OWN_KEYS)
            raise InputError(f"{place}: `meta.{name}` is not a known key.{hint}")
    return validate(kind, meta.get(key) or {}, f"{place}, meta.{key}")


def place_of(node: Node) -> str:
    """The file and the node that a message about a declaration should name."""
    path = (node.get("patch_path") or "").split("://")[-1] or node.get("original_file_path")
    return f"{path}, {node.get('resource_type')} {node.get('name')}"
