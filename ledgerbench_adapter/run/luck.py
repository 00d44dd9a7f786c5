"""Look for stored rows on which a query that equals gold does not."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.formats.gold import Counterexample, Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import (
    commits,
    equals_gold,
    has_same_facts,
    reconciles,
    rounding_of,
    tells_apart,
)
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.run.execution import Executor, SharingExecutor
from ledgerbench_adapter.run.probes import Probes
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.sql.moves import Move, moved, unrounded
from ledgerbench_adapter.warehouse.overlap import together
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")


def with_counterexamples(workspace: Workspace, evidence: Evidence) -> Evidence:
    """The results, on other stored rows, of each query that equals gold only by luck."""
    project, warehouse = evidence.project, workspace.warehouse
    finder = LuckFinder(
        workspace, Executor(project, warehouse), SharingExecutor(project, warehouse)
    )
    gold = {i: g.model_copy(update={"counterexamples": ()}) for i, g in evidence.gold.items()}
    answers = {
        (trace.item_id, trace.response.sql): (trace.response, trace.execution)
        for trace in evidence.traces
        if trace.response and trace.response.action == "answer" and trace.item_id in gold
    }
    cases = [
        Case(project, item, response, execution, gold[item.id])
        for (item_id, _), (response, execution) in answers.items()
        for item in evidence.items[item_id].for_each_gold()
    ]
    found = together(partial(finder.counterexample, each) for each in cases)
    for case, example in zip(cases, found, strict=True):
        if example:
            known = (example, *gold[case.item.id].counterexamples)
            gold[case.item.id] = gold[case.item.id].model_copy(update={"counterexamples": known})
    return replace(evidence, gold=gold)


class LuckFinder:
    """Every query goes through the gate, and one that was run already is not paid for again."""

    def __init__(
        self,
        workspace: Workspace,
        executor: Executor,
        sharing: SharingExecutor,
        names_cause: bool = True,
    ) -> None:
        """`executor` runs what is made from an answer, and `sharing` what is made from gold."""
        self._source, self._warehouse = workspace.gold, workspace.warehouse
        self._executor, self._sharing, self._names_cause = executor, sharing, names_cause

    def counterexample(self, case: Case) -> Counterexample | None:
        """To the case's query, if the stored rows hold one."""
        assert case.gold
        try:
            return self._find(case, case.gold)
        except UnreachableError:
            raise
        # An agent can send anything, and one strange query must not cost a paid-for run.
        except Exception:
            _log.debug("Could not look for luck in %s", case.item.id, exc_info=True)
            return None

    def _find(self, case: Case, gold: Gold) -> Counterexample | None:
        sql = case.response.sql
        if not (sql and equals_gold(case)) or has_same_facts(sql, gold.sql, case.project):
            return None
        probes = Probes(sql, gold.sql, case.project, self._run_own)
        if has_same_facts(sql, gold.sql, case.project, dates_agree=True) and probes.dates_agree():
            return None
        for example, move in self._trials(case, sql, gold, probes):
            if not tells_apart(case, gold, example):
                continue
            # Rows may have landed since gold was taken.
            again = moved(gold.sql, move, case.project) if move else gold.sql
            afresh = SharingExecutor(case.project, self._warehouse)
            now = afresh.execute(again, limits.OWN_QUERY_SECONDS)
            if now.result and reconciles(
                now.result, gold.model_copy(update={"result": example.gold}), None
            ):
                cause = self._cause(case, gold, example, move) if self._names_cause else None
                return example.model_copy(update={"cause": cause})
        return None

    def _trials(
        self, case: Case, sql: str, gold: Gold, probes: Probes
    ) -> Iterator[tuple[Counterexample, Move | None]]:
        project, exact = case.project, sql
        assert case.execution and case.execution.result
        is_rounded = rounding_of(case, gold, case.execution.result).result
        if is_rounded and (result := self._run(plain := unrounded(sql, project.dialect))):
            exact, where = plain, "before its rounding"
            yield Counterexample(sql=sql, where=where, result=result, gold=gold.result), None
        for where, move in chain(probes.periods(), probes.slices(case.item.question)):
            of_gold, of_agent = (moved(each, move, project) for each in (gold.sql, exact))
            right, result = together(
                [partial(self._run_own, of_gold), partial(self._run, of_agent)]
            )
            if right and result:
                yield Counterexample(sql=sql, where=where, result=result, gold=right), move

    def _cause(
        self, case: Case, gold: Gold, example: Counterexample, move: Move | None
    ) -> Cause | None:
        """The known mistake that the SQL commits, and that gives its result there."""
        with suppress(InputError, QueryError):
            for each in Mistakes(self._source, case.item.gold) if case.item.gold else ():
                if commits(example.sql, each.sql, gold.sql, case.project):
                    wrong = self._run_own(moved(each.sql, move, case.project) if move else each.sql)
                    as_gold = gold.model_copy(update={"result": wrong})
                    if wrong and reconciles(example.result, as_gold, None):
                        return Cause(name=each.name, says=each.says)
        return None

    def _run(self, sql: str) -> Table | None:
        return self._executor.execute(sql, limits.OWN_QUERY_SECONDS).result

    def _run_own(self, sql: str) -> Table | None:
        return self._sharing.execute(sql, limits.OWN_QUERY_SECONDS).result
