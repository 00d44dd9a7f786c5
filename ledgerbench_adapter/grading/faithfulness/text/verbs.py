"""Work out what a clause's verb and negations do to the things that it names."""

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause, Mode
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token

_AFTER_INTRANSITIVE = (
    ",",
    "out",
    "too",
    "here",
    "if",
    "when",
    "just",
    "like",
    "equally",
    "normally",
    "yet",
    "either",
)
_BETWEEN_VERB_PARTS = {"not", "all", "both", "also", "still", "therefore", "only", "always", "now"}
_RESULT = (
    r"(?:the|this|these|that|our|my)(?: \w+)? (?:totals?|figures?|numbers?|counts?|sums?|results?"
    r"|average|mean|median|calculation|metric|answer|mix|tally|numerator|denominator|revenue"
    r"|definition|population|analysis|cohort|ranking|base|rate)"
)
# Whatever the verb, these say where its subject stands to the result.
_IDIOMS = (
    ("deduct", rf"(?<!written )(?<!charged )(?<!paid )off(?: {_RESULT}|$)"),
    ("drop", rf"(?:outside|out of|(?<=missing )from|beyond) {_RESULT}|nothing(?: here)?$"),
    ("keep", rf"(?:in|into|inside|within|towards?|reach(?:es)?|feeds?|affects?) {_RESULT}"),
    ("keep", rf"(?:adds?|added|contributes?) to {_RESULT}"),
    ("keep", r"same (?:treatment|way)|like (?:any|all|every|the) (?:others?|rest)"),
    ("keep", r"(?<!falls )(?<!fall )(?<!lands )(?<!fell )in$|there$"),
)


def read_clause(tokens: list[Token], previous: Clause | None) -> Clause:
    clause = Clause(tokens, previous=previous)
    _read(clause)
    return clause


def read_idiom(clause: Clause, names_values: bool) -> bool:
    """Find the verb of "voids never reach the total". Returns whether there was one to find."""
    if clause.of_kind(*VERBS, "only", "any", "period", "contrast"):
        return False
    for kind, pattern in _IDIOMS:
        found = clause.find(pattern)
        if found and found[0] and (names_values or kind == "deduct"):
            clause.retag(found[0], kind)
            if kind != "deduct":
                clause.use(found[0], found[0] + 4)
            clause.denied, clause.negators = False, set()
            _read(clause)
            if not clause.denied and any(0 < found[0] - each <= 3 for each in clause.negators):
                clause.denied, clause.negators = True, set()
                clause.mode = _mode(clause, kind)
            clause.passive = True
            return True
    return False


def _read(clause: Clause) -> None:
    tokens, previous = clause.tokens, clause.previous
    verbs = clause.of_kind("drop", "keep") or clause.of_kind("count", "filter")
    clause.verb = verbs[0] if verbs else None
    kind = tokens[verbs[0]].kind if verbs else ""
    if clause.verb is not None:
        clause.passive = _is_passive(clause, clause.verb)
    # The term that is defined may hold a negation, as in '"never paid" means ...'.
    start = next((n for n in clause.of_kind("means") if clause.word(n).startswith("mean")), 0)
    start = 0 if clause.tokens[start - 1].kind == "not" else start
    for index in clause.of_kind("not", "none", "except"):
        if index < start or (index == 0 and clause.word(1) == "shows"):
            continue
        if _negates_verb(clause, index):
            clause.denied = not clause.denied or tokens[index].text == "nor"
        else:
            clause.negators.add(index)
    first = tokens[0]
    if first.kind == "contrast" or (first.text == "not" and clause.verb is None and previous):
        clause.denied = True
        clause.mode = "include" if previous and previous.mode == "exclude" else "exclude"
        if previous and previous.tokens[0].text == "not" and previous.verb is None:
            clause.mode = previous.mode
        if (previous and previous.mode == "any") or clause.word(1) in ("just", "only"):
            clause.mode = "any"
    elif clause.of_kind("any"):
        clause.mode = "any"
    elif first.text == "even":
        clause.mode = "exclude" if previous and previous.mode == "exclude" else "include"
    else:
        clause.mode = _mode(clause, kind)


def _mode(clause: Clause, verb: str) -> Mode:
    only = bool(clause.of_kind("only"))
    if verb == "drop":
        return "include" if clause.denied else "exclude"
    if clause.denied:
        return "any" if only or verb == "filter" else "exclude"
    if only or (verb == "filter" and clause.says("to|for")):
        return "only"
    after = clause.word((clause.verb or 0) + 1)
    is_verb = clause.word(clause.verb or 0).endswith("ed")
    if verb == "filter" and is_verb and clause.passive and after in ("via", "using", "through", ""):
        return "describe" if clause.of_kind("sql", "limit", "period") else "exclude"
    if verb in ("keep", "count") and after in ("if", "when", "where") and not clause.says("still"):
        return "only"
    if verb == "keep" or (verb == "count" and clause.says("still|also|too|as well")):
        return "include"
    takes_in = clause.passive or clause.says(r"(?:treated|counted)(?: \S+){1,5} as(?! the| of| at)")
    return "include" if verb == "count" and takes_in else "describe"


def _is_passive(clause: Clause, verb: int) -> bool:
    """Whether the things that the verb governs come before it."""
    if verb == 0 or clause.word(verb) == "inclusive of":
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
    if clause.word(verb).endswith("neither") or after in ("anyone", "anybody", "anything"):
        return True
    if clause.word(verb).startswith("qualif") and after in ("a", "an", "someone", "them"):
        return True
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
    if clause.word(index + 1) in ("have to", "need to"):
        return True
    if clause.verb is not None and 0 < clause.verb - index <= 3:
        between = clause.tokens[index + 1 : clause.verb]
        if all(
            t.text in ("be", "been", "being", "yet", "a")
            or t.text.endswith("ly")
            or t.text.startswith("appl")
            for t in between
        ):
            return True
    if _is_in_a_relative(clause, index):
        return False
    return (
        index == 0
        or token.text.endswith(("n't", "never", "cannot"))
        or clause.word(index - 1) in english.AUXILIARIES
        or (clause.verb is None and len(clause.tokens) - index <= 2)
    )


def _is_in_a_relative(clause: Clause, negation: int) -> bool:
    """It is in "bills that were not paid", and not in "bills that were voided do not count"."""
    before = [each.text for each in clause.tokens[max(0, negation - 7) : negation]]
    start = max((n for n, word in enumerate(before) if word in english.RELATIVES), default=None)
    if start is None:
        return False
    is_contracted = clause.word(negation).endswith("n't")
    if not is_contracted and clause.word(negation - 1) not in ("do", "does", "are", "is"):
        return True
    own = before[start + 1 : None if is_contracted else -1]
    has_its_verb = any(word in english.AUXILIARIES or word.endswith("ed") for word in own)
    later = (each.text for each in clause.tokens[negation + 1 :])
    has_a_later_verb = any(word in ("is", "are", "was", "were") for word in later)
    return not has_its_verb or has_a_later_verb or not {"and", "but", "or"}.isdisjoint(own)
