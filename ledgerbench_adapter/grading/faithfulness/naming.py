"""Find what a clause names: values and flags, columns and tables."""

from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.implied_values import implied_values
from ledgerbench_adapter.grading.faithfulness.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.senses import (
    EXACT,
    HINT,
    SYNONYM,
    Sense,
    abbreviates,
    content,
)
from ledgerbench_adapter.grading.faithfulness.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary import metric_phrases
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.sql.effects.filters import is_flag

_LONGEST = 5
_SKIPPED = english.DETERMINERS | {"of", "by"}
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
        value = None if index in masked else _value_at(clause, index, found, context)
        found.values += [value] if value else []
        index = value.end if value else index + 1
    found.values += implied_values(clause, found, context)
    found.values.sort(key=lambda each: each.start)
    return found


def without_false_cues(tokens: list[Token], context: Context) -> list[Token]:
    """In a project with such values, "no show" negates nothing and "skipped" drops nothing."""
    verbs = [token for token in tokens if token.kind in VERBS]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.kind not in (*VERBS, "not", "none", "before"):
            continue
        pair = roots(f"{token.text} {following.text}") if following else ()
        named = len(pair) == 2 and any(each.strength == EXACT for each in context.senses(pair))
        alone = any(each.strength == EXACT for each in context.senses((token.root,)))
        if named or (alone and len(verbs) > 1 and token in verbs):
            token.kind = "word"
            verbs = [each for each in verbs if each is not token]
    return tokens


def _phrases(clause: Clause, start: int) -> list[tuple[Phrase, int]]:
    """Each run of words from `start`, longest first, with and without its small words."""
    found: list[tuple[Phrase, int]] = []
    whole: Phrase = ()
    short: Phrase = ()
    for end, token in enumerate(clause.tokens[start : start + _LONGEST], start + 1):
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


def _thing_at(clause: Clause, start: int, context: Context) -> Mention | None:
    token = clause.tokens[start]
    if token.kind == "name":
        named = [r.id for r in [context.project.find_relation(token.text.split(".")[-1])] if r]
        tables = named or context.vocabulary.tables.get(content(token.text), [])
        columns = tuple(context.columns_named(token.text))
        return Mention(start, start + 1, None, columns, () if columns else tuple(tables), True)
    if token.text in english.FUNCTION_WORDS:
        return None
    for phrase, end in _phrases(clause, start):
        columns = tuple(context.vocabulary.columns.get(phrase, ()))
        tables = context.vocabulary.tables.get(phrase, [])
        if columns or tables:
            return Mention(start, end, None, columns, tuple(tables))
    if clause.word(start - 1) in ("all", "every", "both", "any", "regardless of", "whatever"):
        # "Every territory" can only be about a column, so a synonym is enough.
        alike = (context.vocabulary.columns.get(each, ()) for each in synonym_roots((token.root,)))
        keys = sorted(key for each in alike for key in each if context.column(key).accepted_values)
        if keys and token.root not in context.known_words:
            return Mention(start, start + 1, None, tuple(keys))
    return None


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
    for phrase, end in _phrases(clause, start):
        senses = [_on_a_read_table(each, context) for each in context.senses(phrase)]
        if end == start + 1:
            if not token.is_content and token.kind != "limit":
                # A code such as US or NO is a value only as the data spells it.
                senses = [each for each in senses if token.written in each.values and start]
            if token.text.endswith("ally"):
                senses = [each for each in senses if each.strength == EXACT]
            following = context.vocabulary.tables.get(roots(clause.word(end)))
            if following or clause.mode != "describe" or token.text.endswith("s"):
                senses = _abbreviated(token, senses, context) or senses
            senses = senses or _opposites(token.text, context)
        elif end == start + 2 and not senses:
            joined = context.senses((root(token.text + clause.word(start + 1)),))
            senses = [each for each in joined if each.strength == EXACT]
        if thing:
            senses = [each for each in senses if _outranks(each, end, thing, token, start, context)]
        if clause.mode == "describe" and clause.word(start - 1) in english.AUXILIARIES:
            senses = [each for each in senses if not _is_other_verb(token, each)]
        if sense := _best(senses, clause, start, end, context):
            return Mention(start, end, sense)
    return None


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


def _outranks(
    sense: Sense, end: int, thing: Mention, token: Token, start: int, context: Context
) -> bool:
    """Whether words name a value rather than the table or column whose name they are in."""
    if thing.end - thing.start > end - start:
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
    is_used = (context.filtered | context.measured).intersection(thing.columns)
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


def _best(
    senses: list[Sense], clause: Clause, start: int, end: int, context: Context
) -> Sense | None:
    scored = [(_score(each, clause, start, end, context), each) for each in senses]
    score, best = max(scored, key=lambda each: each[0], default=(0, None))
    if not score or not best:
        return None
    if isinstance(best.values[0], bool):
        return best
    peers = [each for each in senses if replace(each, values=best.values) == best]
    # Of 'on hold' and 'on_hold', the one that is written is meant.
    written = " ".join(token.written for token in clause.tokens[start:end])
    if any(written in each.values for each in peers):
        return replace(best, values=(written,))
    return replace(best, values=tuple(dict.fromkeys(v for each in peers for v in each.values)))


def _score(sense: Sense, clause: Clause, start: int, end: int, context: Context) -> float:
    """Nearby words count most, then what the SQL filters on. Zero rules the sense out."""
    relation, name = sense.column
    around = clause.tokens[max(0, start - 4) : start] + clause.tokens[end : end + 3]
    near = {
        word for token in around if token.kind in ("word", "name") for word in content(token.text)
    }
    named = bool(near.intersection(content(name)))
    nearby = named or bool(near & context.nouns(relation))
    restricts = clause.mode in ("exclude", "only", "include")
    read, filtered = relation in context.effects.relations, sense.column in context.filtered
    if None in sense.values and sense.column in context.dated:
        tested = any(each.filters.tests_null(sense.column) for each in context.measures)
        filtered = tested or (restricts and clause.word(start).endswith("ed"))
    if sense.strength == HINT and not filtered:
        asked = clause.tokens[start].root in context.question_words and None not in sense.values
        # In "cleared payments", the noun is what the value before it describes.
        before = context.senses(roots(clause.word(start - 1)))
        is_head = clause.word(start).endswith("s") and any(
            each.strength > HINT and each.column in context.filtered for each in before
        )
        if asked or is_head or not (read and restricts):
            return 0
    if (
        not read
        and not nearby
        and (not restricts or _qualifies_column(sense, clause, end, context))
    ):
        return 0
    if sense.strength == HINT and clause.word(end) in ("in", "out") and not restricts:
        return 0
    adjoins = bool(context.nouns(relation).intersection(roots(clause.word(end))))
    # A noun that follows says whose value it is, unless the SQL filters on that very value.
    owned = adjoins and sense.strength == EXACT and isinstance(sense.values[0], str)
    return (
        4.2 * (owned and not _is_copied(sense, context))
        + 3.5 * nearby
        + named
        # The project's own word for a flag outranks a general synonym of some value.
        + 1.5 * (filtered and sense.strength == HINT and isinstance(sense.values[0], bool))
        + 3 * filtered
        + 2 * read
        + sense.strength
    )


def _is_copied(sense: Sense, context: Context) -> bool:
    """Whether another filtered column may hold the same fact, as `cancelled_at` may."""
    said = set(content(sense.values[0]))
    nouns = context.nouns(sense.column[0])
    return any(
        (said | nouns) & set(content(name))
        for key in context.filtered - {sense.column}
        for name in key[1:]
    )


def _qualifies_column(sense: Sense, clause: Clause, end: int, context: Context) -> bool:
    """In "paid plans", "paid" is not the status of some other table."""
    following = roots(clause.word(end))
    is_noun = any(context.nouns(each).intersection(following) for each in context.effects.relations)
    is_column = following in context.vocabulary.columns
    return is_column and not is_noun and not isinstance(sense.values[0], bool)
