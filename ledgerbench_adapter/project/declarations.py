"""Optional declarations under `meta`, checked strictly: a misspelt one would change gold."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import available_timezones

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.project.artifacts import Node, meta_of
from ledgerbench_adapter.project.dimensions import measured_inputs, reachable_dimensions
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import AmbiguousTerm, Conventions, Project, Relation

Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
]
_OWN_KEYS = ("ledgerbench", "ledgerbench_project")

_PROJECT_KEY = "ledgerbench_project"
_CLOSE = 0.85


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
    balance: bool | Literal["day", "week", "month", "quarter", "year"] | None = None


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


def read_conventions(nodes: Iterable[Node], metrics: Collection[str]) -> Conventions:
    """Lists add up; settings must agree. `metrics` names the unbuilt ones too."""
    merged: dict[str, Any] = {}
    for node in nodes:
        if _PROJECT_KEY not in (meta := meta_of(node)):
            continue
        place = place_of(node)
        declaration = declared(ProjectDeclaration, meta, place, _PROJECT_KEY)
        for name in declaration.model_fields_set:
            value = getattr(declaration, name)
            if name == "ambiguous_terms":
                value = tuple(_term(term, metrics, place) for term in value)
            if isinstance(value, tuple):
                merged[name] = tuple(dict.fromkeys((*merged.get(name, ()), *value)))
            elif merged.setdefault(name, value) != value:
                raise InputError(
                    f"{place}: `{name}` is {value!r} here and {merged[name]!r} on "
                    "another model. Declare it once."
                )
    return Conventions(**merged)


def _term(term: TermDeclaration, metrics: Collection[str], place: str) -> AmbiguousTerm:
    """A reading may be a plain phrase, so only one word that is nearly a metric's name is wrong."""
    for reading in term.readings:
        if " " in reading or reading in metrics:
            continue
        others = [name for name in metrics if name not in term.readings]
        if close := get_close_matches(reading.lower(), others, 1, _CLOSE):
            raise InputError(
                f"{place}: the reading '{reading}' of '{term.term}' is not a metric. "
                f"Did you mean '{close[0]}'? If not, write it as a phrase, with spaces."
            )
    return AmbiguousTerm(term.term, term.readings)


def check_per(project: Project, dimensions: Collection[str]) -> None:
    """`dimensions` includes those of unbuilt models, which are out of reach but not misspelt."""
    for metric in (each for each in project.metrics.values() if each.per):
        measures = filter(None, (leaf.measure for leaf in measured_inputs(project, metric)))
        known = [n for each in measures for n in reachable_dimensions(project, each.semantic_model)]
        for name in (each for each in metric.per if each not in known):
            last = name.rpartition("__")[2]
            close = [each for each in known if each.endswith(f"__{last}")]
            if not close and last not in dimensions:
                close = get_close_matches(name, known, 1)
            if close:
                raise InputError(
                    f"{metric.path}, metric {metric.name}: `per` names '{name}', which is not "
                    f"one of its dimensions. Did you mean '{close[0]}'?"
                )


def check_mistake_models(metrics: dict[str, Metric], relations: list[Relation]) -> None:
    names = {relation.name for relation in relations}
    for metric in metrics.values():
        for mistake in metric.mistakes:
            if mistake.model and mistake.model not in names:
                raise InputError(
                    f"{metric.path}, metric {metric.name}: the mistake '{mistake.name}' names "
                    f"'{mistake.model}', which is not a table or view of the project."
                    f"{did_you_mean(mistake.model, names)}"
                )
