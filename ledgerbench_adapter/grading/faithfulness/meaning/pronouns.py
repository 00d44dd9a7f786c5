"""Give a pronoun, or a verb with no subject, the rows that an earlier clause named."""

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.naming import find_mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.text.verbs import read_clause

_PRONOUNS = ("they", "them", "those", "these")
_OBJECT_IT = r"(?<=left )it|(?<=ed )it"
_OF_THE_SAME_ROWS = r"^even (?:if|when|though) (?:it|they) (?:is|are|was|were|has|have|got|later)"
_OF_THE_FIGURE = (
    r"^(?:since|because) (?:it's|it is|this is) (?:the|an?) (?:average|mean|median|sum)"
)
_OF_TIME = "days?|months?|quarters?|years?|period|before|after|earlier|outside"
_INSIDE_A_NAME = ("and", "or", ",", "non")


def resolve_pronouns(clauses: list[Clause], context: Context) -> list[Clause]:
    """Saying "voids earn nothing, so I dropped them" claims only that voids are dropped.

    Asides can supply the rows, and are then left out.
    """
    resolved = list(clauses)
    for index, clause in enumerate(clauses):
        if index and clause.word(0).startswith("even"):
            resolved[index] = _conceded(clause, resolved[index - 1], context)
            continue
        gap = None if clause.aside else _gap(clause)
        for earlier in reversed(resolved[:index]) if gap else ():
            if gap and (rows := _rows_named(earlier, context) or _rows_limited(earlier)):
                tokens = [*clause.tokens[: gap[0]], *rows, *clause.tokens[gap[1] :]]
                resolved[index] = read_clause(tokens, clause.previous)
                earlier.aside |= not earlier.of_kind(*VERBS, "only", "period", "sql") and (
                    "limit" not in earlier.kinds or rows[-1].kind == "limit"
                )
                break
    return [each for each in resolved if not each.aside] + _own_accounts(clauses)


def _own_accounts(clauses: list[Clause]) -> list[Clause]:
    """ "Take it as typical, since it is the mean" has its claim in its reason."""
    reasons = (each for each in clauses if each.aside and each.says(_OF_THE_FIGURE))
    return [read_clause(each.tokens[1:], None) for each in reasons]


def _conceded(clause: Clause, before: Clause, context: Context) -> Clause:
    """ "Counted even if it was voided" claims that voids count. "Even a void one" only narrows."""
    if before.mode == "exclude" and clause.says("ones?$"):
        clause.aside = True
    is_about_state = clause.says(_OF_THE_SAME_ROWS) and not clause.says(_OF_TIME)
    is_about_state &= clause.kinds.isdisjoint(("not", "none", "period", "limit"))
    counts = before.verb is not None and before.mode in ("include", "describe")
    if clause.aside and is_about_state and counts and (rows := _rows_named(clause, context)):
        verb = [Token(*each, rows[-1].start) for each in (("word", "are"), ("keep", "included"))]
        return read_clause(rows + verb, clause.previous)
    return clause


def _gap(clause: Clause) -> tuple[int, int] | None:
    """The tokens to replace."""
    if clause.verb is None and not clause.denied:
        return None
    first = next((n for n, token in enumerate(clause.tokens) if token.is_content), None)
    for index, token in enumerate(clause.tokens[:first]):
        following = clause.word(index + 1)
        stands_alone = index + 1 != first or token.text in ("they", "them")
        if token.text in _PRONOUNS and stands_alone:
            narrowed = following in english.RELATIVES | {"with", "without", "in", "from"}
            return None if narrowed and token.text in ("those", "these") else (index, index + 1)
    if first is None and (found := clause.find(_OBJECT_IT)):
        return found[0], found[0] + 1
    plain = all(token.kind in ("word", "not", "drop", "keep", "count") for token in clause.tokens)
    if first is None and plain and clause.passive and not clause.says("all|every\\w*|both|others?"):
        return 0, 0
    return None


def _rows_named(clause: Clause, context: Context) -> list[Token]:
    """The first run of words that names rows by their values."""
    mentions = find_mentions(clause, context)
    if not mentions.values or clause.tokens[0].kind == "contrast":
        return []
    named = {n for each in mentions.values + mentions.things for n in range(each.start, each.end)}
    start = end = mentions.values[0].start
    for index in range(start, len(clause.tokens)):
        if index in named:
            end = index + 1
        elif clause.word(index) not in _INSIDE_A_NAME:
            break
    start -= clause.word(start - 1) == "non"
    return [token.copy() for token in clause.tokens[start:end]]


def _rows_limited(clause: Clause) -> list[Token]:
    """The subject of "payments under $10 look like tests"."""
    limits = clause.of_kind("limit")
    is_subject = len(limits) == 1 and 0 < limits[0] < min(4, len(clause.tokens) - 1)
    is_subject &= clause.verb is None and clause.mode == "describe"
    return [token.copy() for token in clause.tokens[: limits[0] + 1]] if is_subject else []
