"""Values that a clause implies and no column lists: a name, a number, a NULL, a related row."""

from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import SYNONYM, Sense, content
from ledgerbench_adapter.language.numbers import SMALL_NUMBERS
from ledgerbench_adapter.sql.effects.filters import is_identifier, is_numeric
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_BEFORE_A_POSSESSION = english.word_set("a an any recorded known matching associated valid")
_NOT_YET = content("pending undecided")
_IN_A_LIST = (",", "and", "or", "nor", "the")
_IS_PRESENT = "(?:is|was) (?:applied|used|given|entered|recorded|present|set|supplied|provided)"
_HAVING = {"with", "has", "have", "had", "having"}


def implied_values(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    absences = _absences(clause, found, context)
    known = Mentions(found.values + absences, found.things)
    named = _unlisted_values(clause, known, context) + _numbered_values(clause, known, context)
    named += _lengths(clause, context) + _singles(clause, known, context)
    return absences + named + _listed_names(clause, known, context)


def _unlisted_values(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """In "the Garden category", Garden is a value even where the column lists none."""
    if found.values or not any(_is_proper(*each) for each in enumerate(clause.tokens)):
        return []
    taken = {n for each in found.things for n in range(each.start, each.end)}
    values = []
    for thing in found.things:
        keys = [key for key in thing.columns if key in context.filtered and not thing.tables]
        keys += [key for key in sorted(context.filtered) if _names_a_row(key, thing, context)]
        if not keys or context.column(keys[0]).accepted_values:
            continue
        # A name may stand for a code, so the two are compared only where the data holds names.
        named = [v for each in context.measures for v in each.filters.constants(keys[0])]
        if keys[0] in context.dated or not all(isinstance(v, str) and len(v) > 3 for v in named):
            continue
        after = [thing.end + 1] if clause.word(thing.end) in ("is", "=") else []
        for index in (thing.start - 1, *after):
            token = clause.tokens[index] if 0 < index < len(clause.tokens) else None
            if token and index not in taken and token.is_content and _is_proper(index, token):
                values.append(Mention(index, index + 1, Sense(keys[0], (token.written,))))
    return values


def _names_a_row(key: ColumnKey, thing: Mention, context: Context) -> bool:
    """As `plan_name` does in "the Gold plan"."""
    return key[0] in thing.tables and set(content(key[1])) - context.nouns(key[0]) == {"name"}


def _listed_names(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """In "Peru, Chile and Costa Rica", each is a value if one of them is."""
    if not found.values:
        return []
    taken = {n for each in found.values for n in range(each.start, each.end)}
    spoken = {value for each in found.values if each.sense for value in each.sense.values}
    listed = [
        (each, each.sense.column)
        for each in found.values
        if each.sense and not context.column(each.sense.column).accepted_values
        if clause.tokens[each.start].written in each.sense.values
        # Where the SQL has a value that is not named, a name may stand for that code.
        if clause.tokens[each.start].written[1:].islower()
        or all(spoken.issuperset(m.filters.constants(each.sense.column)) for m in context.measures)
    ]
    if not listed:
        return []
    names = []
    for is_name, run in groupby(enumerate(clause.tokens), lambda each: _is_proper(*each)):
        indexes = [index for index, _ in run]
        if not is_name or taken.intersection(indexes):
            continue
        start, end = indexes[0], indexes[-1] + 1
        for value, column in listed:
            between = {*range(end, value.start), *range(value.end, start)} - taken
            if between and all(clause.word(n) in _IN_A_LIST for n in between):
                text = " ".join(token.written for token in clause.tokens[start:end])
                names.append(Mention(start, end, Sense(column, (text,))))
                break
    return names


def _is_proper(index: int, token: Token) -> bool:
    return (
        bool(index) and token.kind == "word" and token.written[:1].isupper() and token.text != "i"
    )


def _numbered_values(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """As in "account 4000"."""
    values = []
    for thing in found.things:
        keys = [key for key in thing.columns if key in context.filtered - context.dated]
        place = thing.end + (clause.word(thing.end) in ("equals", "="))
        number = clause.word(place)
        if keys and number.isascii() and number.isdigit() and is_numeric(context.column(keys[0])):
            values.append(Mention(place, place + 1, Sense(keys[0], (Decimal(number),))))
    return values


def _singles(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """As in "single-seat plans" and "multi-night stays"."""
    return [
        Mention(thing.start - 1, thing.end, Sense(key, (Decimal(1),), negated=lead == "multi"))
        for thing in found.things
        if (lead := clause.word(thing.start - 1)) in ("single", "multi") and not thing.tables
        for key in thing.columns[:1]
        if "int" in context.column(key).data_type.lower() and not is_identifier(key[1])
        if key[0] in context.effects.relations and clause.mode != "describe"
    ]


def _lengths(clause: Clause, context: Context) -> list[Mention]:
    """As in "36-month leases", where the SQL picks one length from a column of months."""
    found = []
    for index, token in enumerate(clause.tokens[:-2] if clause.says("day|week|month|year") else ()):
        unit = clause.tokens[index + 1]
        number = SMALL_NUMBERS.get(token.text) or (token.text.isdecimal() and int(token.text[:9]))
        if not number or unit.text not in ("day", "week", "month", "year"):
            continue
        for key in sorted(context.filtered - context.dated):
            stored = content(key[1])
            factor = 1 if unit.root in stored else 12 * (unit.text == "year" and "month" in stored)
            tests = [test for each in context.measures for test in each.filters.tests(key)]
            if factor and all(test.op in ("eq", "in", "neq", "not") for test in tests):
                found.append(Mention(index, index + 2, Sense(key, (Decimal(number * factor),))))
                break
    return found


def _absences(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """Having "no region" is a NULL, and having "a refund" is a row of another table."""
    taken = {index for each in found.values for index in range(each.start, each.end)}
    absences = []
    for thing in found.things:
        if taken.intersection(range(thing.start, thing.end)):
            continue
        lead = thing.start - 1
        while clause.word(lead) in _BEFORE_A_POSSESSION:
            lead -= 1
        if lead in taken:
            continue
        lacks = clause.word(lead) in ("no", "without") and lead in clause.negators and lead > 0
        owns = lacks or (clause.word(lead) in _HAVING and lead < thing.start - 1)
        null = _null(clause, thing, lead, owns, context)
        absences.append(null or _related_row(clause, thing, lead, owns, context))
    return [each for each in absences if each]


def _null(
    clause: Clause, thing: Mention, lead: int, owns: bool, context: Context
) -> Mention | None:
    columns = [key for key in thing.columns if key[0] in context.effects.relations]
    key = min(columns, key=lambda each: each not in context.filtered, default=None)
    if key is None:
        return None
    after = {clause.word(thing.end + step) for step in range(3)}
    if clause.word(lead) in english.NULL_WORDS and key[0] not in thing.tables:
        return Mention(lead, thing.end, Sense(key, (None,)))
    if after & english.NULL_WORDS and after & {"is", "are", "was"}:
        end = min(thing.end + 3, len(clause.tokens))
        return Mention(thing.start, end, Sense(key, (None,), negated="not" in after))
    if thing.tables:
        is_tested = any(each.filters.tests_null(key) for each in context.measures)
        is_a_link = owns and is_tested and key[0] not in thing.tables
        return replace(thing, sense=Sense(key, (None,), negated=True)) if is_a_link else None
    if clause.word(thing.end) == "of":
        is_zero = clause.word(thing.end + 1) in ("0", "zero") and clause.word(thing.end + 2) != "or"
        is_zero &= owns and is_numeric(context.column(key)) and not clause.of_kind("limit")
        return replace(thing, sense=Sense(key, (Decimal(0),))) if is_zero else None
    owns |= thing.end in clause.find(_IS_PRESENT) and clause.word(lead) in ("if", "when", "where")
    if not is_numeric(context.column(key)):
        return replace(thing, sense=_possession(clause, thing, key, context)) if owns else None
    # A "discounted" row, or one "with a discount", has an amount that is not zero.
    is_adjective = clause.word(thing.start).endswith("ed") and key not in context.measured
    if (owns or is_adjective) and key in context.filtered and not clause.of_kind("limit"):
        compared = any(each.filters.constants(key) for each in context.measures)
        return replace(thing, sense=Sense(key, (Decimal(0) if compared else None,), negated=True))
    return None


def _possession(clause: Clause, thing: Mention, key: ColumnKey, context: Context) -> Sense:
    """A row whose outcome is 'pending' has no outcome, though the column is not NULL."""
    senses = (each for word in _NOT_YET for each in context.senses((word,)) if each.column == key)
    lacking = dict.fromkeys(v for each in senses if each.strength >= SYNONYM for v in each.values)
    noun = clause.tokens[thing.end - 1].root
    for other in sorted(context.filtered) if lacking and key not in context.filtered else ():
        tested = any(each.filters.tests_null(other) for each in context.measures)
        if tested and noun in content(f"{other[1]} {context.column(other).description}"):
            return Sense(other, (None,), negated=True)
    return Sense(key, tuple(lacking) or (None,), negated=True)


def _related_row(
    clause: Clause, thing: Mention, lead: int, owns: bool, context: Context
) -> Mention | None:
    if not thing.tables or thing.spelt:
        return None
    table = min(thing.tables, key=lambda each: each not in context.effects.relations)
    if all(table in each.own_relations for each in context.measures):
        return None
    participle = clause.word(thing.start).endswith("ed") and clause.mode == "exclude"
    if not (owns or participle or clause.word(lead) == "at least one"):
        return None
    return Mention(thing.start, thing.end, Sense((table, ""), (True,), SYNONYM))
