"""An agent's semantic layer query as SQL, written the way that gold is."""

import re
from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from ledgerbench_adapter.english import periods
from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.formats.wire import MetricQuery
from ledgerbench_adapter.gold import filters, templates
from ledgerbench_adapter.gold.compose import Composer
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.plan import build_plan
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.sql.parse import named_tables, parse_statement

_WHOLE_RESULT = re.compile(r"\s*(?:select\s+\*\s+from\s+)?semantic_layer_0[\s;]*", re.IGNORECASE)
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]00:00(?::00)?)?")


class MetricQueryWriter:
    """Raises `InputError` or `QueryError` for a query that the semantic layer would refuse."""

    def __init__(self, definitions: Definitions, composer: Composer) -> None:
        self._definitions, self._composer = definitions, composer
        self._dialect = definitions.project.dialect

    def expand(self, sql: str) -> str:
        """SQL, with a subquery for each `{{ semantic_layer.query(...) }}`."""
        sql, pieces, written = "", templates.jdbc_pieces(sql), dict[str, str]()
        for piece in pieces:
            if isinstance(piece, MetricQuery):
                written[name := f"semantic_layer_{len(written)}"] = self.write(piece)
            sql += piece if isinstance(piece, str) else name
        # A subquery's order need not survive.
        if written and _WHOLE_RESULT.fullmatch(sql):
            return written[name]
        tables = [e for e in named_tables(parse_statement(sql, self._dialect)) if e.name in written]
        for table in sorted(tables, key=lambda each: -each.this.meta["start"]):
            start, end = table.this.meta["start"], table.this.meta["end"] + 1
            alias = "" if table.alias else f" AS {table.name}"
            sql = f"{sql[:start]}(\n{written[table.name]}\n){alias}{sql[end:]}"
        return sql

    def write(self, query: MetricQuery) -> str:
        """The columns are the groups and then the metrics, each under its own name."""
        query = self._with_saved(query)
        metrics = list(dict.fromkeys(map(templates.plain_name, query.metrics)))
        if not metrics:
            raise InputError("it names no metric.")
        groups = tuple(dict.fromkeys(map(templates.plain_name, query.group_by)))
        period, where = self._slice(query)
        recipe = Recipe(
            metric=metrics[0], start=period.start, end=period.end, where=where, group_by=groups
        )
        recipes = (recipe.model_copy(update={"metric": each}) for each in metrics)
        plans = [build_plan(each, self._definitions) for each in recipes]
        sql, columns = self._composer.side_by_side(plans)
        order = [self._sort_key(each, columns) for each in query.order_by] or columns[: len(groups)]
        sql += f"\nORDER BY {', '.join(order)}" if order else ""
        return sql if query.limit is None else f"{sql}\nLIMIT {query.limit}"

    def _with_saved(self, query: MetricQuery) -> MetricQuery:
        if not (name := query.saved_query):
            return query
        known = self._definitions.saved_queries
        if name not in known:
            raise InputError(f"there is no saved query '{name}'.{did_you_mean(name, known)}")
        saved = known[name]
        own = (saved.get("where") or {}).get("where_filters") or ()
        where = [*(each["where_sql_template"] for each in own), *query.where]
        given = query.model_dump(exclude_defaults=True)
        return MetricQuery.model_validate(saved | given | {"where": where})

    def _slice(self, query: MetricQuery) -> tuple[Period, tuple[str, ...]]:
        """Bounds on metric_time become the period, which windows and offsets reach out of."""
        spans, where = [Period(_day(query.start), _day(query.end))], []
        for template in map(templates.plain_filter, query.where):
            for condition in filters.conjuncts(template, self._dialect):
                if span := self._days_kept(condition):
                    spans.append(span)
                else:
                    where.append(condition)
        start = max((each.start for each in spans if each.start), default=None)
        end = min((each.end for each in spans if each.end), default=None)
        if start and end and start > end:
            raise InputError(f"its period starts ({start}) after it ends ({end}).")
        return Period(start, end), tuple(where)

    def _days_kept(self, condition: str) -> Period | None:
        """None unless the condition holds metric_time against plain dates."""
        calls = filters.calls(condition)
        tree = parse_expression(filters.replace_calls(condition, lambda _: "t"), self._dialect)
        if tree is None:
            raise InputError(f"this filter is not a SQL condition: {condition}")
        words = filters.words_in(calls[0]) if len(calls) == 1 else set()
        grains = words - {METRIC_TIME} or {"day"}
        if METRIC_TIME not in words or "date_part" in calls[0] or not grains <= {*periods.GRAINS}:
            return None
        grain = grains.pop()
        subject, *others = list(tree.iter_expressions()) or [tree]
        texts = [each.this if isinstance(each, exp.Cast) else each for each in others]
        found = [_DAY.fullmatch(each.name) if each.is_string else None for each in texts]
        days = [day for each in found if each and (day := _day(each[1]))]
        if subject != exp.column("t") or not days or len(days) < len(others):
            return None
        if not isinstance(tree, exp.EQ | exp.Between | exp.GT | exp.GTE | exp.LT | exp.LTE):
            return None
        first = days[0] + DAY * isinstance(tree, exp.GT)
        last = days[-1] - DAY * isinstance(tree, exp.LT)
        return Period(
            None if isinstance(tree, exp.LT | exp.LTE) else _next_start(first - DAY, grain),
            None if isinstance(tree, exp.GT | exp.GTE) else _next_start(last, grain) - DAY,
        )

    def _sort_key(self, key: str, columns: Sequence[str]) -> str:
        name = templates.plain_name(key)
        direction, name = " DESC NULLS LAST" if name.startswith("-") else "", name.lstrip("-")
        by_stem = {self._definitions.without_grain(each): each for each in columns}
        if not (column := name if name in columns else by_stem.get(name)):
            raise InputError(f"it is ordered by '{name}', which is none of its metrics or groups.")
        return column + direction


def _next_start(day: date, grain: str) -> date:
    """The first day of the week, month or the like that follows the one with `day`."""
    start = periods.first_day(day, grain)
    while periods.first_day(day, grain) == start:
        day += DAY
    return day


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text[:10]) if text else None
    except ValueError as error:
        raise InputError(f"'{text}' is not a date such as 2025-03-31.") from error
