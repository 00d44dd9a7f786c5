"""Claims about what is measured, and how."""

from decimal import Decimal

from ledgerbench_adapter.english.words import GENERAL_WORDS, roots
from ledgerbench_adapter.grading.faithfulness.checks.outcome import Outcome, of_measures
from ledgerbench_adapter.grading.faithfulness.checks.times import check_dated_by, telling_event
from ledgerbench_adapter.grading.faithfulness.claims import (
    CountsOnce,
    Currency,
    Deducts,
    Method,
    Scales,
    Uses,
)
from ledgerbench_adapter.grading.faithfulness.facts import MIXED, Facts
from ledgerbench_adapter.project.roles import WITH_TIME_OF_DAY
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import (
    column_of,
)


def check_uses(claim: Uses, facts: Facts) -> Outcome:
    if claim.role == "date_column":
        return check_dated_by(claim, facts)
    effects, first = facts.effects, next(iter(facts.measures), None)
    if claim.role == "table":
        used = any(relation in effects.relations for relation, _ in claim.columns)
        read = ", ".join(sorted(facts.name((each, "")) for each in effects.relations))
        return Outcome(used != claim.denied, "table", f"the SQL reads {read}")
    if claim.role == "count":
        units = [unit for each in facts.measures if each.counts for unit in facts.units(each)]
        is_known = bool(units) and None not in units
        holds = any((each, "") in claim.columns for each in units) or (False if is_known else None)
        return Outcome(holds, "aggregation", f"the SQL takes {first}", first, "once")
    if claim.role == "group":
        used = bool(claim.columns & effects.groups)
        keys = ", ".join(sorted(map(facts.name, effects.groups))) or "nothing"
        return Outcome(used != claim.denied, "aggregation", f"the SQL groups by {keys}", about="by")
    # A column that is only tested is used too, but to deny one is to deny measuring it.
    used = bool(claim.columns & (facts.measured | (set() if claim.denied else {*facts.compared})))
    reason = f"the SQL measures {' and '.join(dict.fromkeys(map(str, facts.measures)))}"
    described = set(
        roots(" ".join(column_of(facts.project, e).description for e in facts.measured))
    )
    is_a_part = any(
        telling_event(name) and telling_event(name) <= described for _, name in claim.columns
    )
    return Outcome(used != claim.denied, "measure", reason, first, doubtful=is_a_part)


def check_deducts(claim: Deducts, facts: Facts) -> Outcome:
    def is_named(measure: Measure) -> bool:
        tables = {(relation, "") for relation in measure.own_relations}
        return bool(claim.columns & {*tables, *measure.columns})

    negative = (each for each in facts.measures if each.sign < 0)
    taken = next((e for e in negative if is_named(e) or claim.columns & {*e.filters.columns}), None)
    if taken:
        return Outcome(not claim.denied, "measure", f"the SQL subtracts {taken}", taken, "net")
    # The model may have taken it off already, or the query may drop the rows that have it.
    columns = (column_of(facts.project, each) for each in facts.measured)
    said = set(roots(" ".join(f"{each.name} {each.description}" for each in columns)))
    names = {word for key in claim.columns for word in roots(facts.name(key).split(".")[-1])}
    tested = {field.relation for m in facts.measures for c in m.conditions for field in c.fields}
    is_signed = any(each.sign < 0 or is_named(each) for each in facts.measures)
    may_be = said & {"net", *(names - GENERAL_WORDS)} or claim.columns & {(e, "") for e in tested}
    is_beside = {each for each, _ in facts.measured} & {e for e, name in claim.columns if name}
    doubtful = bool(may_be or is_beside) or is_signed
    return Outcome(
        claim.denied, "measure", "the SQL subtracts no such thing", None, "net", 0, doubtful
    )


def check_scales(claim: Scales, facts: Facts) -> Outcome:
    parts = (part for each in facts.measures for value in each.values for part in value.walk())
    numbers = {each.value for each in parts if isinstance(each.value, Decimal) and each.value}
    holds = any(claim.number in (each, 1 / each) for each in numbers)
    reason = f"the SQL {'scales' if holds else 'does not scale'} by {claim.number}"
    # The agent may have done it by hand, to the figure that it states.
    return Outcome(holds, "measure", reason, about="scale", doubtful=True)


def check_currency(claim: Currency, facts: Facts) -> Outcome:
    def test(measure: Measure) -> Outcome:
        if measure.counts and claim.code:
            return Outcome(False, "currency", f"the SQL takes {measure}", measure, doubtful=True)
        found = facts.currency_of(measure)
        said = "each row's own currency" if found == MIXED else found or "no known currency"
        holds = found == (claim.code or MIXED) if found else None
        return Outcome(holds, "currency", f"{measure} is in {said}", measure)

    return of_measures(facts, test)


def check_counts_once(claim: CountsOnce, facts: Facts) -> Outcome:
    if "fan_out" in facts.grain_faults:
        return Outcome(False, "aggregation", "a join repeats the rows", about="once")

    def test(measure: Measure) -> Outcome:
        units = facts.units(measure) if measure.counts and claim.relation else [claim.relation]
        holds = claim.relation in units or (None if None in units else False)
        # A join to finer rows repeats those of the first table.
        is_joined_finer = not (measure.distinct or measure.unique_on) and facts.multiplies(measure)
        is_joined_finer &= claim.relation == measure.reads[0].relation if measure.reads else False
        holds = False if measure.counts and is_joined_finer else holds
        return Outcome(holds, "aggregation", f"the SQL takes {measure}", measure, "once")

    return of_measures(facts, test)


def check_method(claim: Method, facts: Facts) -> Outcome:
    done, reason = _METHODS.get(claim.name, _aggregates)(claim.name, facts)
    holds = None if done is None else done != claim.denied
    topic = "period" if claim.name == "zone" else "aggregation"
    first = next(iter(facts.measures), None) if claim.name not in _METHODS else None
    return Outcome(holds, topic, reason, first, claim.name if claim.name in _METHODS else None)


def _aggregates(function: str, facts: Facts) -> tuple[bool | None, str]:
    used = {name for each in facts.measures for name in each.functions}
    reason = f"the SQL measures {' and '.join(dict.fromkeys(map(str, facts.measures)))}"
    # A ratio may be an average, and a median may be written out in many ways.
    is_plain = bool(used) and used <= {"sum", "count", "avg", "median", "max", "min"}
    is_plain &= not any(each.role or each.filters.picks for each in facts.measures)
    is_plain &= not any(value.op == "factor" for each in facts.measures for value in each.values)
    return function in used or (False if is_plain else None), reason


def _takes_one_snapshot(_: str, facts: Facts) -> tuple[bool | None, str]:
    if "semi_additive" in facts.grain_faults:
        return False, "the SQL adds up several snapshots"
    picks = [pick for each in facts.measures for pick in each.filters.picks]
    if picks and not any(each.greatest for each in picks):
        return False, "the SQL takes the first snapshot"
    is_one = any(
        each.filters.picks or any(b.first and b.first == b.last for b in each.bounds)
        for each in facts.measures
    )
    return is_one or None, "the SQL takes one snapshot"


def _follows_history(name: str, facts: Facts) -> tuple[bool | None, str]:
    relations = facts.project.relations
    histories = {e for e in facts.effects.relations if e in relations and relations[e].history}
    tests = [each for measure in facts.measures for each in measure.conditions]
    as_it_was = any(
        len(read := {each.relation for each in test.fields if each.name}) > 1
        and bool(read & histories)
        and any(part.op in ("gt", "gte", "lt", "lte") for part in test.walk())
        for test in (*tests, *facts.effects.links)
    )
    reason = f"the SQL takes the version {'of each date' if as_it_was else 'that holds now'}"
    return as_it_was == (name == "as_it_was") if histories else None, reason


def _divides_totals(_: str, facts: Facts) -> tuple[bool | None, str]:
    if any(each.role == "denominator" and "avg" not in each.functions for each in facts.measures):
        return True, "the SQL divides one total by another"
    # The mean of one column is its total over the number of rows.
    means = [e for e in facts.measures if e.functions[:1] == ("avg",) and len(e.columns) > 1]
    return False if means else None, "the SQL takes the mean of a figure for each row"


def _converts_zone(_: str, facts: Facts) -> tuple[bool | None, str]:
    bounds = [each for measure in facts.measures for each in measure.bounds]
    if facts.effects.zone or any(each.zone or each.shifted for each in bounds):
        return True, "the SQL converts the time zone"
    has_times = any(column_of(facts.project, e.column).family in WITH_TIME_OF_DAY for e in bounds)
    return False if has_times else None, "the SQL converts no time zone"


_METHODS = {
    "snapshot": _takes_one_snapshot,
    "as_it_was": _follows_history,
    "as_it_is": _follows_history,
    "zone": _converts_zone,
    "pooled": _divides_totals,
}
