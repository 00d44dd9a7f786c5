"""Split a sentence into the clauses, and tell the asides from those that may claim something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, dropwhile, pairwise

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.text.predicates import without_first_predicate
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token, has_a_relative
from ledgerbench_adapter.grading.faithfulness.text.verbs import read_clause

_OFFER = re.compile(rf"\b(?:{english.OFFERS})\b")
_REMARK = re.compile(rf"\b(?:{english.REMARKS})\b")
_find_offer = lru_cache(maxsize=1_024)(_OFFER.search)
_find_remark = lru_cache(maxsize=1_024)(_REMARK.search)
_ROUNDS_A_CLAIM = re.compile(r"dollar|usd|eur|average|mean|median")
_BREAKS = {";", ":", ".", "!", "?", "-", "--", "so", "whereas", "although", "though", "i.e."}
_SPEAKERS = ("i", "we", "i've", "we've")
_RESULT = re.compile(r"(?:i|we|it|this|(?:the|this) (?:figure|total|result|number|query)) \w")
_PURPOSES = ("so that", "in order to", "so as to")
_STAYS_WITH_ITS_SUBJECT = re.compile(
    r"unfiltered|or not|makes no difference|\S+ (?:disting|differen|separat)\w+"
)
_CONJUNCTIONS = {"and", "but", "while"}
_JOINERS = {",", "then", "with", *_CONJUNCTIONS}
_STEPS = english.word_set(
    "take takes took taken taking sum sums summed summing look looks looked looking averaged"
    " dated divided multiplied converted grouped totalled totaled"
)
_OPENS_A_MEASURE = english.word_set("sum mean median average share based reported")
_LONGEST_ITEM = 4
_PARTICIPLES = ("excluding", "including", "ignoring", "omitting", "excl", "incl", "leaving", "even")


def split_clauses(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    previous = None
    for segment, glosses in _segments(tokens):
        main = previous
        for part in _parts(without_first_predicate(segment)):
            words = _without_purpose(part)
            clause = read_clause(words, previous)
            clause.aside = _is_caveat(words)
            previous = previous if clause.aside else clause
            if glosses and main and clause.verb is None and not clause.denied:
                clause.gloss_of = main
                clause.mode = main.mode if clause.mode == "describe" else clause.mode
            clauses.append(clause)
    return clauses


def _segments(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    current: list[Token] = []
    brackets: list[list[Token]] = []
    depth, glosses = 0, False
    tokens = [*tokens, Token("mark", "", -1)]
    for index, token in enumerate(tokens):
        if (
            token.text == "so"
            and current
            and current[-1].text == "and"
            and _is_a_verb(tokens[index + 1])
        ):
            continue
        if token.text in (";", "so") and _continues(tokens[index : index + 3]):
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


def _is_a_verb(token: Token) -> bool:
    return token.kind in VERBS or token.text in ("don't", "aren't", "weren't", "have")


def _is_verdict(tokens: list[Token]) -> bool:
    """As what follows the colon in "Trials: not counted." is."""
    kinds = [token.kind for token in tokens if token.kind != "not"]
    return len(kinds) > 1 and kinds[0] in VERBS and kinds[1] == "mark"


def _parts(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index in range(1, len(tokens)):
        if (
            index > start
            and _may_start_clause(tokens[index])
            and _starts_clause(tokens[start:index], tokens[index:])
        ):
            yield tokens[start:index]
            start = index
            while start < len(tokens) - 1 and _is_dropped(tokens[start], start == index):
                start += 1
    if start < len(tokens):
        yield tokens[start:]


def _may_start_clause(token: Token) -> bool:
    is_listed = token.text in _JOINERS or token.text in _SPEAKERS
    return token.kind != "word" or is_listed or token.text.startswith(_PARTICIPLES)


def _is_dropped(joiner: Token, is_first: bool) -> bool:
    return joiner.text in (_JOINERS if is_first else _CONJUNCTIONS)


def _starts_clause(left: list[Token], right: list[Token]) -> bool:
    token = right[0]
    if token.kind == "aside" and _is_inside_a_subject(left, right):
        return False
    if token.kind in ("aside", "contrast", "any"):
        return left[0].kind != "any" and not _STAYS_WITH_ITS_SUBJECT.fullmatch(token.text)
    if token.text.startswith(_PARTICIPLES):
        is_participle = token.text.split()[0].rstrip(".") in _PARTICIPLES
        is_main_verb = left[-1].kind in ("not", "only") or left[-1].text in ("am", "are", "by")
        return is_participle and not is_main_verb
    if token.text in _SPEAKERS and _opens_with_a_reason(left):
        return True
    if token.text not in _JOINERS or len(right) < 2:
        return token.text in ("only", "just") and left[-1].text in _JOINERS and _has_verb(left)
    following = right[1:]
    if left[0].kind == "contrast" and token.text == "," and following[0].text in _SPEAKERS:
        return True
    if left[0].kind in ("aside", "any") or left[0].text in ("if", "as", "per", "for"):
        is_whole = left[0].kind == "aside" and len(left) > 2
        return token.text == "," and (
            is_whole or _has_verb(following) or following[0].text == "but"
        )
    if token.text == "and" and (
        _joins_two_steps(left, following) or _joins_a_fragment(left, following)
    ):
        return True
    if token.text == "with":
        return left[-1].text == "," and (_has_verb(following) or following[0].kind == "none")
    if following[0].kind in ("not", "none", "except") and not following[0].text.endswith("n't"):
        return _negation_starts_clause(left, token, following[0])
    if token.text == "," and _comma_ends_clause(left, following):
        return True
    return _each_side_has_a_verb(left, token, following)


def _is_inside_a_subject(left: list[Token], reason: list[Token]) -> bool:
    """As the reason is in "bills that failed because of fraud are left out"."""
    is_relative = any(each.text in ("that", "which", "who") for each in left[1:])
    return is_relative and not _has_verb(left) and reason[-1].kind in ("drop", "keep", "count")


def _joins_two_steps(left: list[Token], following: list[Token]) -> bool:
    """As in "drops voids and sums paid bills", whose second verb is no cue."""
    if len(left) < 2 or len(following) < 2 or has_a_relative(left):
        return False
    if left[0].text == "no" and following[-1].kind == "only":
        return True
    if left[-1].kind in VERBS and following[-1].text in _STEPS:
        return True
    opens = following[0].text in _STEPS or following[0].text.startswith(("focus", "concentrat"))
    return opens and len(following) > 2 and any(each.kind in VERBS for each in left)


def _joins_a_fragment(left: list[Token], following: list[Token]) -> bool:
    """As in "paid bills only and staff are left out", whose first part is whole with no verb."""
    if len(left) < 2 or _has_verb(left):
        return False
    restricts = any(each.kind in ("drop", "keep", "count", "only") for each in following[1:])
    if left[0].text == "not" or left[0].kind == "contrast":
        is_dated = following[-1].kind == "period" and all(each.kind != "period" for each in left)
        return restricts or is_dated
    names_the_measure = left[0].text in _OPENS_A_MEASURE and len(left) > 4
    is_passive = any(each.text in ("is", "are", "was", "were") for each in following[1:])
    return restricts and (left[-1].kind == "only" or (names_the_measure and is_passive))


def _opens_with_a_reason(tokens: list[Token]) -> bool:
    """Whether it is a whole reason, which a main clause may follow with no comma."""
    is_reason = tokens[0].kind == "aside" or tokens[0].text == "as"
    return is_reason and len(tokens) > 2 and tokens[-1].text not in english.RELATIVES | {"what"}


def _negation_starts_clause(left: list[Token], joiner: Token, negation: Token) -> bool:
    in_relative = joiner.text == "and" and has_a_relative(left)
    is_exception = negation.kind == "except" and _has_verb(left)
    is_the_other_kind = negation.text == "non" and joiner.text == "and"
    return not (negation.text == "nor" or is_the_other_kind or in_relative or is_exception)


def _comma_ends_clause(left: list[Token], following: list[Token]) -> bool:
    """Whatever the verbs on either side, which may be ones that no cue knows."""
    words = [each.text for each in following]
    if words[0] == "which":
        return _OFFER.match(" ".join(words[1:3])) is not None
    if words[0] == "just" and left[-1].kind in ("keep", "drop", "count") and _has_verb(left):
        return True
    if left[-1].kind == "only" or words[0] in ("but", "while"):
        return len(words) > 1 or left[-1].kind == "only"
    if words[-1] == "too" and _has_verb(left) and all(each.kind != "only" for each in left):
        return True
    if words[0] == "and" and len(words) > 2 and len(left) > 1:
        last = left[-_LONGEST_ITEM:]
        items = [after for comma, after in pairwise(last) if comma.text == ","]
        ends_a_list = bool(items) and items[-1].text not in english.PREPOSITIONS | {"which"}
        is_elliptic = words[1] in ("as", "also", "even") or words[1] in english.AUXILIARIES
        return not is_elliptic and (_names_the_result(words[1:]) or not ends_a_list)
    # "Not void, annual" is two conditions, and "not void, draft or open" is one.
    is_list = not {"and", "or", "nor"}.isdisjoint(words) and not _has_verb(following)
    return left[0].text in ("not", "no") and len(left) == 2 and not is_list


def _each_side_has_a_verb(left: list[Token], joiner: Token, following: list[Token]) -> bool:
    words = [each.text for each in following]
    stop = next((n for n, word in enumerate(words) if word in _JOINERS), len(words))
    is_elliptic = (words[0] == "as" and stop > 1) or words[:2] == ["and", "as"]
    if left[-1].kind == "period" and len(left) > 2 and "period" not in {e.kind for e in following}:
        is_subject = following[0].is_content and any(e.kind in VERBS for e in following)
        if is_subject and (_has_verb(left) or joiner.text == ","):
            return True
    is_whole = (
        _has_verb(left)
        or left[0].kind == "contrast"
        or (joiner.text != "," and left[-1].kind == "only")
    )
    is_whole |= left[0].text in _SPEAKERS and following[0].kind in VERBS
    if not is_whole or is_elliptic:
        return False
    ends_in_verb = left[-1].kind in VERBS
    if words[0] in english.AUXILIARIES and ends_in_verb and not _has_verb(following[1:]):
        return False
    if all(each.kind in VERBS or each.text in english.AUXILIARIES for each in following):
        return False
    if ends_in_verb and following[-1].kind == "only":
        return True
    return _has_verb(following[:stop]) or (ends_in_verb and _has_verb(following))


def _names_the_result(words: list[str]) -> bool:
    return _RESULT.match(" ".join(words[:3])) is not None


def _has_verb(tokens: list[Token]) -> bool:
    relative = False
    for token in tokens:
        if (token.kind in VERBS and token.text != "less") or token.text.startswith("increase"):
            return True
        if token.text.removesuffix("n't") in english.AUXILIARIES and not relative:
            return True
        relative = token.text in english.RELATIVES or token.text == "they" or relative
    return False


def _without_purpose(tokens: list[Token]) -> list[Token]:
    """A join made "so that voids could be dropped" claims that they are."""
    if tokens[0].text in _PURPOSES and any(each.kind in ("drop", "only") for each in tokens):
        return [each for each in tokens[1:] if each.text not in ("can", "could", "would", "will")]
    return tokens


def _is_caveat(tokens: list[Token]) -> bool:
    kinds = {token.kind for token in tokens}
    if tokens[0].kind == "aside":
        return not (tokens[0].text.startswith("as ") and "period" in kinds)
    if tokens[0].text == "if" and not kinds.intersection(VERBS):
        return True
    text = " ".join("period" if t.kind == "period" else t.text for t in tokens)
    if offer := _find_offer(text):
        # An offer after a plain statement does not withdraw the statement.
        earlier = tokens[1 : text.count(" ", 0, offer.start())]
        later = dropwhile(lambda token: token.text != "and", tokens[len(earlier) :])
        stated = any(
            t.kind in ("drop", "keep") and t.text.endswith(("ed", " out"))
            for t in chain(earlier, later)
        )
        is_in_a_relative = any(each.text in ("that", "which", "who", "whose") for each in earlier)
        stated |= is_in_a_relative and tokens[-1].kind in ("drop", "keep", "count")
        stated |= tokens[0].kind == "only" and tokens[-1].kind in VERBS
        return not stated or tokens[0].text == "if"
    remark = _find_remark(text)
    if remark and remark[0].startswith(("round", "sorted", "please")):
        return not (kinds & {"drop", "only", "period", "name"} or _ROUNDS_A_CLAIM.search(text))
    if remark and remark[0] not in ("some", "a few"):
        return not kinds & {"drop", "keep"} and not kinds >= {"only", "count"}
    return remark is not None
