"""What the name of a result's column says about it, given the question."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import stems, words
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.project.model import Project


def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))


# Words that mark a column as one of several ways to compute the same thing.
_VARIANT = _stems(
    "gross net incl inc including inclusive excl ex excluding exclusive with without wo before "
    "after if all alt alternative alternate option candidate version variant method approach "
    "scenario guess estimate maybe other another second runner raw adjusted unadjusted filtered "
    "unfiltered strict loose broad narrow low high lower upper"
)
_NUMBERED = re.compile(r"v?\d{1,2}|[b-d]|[a-z]{3,}\d")
_LABEL = _stems("year quarter month week day id key code rank rn row position")
_IDENTIFIERS = [stems(each) for each in ("id", "identifier", "key", "code", "number", "no")]
_STATISTICS = {
    "average": _stems("avg average mean per"),
    "median": _stems("median"),
    "least": _stems("min minimum smallest lowest"),
    "greatest": _stems("max maximum largest highest"),
    "spread": _stems("stddev variance"),
    "count": _stems("count cnt n num number many"),
    "sum": _stems("sum total"),
    "share": _stems("share pct percent percentage rate ratio"),
    "comparison": _stems("prior previous prev change growth delta running cumulative rank"),
}
_EMPTY = _stems(
    "a an the of in on for to by from and as is was were what which how much did do we our "
    "value amount answer result column col star distinct round cast coalesce decimal double"
).union(*_STATISTICS.values())


@dataclass(frozen=True)
class Name:
    words: frozenset[str]
    subject: frozenset[str]
    """The words that say what is measured."""
    asked: dict[str, int]
    """Its words that the question uses, itself or by a synonym, with where each first appears."""
    statistics: frozenset[str]
    unasked_statistics: frozenset[str]
    in_project: bool
    is_label: bool

    def answers_better_than(self, other: "Name") -> bool:
        """It has a word of the question that `other` lacks, ahead of any that only `other` has."""
        own = [place for word, place in self.asked.items() if word not in other.asked]
        theirs = [place for word, place in other.asked.items() if word not in self.asked]
        return bool(own) and (not theirs or min(own) < min(theirs))

    def varies(self, answer: "Name") -> bool:
        own = self.words - answer.words
        return any(word in _VARIANT or _NUMBERED.fullmatch(word) for word in own)

    def is_about_another(self, answer: "Name") -> bool:
        return bool(self.subject) and not self.subject & answer.subject

    def is_foreign_to(self, answer: "Name") -> bool:
        """It names something of the project that neither the question nor `answer` names."""
        is_pickable = bool(answer.asked) or not answer.subject
        return is_pickable and self.in_project and not self.asked and self.is_about_another(answer)

    def is_apart_from(self, answer: "Name") -> bool:
        if self.varies(answer) or not self.subject:
            return False
        return answer.answers_better_than(self) or self.is_foreign_to(answer)

    def is_unasked_statistic(self, answer: "Name", role: Role) -> bool:
        others = self.unasked_statistics - answer.statistics
        if answer.statistics - answer.unasked_statistics - {"sum", "count"}:
            return bool(others)
        # The answer may be one of these without saying so.
        implied = {"count": {"count"}, "money": set()}.get(role, {"average", "share"})
        is_plain = answer.unasked_statistics <= implied | {"sum"}
        return is_plain and bool(others - implied - {"sum"})


class Names:
    """Reads column names in the light of one question."""

    def __init__(self, question: str, project: Project) -> None:
        self._places = {word: n for n, word in reversed(list(enumerate(stems(question))))}
        self._asked = dict(self._places)
        for place, word in enumerate(words(question)):
            for synonym in map(stems, synonyms_of(word)):
                if len(synonym) == 1:
                    self._asked.setdefault(synonym[0], place)
        self._vocabulary = _vocabulary(project)

    def read(self, name: str) -> Name:
        # An unnamed column is called after its SQL, table aliases included.
        name = re.sub(r"\w+\.(?=\w)", "", name[:200])
        own = _stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
        subject = frozenset(word for word in own - _EMPTY - _VARIANT if len(word) > 1)
        statistics = frozenset(kind for kind, marks in _STATISTICS.items() if marks & own)
        last = stems(name)[-1:]
        return Name(
            words=own,
            subject=subject,
            asked={word: self._asked[word] for word in own - _EMPTY if word in self._asked},
            statistics=statistics,
            unasked_statistics=frozenset(
                kind for kind in statistics if _STATISTICS[kind].isdisjoint(self._places)
            ),
            in_project=bool(subject) and subject <= self._vocabulary,
            is_label=(not statistics - {"comparison"} or (last == ["number"] and bool(subject)))
            and (own <= _LABEL | _stems("fiscal calendar") or last in _IDENTIFIERS)
            # "days" is a quantity.
            and not name.lower().endswith("s"),
        )


@lru_cache(maxsize=8)
def _vocabulary(project: Project) -> frozenset[str]:
    names = {*project.metrics, *(relation.identifier for relation in project.visible)}
    names.update(column.name for relation in project.visible for column in relation.columns)
    return _stems(" ".join(names))
