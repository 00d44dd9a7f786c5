"""Claims about the time zone."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.sql.effects.bounds import Bounds


def check_zone(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    zones = clause.of_kind("zone")
    if not zones:
        return
    for each in clause.find(r"conver\w+"):
        clause.use(each, each + 1)
    # In "from UTC to Eastern time", the claim is about the last zone that is not UTC.
    named = [index for index in zones if clause.tokens[index].value] or zones
    index = ([each for each in named if clause.tokens[each].value != "utc"] or named)[-1]
    place: str = clause.tokens[index].value
    if place == "utc" and len(zones) == 1 and clause.says("(?<!as )stored|recorded|logged"):
        return
    bounds = [each for measure in context.measures for each in measure.bounds]
    used = next((each.zone for each in bounds if each.zone), None) or context.effects.zone
    negated = clause.negated_at(index)
    holds: bool | None
    if not used and any(each.shifted for each in bounds):
        holds = None
    elif place == "utc":
        holds = bool(used) == (clause.says("from utc") and not clause.denied)
        negated &= not clause.says(r"conver\w+") or clause.says("to utc")
    elif used:
        holds = not place or any(each in used.lower() for each in place.split())
    else:
        holds = False if negated else _is_stored_in(place, bounds, context)
    reason = f"the SQL converts times to {used}" if used else "the SQL names no time zone"
    evidence = bounds[0].tests[0] if bounds else None
    yield judged(None if holds is None else holds != negated, "period", reason, evidence)


def _is_stored_in(place: str, bounds: list[Bounds], context: Context) -> bool | None:
    """None for a plain date, which may have been converted upstream."""
    columns = [context.column(each.column) for each in bounds]
    text = " ".join(f"{each.name} {each.description}" for each in columns).lower().replace(" ", "_")
    if any(each in text for each in ("local", *place.split())):
        return True
    plain = columns and all(each.data_type.lower() == "date" for each in columns)
    return None if plain and "utc" not in text else False
