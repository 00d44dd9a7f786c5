"""Read an answer's sentences into claims. Nothing here sees the query."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from ledgerbench_adapter.english.nouns import is_participle
from ledgerbench_adapter.english.words import FUNCTION_WORDS, root, root_set
from ledgerbench_adapter.grading.faithfulness.claims import (
    Assertion,
    Clarity,
    Columns,
    CountsOnce,
    Covers,
    Currency,
    Deducts,
    Limit,
    Method,
    Narrows,
    Quoted,
    Reading,
    Rows,
    RowSet,
    Stance,
    Unfiltered,
    Uses,
)
from ledgerbench_adapter.grading.faithfulness.phrases import AUXILIARIES, Phrase, Verb, phrases_of
from ledgerbench_adapter.grading.faithfulness.tokens import Token, tokenize
from ledgerbench_adapter.grading.faithfulness.vocabulary import Thing, Vocabulary, phrase_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey

# A phrase with any other word that was not read may mean more than the reader saw.
_HARMLESS = root_set(
    """
    a an the this these those it its they them their there here i we my our is are was were be been
    being do does did have has had of in on at to for from by with as or and that all any both
    every each also too still then therefore anything everything one ones s figure total number
    result answer query calculation analysis row record account user amount value status flag
    flagged marked entirely completely altogether explicitly deliberately apply applied made use
    used using based period range window date dated day month quarter year calendar inclusive
    between through during expressed reported shown converted towards whose who where assigned
    attributed allocated bucketed recognised measured taken go goes later well select selects
    money being chose decided identified beforehand whole stated via lasting divided
    multiplied numerator denominator consideration fyi
    """
)
_BOTH_SIDES = re.compile(r"\b(?:(?:from|on|in|to) both|numerator , (?:the )?denominator|alike)\b")
_DATE_WORDS = root_set("date day time timestamp month")
_ROWS_WITH_NONE = re.compile(r"\b(?:(?:with|have|has|had) no|(?<!^)without(?: any)?)$")
_TOTAL = r"\b(?:total|sum)\b"
_POOLS = re.compile(
    rf"(?:divid\w+|ratio of).*{_TOTAL}.* (?:by|to) .*{_TOTAL}|{_TOTAL}.* (?:divided by|over) "
    rf"(?:\w+ ){{0,2}}{_TOTAL}|ratio of (?:the )?(?:two )?(?:totals|sums)"
)
_ROW_BY_ROW = re.compile(r"\b(?:each|every|averag(?:ed|ing)|mean|average (?:of|across|over))\b")
_PROPER_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{2,}\b")
_NARROWING = ("restrict", "limit", "confin", "narrow", "scop", "filter")
_PEOPLE = ("anyone", "anybody", "everyone", "those", "people")
# With one of these, the period, the source or the size of the result may be all that is meant.
_OF_THE_FRAME = root_set(
    """
    day week month quarter year period range window date time earlier later prior previous future
    subsequent outside other else rest top bottom highest lowest table column field duplicate
    model metric definition
    """
)
_FROM = ("from", "uses", "used", "using")
_ALSO = ("also", "too", "still", "both", "alike", "as well as", "well")
_OTHER_SIDE = {"after": "until", "before": "since"}
_OPPOSITE: dict[Stance, Stance] = {"kept": "dropped", "dropped": "kept", "only": "kept"}


def read(sentences: Sequence[str], question: str, vocabulary: Vocabulary) -> list[list[Reading]]:
    """The claims of each sentence. One may lean on the one before: "Voids do not."

    "Drafts and voids are left out, by due date" gives `Rows("dropped", ...)` and `Uses(...)`.
    """
    tokenized = [tokenize(each, vocabulary) for each in (question, *sentences)]
    tokens = [token for text in tokenized for sentence in text for token in sentence]
    spoken_of = frozenset(thing.column for each in tokens for thing in each.things)
    reader = _Reader(vocabulary, question, spoken_of, " ".join(sentences))
    return [
        [reading for each in text for phrase in phrases_of(each) for reading in reader.read(phrase)]
        for text in tokenized[1:]
    ]


class _Reader:
    def __init__(
        self, vocabulary: Vocabulary, question: str, spoken_of: Columns, text: str
    ) -> None:
        self._vocabulary, self._spoken_of, self._text = vocabulary, spoken_of, text
        self._harmless = _HARMLESS | set(phrase_of(question))
        self._last: Stance | None = None
        """What the last phrase did to its rows."""

    def read(self, phrase: Phrase) -> list[Reading]:
        if self._is_about_another(phrase):
            return []
        dates = {n: each for n in range(len(phrase.tokens)) if (each := _dates_at(phrase, n))}
        found = [
            *self._rows(phrase, set(dates)),
            *self._filters(phrase),
            *self._times(phrase, dates),
            *self._measures(phrase, set(dates)),
            *self._methods(phrase),
        ]
        # "An actual reading" is `read_type` 'actual', in the column's own words.
        own = {root("table")} if phrase.says(*_FROM) else set()
        own |= self._vocabulary.words_of(each for e in phrase.tokens for each in e.things)
        unread = tuple(e.text for e in self._unread(phrase.clause) if root(e.text) not in own)
        said = _text(phrase.tokens)
        everywhere = bool(_BOTH_SIDES.search(said)) or (
            said[:5] == "both " and phrase.has("period")
        )
        readings = [
            Reading(claim, _loose(clarity) if phrase.opener == "(" else clarity, unread, everywhere)
            for claim, clarity in found
        ]
        is_read = any(isinstance(claim, Rows | Quoted | Limit | Unfiltered) for claim, _ in found)
        if not is_read and (narrows := self._narrows(phrase)):
            readings.append(Reading(narrows, "clear"))
        return readings

    def _narrows(self, phrase: Phrase) -> Narrows | None:
        """What "I limited this to X" and "Xs that ... are left out" say, whatever X is."""
        tokens = phrase.tokens
        at = next((n for n, e in enumerate(tokens) if e.kind in ("drop", "only")), None)
        if at is None or phrase.has("snapshot", "once", "currency", "as_it_is", "except"):
            return None
        verb, is_ours = tokens[at], phrase.text_at(at - 1) in ("i", "we")
        is_passive = at == 0 or phrase.text_at(at - 1) in AUXILIARIES
        rows = tokens[at + 1 :] if is_ours or verb.kind == "only" or not at else tokens[:at]
        periods = [each.value for each in rows if each.kind == "period"]
        # Rows that lack something may add nothing anyway, and a period is denied by dropping it.
        is_turned = any(each.kind == "not" for each in rows)
        is_vague = is_turned != bool(periods and verb.kind == "drop") or phrase.text_at(0) == "no"
        unread = self._unread(rows)
        is_framed = any(root(each.text) in _OF_THE_FRAME for each in rows if each.kind == "word")
        if not (is_ours or is_passive) or is_vague or is_framed or phrase.opener == "(":
            return None
        if verb.kind == "only":
            proper = {each.lower() for each in _PROPER_NAME.findall(self._text)}
            is_plain = is_ours and len(unread) <= 2
            names = tuple(each.text for each in unread if each.text in proper and is_plain)
            # "Coverage is limited to" is a remark on the data.
            if self._unread(tokens[:at]):
                return None
            is_said = unread and verb.text.startswith(_NARROWING) and not periods
            return Narrows(frozenset(), None, names) if is_said else None
        head = _head(rows)
        tables = frozenset(e.column[0] for e in (*head.of("table"), *head.of("date")))
        is_some = unread or sum(bool(each.things) for each in rows) > 1
        are_rows = tables or head.text in _PEOPLE
        return Narrows(tables, next(iter(periods), None), ()) if are_rows and is_some else None

    def _unread(self, tokens: Sequence[Token]) -> list[Token]:
        kinds = ("word", "remark")
        return [e for e in tokens if e.kind in kinds and root(e.text) not in self._harmless]

    def _is_about_another(self, phrase: Phrase) -> bool:
        """As "the weekly report leaves out voids" is."""
        for place, token in enumerate(phrase.tokens):
            if token.kind in ("drop", "keep", "count") and token.text.split()[0].endswith("s"):
                subject = phrase.tokens[:place]
                is_ours = phrase.says("this", "my", "our", "definition", "rulebook", "metric")
                is_active = phrase.text_at(place + 1) not in ("", "as", "once", "in")
                has_rows = any(each.of("rows") or each.kind == "not" for each in subject)
                return bool(self._unread(subject)) and is_active and not (is_ours or has_rows)
        return False

    def _stance(self, phrase: Phrase, verb: Verb) -> tuple[Stance, Clarity]:
        stances: dict[str, Stance] = {"drop": "dropped", "deduct": "dropped", "only": "only"}
        stances |= {"except": "dropped", "contrast": "dropped", "filter": "dropped"}
        stance = stances.get(verb.kind, "kept")
        is_clear = verb.kind in ("drop", "keep", "count", "only", "except", "including")
        if verb.kind == "filter" and not verb.negated:
            return "only", "hinted"
        if verb.kind in ("including", "except", "contrast") and self._drops_the_rest(phrase):
            # "All but voids are dropped" keeps only voids.
            is_all_but = verb.kind == "except" and phrase.has("drop") and phrase.says("all", "any")
            stance, is_clear = "only" if is_all_but else _OPPOSITE[stance], False
        if not verb.kind and _is_elliptic(phrase) and (self._last or phrase.says("too")):
            stance = "dropped" if self._last == "dropped" else "kept"
        elif not verb.kind and not verb.negated:
            return "only", "hinted"
        elif not verb.kind:
            # "No voids" drops them, but "voids are not treated differently" does not.
            if self._unread(phrase.tokens) and phrase.tokens[0].kind != "not":
                return "only", "hinted"
            is_clear = phrase.text_at(0) == "no"
        # "Voids contribute nothing" may be true of their amounts, with no filter at all.
        is_clear &= not verb.text.startswith("contribut")
        return _OPPOSITE[stance] if verb.negated else stance, "clear" if is_clear else "loose"

    def _drops_the_rest(self, phrase: Phrase) -> bool:
        """As "staff are left out, including temps" does before it comes to temps."""
        if phrase.says("excluding", "without"):
            return False
        if phrase.tokens[0].kind in ("including", "except"):
            before = takewhile(lambda each: each is not phrase.tokens[0], phrase.clause)
            return self._last == "dropped" and any(each.kind == "drop" for each in before)
        verbs = (n for n, each in enumerate(phrase.tokens) if each.kind == "drop")
        return any(not phrase.verb_for(n + 1).negated and not phrase.has("not") for n in verbs)

    def _rows(self, phrase: Phrase, dates: set[int]) -> Iterator[tuple[Assertion | None, Clarity]]:
        named: dict[tuple[Stance, Clarity, Columns, bool], list[tuple[RowSet, ...]]] = {}
        last = _stance_of(phrase)
        places = [n for n in range(len(phrase.tokens)) if n not in dates and _names_rows(phrase, n)]
        for place in places:
            token, verb = phrase.tokens[place], phrase.verb_for(place)
            stance, clarity = self._stance(phrase, verb)
            if token.kind == "condition":
                yield _quoted(token, stance, clarity, phrase, self._last)
                continue
            things = _of_the_table_beside(token.of("rows"), phrase, place)
            if verb.kind in ("deduct", "gross") and verb.negated != (verb.kind == "gross"):
                # Rows that are not subtracted may be counted, or left alone.
                yield Deducts(_columns(things), denied=True), "loose"
                states = [e.rows for e in things if e.rows and is_participle(e.spelling.lower())]
                yield from ((Rows("kept", (each,)), "hinted") for each in states[:1])
                continue
            inverted = phrase.is_inverted(place)
            # "The region is North" states a filter, with no need of a verb.
            named_before = phrase.tokens[max(0, place - 2)].of("category")
            if clarity == "hinted" and _columns(named_before) & _columns(things):
                clarity = "clear" if phrase.text_at(place - 1) == "is" else clarity
            if inverted and verb.kind in ("", "count", "keep") and not phrase.says(*_ALSO):
                stance, clarity = ("dropped" if verb.negated else "only"), "loose"
            clarity = _sure(things) if clarity == "clear" else clarity
            clarity = _narrowed(clarity, stance, phrase, place)
            sets = tuple(each.rows for each in things if each.rows)
            columns = frozenset(each.column for each in sets)
            named.setdefault((stance, clarity, columns, inverted), []).append(sets)
            # "I counted paid bills" rather suggests that others were not.
            if stance == "kept" and verb.kind == "count" and not phrase.says(*_ALSO):
                named.setdefault(("only", "hinted", columns, inverted), []).append(sets)
            last = stance if clarity != "hinted" else last
        for (stance, clarity, columns, inverted), names in named.items():
            # Neither "A or B", of two columns, nor "A and non-A" keeps only A.
            others = [key for key in named if key[2:] != (columns, inverted)]
            is_either = phrase.says("or") and (others or len(columns) > 1)
            if stance == "only" and (is_either or any(key[2] == columns for key in others)):
                stance, clarity = "kept", "loose"
            yield from ((Rows(stance, sets), clarity) for sets in _joined(names, stance, inverted))
        if not places and (unknown := self._filters_the_unknown(phrase)):
            yield None, unknown
        self._last = last or self._last

    def _filters_the_unknown(self, phrase: Phrase) -> Clarity | None:
        """As "brokered loans are excluded" does, where nothing is called brokered."""
        unread = self._unread(phrase.tokens)
        if not unread or phrase.has("limit", "period", "not", "snapshot", "once", "currency"):
            return None
        place = phrase.tokens.index(unread[0])
        verb, following = phrase.verb_for(place), phrase.tokens[place + 1 : place + 2]
        if verb.kind not in ("drop", "only"):
            return None
        return "loose" if len(unread) == 1 and any(e.of("table") for e in following) else "hinted"

    def _filters(self, phrase: Phrase) -> Iterator[tuple[Assertion, Clarity]]:
        is_open = not phrase.has("except", "only") and not phrase.says("other", "further", "else")
        for place, token in enumerate(phrase.tokens):
            if token.kind == "limit":
                stance, clarity = self._stance(phrase, phrase.verb_for(place))
                limit = token.value
                if stance == "dropped":
                    limit = replace(
                        limit, keeps_above=not limit.keeps_above, keeps_equal=not limit.keeps_equal
                    )
                if stance != "kept" or phrase.verb_for(place).kind == "count":
                    yield limit, clarity
            if (tables := token.of("table")) and _keeps_those_without(phrase, place):
                none = tuple(RowSet(each.column, frozenset({False})) for each in tables)
                yield Rows("kept", none), "loose"
            if not (things := token.of("category")) or token.kind != "name":
                continue
            verb, columns = phrase.verb_for(place), _columns(things)
            lead = {phrase.text_at(place - 1), phrase.text_at(place - 2)}
            is_all = lead & {"all", "any", "every", "both"} and _stance_of(phrase) != "dropped"
            is_free = verb.kind == "any" or (verb.kind in ("filter", "drop") and verb.negated)
            if (is_all or is_free) and is_open and not any(e.of("rows") for e in phrase.tokens):
                yield Unfiltered(columns), "loose" if "with" in lead else _sure(things)
            elif any(each.kind == "group" for each in phrase.tokens[:place]):
                yield Uses("group", columns, phrase.has("not")), _sure(things)
        names = any(each.things or each.kind == "period" for each in phrase.tokens)
        names |= phrase.says("date", "time", "period")
        if is_open and not names and phrase.has("drop", "filter") and phrase.says("no", "nothing"):
            clarity = "loose" if self._unread(phrase.tokens) else "clear"
            yield Unfiltered(besides=self._spoken_of), clarity

    def _times(
        self, phrase: Phrase, dates: dict[int, list[Thing]]
    ) -> Iterator[tuple[Assertion, Clarity]]:
        for place, token in enumerate(phrase.tokens):
            if token.kind == "period" and not _is_denied(phrase, place):
                # "Demand peaks in August" has a period, and no word of the query.
                is_remark = self._unread(phrase.tokens) and not phrase.has("count", "only", "keep")
                yield Covers(token.value), "loose" if is_remark else "clear"
                if part := _part_played(phrase, place):
                    yield Covers(token.value, part), "loose"
            elif token.kind == "period" and token.value.kind in _OTHER_SIDE:
                # "Nothing after May is included" tells where the period ends.
                yield Covers(replace(token.value, kind=_OTHER_SIDE[token.value.kind])), "loose"
            elif token.kind == "beginning":
                yield Covers(None), "loose"
            elif place in dates:
                is_by = phrase.says("by", "on", "use", "uses", "used", "using")
                clarity = _sure(dates[place]) if is_by and not phrase.has("period") else "loose"
                denied = _is_denied(phrase, place) or phrase.verb_for(place).kind == "any"
                yield Uses("date_column", _columns(dates[place]), denied), clarity
        # In "refunds count on the day that they were issued", the date is the subject's own.
        subject = phrase.tokens[0].of("table")
        if subject and not dates and _opens_a_time(phrase, len(phrase.tokens)):
            columns = self._vocabulary.dates_of(subject[0].column[0])
            if not phrase.has("not", "any"):
                yield Uses("date_column", columns), "loose"

    def _measures(self, phrase: Phrase, dates: set[int]) -> Iterator[tuple[Assertion, Clarity]]:
        for place, token in phrase.meaningful():
            amounts, tables = token.of("amount"), token.of("table")
            verb = phrase.verb_for(place)
            if token.kind == "currency" and not _is_denied(phrase, place):
                if not _names_rows(phrase, place) and not phrase.has("own_currency"):
                    is_in = phrase.text_at(place - 1) in ("in", "to")
                    yield Currency(token.value), "clear" if is_in else "loose"
            elif token.kind == "scale":
                yield token.value, "clear" if not phrase.has("not") else "hinted"
            elif token.kind == "own_currency" and not phrase.has("zone"):
                if not _is_denied(phrase, place):
                    yield Currency(None), "loose"
            elif token.kind != "name" or place in dates or not (amounts or tables):
                continue
            elif verb.kind in ("deduct", "gross"):
                denied = verb.negated != (verb.kind == "gross")
                is_clear = tables and verb.text not in ("after", "before")
                clarity = _sure(tables) if is_clear and phrase.text_at(place + 1) == "" else "loose"
                clarity = "clear" if not denied and _is_taken_off(phrase, place) else clarity
                yield Deducts(_columns(amounts + tables), denied), clarity
            elif amounts and not (tables and (not token.value or phrase.says("table"))):
                is_taken = phrase.has("sum", "avg") or phrase.says("uses", "used", "using")
                is_taken |= place == 1 and phrase.text_at(0) == "from"
                clarity = "clear" if is_taken and token.value and len(amounts) == 1 else "loose"
                yield Uses("measure", _columns(amounts), _is_denied(phrase, place)), clarity
            elif (token.value or phrase.text_at(place + 1) == "table") and phrase.says(*_FROM):
                yield Uses("table", _columns(tables), _is_denied(phrase, place)), "clear"

    def _methods(self, phrase: Phrase) -> Iterator[tuple[Assertion, Clarity]]:
        is_pooled = _POOLS.search(_text(phrase.tokens)) and not phrase.has("not", "contrast")
        if is_pooled and not _ROW_BY_ROW.search(self._text.lower()):
            yield Method("pooled"), "loose"
        for place, token in phrase.meaningful():
            denied = _is_denied(phrase, place)
            if token.kind in ("avg", "median"):
                is_label = denied or set(phrase_of(token.text)) <= self._harmless
                yield Method(token.kind, denied), "loose" if is_label else "clear"
            elif token.kind in ("snapshot", "as_it_was", "as_it_is", "zone"):
                yield Method(token.kind, denied), "loose"
            elif token.kind == "sum" and denied and phrase.says("across", "over"):
                yield Method("snapshot"), "loose"
            elif token.kind == "sum" and not denied:
                yield Method("sum"), "hinted"
            elif token.kind == ("twice" if denied else "once"):
                is_named = any(each.of("table") for each in phrase.tokens[place + 1 : place + 2])
                is_clear = is_named and token.text in ("distinct", "unique") and not denied
                yield CountsOnce(self._counted(phrase, place)), "clear" if is_clear else "loose"
            elif tables := token.of("table"):
                lead = f"{phrase.text_at(place - 2)} {phrase.text_at(place - 1)}"
                if lead in ("these are", "number of", "i counted") and not denied:
                    yield Uses("count", _columns(tables)), "hinted"

    def _counted(self, phrase: Phrase, place: int) -> str | None:
        """What is counted once: the table after "distinct" or "each", or else the subject."""
        tables = [(n, e.column[0]) for n, t in enumerate(phrase.tokens) for e in t.of("table")]
        for at, relation in tables:
            if at == place + 1 or phrase.text_at(at - 1) in ("each", "per"):
                return relation
        return next((each for at, each in tables if at < 2), self._vocabulary.unit)


def _names_rows(phrase: Phrase, place: int) -> bool:
    token = phrase.tokens[place]
    if token.kind == "currency":
        following = phrase.tokens[place + 1 : place + 2]
        is_chosen = phrase.text_at(place - 2) in ("billed", "invoiced", "paid", "priced")
        is_a_kind = any(each.of("table") for each in following) or (
            is_chosen and phrase.has("only")
        )
        return bool(token.things) and is_a_kind
    return token.kind == "condition" or bool(token.of("rows"))


def _text(tokens: Sequence[Token]) -> str:
    return " ".join(each.text for each in tokens)


def _head(tokens: Sequence[Token]) -> Token:
    """What a phrase is about: "fees" in "the loan fees waived by staff", and not loans."""
    head = Token("word", "")
    for each in tokens:
        is_a_noun = each.kind == "name" or (
            each.kind == "word" and root(each.text) not in FUNCTION_WORDS
        )
        if each.text in _PEOPLE or (is_a_noun and not is_participle(each.text)):
            head = each
        elif head.text:
            break
    return head


def _keeps_those_without(phrase: Phrase, place: int) -> bool:
    """As "including members that have no loans" does."""
    lack = _ROWS_WITH_NONE.search(_text(phrase.tokens[:place]))
    if not lack or not phrase.has("including", "keep", "count"):
        return False
    against = ("not", "drop", "except", "only", "contrast")
    is_dropping = any(each.kind == "drop" for each in phrase.clause)
    return sum(each.kind in against for each in phrase.tokens) == 1 and not is_dropping


def _part_played(phrase: Phrase, place: int) -> Literal["", "base", "inside"]:
    """By the period at `place`, in "with May as the base" and in "31 May is included"."""
    before, after = _text(phrase.tokens[:place]), _text(phrase.tokens[place + 1 :])
    if before.endswith("divided by") or re.match("(?:as|is) the (?:base|denominator)$", after):
        return "base"
    is_kept = re.fullmatch("(?:is|was) (?:fully )?(?:included|counted)(?: in full)?", after)
    is_its_subject = is_kept and re.fullmatch("(?:(?:all|the whole) of)?", before)
    return "inside" if is_its_subject or re.search("includ\\w+(?: all of)?$", before) else ""


def _is_taken_off(phrase: Phrase, place: int) -> bool:
    """Here and in whole, unlike what it is taken from, or some kind of it."""
    is_a_kind = place > 0 and _names_rows(phrase, place - 1)
    is_said = phrase.says("deducted", "subtracted") and not phrase.says("later")
    return is_said and phrase.text_at(place - 1) != "from" and not is_a_kind


def _narrowed(clarity: Clarity, stance: Stance, phrase: Phrase, place: int) -> Clarity:
    """In "void paper bills are dropped", neither all voids nor all paper bills need be."""
    marks = [n for n, each in enumerate(phrase.tokens) if each.text in (",", "or", "nor")]
    start = max((n for n in marks if n < place), default=0)
    end = min((n for n in marks if n > place), default=len(phrase.tokens))
    item = [each for n, each in enumerate(phrase.tokens[start:end], start) if n != place]
    own = _columns(phrase.tokens[place].of("rows"))
    kinds = any(each.kind == "limit" or _columns(each.of("rows")) - own for each in item)
    # "Failed to settle" does not name the settled.
    if phrase.text_at(place - 1) == "to" and phrase.text_at(place - 2).startswith(("fail", "yet")):
        return "hinted"
    if kinds and stance == "dropped" and phrase.verb_for(place).kind in ("drop", "keep", "count"):
        return "hinted"
    verb = phrase.verb_for(place)
    has_a_condition = phrase.text_at(place - 1) == "as" or (
        any(e.kind == "period" or (e.of("amount") and not e.of("table")) for e in item)
        or (kinds and stance != "only")
        or (phrase.has("except") and verb.kind != "except")
        or (phrase.has("not") and not verb.negated)
        or (phrase.says("no") and phrase.text_at(0) != "no")
    )
    return _loose(clarity) if has_a_condition else clarity


def _loose(clarity: Clarity) -> Clarity:
    return "loose" if clarity == "clear" else clarity


def _of_the_table_beside(things: list[Thing], phrase: Phrase, place: int) -> list[Thing]:
    beside = {
        e.column[0] for each in phrase.tokens[place + 1 : place + 2] for e in each.of("table")
    }
    return [each for each in things if each.column[0] in beside] or things


def _joined(
    names: list[tuple[RowSet, ...]], stance: Stance, inverted: bool
) -> Iterator[tuple[RowSet, ...]]:
    """ "Only A and B" is one claim, whereas "A and B are dropped" is two."""
    if inverted:
        names = [tuple(replace(e, complement=not e.complement) for e in sets) for sets in names]
    if stance != "only" and not inverted:
        yield from names
        return
    values: dict[tuple[ColumnKey, bool], frozenset[object]] = {}
    for each in (each for sets in names for each in sets):
        key = each.column, each.complement
        values[key] = values.get(key, frozenset()) | each.values
    yield tuple(RowSet(column, held, other) for (column, other), held in values.items())


def _quoted(
    token: Token, stance: Stance, clarity: Clarity, phrase: Phrase, last: Stance | None
) -> tuple[Assertion, Clarity]:
    """Beside a verb, a condition may be the filter itself or the rows that it speaks of."""
    if phrase.has("not"):
        return Quoted(("kept", "dropped"), token.value), "loose"
    if phrase.opener == "(" or phrase.says("or", "those"):
        return Quoted(
            ("only", "dropped" if last != "kept" else "kept", stance), token.value
        ), "loose"
    if stance != "only":
        return Quoted(("only", stance), token.value), clarity
    return Quoted(("only",), token.value), "clear"


def _dates_at(phrase: Phrase, place: int) -> list[Thing]:
    """The date columns that a name stands for: "paid" is one in "paid date" and "paid in May"."""
    token = phrase.tokens[place]
    things, rest = token.of("date"), phrase.tokens[place + 1 : place + 4]
    if token.kind != "name" or not things:
        return []
    if token.value or (rest and rest[0].kind == "word" and root(rest[0].text) in _DATE_WORDS):
        return things
    before = [root(each.text) for each in phrase.tokens[max(0, place - 3) : place]]
    is_its_date = "of" in before and bool(_DATE_WORDS.intersection(before[: before.index("of")]))
    is_made = _opens_a_time(phrase, place) and any(each.text == "made" for each in rest)
    if is_its_date or token.of("table"):
        return things if is_its_date or is_made else []
    period = next((n for n, each in enumerate(rest) if each.kind == "period"), None)
    is_dated = period is not None and not any(each.things for each in rest[:period])
    return things if is_dated or _opens_a_time(phrase, place) else []


def _opens_a_time(phrase: Phrase, place: int) -> bool:
    """Whether "when it was" or "the day that they were" comes before `place`."""
    said = [each.text for each in phrase.tokens[:place]]
    opens = (n for n, word in enumerate(said) if word.startswith("when") or word in ("day", "date"))
    return any(
        said[n].startswith("when") or {"they", "it", "the", "a", "each"} & {*said[n + 1 : n + 3]}
        for n in opens
    )


def _is_denied(phrase: Phrase, place: int) -> bool:
    """Whether the phrase names the thing only to say that it is not used."""
    # What stands beyond a comma, or before a kind of row, is about something else.
    stops = [n for n, each in enumerate(phrase.tokens) if each.kind == "mark" or each.of("rows")]
    start = max((n + 1 for n in stops if n < place), default=0)
    near = Phrase(phrase.tokens[start : min((n for n in stops if n > place), default=None)])
    verb = near.verb_for(place - start)
    return verb.negated != (verb.kind in ("drop", "except", "contrast"))


def _stance_of(phrase: Phrase) -> Stance | None:
    """Of a phrase as a whole, for a later one that leaves its verb out."""
    if phrase.has("drop", "keep", "count"):
        is_denied = phrase.has("not") and not phrase.says("with")
        return "dropped" if phrase.has("drop") != is_denied else "kept"
    return None


def _is_elliptic(phrase: Phrase) -> bool:
    """As "voids do not", "so are voids", "voids too" and "but not voids" are."""
    words = [each.text for each in phrase.tokens if each.kind != "name" and each.text != ","]
    is_bare = set(words) <= {*AUXILIARIES, *_ALSO, "not", "as", "the", "ones", "accounts"}
    leans = set(words) & {*AUXILIARIES, *_ALSO} or phrase.opener == "but"
    ends_short = not phrase.tokens[-1].of("rows") or phrase.opener in ("but", "so")
    return is_bare and bool(leans) and ends_short


def _columns(things: Sequence[Thing]) -> Columns:
    return frozenset(each.column for each in things)


def _sure(things: Sequence[Thing]) -> Clarity:
    return "clear" if all(each.exact for each in things) else "loose"
