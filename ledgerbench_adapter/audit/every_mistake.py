"""Play every known mistake against a question: none that stored rows can tell apart may pass."""

from dataclasses import replace

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.audit.findings import Fate
from ledgerbench_adapter.formats.gold import Mistake
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.run.luck import LuckFinder


def check_every_mistake(bench: Bench) -> None:
    source = bench.workspace.gold
    for mistake in map(source.attempt, Mistakes(source, bench.answer[0])):
        if mistake.result is not None:
            bench.fates.append(_play(bench, mistake))


def _play(bench: Bench, mistake: Mistake) -> Fate:
    assert mistake.result is not None
    gold, response = bench.answer[1], Response(action="answer", sql=mistake.sql)
    is_equal = reconciles(mistake.result, gold, bench.item.tolerance)
    if is_equal:
        execution = Execution(sql=mistake.sql, result=mistake.result)
        case = Case(bench.project, bench.item, response, execution, gold)
        gold = LuckFinder(bench.workspace, bench.executor).examine(case, gold)
    verdict = replace(bench, gold=gold).grade(response, mistake.result)
    if not verdict.business_correct:
        return "failed on other rows" if gold.counterexamples else "failed as asked"
    if gold.counterexamples or not is_equal:
        message = f"{mistake.name} ({mistake.says}) differs from gold on stored rows, and passes."
        bench.defect("mistake_passes", message)
        return "passed, though rows differ"
    return "no rows tried differ: fragile" if verdict.fragile else "no rows tried differ"
