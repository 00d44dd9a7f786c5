"""Gold and its mistakes for the recipes of one project."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError, did_you_mean
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import REF_CALL, Recipe, Trap
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.gold.aggregates import AggregateWriter
from ledgerbench_adapter.gold.cache import CompileCache
from ledgerbench_adapter.gold.compose import Composer
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.hidden import Inliner
from ledgerbench_adapter.gold.misreading import Misreading, combined, in_each_input, sensible_pairs
from ledgerbench_adapter.gold.mistakes import metric_mistakes
from ledgerbench_adapter.gold.plan import build_plan
from ledgerbench_adapter.gold.query_mistakes import query_mistakes
from ledgerbench_adapter.gold.roles import plan_roles, query_roles
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.warehouse.base import Warehouse

# From a change to a recipe's plan or query, to the SQL that results.
_Compiler = Callable[[Callable[[Any], Any]], str]
_REMEMBERED_RECIPES = 2048


class GoldSource:
    """Safe to share between threads. It remembers results, so make a new one for each run.

    A recipe that cannot be compiled or run raises `InputError`, with a reason of one line.
    """

    def __init__(self, project: Project, artifacts: Artifacts, warehouse: Warehouse) -> None:
        self.project = project
        self._warehouse = warehouse
        self._definitions = Definitions(project, artifacts.semantic_manifest)
        self._inliner = Inliner(project, artifacts)
        self._cache = CompileCache(artifacts.target_dir / "ledgerbench")
        writer = AggregateWriter(
            self._definitions, self._inliner, self._cache, warehouse.adapter_type
        )
        self._composer = Composer(self._definitions, writer, self._run)
        self._results: dict[str, Table | str] = {}
        self._running: dict[str, threading.Lock] = {}
        # A recipe comes back for each mistake tried on it, and again when a run needs its gold.
        remembered = lru_cache(maxsize=_REMEMBERED_RECIPES)
        self._plan = remembered(partial(build_plan, definitions=self._definitions))
        self._sql = remembered(self._write)
        self._gold = remembered(self._evaluate)
        self._catalogue = remembered(self._find_mistakes)

    def sql(self, recipe: Recipe) -> str:
        """One query over visible relations, for the group keys and then the value."""
        return self._sql(recipe)

    def result(self, recipe: Recipe) -> Table:
        """Gold's rows alone, which need no analysis of its query."""
        sql = self.sql(recipe)
        with _explained(recipe):
            return self._run(sql)

    def evaluate(self, recipe: Recipe) -> Gold:
        return self._gold(recipe)

    def mistakes(self, recipe: Recipe, pairs: bool = False) -> Iterator[Mistake]:
        """The single mistakes, or the sensible pairs: compiled as they are asked for, not run.

        One that cannot be compiled, or whose SQL is gold's or an earlier one's, is left out.
        """
        seen = {self.sql(recipe)}
        singles, compile_sql = self._catalogue(recipe)
        for misreading in sensible_pairs(singles) if pairs else singles:
            try:
                mistake = _compiled(misreading, compile_sql)
            except (InputError, QueryError):
                continue
            if mistake.sql not in seen:
                seen.add(mistake.sql)
                yield mistake

    def mistake_names(self, recipe: Recipe) -> list[tuple[str, Trap]]:
        """The name and trap of each single mistake. Nothing is compiled."""
        return [(each.name, each.trap) for each in self._catalogue(recipe)[0]]

    def pair_names(self, recipe: Recipe) -> list[str]:
        """The names of the pairs that make sense together. Nothing is compiled."""
        return [pair.name for pair in sensible_pairs(self._catalogue(recipe)[0])]

    def mistake(self, recipe: Recipe, name: str) -> Mistake:
        """One mistake by its name, or several at once with their names joined by `+`."""
        singles, compile_sql = self._catalogue(recipe)
        with _explained(recipe):
            return _compiled(_named(singles, name), compile_sql)

    def in_each_input(self, recipe: Recipe, name: str) -> list[Mistake]:
        """A mistake of a metric, left in each input alone. Empty unless several inputs share it."""
        singles, compile_sql = self._catalogue(recipe)
        with _explained(recipe):
            halves = in_each_input(_named(singles, name), self._plan(recipe))
            return [_compiled(half, compile_sql) for half in halves]

    def attempt(self, mistake: Mistake) -> Mistake:
        """The mistake with its result, which is None where its query fails."""
        try:
            result = self._run(mistake.sql)
        except QueryError:
            result = None
        return mistake.model_copy(update={"result": result})

    def withdraw_cache(self) -> None:
        """Leave no compiled SQL on disk until `close`."""
        self._cache.withdraw()

    def close(self) -> None:
        """Save what was compiled. The warehouse stays open."""
        self._cache.flush()

    def _write(self, recipe: Recipe) -> str:
        with _explained(recipe):
            if recipe.sql:
                return self._inliner.query(self._with_refs(recipe.sql))
            return self._composer.compose(self._plan(recipe))

    def _evaluate(self, recipe: Recipe) -> Gold:
        sql, result = self.sql(recipe), self.result(recipe)
        with _explained(recipe):
            if recipe.sql:
                roles, is_sum = query_roles(sql, result, self.project)
            else:
                roles, is_sum = plan_roles(self._plan(recipe), result, self.project)
        return Gold(sql=sql, result=result, roles=roles, zero_when_empty=is_sum)

    def _find_mistakes(self, recipe: Recipe) -> tuple[Sequence[Misreading[Any]], _Compiler]:
        dialect = self.project.dialect
        with _explained(recipe):
            if recipe.sql:
                tree = parse_statement(self._with_refs(recipe.sql), dialect).copy()
                edits = query_mistakes(tree, self.project)
                return edits, lambda change: self._inliner.printed(change(tree.copy()))
            plan = self._plan(recipe)
            found = metric_mistakes(plan, self._definitions)
            return found, lambda change: self._composer.compose(change(plan))

    def _with_refs(self, sql: str) -> str:
        return REF_CALL.sub(lambda call: self._definitions.named_relation(call[1]).sql_name, sql)

    def _run(self, sql: str) -> Table:
        """Each distinct query runs once. An outage is not remembered."""
        with self._running.setdefault(sql, threading.Lock()):
            if sql not in self._results:
                try:
                    self._results[sql] = self._warehouse.query(sql)
                except QueryError as error:
                    self._results[sql] = str(error)
        result = self._results[sql]
        if isinstance(result, str):
            raise QueryError(result)
        if result.truncated:
            raise QueryError(
                f"the result has over {limits.MAX_RESULT_ROWS:,} rows. Ask for fewer groups."
            )
        return result


def _named(singles: Sequence[Misreading[Any]], name: str) -> Misreading[Any]:
    known = {each.name: each for each in singles}
    for part in name.split("+"):
        if part not in known:
            raise InputError(f"it has no mistake '{part}'.{did_you_mean(part, known)}")
    return combined([known[part] for part in name.split("+")])


def _compiled(misreading: Misreading[Any], compile_sql: _Compiler) -> Mistake:
    sql = compile_sql(misreading.change)
    return Mistake(name=misreading.name, says=misreading.says, trap=misreading.trap, sql=sql)


@contextmanager
def _explained(recipe: Recipe) -> Iterator[None]:
    try:
        yield
    except (InputError, QueryError) as error:
        subject = f"metric '{recipe.metric}'" if recipe.metric else "this query"
        reason = " ".join(str(error).split("\n\n")[0].split())
        raise InputError(f"No gold for {subject}: {reason}") from error
