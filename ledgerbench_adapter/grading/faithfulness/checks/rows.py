"""Claims about which rows count. Conditions are evaluated, never matched as text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.english.words import GENERAL_WORDS, root, root_set, roots
from ledgerbench_adapter.grading.faithfulness.checks.outcome import Outcome, best, of_measures
from ledgerbench_adapter.grading.faithfulness.checks.times import (
    check_covers,
    check_quoted_dates,
    telling_event,
)
from ledgerbench_adapter.grading.faithfulness.claims import (
    Covers,
    Limit,
    Narrows,
    Quoted,
    Rows,
    RowSet,
    Stance,
    Unfiltered,
)
from ledgerbench_adapter.grading.faithfulness.facts import Facts
from ledgerbench_adapter.project.roles import is_identifier
from ledgerbench_adapter.sql.effects import Measure, terms
from ledgerbench_adapter.sql.effects.bounds import find_bounds
from ledgerbench_adapter.sql.effects.evaluate import COMPARISONS
from ledgerbench_adapter.sql.effects.filters import OTHER, Filters, column_of, show_value
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Field, Term
from ledgerbench_adapter.sql.effects.translate import Translator

_STAGES = root_set("status sts stat state stage outcome result decision")


_SCALES = (Decimal(1), Decimal(100), Decimal("0.01"))


def check_rows(claim: Rows, facts: Facts) -> Outcome:
    return best(_row_set(claim.stance, each, facts) for each in claim.sets)


def check_quoted(claim: Quoted, facts: Facts) -> Outcome:
    condition = _translated(claim.sql, facts)
    stated = Filters([condition] if condition else [], facts.project)
    if not condition or len(stated.columns) != 1:
        return Outcome(None, "filter", "the SQL that it quotes could not be resolved")
    [key] = stated.columns
    if stated.is_date(key) and stated.constants(key):
        return check_quoted_dates(find_bounds(stated, frozenset()), facts)

    def test(stance: Stance, measure: Measure) -> Outcome:
        nulls = [None] if stated.tests_null(key) else []
        own = measure.filters.domain(key) if measure.filters.tests(key) else []
        values = list(dict.fromkeys([*stated.domain(key), *own, *nulls]))
        inside = [each for each in values if stated.admits({key: each})]
        is_open = condition.op not in ("eq", "in")
        return _admission(stance, key, inside, values, is_open, measure, facts)

    return best(of_measures(facts, partial(test, each)) for each in claim.stances)


def check_unfiltered(claim: Unfiltered, facts: Facts) -> Outcome:
    def test(key: ColumnKey) -> Outcome:
        return _row_set("kept", RowSet(key, frozenset(_values(key, facts, ()))), facts)

    if claim.columns:
        return best(map(test, sorted(claim.columns)))
    columns = ((key, column_of(facts.project, key)) for key in facts.compared)
    keys = [key for key, each in columns if each.is_flag or each.accepted_values]
    found = [test(key) for key in keys if key not in claim.besides]
    against = next((each for each in found if each.holds is False), None)
    return against or Outcome(True, "filter", "the SQL has no other filter")


def check_limit(claim: Limit, facts: Facts) -> Outcome:
    conditions = facts.beyond_the_period
    tests = [
        part
        for part in (part for each in conditions for part in each.walk())
        if part.op in COMPARISONS and isinstance(part.args[1].value, Decimal)
    ]
    for test in tests:
        number, keeps_equal = test.args[1].value, test.op.endswith("e")
        is_same = any(number * each == claim.number for each in _SCALES)
        if is_same or (abs(number - claim.number) == 1 and keeps_equal != claim.keeps_equal):
            is_alike = (test.op[0] == "g") == claim.keeps_above
            is_alike &= not is_same or keeps_equal == claim.keeps_equal
            holds = is_alike or test not in conditions or test.op[0] not in "gl"
            reason = f"the SQL requires {test.node.sql() if test.node else number}"
            return Outcome(holds, "filter", reason, test, "limit")
    if len(tests) == 1 and claim.number > 1:
        reason = f"the SQL's limit is {tests[0].args[1].value}"
        return Outcome(False, "filter", reason, tests[0], "limit")
    # A flag or a band may stand for an age or a size.
    doubtful = bool(tests) or not claim.is_money
    return Outcome(False, "filter", "the SQL sets no such limit", about="limit", doubtful=doubtful)


def check_narrows(claim: Narrows, facts: Facts) -> Outcome:
    """Only a query with no condition that could be meant belies it."""
    own = {relation for each in facts.measures for relation in each.own_relations}
    # To leave out a parent is to leave out its rows.
    for _ in range(2):
        own |= {each.parent for each in facts.project.relationships if each.child in own}
    # A filter on the numerator alone only defines a ratio.
    wholes = [each for each in facts.measures if each.role != "numerator"]
    spare = any(each in m.conditions for m in wholes for each in facts.beyond_the_period)
    is_dated = claim.period and check_covers(Covers(claim.period), facts).holds is not False
    if spare or is_dated or facts.unfollowed or (claim.relations and not claim.relations & own):
        return Outcome(None, "filter", "it names rows in unknown words")
    # A table may hold nothing else, or a column be named for it.
    read = filter(None, map(facts.project.relations.get, facts.effects.relations))
    texts = [facts.sql, *facts.project.metrics, *(each.description for each in read)]
    is_foreign = claim.names and set(roots(" ".join(texts))).isdisjoint(map(root, claim.names))
    is_sure = is_foreign and not facts.beyond_the_period
    reason = "the SQL has no condition beyond its period that could be meant"
    return Outcome(False, "filter", reason, doubtful=not is_sure)


def _row_set(stance: Stance, rows: RowSet, facts: Facts) -> Outcome:
    key = rows.column
    values = _values(key, facts, rows.values)
    inside = [each for each in values if (each in rows.values) != rows.complement]
    outcome = of_measures(
        facts, lambda each: _admission(stance, key, inside, values, rows.complement, each, facts)
    )
    if outcome.holds is False and stance != "kept":
        # All the rows less the voids is a way to drop voids.
        unwanted = inside if stance == "dropped" else [e for e in values if e not in inside]
        wanted = [each for each in values if each not in unwanted]
        added = (each for each in facts.measures if each.sign > 0)
        is_whole = any(_admission("kept", key, wanted, values, True, e, facts).holds for e in added)
        for each in (each for each in facts.measures if each.sign < 0 and is_whole):
            if (found := _admission("only", key, unwanted, values, False, each, facts)).holds:
                return found
        return _unless_implied(outcome, rows, facts)
    return outcome


def _values(key: ColumnKey, facts: Facts, named: Iterable[Any]) -> list[Any]:
    """Values that between them stand for all the rows. NULL is one only where it is named."""
    column = column_of(facts.project, key)
    if column.is_flag or not key[1]:
        return [True, False]
    compared = [each for each in facts.compared.get(key, ()) if isinstance(each, str)]
    listed = column.accepted_values or (*(each.strip("%") for each in compared), OTHER)
    return list(dict.fromkeys([*([OTHER] if column.is_temporal else listed), *named]))


def _admission(
    stance: Stance,
    key: ColumnKey,
    inside: Sequence[Any],
    values: Sequence[Any],
    some_will_do: bool,
    measure: Measure,
    facts: Facts,
) -> Outcome:
    filters, name = measure.filters, facts.name(key)
    admitted = {each: filters.admits({key: each}) for each in values}
    outside = [each for each in values if each not in inside]
    barred = {"kept": [], "dropped": inside, "only": outside}[stance]
    missing = [each for each in inside if admitted[each] is False] if stance != "dropped" else []
    missing = [] if some_will_do and len(missing) < len(inside) else missing
    extra = [each for each in barred if admitted[each] is not False]
    tests = filters.tests(key)
    if not tests:
        reason = f"nothing filters on {name}"
    elif missing and not key[1]:
        reason = f"a join drops the rows that have none in {name}"
    elif missing or not (extra or stance == "kept"):
        reason = f"the SQL drops rows with {name} {_shown(missing or barred)}"
    else:
        reason = f"the SQL keeps rows with {name} {_shown(extra or inside)}"
    is_hidden = None in admitted.values() or (extra and not missing and key in facts.unfollowed)
    holds = True if not missing and not extra else None if is_hidden else False
    return Outcome(holds, "filter", reason, tests[0] if tests else None, key)


def _shown(values: Sequence[Any]) -> str:
    return " or ".join(map(show_value, values[:4]))


def _unless_implied(outcome: Outcome, rows: RowSet, facts: Facts) -> Outcome:
    """A filter that is not written may follow from another: only paid bills have a paid date."""
    key, project = rows.column, facts.project
    if key in facts.compared:
        return outcome
    said = {word for each in rows.values if isinstance(each, str) for word in roots(each)}
    said = (said or set(roots(key[1]))) - GENERAL_WORDS
    for other in facts.compared:
        column = column_of(project, other)
        is_alike = said and said <= set(roots(column.name)) and not is_identifier(column.name)
        if is_alike and (column.is_temporal or column.is_flag):
            reason = f"the SQL tests {facts.name(other)}, which stands for {facts.name(key)}"
            return replace(outcome, holds=None, reason=reason)
    own = frozenset().union(*(each.own_relations for each in facts.measures))
    described = (project.relations[each].description for each in own & project.relations.keys())
    remarks = (set(roots(remark)) for each in described for remark in each.split("."))
    if any(said & each and root("including") not in each for each in remarks):
        return replace(outcome, doubtful=True)
    is_a_stage = bool(_STAGES.intersection(roots(key[1]))) or None in rows.values
    may_be_unset = any(
        each[0] != key[0] or not _is_always_set(each, facts)
        for each in (*facts.compared, *((relation, "") for relation in own))
        if not each[1] or column_of(project, each).is_temporal
    )
    return replace(outcome, doubtful=is_a_stage and may_be_unset)


def _is_always_set(key: ColumnKey, facts: Facts) -> bool:
    """A table's first date is taken to be the one that every row has."""
    relation = facts.project.relations.get(key[0])
    dates = [each for each in relation.columns if each.is_temporal] if relation else []
    column = column_of(facts.project, key)
    return (
        not key[1]
        or column.not_null
        or (bool(dates) and telling_event(dates[0].name) == telling_event(key[1]))
    )


def _translated(sql: str, facts: Facts) -> Term | None:
    def resolve(column: exp.Column) -> Term:
        project, name = facts.project, column.name.lower()
        read = [
            project.relations[e] for e in sorted(facts.effects.relations & {*project.relations})
        ]
        owners = [each for each in (*read, *project.visible) if each.column(name)]
        owners.sort(
            key=lambda e: (e.identifier != column.table, (e.id, name) not in facts.compared)
        )
        return terms.stored_column(Field(owners[0].id, name, 0)) if owners else terms.UNRESOLVED

    try:
        node = sqlglot.condition(sql, dialect=facts.project.dialect)
    except SqlglotError:
        return None
    return Translator(resolve, lambda _: [terms.Rows()], terms.Rows())(node)
