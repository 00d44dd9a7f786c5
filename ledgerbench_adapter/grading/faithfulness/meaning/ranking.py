"""Choose among the values that the same words could mean."""

from dataclasses import replace
from itertools import takewhile

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import ancestors
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import (
    EXACT,
    HINT,
    Sense,
    content,
)
from ledgerbench_adapter.language.roots import roots
from ledgerbench_adapter.language.synonyms import synonym_roots

_TO_THE_OWNER = english.word_set("with a an the in located based that which were are is was")
_LINKS = ("the", "a", "an", "by", "or", "and", "either", "/")


def best_sense(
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
    values = tuple(dict.fromkeys(value for each in peers for value in each.values))
    best = replace(best, values=(written,) if written in values else values)
    return _told_apart(best, clause, start, end, context)


def _told_apart(sense: Sense, clause: Clause, start: int, end: int, context: Context) -> Sense:
    """Nearby words choose among values such as 'ended_by_host' and 'ended_by_guest'."""
    own = [content(each) for each in sense.values if isinstance(each, str)]
    if not own or sense.negated or any(len(each) < 2 for each in own):
        return sense
    shared = set(own[0][:1] if len(own) == 1 else own[0]).intersection(*own)
    listed = sense.values if len(own) > 1 else context.column(sense.column).accepted_values
    rests = {each: set(content(each)) - shared for each in listed if shared <= set(content(each))}
    known = set().union(*rests.values())
    near = {token.root for token in clause.tokens[start:end]}
    for run in (reversed(clause.tokens[:start]), clause.tokens[end:]):
        adjoining = takewhile(lambda each: each.root in known or each.text in _LINKS, run)
        near.update(each.root for each in adjoining)
    chosen = tuple(each for each, rest in rests.items() if rest and rest <= near)
    if len(own) == 1:
        chosen = tuple(dict.fromkeys((*sense.values, *chosen))) if sense.strength == EXACT else ()
    return replace(sense, values=chosen or sense.values)


def _score(sense: Sense, clause: Clause, start: int, end: int, context: Context) -> float:
    """Nearby words count most, then what the SQL filters on. Zero rules the sense out."""
    relation, name = sense.column
    if sense.negated and None in sense.values and clause.word(start) == "open":
        # What is open has not been closed; that it was opened says nothing.
        return 0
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
    if None in sense.values and (not (read or nearby) or clause.word(start - 1) == "can"):
        return 0
    if not (read or nearby or _is_within_reach(sense, clause, start, context)):
        return 0
    if sense.strength == HINT and _is_bare_synonym(clause.tokens[start], sense):
        return 0
    if sense.strength == HINT and not filtered:
        asked = clause.tokens[start].root in context.question_words and None not in sense.values
        # In "cleared payments", the noun is what the value before it describes.
        before = context.senses(roots(clause.word(start - 1)))
        is_head = clause.word(start).endswith("s") and any(
            each.strength > HINT and each.column in context.filtered for each in before
        )
        owners = context.vocabulary.tables.get(roots(clause.word(end)), [relation])
        if (
            asked
            or is_head
            or relation not in owners
            or not (read and restricts and _is_governed(clause, start))
        ):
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
    owned = (
        (adjoins or _follows_its_owner(sense, clause, start, context))
        and sense.strength == EXACT
        and isinstance(sense.values[0], str)
    )
    return (
        4.2 * (owned and not _is_copied(sense, context))
        + 3.5 * nearby
        + named
        + 2 * _follows_its_column(sense, clause, start)
        # The project's own word for a flag outranks a general synonym of some value.
        + 1.5 * (filtered and sense.strength == HINT and isinstance(sense.values[0], bool))
        + 3 * filtered
        + 2 * read
        + sense.strength
    )


def _follows_its_owner(sense: Sense, clause: Clause, start: int, context: Context) -> bool:
    """As in "events with a cancelled status" and "hotels located in the US"."""
    index = start - 1
    while clause.word(index) in _TO_THE_OWNER:
        index -= 1
    is_linked = 0 <= index < start - 1 and clause.word(index + 1) not in ("a", "an", "the")
    return is_linked and clause.tokens[index].root in context.nouns(sense.column[0])


def _is_within_reach(sense: Sense, clause: Clause, start: int, context: Context) -> bool:
    """Whether a value of a table that is neither read nor named can describe the rows measured.

    Tickets have an account, so they can be "enterprise". They have no invoice to be "open".
    """
    if "current" in sense.column[1] or not _is_governed(clause, start):
        return False
    if sense.column[0] in ancestors(context.project, context.effects.relations):
        return True
    word, value = clause.word(start), str(sense.values[0]).lower()
    parents = ancestors(context.project, frozenset(sense.column[:1]))
    is_written = value.startswith(word) and any(parents & m.own_relations for m in context.measures)
    return sense.strength == EXACT and (is_written or word[-2:] == value[-2:] == "ed")


def _is_governed(clause: Clause, start: int) -> bool:
    """In "no minimum order size", nothing says that rows of some size are left out."""
    return clause.verb is not None or clause.word(0) != "no" or start <= 1


def _follows_its_column(sense: Sense, clause: Clause, start: int) -> bool:
    """As in "the channel is sales", where another column has such a value too."""
    if clause.word(start - 1) not in ("is", "=", "of"):
        return False
    return content(clause.word(start - 2))[-1:] == content(sense.column[1])[-1:]


def _is_bare_synonym(token: Token, sense: Sense) -> bool:
    """ "Transport" is a synonym of "deliver", but it is not the state 'delivered'."""
    value = str(sense.values[0])
    is_bare = token.text == token.root and not token.text.endswith("ed")
    others = synonym_roots(roots(value)) - {roots(value)}
    return is_bare and value.endswith("ed") and (token.root,) in others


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
