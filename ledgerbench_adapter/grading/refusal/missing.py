"""What one question needs and the warehouse lacks, and how well some words name it."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise

from ledgerbench_adapter.english.nouns import is_participle
from ledgerbench_adapter.english.sentences import initials, plain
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
    PARTY_WORDS,
    Phrase,
    content,
    inner_roots,
    is_period,
    phrases_in,
    root,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.grading.refusal.statements import names_something
from ledgerbench_adapter.grading.replies import Question
from ledgerbench_adapter.project.model import Project

# Too common to name a subject when another word qualifies them, as in "no shipping cost".
BROAD_WORDS = MEASURE_WORDS | root_set(
    """
    cost spend expense pay price fee customer client user account product item case code result
    response service company business event view page plan test sales purchase transaction outcome
    hour minute content usage activity volume
    """
)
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
_WORKFORCE = ("staff", "employee", "crew", "personnel", "person", "roster", "rota")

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

_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|ive|ed|ous|ble|ly|ful|ant)|raw|true|real|past|exact|full")


class Match(IntEnum):
    NONE = 0
    PART = 1
    """A telling word of a name, or a word from the same subject."""
    PARAPHRASE = 2
    """An alias, or every word of a name through synonyms."""
    EXACT = 3


@dataclass(frozen=True)
class Name:
    words: Phrase
    forms: dict[Phrase, frozenset[str]]
    """Each phrase that may stand for some of the words, and which."""


@dataclass(frozen=True)
class Missing:
    question: Question
    words: ProjectWords
    names: tuple[Name, ...]
    """The item's own name for the thing, then the aliases."""
    forms: frozenset[Phrase]
    """The forms of all those names."""
    related: frozenset[Phrase]
    """Phrases from its subject, or from the question, that could be about nothing else here."""
    hints: frozenset[Phrase]
    """Every phrase that bears on the thing, however common."""
    sole_hints: frozenset[Phrase]
    """Those that name it where nothing else is named: "costs" for "fuel spend"."""
    is_in_thesaurus: bool
    is_role: bool
    """Whether it is the person who did something."""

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
        )

    def other_kinds(self, text: str) -> list[str]:
        """The words that make it another kind of the thing, as "student" may do to loans."""
        return foreign_modifiers(text, self.names[0].words, self._ours)

    def is_held(self, text: str) -> bool:
        """Whether the text is made of words that name tables, columns or metrics."""
        own = _own_words(text)
        return own in self.words.names or (bool(own) and self.words.held.issuperset(own))

    def hints_in(self, text: str) -> set[Phrase]:
        """The phrases of the text that bear on it: two in "what rivals charge"."""
        phrases = _phrases_of(text) | {(word,) for word in inner_roots(text)}
        hints = {
            each
            for each in phrases
            if each in self.hints or each in self.related
            if not (self.question.roots.issuperset(each) and self.words.has_word_for(each))
        }
        if self.is_role and _WHO_DID.search(text):
            hints.add(("who",))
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
            self.hints_in(word) & self.sole_hints and _TIME_UNITS.isdisjoint(roots(word))
            for word in own
        )

    @cached_property
    def _ours(self) -> frozenset[Phrase]:
        return self.hints.union(self.forms, self.related, ((word,) for word in self.question.roots))

    def _phrases(self, text: str) -> set[Phrase]:
        """The text's phrases, less single words that only serve in the name of another thing."""
        phrases = _phrases_of(text)
        if phrases.isdisjoint(self.forms) and phrases.isdisjoint(self.related):
            return set()
        for phrase in [each for each in phrases if len(each) == 2]:
            is_ours = phrase in self.related or phrase in self.forms
            if not is_ours and phrase in self.words.names:
                phrases -= {(word,) for word in phrase}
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
            if entities.issuperset(phrase) or entities >= stands_for:
                continue
            if completed.issuperset(name.words):
                return True
            is_literal = stands_for.issuperset(phrase)
            if self.words.held.issuperset(phrase) or DATA_WORDS.issuperset(phrase):
                continue
            if telling := stands_for - BROAD_WORDS:
                is_own = name is self.names[0] and (is_literal or not is_idiom)
                # A word that the thesaurus lacks is too rare to mean anything else.
                is_rare = is_literal and not is_listed(phrase)
                if is_own or is_rare or telling >= set(name.words) - BROAD_WORDS - entities:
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
            and (following,) not in self.forms
        }


@lru_cache(maxsize=1_024)
def missing_thing(project: Project, question: str, name: str, aliases: tuple[str, ...]) -> Missing:
    words, texts = project_words(project), tuple(map(plain, (name, *aliases)))
    asked = Question(question, " ".join(texts))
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
    unheld = _unheld(question, asked, words)
    # In "API calls", the calls are what is missing, though the item says "API usage".
    stand_ins = {run[:1] for before, run in unheld if before in names[0].words}
    # Where the question does not use its name, what else the project lacks must be the thing.
    if len(unheld) == 1 and phrases_in(roots(plain(question))) & forms <= words.names:
        stand_ins |= phrases_in(unheld[0][1])
    return Missing(
        question=asked,
        words=words,
        is_in_thesaurus=bool(related) or any(is_listed(name.words) for name in names),
        names=names,
        forms=forms,
        related=frozenset(related | stand_ins),
        hints=frozenset(each for each in hints | related if _is_hint(each, words)),
        sole_hints=frozenset(each for each in sole_hints if words.held.isdisjoint(each)),
        is_role=is_role,
    )


def _own_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in content(text) if word not in DATA_WORDS)


def _name(text: str, words: ProjectWords) -> Name:
    own = _own_words(text)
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


def _unheld(question: str, asked: Question, words: ProjectWords) -> list[tuple[str, Phrase]]:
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


def foreign_modifiers(text: str, name: Phrase, ours: frozenset[Phrase]) -> list[str]:
    """The nouns that stand where the name's opening words should, if that is so at every mention.

    `ours` are the phrases that bear on the missing thing or the question.
    """
    runs = [
        (is_name, list(run)) for is_name, run in groupby(text.split(), lambda w: root(w) in name)
    ]
    mentions = [
        (before[-1], run[0])
        for (_, before), (is_name, run) in pairwise([(False, ["the"]), *runs])
        if is_name
    ]
    is_other_kind = all(
        root(first) != name[0] and not is_participle(first) and _is_foreign(modifier, name, ours)
        for modifier, first in mentions
    )
    return [modifier for modifier, _ in mentions] if is_other_kind else []


def _is_foreign(modifier: str, name: Phrase, ours: frozenset[Phrase]) -> bool:
    word = root(modifier)
    if word in GENERAL_WORDS or not modifier.isalpha() or _ADJECTIVE.fullmatch(modifier):
        return False
    # Every business has its own word for its customers.
    is_same_party = word in PARTY_WORDS and name[0] in PARTY_WORDS
    return not is_same_party and ours.isdisjoint(synonym_roots((word,)))
