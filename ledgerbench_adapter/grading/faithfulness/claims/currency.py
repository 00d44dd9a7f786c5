"""Claims about the currency, and about its conversion."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ledgerbench_adapter.grading.faithfulness.claims.scale import scale_of
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged, worst
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import nearby, spelt_out
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_ANY = "|".join(f"(?P<{code}>{pattern})" for code, pattern in english.CURRENCIES.items())
_NAMED = re.compile(rf"\b(?:{_ANY})\b")
_LEAD = r"\b(?:in|to|get|into|as|are|is|the|their|its|^)\b ?(?:whole )?"
_OF_AN_AMOUNT = r"\b(?=\w+ (?:amount|value|total|equivalent|figure)s?\b)"
_A_CURRENCY = "|".join(english.CURRENCIES.values())
_AS_A_LABEL = rf"^(?!.*\b(?:{_A_CURRENCY})\b.* \w+$).* , (?=\w+$)"
_TARGET = re.compile(rf"(?:{_LEAD}|{_OF_AN_AMOUNT}|{_AS_A_LABEL})(?:{_ANY})\b")
_OWN = r"(?:own|local|original|native|transaction|billing|source|mixed|[\w]+'s) currenc(?:y|ies)"
_OWN += r"|currency (?:of (?:the|each)|(?:that|in which|it|they|each|the) )\w*"
_MIXES = (
    rf"(?:{_A_CURRENCY}|currencies) (?:\w+s )?(?:are|were|get)"
    r" (?:\w+ly |just |all )?(?:mixed|(?:added|summed|lumped) (?:together|as is|as they are))"
)
_OWN += f"|{_MIXES}"
_CONVERTS = r"conver(?:t|ts|ted|ting|sions?)|translated|fx|exchange rates?"
_CONVERTS_OR_OWN = (
    rf"{_OWN}|\w*conver\w+|translated|multiplied|us(?:es?|ed|ing)|applied|at|no|without"
)
_CURRENCY_WORD = re.compile(
    rf"{_ANY}|us|exchange|multiplied|currenc\w+|own|local|original|{_CONVERTS}"
)
_MINOR_UNITS = re.compile(r"\b(?:cents|pence|minor)\b")
_MAJOR_UNITS = r"(?:in|to|are|is) (?:whole )?(?:dollars|euros|pounds)"
_NONE_NEEDED = "already|further|need(?:ed)?|necessary|required|myself|ourselves|my own"
_LOCAL, _CONVERTED = "its own currency", "a converted currency"


def check_currency(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """Runs before the filter checks, so that "in USD" is not read as a filter on a currency."""
    measures = [each for each in context.measures if each.columns and not each.counts]
    if not measures or clause.of_kind("limit"):
        return
    converts = [] if clause.of_kind("zone") else clause.find(_CONVERTS + "|unconverted")
    if converts and all(clause.tokens[index].used for index in converts):
        return
    if clause.says("cents|pence|pennies|minor units"):
        yield _check_cents(clause, measures[0])
        converts = []
    targets = [match.lastgroup or "" for match in _TARGET.finditer(clause.text)]
    codes = [
        each
        for each in mentions.values
        if each.sense and _is_currency_value(each.sense.column, context)
    ]
    if not converts and clause.says(_MIXES):
        targets = []
    is_tested = any(each.sense and each.sense.column in context.filtered for each in codes)
    qualifies = is_tested and clause.says(r"\w+s (?:billed|priced|denominated|paid|placed) in")
    is_filter = codes and not converts and (qualifies or _selects_rows(clause))
    is_remark = not targets and not clause.denied and not clause.says(_CONVERTS_OR_OWN)
    is_remark &= not (converts and clause.says(r"(?:on|of|from|for) the \w+ (?:date|day)"))
    if is_filter or is_remark or not (targets or converts or clause.says(_OWN)):
        return
    mentions.values[:] = [each for each in mentions.values if each not in codes]
    for token in clause.tokens:
        token.used |= bool(_CURRENCY_WORD.fullmatch(token.text))
    findings = [_check_measure(each, clause, converts, targets, context) for each in measures]
    yield worst([each for each in findings if each.status != "not_checkable"] or findings)
    if converts and not _denies_conversion(clause, converts):
        yield from _check_rate_date(clause, mentions, measures[0], context)


def _selects_rows(clause: Clause) -> bool:
    is_contrast = clause.denied and clause.verb is None
    restricts = clause.mode in ("only", "exclude", "include") and not is_contrast
    is_of_amounts = clause.says("amounts?|figures?|totals?|values?|(?:expressed|stated|shown) in")
    return restricts and not is_of_amounts


def _denies_conversion(clause: Clause, converts: list[int]) -> bool:
    return any(
        clause.negated_at(index) or clause.word(index) == "unconverted" for index in converts
    )


def _check_measure(
    measure: Measure, clause: Clause, converts: list[int], targets: list[str], context: Context
) -> Finding:
    actual, converted = _currency(measure, context)
    own = clause.says(_OWN)
    holds: bool | None
    if _denies_conversion(clause, converts):
        # A column that is stored converted needs no conversion by the query.
        stored = actual in targets and not own and not _multiplies_by_rate(measure, context)
        holds = not converted or stored or clause.says(_NONE_NEEDED)
    elif own and not converts and not targets:
        holds = actual != _LOCAL if clause.denied else not converted
    elif _is_left_in_cents(measure, context) and clause.says(_MAJOR_UNITS):
        return judged(clause.denied, "currency", f"{measure} is not divided by 100", measure)
    elif actual is None:
        # "Converted to dollars" may be said of cents.
        exchanges = converts and not _is_in_cents(measure, context)
        holds = False if exchanges else _is_the_only_currency(targets, clause, context)
    elif converts and not converted and _pinned(measure, context):
        holds = False
    elif targets:
        holds = (actual in (targets[-1], _CONVERTED)) != clause.denied
    else:
        holds = actual != _LOCAL
    unit = actual.upper() if actual in english.CURRENCIES else actual or "no declared currency"
    return judged(holds, "currency", f"{measure} is in {unit}", measure)


def _is_currency_value(key: ColumnKey, context: Context) -> bool:
    values = context.column(key).accepted_values
    return (
        "currenc" in key[1]
        or "ccy" in key[1]
        or any(v.lower() in english.CURRENCIES for v in values)
    )


def _is_the_only_currency(targets: list[str], clause: Clause, context: Context) -> bool | None:
    only = _only_currency(context)
    if not targets or only not in english.CURRENCIES:
        return None
    return (targets[-1] == only) != clause.denied


def _only_currency(context: Context) -> str | None:
    """The currency of a project whose nearby columns name no other, and mix none."""
    if any("currenc" in name for name in context.vocabulary.names):
        return None
    codes = {word for name in context.vocabulary.names for word in name.split("_")}
    found = codes & english.CURRENCIES.keys()
    for relation in nearby(context.project, context.effects.relations):
        found |= _described_currencies(context.project.relations[relation])
    return found.pop() if len(found) == 1 else None


def _described_currencies(relation: Relation) -> set[str]:
    texts = (relation.description, *(each.description for each in relation.columns))
    text = " ".join(texts).lower()
    codes = {match.lastgroup or "" for match in _NAMED.finditer(_in_major_units(text))}
    return codes | ({_LOCAL} if re.search(_OWN, text) else set())


def _in_major_units(description: str) -> str:
    return re.sub(r"\bus cents\b", "usd", description).replace(" pence", " gbp")


def _is_in_cents(measure: Measure, context: Context) -> bool:
    return any(
        _MINOR_UNITS.search(f"{key[1].replace('_', ' ')}. {context.column(key).description}")
        for key in measure.columns
    )


def _is_left_in_cents(measure: Measure, context: Context) -> bool:
    is_plain = len(measure.columns) == 1 and all(each.op == "field" for each in measure.values)
    is_named = any(_MINOR_UNITS.search(name.replace("_", " ")) for _, name in measure.columns)
    return is_plain and is_named and len(context.measures) == 1


def _multiplies_by_rate(measure: Measure, context: Context) -> bool:
    return len(measure.columns) > 1 and any(
        re.search(r"fx|exchange|currenc|usd|eur|gbp", context.name(key))
        and re.search("rate|fx|_per_|_to_", key[1])
        for key in measure.columns
    )


def _currency(measure: Measure, context: Context) -> tuple[str | None, bool]:
    """What the measure is in, and whether that took a conversion."""
    if _multiplies_by_rate(measure, context):
        rates = [key for key in measure.columns if re.search("rate|fx|_per_|_to_", key[1])]
        codes = [word for word in rates[0][1].split("_") if word in english.CURRENCIES]
        return (codes[0] if len(codes) == 1 else _CONVERTED), True
    found = [_column_currency(key, context) for key in measure.columns]
    for key, currency in zip(measure.columns, found, strict=True):
        if currency == _LOCAL:
            return _pinned(measure, context) or _LOCAL, False
        if currency:
            relation = context.project.relations.get(key[0])
            mixed = relation and (
                _has_currency_column(relation)
                or relation.column(key[1].removesuffix(f"_{currency}"))
                not in (None, context.column(key))
                or any("local" in each.name and is_numeric(each) for each in relation.columns)
            )
            described = context.column(key).description.lower()
            return currency, bool(mixed or re.search("rate|convert", described))
    return None, False


def _column_currency(key: ColumnKey, context: Context) -> str | None:
    column, relation = context.column(key), context.project.relations.get(key[0])
    if code := next((word for word in key[1].split("_") if word in english.CURRENCIES), None):
        return code
    description = _in_major_units(column.description.lower())
    if column.currency_column or re.search(_OWN, description) or "local" in key[1]:
        return _LOCAL
    if found := _NAMED.search(description):
        return found.lastgroup
    if not relation or (
        not re.search("dec|num|double|float|money|^$", column.data_type.lower())
        and "cents" not in key[1]
    ):
        return None
    if re.search("reporting|functional|base currency|converted", f"{key[1]} {description}"):
        return _CONVERTED
    twins = (f"{key[1]}_{code}" for code in english.CURRENCIES)
    if any(map(relation.column, twins)) or _has_currency_column(relation):
        return _LOCAL
    found = _NAMED.search(_in_major_units(relation.description.lower()))
    return found.lastgroup if found else None


def _has_currency_column(relation: Relation) -> bool:
    return any("currency" in spelt_out(each.name) for each in relation.columns)


def _pinned(measure: Measure, context: Context) -> str | None:
    for key in measure.filters.columns:
        if _is_currency_value(key, context):
            kept = measure.filters.kept(key)
            if len(kept) == 1:
                return str(kept[0]).lower()
    return None


def _check_cents(clause: Clause, measure: Measure) -> Finding:
    scaled = scale_of(measure) == Decimal("0.01")
    stored = any(word in key[1] for key in measure.columns for word in ("cent", "pence", "minor"))
    claims_scaled = clause.says("convert\\w*|divid\\w+|dollars|euros|pounds|100") != clause.denied
    for token in clause.tokens:
        token.used |= token.root in ("cent", "divid", "100", "convert")
    if clause.says("stored") and not claims_scaled:
        return judged(True if stored else None, "currency", f"the SQL measures {measure}", measure)
    reason = f"{measure} is {'' if scaled else 'not '}divided by 100"
    return judged(scaled == claims_scaled, "currency", reason, measure)


def _check_rate_date(
    clause: Clause, mentions: Mentions, measure: Measure, context: Context
) -> Iterator[Finding]:
    """For example, "At the payment date's rate": which date is the rate joined on?"""
    dates = [
        k
        for each in mentions.things
        if each.end - each.start > 1 or each.spelt
        for k in each.columns
        if is_temporal(context.column(k))
    ]
    if not dates:
        if clause.says(
            "(?:average|current|latest|today's|fixed|constant|month end|closing|budget)"
            "(?: \\w+){0,2} rates?"
        ):
            described = " ".join(context.column(key).description for key in measure.columns)
            said = {t.root for t in clause.tokens} & set(content(described)) - {
                "rate",
                "exchang",
                "dollar",
                "us",
                "convert",
            }
            yield judged(True if said else None, "currency", "the kind of rate is not declared")
        return
    if _multiplies_by_rate(measure, context):
        joined = [
            f.key
            for each in context.effects.links
            for f in each.value_fields()
            if is_temporal(context.column(f.key))
        ]
        holds = bool(set(dates) & set(joined)) if joined else None
        yield judged(
            holds,
            "currency",
            f"the rate is joined on {', '.join(map(context.name, joined)) or 'no date'}",
            measure,
        )
        return
    described = " ".join(context.column(key).description for key in measure.columns)
    fits = any(
        set(content(key[1])) - english.DATE_WORDS <= set(content(described)) for key in dates
    )
    yield judged(
        fits or (False if "date" in described else None),
        "currency",
        f"the column is described as: {described or 'nothing'}",
        measure,
    )
