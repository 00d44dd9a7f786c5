"""Words that could mean more than one metric."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ledgerbench_adapter.english.nouns import head_words, humanise, is_participle
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.subjects import MONEY_WORDS, phrases_of

# Nobody asks for "the rate"; and whoever asks for "our costs" wants them all, not one of them.
_SAYS_NOTHING = frozenset(
    stems(
        "rate ratio amount value count total number sum average share percentage volume change "
        "growth cost spend expense balance fee charge score time duration size day hour minute "
        "date month year week unit quantity price metric index movement"
    )
)
_QUALIFIERS = frozenset(stems("net gross total average new other extra monthly annual daily"))
_PARTS = frozenset(stems("percentage percent share proportion mix"))
_CHARGES = frozenset(stems("fee charge cost spend expense revenue income"))


@dataclass(frozen=True)
class Term:
    text: str
    readings: tuple[str, ...]
    """Metrics' names or, where declared so, plain phrases."""
    spoken: str
    """As the subject of a question."""
    qualified: tuple[str, ...] = ()
    """The longer phrases in which it is not ambiguous."""
    is_declared: bool = False


def find_terms(project: Project) -> tuple[Term, ...]:
    """Declared terms, and phrases that several metrics share and that are no metric's own name."""
    names = {metric.name: _names_of(metric) for metric in project.metrics.values()}
    own_names = {name for each in names.values() for name in each}

    def term(text: str, readings: tuple[str, ...], spoken: str, is_declared: bool) -> Term:
        bare = _stemmed(text)
        longer = (name for name in {*own_names, *map(_stemmed, readings)} if bare in name)
        qualified = sorted(set(longer) - {bare}, key=lambda name: (-len(name), name))
        return Term(text, readings, spoken, tuple(qualified), is_declared)

    found = {
        _stemmed(each.term): term(each.term, each.readings, each.term.replace("_", " "), True)
        for each in project.conventions.ambiguous_terms
    }
    taken = [set(each.readings) for each in found.values()]
    for text, spoken, readings in _shared_phrases(project):
        bare = _stemmed(text)
        # "Users" adds nothing to "active users" where both have the same readings.
        is_new = bare not in found and bare not in own_names and set(readings) not in taken
        if is_new and not _has_plain_reading([names[name] for name in readings]):
            found[bare] = term(text, readings, spoken, False)
        taken.append(set(readings))
    return tuple(found.values())


def uses_bare(question: str, term: Term) -> bool:
    """Whether `term` occurs other than inside the name of a metric."""
    text, bare = _stemmed(question), _stemmed(term.text)
    if bare not in text:
        return False
    for phrase in term.qualified:
        text = text.replace(phrase, " | ")
    return bare in text


def _has_plain_reading(names: list[set[str]]) -> bool:
    """Whether one reading's name is part of all the others': they are then its variants."""
    return any(
        all(any(plain in name for name in other) for other in names)
        for own in names
        for plain in own
    )


def _shared_phrases(project: Project) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Longest first: the term, the term as it is asked, and its metrics."""
    things = _things(project)
    sharing: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    declared = (metric for metric in project.metrics.values() if metric.origin == "declared")
    for metric in sorted(declared, key=lambda metric: metric.name):
        for text, spoken in _short_forms(metric):
            parts = set(stems(text))
            if not parts <= things | _SAYS_NOTHING | _QUALIFIERS:
                sharing[_stemmed(text)].setdefault(metric.name, (text, spoken))
    for bare in sorted(sharing, key=lambda bare: (-bare.count(" "), bare)):
        if len(sharing[bare]) > 1:
            yield (*min(sharing[bare].values()), tuple(sharing[bare]))


def _short_forms(metric: Metric) -> Iterator[tuple[str, str]]:
    """What is left when a person drops the word that tells this metric from its neighbours."""
    for phrase in phrases_of(metric):
        parts = head_words(phrase)
        # "Revenue per customer" is not a kind of revenue.
        if {"per", "of", "average"} & set(phrase.split()) and stem(parts[-1]) not in _SAYS_NOTHING:
            continue
        # "Food revenue share" is food's share: "revenue share" is no name for it.
        if stem(parts[-1]) in _PARTS and "margin" not in parts:
            continue
        for start in range(0 if parts != phrase.split() else 1, len(parts)):
            if parts[start].isalpha() and not (start and parts[start - 1].isdigit()):
                yield (" ".join(parts[start:]),) * 2
        if len(parts) == 2 and stem(parts[1]) in _CHARGES and not is_participle(parts[0]):
            yield parts[0], f"{parts[0]} total"


def _things(project: Project) -> set[str]:
    """The words for the project's rows and categories, which any question may need."""
    names = [relation.name for relation in project.visible]
    for model in project.semantic_models.values():
        names += [each.name for each in model.entities]
        names += [each.name for each in model.dimensions if not each.is_time]
    return {word for name in names for word in stems(name)} - MONEY_WORDS


def _names_of(metric: Metric) -> set[str]:
    return {
        _stemmed(each)
        for each in (*phrases_of(metric), humanise(metric.name), metric.label)
        if each
    }


@lru_cache(maxsize=4096)
def _stemmed(text: str) -> str:
    """Padded, so that one can be sought in another as whole words."""
    return f" {' '.join(stems(text))} "
