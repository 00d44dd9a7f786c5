"""Proper names that the data holds as codes: "San Francisco" as SFO, "New York" as NYC."""

import re
from dataclasses import replace
from itertools import takewhile

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import SYNONYM, Sense
from ledgerbench_adapter.language.roots import root_set, roots

_UNLETTERED = (",", "the", "and", "of", "&")
_TERRITORIES = root_set("country state province")
_PLACES = root_set("port airport warehouse depot hub site city location office campus station")
_PLACES |= _TERRITORIES


def coded_name(clause: Clause, start: int, context: Context) -> Mention | None:
    """The one code that the capitalised words from `start` can stand for."""
    if not clause.tokens[start].written.istitle():
        return None
    run = list(takewhile(_is_capitalised, clause.tokens[start : start + 4]))
    phrase = tuple(token.root for token in run)
    if not run or context.senses(phrase) or context.senses(phrase[:1]):
        return None
    is_new = phrase[0] not in context.known_words
    end = start + len(run)
    following = {token.root for token in clause.tokens[end : end + 2]}
    fitting = [
        each
        for each in context.codes
        # Any sentence opens with a capital, so there the column must be named, or be a place.
        if len(run) > 1 or start or (following | _PLACES).intersection(roots(each.column[1]))
        if (is_new and _stands_for(each.values[0].lower(), [token.text for token in run]))
        or (len(run) == 1 and _is_a_territorys_code(each, run[0].text, context))
    ]
    if len(fitting) != 1:
        return None
    return Mention(start, end, replace(fitting[0], strength=SYNONYM))


def initialism(clause: Clause, start: int, context: Context) -> Mention | None:
    """The value whose letters the words from `start` open with: "single sign-on" for 'sso'."""
    token = clause.tokens[start]
    for sense in context.short_values.get(token.text[0], ()) if token.is_content else ():
        letters = ""
        for end, each in enumerate(clause.tokens[start : start + 9], start + 1):
            letters += "" if each.text in _UNLETTERED else each.text[0]
            if letters == sense.values[0].lower():
                return Mention(start, end, sense)
    return None


def _is_a_territorys_code(sense: Sense, name: str, context: Context) -> bool:
    """Two letters fit many words, so only a column that the SQL filters on is tried."""
    code = sense.values[0].lower()
    is_a_territory = not _TERRITORIES.isdisjoint(roots(sense.column[1]))
    fits = len(code) == 2 and code[0] == name[0] and code[1] in name[1:]
    return fits and is_a_territory and sense.column in context.filtered


def _is_capitalised(token: Token) -> bool:
    return token.is_content and token.written.istitle()


def _stands_for(code: str, name: list[str]) -> bool:
    if not code.isalpha() or not 2 <= len(code) <= 4:
        return False
    if len(name) > 1:
        return code.startswith("".join(word[0] for word in name))
    return len(code) > 2 and re.match(".*".join(code), name[0]) is not None
