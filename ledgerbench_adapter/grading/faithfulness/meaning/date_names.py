"""Find the date columns that a clause names, by name or by the event that they record."""

import re
from itertools import pairwise

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import SAME_EVENTS, same_events
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import metric_words, nearby
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.roots import phrases_in, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.sql.effects.filters import is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_DATE_NOUNS = "dates?|date's|timestamps?|time|day|month"
_VAGUE = english.word_set(
    "calendar same given single whole full last first original underlying related parent actual"
)
_WHEN_EMPTY = re.compile(r"\bnull (?:while|for)\b[^.;]*", re.IGNORECASE)
_BEFORE_A_PERIOD = english.word_set("in during on between from within the up out it them")
_LACKING = ("no", "without")
_PARTICLES = ("in", "out")
_WHEN = (
    r"(?:by|on|to|from|of|is|uses?|not|recogni[sz]ed|dated|counts?|counted|refers?_to) when"
    r"|(?:date|day|month|quarter|period|year|time) (?:(?:on|in) which|of|when|that|they|it"
    r"|the|an?|its|their|each|is that of|is (?:that|the one) (?:in|on) which|is when"
    r"|comes from|is taken from)"
)
_PERIOD_APPLIES = (
    r"(?:period|window|range|filter|cut off)(?: \w+){0,2} (?:to|against|uses|follows)"
    r" (?:the )?(?!local|full|whole|entire|fiscal)\w+ (?:day|month|time)"
)
_TIMES_ROWS = r"dated|recogni[sz]ed|timing|month|day|quarter|period|what counts is"
_THEN = r"(?= ,|$)"
# Where a word can only be an event, and how many tokens into the match it stands.
_EVENT_PLACES = (
    (rf"(?:at|upon|by) \w+{_THEN}", 1),
    (rf"(?:month|day|quarter) of \w+{_THEN}", 2),
    (rf"(?:month|day|quarter) of (?:its|their|the) \w+{_THEN}", 3),
    (rf"(?:by (?:its|their)|follows the|^not the) \w+{_THEN}", 2),
    (rf"when (?:it|they) (?:is|are|was|were) \w+{_THEN}", 3),
    (rf"when (?:the|an?) \w+ (?:is|was) \w+{_THEN}", 4),
    (
        r"^the \w+ (?:must|has_to|had_to|needs_to|has to) (?:have )?(?:occur|happen|fall|be in)\w*",
        1,
    ),
)
_PLACES_ROWS = (
    "by|based|dated|using|uses?|used|on|to|assigned|attributed|counts?|counted|basis|follows?|in"
    "|period|month|quarter|year|must|matters"
)


def dates_named(
    clause: Clause, mentions: Mentions, context: Context
) -> tuple[list[ColumnKey], bool] | None:
    """The columns that fit best, and whether the clause surely speaks of a date column."""
    free = [index for index, token in enumerate(clause.tokens) if not token.used]
    for thing in mentions.things:
        dates = [key for key in thing.columns if is_temporal(context.column(key))]
        dated = any(
            clause.tokens[n].root in english.DATE_WORDS for n in range(thing.start, thing.end)
        )
        if (
            dates
            and thing.start in free
            and clause.word(thing.start - 1) not in _LACKING
            and (thing.spelt or (dated and thing.end - thing.start > 1))
        ):
            _use(clause, range(thing.start, thing.end))
            return dates, True
    if own := _own_dates(clause, mentions, context):
        return own, True
    for index in _event_places(clause):
        if index in free and names_a_dated_event(clause, index, context):
            _use(clause, [index])
            return _event_dates(clause.tokens[index], context), True
    dates_given = bool(clause.of_kind("period"))
    for index in clause.find(_DATE_NOUNS):
        index -= clause.word(index - 1) in _PARTICLES and clause.word(index).startswith("date")
        before = [n for n in (index - 2, index - 1) if n in free and _is_content(clause, n)]
        if (
            index - 1 in before
            and clause.word(index - 2) not in _LACKING
            and (clause.says(_PLACES_ROWS) or (clause.word(index) == "date" and not dates_given))
            and (
                clause.word(index) not in ("day", "month", "time")
                or clause.says(r"(?:by|on) (?:the )?\w+ (?:day|month|time)")
                or clause.says(_PERIOD_APPLIES)
            )
        ):
            _use(clause, before)
            nearest = _fitting(clause, before[-1:], mentions, context, True)
            return nearest or _fitting(clause, before, mentions, context, True), True
    for index in clause.find(_WHEN):
        after = [n for n in free if index < n <= index + 8 and _is_content(clause, n)]
        if after and not any(n > index for n in clause.of_kind("period")):
            firm = clause.says(
                "by|based|dated|matched|tied|assigned|attributed|recogni[sz]ed"
            ) and clause.says("date|when")
            firm |= clause.says(
                r"is that of|(?:refers? to|applies to|is) when|is the (?:month|quarter|year) of"
                r"|by the (?:day|month) (?:the|an?|they|it)"
                r"|(?:belongs?|falls?) (?:to|in|into) the (?:month|quarter|year)"
            )
            found = _fitting(clause, after, mentions, context, firm)
            _use(clause, after if found else [])
            return found, firm
    if speaks_of_dating(clause) and (found := _dated_by(clause, free, mentions, context)):
        return found, False
    # "Loans funded in May" dates them by their funding.
    for index in clause.of_kind("period") + clause.find(
        "(?:(?:in|during|within) (?:the|that)|that) (?:period|month|quarter|year)"
    ):
        verb = index - 1
        while clause.word(verb) in _BEFORE_A_PERIOD:
            verb -= 1
        if verb >= 0 and _names_an_event(clause.tokens[verb], context):
            _use(clause, [verb])
            if clause.mode != "exclude":
                found = _fitting(clause, [verb], mentions, context, False)
                return found or _only_date_of_subject(verb, mentions, context), False
    for index in clause.of_kind("period") if clause.mode != "exclude" else ():
        if found := _dated_by_noun(clause, index + 1, context):
            return found, False
    return ([], True) if clause.says("dated (?:by|on|from)") and not clause.filters else None


def _only_date_of_subject(verb: int, mentions: Mentions, context: Context) -> list[ColumnKey]:
    """Whatever the verb in "payments made in May", a payment may have just one date."""
    subjects = (each for each in mentions.things if each.start < verb <= each.end)
    read = context.effects.relations
    dates = context.dates_of(table for each in subjects for table in read.intersection(each.tables))
    return dates if len(dates) == 1 else []


def names_a_dated_event(clause: Clause, index: int, context: Context) -> bool:
    """As "booking" does in "recognised at booking", though 'booked' may be a status too."""
    if index not in _event_places(clause):
        return False
    return bool(_event_dates(clause.tokens[index], context)) and (
        "period" in clause.kinds or clause.says(_TIMES_ROWS) or _follows_dating(clause)
    )


def _event_places(clause: Clause) -> list[int]:
    return [each + skip for pattern, skip in _EVENT_PLACES for each in clause.find(pattern)]


def _follows_dating(clause: Clause) -> bool:
    return clause.is_contrast and clause.previous is not None and speaks_of_dating(clause)


def _event_dates(token: Token, context: Context) -> list[ColumnKey]:
    """The dates of the tables in hand that are named after this word."""
    if not token.is_content or token.root in english.DATE_WORDS:
        return []
    dates = context.dates_of(sorted(context.effects.relations & context.project.relations.keys()))
    return [key for key in dates if token.root in content(key[1])]


def _dated_by_noun(clause: Clause, index: int, context: Context) -> list[ColumnKey]:
    """ "2025 pickups" are the rows whose `pickup_date` is in 2025."""
    if not clause.word(index).endswith("s") or clause.tokens[index].used:
        return []
    word = clause.tokens[index].root
    if (word,) in context.vocabulary.tables or word in metric_words(context.project):
        return []
    return _event_dates(clause.tokens[index], context)


def _own_dates(clause: Clause, mentions: Mentions, context: Context) -> list[ColumnKey]:
    """In "a refund goes by its own date", the date that is named after the table."""
    found = clause.find("own dates?")
    owners = [each for each in mentions.things if found and each.tables and each.end <= found[0]]
    dates = context.dates_of(owners[-1].tables if owners else ())
    return [key for key in dates if context.nouns(key[0]).intersection(content(key[1]))] or dates


def _names_an_event(token: Token, context: Context) -> bool:
    if token.kind != "word" or token.root in english.DATE_WORDS:
        return False
    is_noun = token.text.endswith(("ures", "als", "ions")) and not token.used
    if is_noun and (token.root,) not in context.vocabulary.tables:
        return any(token.root in group for group in SAME_EVENTS)
    return token.text.endswith(("ed", "paid", "sent", "sold", "due", "ing", "made"))


def _dated_by(
    clause: Clause, free: list[int], mentions: Mentions, context: Context
) -> list[ColumnKey]:
    """As in "dated by departure rather than arrival"."""
    starts = clause.find("by|on|at|follows?|refers?_to") or ([0] if clause.denied else [])
    after = [n for n in free if starts and n > starts[-1] and _is_content(clause, n)]
    if not after or len(after) > 2 or clause.says("(?:divided|multiplied|grouped|split) by"):
        return []
    found = _fitting(clause, after, mentions, context, clause.says("dated|recogni[sz]ed"))
    _use(clause, after if found else [])
    return found


def _is_content(clause: Clause, index: int) -> bool:
    token = clause.tokens[index]
    vague = token.text in _VAGUE and clause.word(index - 1) not in english.AUXILIARIES
    return (
        token.kind == "word"
        and token.text not in english.FUNCTION_WORDS
        and token.root not in english.DATE_WORDS
        and not vague
    )


def _use(clause: Clause, indexes: "list[int] | range") -> None:
    for index in indexes:
        clause.tokens[index].used = True


def _fitting(
    clause: Clause, indexes: list[int], mentions: Mentions, context: Context, firm: bool
) -> list[ColumnKey]:
    said = {clause.tokens[index].root for index in indexes}
    nouns = {word for table in mentions.tables for word in context.nouns(table)}
    verbs = said - nouns or said
    alike = same_events(verbs)
    spoken = phrases_in(tuple(token.root for token in clause.tokens[indexes[0] :]), 2)
    phrasal = (each for each in spoken if len(each) == 2 and each[0] in verbs)
    alike |= {other[0] for each in phrasal for other in synonym_roots(each) if len(other) == 1}
    subject = {t for each in mentions.things if each.end == indexes[0] for t in each.tables}
    scores: dict[ColumnKey, float] = {}
    for relation_id in nearby(context.project, context.effects.relations):
        read = relation_id in context.effects.relations
        named = relation_id in mentions.tables
        for column in filter(is_temporal, context.project.relations[relation_id].columns):
            name = set(content(column.name))
            described = set(content(_WHEN_EMPTY.sub("", column.description))) - context.nouns(
                relation_id
            )
            score = 4 if verbs & name else 3 if verbs & described else 0
            score = score or (
                2 if alike & name else 2 if alike & described and not verbs & nouns else 0
            )
            # Only a particle tells `check_in` from `check_out`.
            score += bool(score) and _has_particle(column.name, clause)
            # In "credits issued in May", it is the credits that are issued.
            score += 2 * (bool(score) and read and relation_id in subject)
            if (read or (named and score > 2 - firm) or (firm and score > 3)) and score:
                scores[relation_id, column.name] = score + named + read / 2
            elif read and named and firm:
                scores[relation_id, column.name] = 1 + bool(name & context.nouns(relation_id)) / 2
    top = max(scores.values(), default=0)
    found = [key for key, score in scores.items() if score == top]
    if top < 2 and (
        len(found) > 1 or (not any(key in context.filtered for key in found) and len(scores) > 1)
    ):
        return []
    if top < 2:
        return found
    # A loose synonym does not outvote the column that the SQL uses.
    return found + [
        key for key, score in scores.items() if key in context.filtered and score >= top - 0.5
    ]


def _has_particle(name: str, clause: Clause) -> bool:
    pairs = pairwise(roots(name))
    said = set(pairwise(token.root for token in clause.tokens))
    return any(pair[1] in _PARTICLES and pair in said for pair in pairs)


def speaks_of_dating(clause: Clause) -> bool:
    """As "the month is decided by" does, and a "not by ..." that follows it."""
    clauses = [clause, clause.previous] if clause.previous and clause.denied else [clause]
    return any(
        (
            each.says("period|month|quarter|year|dated|dates?|timing")
            and each.says("by|based on|basis|follows?|refers? to|is that of")
        )
        or each.says("recogni[sz]ed (?:on|at)")
        for each in clauses
    )
