"""The manifest's models, seeds, snapshots and sources, with their columns and relationships."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from sqlglot import Dialect

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import (
    Constraint,
    DataTest,
    Node,
    column_name,
    meta_of,
    read_constraints,
    tags_of,
)
from ledgerbench_adapter.project.declarations import (
    ColumnDeclaration,
    RelationDeclaration,
    declared,
    place_of,
)
from ledgerbench_adapter.project.expressions import is_plain_name
from ledgerbench_adapter.project.keys import (
    declared_keys,
    natural_keys,
    open_period_key,
    snapshot_history,
    tested_history,
    usable_keys,
)
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Column, Relation, Relationship
from ledgerbench_adapter.project.semantic import TableFacts

# The marks that teams already put on personal data, as tags or `meta` keys or values.
_PERSONAL = re.compile(r"(?<!non.)(?<!no.)(?<![a-z])(pii|phi|personal|sensitive|gdpr)(?![a-z])")


@dataclass(frozen=True)
class StoredNode:
    """A node that has a table or view once it is built."""

    node: Node
    declaration: RelationDeclaration
    constraints: list[Constraint]
    outline: Relation
    """All that is known without the warehouse: it has no columns and no keys."""


def stored_nodes(manifest: Node) -> list[StoredNode]:
    """In a fixed order, since a partial parse shuffles the manifest."""
    nodes = [
        node
        for node in (*manifest["nodes"].values(), *(manifest.get("sources") or {}).values())
        if node.get("resource_type") in ("model", "seed", "snapshot", "source")
        and (node.get("config") or {}).get("materialized") != "ephemeral"
        and (node.get("config") or {}).get("enabled") is not False
    ]
    return [_stored(node) for node in sorted(nodes, key=lambda node: node["unique_id"])]


def built_relation(
    stored: StoredNode,
    real: list[tuple[str, str]],
    tests: list[DataTest],
    facts: TableFacts,
    dialect: str,
    compiled_sql: Callable[[str], str | None],
) -> Relation:
    """`real` holds the name and type of each column that the warehouse has."""
    columns = _read_columns(stored.node, real, tests, stored.constraints, dialect)
    names = {column.name for column in columns}
    keys = [*declared_keys(stored.node, tests, stored.constraints, dialect), *facts.keys]
    history = facts.history
    if stored.outline.kind == "snapshot":
        history, snapshot_keys = snapshot_history(stored.node, dialect)
        keys += snapshot_keys
    usable = usable_keys(keys, names)
    if usable and stored.outline.kind == "model":
        sql = compiled_sql(stored.outline.id) or ""
        usable = usable_keys([*usable, *natural_keys(usable, sql, dialect)], names)
    if history := history or tested_history(columns, usable):
        usable = usable_keys([*usable, open_period_key(history)], names)
    return replace(
        stored.outline,
        columns=columns,
        keys=usable,
        history=history,
        semi_additive=tuple(dict.fromkeys(facts.semi_additive)),
    )


def _stored(node: Node) -> StoredNode:
    meta = {**(node.get("source_meta") or {}), **meta_of(node)}
    declaration = declared(RelationDeclaration, meta, place_of(node))
    identifier = node.get("identifier") or node.get("alias") or node["name"]
    outline = Relation(
        id=node["unique_id"],
        name=node["name"],
        identifier=identifier,
        schema=node.get("schema") or "",
        database=node.get("database"),
        sql_name=node.get("relation_name") or f"{node.get('schema')}.{identifier}",
        kind=node["resource_type"],
        description=(node.get("description") or "").strip(),
        hidden=declaration.hidden,
        rules=declaration.rules,
        tags=tags_of(node),
        path=node.get("original_file_path") or "",
        parents=tuple((node.get("depends_on") or {}).get("nodes") or ()),
        pointer=_pointer(node),
        yaml_path=(node.get("patch_path") or "").split("://")[-1],
    )
    return StoredNode(node, declaration, read_constraints(node), outline)


def _pointer(node: Node) -> str | None:
    """dbt makes the view on request, and many projects make it with a hook."""
    if node.get("version") is None or str(node["version"]) != str(node.get("latest_version")):
        return None
    settings = (node.get("config") or {}).get("latest_version_pointer") or {}
    return str(settings.get("alias") or node["name"])


def _read_columns(
    node: Node,
    real: list[tuple[str, str]],
    tests: list[DataTest],
    constraints: list[Constraint],
    dialect: str,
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
    needs_quotes = Dialect.get_or_raise(dialect).case_sensitive
    columns = []
    for spelling, data_type in real:
        name = spelling.lower()
        doc = documented.get(name, {})
        meta, tags = meta_of(doc), tags_of(doc)
        declaration = _declaration(node, name, meta, real)
        columns.append(
            Column(
                name=name,
                data_type=data_type,
                description=(doc.get("description") or "").strip(),
                accepted_values=accepted.get(name, ()),
                not_null=name in required,
                personal=declaration.personal or _marked_personal(tags, meta),
                currency_column=declaration.currency_column,
                quoted_name=spelling if spelling != name or needs_quotes(spelling) else None,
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
    marks = list(tags)
    for key, value in meta.items():
        if value and str(value).lower() not in ("false", "no", "none"):
            marks += [key, value] if isinstance(value, str) else [key]
    return any(_PERSONAL.search(mark.lower()) for mark in marks)


def _value_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_relationships(
    stored: list[StoredNode],
    relations: dict[str, Relation],
    tests: dict[str, list[DataTest]],
    models: dict[str, SemanticModel],
) -> tuple[Relationship, ...]:
    def exists(relation: str, column: str) -> bool:
        return relation in relations and relations[relation].column(column) is not None

    found = [*_from_tests(tests), *_from_constraints(stored, relations), *_from_entities(models)]
    return tuple(
        link
        for link in dict.fromkeys(found)
        if exists(link.child, link.child_column) and exists(link.parent, link.parent_column)
    )


def _from_tests(tests: dict[str, list[DataTest]]) -> Iterator[Relationship]:
    for child, own_tests in tests.items():
        for test in own_tests:
            if test.name in ("relationships", "relationships_where"):
                parent = test.others[0] if test.others else child
                field = column_name(str(test.arguments.get("field")))
                yield Relationship(child, test.column, parent, field)


def _from_constraints(
    stored: list[StoredNode], relations: dict[str, Relation]
) -> Iterator[Relationship]:
    targets = {relation.sql_name: relation.id for relation in relations.values()}
    targets |= {f"ref('{r.name}')": r.id for r in relations.values() if r.kind != "source"}
    for child in stored:
        for each in child.constraints:
            parent = targets.get(each.to) or targets.get(each.to.replace('"', "'"))
            if parent and len(each.columns) == len(each.to_columns) == 1:
                column, to_column = column_name(each.columns[0]), column_name(each.to_columns[0])
                yield Relationship(child.outline.id, column, parent, to_column)


def _from_entities(models: dict[str, SemanticModel]) -> Iterator[Relationship]:
    ends: dict[tuple[str, bool], list[tuple[str, str]]] = defaultdict(list)
    for model in models.values():
        for entity in model.entities:
            if is_plain_name(entity.expr):
                is_parent = entity.type in ("primary", "unique")
                ends[entity.name, is_parent].append((model.relation, column_name(entity.expr)))
    for (name, is_parent), children in ends.items():
        for parent in () if is_parent else ends.get((name, True), ()):
            yield from (Relationship(*child, *parent) for child in children if child != parent)
