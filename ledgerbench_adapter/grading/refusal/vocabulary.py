"""The words that may stand for something missing from a project."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ledgerbench_adapter.english.sentences import initials
from ledgerbench_adapter.english.synonyms import (
    is_listed,
    related_roots,
    subjects_of,
    synonym_roots,
)
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    FUNCTION_WORDS,
    GENERAL_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    phrases_in,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.project.model import Project

# Too common to name a subject when another word qualifies them, as in "no shipping cost".
BROAD_WORDS = MEASURE_WORDS | root_set(
    """
    cost spend expense pay price fee customer client user account product item case code result
    response service company business event view page plan test sales purchase transaction outcome
    hour minute content usage activity volume
    """
)
# "How they paid" is a payment method, and "what they charge" a price.
ASKS_FOR = {
    "how": root_set("method mode type means"),
    "what": root_set("cost price spend amount fee"),
}
_GENERAL = (DATA_WORDS | FUNCTION_WORDS) - {"when"}
_ROLES = root_set(
    """
    employee staff salesperson rep manager officer underwriter adviser advisor agent clerk cashier
    technician engineer driver pilot doctor physician surgeon nurse teacher instructor waiter author
    attendant tutor lecturer coach trainer therapist clinician mechanic courier operator recruiter
    inspector adjuster consultant assistant worker stylist chef cleaner
    """
)
_TWO_LETTER_WORDS = root_set("ai bi db dw go hi oh ok re uk eu am pm")
_PLACES = root_set("location address place destination origin position coordinates")
_WORKFORCE = ("staff", "employee", "crew", "personnel", "person", "roster", "rota")


@dataclass(frozen=True)
class Name:
    words: Phrase
    forms: dict[Phrase, frozenset[str]]
    """Each phrase that may stand for some of the words, and which."""


@dataclass(frozen=True)
class Vocabulary:
    names: tuple[Name, ...]
    """The item's own name for the thing, then the aliases."""
    forms: frozenset[Phrase]
    """The forms of all those names."""
    related: frozenset[Phrase]
    """Phrases from the same subject that could not be about anything else in the project."""
    hints: frozenset[Phrase]
    """Every phrase that bears on the thing, however common."""
    sole_hints: frozenset[Phrase]
    """Those that name it where nothing else is named: "costs" for "fuel spend"."""
    is_role: bool
    """Whether it is the person who did something."""
    is_place: bool


@lru_cache(maxsize=1_024)
def vocabulary(project: Project, texts: tuple[str, ...]) -> Vocabulary:
    words = project_words(project)
    names = tuple(_name(text, words) for text in texts)
    forms = frozenset(form for name in names for form in name.forms)
    is_role = any(_ROLES.intersection(name.words[-1:]) for name in names)
    sole_hints = {form for form in forms if BROAD_WORDS.isdisjoint(form)}
    sole_hints.update(synonym_roots(names[0].words[-1:]), map(roots, _WORKFORCE if is_role else ()))
    related: set[Phrase] = set()
    hints = sole_hints | forms
    for text in texts:
        for phrase in phrases_in(roots(text)):
            if phrase == roots(text) or not all(
                w in words.held or w in BROAD_WORDS for w in phrase
            ):
                related.update(each for each in related_roots(phrase) if _is_distinct(each, words))
            if _is_hint(phrase, words):
                hints.update(related_roots(phrase), subjects_of(phrase))
    return Vocabulary(
        names=names,
        forms=forms,
        related=frozenset(related),
        hints=frozenset(each for each in hints | related if _is_hint(each, words)),
        sole_hints=frozenset(each for each in sole_hints if words.held.isdisjoint(each)),
        is_role=is_role,
        is_place=not _PLACES.isdisjoint(names[0].words[-1:]),
    )


def _name(text: str, words: ProjectWords) -> Name:
    own = tuple(word for word in content(text) if word not in DATA_WORDS)
    if MEASURE_WORDS.issuperset(own):
        # In "load time", neither word can be spared.
        own = content(text)
    elif own in words.names:
        # Taps are held, and "tap-offs" are not.
        own = tuple(word for word in roots(text) if word not in DATA_WORDS)
    forms: dict[Phrase, frozenset[str]] = {}
    for phrase in phrases_in(roots(text), 5):
        stands_for = frozenset(phrase).intersection(own)
        if not stands_for:
            continue
        for form in synonym_roots(phrase):
            # What the project holds under another name is not the missing thing.
            is_held = (
                form in words.names or (len(form) == 1 and form[0] in words.held)
            ) and stands_for.issuperset(own)
            is_general = len(form) == 1 and form[0] in _GENERAL
            is_loose = len(own) == 1 and own[0] in BROAD_WORDS and roots(text) != own
            if form == phrase or not (is_held or is_general or is_loose):
                forms[form] = forms.get(form, frozenset()) | stands_for
    if len(own) > 1:
        for word, kinds in ASKS_FOR.items():
            if own[-1] in kinds:
                forms[(word,)] = frozenset(own[-1:])
    # A "waiting list" is also a "waitlist".
    for pair in (*pairwise(own), *pairwise(text.split())):
        forms.setdefault(roots("".join(pair)), frozenset(roots(" ".join(pair))).intersection(own))
    forms |= dict.fromkeys(_abbreviations(text, words), frozenset(own))
    return Name(own, forms)


def _abbreviations(text: str, words: ProjectWords) -> list[Phrase]:
    """The initials of a name. Two letters count only where they spell nothing else."""
    if initials(text):
        return [initials(text)]
    letters = "".join(word[0] for word in text.split())
    is_taken = letters in _TWO_LETTER_WORDS or letters in words.held
    if len(letters) != 2 or is_taken or is_listed((letters,)):
        return []
    return [each for each in (roots(letters), roots(f"{letters}s")) if each[0] not in GENERAL_WORDS]


def _is_distinct(phrase: Phrase, words: ProjectWords) -> bool:
    """Whether a related phrase could not as well be about something that the project holds."""
    if len(phrase) > 1:
        return phrase not in words.names
    return not any(
        phrase[0] in group for group in (words.held, BROAD_WORDS, DATA_WORDS, FUNCTION_WORDS)
    )


def _is_hint(phrase: Phrase, words: ProjectWords) -> bool:
    is_general = len(phrase) == 1 and phrase[0] in GENERAL_WORDS
    return not is_general and not words.entities.issuperset(phrase)
