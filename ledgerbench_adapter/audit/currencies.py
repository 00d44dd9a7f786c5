"""Gold must not add amounts in different currencies."""

import re
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.audit.queries import standalone
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.project.metrics import Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.suite.profile import Profiler, column_of
from ledgerbench_adapter.suite.topics import (
    EXCHANGE_RATE,
    holds_own_currency,
    required_dimensions,
)

_CURRENCY = re.compile(r"currency|ccy")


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
    column = column_of(currency, owner.alias_or_name if owner else None)
    probe = standalone(select).select(exp.Count(this=exp.Distinct(expressions=[column])))
    if result := bench.run(probe.sql(dialect)).result:
        return any(int(row[-1] or 0) > 1 for row in result.rows)
    # The currency does not reach the sum, so only a step before it could have dealt with it.
    used = {each.name.lower() for each in total.root().find_all(exp.Column)}
    is_handled = currency.name in used or any(map(EXCHANGE_RATE.search, used))
    return not is_handled and len(profiler.values(relation, column_of(currency).sql(dialect))) > 1
