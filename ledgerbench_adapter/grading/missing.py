"""What the warehouse lacks, and the ways in which a reply may name it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.language.roots import Phrase, phrases_in, root_set, roots
from ledgerbench_adapter.language.sentences import Question, initials, sentences
from ledgerbench_adapter.language.synonyms import is_listed, related_roots, synonym_roots
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    FUNCTION_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
)
from ledgerbench_adapter.project.model import Project

# Too common to name a subject when another word qualifies them, as in "no shipping cost".
_BROAD = MEASURE_WORDS | root_set(
    """
    cost spend expense pay price fee customer client user account product item case code result
    response service company business event view page plan test sales purchase transaction outcome
    """
)


_PAPERWORK = root_set("bill invoice receipt budget survey form ledger statistics owner holder")
_GENERAL = (DATA_WORDS | FUNCTION_WORDS) - {"when"}


# "How they paid" is a payment method, and "what they charge" a price.
_ASKS_FOR = {
    "how": root_set("method mode type means"),
    "what": root_set("cost price spend amount fee"),
}


class Match(IntEnum):
    NONE = 0
    PART = 1
    """A telling word of a name, or a word from the same subject."""
    PARAPHRASE = 2
    """An alias, or every word of a name through synonyms."""
    EXACT = 3


@dataclass(frozen=True)
class _Name:
    words: Phrase
    forms: dict[Phrase, frozenset[str]]
    """Each phrase that may stand for some of the words, and which."""


@dataclass(frozen=True)
class Missing:
    question: Question
    words: ProjectWords
    names: tuple[_Name, ...]
    """The item's own name for it, then the aliases."""
    related: frozenset[Phrase]

    @property
    def is_in_thesaurus(self) -> bool:
        return bool(self.related) or any(is_listed(name.words) for name in self.names)

    def match(self, text: str, clause: str = "") -> Match:
        """How well the text names the missing thing. The clause around it may complete a name."""
        phrases = self._phrases(text)
        around = self._phrases(clause) if clause else phrases
        said = {word for word in content(text) if word not in DATA_WORDS and not is_period(word)}
        qualifiers = self._qualifiers(text)
        best = Match.PART if (phrases - qualifiers) & self.related else Match.NONE
        for name in self.names:
            found = [phrase for phrase in phrases if phrase in name.forms]
            covered = {word for phrase in found for word in name.forms[phrase]}
            if covered and covered.issuperset(name.words):
                is_exact = name is self.names[0] and said.issuperset(name.words)
                best = max(best, Match.EXACT if is_exact else Match.PARAPHRASE)
            elif self._is_telling(
                name, [each for each in found if each not in qualifiers], said, around
            ):
                best = max(best, Match.PART)
        return best

    def is_other_thing(self, text: str) -> bool:
        """Whether the text names something known, from the project, the question or English."""
        return any(
            word in self.words.held or word in self.question.rest or is_listed((word,))
            for word in content(text)
            if word not in DATA_WORDS and word not in MEASURE_WORDS
        ) or any(len(phrase) > 1 and is_listed(phrase) for phrase in phrases_in(content(text)))

    def is_held(self, text: str) -> bool:
        """Whether the text is the whole name of a table, column or metric."""
        return tuple(word for word in content(text) if word not in DATA_WORDS) in self.words.names

    def is_described_by(self, text: str) -> bool:
        """Whether a clause like "what rivals charge" has a word for it, however common."""
        new = {each for each in self._phrases(text) if not self.question.rest.issuperset(each)}
        return any(
            name.forms[phrase] - self.words.entities - MEASURE_WORDS
            for name in self.names
            for phrase in new & name.forms.keys()
            if not FUNCTION_WORDS.issuperset(phrase) and not self.words.entities.issuperset(phrase)
        )

    def _phrases(self, text: str) -> set[Phrase]:
        """The text's phrases, less single words that only serve in the name of another thing."""
        phrases = phrases_in(roots(text), 5)
        for phrase in [each for each in phrases if len(each) == 2]:
            is_ours = phrase in self.related or any(
                phrase in name.forms or all((word,) in name.forms for word in phrase)
                for name in self.names
            )
            if not is_ours and phrase in self.words.names:
                phrases -= {(word,) for word in phrase}
            elif not is_ours and is_listed(phrase) and not FUNCTION_WORDS.intersection(phrase):
                phrases.discard(phrase[1:])
        return phrases

    def _is_telling(
        self, name: _Name, found: list[Phrase], said: set[str], around: set[Phrase]
    ) -> bool:
        """Whether part of a name is enough to pick out the missing thing."""
        entities = self.words.entities
        is_idiom = len(synonym_roots(name.words)) > 1
        completed = {word for phrase in around for word in name.forms.get(phrase, ())}
        is_unqualified = said - self.question.rest <= {word for each in found for word in each}
        for phrase in found:
            stands_for = name.forms[phrase]
            if phrase[0] in _ASKS_FOR and len(phrase) == 1:
                continue
            if entities.issuperset(phrase) or entities >= stands_for:
                continue
            if completed.issuperset(name.words):
                return True
            is_literal = stands_for.issuperset(phrase)
            if self.words.held.issuperset(phrase) or DATA_WORDS.issuperset(phrase):
                # "No cost column" names "product cost", though some other cost is held.
                if is_unqualified and entities >= set(name.words) - stands_for:
                    return True
            elif telling := stands_for - _BROAD:
                is_own = name is self.names[0] and (is_literal or not is_idiom)
                # A word that the thesaurus lacks is too rare to mean anything else.
                is_rare = is_literal and not is_listed(phrase)
                is_head = is_literal and name.words[-1] in telling
                if is_own or is_rare or is_head or telling >= set(name.words) - _BROAD - entities:
                    return True
            elif is_unqualified and is_literal and name.words[-1] in stands_for:
                return name is self.names[0]
        return False

    def _qualifiers(self, text: str) -> set[Phrase]:
        """Words that only qualify another known thing, as "toll" does in "toll refunds"."""
        return {
            (word,)
            for word, following in pairwise(roots(text))
            if is_listed((following,))
            and not any(following in group for group in (_BROAD, DATA_WORDS, FUNCTION_WORDS))
            and following not in self.question.roots | self.words.entities | _PAPERWORK
            and (following,) not in self.related
            and not any((following,) in name.forms for name in self.names)
        }


@lru_cache(maxsize=1_024)
def missing_thing(project: Project, question: str, name: str, aliases: tuple[str, ...]) -> Missing:
    words = project_words(project)
    texts = [" ".join(sentences(text)) for text in (name, *aliases)]
    asked = Question(question, " ".join(texts))
    related = {
        other
        for text in texts
        for phrase in phrases_in(roots(text))
        if phrase == roots(text) or not (words.held | _BROAD).issuperset(phrase)
        for other in related_roots(phrase)
        if _is_distinct(other, words)
    }
    return Missing(asked, words, tuple(_name(text, words) for text in texts), frozenset(related))


def _name(text: str, words: ProjectWords) -> _Name:
    own = tuple(word for word in content(text) if word not in DATA_WORDS)
    if MEASURE_WORDS.issuperset(own):
        # In "load time", neither word can be spared.
        own = content(text)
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
            is_loose = len(own) == 1 and own[0] in _BROAD and roots(text) != own
            if form == phrase or not (is_held or is_general or is_loose):
                forms[form] = forms.get(form, frozenset()) | stands_for
    if len(own) > 1:
        for word, kinds in _ASKS_FOR.items():
            if own[-1] in kinds:
                forms[(word,)] = frozenset(own[-1:])
    if initials(text):
        forms[initials(text)] = frozenset(own)
    return _Name(own, forms)


def _is_distinct(phrase: Phrase, words: ProjectWords) -> bool:
    """Whether a related phrase could not as well be about something that the project holds."""
    if len(phrase) > 1:
        return phrase not in words.names
    return not any(phrase[0] in group for group in (words.held, _BROAD, DATA_WORDS, FUNCTION_WORDS))
