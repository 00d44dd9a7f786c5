"""Split a sentence into clauses, and work out what each one's verb and negations do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.tokens import Token

Mode = Literal["exclude", "include", "only", "any", "describe"]
VERBS = ("drop", "keep", "count", "filter", "deduct", "means")
_OFFER = re.compile(rf"\b(?:{english.OFFERS})\b")
_REMARK = re.compile(rf"\b(?:{english.REMARKS})\b")
_ROUNDS_A_CLAIM = re.compile(r"dollar|usd|eur|average|mean|median")
_FIGURE_IS = "(?:rate|ratio|share|revenue|figure|metric|numerator|denominator) is"
_BREAKS = {";", ":", ".", "!", "?", "-", "--", "so", "whereas", "although", "though", "i.e."}
_JOINERS = {",", "and", "but", "while", "then", "with"}
_AFTER_INTRANSITIVE = (",", "too", "here", "if", "when", "just", "like", "equally", "normally")
_PARTICIPLES = ("excluding", "including", "ignoring", "omitting", "excl", "incl", "leaving", "even")
_BETWEEN_VERB_PARTS = {"not", "all", "both", "also", "still", "therefore", "only", "always", "now"}


@dataclass
class Clause:
    tokens: list[Token]
    mode: Mode = "describe"
    denied: bool = False
    """Its verb is negated, or it follows "rather than"."""
    verb: int | None = None
    passive: bool = False
    gloss_of: "Clause | None" = None
    """The clause that this one explains, in brackets or after a colon."""
    previous: "Clause | None" = None
    puzzling: bool = False
    """It says something of particular rows, in words that no check reads."""
    filters: bool = False
    """It has been found to describe rows by their values."""
    negators: set[int] = field(default_factory=set)
    """Negations that apply to the next thing named, not to the verb."""

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def _spaced_by_token(self) -> str:
        return " ".join(token.text.replace(" ", "_") for token in self.tokens)

    def says(self, pattern: str) -> bool:
        return _compiled(pattern, "w").search(self.text) is not None

    def find(self, pattern: str) -> list[int]:
        """The first token of each match."""
        text = self._spaced_by_token
        matches = _compiled(pattern, "S").finditer(text)
        return [text.count(" ", 0, match.start()) for match in matches]

    def of_kind(self, *kinds: str) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.kind in kinds]

    def word(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def defines_at(self) -> int | None:
        """Where the term that it defines ends, as in "active means ..." and "churn is ..."."""
        found = self.of_kind("means")
        if self.says("interpreted|defined?|took|read|understood"):
            found += self.find("as")
        if self.mode == "describe" and not self.denied:
            opens = self.find(
                "=|equals|(?:is|are) (?:the|an?|\\S+ (?:divided|less|minus|plus|over))"
            )
            opens += self.find(r"(?<=is )\S+ (?:when|if)|(?<=are )\S+ (?:when|if)")
            opens += [index + 1 for index in self.find(_FIGURE_IS)]
            relative = next(iter(self.find("that|which|whose|where|who|if")), len(self.tokens))
            found += [each for each in opens if each < relative and each < (self.verb or relative)]
        return found[0] if found else None

    def use(self, start: int, end: int) -> None:
        """Mark tokens as accounted for."""
        for token in self.tokens[start:end]:
            token.used = True

    def negated_at(self, index: int) -> bool:
        return self.denied or any(0 < index - each <= 3 for each in self.negators)


def split_clauses(tokens: list[Token]) -> list[Clause]:
    """Reasons, concessions and caveats are left out: they claim nothing about the SQL."""
    clauses: list[Clause] = []
    for segment, glosses in _segments(tokens):
        main = clauses[-1] if clauses else None
        for part in _parts(segment):
            if _is_caveat(part):
                continue
            previous = clauses[-1] if clauses else None
            clause = _read(part, previous)
            if glosses and main and clause.verb is None and not clause.denied:
                clause.gloss_of = main
                clause.mode = main.mode if clause.mode == "describe" else clause.mode
            clauses.append(clause)
    return clauses


@lru_cache(maxsize=1_024)
def _compiled(pattern: str, edge: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\{edge})(?:{pattern})(?!\{edge})")


def _segments(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    current: list[Token] = []
    brackets: list[list[Token]] = []
    depth, glosses = 0, False
    tokens = [*tokens, Token("mark", "", -1)]
    for index, token in enumerate(tokens):
        if _continues(tokens[index : index + 3]):
            current.append(Token("word", "as", token.start))
        elif token.text in (":", "-", "=") and _is_verdict(tokens[index + 1 : index + 4]):
            current.append(Token("word", "are", token.start))
        elif token.text == "(":
            depth += 1
            brackets.append([])
        elif token.text == ")":
            depth = max(0, depth - 1)
        elif depth and token.text:
            brackets[-1].append(token)
        elif token.text in _BREAKS or not token.text:
            yield current, glosses
            yield from ((each, True) for each in brackets)
            current, brackets, glosses = [], [], token.text in (":", "-", "i.e.")
        else:
            current.append(token)


def _continues(tokens: list[Token]) -> bool:
    """As "so" does in "loans are left out, and so are leases"."""
    words = [token.text for token in tokens]
    words = words[1:] if words[0] == ";" else words
    return words[:1] == ["so"] and words[1:2] in (["are"], ["is"], ["were"], ["do"])


def _is_verdict(tokens: list[Token]) -> bool:
    """As what follows the colon in "Trials: not counted." is."""
    kinds = [token.kind for token in tokens if token.kind != "not"]
    return len(kinds) > 1 and kinds[0] in VERBS and kinds[1] == "mark"


def _parts(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index in range(1, len(tokens)):
        if index > start and _starts_clause(tokens[start:index], tokens[index:]):
            yield tokens[start:index]
            start = index + (tokens[index].text in _JOINERS)
    if start < len(tokens):
        yield tokens[start:]


def _starts_clause(left: list[Token], right: list[Token]) -> bool:
    token = right[0]
    if token.kind in ("aside", "contrast", "any"):
        return left[0].kind != "any" and token.text != "unfiltered"
    if token.text.startswith(_PARTICIPLES):
        is_participle = token.text.split()[0].rstrip(".") in _PARTICIPLES
        return (
            is_participle
            and left[-1].kind not in ("not", "only")
            and left[-1].text not in ("am", "are", "by")
        )
    if token.text not in _JOINERS or len(right) < 2:
        return token.text == "only" and left[-1].text in _JOINERS and _has_verb(left)
    following = right[1:]
    if left[0].kind in ("aside", "any") or left[0].text in ("if", "as", "per", "for"):
        return token.text == "," and _has_verb(following)
    if (
        token.text != "with"
        and following[0].kind in ("not", "none", "except")
        and not following[0].text.endswith("n't")
    ):
        listed = following[0].text == "nor"
        relative = token.text == "and" and any(each.text in english.RELATIVES for each in left)
        return (
            not listed and not relative and not (following[0].kind == "except" and _has_verb(left))
        )
    stop = next((n for n, each in enumerate(following) if each.text in _JOINERS), len(following))
    if token.text == "with":
        return left[-1].text == "," and (_has_verb(following) or following[0].kind == "none")
    if left[-1].kind == "only" and token.text == ",":
        return True
    if not _has_verb(left) or (following[0].text == "as" and stop > 1):
        return False
    if (
        following[0].text in english.AUXILIARIES
        and left[-1].kind in VERBS
        and not _has_verb(following[1:])
    ):
        return False
    if all(each.kind in VERBS or each.text in english.AUXILIARIES for each in following):
        return False
    return _has_verb(following[:stop]) or (left[-1].kind in VERBS and _has_verb(following))


def _has_verb(tokens: list[Token]) -> bool:
    relative = False
    for token in tokens:
        if (token.kind in VERBS and token.text != "less") or token.text.startswith("increase"):
            return True
        if token.text in english.AUXILIARIES and not relative:
            return True
        relative = token.text in english.RELATIVES or token.text == "they" or relative
    return False


def _is_caveat(tokens: list[Token]) -> bool:
    kinds = {token.kind for token in tokens}
    if tokens[0].kind == "aside":
        return not (tokens[0].text.startswith("as ") and "period" in kinds)
    if tokens[0].text == "if" and not kinds.intersection(VERBS):
        return True
    text = " ".join("period" if t.kind == "period" else t.text for t in tokens)
    if offer := _OFFER.search(text):
        # An offer after a plain statement does not withdraw the statement.
        earlier = tokens[1 : text.count(" ", 0, offer.start())]
        stated = any(t.kind in ("drop", "keep") and t.text.endswith("ed") for t in earlier)
        return not stated or tokens[0].text == "if"
    remark = _REMARK.search(text)
    if remark and remark[0].startswith(("round", "sorted", "please")):
        return not (kinds & {"drop", "only", "period", "name"} or _ROUNDS_A_CLAIM.search(text))
    if remark and remark[0] not in ("some", "a few"):
        return not kinds & {"drop", "keep"} and not kinds >= {"only", "count"}
    return remark is not None


def _read(tokens: list[Token], previous: Clause | None) -> Clause:
    clause = Clause(tokens, previous=previous)
    verbs = clause.of_kind("drop", "keep") or clause.of_kind("count", "filter")
    clause.verb = verbs[0] if verbs else None
    kind = tokens[verbs[0]].kind if verbs else ""
    if clause.verb is not None:
        clause.passive = _is_passive(clause, clause.verb)
    for index in clause.of_kind("not", "none", "except"):
        if _negates_verb(clause, index):
            clause.denied = not clause.denied or tokens[index].text == "nor"
        else:
            clause.negators.add(index)
    first = tokens[0]
    if first.kind == "contrast" or (first.text == "not" and clause.verb is None and previous):
        clause.denied = True
        clause.mode = "include" if previous and previous.mode == "exclude" else "exclude"
        if (previous and previous.mode == "any") or clause.word(1) in ("just", "only"):
            clause.mode = "any"
    elif clause.of_kind("any"):
        clause.mode = "any"
    elif first.text == "even":
        clause.mode = "exclude" if previous and previous.mode == "exclude" else "include"
    else:
        clause.mode = _mode(clause, kind)
    return clause


def _mode(clause: Clause, verb: str) -> Mode:
    only = bool(clause.of_kind("only"))
    if verb == "drop":
        return "include" if clause.denied else "exclude"
    if clause.denied:
        return "any" if only or verb == "filter" else "exclude"
    if only or (verb == "filter" and clause.says("to|for")):
        return "only"
    after = clause.word((clause.verb or 0) + 1)
    if verb in ("keep", "count") and after in ("if", "when", "where"):
        return "only"
    if verb == "keep" or (verb == "count" and clause.says("still|also|too|as well")):
        return "include"
    return "include" if verb == "count" and clause.passive else "describe"


def _is_passive(clause: Clause, verb: int) -> bool:
    """Whether the things that the verb governs come before it."""
    if verb == 0:
        return False
    before = verb - 1
    while clause.word(before) in _BETWEEN_VERB_PARTS or clause.word(before).endswith(("ly", "n't")):
        before -= 1
    if clause.word(before) in ("and", "is", "are", "was", "were", "be", "been", "get", "being"):
        return not clause.word(verb).endswith("ing")
    if clause.word(0) in ("i", "we", "i've", "we've") and verb < 5:
        return False
    if clause.word(verb).startswith(
        ("remain", "stay", "enter", "no ", "out", "is ", "are ", "play")
    ) or clause.word(verb) in ("in", "part of", "in scope", "out of scope"):
        return True
    after = clause.word(verb + 1)
    if clause.word(verb) in ("count", "counts") and (
        after == "of" or clause.word(verb - 1) in english.DETERMINERS
    ):
        return False
    return not after or after in english.PREPOSITIONS or after in _AFTER_INTRANSITIVE


def _negates_verb(clause: Clause, index: int) -> bool:
    token = clause.tokens[index]
    if token.kind == "except":
        return index == 0 and token.text == "without" and clause.verb is not None
    if token.text == "non":
        return False
    if token.kind == "none":
        leads = index == 0 or clause.word(index - 1) in ("is", "are", "was", "applied", "apply")
        return (
            leads
            or (token.text == "nor" and clause.denied)
            or (
                clause.verb is not None
                and (
                    abs(index - clause.verb) == 1
                    or (clause.word(clause.verb).startswith("filter") and index < clause.verb)
                )
            )
        )
    if clause.verb is not None and 0 < clause.verb - index <= 3:
        between = clause.tokens[index + 1 : clause.verb]
        if all(
            t.text in ("be", "been", "being", "yet", "a")
            or t.text.endswith("ly")
            or t.text.startswith("appl")
            for t in between
        ):
            return True
    if any(each.text in english.RELATIVES for each in clause.tokens[max(0, index - 7) : index]):
        return False
    return (
        index == 0
        or token.text.endswith(("n't", "never", "cannot"))
        or clause.word(index - 1) in english.AUXILIARIES
        or (clause.verb is None and len(clause.tokens) - index <= 2)
    )
