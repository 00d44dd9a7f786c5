"""What a project's own names, descriptions and values let a sentence refer to."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import (
    EXACT,
    Sense,
    column_senses,
    content,
)
from ledgerbench_adapter.language.english import noun_of
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.effects.filters import is_flag, is_identifier, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_MAX_NEIGHBOURS = 30
_MAX_TITLE_WORDS = 4
_TITLE = re.compile(r"(?:The )?([A-Za-z]+ [a-z]+)(?:[.,:]| at | in )")
_LITERALS = re.compile(
    r"(\w+)\W{0,8}?\s*(?:=|<>|(?:not\s+)?in\s*\()\s*((?:'[^']{1,60}'[,\s]*){1,30})", re.IGNORECASE
)


@dataclass
class Vocabulary:
    senses: dict[Phrase, list[Sense]] = field(default_factory=dict)
    columns: dict[Phrase, list[ColumnKey]] = field(default_factory=dict)
    tables: dict[Phrase, list[str]] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    """The tables and columns as SQL spells them."""
    spelt: dict[str, list[ColumnKey]] = field(default_factory=dict)
    """The columns of each name."""
    codes: list[Sense] = field(default_factory=list)

    @cached_property
    def value_openers(self) -> frozenset[str]:
        """The first word of each phrase, which spares most words a search."""
        return frozenset(phrase[0] for phrase in self.senses)

    @cached_property
    def thing_openers(self) -> frozenset[str]:
        return frozenset(phrase[0] for phrase in (*self.columns, *self.tables))

    def add(self, other: "Vocabulary") -> None:
        for phrase, senses in other.senses.items():
            self.senses.setdefault(phrase, []).extend(senses)
        for phrase, columns in other.columns.items():
            self.columns.setdefault(phrase, []).extend(columns)
        for phrase, tables in other.tables.items():
            self.tables.setdefault(phrase, []).extend(tables)
        for name, columns in other.spelt.items():
            self.spelt.setdefault(name, []).extend(columns)
        self.names |= other.names
        self.codes += codes_among(other.senses)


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
                found.update(dict.fromkeys(_neighbours(project).get(each, ())))
    if len(project.visible) <= _MAX_NEIGHBOURS:
        found.update(dict.fromkeys(each.id for each in project.visible))
    return tuple(found)[:limit]


@lru_cache(maxsize=256)
def ancestors(project: Project, relations: frozenset[str]) -> frozenset[str]:
    """The relations that a row of these points at, in up to three steps."""
    found = set(relations)
    for _ in range(3):
        found.update([parent for each in found for parent in _parents(project).get(each, ())])
    return frozenset(found)


@lru_cache(maxsize=256)
def words_around(project: Project, relations: frozenset[str]) -> frozenset[str]:
    """Words for these relations and their columns, and the names of those nearby."""
    found = set(english.GENERIC)
    for relation in relations:
        found |= _described_words(project, relation)
        for noun in table_words(project, relation):
            found.update(word for phrase in synonym_roots((noun,)) for word in phrase)
    return frozenset(found.union(*vocabulary_around(project, relations).tables))


def codes_among(senses: dict[Phrase, list[Sense]]) -> list[Sense]:
    """The values that are written in capitals."""
    return [
        each
        for group in senses.values()
        for each in group
        if each.strength == EXACT and isinstance(each.values[0], str) and each.values[0].isupper()
    ]


@lru_cache(maxsize=4_096)
def spelt_out(name: str) -> str:
    """`pmt_amt` is "payment amount"."""
    return " ".join(english.ABBREVIATIONS.get(word, word) for word in words(name))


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


def _described_words(project: Project, relation_id: str) -> frozenset[str]:
    relation = project.relations.get(relation_id)
    if not relation:
        return frozenset()
    texts = [relation.description, *(column.name for column in relation.columns)]
    texts += [spelt_out(column.name) for column in relation.columns]
    return frozenset(word for text in texts for word in content(text))


@lru_cache(maxsize=8)
def _neighbours(project: Project) -> dict[str, list[str]]:
    found = {child: list(parents) for child, parents in _parents(project).items()}
    for each in project.relationships:
        if len(found.setdefault(each.parent, [])) < _MAX_NEIGHBOURS:
            found[each.parent].append(each.child)
    return found


@lru_cache(maxsize=8)
def _parents(project: Project) -> dict[str, list[str]]:
    """By declared relationships, and by columns named as another table's key."""
    owners: dict[str, list[str]] = {}
    for relation in project.visible:
        for key in relation.keys:
            if len(key.columns) == 1:
                name = f"{noun_of(relation.name)} id" if key.columns == ("id",) else key.columns[0]
                owners.setdefault(name.replace(" ", "_"), []).append(relation.id)
    found: dict[str, list[str]] = {}
    for each in project.relationships:
        found.setdefault(each.child, []).append(each.parent)
    for relation in project.visible:
        for column in relation.columns:
            found.setdefault(relation.id, []).extend(owners.get(column.name, ())[:3])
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
        found.spelt[column.name] = [key]
        spellings = {column.name, spelt_out(column.name), _as_described(column)}
        spellings.add(" ".join(english.SPELLINGS.get(w, w) for w in words(column.name)))
        for phrase in {each for name in spellings for each in _column_phrases(name, column, nouns)}:
            found.columns.setdefault(phrase, []).append(key)
        for phrase in _short_names(column, relation):
            found.columns.setdefault(phrase, []).append(key)
        named = _metric_literals(project).get(column.name, [])
        for phrase, sense in column_senses(key, column, nouns, named, relation.description):
            if phrase and (sense.strength == EXACT or not nouns.issuperset(phrase)):
                found.senses.setdefault(phrase, []).append(sense)
    return found


def _short_names(column: Column, relation: Relation) -> list[Phrase]:
    """`toll_cost` is "tolls" beside another cost, and `distance_km` is "kilometres"."""
    name = [word for word in words(column.name) if word not in english.UNIT_WORDS]
    if not is_numeric(column) or len(name) != 2:
        return []
    alike = {parts[0] for each in relation.columns if name[1] in (parts := words(each.name))[1:]}
    if len(alike) > 1 and name[1] in english.OUTLAYS:
        return [roots(name[0])]
    if len(alike) == 1 and words(column.description)[:1] == name[1:]:
        return [roots(name[1])]
    return [roots(each) for each in english.UNIT_NAMES.get(name[1], ())]


def _as_described(column: Column) -> str:
    """Its name, with any clipped word or initials that the description spells out."""
    described = words(column.description)[:_MAX_TITLE_WORDS]
    initials = "".join(word[0] for word in described)

    def in_full(part: str) -> str:
        if len(part) < 3 or part in english.FUNCTION_WORDS or root(part) in map(root, described):
            return part
        if initials.startswith(part):
            return " ".join(described[: len(part)])
        return next((word for word in described if word.startswith(part)), spelt_out(part))

    return " ".join(map(in_full, words(column.name)))


def _table_phrases(relation: Relation) -> set[Phrase]:
    parts = [word for word in words(relation.name) if word not in english.TABLE_AFFIXES]
    name = tuple(map(root, parts))
    long = roots(spelt_out(" ".join(parts)))
    found = {name, name[-1:], long, long[-1:]}
    if len(parts) == 2 and parts[1].removesuffix("s") in ("note", "memo"):
        found.add(name[:1])
    if row := re.search(r"\b(?:row|record) (?:per|for each) ([\w -]+)", relation.description):
        noun = re.split(r" (?:\w+ed )?(?:and|per|in|of|on|for|that|with|at|by|to|from) ", row[1])[0]
        found |= {content(noun), content(noun)[-1:]}
    return found - {()}


def _column_phrases(spelling: str, column: Column, nouns: frozenset[str]) -> set[Phrase]:
    name = roots(spelling)
    plain = tuple(word for word in content(spelling) if word not in english.CURRENCIES)
    found = {name, plain, tuple(word for word in plain if word not in nouns)}
    if is_identifier(column.name):
        found = {name, name[:-1]}
    elif is_numeric(column):
        units = set(map(root, english.UNIT_WORDS))
        bare = tuple(word for word in plain if word not in units)
        found.add(tuple(word for word in bare if word not in nouns) or bare[: len(nouns) > 2])
        if len(plain) == 2 and any(word.endswith("ed") for word in words(spelling)):
            found.add(plain[::-1])
        title = _TITLE.match(column.description)
        if title and len(phrase := content(title[1])) == len(words(title[1])):
            found.add(phrase)
        if len(plain) > 1 and plain[-1] in english.MEASURING_UNITS:
            found = found - {plain[-1:]} | {plain[:-1]}
    elif not is_temporal(column) and not is_flag(column):
        bare = name[:-1] if english.NAME_ENDINGS.intersection(words(spelling)[-1:]) else name
        found |= {name[-1:], bare, bare[-1:]}
        # A description that opens with a bare noun phrase gives the column another name.
        title = re.match(r"(?:The )?((?:\w+ )?\w+)[.:]", column.description)
        if title and column.accepted_values and not nouns.issuperset(content(title[1])[-1:]):
            found |= {content(title[1]), content(title[1])[-1:]}
    return found - {()}
