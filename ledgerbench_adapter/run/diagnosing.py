"""Run the mistakes that might explain a wrong number, so that grading needs no warehouse.

Single mistakes share a statement. Of pairs the likeliest go first, and a match ends the search.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial

from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.verdict import AxisVerdict
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import (
    grade_definitional,
    reads_other_tables,
    stated_number,
)
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.warehouse.overlap import together
from ledgerbench_adapter.workspace import Workspace

_PAIRS_PER_ANSWER = 4


def with_mistakes(workspace: Workspace, evidence: Evidence) -> Evidence:
    """The results of the known mistakes that might explain a wrong number."""
    items, gold = evidence.items, evidence.gold
    answers: dict[str, dict[object, Case]] = defaultdict(dict)
    for trace in evidence.traces:
        if trace.response and trace.response.action == "answer" and trace.item_id in gold:
            item = items[trace.item_id]
            case = Case(evidence.project, item, trace.response, trace.execution, gold[item.id])
            answers[item.id][trace.response.sql, trace.response.value] = case
    by_recipe: dict[Recipe, list[str]] = defaultdict(list)
    for item_id in answers:
        if recipe := items[item_id].gold:
            by_recipe[recipe].append(item_id)
    source = workspace.gold

    def explain(recipe: Recipe) -> dict[str, Gold]:
        # Listed only if some answer is wrong, and once however many items share the recipe.
        listed = cache(partial(Mistakes, source, recipe))
        return {i: _explain(listed, gold[i], list(answers[i].values())) for i in by_recipe[recipe]}

    explained = together(partial(explain, each) for each in by_recipe)
    tried = {i: each for part in explained for i, each in part.items()}
    return replace(evidence, gold=gold | tried)


def _explain(listed: Callable[[], Mistakes], gold: Gold, answers: list[Case]) -> Gold:
    # A spare column that holds a mistake's value is a rival answer, so every one must be known.
    has_rivals = any(_has_spare_columns(case, gold) for case in answers)
    graded = [(case, grade_definitional(case)) for case in answers]
    wrong = [case for case, verdict in graded if _is_unexplained(verdict) and _is_near(case, gold)]
    if not wrong and not has_rivals:
        return gold
    mistakes = listed()
    # All of them: several may give one number, and the SQL commits only one.
    tried = {each.name: each for each in mistakes.source.attempt_all(mistakes)}
    for case in wrong:
        names = _likely_pairs(mistakes.pair_names, tried.values(), gold.result, case)
        if not names or _explains(tried.values(), gold, case):
            continue
        for name in names:
            with suppress(InputError):
                tried[name] = mistakes.source.attempt(mistakes.named(name))
                if _explains([tried[name]], gold, case):
                    break
    return _with(tried.values(), gold)


def _with(mistakes: Iterable[Mistake], gold: Gold) -> Gold:
    return gold.model_copy(update={"mistakes": tuple(mistakes)})


def _explains(mistakes: Iterable[Mistake], gold: Gold, case: Case) -> bool:
    return not _is_unexplained(grade_definitional(replace(case, gold=_with(mistakes, gold))))


def _is_unexplained(verdict: AxisVerdict) -> bool:
    return verdict.status == "fail" and (verdict.cause is None or verdict.cause.is_a_guess)


def _is_near(case: Case, gold: Gold) -> bool:
    """No slip in a recipe reproduces a query that measures other tables altogether."""
    sql = case.response.sql
    return not (sql and reads_other_tables(sql, gold.sql, case.project))


def _has_spare_columns(case: Case, gold: Gold) -> bool:
    result = case.execution.result if case.execution else None
    return result is not None and len(result.columns) > len(gold.result.columns)


def _likely_pairs(
    names: list[str], singles: Iterable[Mistake], gold: Table, case: Case
) -> list[str]:
    """The pairs whose separate effects, compounded, come nearest to the answer."""
    right, given = _total(gold), _answer_total(case)
    totals = dict(_changed_totals(singles, gold))
    misses = {}
    for name in names:
        first, second = (totals.get(part) for part in name.split("+", 1))
        if first is not None and second is not None:
            estimate = first * second / right if right else first + second
            misses[name] = min(abs(estimate - given), abs(estimate * 100 - given))
    return sorted(misses, key=misses.__getitem__)[:_PAIRS_PER_ANSWER]


def _changed_totals(mistakes: Iterable[Mistake], right: Table) -> Iterator[tuple[str, Decimal]]:
    for mistake in mistakes:
        if mistake.result and set(mistake.result.rows) != set(right.rows):
            yield mistake.name, _total(mistake.result)


def _answer_total(case: Case) -> Decimal:
    if stated := stated_number(case.response.value or "", case.item.question):
        return stated.value
    result = case.execution.result if case.execution else None
    return _total(result) if result else Decimal(0)


def _total(table: Table) -> Decimal:
    """The sum of the last column of numbers: a rough size, by which to rank guesses."""
    places = [place for place, kind in enumerate(table.kinds) if kind in NUMERIC_KINDS]
    cells = (to_decimal(row[place]) for place in places[-1:] for row in table.rows)
    return sum(filter(None, cells), Decimal(0))
