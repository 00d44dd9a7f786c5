"""Tell a service's notice that it cannot serve from an analyst's reply in the same words.

A company may well keep data on quotas, credit or rate limits. So the words alone are no notice:
they must make up a clause whose subject is the service.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

_LONGEST_NOTICE = 1_500
_LONGEST_BODY = 20_000
_DEEPEST = 6

_SPENT = (
    r"insufficient (?:quota|credits)|credit balance is too low|out of credits|payment required"
    r"|billing hard limit (?:has been )?reached"
)
_STATUS = r"(?:40[28]|429|50[0234]|529)"
_LIMIT = r"(?:(?:rate|usage|request|token|concurrency) ?limits?|quota)"
_TROUBLE = (
    rf"{_SPENT}|{_LIMIT} (?:\w+ ){{0,2}}?(?:exceeded|reached|hit|exhausted|error)"
    rf"|(?:exceed\w*|reached|hit|hitting) (?:\w+ ){{0,4}}?{_LIMIT}|rate ?limit(?:ed)?"
    r"|too many (?:concurrent )?requests|overloaded|throttl(?:ed|ing)|resource (?:\w+ ){0,2}?"
    r"exhausted|(?:at|over) capacity"
    r"|(?:service|server|api|temporarily)s?(?: is| are)?(?: currently)?"
    r" (?:unavailable|busy|down)|too busy|internal server error"
    r"|^(?:server|api connection) error|bad gateway|gateway time ?out"
    rf"|upstream (?:connect error|request timeout)|^(?:http|error)(?: error)? {_STATUS}"
    r"|(?:experiencing|under) (?:\w+ )?(?:high|heavy) (?:demand|load|traffic|volume)"
)
_SUBJECT = (
    rf"{_STATUS}|sorry|oops|error|http|status|code|client|an?|the|this|that|our|your|my|its|i|we"
    r"|you|it|a?m|a?re|(?:ha)?ve|i?s|was|has|been|being|getting|receiving|got|but|currently"
    r"|temporarily|now|run|ran|would|requests?|services?|servers?|system|models?|engine|api|ai|llm"
    r"|assistant|provider|upstream|backend|open|openai|anthropic|azure|claude|daily|monthly"
)
_SEQUEL = (
    r"error|exception|please|try|retry|for|on|of|to|with|by|due|because|while|when|and|or|so"
    r"|right now|at the moment|at this time|today"
)
_NOTICE = re.compile(rf"(?:(?:{_SUBJECT}) )*(?:{_TROUBLE})(?: (?:{_SEQUEL})\b.*)?")
_CLAUSE_END = re.compile(r"""[.,:;!\n()\[\]{}<>"—–]| - |(?<!\w)'|'(?!\w)""")
_FROM_A_MACHINE = re.compile(
    rf"^\W*(?:[\w.]* ?(?:error|exception)(?: code| (?:calling|executing) [\w ']+)?\s*[:(\[-]"
    rf"|(?:error |http\S* )?{_STATUS}\W+(?:too many|service un|bad gate|gateway|internal serv))"
    r"|(?:try again|retry) (?:later|shortly|after|in)\b|please wait|api rate limit"
    r"|plan and billing|<title>",
    re.IGNORECASE,
)
_ABOUT_DATA = re.compile(
    r"[?|]|^(?:yes|no),|\b(?:data|tables?|columns?|schema|metrics?|track\w*|record\w*|most|top)\b"
)
# The numbers that a notice may hold. Any other is a finding.
_STATUS_OR_PACE = re.compile(
    rf"\({_STATUS}\)|(?:http|error|code|status):? {_STATUS}"
    r"|\d+ ?(?:requests |calls |tokens )?(?:per|/) ?(?:\d+ )?(?:sec|min|hour)"
)
_QUERY = re.compile(r"\bselect\b.+\bfrom\b", re.IGNORECASE | re.DOTALL)

_ANSWER_KEYS = ("sql", "value", "queries", "metric_query")
_ERROR_KEYS = ("error", "errors", "error_code", "error_message", "errorMessage", "exception")
_STATUS_KEYS = ("status", "code", "status_code", "statusCode")
_MESSAGE_KEYS = (
    *("type", "message", "msg", "detail", "title", "reason", "text", "content", "body"),
    *("answer", "reply", "response", "result", "output", "choices", "data", "refusal_reason"),
)


def is_notice(reply: str) -> bool:
    """Whether a reply, as JSON or bare text, says only that the service cannot serve for now."""
    if len(reply) > _LONGEST_BODY or _QUERY.search(reply):
        return False
    try:
        content = json.loads(reply)
    except (ValueError, RecursionError):
        content = reply
    return any(_says_so(text, is_error) for text, is_error in _messages(content))


def is_credit_spent(notice: str) -> bool:
    return bool(re.search(_SPENT, _words(notice[:_LONGEST_BODY])))


def _messages(content: Any, is_error: bool = False, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """Each message in a body, and whether the body calls it an error."""
    if isinstance(content, str):
        yield content, is_error
    elif isinstance(content, list) and depth < _DEEPEST and (is_error or len(content) == 1):
        for each in content:
            yield from _messages(each, is_error, depth + 1)
    elif isinstance(content, dict) and depth < _DEEPEST:
        if any(content.get(key) not in (None, "", []) for key in _ANSWER_KEYS):
            return
        is_error |= "error" in (content.get("status"), content.get("type"))
        if any(re.fullmatch(_STATUS, str(content.get(key))) for key in _STATUS_KEYS):
            yield "server error", True
        for key in (*_ERROR_KEYS, *_STATUS_KEYS, *_MESSAGE_KEYS):
            yield from _messages(content.get(key), is_error or key in _ERROR_KEYS, depth + 1)


def _says_so(text: str, is_error: bool) -> bool:
    if len(text) > _LONGEST_NOTICE:
        return False
    is_about_data = bool(_ABOUT_DATA.search(text.lower()))
    if is_error and not is_about_data:
        return bool(re.search(rf"\b(?:{_TROUBLE})\b", _words(text)))
    has_figure = re.search(r"\d", _STATUS_OR_PACE.sub("", text.lower()))
    if (is_about_data or has_figure) and not (is_error or _FROM_A_MACHINE.search(text)):
        return False
    return any(_NOTICE.fullmatch(_words(clause)) for clause in _CLAUSE_END.split(text))


def _words(text: str) -> str:
    """`RateLimitError` and `rate_limit_error` are words too."""
    return " ".join(re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))
