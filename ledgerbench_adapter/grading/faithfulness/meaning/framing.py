"""Take off the phrases that frame a claim and add nothing to it: "Per the rulebook, ..."."""

import re

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.naming import find_mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token

_OPENS = re.compile(
    r"(?:as|per|following|according|based|to|for|in|with|without|unless|if|after|looking|just|fyi"
    r"|the way|by default|given|having|from what|absent|lacking)\b"
)
_CLOSES = re.compile(
    r"(?:which|but (?:i|we|you|that|this|it)|if|unless|just|for|to|following|matching|as|per)\b"
)
_SUBSTANCE = (
    r"averag\w+|mean|median|sum\w*|count\w*|distinct|unique|once|weight\w*|currenc\w+|conver\w+"
    r"|dollars?|euros?|usd|dates?|days?|months?|quarters?|years?|time|numerator|denominator|both"
    r"|are|\w+ing out|exclu\w+|inclu\w+|drop\w*|filter\w*|remov\w+|well"
)
_LONGEST = 12


def without_framing(tokens: list[Token], context: Context) -> list[Token]:
    commas = [index for index, token in enumerate(tokens) if token.text == ","]
    if not commas:
        return tokens
    start = commas[0] + 1 if _is_a_frame(tokens[: commas[0]], _OPENS, context) else 0
    is_closed = commas[-1] > start and _is_a_frame(tokens[commas[-1] + 1 :], _CLOSES, context)
    kept = tokens[start : commas[-1] if is_closed else None]
    # What "if it is late," leads up to is no claim by itself.
    return tokens if not kept or (start and _is_a_condition(tokens[:start])) else kept


def _is_a_frame(tokens: list[Token], opener: re.Pattern[str], context: Context) -> bool:
    if not 0 < len(tokens) <= _LONGEST or not opener.match(" ".join(t.text for t in tokens[:2])):
        return False
    phrase = Clause(tokens)
    if phrase.of_kind("period", "limit", "sql", "name", "zone", "deduct", "mark"):
        return False
    if phrase.says(_SUBSTANCE):
        return False
    mentions = find_mentions(phrase, context)
    things = (tokens[each.start].root for each in mentions.things)
    values = (tokens[each.start].root for each in mentions.values)
    return all(word in english.GENERIC for word in values) and all(
        word in english.GENERIC for word in things
    )


def _is_a_condition(tokens: list[Token]) -> bool:
    words = {token.text for token in tokens}
    return tokens[0].text == "if" and words.isdisjoint(("understood", "understand", "correctly"))
