"""What an agent is told about a project: the schema alone, or the rulebook too."""

from collections.abc import Iterable, Iterator, Sequence

from ledgerbench_adapter.agents.markdown import bullets, code, listed, section, sentence
from ledgerbench_adapter.agents.metric_rules import (
    define_metric,
    metric_title,
    unstored_attributes,
    with_inputs,
)
from ledgerbench_adapter.agents.sql_names import column_name, queryable, table_name
from ledgerbench_adapter.language.months import MONTH_NAMES
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Column, Conventions, Key, Project, Relation

_READING_PERIODS = (
    "A period includes its first and its last day in full, up to midnight.",
    "A figure for a period is computed once over the whole period: a ratio divides the period's "
    "totals, and a distinct count counts each thing once.",
    "A week starts on Monday.",
)
_WHEN_TO_ASK = (
    "Answer whenever the question names one metric, or one thing that the tables hold.",
    "If its wording fits several metrics that give different numbers, do not choose: ask which "
    "is meant, and name the choices.",
    "If it needs something that no table holds, do not use a stand-in: refuse, and say what is "
    "missing.",
)


def schema_ddl(project: Project, relations: Iterable[Relation] | None = None) -> str:
    """The closed book: names and types alone, since a comment or a key may give a trap away."""
    return "\n\n".join(_create_table(project, each) for each in _shown(project, relations))


def rulebook(
    project: Project,
    relations: Iterable[Relation] | None = None,
    metrics: Iterable[Metric] | None = None,
) -> str:
    """The open book: everything that gold depends on, as Markdown. None means all.

    The metrics that a chosen metric is made from are always defined too.
    """
    tables = _shown(project, relations)
    defined = with_inputs(project, project.metrics.values() if metrics is None else metrics)
    parts = (
        "# Rulebook",
        section("## Conventions", bullets(_conventions(project.conventions))),
        section("## When to ask or refuse", bullets(_asking(project))),
        section("## Metrics", *(define_metric(project, metric) for metric in defined)),
        section("## Attributes to work out", *unstored_attributes(project, defined)),
        section("## Tables", *(_describe_table(project, relation) for relation in tables)),
        section("## Relationships", bullets(_relationships(project, tables))),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _shown(project: Project, relations: Iterable[Relation] | None) -> list[Relation]:
    return queryable(project, project.visible if relations is None else tuple(relations))


def _create_table(project: Project, relation: Relation) -> str:
    columns = (f"  {column_name(project, c)} {c.data_type}".rstrip() for c in relation.columns)
    body = ",\n".join(columns)
    return f"CREATE TABLE {table_name(project, relation)} (\n{body}\n);"


def _conventions(conventions: Conventions) -> Iterator[str]:
    if zone := conventions.reporting_timezone:
        yield (
            f"Days are reported in the time zone {zone}. Convert a timestamp from UTC before "
            "taking its day. A date column needs no conversion."
        )
    else:
        yield "Dates and timestamps are taken as stored, with no change of time zone."
    yield from _READING_PERIODS
    if (month := conventions.fiscal_year_start_month) != 1:
        first, last = MONTH_NAMES[month - 1], MONTH_NAMES[month - 2]
        began = 2020 if conventions.fiscal_year_named_by == "start" else 2019
        yield (
            f"The fiscal year starts on 1 {first}, and is named by the calendar year of its "
            f"{conventions.fiscal_year_named_by}: FY2020 runs from {first} {began} through {last} "
            f"{began + 1}. Fiscal quarters are counted from {first}. Unless a rule says "
            "otherwise, a year or quarter that is not called fiscal is a calendar one."
        )
    yield from conventions.rules


def _asking(project: Project) -> Iterator[str]:
    yield from _WHEN_TO_ASK
    for each in project.conventions.ambiguous_terms:
        readings = (
            metric_title(project.metrics[name]) if name in project.metrics else name
            for name in each.readings
        )
        yield f'"{each.term}" alone is ambiguous: it may mean {listed(readings, "or")}. Ask which.'
    if absent := project.conventions.absent_dimensions:
        yield f"The warehouse holds nothing about {listed(absent, 'or')}."


def _describe_table(project: Project, relation: Relation) -> str:
    facts = [
        *(_describe_key(key) for key in relation.keys if not key.broken),
        *_time_facts(relation),
        *relation.rules,
        *(_describe_column(project, column) for column in relation.columns),
        *_named_dimensions(project, relation),
    ]
    heading = f"### {code(table_name(project, relation))}"
    return section(heading, sentence(relation.description), bullets(facts))


def _describe_key(key: Key) -> str:
    among = f", among the rows where {code(key.where)}" if key.where else ""
    return f"One row per {listed(map(code, key.columns))}{among}."


def _time_facts(relation: Relation) -> Iterator[str]:
    if history := relation.history:
        yield (
            f"A history of each {listed(map(code, history.entity))}: a row holds from "
            f"{code(history.valid_from)}, included, until {code(history.valid_to)}, excluded, or "
            "still holds where that is NULL. Join on the row that held at the time."
        )
    for each in relation.semi_additive:
        columns = listed(map(code, each.columns))
        yield f"Never sum {columns} across values of {code(each.time_column)}."


def _describe_column(project: Project, column: Column) -> str:
    notes = [sentence(column.description)]
    if column.accepted_values and not column.personal:
        notes.append(f"One of {listed(map(code, column.accepted_values), 'or')}.")
    if column.currency_column:
        notes.append(f"In the currency that {code(column.currency_column)} gives.")
    text = " ".join(filter(None, notes))
    return f"{code(column_name(project, column))}: {text}" if text else ""


def _named_dimensions(project: Project, relation: Relation) -> Iterator[str]:
    """The names that a question may use for what is not a column of that name."""
    for model in project.semantic_models.values():
        for each in model.dimensions if model.relation == relation.id else ():
            column = relation.column(each.expr)
            name = each.label or each.name.replace("_", " ")
            is_renamed = name.lower().replace(" ", "_") != each.expr.lower()
            description = "" if column and column.description else sentence(each.description)
            if description or (is_renamed and not (each.is_time and column)):
                yield f'"{name}" means {code(each.expr)}. {description}'


def _relationships(project: Project, tables: Sequence[Relation]) -> Iterator[str]:
    names = {relation.id: table_name(project, relation) for relation in tables}
    for link in project.relationships:
        if link.child in names and link.parent in names:
            keys = project.relations[link.child].keys
            is_single = any(
                key.columns == (link.child_column,) and not (key.where or key.broken)
                for key in keys
            )
            child = code(f"{names[link.child]}.{link.child_column}")
            parent = code(f"{names[link.parent]}.{link.parent_column}")
            yield f"{child} refers to {parent} ({'one' if is_single else 'many'} to one)."
