"""The words that can stand for a project's tables, columns and kinds of row."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from babel import Locale

from ledgerbench_adapter.english.currencies import CURRENCY_CODES
from ledgerbench_adapter.english.nouns import humanise, is_participle, noun_of, plural
from ledgerbench_adapter.english.sentences import NEGATOR, sentences
from ledgerbench_adapter.english.synonyms import is_listed, spelt_synonyms
from ledgerbench_adapter.english.words import (
    GENERAL_WORDS,
    HOUSEKEEPING_WORDS,
    Phrase,
    root,
    root_set,
)
from ledgerbench_adapter.grading.faithfulness.claims import RowSet
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import TIME_WORDS, is_identifier
from ledgerbench_adapter.sql.effects.filters import column_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey

Kind = Literal["rows", "category", "date", "amount", "table"]
LONGEST_NAME = 5
UNSAID = frozenset({"a", "an", "the", "their", "its", "his", "her", "our"})
"""Words that may stand inside a name: "changed their mind" is `changed_mind`."""

_FLAG_PARTS = root_set("is has was can flag flg ind indicator yn")
_DATE_PARTS = root_set(" ".join((*TIME_WORDS, "local")))
_LABEL_PARTS = root_set("code cd name nm desc label")
_AMOUNT_PARTS = root_set("amount amt value")
_UNITS = root_set("cents pence minor local in")
_ONE_ROW_PER = re.compile(r"\b(?:row|record) (?:per|for each) ((?:\w+ ?){1,2})(?:[.,;(]|$)", re.I)
_IS_FALSE = re.compile(rf"\b(?:false|n|0|otherwise|unless|{NEGATOR})\b")
_LEAD_IN = re.compile(
    r"^(?:true|false|[yn10])(?: ?[=:] ?| (?:for|if|when|once|means) )(?:(?:the )?\w+ (?:is|was) )?"
)
_DESCRIBED_CODE = re.compile(r"(?:^|[,;:.] )([A-Z][A-Z\d]{1,5})(?= ?[=(]| [a-z])")
_MEANS = r"(?: (?:is|means|for|stands for|if|when|marks) | ?[=:(] ?| - | )"
_GLOSS = r"([\w' -]{2,40}?)(?=[,.;()]| and | or |$)"
_COUNTRIES = Locale("en").territories
_MAX_DESCRIBED_VALUES = 40
# The words of a longer description are not each a name for the flag.
_MAX_MEANINGS = 4


@dataclass(frozen=True)
class Thing:
    kind: Kind
    column: ColumnKey
    """A table has no column name."""
    rows: RowSet | None = None
    exact: bool = True
    """False for a synonym, a part of a name, or a word of a description."""
    spelling: str = ""


class Vocabulary:
    """The things in reach of some queries."""

    def __init__(
        self,
        project: Project,
        read: frozenset[str],
        compared: Mapping[ColumnKey, Sequence[Any]],
        unit: str | None = None,
    ) -> None:
        """`read` are the relations in play, and `compared` the values that columns are tested
        against. `unit` is the relation whose rows the question counts."""
        self.project, self.unit = project, unit
        self._read, self._compared = read, compared
        self._names: dict[Phrase, list[Thing]] = {}
        self._found: dict[tuple[str, ...], tuple[Thing, ...]] = {}
        self._identifiers: dict[str, list[Thing]] = {}
        self.codes: dict[str, list[Thing]] = {}
        """Values such as `NYC`, which mean something only in capitals."""
        for relation in _with_neighbours(project, read):
            self._add(_relation_names(relation, project))
            self._identify(relation.identifier.lower(), Thing("table", (relation.id, "")))
            for column in relation.columns:
                self._identify(column.name, _itself((relation.id, column.name), column))
        for key, values in compared.items():
            self._add(_compared_names(key, column_of(project, key), values))

    def _identify(self, name: str, thing: Thing) -> None:
        self._identifiers.setdefault(name, []).append(thing)

    def _add(self, names: Iterable[tuple[Phrase, Thing]]) -> None:
        for phrase, thing in names:
            if thing.spelling.isupper() and thing.exact:
                self.codes.setdefault(thing.spelling, []).append(thing)
            if phrase and not (thing.spelling.isupper() and len(thing.spelling) < 3):
                self._names.setdefault(phrase, []).append(thing)

    def identified(self, name: str) -> tuple[Thing, ...]:
        """What `fee` or `loans.fee` stands for."""
        *tables, last = name.lower().split(".")
        things = self._identifiers.get(last, [])
        owners = {each.column[0] for table in tables for each in self._identifiers.get(table, ())}
        return self.nearest([each for each in things if each.column[0] in owners] or things)

    def named(self, words: Sequence[str]) -> tuple[Thing, ...]:
        """What a run of lower-case words may stand for."""
        if (run := tuple(words)) not in self._found:
            self._found[run] = self._look_up(run)
        return self._found[run]

    def _look_up(self, words: Sequence[str]) -> tuple[Thing, ...]:
        said = " ".join(words)
        things = self._names.get(tuple(root(each) for each in words if each not in UNSAID), [])
        things = things + [each for each in self._abbreviated(words) if each not in things]
        if not things:
            return ()
        # A guess at a kind of row matters only where one of the queries tests its column.
        things = [e for e in things if e.exact or e.kind != "rows" or e.column in self._compared]
        # "Bookings" are a table's rows and "booked" is a status, though they share a root.
        spelt = [each for each in things if said in _forms(each.spelling)]
        if any(each.kind != "rows" and each.exact for each in spelt):
            things = [each for each in things if each.kind != "rows" or each in spelt]
        elif any(each.kind == "rows" and each.exact for each in things):
            is_doubtful = not spelt and any(each.kind == "amount" for each in things)
            things = [
                replace(each, exact=False) if is_doubtful and each.kind == "rows" else each
                for each in things
                if each.kind in ("rows", "date")
            ]
        # Whether a date is meant depends on the words around it, so dates compete apart.
        sure = {each.kind == "date" for each in things if each.exact}
        # "District" is the tested `outage_district`, though another table has a `district`.
        tested = [e for e in things if e.kind == "category" and e.column in self._compared]
        tested = [] if any(each.exact for each in tested) else tested
        things = [e for e in things if e.exact or e in tested or (e.kind == "date") not in sure]
        if any(each.kind == "table" for each in things):
            things = [each for each in things if each.kind != "rows" or each.exact]
        return self.nearest(things)

    def nearest(self, things: Sequence[Thing]) -> tuple[Thing, ...]:
        """Of each kind, those that the queries test or else read, before their neighbours'."""

        def distance(thing: Thing) -> int:
            tested = thing.kind in ("rows", "category") and thing.column in self._compared
            return 0 if tested else 1 if thing.column[0] in self._read else 2

        best = {each.kind: distance(each) for each in sorted(things, key=distance, reverse=True)}
        return tuple(dict.fromkeys(e for e in things if distance(e) == best[e.kind]))

    def words_of(self, things: Iterable[Thing]) -> set[str]:
        """The project's own words for these things, and for the rows and amounts in play."""
        columns = [column_of(self.project, each.column) for each in things if each.column[1]]
        texts = [text for each in columns for text in (each.name, _opening(each.description))]
        return {word for text in texts for word in phrase_of(text)} | self._words_in_play

    @cached_property
    def _words_in_play(self) -> set[str]:
        read = [self.project.relations[e] for e in self._read if e in self.project.relations]
        texts = [noun for each in read for noun in _ONE_ROW_PER.findall(each.description)]
        texts += [column.name for each in read for column in each.columns if column.is_numeric]
        return {word for text in texts for word in phrase_of(text)}

    def dates_of(self, relation: str) -> frozenset[ColumnKey]:
        columns = self.project.relations[relation].columns
        return frozenset((relation, each.name) for each in columns if each.is_temporal)

    def _abbreviated(self, words: Sequence[str]) -> list[Thing]:
        """What the words name in short: a code, or a column such as `dlv_dt`."""
        codes = _abbreviations(" ".join(words), tuple(self.codes))
        coded = [each for code in codes for each in self.codes[code]]
        short = tuple(next(iter(_abbreviations(w, self._stubs)), root(w)) for w in words)
        named = [each for each in self._names.get(short, ()) if each.spelling]
        return named or [replace(each, exact=False) for each in coded]

    @cached_property
    def _stubs(self) -> tuple[str, ...]:
        """The parts of names that are no words, the longest first."""
        spellings = {each.spelling for things in self._names.values() for each in things}
        stubs = {stub for each in spellings for stub in _stubs_of(each)}
        return tuple(sorted(stubs, key=lambda each: (-len(each), each)))


def _opening(description: str) -> str:
    return re.split(r"[.;(]", description)[0]


@lru_cache(maxsize=16_384)
def _stubs_of(spelling: str) -> tuple[str, ...]:
    parts = spelling.split() if spelling.islower() else ()
    stubs = (each for each in parts if len(each) < 4 or not re.search("[aeiouy]", each[1:]))
    return tuple(each for each in stubs if not is_listed((root(each),)))


@lru_cache(maxsize=16_384)
def _tokens(text: str) -> tuple[str, ...]:
    """Names go through the tokeniser that sentences do."""
    return tuple(w for w in " ".join(sentences(text)).split() if w.isalnum() and w not in UNSAID)


def phrase_of(text: str) -> Phrase:
    return tuple(map(root, _tokens(text)))


@lru_cache(maxsize=16_384)
def _forms(spelling: str) -> tuple[str, ...]:
    said = " ".join(_tokens(spelling))
    return (said, plural(said)) if said else ()


@lru_cache(maxsize=16_384)
def _abbreviations(said: str, codes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(code for code in codes if _abbreviates(code, said))


def _abbreviates(code: str, said: str) -> bool:
    """As CANC and CNCL do "cancelled", and NYC does "new york"."""
    letters, words = code.lower(), said.split()
    if len(words) > 1:
        initials = "".join(each[0] for each in words)
        return letters[:2] == initials and all(root(each) not in GENERAL_WORDS for each in words)
    if not (letters.isalpha() and 3 <= len(letters) < len(said)) or root(said) in GENERAL_WORDS:
        return False
    has_vowels = re.search("[aeiou]", letters[1:])
    return bool(re.match(letters if has_vowels else "[a-z]{0,4}".join(letters), said))


def _with_neighbours(project: Project, read: frozenset[str]) -> list[Relation]:
    """A sentence may speak of a table that the query ought to have joined."""
    near = set(read)
    for link in project.relationships:
        near |= {link.parent, link.child} if read & {link.parent, link.child} else set()
    near |= {link.parent for link in project.relationships if link.child in near}
    return [project.relations[each] for each in sorted(near) if each in project.relations]


@lru_cache(maxsize=16_384)
def _itself(key: ColumnKey, column: Column) -> Thing:
    if column.is_flag:
        return Thing("rows", key, RowSet(key, frozenset({True})))
    if column.is_temporal:
        return Thing("date", key)
    is_amount = column.is_numeric and not is_identifier(column.name) and not column.accepted_values
    return Thing("amount" if is_amount else "category", key)


@lru_cache(maxsize=2_048)
def _relation_names(relation: Relation, project: Project) -> tuple[tuple[Phrase, Thing], ...]:
    nouns = [noun_of(relation.identifier), *_ONE_ROW_PER.findall(relation.description)]
    # In `billing_refunds`, the first word may only say which system it comes from.
    nouns += nouns[0].split()[-1:]
    table = Thing("table", (relation.id, ""))
    found = [name for noun in nouns for name in _names(noun, table)]
    # In "true if the visit was free", every row is a visit.
    common = GENERAL_WORDS | _table_words(project) | set(phrase_of(" ".join(nouns)))
    for column in relation.columns:
        thing = _itself((relation.id, column.name), column)
        found += _column_names(thing, column, common)
        if thing.kind == "category":
            described = _DESCRIBED_CODE.findall(column.description)
            values = column.accepted_values or (described if len(described) > 1 else ())
            found += _value_names(thing.column, column, values, common)
    return tuple(found)


@lru_cache(maxsize=16)
def _table_words(project: Project) -> frozenset[str]:
    heads = (phrase_of(noun_of(each.identifier))[-1:] for each in project.visible)
    return frozenset(word for head in heads for word in head) | root_set("account true user")


def _names(
    text: str, thing: Thing, common: frozenset[str] = GENERAL_WORDS
) -> Iterator[tuple[Phrase, Thing]]:
    """The name itself and, less surely, its synonyms and its words."""
    words, loose = _tokens(text), replace(thing, exact=False, spelling="")
    yield phrase_of(text), replace(thing, spelling=text)
    yield (root("".join(words)),), replace(thing, spelling=text)
    yield from ((each, loose) for each in spelt_synonyms(" ".join(words)))
    for word in words if thing.kind in ("rows", "date", "table") else words[-1:]:
        if root(word) not in common and len(word) > 2:
            others = spelt_synonyms(word) if thing.kind != "amount" else {(root(word),)}
            yield from ((each, loose) for each in others)


def _column_names(
    thing: Thing, column: Column, common: frozenset[str]
) -> Iterator[tuple[Phrase, Thing]]:
    affixes = {"rows": _FLAG_PARTS, "date": _DATE_PARTS, "amount": _UNITS}.get(thing.kind)
    unsaid = (affixes or _LABEL_PARTS) | (CURRENCY_CODES if thing.kind == "amount" else set())
    parts = [each for each in _tokens(humanise(column.name)) if not {each, root(each)} & unsaid]
    words = [_spelt_out(each, column.description) for each in parts]
    if thing.kind == "category" and is_identifier(column.name):
        return
    if thing.kind == "amount" and GENERAL_WORDS.issuperset(map(root, words)):
        return
    yield from _names(" ".join(words), thing, common if thing.kind == "rows" else GENERAL_WORDS)
    loose = replace(thing, exact=False)
    if thing.kind == "category" and len(words) > 1:
        yield (root(words[-1]),), loose
    elif thing.kind == "amount" and words and root(words[-1]) in _AMOUNT_PARTS:
        yield from _names(" ".join(words[:-1]), thing)
    elif thing.kind == "date":
        for event in filter(is_participle, _tokens(_opening(column.description))):
            yield from _names(event, loose)
    elif thing.kind == "rows":
        yield from _flag_names(loose, words, column.description, common)


def _spelt_out(word: str, description: str) -> str:
    """The word of a column's description that a part of its name is short for."""
    said = _tokens(description)
    longer = (each for each in said if _abbreviates(word, each) and root(each) != root(word))
    return word if word in said or len(word) > 5 else next(longer, word)


def _flag_names(
    thing: Thing, words: list[str], description: str, common: frozenset[str]
) -> Iterator[tuple[Phrase, Thing]]:
    unset = replace(thing, rows=RowSet(thing.column, frozenset({False})))
    yield from _opposites(words, unset)
    if HOUSEKEEPING_WORDS.intersection(map(root, words)):
        yield from (((root(word),), unset) for word in ("real", "genuine"))
    # Only the opening remark says what the flag means; later ones say what to do about it.
    opening = re.split(r"[.;(]|, (?=not|rather|which|false|n\b)", description.lower())[0]
    meant = unset if _IS_FALSE.search(opening) else thing
    said = [each for each in _tokens(_LEAD_IN.sub("", opening)) if root(each) not in common]
    if len(said) <= _MAX_MEANINGS:
        # "Y = reversed" names the flag as surely as its own name does.
        is_a_name = bool(_LEAD_IN.match(opening)) and len(said) == 1
        yield from (((root(each),), replace(meant, exact=is_a_name)) for each in said)


def _opposites(words: Sequence[str], thing: Thing) -> Iterator[tuple[Phrase, Thing]]:
    if len(words) == 1 and len(words[0]) > 3:
        yield from (((root(prefix + words[0]),), thing) for prefix in ("un", "in", "non"))


def _value_names(
    key: ColumnKey, column: Column, values: Sequence[str], common: frozenset[str]
) -> Iterator[tuple[Phrase, Thing]]:
    meanings: dict[tuple[Phrase, bool], list[Thing]] = {}
    for value in values:
        rows = RowSet(key, frozenset({value}))
        thing = Thing("rows", key, rows)
        glosses = _glosses(value, column) if len(values) <= _MAX_DESCRIBED_VALUES else []
        for text in (value, *glosses):
            for phrase, each in _names(text, thing, common):
                meanings.setdefault((phrase, each.exact), []).append(each)
            rest = replace(thing, rows=replace(rows, complement=True), exact=False)
            yield from _opposites(_tokens(text), rest)
    # "Cancelled" covers both `cancelled_early` and `cancelled_late`.
    for (phrase, _), things in meanings.items():
        meant = frozenset(value for each in things if each.rows for value in each.rows.values)
        if len(meant) < max(2, len(values)):
            yield phrase, replace(things[0], rows=RowSet(key, meant))


def _glosses(value: str, column: Column) -> list[str]:
    """A code's meaning, as in "A is active", "A = active" or "active (A)"."""
    code = rf"(?<![\w-])['\"`]?{re.escape(value)}['\"`]?"
    if value.islower() and len(value) > 3:
        return []
    if {"country", "ctry"} & {*column.name.split("_")} and value in _COUNTRIES:
        return [_COUNTRIES[value]]
    found = re.findall(code + _MEANS + _GLOSS, column.description)
    found += re.findall(rf"(?:^|[,.;:] | or | and )([\w -]{{2,30}}) \({code}\)", column.description)
    return [each for each in found if not each.startswith(("and ", "or "))][:1]


def _compared_names(
    key: ColumnKey, column: Column, values: Sequence[Any]
) -> Iterator[tuple[Phrase, Thing]]:
    """Values that the project does not list, and "deleted" where `deleted_at` is tested."""
    if column.is_flag:
        return
    if column.is_temporal:
        event = [each for each in _tokens(column.name) if root(each) not in _DATE_PARTS]
        if None in values:
            happened = Thing("rows", key, RowSet(key, frozenset({None}), True), exact=False)
            yield from _names(" ".join(event), happened)
            yield from _opposites(event, replace(happened, rows=RowSet(key, frozenset({None}))))
    elif not column.accepted_values:
        texts = [each.strip("%") for each in values if isinstance(each, str)]
        yield from _value_names(key, column, texts, GENERAL_WORDS)
