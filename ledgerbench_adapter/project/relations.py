"""The manifest's models, seeds, snapshots and sources, as relations."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ledgerbench_adapter.project.artifacts import Node, meta_of, tags_of
from ledgerbench_adapter.project.columns import read_columns
from ledgerbench_adapter.project.constraints import Constraint, read_constraints
from ledgerbench_adapter.project.data_tests import DataTest
from ledgerbench_adapter.project.declarations import RelationDeclaration, declared, place_of
from ledgerbench_adapter.project.histories import open_period_key, snapshot_history, tested_history
from ledgerbench_adapter.project.keys import declared_keys, usable_keys
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.project.semantic import TableFacts
from ledgerbench_adapter.project.surrogates import natural_keys

_NO_DECLARATION = RelationDeclaration()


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
    columns = read_columns(stored.node, real, tests, stored.constraints)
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
    declaration = declared(RelationDeclaration, meta, place_of(node)) if meta else _NO_DECLARATION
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
    )
    return StoredNode(node, declaration, read_constraints(node), outline)
