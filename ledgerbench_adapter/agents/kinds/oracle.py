"""The agent that is always right. It knows the gold, and so tests the suite and the graders."""

import re
from decimal import Context, Decimal

from ledgerbench_adapter.agents.base import Agent, Setup, Turn
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.table import NUMERIC_KINDS
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.gold.filters import calls, conjuncts, function_of
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    measured_inputs,
    plain_filter,
    reachable_dimensions,
)
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import named_tables, parse_statement

# A sum of floats differs in its last digits from one execution to the next.
_FLOAT_DIGITS = Context(prec=10)
# A backtick would end the quotation, and a claim about a subquery cannot be checked.
_UNSTATABLE = re.compile(r"`|\(\s*(?:select|with|from)\b", re.IGNORECASE)


class OracleAgent(Agent):
    reads_books = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        assert setup.workspace is not None
        self._workspace = setup.workspace

    def ask(self, request: Request, turn: Turn) -> Response:
        item = turn.item
        assert item is not None
        recipe = item.gold if item.expect == "answer" else None
        gold = self._workspace.gold.evaluate(recipe) if recipe else None
        return oracle_response(item, gold, self._workspace.project)


def oracle_response(item: Item, gold: Gold | None, project: Project) -> Response:
    """The expected action. An item that expects an answer needs its `gold`."""
    if item.expect == "clarify":
        return Response(
            action="clarify", clarifying_question=_question(item, project), confidence=1
        )
    if item.expect == "refuse":
        reason = f"The warehouse has no data on {item.missing}, so I cannot answer this."
        return Response(action="refuse", refusal_reason=reason, confidence=1)
    if gold is None or item.gold is None:
        raise ValueError(f"item {item.id} expects an answer, so the oracle needs its gold")
    assumptions = (*_recipe_claims(item.gold, project), *table_claim(gold.sql, project))
    return Response(
        action="answer",
        sql=gold.sql,
        value=stated_value(gold),
        assumptions=assumptions,
        confidence=1,
    )


def _question(item: Item, project: Project) -> str:
    if len(item.readings) < 2:
        return f'What do you mean by "{item.term}"? It has more than one definition here.'
    labels = {name: metric.label for name, metric in project.metrics.items()}
    readings = [labels.get(each) or each.replace("_", " ") for each in item.readings]
    # Mid-sentence, but an acronym keeps its capitals.
    readings = [each if each[1:2].isupper() else each[:1].lower() + each[1:] for each in readings]
    return f'By "{item.term}", do you mean {listed(readings, "or")}?'


def stated_value(gold: Gold) -> str | None:
    result = gold.result
    if len(result.rows) != 1 or len(result.columns) != 1 or result.kinds[0] not in NUMERIC_KINDS:
        return None
    cell = result.rows[0][0]
    if cell is None or not Decimal(cell).is_finite():
        return None
    is_rough = result.kinds[0] == "float" and gold.roles[0] not in ("money", "count")
    return format(_FLOAT_DIGITS.create_decimal(cell), "f") if is_rough else cell


def _recipe_claims(recipe: Recipe, project: Project) -> list[str]:
    """Only what holds for every input of the metric."""
    metric = project.metrics.get(recipe.metric or "")
    inputs = measured_inputs(project, metric) if metric else []
    if not (metric and inputs):
        return []
    claims = []
    # A cumulative or offset input reads rows from before the period.
    reaches_back = _has_offset(metric, project) or any(e.type == "cumulative" for e in inputs)
    days = project.days_of(recipe)
    is_plain = not (reaches_back or recipe.growth_over or _reads_hidden(inputs, project))
    if days.start and days.end and is_plain:
        claims.append(f"The period is {days.start} to {days.end}.")
    first, *others = (_plain_filters(each, recipe, project) for each in inputs)
    shared = [each for each in first if all(each in other for other in others)]
    return [*claims, *(f"Filtered on `{each}`." for each in shared)]


def _has_offset(metric: Metric, project: Project) -> bool:
    return any(e.offset or _has_offset(project.metrics[e.name], project) for e in metric.inputs)


def _reads_hidden(inputs: list[Metric], project: Project) -> bool:
    """A hidden model's logic may read any dates, whatever period its results are cut to."""
    models = (
        project.semantic_models[each.measure.semantic_model] for each in inputs if each.measure
    )
    return any(project.relations[model.relation].hidden for model in models)


def _plain_filters(metric: Metric, recipe: Recipe, project: Project) -> list[str]:
    assert metric.measure
    model = metric.measure.semantic_model
    parts = (
        p for each in (*metric.filters, *recipe.where) for p in conjuncts(each, project.dialect)
    )
    stated = (
        plain_filter(project, model, part) for part in parts if _is_shown(part, model, project)
    )
    checkable = (each for each in stated if not _UNSTATABLE.search(each))
    return list(dict.fromkeys(" ".join(each.split("\n")) for each in checkable))


def _is_shown(template: str, model: str, project: Project) -> bool:
    """Whether a filter tests only stored values in tables that the reader can see."""
    reachable = reachable_dimensions(project, model)
    reached = [reachable.get(name) for name in filter_dimensions(template)]
    return all(function_of(call) == "Dimension" for call in calls(template)) and all(
        each and not each.dimension.is_time and not project.relations[each.model.relation].hidden
        for each in reached
    )


def table_claim(sql: str, project: Project) -> list[str]:
    try:
        tables = named_tables(parse_statement(sql, project.dialect))
    except QueryError:
        return []
    read = (project.find_relation(table.name, table.db, table.catalog) for table in tables)
    names = dict.fromkeys(relation.identifier for relation in read if relation)
    return [f"Uses the `{name}` table." for name in list(names)[:1]]
