"""Which relations point at which, from tests, constraints and entities."""

from collections import defaultdict
from collections.abc import Iterator

from ledgerbench_adapter.project.data_tests import DataTest, column_name
from ledgerbench_adapter.project.expressions import is_plain_name
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Relation, Relationship
from ledgerbench_adapter.project.relations import StoredNode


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
