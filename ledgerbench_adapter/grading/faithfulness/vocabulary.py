"""What a project's own names, descriptions and values let a sentence refer to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.effects.filters import is_flag, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

EXACT, SYNONYM, HINT = 3, 2, 1
_MAX_NEIGHBOURS = 30
_FUNCTION_ROOTS = frozenset(map(root, english.FUNCTION_WORDS))
_NEGATIVE = re.compile(r"\b(?:false|no|0|not|otherwise|unless|exclud\w+|never)\b", re.IGNORECASE)
_WHEN_NULL = re.compile(r"\b(?:null|empty|blank) (?:while|for|on|if|when)\b([^.;]*)", re.IGNORECASE)
_LITERALS = re.compile(
    r"(\w+)\W{0,8}?\s*(?:=|<>|(?:not\s+)?in\s*\()\s*((?:'[^']{1,60}'[,\s]*){1,30})", re.IGNORECASE
)


@dataclass(frozen=True)
class Sense:
    """A phrase may mean the rows where a column has, or has not, one of these values."""

    column: ColumnKey
    values: tuple[Any, ...]
    strength: int = EXACT
    negated: bool = False


@dataclass
class Vocabulary:
    senses: dict[Phrase, list[Sense]] = field(default_factory=dict)
    columns: dict[Phrase, list[ColumnKey]] = field(default_factory=dict)
    tables: dict[Phrase, list[str]] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    """The tables and columns as SQL spells them."""

    def add(self, other: "Vocabulary") -> None:
        for phrase, senses in other.senses.items():
            self.senses.setdefault(phrase, []).extend(senses)
        for phrase, columns in other.columns.items():
            self.columns.setdefault(phrase, []).extend(columns)
        for phrase, tables in other.tables.items():
            self.tables.setdefault(phrase, []).extend(tables)
        self.names |= other.names


@lru_cache(maxsize=256)
def vocabulary_around(project: Project, relations: frozenset[str]) -> Vocabulary:
    """For the relations that a query reads, and those that it could have joined."""
    found = Vocabulary()
    for each in nearby(project, relations):
        found.add(_relation_vocabulary(project, each))
    return found


@lru_cache(maxsize=256)
def nearby(project: Project, relations: frozenset[str]) -> tuple[str, ...]:
    found = dict.fromkeys(sorted(relations & project.relations.keys()))
    limit = len(found) + _MAX_NEIGHBOURS
    for _ in range(2):
        for each in list(found):
            if len(found) < limit:
                found.update(dict.fromkeys(_parents(project).get(each, ())))
    if len(project.visible) <= _MAX_NEIGHBOURS:
        found.update(dict.fromkeys(each.id for each in project.visible))
    return tuple(found)[:limit]


@lru_cache(maxsize=16_384)
def content(text: str) -> Phrase:
    """The roots of the words that carry meaning."""
    return tuple(root(word) for word in words(text) if word not in english.FUNCTION_WORDS)


@lru_cache(maxsize=4_096)
def value_phrases(value: str) -> tuple[tuple[Phrase, int], ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value)
    phrase = content(value) or roots(value)
    if english.GENERIC.issuperset(phrase):
        phrase = roots(value)
    found = dict.fromkeys(
        (phrase, roots(value), roots(spaced), roots("".join(words(value)))), EXACT
    )
    for other in english.SAME_STATES.get(roots(value), ()):
        found.setdefault(other, SYNONYM)
    if pattern := english.CURRENCIES.get(value.lower()):
        for name in re.findall(r"(?<![ \\.])\b[a-z]{3,}(?=s\?|\||$)", pattern):
            found.setdefault(roots(name.removesuffix("s")), HINT)
    for other in synonym_roots(phrase):
        found.setdefault(other, HINT)
    for part in phrase if len(phrase) > 1 else ():
        for other in ((part,), *english.SAME_STATES.get((part,), ())):
            if (
                part not in english.GENERIC | _FUNCTION_ROOTS | {"no", "not", "non"}
                and not part.isdigit()
            ):
                found.setdefault(other, HINT)
    return tuple((phrase, strength) for phrase, strength in found.items() if phrase)


@lru_cache(maxsize=256)
def literals_in(text: str) -> dict[str, list[str]]:
    """The text values that SQL, or a semantic layer filter, compares each column with."""
    found: dict[str, list[str]] = {}
    for name, values in _LITERALS.findall(text):
        found.setdefault(name.lower().split("__")[-1], []).extend(re.findall("'([^']+)'", values))
    return found


@lru_cache(maxsize=8)
def metric_phrases(project: Project) -> frozenset[Phrase]:
    return frozenset(
        content(text)
        for metric in project.metrics.values()
        for text in (metric.name, metric.label, *metric.phrases)
    )


@lru_cache(maxsize=8)
def metric_words(project: Project) -> frozenset[str]:
    return frozenset(word for phrase in metric_phrases(project) for word in phrase)


@lru_cache(maxsize=4_096)
def table_words(project: Project, relation_id: str) -> frozenset[str]:
    """The nouns for one of its rows."""
    relation = project.relations.get(relation_id)
    return (
        frozenset(word for each in _table_phrases(relation) for word in each)
        if relation
        else frozenset()
    )


@lru_cache(maxsize=4_096)
def described_words(project: Project, relation_id: str) -> frozenset[str]:
    relation = project.relations.get(relation_id)
    if not relation:
        return frozenset()
    texts = [relation.description, *(column.name for column in relation.columns)]
    return frozenset(word for text in texts for word in content(text))


@lru_cache(maxsize=8)
def _parents(project: Project) -> dict[str, list[str]]:
    """By declared relationships, and by columns named as another table's key."""
    owners: dict[str, list[str]] = {}
    for relation in project.visible:
        for key in relation.keys:
            if len(key.columns) == 1 and key.columns[0] != "id":
                owners.setdefault(key.columns[0], []).append(relation.id)
    found: dict[str, list[str]] = {}
    for each in project.relationships:
        found.setdefault(each.child, []).append(each.parent)
    for relation in project.visible:
        for column in relation.columns:
            found.setdefault(relation.id, []).extend(owners.get(column.name, ())[:3])
    for each in project.relationships:
        if len(found.setdefault(each.parent, [])) < _MAX_NEIGHBOURS:
            found[each.parent].append(each.child)
    return found


@lru_cache(maxsize=8)
def _metric_literals(project: Project) -> dict[str, list[str]]:
    filters = {text for metric in project.metrics.values() for text in metric.filters}
    return literals_in("\n".join(sorted(filters)))


@lru_cache(maxsize=4_096)
def _relation_vocabulary(project: Project, relation_id: str) -> Vocabulary:
    relation = project.relations[relation_id]
    found = Vocabulary(names={relation.name.lower(), relation.identifier.lower()})
    found.tables = {phrase: [relation.id] for phrase in _table_phrases(relation)}
    nouns = table_words(project, relation_id)
    for column in relation.columns:
        key = relation.id, column.name
        found.names.add(column.name)
        for phrase in _column_phrases(column, nouns):
            found.columns.setdefault(phrase, []).append(key)
        if is_flag(column):
            senses = _flag_senses(key, column, nouns)
        elif is_temporal(column):
            senses = _event_senses(key, column, nouns)
        else:
            named = _metric_literals(project).get(column.name, [])
            senses = _value_senses(key, column, column.accepted_values or _listed(column) + named)
        for phrase, sense in senses:
            if phrase and (sense.strength == EXACT or not nouns.issuperset(phrase)):
                found.senses.setdefault(phrase, []).append(sense)
    return found


def _table_phrases(relation: Relation) -> set[Phrase]:
    name = tuple(root(word) for word in words(relation.name) if word not in english.TABLE_AFFIXES)
    found = {name, name[-1:]}
    if row := re.search(r"\b(?:row|record) (?:per|for each) ([\w -]+)", relation.description):
        noun = re.split(r" (?:and|per|in|of|on|for|that|with|at|by|to|from) ", row[1])[0]
        found |= {content(noun), content(noun)[-1:]}
    return found - {()}


def _column_phrases(column: Column, nouns: frozenset[str]) -> set[Phrase]:
    name = roots(column.name)
    plain = tuple(word for word in content(column.name) if word not in english.CURRENCIES)
    found = {name, plain, tuple(word for word in plain if word not in nouns)}
    if name[-1:] == ("id",):
        found = {name, name[:-1]}
    elif is_numeric(column):
        units = set(map(root, english.UNIT_WORDS))
        found.add(tuple(word for word in plain if word not in units and word not in nouns))
    elif not is_temporal(column) and not is_flag(column):
        found.add(name[-1:])
    return found - {()}


def _value_senses(
    key: ColumnKey, column: Column, values: Iterable[str]
) -> Iterator[tuple[Phrase, Sense]]:
    grouped: dict[tuple[Phrase, int], list[str]] = {}
    for value in values:
        glosses = [
            (phrase, max(strength - 1, HINT))
            for text in _glosses(value, column.description)
            for phrase, strength in value_phrases(text)
        ]
        for entry in (*value_phrases(value), *glosses):
            grouped.setdefault(entry, []).append(value)
    for (phrase, strength), meant in grouped.items():
        yield phrase, Sense(key, tuple(dict.fromkeys(meant)), strength)


def _glosses(value: str, description: str) -> Iterator[str]:
    """A code's meaning, as in "A is active", "A = active" or "active (A)"."""
    if value not in description:
        return
    code = rf"(?<!\w)['\"`]?{re.escape(value)}['\"`]?"
    meaning = r"([\w -]{2,40}?)(?=[,.;)]| and | or |$)"
    yield from re.findall(
        rf"{code}(?: (?:is|means|for|stands for) | ?[=:(] ?| - ){meaning}", description
    )
    yield from re.findall(rf"(?:^|[,.;:] | or | and )([\w -]{{2,30}}) \({code}\)", description)


def _listed(column: Column) -> list[str]:
    """Values that a description lists, for a column with no `accepted_values`."""
    if is_numeric(column):
        return []
    quoted = re.findall(r"(?<!\w)['\"`]([\w -]{1,30})['\"`]", column.description)
    listed = re.search(r"(?:[\w-]{1,30}, ){1,30}[\w-]+(?:,? or [\w-]+)?", column.description)
    plain = re.split(r",? or |, ", listed[0]) if listed else []
    return quoted or (plain if len(plain) > 2 else [])


def _flag_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    name = content(" ".join(w for w in words(column.name) if w not in english.FLAG_AFFIXES))
    core = tuple(word for word in name if word not in nouns | english.GENERIC) or name
    spelt = roots(column.name.removeprefix("is_"))
    for phrase in {name, core, spelt}:
        yield phrase, Sense(key, (True,))
    for phrase in english.SAME_STATES.get(core, set()) | english.SAME_STATES.get(spelt, set()):
        yield phrase, Sense(key, (True,), SYNONYM)
    states = {core, spelt}
    if not states & english.OPPOSITES.keys():
        states = english.SAME_STATES.get(core, set())
    for phrase in {each for state in states for each in english.OPPOSITES.get(state, ())}:
        yield phrase, Sense(key, (False,), SYNONYM)
    for word in core if len(core) > 1 else ():
        yield (word,), Sense(key, (True,), HINT)
    for part in re.split(r"[.;]|,(?= *(?:false|true|not)\b)", column.description)[:2]:
        negations = len(_NEGATIVE.findall(part))
        if negations > bool(re.match(r"\s*(?:false|no|0)\b", part, re.IGNORECASE)):
            continue
        for word in content(_NEGATIVE.sub("", part)):
            if word not in english.GENERIC and word not in name:
                yield (word,), Sense(key, (not negations,), HINT)


def _event_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    """A row is "deleted" where `deleted_at` is not NULL."""
    event = tuple(word for word in content(column.name) if word not in english.DATE_WORDS)
    if column.not_null or nouns.issuperset(event):
        return
    strength = SYNONYM if "null" in column.description.lower() or event == ("delet",) else HINT
    for phrase in (event, *english.SAME_STATES.get(event, ())):
        yield phrase, Sense(key, (None,), strength, negated=True)
    ends = column.name.endswith("_to") or event in (("end",), ("close",), ("resolv",))
    for phrase in (("current",), ("open",), ("activ",)) if ends else ():
        yield phrase, Sense(key, (None,), HINT)
    for text in _WHEN_NULL.findall(column.description):
        for word in content(text) if not re.search(r"\b(?:no|not|never|nothing)\b", text) else ():
            if word not in english.GENERIC and word not in _FUNCTION_ROOTS:
                yield (word,), Sense(key, (None,), HINT)
