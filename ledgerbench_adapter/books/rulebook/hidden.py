"""What an agent must work out for itself, because the model that holds it is hidden."""

from collections.abc import Iterator, Sequence

from ledgerbench_adapter.books.rulebook.markdown import bullets, code, one_line_sql, sentence
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.dimensions import reachable_dimensions
from ledgerbench_adapter.project.expressions import columns_in
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project, Relation


def unstored_attributes(project: Project, metrics: Sequence[Metric]) -> Iterator[str]:
    """What the dimensions of hidden models mean, since metrics and questions may use them."""
    sources = {each.measure.semantic_model for each in metrics if each.measure}
    reached = {
        found.model.name: found.model
        for source in sorted(sources & project.semantic_models.keys())
        for found in reachable_dimensions(project, source).values()
        if not found.dimension.is_time
    }
    for model in reached.values():
        relation = project.relations.get(model.relation)
        if relation is None or not relation.hidden:
            continue
        own = [code(entity.expr) for entity in model.entities if entity.type != "foreign"]
        dimensions = [each for each in model.dimensions if not each.is_time]
        lines = [
            *(
                f"{code(d.name)} is {code(one_line_sql(d.expr))}."
                for d in dimensions
                if d.expr != d.name
            ),
            *column_notes(project, relation, [each.expr for each in dimensions]),
            *(f"{code(each.name)}: {each.description}" for each in dimensions if each.description),
            *relation.rules,
        ]
        yield f"No table holds these. Work them out for each {listed(own, 'or') or 'row'}."
        yield bullets(lines)


def column_notes(project: Project, relation: Relation, expressions: list[str]) -> Iterator[str]:
    for name in (
        name for each in expressions if each for name in columns_in(each, project.dialect)
    ):
        if (column := relation.column(name)) and column.description:
            yield f"{code(name)}: {sentence(column.description)}"
