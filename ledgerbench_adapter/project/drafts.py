"""What was inferred, as the YAML that would declare it, for a team to correct and accept."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.dimensions import relation_of, time_dimension_of
from ledgerbench_adapter.project.inferred import unmeasured
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.table_models import column_expression
from ledgerbench_adapter.project.tables import event_dates

_HEADER = """\
# Metrics drafted from this project's columns, tests and descriptions. Correct or delete each one.
# Then merge each entry into that model's own entry in the project's YAML, and run `dbt parse`.
# Once any is declared, only row counts are still inferred.
# A metric that is commented out is a guess: first check that its column adds up.
"""
_CALLS = {"sum": "sum({})", "count_distinct": "count(distinct {})"}


def write_draft(path: Path, project: Project) -> None:
    """It never replaces a file, which may hold a team's corrections."""
    text = draft_declarations(project)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give --draft a new file's name.") from error


def draft_declarations(project: Project) -> str:
    entries = []
    guesses = {relation.id: columns for relation, columns in unmeasured(project)}
    for relation in sorted(project.visible, key=lambda each: each.name):
        own = [each for each in project.metrics.values() if _is_on(project, each, relation)]
        sure = [entry for each in own for entry in _declaration(project, each, relation)]
        doubtful = [_guess(project, relation, each) for each in guesses.get(relation.id, ())]
        if relation.kind == "model" and (sure or doubtful):
            entries.append(_entry(project, relation, own, sure, doubtful))
    has_entry = any(not each.startswith("#") for each in entries)
    return f"{_HEADER}\nmodels:{'' if has_entry else ' []'}\n" + "\n".join(entries)


def _entry(
    project: Project,
    relation: Relation,
    metrics: list[Metric],
    sure: list[dict[str, Any]],
    doubtful: list[dict[str, Any]],
) -> str:
    entry: dict[str, Any] = {"name": relation.name}
    currencies = {
        m.measure.expr: m.per[0].rpartition("__")[2] for m in metrics if m.measure and m.per
    }
    columns = [
        {"name": each.quoted_name or each.name, **_meta(currency_column=currency)}
        for each in relation.columns
        if (currency := currencies.get(column_expression(project, each)))
    ]
    entry |= ({"columns": columns} if columns else {}) | _meta(metrics=sure or doubtful)
    if not sure:
        return textwrap.indent(_dumped([entry], 2), "# ")
    # `metrics` comes last, so the guesses go on with its list.
    return _dumped([entry], 2) + (textwrap.indent(_dumped(doubtful, 10), "# ") if doubtful else "")


def _meta(**declared: Any) -> dict[str, Any]:
    return {"config": {"meta": {"ledgerbench": declared}}}


def _dumped(entries: list[dict[str, Any]], indent: int) -> str:
    text = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=1000)
    return textwrap.indent(text, " " * indent)


def _is_on(project: Project, metric: Metric, relation: Relation) -> bool:
    is_inferred = metric.origin == "inferred" and metric.measure
    return bool(is_inferred and metric.measure and relation_of(project, metric.measure) is relation)


def _declaration(project: Project, metric: Metric, relation: Relation) -> Iterator[dict[str, Any]]:
    """None where a metric in plain SQL, which reads one table, could not mean the same."""
    measure = metric.measure
    time = time_dimension_of(project, measure) if measure else None
    dates = (
        each for each in relation.columns if time and column_expression(project, each) == time.expr
    )
    column = next(dates, None)
    if measure is None or (time and not column):
        return
    filters = [each for each in metric.filters if "{{" not in each]
    if metric.filters and not filters:
        return
    # Less a filter, it is another metric, and so takes another name.
    name = (
        metric.name if len(filters) == len(metric.filters) else metric.name.rpartition("_and_")[0]
    )
    entry: dict[str, Any] = {"id": name, "measure": _call(measure)}
    entry |= {"filters": filters} if filters else {}
    entry |= {"time_column": column.name} if column else {}
    if time and measure.non_additive_dimension:
        entry["balance"] = time.granularity
    yield entry


def _call(measure: Measure) -> str:
    return "count(*)" if measure.expr == "1" else _CALLS[measure.agg].format(measure.expr)


def _guess(project: Project, relation: Relation, amount: Column) -> dict[str, Any]:
    name = "_".join(f"{relation.name} {amount.name}".split())
    entry = {"id": name, "measure": f"sum({column_expression(project, amount)})"}
    dates = event_dates(relation, False)
    return entry | ({"time_column": dates[0].name} if dates else {})
