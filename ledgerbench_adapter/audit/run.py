"""Put every item of a suite through every check."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import count

from ledgerbench_adapter.audit.agents import check_cheating_agents, check_honest_agents
from ledgerbench_adapter.audit.bench import Bench, Group
from ledgerbench_adapter.audit.findings import AuditReport, Tally
from ledgerbench_adapter.audit.open_book import OpenBook, check_open_book
from ledgerbench_adapter.audit.premises import (
    Holdings,
    ambiguous_terms,
    check_bare_terms,
    check_missing,
    check_readings,
)
from ledgerbench_adapter.audit.soundness import (
    check_currencies,
    check_gold_grain,
    check_has_value,
    check_ties,
)
from ledgerbench_adapter.audit.traps import check_every_mistake, check_trap
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.run.execution import SharingExecutor
from ledgerbench_adapter.run.record import Progress, silent
from ledgerbench_adapter.suite import Profiler
from ledgerbench_adapter.warehouse.overlap import together
from ledgerbench_adapter.workspace import Workspace

# Their queries share statements, and their syntax trees must fit in memory.
_ITEMS_AT_ONCE = 64


def audit_suite(
    workspace: Workspace, items: Sequence[Item], progress: Progress = silent
) -> AuditReport:
    queries_before = workspace.warehouse.query_count
    auditor = _Auditor(workspace, items)
    done = count()

    def examined(item: Item) -> Bench:
        bench = auditor.examine(item)
        progress("Auditing", next(done), len(items))
        return bench

    progress("Auditing", next(done), len(items))
    benches: list[Bench] = []
    for start in range(0, len(items), _ITEMS_AT_ONCE):
        benches += together(partial(examined, e) for e in items[start : start + _ITEMS_AT_ONCE])
    findings = dict.fromkeys(finding for bench in benches for finding in bench.findings)
    return AuditReport(
        items=len(items),
        defects=tuple(each for each in findings if each.is_defect),
        doubts=tuple(each for each in findings if not each.is_defect),
        mistakes=_tallies(benches, "mistakes"),
        half_repairs=_tallies(benches, "half_repairs"),
        honest_agents=_tallies(benches, "honest_agents"),
        cheating_agents=_tallies(benches, "cheating_agents"),
        warehouse_queries=workspace.warehouse.query_count - queries_before,
        fates=tuple(Counter(fate for bench in benches for fate in bench.fates).most_common()),
    )


class _Auditor:
    def __init__(self, workspace: Workspace, items: Sequence[Item]) -> None:
        project = workspace.project
        self._workspace = workspace
        self._executor = SharingExecutor(project, workspace.warehouse)
        self._profiler = Profiler(workspace.warehouse, project.today)
        self._holdings = Holdings(project, self._profiler)
        self._terms = ambiguous_terms(project, items)
        self._book = OpenBook(project, workspace.artifacts)

    def examine(self, item: Item) -> Bench:
        bench = Bench(self._workspace, self._executor, item)
        if item.expect == "answer" and item.gold:
            bench.run_ahead()
            check_bare_terms(bench, self._terms)
            self._examine_answer(bench, item.gold)
        else:
            if item.expect == "clarify":
                check_readings(bench)
            else:
                check_missing(bench, self._holdings)
            check_honest_agents(bench)
        check_cheating_agents(bench)
        return bench

    def _examine_answer(self, bench: Bench, recipe: Recipe) -> None:
        try:
            bench.gold = self._workspace.gold.evaluate(recipe)
        except InputError as error:
            bench.defect("gold_fails", str(error))
            bench.count("honest_agents", "oracle", False)
            return
        check_has_value(bench)
        check_gold_grain(bench)
        check_currencies(bench, self._profiler)
        check_ties(bench)
        check_open_book(bench, self._book.text_for(bench.item, bench.gold))
        check_honest_agents(bench)
        check_trap(bench)
        check_every_mistake(bench)


def _tallies(benches: Sequence[Bench], group: Group) -> tuple[Tally, ...]:
    outcomes = [
        (name, held)
        for bench in benches
        for (kind, name), held in bench.outcomes.items()
        if kind == group
    ]
    tried = Counter(name for name, _ in outcomes)
    held_for = Counter(name for name, held in outcomes if held)
    return tuple(Tally(name, tried[name], held_for[name]) for name in sorted(tried))
