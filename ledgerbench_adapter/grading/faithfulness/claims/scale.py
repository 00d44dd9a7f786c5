"""Claims about a constant factor or a unit: "divided by 100", "converted to minutes"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import spelt_out
from ledgerbench_adapter.language.roots import root, roots
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.evaluate import Evaluator

_FACTOR = re.compile(
    r"\b(?:(?:multiplied by|times|x)|(?P<divides>divid\w+(?: \w+){0,3} by))"
    r" (?P<number>\d{1,9}(?: , \d{3})*|twelve)\b|annuali[sz]ed"
)
# Each kind of quantity, with its units as multiples of the smallest.
_UNITS = (
    {"seconds": 1, "minutes": 60, "hours": 3_600, "days": 86_400, "weeks": 604_800},
    {"grams": 1, "kg": 10**3, "kilograms": 10**3, "kilos": 10**3, "tonnes": 10**6},
    {
        "metres": 1,
        "meters": 1,
        "km": 10**3,
        "kilometres": 10**3,
        "kilometers": 10**3,
        "miles": 1_609,
    },
    {"wh": 1, "kwh": 10**3, "mwh": 10**6, "gwh": 10**9},
)
_UNIT = "|".join(name for sizes in _UNITS for name in sizes)
_SHOWN = r"(?:expressed|reported|shown|given)(?: (?:it|the \w+))?"
_IN_A_UNIT = (
    rf"(?:convert\w+(?: \w+){{0,3}} (?:to|into)|(?:is|are|\w+'s|,|{_SHOWN}) in)"
    rf" (?:{_UNIT})"
)
_A_FRACTION = r"(?:is|as) an? (?:fraction|proportion|decimal)(?! of)"
_ONE_PERCENT = Decimal("0.01")
_PERIODS_IN_A_YEAR = {4, 12, 52, 365}


def check_factor(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """As in "multiplied by 12", "divided by 100" and "annualised"."""
    found = _FACTOR.search(clause.text)
    if not found or not context.measures:
        return
    factors = {factor for each in context.measures for factor in _factors(each)}
    if found["number"]:
        number = Decimal(found["number"].replace(" , ", "").replace("twelve", "12"))
        stated = 1 / number if found["divides"] and number else number
        whole = {scale_of(each) for each in context.measures}
        holds = any(_is_close(each, stated) for each in factors | whole)
    else:
        holds = bool(factors & _PERIODS_IN_A_YEAR)
    if found["divides"]:
        # The number may be what an aggregate comes to, or the start of a decimal fraction.
        if not holds and any(each.role or "avg" in each.functions for each in context.measures):
            return
        for index in clause.find(r"divid\w+"):
            clause.use(index, index + 1)
    shown = ", ".join(sorted(f"{float(each):g}" for each in factors))
    reason = f"the SQL scales by {shown or 'nothing'}"
    yield judged(holds != clause.denied, "measure", reason, context.measures[0])


def check_share(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """ "15% of the price" is held against the SQL's own constant, where it has one."""
    if "share" not in clause.kinds or clause.denied:
        return
    factors = {factor for each in context.measures for factor in _factors(each)}
    # Other factors change the unit or the period.
    factors = {each for each in factors if _ONE_PERCENT < each < 2 and each == round(each, 6) != 1}
    for index in clause.of_kind("share") if factors else ():
        share = clause.tokens[index].value
        forms = (share, 1 + share, 1 - share, 1 / (1 + share), 100 * share)
        holds = any(_is_close(each, form) for each in factors for form in forms)
        clause.use(index, index + 1)
        shown = ", ".join(sorted(f"{float(each):g}" for each in factors))
        yield judged(holds, "measure", f"the SQL scales by {shown}", context.measures[0])


def check_unit(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """Runs before the currency check, so that this conversion is not taken for one of money."""
    starts = clause.find(_IN_A_UNIT)
    if not starts or clause.denied or clause.says("stored|recorded|logged"):
        return
    unit = [index for index in clause.find(_UNIT) if index > starts[0]][-1]
    sizes = next(each for each in _UNITS if clause.word(unit) in each)
    wanted = sizes[clause.word(unit)]
    for measure in context.measures:
        if len(measure.columns) != 1 or measure.counts:
            continue
        [key] = measure.columns
        stored = _size_in(f"{spelt_out(key[1])} {context.column(key).description}", sizes)
        if stored and not any(each.has("datediff") for each in measure.values):
            clause.use(starts[0], unit + 1)
            holds = _is_close(scale_of(measure), Decimal(stored) / wanted)
            reason = f"the SQL scales {measure} by {float(scale_of(measure)):g}"
            yield judged(holds, "measure", reason, measure)
            return


def check_magnitude(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """As in "figures are in thousands"."""
    found = re.search(
        r"\b(?:is|are|expressed|shown|reported) in (thousands|millions)\b", clause.text
    )
    amounts = [each for each in context.measures if each.columns and not each.role]
    if not found or not amounts or clause.says("stored"):
        return
    measure = amounts[0]
    described = " ".join(context.column(key).description for key in measure.columns)
    step = Decimal(1) / (1_000 if found[1] == "thousands" else 1_000_000)
    holds = scale_of(measure) in (step, step / 100) or found[1] in described.lower()
    reason = f"the SQL scales {measure} by {float(scale_of(measure)):g}"
    yield judged(holds != clause.denied, "measure", reason, measure)


def check_fraction(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """A percentage may be how the reply shows a share, but a "fraction" is never 100 times one."""
    shares = [each for each in context.measures if each.role == "numerator"]
    if shares and not clause.denied and clause.says(_A_FRACTION):
        scale = scale_of(shares[0])
        yield judged(scale != 100, "measure", f"the SQL scales by {float(scale):g}", shares[0])


def scale_of(measure: Measure) -> Decimal:
    """The product of the constants that it is multiplied and divided by."""
    product = Decimal(1)
    for factor in _factors(measure):
        product *= factor
    return product


def _size_in(text: str, sizes: dict[str, int]) -> int | None:
    by_root = {root(name): size for name, size in sizes.items()}
    return next((by_root[word] for word in roots(text) if word in by_root), None)


def _factors(measure: Measure) -> list[Decimal]:
    # The arms of one `case` share their factors.
    parts = {id(p): p for value in measure.values for p in value.walk() if p.op == "factor"}
    numbers = [(Evaluator({})(part.args[0]), part.value) for part in parts.values()]
    return [
        number if operator == "mul" else 1 / number
        for number, operator in numbers
        if isinstance(number, Decimal) and number
    ]


def _is_close(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= abs(other) / 1_000
