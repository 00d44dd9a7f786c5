"""Find what a clause names: values and flags, columns and tables."""

from dataclasses import replace
from itertools import pairwise

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.coded_names import coded_name, initialism
from ledgerbench_adapter.grading.faithfulness.meaning.false_values import without_false_values
from ledgerbench_adapter.grading.faithfulness.meaning.implied_values import implied_values
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.meaning.ranking import best_sense
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import metric_phrases
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import (
    EXACT,
    HINT,
    SYNONYM,
    Sense,
    abbreviates,
    content,
)
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.sql.effects.filters import is_flag, is_identifier
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_LONGEST = 5
_SHORTEST_CLIPPING = 7
_TIME_UNITS = ("hour", "week", "month", "quarter", "year")
_SKIPPED = english.DETERMINERS | {"of", "by"}
_OPERATORS = ("÷", "/", "minus", "less", "over", "divided", "plus")
_AMOUNTS = ("amount", "amounts", "value", "figure")
_BEFORE_A_COLUMN = ("all", "every", "both", "any", "regardless of", "irrespective of", "whatever")
_A_STATUS = roots("status state outcome")
_CHECKED_AS_WORDS = ("word", "none", "not", "limit")


def find_mentions(clause: Clause, context: Context) -> Mentions:
    """The longest phrase wins. A phrase may name both a value and a thing."""
    found = Mentions()
    index = 0
    while index < len(clause.tokens):
        thing = _thing_at(clause, index, context)
        found.things += [thing] if thing else []
        index = thing.end if thing else index + 1
    masked = _metric_names(clause, context)
    if any(each.filters.picks for each in context.measures):
        masked.update(clause.find("latest|last|most recent"))
    index = 0
    while index < len(clause.tokens):
        value = None
        if index not in masked and _may_open_a_value(clause.tokens[index], context):
            value = initialism(clause, index, context) or coded_name(clause, index, context)
            value = value or _value_at(clause, index, found, context)
        found.values += [value] if value else []
        index = value.end if value else index + 1
    found.values = without_false_values(found.values, clause, context)
    found.values += implied_values(clause, found, context)
    found.values.sort(key=lambda each: each.start)
    return found


def without_false_cues(tokens: list[Token], context: Context) -> list[Token]:
    """In a project with such values, "no show" negates nothing and "skipped" drops nothing."""
    verbs = [token for token in tokens if token.kind in VERBS]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.kind not in (*VERBS, "not", "none", "before"):
            continue
        pair = token.root, following.root if following else ""
        named = any(each.strength == EXACT for each in context.senses(pair))
        alone = any(each.strength == EXACT for each in context.senses((token.root,)))
        alone |= (
            token.kind == "count"
            and (token.root,) in context.vocabulary.tables
            and token is not verbs[-1]
        )
        alone |= _is_in_a_relative(token, tokens) and token is not verbs[-1]
        if named or (alone and len(verbs) > 1 and token in verbs):
            token.kind = "word"
            verbs = [each for each in verbs if each is not token]
    return tokens


def _is_in_a_relative(token: Token, tokens: list[Token]) -> bool:
    """In "those who dropped the course are not counted", it is not the SQL that dropped it."""
    pairs = pairwise(tokens)
    return token.kind == "drop" and any(
        one.text == "who" and other is token for one, other in pairs
    )


def _may_open_a_value(token: Token, context: Context) -> bool:
    return (
        token.kind in ("name", "none", "not")
        or token.is_content
        or token.root in context.value_openers
    )


def _phrases(clause: Clause, start: int, longest: int = _LONGEST) -> list[tuple[Phrase, int]]:
    """Each run of words from `start`, longest first, with and without its small words."""
    found: list[tuple[Phrase, int]] = []
    whole: Phrase = ()
    short: Phrase = ()
    for end, token in enumerate(clause.tokens[start : start + longest], start + 1):
        if (
            not token.root
            or token.kind == "mark"
            or (end == start + 1 and token.kind not in _CHECKED_AS_WORDS)
        ):
            break
        whole += (token.root,)
        if token.text not in _SKIPPED:
            short += (token.root,)
            found += (
                [(short, end)]
                if short != whole and end > start + 1 and clause.word(start) not in _SKIPPED
                else []
            )
        found.append((whole, end))
    return found[::-1]


def _is_called_a_table(clause: Clause, index: int) -> bool:
    around = {clause.word(index + 1), clause.word(index - 1) if index else ""}
    return not around.isdisjoint(("table", "model", "view"))


def _thing_at(clause: Clause, start: int, context: Context) -> Mention | None:
    token = clause.tokens[start]
    if token.kind == "name":
        named = [r.id for r in [context.project.find_relation(token.text.split(".")[-1])] if r]
        tables = named or context.vocabulary.tables.get(content(token.text), [])
        # A table may have a column of its own name.
        is_table = named and _is_called_a_table(clause, start)
        columns = () if is_table else tuple(context.columns_named(token.text))
        return Mention(start, start + 1, None, columns, () if columns else tuple(tables), True)
    if token.text in english.FUNCTION_WORDS:
        return None
    if (particle := clause.word(start + 1)).removesuffix("s") in ("up", "in", "out", "off") and (
        compound := context.vocabulary.tables.get((root(token.text + particle),))
    ):
        return Mention(start, start + 2, None, (), tuple(compound))
    is_opener = token.root in context.vocabulary.thing_openers
    for phrase, end in _phrases(clause, start) if is_opener else ():
        columns = tuple(context.vocabulary.columns.get(phrase, ()))
        tables = context.vocabulary.tables.get(phrase, [])
        if english.DATE_WORDS.issuperset(phrase):
            # "Dated by the day" does not name the `date_day` of a calendar that is not read.
            columns = tuple(key for key in columns if key[0] in context.effects.relations)
        if columns and tables and token.text.endswith("ed") and clause.word(end) in (*_AMOUNTS, ""):
            # "The claimed amount" shares a stem with a table of claims, and is not that table.
            tables = []
        if tables and _is_an_amount_in_hand(columns, tables, context):
            tables = []
        if columns or tables:
            return Mention(start, end, None, columns, tuple(tables))
    lead = start - 1 - (clause.word(start - 1) in ("its", "their", "the"))
    if clause.word(lead) in _BEFORE_A_COLUMN:
        # "Every territory" can only be about a column, so a synonym is enough.
        alike = (context.vocabulary.columns.get(each, ()) for each in synonym_roots((token.root,)))
        if token.root in _A_STATUS:
            alike = (context.vocabulary.columns.get((each,), ()) for each in _A_STATUS)
        keys = sorted(key for each in alike for key in each if context.column(key).accepted_values)
        if keys and (token.root in _A_STATUS or token.root not in context.known_words):
            return Mention(start, start + 1, None, tuple(keys))
    return None


def _is_an_amount_in_hand(
    columns: tuple[ColumnKey, ...], tables: list[str], context: Context
) -> bool:
    """Where the SQL sums a `credit` column, "credits" are not an unread table of credit notes."""
    measured = context.measured.intersection(columns)
    is_unread = context.effects.relations.isdisjoint(tables)
    return is_unread and any(not is_identifier(name) for _, name in measured)


def _metric_names(clause: Clause, context: Context) -> set[int]:
    """In "cancellation rate", nothing is said about cancelled rows."""
    masked = set()
    for index in clause.find("rate|ratio"):
        masked |= {index - 1, index - 2 if clause.word(index - 2) == "no" else index}
    subject_ends = next(iter(clause.find("is|are|equals|=")), 0)
    if clause.mode != "describe":
        return masked
    for start in range(subject_ends):
        for phrase, end in _phrases(clause, start):
            if len(phrase) > 1 and phrase in metric_phrases(context.project):
                masked.update(range(start, end))
    return masked


def _value_at(clause: Clause, start: int, found: Mentions, context: Context) -> Mention | None:
    token = clause.tokens[start]
    thing = next((each for each in found.things if each.start <= start < each.end), None)
    if token.kind == "name":
        return _spelt_flag(clause, thing, context) if thing else None
    # A word that opens no phrase may still be abbreviated, negated, or half of a compound.
    longest = _LONGEST if token.root in context.value_openers else 2
    for phrase, end in _phrases(clause, start, longest):
        senses = [_on_a_read_table(each, context) for each in context.senses(phrase)]
        if end == start + 1:
            if not token.is_content and token.kind != "limit":
                senses = [each for each in senses if _is_written_as_a_value(each, clause, start)]
            if token.text.removesuffix("s") in _TIME_UNITS:
                # "The month" shares a stem with 'monthly', and is not that value.
                senses = [each for each in senses if not str(each.values[0]).endswith("ly")]
            if token.text.endswith(("alised", "alized")):
                senses = [each for each in senses if str(each.values[0]).lower() == token.text]
            if token.text.endswith("ally") or token.text in english.NULL_WORDS:
                senses = [each for each in senses if each.strength == EXACT]
            if context.codes and _may_be_abbreviated(clause, start, context):
                senses = _abbreviated(token, senses, context) or senses
            if not clause.word(end).startswith(("dollar", "cent")):
                senses = [_as_written(each, token) for each in senses]
            senses = senses or _clipped(token, context)
            if not senses or (token.text[:2] == "un" and all(e.strength == HINT for e in senses)):
                senses += _opposites(token.text, context)
        elif end == start + 2 and not senses and not (thing and thing.end == end):
            second = clause.word(start + 1)
            joined = context.senses((root(token.text + second),))
            if not joined and token.text.endswith("ing"):
                joined = context.senses((root(token.root + second),))
            senses = [each for each in joined if each.strength == EXACT]
        if not senses:
            continue
        if thing:
            if _is_an_operand(thing, clause, context):
                return None
            senses = [each for each in senses if _outranks(each, end, thing, token, start, context)]
        if clause.mode == "describe" and clause.word(start - 1) in english.AUXILIARIES:
            senses = [each for each in senses if not _is_other_verb(token, each)]
        if sense := best_sense(senses, clause, start, end, context):
            return Mention(start, end, sense)
    return None


def _is_written_as_a_value(sense: Sense, clause: Clause, start: int) -> bool:
    """A small word, as "US" or "Plus" is, is a value only as the data spells it, or as a name."""
    token = clause.tokens[start]
    if start:
        return token.written in sense.values or (
            token.written.istitle() and token.text in sense.values
        )
    is_value = token.written in sense.values or token.text in sense.values
    return is_value and token.text in _OPERATORS and clause.mode in ("only", "exclude")


def _as_written(sense: Sense, token: Token) -> Sense:
    """A code that is part of some values, as EU is of 'EU North', is no mere hint of them."""
    is_part = token.written.isupper() and token.written in str(sense.values[0]).split()
    return replace(sense, strength=SYNONYM) if is_part and sense.strength == HINT else sense


def _on_a_read_table(sense: Sense, context: Context) -> Sense:
    """A filtered column that lists no values may hold those of its namesake in another table."""
    if sense.column[0] in context.effects.relations or not isinstance(sense.values[0], str):
        return sense
    listed = {each.lower() for each in context.column(sense.column).accepted_values}
    for key in sorted(context.filtered):
        if key[1] == sense.column[1] and not context.column(key).accepted_values:
            tested = {str(v).lower() for m in context.measures for v in m.filters.constants(key)}
            if tested and tested <= listed:
                return replace(sense, column=key)
    return sense


def _spelt_flag(clause: Clause, thing: Mention, context: Context) -> Mention | None:
    flags = [key for key in thing.columns if is_flag(context.column(key))]
    is_a_means = clause.word(thing.start - 1) in ("using", "via", "on", "the")
    if not flags or (is_a_means and clause.mode != "only"):
        return None
    stated = not {clause.word(thing.start + step) for step in (1, 2, 3)} & {"false", "0"}
    return Mention(thing.start, thing.end, Sense(flags[0], (stated,)))


def _is_an_operand(thing: Mention, clause: Clause, context: Context) -> bool:
    """In "paid ÷ billed", "paid" is an amount and not a status."""
    around = clause.word(thing.start - 1), clause.word(thing.end)
    is_whole = around[1] in (*_OPERATORS, "", ",", "amount", "amounts")
    is_measured = not thing.tables and not context.measured.isdisjoint(thing.columns)
    return is_measured and is_whole and any(word in _OPERATORS for word in around)


def _outranks(
    sense: Sense, end: int, thing: Mention, token: Token, start: int, context: Context
) -> bool:
    """Whether words name a value rather than the table or column whose name they are in."""
    is_noun = bool(thing.tables) and not token.text.endswith("ed")
    if (
        sense.strength < EXACT
        and sense.column not in context.filtered
        and is_noun
        and thing.end >= end
    ):
        return False
    if thing.end - thing.start > end - start:
        if sense.strength == HINT:
            return False
        named = map(context.column, thing.columns)
        return not thing.tables and all(is_flag(each) or each.accepted_values for each in named)
    if thing.end != end:
        return True
    if thing.tables and not token.text.endswith("ed"):
        is_read = context.effects.relations.intersection(thing.tables)
        # The meaning of a code will do, where the table of that name is not read.
        is_sure = sense.strength == EXACT or (
            sense.strength == SYNONYM and sense.column in context.filtered and not is_read
        )
        is_elsewhere = is_sure and sense.column[0] not in thing.tables
        return is_elsewhere and (sense.column in context.filtered or not is_read)
    if None in sense.values and not sense.negated:
        return True
    is_used = context.used.intersection(thing.columns)
    return not is_used or sense.strength == EXACT or sense.column in thing.columns


def _is_other_verb(token: Token, sense: Sense) -> bool:
    """In "is expressed in euros", the verb only shares a stem with a value such as 'express'."""
    value = sense.values[0]
    is_plain = sense.strength == EXACT and isinstance(value, str) and value[-2:].lower() != "ed"
    return is_plain and token.text.endswith("ed")


def _opposites(word: str, context: Context) -> list[Sense]:
    for prefix in ("un", "non", "in"):
        if word.startswith(prefix) and len(word) > len(prefix) + 3:
            stem = root(word[len(prefix) :])
            senses = context.senses((stem,))
            return _denials(stem, context) or [replace(e, negated=not e.negated) for e in senses]
    denials = _denials(root(word), context) if word.endswith("ed") else []
    return [replace(each, negated=True) for each in denials if each.column in context.filtered]


def _denials(stem: str, context: Context) -> list[Sense]:
    """Values such as 'no answer' and 'not sent'."""
    senses = (each for word in ("no", "not") for each in context.senses((word, stem)))
    return [each for each in senses if each.strength > HINT]


def _clipped(token: Token, context: Context) -> list[Sense]:
    """As "postgrads" is of 'postgraduate'."""
    start = token.text.removesuffix("s")
    if len(start) < _SHORTEST_CLIPPING or token.root in context.known_words:
        return []
    return [
        Sense(key, (value,), SYNONYM)
        for key in sorted(context.filtered)
        for value in context.column(key).accepted_values
        if value.isalpha() and value.lower().startswith(start)
    ]


def _may_be_abbreviated(clause: Clause, index: int, context: Context) -> bool:
    if clause.mode != "describe" or clause.word(index).endswith("s"):
        return True
    return roots(clause.word(index + 1)) in context.vocabulary.tables


def _abbreviated(token: Token, senses: list[Sense], context: Context) -> list[Sense]:
    is_spelt_out = any(each.strength == EXACT for each in senses)
    if not token.is_content or is_spelt_out or token.root in english.GENERIC:
        return []
    if (token.root,) in context.vocabulary.tables or (token.root,) in context.vocabulary.columns:
        return []
    return [
        replace(each, strength=SYNONYM)
        for each in context.codes
        if abbreviates(each.values[0], token.text)
    ]
