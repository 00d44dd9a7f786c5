"""Whether the words beside an answer agree with the question: its name, unit, period and label."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal

from ledgerbench_adapter.english.currencies import possible_currencies
from ledgerbench_adapter.english.dates import Calendar, find_periods
from ledgerbench_adapter.english.numbers import plain_text
from ledgerbench_adapter.english.periods import MONTH_NAMES, Period, offset
from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.figures import Said
from ledgerbench_adapter.grading.definitional.labels import (
    find_labels,
    means_total,
    mentions,
    same_label,
)
from ledgerbench_adapter.project.model import Project

_FILLER = frozenset(
    stems(
        "a an the it it's that this is was were are had has with at of in on for by about answer "
        "top highest largest biggest most best lowest smallest least total our winner"
    )
)
_LEADS_TO_A_NAME = re.compile(r"(?:\b(?:is|was|were|are|be|from|to|in|by|through|via)|[:—=-])$")
_DEMOTED_BEFORE = re.compile(
    r"(?:\b(?:not|then|or|followed by|ahead of|than|over|vs|versus|beat\w*|second|third"
    r"|runner.up)(?: \w+){0,2}\W*|\b[2-9][.)] )$"
)
_DEMOTED_AFTER = re.compile(
    r",? (?:or\b|(?:\w+ ){0,2}(?:second|third|next)\b(?! (?:q|h))|(?:is|was) not\b)"
)
_TIME_UNITS = frozenset(stems("second minute hour day week month year"))
_MEASURES = frozenset(stems("cent pence kg kilogram g lb ton tonne km mile litre liter unit"))
_SPREADS = re.compile(r"\b(?:per|average|mean|avg|daily|weekly|hourly|each|rate)\b", re.I)
_AN_AVERAGE = re.compile(r"\b(?:average|mean|median) of $")
_A_DURATION = re.compile(r" ?(?:second|minute|hour|day|week)s\b")
_OTHER_SCALE = re.compile(r"\b(?:cents|pence|thousands|millions)\b")
_DIFFERENCE = re.compile(r" (?:more|higher|greater) $")
_LITERAL = re.compile(r"'[^']*'")
_LEADS_TO_A_PERIOD = re.compile(r"(?:^|\b(?:in|for|during) )$")


def gives_label(value: str, label: str | None, question: str) -> Literal["yes", "no", "unclear"]:
    """Whether `value` gives `label` as its answer, ahead of any other name."""
    if same_label(label, value) or same_label(label, value.strip("\"'`*. ")):
        return "yes"
    text = plain_text(value)
    if label in ("true", "false"):
        return "yes" if same_label(label, re.split(r"\W", text)[0]) else "no"
    if not (found := find_labels(text, [label])):
        return "no"
    before, after = text[: found[0].start], text[found[0].end :]
    if _DEMOTED_BEFORE.search(before) or _DEMOTED_AFTER.match(after):
        return "no"
    if _is_part_of_a_name(value, text[found[0].start : found[0].end], question):
        return "no"
    # A question that holds the label may list its rivals too.
    asked = "" if mentions(question, label or "") else question
    lead = re.sub(r"(?: the)?[ \"']*$", "", before)
    return "yes" if _LEADS_TO_A_NAME.search(lead) or not has_other_words(lead, asked) else "unclear"


def has_other_words(value: str, known: str) -> bool:
    """Whether `value` has a word beyond those of `known` and the mere frame of an answer."""
    found = {word for word in stems(value) if not word[0].isdigit()}
    return bool(found - _FILLER - set(stems(known)))


def wrong_words(case: Case, gold: Gold, figure: Said) -> str | None:
    """What the words beside a figure say that is not so of gold, as in "is in another currency"."""
    question = case.item.question
    known = set(stems(f"{question} {gold.sql}"))
    unit = "cent" if figure.after.startswith("¢") else next(iter(stems(figure.after)), "")
    if _is_other_currency(figure.written, case, gold):
        return "is in another currency"
    is_other_unit = unit in _MEASURES or _A_DURATION.match(figure.after)
    if (
        is_other_unit
        and unit not in known
        and gold.roles[0] == "money"
        and _currencies_of(case, gold)
    ):
        return None if figure.number.currency else "is in another unit"
    asked = re.search(r"\b(?:in|many) (\w+s)\b", question.lower())
    if asked and unit not in stems(question) and {unit, stem(asked[1])} <= _TIME_UNITS:
        return "is in another unit"
    if gold.zero_when_empty and not _SPREADS.search(question):
        # A recurring amount is rightly given per month or year.
        is_per = figure.per and stem(figure.per) not in {"month", "mo", "year", *stems(question)}
        if is_per or _AN_AVERAGE.search(figure.before):
            return "is given as an average, not a total"
        if _DIFFERENCE.match(figure.after) and "than" not in known and " - " not in gold.sql:
            return "is given as a difference"
    if is_other_period(case, gold, figure.before, figure.after) or _is_longer(case, gold, figure):
        return "is given for another period"
    label = _other_label(case, gold, f"{figure.before} {figure.after}")
    if label := label or _narrower_label(case, gold, figure.before, figure.after):
        return f"is given for '{clip(label)}'"
    return None


def has_other_currency(case: Case, gold: Gold, value: str) -> bool:
    """Whether all the amounts of a stated table are in a currency that gold's are not."""
    if len(gold.result.rows) < 2 or "money" not in gold.roles:
        return False
    # Groups that are currencies may each be given in their own.
    if possible_currencies(" ".join(cell or "" for row in gold.result.rows for cell in row)):
        return False
    return _is_other_currency(" ".join(re.findall(r"[$€£¥₹](?= ?\d)", value)), case, gold)


def wrong_column(case: Case, gold: Gold, result: Table, places: list[int]) -> str | None:
    """A label column among `places` that was written into the query, and is not so of gold."""
    sql = case.response.sql or ""
    for place in places:
        name, cell = result.columns[place], result.rows[0][place]
        if not cell or not re.search(rf"{re.escape(cell)}'?\s+(?:as\s+)?\W?{re.escape(name)}", sql):
            continue
        if any(row[place] != cell for row in result.rows) or means_total(cell):
            continue
        if result.kinds[place] != "text" and not set(stems(name)) & _TIME_UNITS:
            continue
        if possible_currencies(cell):
            is_wrong = _is_other_currency(cell, case, gold)
        elif _OTHER_SCALE.fullmatch(cell.lower()):
            is_wrong = _is_other_scale(cell.lower(), case, gold)
        elif name.lower() == "month" and cell in map(str, range(1, 13)):
            is_wrong = is_other_period(case, gold, f"in {MONTH_NAMES[int(cell) - 1]}")
        elif find_periods(f"in {cell}"):
            is_wrong = is_other_period(case, gold, "", f" in {cell}")
        else:
            is_stray = not mentions(f"{case.item.question} {gold.sql}", cell)
            is_wrong = is_stray and _is_stored(name, case) and sql.count(cell) == 1
            is_wrong &= len(cell.split()) == 1
        if is_wrong:
            return f"The column '{clip(name)}' says '{clip(cell)}', which was not asked for"
    return None


def wrong_heading(case: Case, gold: Gold, name: str) -> str | None:
    """What the name that the query gives its one figure says that is not so of gold."""
    if not re.search(rf"\bas\s+\W?{re.escape(name)}(?!\w)", case.response.sql or "", re.I):
        return None
    # A name that the project or gold uses is no claim of the agent's.
    if name.lower() in gold.sql.lower() or _is_stored(name, case):
        return None
    text = plain_text(name.replace("_", " "))
    # The question's currency may only choose rows, whose amounts are kept in another.
    is_known = "money" in gold.roles and possible_currencies(_LITERAL.sub("", gold.sql))
    if is_known and _is_other_currency(text, case, gold):
        says = "another currency"
    elif _is_other_scale(text, case, gold):
        says = "another unit"
    elif _is_total(gold) and is_other_period(case, gold, f"in {text}"):
        says = "another period"
    elif label := _narrower_label(case, gold, text, ""):
        says = f"'{clip(label)}'"
    else:
        return None
    return f"The column '{clip(name)}' is named for {says}, which was not asked for"


def _is_stored(name: str, case: Case) -> bool:
    return any(e.name.lower() == name.lower() for r in case.project.visible for e in r.columns)


def _is_total(gold: Gold) -> bool:
    return gold.zero_when_empty and " - " not in gold.sql


def _is_other_scale(text: str, case: Case, gold: Gold) -> bool:
    known = f"{case.item.question} {gold.sql}".lower()
    said = _OTHER_SCALE.search(text)
    is_money = "money" in gold.roles and bool(_currencies_of(case, gold))
    return bool(said and is_money and said[0][:-1] not in known)


def _is_longer(case: Case, gold: Gold, figure: Said) -> bool:
    """Whether one month's total is given for a whole quarter or year."""
    recipe = case.item.gold
    days = case.project.days_of(recipe) if recipe else Period()
    if not (days.start and days.end and _is_total(gold)):
        return False
    said = re.fullmatch(r" for (?:all of )?((?:[qh]\d )?\d{4})\W*", figure.after)
    is_a_month = (days.end - days.start).days <= 31
    is_alone = not find_periods(f"in {figure.before}") and not re.search(
        r"month|week", figure.before
    )
    return bool(said and is_a_month and is_alone and find_periods(f"in {said[1]}"))


def _narrower_label(case: Case, gold: Gold, before: str, after: str) -> str | None:
    """A name that the figure is given for, where neither query keeps to any such name.

    A state such as "paid" is left alone: it may follow from the other conditions.
    """
    said = f"{case.item.question} {gold.sql}".lower()
    filters = " ".join(_LITERAL.findall(case.response.sql or ""))
    for relation in case.project.visible:
        for column in relation.columns if relation.identifier.lower() in said else ():
            if column.name.lower() in said or re.search("stat|stage|type", column.name.lower()):
                continue
            names = [e for e in column.accepted_values if isinstance(e, str) and not e.islower()]
            if len(names) < 2 or len(found := find_labels(f"{before} {after}", names)) != 1:
                continue
            label = found[0].label
            name = re.escape(plain_text(label))
            is_given = re.match(rf"{name} \w", before) or re.fullmatch(rf" for {name}\W*", after)
            if (
                is_given
                and not possible_currencies(label)
                and not mentions(f"{said} {filters}", label)
            ):
                return label
    return None


def is_other_period(case: Case, gold: Gold, *phrases: str) -> bool:
    """Whether `phrases` name periods, and none shares a month with what was asked."""
    recipe = case.item.gold
    own = case.project.days_of(recipe) if recipe else Period()
    # Beside a question on a named month, "last month" may be counted from that one.
    project = case.project if recipe and recipe.period else None
    if recipe and own.end:
        earliest = offset(own, recipe.growth_over) if recipe.growth_over else own
        asked = [
            (earliest.start or date.min, own.end),
            *_days(case.item.question, own.end.year, project),
        ]
    elif asked := list(_days(case.item.question, date.min.year)):
        asked += _days(gold.sql, date.min.year)
    years = {day.year for days in asked for day in days if date.min.year < day.year < date.max.year}
    said = [
        days
        for phrase in phrases
        for year in years
        for days in _days(phrase.strip(), year, project, only_introduced=True)
    ]
    return bool(said) and not any(
        first.replace(day=1) <= end and start.replace(day=1) <= last
        for first, last in said
        for start, end in asked
    )


def _days(
    text: str, year: int, project: Project | None = None, only_introduced: bool = False
) -> Iterator[tuple[date, date]]:
    for period in find_periods(text):
        if only_introduced and not _LEADS_TO_A_PERIOD.search(text[: period.start]):
            continue
        # A fiscal or relative period may be any days.
        readings = [] if period.fiscal else period.readings(year, Calendar())
        counted = project and project.days_named(period.words)
        for each in readings or [counted or Period()]:
            yield each.start or date.min, each.end or date.max


def _currencies_of(case: Case, gold: Gold) -> frozenset[str]:
    return possible_currencies(f"{case.item.question} {_LITERAL.sub('', gold.sql)}")


def _is_other_currency(text: str, case: Case, gold: Gold) -> bool:
    if not (said := possible_currencies(text)):
        return False
    own = _currencies_of(case, gold) or _described_currencies(case, gold)
    return bool(own) and said.isdisjoint(own | possible_currencies(gold.sql))


def _described_currencies(case: Case, gold: Gold) -> frozenset[str]:
    """What the project says of the columns that gold reads."""
    names = set(re.findall(r"\w+", gold.sql.lower()))
    read = [each for each in case.project.visible if each.identifier.lower() in names]
    columns = [column for each in read for column in each.columns if column.name.lower() in names]
    return possible_currencies(" ".join(each.description or "" for each in columns))


def _other_label(case: Case, gold: Gold, words: str) -> str | None:
    """A value of a column that the question fixes at another value."""
    question = plain_text(case.item.question)
    for relation in case.project.visible if words.strip() else ():
        for column in relation.columns:
            values = [each for each in column.accepted_values if isinstance(each, str)]
            said = [each.label for each in find_labels(words, values)]
            asked = {each.label for each in find_labels(question, values)} if said else set()
            is_fixed = any(f"= '{each}'" in gold.sql for each in asked)
            if is_fixed and asked.isdisjoint(said) and f"'{said[0]}'" not in gold.sql:
                return said[0]
    return None


def _is_part_of_a_name(value: str, label: str, question: str) -> bool:
    """Whether it is only a part, as "York" is of "New York"."""
    name = re.escape(label)
    beside = re.search(rf"([A-Z]\w+) (?i:{name})\b|\b(?i:{name}) ([A-Z][a-z]+)", value)
    return bool(beside and has_other_words(beside[1] or beside[2], question))
