"""What one question needs and the warehouse lacks, and how well some words name it."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise

from ledgerbench_adapter.english.absence import names_something
from ledgerbench_adapter.english.echoes import AskedQuestion
from ledgerbench_adapter.english.sentences import plain
from ledgerbench_adapter.english.synonyms import (
    is_listed,
    synonym_roots,
)
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    FUNCTION_WORDS,
    GENERAL_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    inner_roots,
    is_period,
    phrases_in,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.grading.refusal.other_kinds import foreign_modifiers
from ledgerbench_adapter.grading.refusal.vocabulary import (
    ASKS_FOR,
    BROAD_WORDS,
    Name,
    Vocabulary,
    vocabulary,
)
from ledgerbench_adapter.project.model import Project

# After a subject, these still speak of that subject: "toll payments".
_ASPECTS = root_set(
    """
    bill invoice receipt budget survey form ledger statistics owner holder payment deal contract
    agreement performance volume usage activity quality history component aspect element module
    """
)
_TIME_UNITS = root_set("hour minute")
_WHO_DID = re.compile(r"\bwho (?:(?:was|is) \w+ing|\w+ed|did|made|took|sold|ran)\b")
_OTHERS = re.compile(r"\bother (\w+s)\b")
_RIVALS = roots("other companies")
_PROPER_NAME = re.compile(r"(?<= )[A-Z][a-z]+")


class Match(IntEnum):
    NONE = 0
    PART = 1
    """A telling word of a name, or a word from the same subject."""
    PARAPHRASE = 2
    """An alias, or every word of a name through synonyms."""
    EXACT = 3


@dataclass(frozen=True)
class Missing:
    question: AskedQuestion
    words: ProjectWords
    vocabulary: Vocabulary
    related: frozenset[Phrase]
    """The vocabulary's related phrases, and the question's own words for the thing."""

    @property
    def names(self) -> tuple[Name, ...]:
        return self.vocabulary.names

    @property
    def is_in_thesaurus(self) -> bool:
        return bool(self.vocabulary.related) or any(is_listed(name.words) for name in self.names)

    def match(self, text: str, clause: str = "") -> Match:
        """How well the text names the missing thing. The clause around it may complete a name."""
        phrases = self._phrases(text)
        if not phrases:
            return Match.NONE
        if self.other_kinds(text):
            phrases -= phrases_in(self.names[0].words)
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

    def other_kinds(self, text: str) -> list[str]:
        """The words that make it another kind of the thing, as "student" may do to loans."""
        return foreign_modifiers(text, self.names[0].words, self._ours)

    def is_held(self, text: str) -> bool:
        """Whether the text is made of words that name tables, columns or metrics."""
        own = tuple(word for word in content(text) if word not in DATA_WORDS)
        return own in self.words.names or (bool(own) and self.words.held.issuperset(own))

    def hints_in(self, text: str) -> set[Phrase]:
        """The phrases of the text that bear on it: two in "what rivals charge"."""
        phrases = _phrases_of(text) | {(word,) for word in inner_roots(text)}
        hints = {
            each
            for each in phrases
            if each in self.vocabulary.hints or each in self.related
            if not (self.question.roots.issuperset(each) and self.words.has_word_for(each))
        }
        if self.vocabulary.is_role and _WHO_DID.search(text):
            hints.add(("who",))
        if self.vocabulary.is_place and text.startswith("where "):
            hints.add(("where",))
        return hints

    def without_hints(self, text: str) -> str:
        hinted = {word for hint in self.hints_in(text) for word in hint}
        return " ".join(word for word in text.split() if hinted.isdisjoint(roots(word)))

    def is_described_by(self, text: str) -> bool:
        """Whether a clause bears on it, and no less than on other subjects that are lacking."""
        others = {
            word
            for word in content(self.without_hints(text))
            if is_listed((word,)) and word not in GENERAL_WORDS
            if BROAD_WORDS.isdisjoint(chain(*synonym_roots((word,))))
            if (word,) not in self._ours and not self.words.has_word_for((word,))
        }
        return len(self.hints_in(text)) >= max(1, len(others))

    def is_hinted_at(self, text: str) -> bool:
        """Whether two words bear on it, or one does and the text names nothing else."""
        if len({hint[-1] for hint in self.hints_in(text)}) >= 2:
            return True
        own = [word for word in text.split() if not GENERAL_WORDS.issuperset(roots(word))]
        return bool(own) and all(
            self.hints_in(word) & self.vocabulary.sole_hints and _TIME_UNITS.isdisjoint(roots(word))
            for word in own
        )

    @cached_property
    def _ours(self) -> frozenset[Phrase]:
        return self.vocabulary.hints.union(
            self.vocabulary.forms, self.related, ((word,) for word in self.question.roots)
        )

    def _phrases(self, text: str) -> set[Phrase]:
        """The text's phrases, less single words that only serve in the name of another thing."""
        phrases = _phrases_of(text)
        if phrases.isdisjoint(self.vocabulary.forms) and phrases.isdisjoint(self.related):
            return set()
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
        self, name: Name, found: list[Phrase], said: set[str], around: set[Phrase]
    ) -> bool:
        """Whether part of a name is enough to pick out the missing thing."""
        entities = self.words.entities
        is_idiom = len(synonym_roots(name.words)) > 1
        completed = {word for phrase in around for word in name.forms.get(phrase, ())}
        is_unqualified = said - self.question.rest <= {word for each in found for word in each}
        for phrase in found:
            stands_for = name.forms[phrase]
            if phrase[0] in ASKS_FOR and len(phrase) == 1:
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
            elif telling := stands_for - BROAD_WORDS:
                is_own = name is self.names[0] and (is_literal or not is_idiom)
                # A word that the thesaurus lacks is too rare to mean anything else.
                is_rare = is_literal and not is_listed(phrase)
                is_head = is_literal and name.words[-1] in telling
                if (
                    is_own
                    or is_rare
                    or is_head
                    or telling >= set(name.words) - BROAD_WORDS - entities
                ):
                    return True
            elif is_unqualified and is_literal and name.words[-1] in stands_for:
                return name is self.names[0] and phrase[-1] not in _TIME_UNITS
        return False

    def _qualifiers(self, text: str) -> set[Phrase]:
        """Words that only qualify another known thing, as "toll" does in "toll refunds"."""
        return {
            (word,)
            for word, following in pairwise(roots(text))
            if is_listed((following,))
            and not any(following in group for group in (BROAD_WORDS, DATA_WORDS, FUNCTION_WORDS))
            and following not in self.question.roots
            and following not in self.words.entities
            and following not in _ASPECTS
            and (following,) not in self.related
            and (following,) not in self.vocabulary.forms
        }


@lru_cache(maxsize=1_024)
def missing_thing(project: Project, question: str, name: str, aliases: tuple[str, ...]) -> Missing:
    words, texts = project_words(project), tuple(map(plain, (name, *aliases)))
    asked, known = AskedQuestion(question, " ".join(texts)), vocabulary(project, texts)
    unheld = _unheld(question, asked, words)
    # In "API calls", the calls are what is missing, though the item says "API usage".
    stand_ins = {run[:1] for before, run in unheld if before in known.names[0].words}
    # Where the question does not use its name, what else the project lacks must be the thing.
    if len(unheld) == 1 and phrases_in(roots(plain(question))) & known.forms <= words.names:
        stand_ins |= phrases_in(unheld[0][1])
    stand_ins = {each for each in stand_ins if not BROAD_WORDS.issuperset(each)}
    return Missing(asked, words, known, known.related | stand_ins)


def _unheld(question: str, asked: AskedQuestion, words: ProjectWords) -> list[tuple[str, Phrase]]:
    """Each stretch of the question that the project has no word for, after the root before it."""
    proper = root_set(" ".join(_PROPER_NAME.findall(question)))

    def is_unheld(word: str) -> bool:
        is_new = (
            word in asked.rest
            and not is_period(word)
            and word not in GENERAL_WORDS
            and word not in proper
        )
        return is_new and not words.has_word_for((word,))

    runs = [(is_it, tuple(run)) for is_it, run in groupby(roots(plain(question)), is_unheld)]
    return [(before[-1], run) for (_, before), (is_it, run) in pairwise(runs) if is_it]


def _phrases_of(text: str) -> set[Phrase]:
    """The text's phrases, where "other hotels" or "other carriers" are other companies."""
    phrases = phrases_in(roots(text), 5)
    if any(map(names_something, _OTHERS.findall(text))):
        phrases.add(_RIVALS)
    return phrases
