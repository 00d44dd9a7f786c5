"""Gold must have a value, take each row once, rank without ties, and keep currencies apart."""

import re
from dataclasses import replace
from itertools import pairwise

from sqlglot import exp

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.grading.definitional import value_columns
from ledgerbench_adapter.project.expressions import quoted_column
from ledgerbench_adapter.project.metrics import Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query, parse_statement
from ledgerbench_adapter.suite import (
    EXCHANGE_RATE,
    Profiler,
    holds_own_currency,
    required_dimensions,
)

_NO_VALUE = (None, "nan", "inf", "-inf")
_BREAKS_TIES = re.compile(r"\b(?:ties?|tied|tie-?break\w*|alphabetical\w*)\b", re.IGNORECASE)
_CONSTANT_CLAUSES = ("limit", "offset")
_CURRENCY = re.compile(r"currency|ccy")


def check_has_value(bench: Bench) -> None:
    gold = bench.answer[1]
    rows = gold.result.rows
    columns = value_columns(gold) or range(len(gold.roles))
    if not rows:
        bench.defect("gold_null", "Gold has no rows.")
    elif any(all(row[column] in _NO_VALUE for row in rows) for column in columns):
        bench.defect("gold_null", "Gold is NULL or not a finite number.")
    elif all(row[column] == "0" for row in rows for column in columns):
        bench.doubt("gold_null", "Gold is 0, which any query that finds no rows will match.")


def check_gold_grain(bench: Bench) -> None:
    if bench.workspace.gold.adds_snapshots(bench.answer[0]):
        fix = "Give the metric `balance: true` or `balance: false`."
        bench.defect("gold_grain", f"Gold adds up several dates of what may be a balance. {fix}")
    try:
        report = check_grain(parse_query(bench.answer[1].sql, bench.project))
    except QueryError as error:
        bench.doubt("gold_grain", f"Gold's query cannot be analysed: {error}.")
        return
    if report.status != "pass":
        note = bench.defect if report.status == "fail" else bench.doubt
        note("gold_grain", f"In gold: {report.findings[0].message}")


def check_ties(bench: Bench) -> None:
    """A metric's `top` compiles to `order by ... limit`, so one check serves both."""
    recipe, gold = bench.answer
    if not (recipe.top or recipe.sql):
        return
    for select in parse_statement(gold.sql, bench.project.dialect).find_all(exp.Select):
        size, skipped = (_number(select.args.get(name)) for name in _CONSTANT_CLAUSES)
        if size and select.args.get("order") and not select.find_ancestor(exp.Exists):
            _check_ranking(bench, select, size, skipped or 0)


def _check_ranking(bench: Bench, select: exp.Select, size: int, skipped: int) -> None:
    keys = [_resolved(each.this, select) for each in select.args["order"].expressions]
    # An agent cannot know gold's tie-break, unless the question gives it.
    is_measure = bench.answer[0].top or keys[0].find(exp.AggFunc) or _is_amount(bench, keys[0])
    if is_measure and not _BREAKS_TIES.search(bench.item.question):
        keys = keys[:1]
    probe = _standalone(select).limit(skipped + size + 1)
    probe.set("offset", None)
    probe = probe.select(*(key.as_(f"rank_key_{place}") for place, key in enumerate(keys)))
    execution = bench.run(probe.sql(bench.project.dialect))
    if execution.result is None:
        bench.doubt("tie", f"Its top {size} could not be checked for ties: {execution.error}")
        return
    for above, below in pairwise(execution.result.rows[max(skipped - 1, 0) :]):
        if above != below and above[-len(keys) :] == below[-len(keys) :]:
            value = above[-len(keys)] or "NULL"
            bench.defect("tie", f"Its top {size} has a tie, at {value}.")
            return


def _is_amount(bench: Bench, key: exp.Expr) -> bool:
    """Whether the ranking is by a column that gold gives as a value."""
    gold = bench.answer[1]
    return any(
        name.lower() == key.name.lower() and role != "key" and to_decimal(cell) is not None
        for row in gold.result.rows[:1]
        for name, role, cell in zip(gold.result.columns, gold.roles, row, strict=True)
    )


def _resolved(key: exp.Expr, select: exp.Select) -> exp.Expr:
    """What an ordering by position or by alias stands for."""
    if key.is_int and 0 < int(key.name) <= len(select.selects):
        return select.selects[int(key.name) - 1].unalias()
    aliased = {each.alias.lower(): each.unalias() for each in select.selects if each.alias}
    is_bare = isinstance(key, exp.Column) and not key.table
    return aliased.get(key.name.lower(), key) if is_bare else key


def _number(clause: exp.Expr | None) -> int | None:
    value = clause and (clause.args.get("expression") or clause.args.get("count"))
    return int(value.name) if value and value.is_int else None


def check_currencies(bench: Bench, profiler: Profiler) -> None:
    recipe = bench.answer[0]
    if recipe.metric:
        _check_metric(bench, recipe, profiler)
    else:
        _check_query(bench, profiler)


def _check_metric(bench: Bench, recipe: Recipe, profiler: Profiler) -> None:
    metrics, name = bench.project.metrics, recipe.metric or ""
    try:
        required = required_dimensions(
            bench.project, metrics.get(name) or metrics[name.lower()], profiler
        )
    except InputError as error:
        bench.defect("currencies_added", f"{name}: {error}")
        return
    for dimension in required:
        last = dimension.rsplit("__", 1)[-1]
        is_grouped = any(each.rsplit("__", 1)[-1] == last for each in recipe.group_by)
        if not is_grouped and not _has_one_value(bench, recipe, dimension):
            message = f"Gold adds up {name} across values of {dimension}. Fix it or group by it."
            bench.defect("currencies_added", message)


def _has_one_value(bench: Bench, recipe: Recipe, dimension: str) -> bool:
    last = re.escape(dimension.rsplit("__", 1)[-1])
    pinned = re.compile(rf"""\{{\{{\s*Dimension\(['"](\w+__)?{last}['"]\)\s*\}}\}}\s*=\s*'[^']*'""")
    if any(pinned.fullmatch(each.strip()) for each in recipe.where):
        return True
    split = recipe.model_copy(update={"group_by": (dimension,), "top": None})
    try:
        rows = bench.workspace.gold.evaluate(split).result.rows
    except InputError:
        return False
    return sum(row[-1] is not None for row in rows) <= 1


def _check_query(bench: Bench, profiler: Profiler) -> None:
    project, sql = bench.project, bench.answer[1].sql
    tree = parse_statement(sql, project.dialect)
    for total in tree.find_all(exp.Sum, exp.Avg):
        names = {column.name.lower() for column in total.find_all(exp.Column)}
        if any(EXCHANGE_RATE.search(name) or _CURRENCY.search(name) for name in names):
            continue
        for relation in relations_read(sql, project):
            for amount in filter(None, map(relation.column, sorted(names))):
                currency = _currency_of(project, relation, amount)
                if currency and _mixes(bench, total, relation, currency, profiler):
                    message = f"Gold adds up {relation.name}.{amount.name} across values of"
                    bench.defect("currencies_added", f"{message} {currency.name}.")
                    return


def _currency_of(project: Project, relation: Relation, amount: Column) -> Column | None:
    """Decided as the generator would decide it for a metric that sums the column."""
    model = SemanticModel(relation.name, relation.id)
    metric = Metric("total", "simple", measure=Measure("total", model.name, "sum", amount.name))
    alone = replace(project, semantic_models={model.name: model}, metrics={metric.name: metric})
    if not holds_own_currency(alone, metric):
        return None
    named = (column for column in relation.columns if _CURRENCY.search(column.name))
    return relation.column(amount.currency_column or "") or next(named, None)


def _mixes(
    bench: Bench, total: exp.Expr, relation: Relation, currency: Column, profiler: Profiler
) -> bool:
    """Count the currencies in each group of the sum, on the rows that it takes."""
    dialect, select = bench.project.dialect, total.find_ancestor(exp.Select)
    if select is None or isinstance(total.parent, exp.Window | exp.Filter):
        return False
    tables = [t for t in select.find_all(exp.Table) if t.find_ancestor(exp.Select) is select]
    owner = next((t for t in tables if t.name.lower() == relation.identifier.lower()), None)
    qualifiers = {column.table.lower() for column in total.find_all(exp.Column)}
    if owner and qualifiers.isdisjoint(("", owner.alias_or_name.lower())):
        return False
    column = quoted_column(currency, owner.alias_or_name if owner else None)
    probe = _standalone(select).select(exp.Count(this=exp.Distinct(expressions=[column])))
    if result := bench.run(probe.sql(dialect)).result:
        return any(int(row[-1] or 0) > 1 for row in result.rows)
    # The currency does not reach the sum, so only a step before it could have dealt with it.
    used = {each.name.lower() for each in total.root().find_all(exp.Column)}
    is_handled = currency.name in used or any(map(EXCHANGE_RATE.search, used))
    return (
        not is_handled and len(profiler.values(relation, quoted_column(currency).sql(dialect))) > 1
    )


def _standalone(select: exp.Select) -> exp.Select:
    """A copy of a nested query, with the CTEs that it can see."""
    visible: list[exp.CTE] = []
    node: exp.Expr = select
    while node.parent:
        if isinstance(node.parent, exp.With):
            visible = [*node.parent.expressions[: node.index], *visible]
        elif isinstance(node.parent, exp.Query) and not isinstance(node, exp.With):
            visible = [*node.parent.ctes, *visible]
        node = node.parent
    copy = select.copy()
    if visible:
        copy.set("with_", exp.With(expressions=[each.copy() for each in (*visible, *select.ctes)]))
    return copy
