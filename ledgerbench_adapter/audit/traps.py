"""A trap's mistake, and each half-repair of it, must be caught on the intended axis.

Every other mistake is played too: none that stored rows can tell from gold may pass.
"""

from dataclasses import replace
from functools import partial

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.audit.findings import Fate
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Mistake
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.grading.grade import status_on
from ledgerbench_adapter.mistakes import family_of, kind_of
from ledgerbench_adapter.run.luck import LuckFinder
from ledgerbench_adapter.warehouse.overlap import together

_TRAPS = ("definitional", "grain", "period")


def check_trap(bench: Bench) -> None:
    item = bench.item
    if item.mistake:
        _check_named(bench, item.mistake)
    elif item.trap in _TRAPS:
        _check_unnamed(bench)
    elif item.tolerance:
        _check_tolerance(bench)


def _check_named(bench: Bench, name: str) -> None:
    try:
        mistake = bench.attempt(bench.mistakes.named(name))
    except InputError as error:
        bench.defect("idle_trap", f"Its mistake cannot be made. {error}")
        return
    if _require_caught(bench, mistake):
        _check_half_repairs(bench, mistake)


def _check_unnamed(bench: Bench) -> None:
    """Where a question names only its trap, any mistake of that trap may prove it."""
    trap, recipe = bench.item.trap, bench.answer[0]
    tried = [bench.attempt(each) for each in _of_its_trap(bench)]
    moving = [each for each in tried if _moves(bench, each, None)]
    caught = [each for each in moving if _moves(bench, each, bench.item.tolerance)]
    if moving:
        for mistake in {kind_of(each.name).name: each for each in caught or moving[:1]}.values():
            if _require_caught(bench, mistake) and kind_of(mistake.name).is_per_input:
                _check_half_repairs(bench, mistake)
    elif recipe.metric or any(each.result for each in tried):
        names = ", ".join(each.name for each in tried) or "none applies"
        bench.defect("idle_trap", f"No {trap} mistake moves the answer ({names}).")
    else:
        bench.doubt("idle_trap", f"No {trap} mistake is known for this query: it is unproven.")


def _of_its_trap(bench: Bench) -> list[Mistake]:
    trap, recipe = bench.item.trap, bench.answer[0]
    found = [
        each
        for each in bench.mistakes
        if (trap in (each.trap, *kind_of(each.name).also_under)) and kind_of(each.name).is_trap
    ]
    tempting = bench.mistakes.tempting_joins if recipe.sql or recipe.related else set()
    return [each for each in found if each.name in tempting] or found


def _check_tolerance(bench: Bench) -> None:
    """With no trap claimed, a tolerance must still tell the definition from a wrong one."""
    relevant = [
        e for e in bench.mistakes if kind_of(e.name).is_trap and not kind_of(e.name).is_slight
    ]
    for trap in ("definitional", "grain"):
        tried = (bench.attempt(each) for each in relevant if each.trap == trap)
        if moving := [each for each in tried if _moves(bench, each, None)]:
            caught = [each for each in moving if _moves(bench, each, bench.item.tolerance)]
            _require_caught(bench, (caught or moving)[0])
            return


def _require_caught(bench: Bench, mistake: Mistake) -> bool:
    described, tolerance = f"{mistake.name} ({mistake.says})", bench.item.tolerance
    is_caught = False
    if mistake.result is None:
        bench.defect("idle_trap", f"The query for {described} does not run.")
    elif _moves(bench, mistake, tolerance):
        is_caught = _fails_on_its_axis(bench, mistake)
    elif _moves(bench, mistake, None):
        bench.defect("wide_tolerance", f"A tolerance of {tolerance:g} hides {described}.")
    else:
        bench.defect("idle_trap", f"{described} does not move the answer.")
    bench.count("mistakes", family_of(mistake.name), is_caught)
    return is_caught


def _check_half_repairs(bench: Bench, mistake: Mistake) -> None:
    for half in bench.mistakes.half_repairs(mistake.name):
        half = bench.attempt(half)
        if half.result is None:
            continue
        moves = _moves(bench, half, bench.item.tolerance)
        if not moves:
            # An item that names no mistake does not claim to test every input of a formula.
            is_claimed = bench.item.mistake or "@" not in half.name
            note = bench.defect if is_claimed else bench.doubt
            note("half_repair", f"{half.name} ({half.says}) still matches gold.")
        bench.count(
            "half_repairs", family_of(mistake.name), moves and _fails_on_its_axis(bench, half)
        )


def _moves(bench: Bench, mistake: Mistake, tolerance: float | None) -> bool:
    return mistake.result is not None and not reconciles(mistake.result, bench.answer[1], tolerance)


def _fails_on_its_axis(bench: Bench, mistake: Mistake) -> bool:
    case = bench.case_of(mistake)
    axis: Axis = "grain" if mistake.trap == "grain" else "definitional"
    status = status_on(axis, case)
    if status != "fail":
        bench.defect("wrong_axis", f"{mistake.name} should fail on {axis}, and gets `{status}`.")
    return status == "fail"


def check_every_mistake(bench: Bench) -> None:
    tried = bench.workspace.gold.attempt_all(bench.mistakes)
    bench.fates += together(partial(_play, bench, each) for each in tried if each.result)


def _play(bench: Bench, mistake: Mistake) -> Fate:
    assert mistake.result is not None
    case, gold = bench.case_of(mistake), bench.answer[1]
    is_equal = reconciles(mistake.result, gold, bench.item.tolerance)
    finder = LuckFinder(bench.workspace, bench.executor, bench.executor, names_cause=False)
    if is_equal and (example := finder.counterexample(case)):
        gold = gold.model_copy(update={"counterexamples": (example,)})
    failed: Fate = "failed on other rows" if gold.counterexamples else "failed as asked"
    # That settles nearly all of them, and the other axes and the reasons take far longer.
    if status_on("definitional", replace(case, gold=gold)) != "pass":
        return failed
    verdict = replace(bench, gold=gold).grade(case.response, mistake.result)
    if not verdict.business_correct:
        return failed
    if gold.counterexamples or not is_equal:
        message = f"{mistake.name} ({mistake.says}) differs from gold on stored rows, and passes."
        bench.defect("mistake_passes", message)
        return "passed, though rows differ"
    return "no rows tried differ: fragile" if verdict.fragile else "no rows tried differ"
