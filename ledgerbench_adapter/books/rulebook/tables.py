"""What the rulebook says about a table, and about a relationship between two."""

from collections.abc import Callable, Iterable, Iterator

from ledgerbench_adapter.books.rulebook.markdown import bullets, code, section, sentence
from ledgerbench_adapter.books.sql_names import column_name
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Column, Key, Project, Relation, Relationship


def describe_table(
    project: Project, relation: Relation, name: str, models: Iterable[SemanticModel]
) -> str:
    facts = [
        *(_describe_key(key) for key in relation.keys if not key.broken),
        *_time_facts(relation),
        *relation.rules,
        *(_describe_column(project, column) for column in relation.columns),
        *_named_dimensions(relation, models),
    ]
    heading = f"### {code(name)}"
    return section(heading, sentence(relation.description), bullets(facts))


def describe_link(link: Relationship, child: Relation, name_of: Callable[[str], str]) -> str:
    is_single = any(
        key.columns == (link.child_column,) and not (key.where or key.broken) for key in child.keys
    )
    source = code(f"{name_of(link.child)}.{link.child_column}")
    target = code(f"{name_of(link.parent)}.{link.parent_column}")
    return f"{source} refers to {target} ({'one' if is_single else 'many'} to one)."


def _describe_key(key: Key) -> str:
    among = f", among the rows where {code(key.where)}" if key.where else ""
    return f"One row per {listed(map(code, key.columns))}{among}."


def _time_facts(relation: Relation) -> Iterator[str]:
    if history := relation.history:
        open_end = code(history.open_end) if history.open_end else "NULL"
        yield (
            f"A history of each {listed(map(code, history.entity))}: a row holds from "
            f"{code(history.valid_from)}, included, until {code(history.valid_to)}, excluded, or "
            f"still holds where that is {open_end}. Join on the row that held at the time."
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


def _named_dimensions(relation: Relation, models: Iterable[SemanticModel]) -> Iterator[str]:
    """The names that a question may use for what is not a column of that name."""
    for model in models:
        for each in model.dimensions:
            column = relation.column(each.expr)
            name = each.label or each.name.replace("_", " ")
            is_renamed = name.lower().replace(" ", "_") != each.expr.lower()
            description = "" if column and column.description else sentence(each.description)
            if description or (is_renamed and not (each.is_time and column)):
                yield f'"{name}" means {code(each.expr)}. {description}'
