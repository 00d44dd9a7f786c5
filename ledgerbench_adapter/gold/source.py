"""Gold for the recipes of one project."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.gold.aggregates import AggregateWriter
from ledgerbench_adapter.gold.compose import Composer
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.hidden import Inliner
from ledgerbench_adapter.gold.metric_queries import MetricQueryWriter
from ledgerbench_adapter.gold.metricflow import CompileCache
from ledgerbench_adapter.gold.plan import Plan, build_plan
from ledgerbench_adapter.gold.references import with_tables
from ledgerbench_adapter.gold.related import related_query
from ledgerbench_adapter.gold.roles import plan_roles, query_roles
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.balances import as_balance
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.clock import on_day
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.overlap import once, together
from ledgerbench_adapter.warehouse.statements import Outline, outline_of, shared_query

_REMEMBERED_RECIPES = 2048


class GoldSource:
    """Safe to share between threads. It remembers results, so make a new one for each run.

    A recipe that cannot be compiled or run raises `InputError`, with a reason of one line.
    """

    def __init__(self, project: Project, artifacts: Artifacts, warehouse: Warehouse) -> None:
        self.project = project
        self._artifacts = artifacts
        self._outlines: dict[str, Outline] = {}
        self._warehouse = warehouse
        self._run = once(self._fetch)
        self.definitions = Definitions(project, artifacts.semantic_manifest)
        self._inliner = Inliner(project, artifacts)
        self._cache = CompileCache(artifacts.target_dir / "ledgerbench")
        writer = AggregateWriter(
            self.definitions, self._inliner, self._cache, warehouse.adapter_type
        )
        self._composer = Composer(self.definitions, writer, self._run)
        self.metric_queries = MetricQueryWriter(self.definitions, self._composer)
        # A recipe comes back for each mistake tried on it, and again when a run needs its gold.
        remembered = lru_cache(maxsize=_REMEMBERED_RECIPES)
        self._plan = remembered(partial(build_plan, definitions=self.definitions))
        self._query = remembered(self._own_query)
        self._sql = remembered(self._write)
        self._gold = remembered(self._evaluate)

    def sql(self, recipe: Recipe) -> str:
        """One query over visible relations, for the group keys and then the value."""
        return self._sql(recipe)

    def result(self, recipe: Recipe) -> Table:
        """Gold's rows alone, which need no analysis of its query."""
        sql = self.sql(recipe)
        with explained(recipe):
            return self._run(sql)

    def evaluate(self, recipe: Recipe) -> Gold:
        return self._gold(recipe)

    def adds_snapshots(self, recipe: Recipe) -> bool:
        """Whether gold would differ if what may be a balance were one."""
        plan = self.unfold(recipe) if recipe.metric and not recipe.related else None
        if not (isinstance(plan, Plan) and any(a.measure.may_be_balance for a in plan.aggregates)):
            return False
        closing = plan.with_aggregates(
            lambda a: replace(a, measure=as_balance(a.measure)) if a.measure.may_be_balance else a
        )
        with explained(recipe):
            return self._run(self.write(closing)).rows != self.result(recipe).rows

    def unfold(self, recipe: Recipe) -> Plan | exp.Query:
        """What a mistake changes: a metric's plan, or a fresh tree of the recipe's own query."""
        with explained(recipe):
            if sql := self._query(recipe):
                return parse_statement(sql, self.project.dialect).copy()
            return self._plan(recipe)

    def write(self, unfolded: Plan | exp.Query) -> str:
        """The SQL for a plan, or for a tree, which is used up."""
        if isinstance(unfolded, Plan):
            sql, outline = self._composer.compose(unfolded)
            dated = self._dated(sql)
            # A scan would read the real clock.
            self._outlines[dated] = outline if dated == sql else replace(outline, scan=None)
            return dated
        return self._dated(self._inliner.printed(unfolded))

    def attempt(self, mistake: Mistake) -> Mistake:
        """The mistake with its result, which is None where its query fails."""
        try:
            result = self._run(mistake.sql)
        except QueryError:
            result = None
        return mistake.model_copy(update={"result": result})

    def attempt_all(self, mistakes: Iterable[Mistake]) -> list[Mistake]:
        return together(partial(self.attempt, each) for each in mistakes)

    def withdraw_cache(self) -> None:
        """Leave no compiled SQL on disk until `close`."""
        self._cache.withdraw()

    def close(self) -> None:
        """Save what was compiled. The warehouse stays open."""
        self._cache.flush()

    def _write(self, recipe: Recipe) -> str:
        with explained(recipe):
            if sql := self._query(recipe):
                return self._dated(self._inliner.query(sql))
            return self.write(self._plan(recipe))

    def _fetch(self, sql: str) -> Table:
        outline = self._outlines.get(sql) or outline_of(sql, self.project.dialect)
        result = shared_query(self._warehouse, sql, outline)
        if result.truncated:
            raise QueryError(
                f"the result has over {limits.MAX_RESULT_ROWS:,} rows. Ask for fewer groups."
            )
        return result

    def _dated(self, sql: str) -> str:
        return on_day(sql, self.project.as_of, self.project.dialect)

    def _evaluate(self, recipe: Recipe) -> Gold:
        sql, result = self.sql(recipe), self.result(recipe)
        with explained(recipe):
            if recipe.sql or recipe.related:
                roles, is_sum = query_roles(sql, result, self.project)
            else:
                roles, is_sum = plan_roles(self._plan(recipe), result, self.project)
        is_formula = not recipe.sql and bool(self._plan(recipe).formulas)
        return Gold(
            sql=sql, result=result, roles=roles, zero_when_empty=is_sum, is_formula=is_formula
        )

    def _own_query(self, recipe: Recipe) -> str | None:
        """None for a metric alone, which has a plan."""
        if recipe.related:
            return related_query(self.definitions, recipe).sql(self.project.dialect, copy=False)
        return recipe.sql and with_tables(recipe.sql, self.project, self._artifacts)


@contextmanager
def explained(recipe: Recipe) -> Iterator[None]:
    """Turn what goes wrong with a recipe into an `InputError` of one line."""
    try:
        yield
    except (InputError, QueryError) as error:
        subject = f"metric '{recipe.metric}'" if recipe.metric else "this query"
        reason = " ".join(str(error).split("\n\n")[0].split())
        raise InputError(f"No gold for {subject}: {reason}") from error
