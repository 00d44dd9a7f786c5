"""Find what a clause names: values and flags, columns and tables."""

from dataclasses import dataclass, field, replace

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary import (
    EXACT,
    HINT,
    SYNONYM,
    Sense,
    content,
    metric_phrases,
)
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.sql.effects.filters import is_flag, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_LONGEST = 5
_SKIPPED = english.DETERMINERS | {"of", "by"}
_HAVING = {"with", "has", "have", "had", "having"}
_CHECKED_AS_WORDS = ("word", "none", "not", "limit")


@dataclass(frozen=True)
class Mention:
    """The tokens from `start` up to `end`, and everything that they might mean."""

    start: int
    end: int
    sense: Sense | None = None
    columns: tuple[ColumnKey, ...] = ()
    tables: tuple[str, ...] = ()
    spelt: bool = False
    """Written as SQL spells it."""


@dataclass
class Mentions:
    values: list[Mention] = field(default_factory=list)
    things: list[Mention] = field(default_factory=list)
    """Columns and tables."""

    @property
    def tables(self) -> set[str]:
        return {table for each in self.things for table in each.tables}


def find_mentions(clause: Clause, context: Context) -> Mentions:
    """The longest phrase wins. A phrase may name both a value and a thing."""
    found = Mentions()
    index = 0
    while index < len(clause.tokens):
        thing = _thing_at(clause, index, context)
        found.things += [thing] if thing else []
        index = thing.end if thing else index + 1
    masked = _metric_names(clause, context)
    index = 0
    while index < len(clause.tokens):
        value = None if index in masked else _value_at(clause, index, found, context)
        found.values += [value] if value else []
        index = value.end if value else index + 1
    found.values += _absences(clause, found, context)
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
        if not token.root or token.kind == "mark" or (end == start + 1 and token.kind not in _CHECKED_AS_WORDS):
            break
        whole += (token.root,)
        if token.text not in _SKIPPED:
            short += (token.root,)
            found += [(short, end)] if short != whole and end > start + 1 and clause.word(start) not in _SKIPPED else []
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
        flags = [key for key in (thing.columns if thing else ()) if is_flag(context.column(key))]
        stated = not {clause.word(start + n) for n in (1, 2, 3)} & {"false", "0"}
        bare = clause.word(start - 1) in ("using", "via", "on", "the") and clause.mode != "only"
        return Mention(start, start + 1, Sense(flags[0], (stated,))) if flags and not bare else None
    for phrase, end in _phrases(clause, start):
        senses = context.senses(phrase)
        if end == start + 1:
            if token.text in english.FUNCTION_WORDS or token.kind in ("not", "none"):
                senses = [each for each in senses if token.written in each.values and start]
            senses = senses or _opposites(token.text, context)
        if thing and (thing.end - thing.start > end - start):
            # Part of a longer name, as "ship" is of "ship date".
            named = [context.column(key) for key in thing.columns]
            if thing.tables or not all(is_flag(each) or each.accepted_values for each in named):
                continue
        if thing and thing.end == end and thing.tables and not token.text.endswith("ed"):
            senses = [each for each in senses if each.strength == EXACT and each.column[0] not in thing.tables and (each.column in context.filtered or not context.effects.relations.intersection(thing.tables))]
        if thing and thing.end == end and (context.filtered | context.measured) & set(thing.columns):
            senses = [each for each in senses if each.strength == EXACT or each.column in thing.columns]
        if token.text.endswith("ed") and clause.word(start - 1) in english.AUXILIARIES:
            # "Is expressed" is a verb, whatever the stem that it shares with a value.
            senses = [each for each in senses if clause.mode != "describe" or each.strength < EXACT or not isinstance(each.values[0], str) or each.values[0].lower().endswith("ed")]
        if sense := _best(senses, clause, start, end, context):
            return Mention(start, end, sense)
    return None


def _opposites(word: str, context: Context) -> list[Sense]:
    for prefix in ("un", "non", "in"):
        if word.startswith(prefix) and len(word) > len(prefix) + 3:
            senses = context.senses((root(word[len(prefix) :]),))
            return [replace(each, negated=not each.negated) for each in senses]
    return []


def _best(senses: list[Sense], clause: Clause, start: int, end: int, context: Context) -> Sense | None:
    if not senses:
        return None
    around = clause.tokens[max(0, start - 4) : start] + clause.tokens[end : end + 3]
    near = {token.root for token in around} | {w for t in around if t.kind == "name" for w in content(t.text)}
    restricts = clause.mode in ("exclude", "only", "include")
    scored = []
    for sense in senses:
        relation, name = sense.column
        named = bool(near & set(content(name)))
        nearby = named or bool(near & context.nouns(relation))
        filtered = sense.column in context.filtered
        read = relation in context.effects.relations
        if sense.strength == HINT and not filtered and not (read and restricts):
            continue
        if not read and not (nearby or restricts):
            continue
        if sense.strength == HINT and not filtered and clause.tokens[start].root in context.question_words and None not in sense.values:
            continue
        score = 3.5 * nearby + named + 3 * filtered + 2 * read + sense.strength
        scored.append((score, sense))
    if not scored:
        return None
    best = max(scored, key=lambda each: each[0])[1]
    peers = [s for _, s in scored if (s.column, s.strength, s.negated) == (best.column, best.strength, best.negated)]
    values = tuple(dict.fromkeys(value for each in peers for value in each.values))
    return best if isinstance(best.values[0], bool) else replace(best, values=values)


def _absences(clause: Clause, found: Mentions, context: Context) -> list[Mention]:
    """"No region" is a NULL, and "with a refund" is a row of another table."""
    taken = {index for each in found.values for index in range(each.start, each.end)}
    absences = []
    for thing in found.things:
        if taken.intersection(range(thing.start, thing.end)):
            continue
        lead = thing.start - 1
        while clause.word(lead) in ("a", "an", "any", "recorded", "known", "matching", "associated", "valid"):
            lead -= 1
        before = clause.word(lead)
        after = {clause.word(thing.end + n) for n in range(3)}
        lacks = before in ("no", "without") and lead in clause.negators and lead > 0
        has = before in _HAVING and lead < thing.start - 1
        columns = [key for key in thing.columns if key[0] in context.effects.relations]
        columns.sort(key=lambda key: key not in context.filtered)
        is_null = before in english.NULL_WORDS or (after & english.NULL_WORDS and after & {"is", "are", "was"})
        if columns and (is_null or ((lacks or has) and not thing.tables)):
            column = context.column(columns[0])
            if is_null or columns[0] in context.filtered or not is_numeric(column) or is_temporal(column):
                start = lead if before in english.NULL_WORDS else thing.start
                end = thing.end + 3 if is_null and start == thing.start else thing.end
                sense = Sense(columns[0], (None,), negated=not is_null)
                if start == thing.start and is_null and "not" in after:
                    sense = replace(sense, negated=True)
                absences.append(Mention(start, min(end, len(clause.tokens)), sense))
        elif thing.tables and not thing.spelt:
            table = min(thing.tables, key=lambda each: each not in context.effects.relations)
            own = all(table in each.own_relations for each in context.measures)
            participle = clause.word(thing.start).endswith("ed") and clause.mode == "exclude"
            if (lacks or has or before == "at least one" or participle) and not own:
                if before == "at least one":
                    clause.tokens[lead].used = True
                absences.append(Mention(thing.start, thing.end, Sense((table, ""), (True,), SYNONYM)))
    return absences
