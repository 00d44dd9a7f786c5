"""A relation's real columns, with what the project says about each."""

import re

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import Node, meta_of, tags_of
from ledgerbench_adapter.project.constraints import Constraint
from ledgerbench_adapter.project.data_tests import DataTest, column_name
from ledgerbench_adapter.project.declarations import ColumnDeclaration, declared, place_of
from ledgerbench_adapter.project.model import Column

# The marks that teams already put on personal data, as tags or `meta` keys or values.
_PERSONAL = re.compile(r"(?<!non.)(?<!no.)(?<![a-z])(pii|phi|personal|sensitive|gdpr)(?![a-z])")
_NO_DECLARATION = ColumnDeclaration()


def read_columns(
    node: Node, real: list[tuple[str, str]], tests: list[DataTest], constraints: list[Constraint]
) -> tuple[Column, ...]:
    documented = {column_name(name): doc for name, doc in (node.get("columns") or {}).items()}
    # A test with a `where` says nothing about the other rows.
    whole = [test for test in tests if test.where is None]
    required = {test.column for test in whole if test.name == "not_null"}
    for constraint in constraints:
        if constraint.type in ("primary_key", "not_null"):
            required.update(map(column_name, constraint.columns))
    accepted = {
        test.column: tuple(map(_value_text, values))
        for test in whole
        if test.name == "accepted_values"
        and isinstance(values := test.arguments.get("values"), list)
    }
    columns = []
    for spelling, data_type in real:
        name = spelling.lower()
        doc = documented.get(name, {})
        meta, tags = meta_of(doc), tags_of(doc)
        declaration = _declaration(node, name, meta, real) if meta else _NO_DECLARATION
        columns.append(
            Column(
                name=name,
                data_type=data_type,
                description=(doc.get("description") or "").strip(),
                accepted_values=accepted.get(name, ()),
                not_null=name in required,
                personal=declaration.personal or _marked_personal(tags, meta),
                currency_column=declaration.currency_column,
                quoted_name=None if spelling == name else spelling,
            )
        )
    return tuple(columns)


def _declaration(
    node: Node, name: str, meta: Node, real: list[tuple[str, str]]
) -> ColumnDeclaration:
    place = f"{place_of(node)}, column {name}"
    declaration = declared(ColumnDeclaration, meta, place)
    currency = declaration.currency_column
    if currency and currency not in (names := [spelling.lower() for spelling, _ in real]):
        raise InputError(
            f"{place}: `currency_column` names '{currency}', which is not a column of this "
            f"model.{did_you_mean(currency, names)}"
        )
    return declaration


def _marked_personal(tags: tuple[str, ...], meta: Node) -> bool:
    if not tags and not meta:
        return False
    marks = list(tags)
    for key, value in meta.items():
        if value and str(value).lower() not in ("false", "no", "none"):
            marks += [key, value] if isinstance(value, str) else [key]
    return any(_PERSONAL.search(mark.lower()) for mark in marks)


def _value_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
