"""Questions that tempt a one-to-many join: a total, for the rows that have a certain child."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from sqlglot import exp

from ledgerbench_adapter.english.nouns import head, humanise, noun_of, plural
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.grading.reconcile import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Column, Project, Relation, Relationship
from ledgerbench_adapter.project.tables import as_lines
from ledgerbench_adapter.suite.choice import draw, pick, ranked
from ledgerbench_adapter.suite.families import relation_of
from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.suite.profile import Value, column_of, holds_labels
from ledgerbench_adapter.suite.proof import catches
from ledgerbench_adapter.suite.queries import AGGREGATES, metric_query, qualified_column, table_of
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot
from ledgerbench_adapter.suite.topics import recipe_of
from ledgerbench_adapter.suite.values import described, flagged, sayable, spoken_value
from ledgerbench_adapter.suite.wording import Ask, Slice

_QUESTIONS_PER_METRIC = 3
_MOST_CATEGORIES = 12
_CATEGORIES = frozenset(
    stems("status type kind category reason method carrier channel platform role tag label source")
)
_SAYS_NOTHING_ALONE = frozenset(stems("amount value detail total entry record row"))


@dataclass(frozen=True)
class _Child:
    """Rows of which a measure's row, or its parent, may have several."""

    relation: Relation
    column: str
    measured_column: str
    owner: Relation
    """The measure's relation or, for a bridge, the parent that both point at."""
    label: Column | None = None
    """In a bridge, the column that names the other side."""


def plan_joins(planning: Planning, metric: Metric) -> list[Slot]:
    measure = metric.measure if metric.type == "simple" else None
    relation = relation_of(planning.project, measure) if measure else None
    if not measure or not relation or relation.hidden or measure.non_additive_dimension:
        return []
    children = list(_children(planning.project, relation)) if measure.agg in AGGREGATES else []
    if not children:
        return []
    candidates = _candidates(planning, metric, relation, children)
    return [Slot(metric.name, "grain", _QUESTIONS_PER_METRIC, candidates, "fan_out", patience=8)]


def _children(project: Project, measured: Relation) -> Iterator[_Child]:
    by_parent, by_child = _links(project)
    for link in by_parent[measured.id]:
        child = project.relations[link.child]
        yield _Child(child, link.child_column, link.parent_column, measured, _label(child, link))
    for up in by_child[measured.id]:
        for link in by_parent[up.parent]:
            child = project.relations[link.child]
            label = _label(child, link)
            if label and child is not measured and link.parent_column == up.parent_column:
                yield _Child(
                    child, link.child_column, up.child_column, project.relations[up.parent], label
                )


@lru_cache(maxsize=8)
def _links(project: Project) -> tuple[dict[str, list[Relationship]], dict[str, list[Relationship]]]:
    """The one-to-many links that a question can name without doubt, by parent and by child."""
    by_parent: dict[str, list[Relationship]] = defaultdict(list)
    by_child: dict[str, list[Relationship]] = defaultdict(list)
    ways = Counter((link.child, link.parent) for link in project.relationships)
    for link in project.relationships:
        child, parent = project.relations[link.child], project.relations[link.parent]
        if child.hidden or parent.hidden or child is parent or ways[link.child, link.parent] > 1:
            continue
        by_child[link.child].append(link)
        is_one_to_one = any(k.columns == (link.child_column,) and not k.where for k in child.keys)
        # Nobody asks for the rows that "have at least one snapshot".
        if not (is_one_to_one or child.history or child.semi_additive):
            by_parent[link.parent].append(link)
    return by_parent, by_child


def _label(child: Relation, link: Relationship) -> Column | None:
    for key in child.keys:
        if len(key.columns) == 2 and link.child_column in key.columns:
            other = child.column(next(c for c in key.columns if c != link.child_column))
            if other and holds_labels(child, other):
                return other
    return None


def _candidates(
    planning: Planning, metric: Metric, measured: Relation, children: list[_Child]
) -> Iterator[Candidate | None]:
    project = planning.project
    for attempt, ask in enumerate(planning.topic(metric).asks(f"{metric.name} join", ("whole",))):
        salt = f"{metric.name} join {attempt}"
        child = pick(children, salt, lambda child: (child.relation.id, child.column))
        column, values = _narrowing(planning, child, salt)
        try:
            whole = metric_query(project, metric, ask.period, [each.where for each in ask.slices])
            query = whole.where(_semi_join(project, measured, child, column, values))
            recipe = Recipe(sql=query.sql(project.dialect, copy=False))
            offered = [
                name
                for name, trap in Mistakes(planning.gold, recipe).traps.items()
                if trap == "grain"
            ]
        except InputError:
            return
        mistake = next((name for name in offered if name.startswith("fan_out")), None)
        worded = _worded(ask, child, column, values)
        item = (
            planning.answerable(metric.name, worded, recipe, "grain", mistake) if mistake else None
        )
        twins = Recipe(sql=whole.sql(project.dialect, copy=False)), recipe_of(metric, ask)
        yield (
            Candidate(item, partial(_prove, planning, recipe, str(mistake), twins))
            if item
            else None
        )


def _prove(planning: Planning, recipe: Recipe, mistake: str, twins: tuple[Recipe, Recipe]) -> bool:
    """Without its semi-join, the query must also give the metric's own value."""
    source = planning.gold
    try:
        if not catches(source, planning.project, recipe, mistake):
            return False
        plain, gold = source.result(twins[0]), source.evaluate(recipe)
        metric = source.evaluate(twins[1])
    except InputError:
        return False
    # Where every row has such a child, the question is answered by ignoring half of it.
    return reconciles(plain, metric, None) and not reconciles(plain, gold, None)


def _narrowing(planning: Planning, child: _Child, salt: str) -> tuple[Column | None, list[Value]]:
    """A category of the child, and the values wanted. A bridge repeats only over two of them."""
    relation = child.relation
    if child.label is None and draw(salt, "any child") < 0.3:
        return None, []
    categories = [
        column
        for column in relation.columns
        if holds_labels(relation, column)
        and (column.accepted_values or stem(head(humanise(column.name))) in _CATEGORIES)
    ]
    for column in ranked([child.label] if child.label else categories, salt, lambda c: c.name):
        values = sayable(
            planning.profiler.values(relation, column_of(column).sql(planning.project.dialect))
        )
        if len(values) > 1 and (child.label or len(values) <= _MOST_CATEGORIES):
            return column, sorted(ranked(values, salt)[: 2 if child.label else 1], key=str)
    flags = [column for column in relation.columns if _is_flag(relation, column)]
    return (pick(flags, salt, lambda c: c.name), [True]) if flags else (None, [])


def _is_flag(relation: Relation, column: Column) -> bool:
    is_boolean = column.family == "boolean"
    return is_boolean and column.name.startswith("is_") and not is_personal(relation, column.name)


def _semi_join(
    project: Project, measured: Relation, child: _Child, column: Column | None, values: list[Value]
) -> exp.Exists:
    key = qualified_column(project, child.relation, child.column)
    rows = exp.select("1").from_(table_of(project, child.relation), copy=False)
    rows.where(key.eq(qualified_column(project, measured, child.measured_column)), copy=False)
    if column:
        category = qualified_column(project, child.relation, column.name)
        rows.where(category.isin(*values) if values[1:] else category.eq(values[0]), copy=False)
    return exp.Exists(this=rows)


def _worded(ask: Ask, child: _Child, column: Column | None, values: list[Value]) -> Ask:
    owner = as_lines(noun_of(child.owner.name), child.owner)
    owners, noun = plural(owner), noun_of(child.relation.name).removeprefix(f"{owner} ")
    noun = f"{owner} {noun}" if stem(noun) in _SAYS_NOTHING_ALONE else noun
    if column and values[0] is True:
        scope = f"{owners} that had at least one {flagged(noun, column.name, True)}"
    elif column and child.label:
        either = " or ".join(f'"{spoken_value(value)}"' for value in values)
        scope = f"{owners} with the {humanise(column.name).removesuffix(' name')} {either}"
    else:
        one = described(noun, humanise(column.name), values[0]) if column else noun
        scope = f"{owners} that had at least one {one}"
    # The period and the metric's filters are about the parent. Say that the child has neither.
    others = [each for each in child.relation.columns if each is not column]
    scope += " at any time" if any(each.is_temporal for each in others) else ""
    has_status = any(each.name.endswith("status") for each in others)
    scope += ", whatever its status" if has_status and not child.label else ""
    return replace(ask, slices=(*ask.slices, Slice(scope, trails=True)))
