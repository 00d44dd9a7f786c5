"""Which relations point at which, from tests, constraints and entities."""

from collections import defaultdict
from collections.abc import Iterator

from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.data_tests import DataTest, column_name
from ledgerbench_adapter.project.expressions import is_plain_name
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Relation, Relationship


def read_relationships(
    nodes: list[Node],
    relations: dict[str, Relation],
    tests: dict[str, list[DataTest]],
    models: dict[str, SemanticModel],
) -> tuple[Relationship, ...]:
    def exists(relation: str, column: str) -> bool:
        return relation in relations and relations[relation].column(column) is not None

    found = [*_from_tests(tests), *_from_constraints(nodes, relations), *_from_entities(models)]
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


def _from_constraints(nodes: list[Node], relations: dict[str, Relation]) -> Iterator[Relationship]:
    # `to` holds a `ref()` until the model is compiled, and a table's name after.
    targets = {relation.sql_name: relation.id for relation in relations.values()}
    targets |= {f"ref('{r.name}')": r.id for r in relations.values() if r.kind != "source"}
    for node in nodes:
        constraints = [(c.get("columns") or [], c) for c in node.get("constraints") or ()]
        for name, column in (node.get("columns") or {}).items():
            constraints += [([name], each) for each in column.get("constraints") or ()]
        for columns, constraint in constraints:
            target = str(constraint.get("to"))
            parent = targets.get(target) or targets.get(target.replace('"', "'"))
            to_columns = constraint.get("to_columns") or []
            if parent and len(columns) == len(to_columns) == 1:
                child_column, parent_column = column_name(columns[0]), column_name(to_columns[0])
                yield Relationship(node["unique_id"], child_column, parent, parent_column)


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
