"""Split a sentence into phrases that each say one thing, and find the verb for a name."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ledgerbench_adapter.english.sentences import CLAUSE_OPENERS, is_negated
from ledgerbench_adapter.grading.faithfulness.tokens import Token

AUXILIARIES = frozenset({"is", "are", "was", "were", "be", "been", "do", "does", "did", "get"})
_PREPOSITIONS = ("except", "including", "contrast", "gross")
_VERBS = ("drop", "keep", "count", "only", "filter", "deduct", "any")
_JOINS = frozenset({",", "and", ":", "-", "/"})
_SUBJECTS = frozenset({"i", "we", "it", "this", "they", "there", "has", "have"})
_ADVERBS = frozenset({"all", "also", "both", "still", "therefore", "deliberately", "then", "now"})
_LEADS_TO_A_STATE = frozenset(
    {"be", "been", "yet", "a", "an", "any", "later", "longer", "marked", "flagged", "as", "in"}
)


@dataclass(frozen=True)
class Verb:
    """What a phrase does to one thing that it names."""

    kind: str
    """A cue, or empty where there is none."""
    negated: bool = False
    text: str = ""


@dataclass
class Phrase:
    tokens: list[Token] = field(default_factory=list)
    opener: str = ""
    """The mark or word that parts it from the phrase before."""
    clause: list[Token] = field(default_factory=list)
    """All of the clause that it is part of."""

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.tokens)

    def says(self, *words: str) -> bool:
        return any(each.text in words for each in self.tokens)

    def meaningful(self) -> Iterator[tuple[int, Token]]:
        """The names and cues, with their places."""
        return ((n, e) for n, e in enumerate(self.tokens) if e.kind not in ("word", "mark"))

    def text_at(self, place: int) -> str:
        return self.tokens[place].text if 0 <= place < len(self.tokens) else ""

    def is_inverted(self, place: int) -> bool:
        """As "void" is in "non-void", and in "bills that were not paid or void"."""
        while place and self.text_at(place - 1) in ("or", "nor") and self._is_state(place - 2):
            place -= 2
        place -= 1
        while self.text_at(place) in _LEADS_TO_A_STATE:
            place -= 1
        return place >= 0 and self._belongs_to_a_state(place)

    def verb_for(self, place: int) -> Verb:
        """The cue that governs the token at `place`: its own predicate, or the cue before it."""
        cues = [n for n, each in enumerate(self.tokens) if each.kind in _VERBS + _PREPOSITIONS]
        ahead = next((n for n in reversed(cues) if n < place and self._looks_ahead(n)), None)
        behind = [n for n in cues if n > place and self._looks_back(n)]
        # "I left out only voids" drops them.
        if ahead and self.tokens[ahead].kind == "only" and self.tokens[ahead - 1].kind == "drop":
            ahead -= 1
        own = self.tokens[ahead].kind if ahead is not None else ""
        # In "I kept voids out" and "only voids are removed", the last word on it decides.
        last = next((n for n in behind if self.tokens[n].kind in ("drop", "deduct")), None)
        if last is None and own not in ("only", "drop", "deduct", "any"):
            last = next((n for n in behind if self.tokens[n].kind == "only"), None)
            last = behind[0] if last is None and behind else last
        if last is not None and own not in _PREPOSITIONS:
            return self._verb(last, 0, last + 2 + (self.text_at(last + 2) == "neither"))
        if ahead is None:
            return Verb("", self._denies(0, len(self.tokens) if self._is_subject(place) else place))
        earlier = [n for n in cues if n < ahead and self.tokens[n].kind != "count"]
        is_a_preposition = own in _PREPOSITIONS and self.text_at(ahead - 1) != "bother"
        start = ahead - 1 if is_a_preposition else earlier[-1] if earlier else 0
        return self._verb(ahead, max(start, 0), place)

    def _verb(self, place: int, start: int, end: int) -> Verb:
        token = self.tokens[place]
        return Verb(token.kind, self._denies(start, end), token.text)

    def _denies(self, start: int, end: int) -> bool:
        places = range(start, min(end, len(self.tokens)))
        words = [n for n in places if self.tokens[n].kind == "not" and self.text_at(n) != "nor"]
        said = (self.text_at(n) for n in words if not self._belongs_to_a_state(n))
        return is_negated(" ".join(said))

    def _is_subject(self, place: int) -> bool:
        return not any(each.text in AUXILIARIES | _SUBJECTS for each in self.tokens[:place])

    def _is_state(self, place: int) -> bool:
        return 0 <= place < len(self.tokens) and bool(self.tokens[place].of("rows"))

    def _belongs_to_a_state(self, place: int) -> bool:
        """Whether a negator turns the next name around, and leaves the verb alone."""
        word, before = self.text_at(place), self.text_at(place - 1)
        follows_a_verb = before in ("with", "has", "have", "had", *AUXILIARIES) and word != "nor"
        follows_a_name = word in ("not", "never") and place and self.tokens[place - 1].things
        is_attached = word == "non" or follows_a_verb or follows_a_name
        if self.tokens[place].kind != "not" or not is_attached:
            return False
        place += 1
        while self.text_at(place) in _LEADS_TO_A_STATE:
            place += 1
        return self._is_state(place)

    def _is_passive(self, place: int) -> bool:
        place -= 1
        while place >= 0 and (self.text_at(place) in _ADVERBS or self.tokens[place].kind == "not"):
            place -= 1
        return self.text_at(place) in AUXILIARIES - {"do", "does", "did"}

    def _looks_ahead(self, place: int) -> bool:
        token = self.tokens[place]
        if token.kind in (*_PREPOSITIONS, "only", "any") or token.text in ("net of", "after"):
            return True
        is_particle = token.text in ("out", "off", "in")
        return not (is_particle or self._is_passive(place) or self.text_at(place + 1) == "from")

    def _looks_back(self, place: int) -> bool:
        token, rest = self.tokens[place], self.tokens[place + 1 :]
        if token.kind in _PREPOSITIONS or token.text in ("net of", "after", "less", "minus"):
            return False
        if token.kind in ("only", "any"):
            return not any(each.things or each.kind == "period" for each in rest) and len(rest) < 3
        has_object = bool(rest) and (bool(rest[0].things) or rest[0].text in ("the", "all", "any"))
        return self._is_passive(place) or not has_object


def phrases_of(sentence: list[Token]) -> Iterator[Phrase]:
    """The phrases that assert something. Questions, offers, hedges and reasons do not."""
    if sentence[-1].text == "?":
        return
    subject: list[Token] = []
    for clause in _clauses(sentence):
        reason = next((n for n, e in enumerate(clause.tokens) if n and e.kind == "reason"), None)
        for phrase in _merged(_asserted(_split(clause))):
            tokens = [*subject, *phrase.tokens] if _lacks_a_subject(phrase) else phrase.tokens
            subject = [each for each in phrase.tokens[:1] if each.of("rows")]
            yield replace(phrase, tokens=tokens, clause=clause.tokens[:reason])


def _clauses(sentence: list[Token]) -> list[Phrase]:
    """A bracket is a clause of its own, and the clause around it reads on."""
    clauses = [current := Phrase()]
    around: list[Phrase] = []
    for token in sentence:
        if token.text == "(":
            around.append(current)
            clauses.append(current := Phrase(opener="("))
            # What glosses a remark is one too.
            current.tokens += [e for e in around[-1].tokens if e.kind in ("remark", "reason")][:1]
        elif token.text == ")":
            inner, current = current, around.pop() if around else current
            # In "unpaid bills (open, overdue) are left out", the bracket only lists them.
            is_a_list = all(each.kind in ("name", "mark", "word") for each in inner.tokens)
            if inner is not current and is_a_list and not _has_a_verb(inner):
                listed = [e for e in inner.tokens if e.of("rows") or (e.of("date") and not e.value)]
                current.tokens += listed
                inner.tokens = [each for each in inner.tokens if each not in listed]
        elif token.text in CLAUSE_OPENERS and token.kind in ("word", "mark"):
            clauses.append(current := Phrase(opener=token.text))
        else:
            current.tokens.append(token)
    return clauses


def _split(clause: Phrase) -> list[Phrase]:
    parts = [Phrase(opener=clause.opener)]
    for token in clause.tokens:
        if token.text in _JOINS and parts[-1].tokens:
            parts.append(Phrase(opener=token.text))
        elif token.text in _JOINS:
            parts[-1].opener += f" {token.text}"
        elif token.kind == "reason" and parts[-1].tokens:
            parts.append(Phrase([token], ","))
        else:
            parts[-1].tokens.append(token)
    return [each for each in parts if each.tokens]


def _asserted(parts: list[Phrase]) -> list[Phrase]:
    """A remark or a reason runs to the end of its clause, unless the reason comes first."""
    if parts and parts[0].tokens[0].kind == "reason":
        ends = (n for n, each in enumerate(parts) if n and each.opener == ",")
        parts = parts[next((n for n in ends if not parts[n].says("which")), len(parts)) :]
    cut = next((n for n, each in enumerate(parts) if each.has("remark", "reason")), None)
    if cut is None:
        return parts
    while cut and (parts[cut].opener in ("and", "/") or parts[cut - 1].says("if")):
        cut -= 1
    return parts[:cut]


def _merged(parts: list[Phrase]) -> list[Phrase]:
    """The items of a list join the part that holds their verb."""
    merged: list[Phrase] = []
    waiting: Phrase | None = None
    for place, part in enumerate(parts):
        later = parts[place + 1 :]
        if merged and not waiting and part.opener == "and" and _ends_with_only(part):
            merged[-1] = _joined(merged[-1], part)
            continue
        if _has_a_verb(part) and not _opens_a_list(part, later):
            # "A, B and C are dropped" is a list, whereas "paid bills, drafts dropped" is not.
            ends_a_list = _starts_with_a_name(part) and (part.opener != "," or part.says("or"))
            is_its_subject = ends_a_list or part.text_at(0) in AUXILIARIES or part.opener == ":"
            merged += [waiting] if waiting and not is_its_subject else []
            merged.append(_joined(waiting, part) if is_its_subject else part)
            waiting = None
        elif (
            merged and not waiting and not _has_a_verb(part) and _continues(merged[-1], part, later)
        ):
            merged[-1] = _joined(merged[-1], part)
        else:
            waiting = _joined(waiting, part)
    return [*merged, waiting] if waiting else merged


def _ends_with_only(part: Phrase) -> bool:
    """As the last item of "covers paid and open bills only" does."""
    return part.tokens[-1].kind == "only" and not _has_a_verb(Phrase(part.tokens[:-1]))


def _joined(first: Phrase | None, second: Phrase) -> Phrase:
    if first is None:
        return second
    return Phrase([*first.tokens, Token("mark", ","), *second.tokens], first.opener)


def _lacks_a_subject(part: Phrase) -> bool:
    """As "are not counted" does, in "voids were found and are not counted"."""
    opens = part.text_at(0) in AUXILIARIES or part.tokens[0].kind in ("drop", "keep", "not")
    words = " ".join(each.text for each in part.tokens).split()
    opens |= bool({"them", "they", "those"} & {*words}) or "it" in words[1:]
    return opens and part.has("drop", "keep", "count") and not any(e.things for e in part.tokens)


def _has_a_verb(part: Phrase) -> bool:
    return part.has(*_VERBS, *_PREPOSITIONS, "not", "once", "sum") or part.says(
        *AUXILIARIES, *_SUBJECTS
    )


def _opens_a_list(part: Phrase, later: list[Phrase]) -> bool:
    """As "only voids" does in "only voids and drafts are left out"."""
    rest = [each for each in part.tokens if each.kind not in ("only", "except")]
    is_bare = not _has_a_verb(Phrase(rest[1:] if part.text_at(0) == "no" else rest))
    return is_bare and not part.says("excluding") and _ends_in_a_subject(later)


def _ends_in_a_subject(later: list[Phrase]) -> bool:
    verb = next((each for each in later if _has_a_verb(each)), None)
    return verb is not None and verb.opener.endswith("and") and _starts_with_a_name(verb)


def _starts_with_a_name(part: Phrase) -> bool:
    first = part.tokens[0]
    return first.kind in ("name", "word", "condition") and first.text not in _SUBJECTS


def _continues(before: Phrase, part: Phrase, later: list[Phrase]) -> bool:
    """Whether a part with no verb ends the list before it, rather than begins the next."""
    if part.text_at(0) in ("by", "at", "in", "on", "for", "with", "from", "which"):
        return False
    if not _ends_in_a_subject(later):
        return True
    return part.opener in ("and", ":") and bool(before.tokens[-1].things or part.opener == ":")
