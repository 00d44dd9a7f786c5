"""Between a `Project` and the format in which a run folder keeps it."""

from dataclasses import fields
from typing import Any, cast

from ledgerbench_adapter.formats import project as stored
from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.project import metrics, model
from ledgerbench_adapter.project.model import Project

_FORMATS: dict[type, type[Record]] = {
    model.Project: stored.StoredProject,
    model.Relation: stored.StoredRelation,
    model.Column: stored.StoredColumn,
    model.Key: stored.StoredKey,
    model.History: stored.StoredHistory,
    model.SemiAdditive: stored.StoredSemiAdditive,
    model.Relationship: stored.StoredRelationship,
    model.Conventions: stored.StoredConventions,
    model.AmbiguousTerm: stored.StoredAmbiguousTerm,
    metrics.SemanticModel: stored.StoredSemanticModel,
    metrics.Entity: stored.StoredEntity,
    metrics.Dimension: stored.StoredDimension,
    metrics.Metric: stored.StoredMetric,
    metrics.Measure: stored.StoredMeasure,
    metrics.Conversion: stored.StoredConversion,
    metrics.MetricInput: stored.StoredMetricInput,
    metrics.DeclaredMistake: stored.StoredDeclaredMistake,
}
_INTERNALS = {record: kind for kind, record in _FORMATS.items()}
# To rename a field, add a line here and leave the format as it is.
_STORED_AS: dict[tuple[type, str], str] = {
    (model.Relation, "schema"): "schema_name",
    (metrics.Metric, "clarification"): "note",
}


def project_json(project: Project) -> str:
    return cast(Record, _converted(project)).model_dump_json(exclude_defaults=True, by_alias=True)


def project_from_json(text: str | bytes) -> Project:
    """Raises pydantic's `ValidationError` where the text is not a stored project."""
    return cast(Project, _converted(stored.StoredProject.model_validate_json(text)))


def _converted(value: Any) -> Any:
    """The value with each internal type replaced by its format, or each format by its type."""
    if isinstance(value, tuple):
        return tuple(map(_converted, value))
    if isinstance(value, dict):
        return {key: _converted(each) for key, each in value.items()}
    if kind := _INTERNALS.get(type(value)):
        return kind(**{own: _converted(getattr(value, name)) for own, name in _names(kind)})
    if record := _FORMATS.get(type(value)):
        # The lookup fails on a field that the format lacks, which would else be lost unseen.
        return record(
            **{
                record.model_fields[name].alias or name: _converted(getattr(value, own))
                for own, name in _names(type(value))
            }
        )
    return value


def _names(kind: type) -> list[tuple[str, str]]:
    """Each field's own name, and its name in the format."""
    return [(each.name, _STORED_AS.get((kind, each.name), each.name)) for each in fields(kind)]
