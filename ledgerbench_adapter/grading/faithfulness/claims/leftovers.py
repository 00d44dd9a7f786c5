"""Parts of a clause that no check read, and that keep the rest from bearing it out."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import SAME_EVENTS
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import metric_words
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.numbers import SMALL_NUMBERS

_ARITHMETIC = r"(?<=\w )(?:plus|multiplied by|topped up with|increased by)(?= \w)"
_MULTIPLIES = r"(?:i|we) multiplied(?: \w+){1,6} by"
_QUALIFIES = r"(?:who|whose|which|that|even (?:if|when)|where)(?= \w+ \w)"
_OPENS_A_CONDITION = r"(?<!^)(?<!, )(?:that|who|whose|which|where|when|if|unless)"
_MAKES_AN_EXCEPTION = r"(?<!even )(?:unless|except|only (?:if|when|where))"
_TAKES_AN_OBJECT = english.word_set("of for with from on per and")
_IDIOMS = (
    r"(?<=on )top|(?<=the )(?:entirety|duration|span)(?= of)|(?<=of )course"
    r"|(?<=on )purpose|(?<=for )(?:simplicity|clarity|consistency)"
)
_DERIVES = (
    r"compared (?:with|to|against)|(?:running|rolling|moving) (?:total|sum|average)|doubled|halved"
    r"|^(?:half|twice|double) (?:of )?the|(?:year|month|quarter) (?:over|on) (?:year|month|quarter)"
    r"|(?:difference|gap) between|(?:growth|change|increase) in|adjusted for"
    r"|(?<=the )(?:daily|weekly|monthly) (?:number|count)"
)
_READ_ELSEWHERE = english.word_set("mean median maximum minimum first last final only us")
_EVENTS = frozenset().union(*SAME_EVENTS)


def check_unread_parts(clause: Clause, mentions: Mentions, context: Context) -> Finding | None:
    """For a clause whose claims all hold, a part that would change them and was never read."""
    if clause.aside or clause.mode == "any":
        return None
    if words := _unread_exception(clause) or _unread_qualifier(clause, mentions, context):
        return judged(None, "filter", f'"{" ".join(words)}" was not understood')
    if _derives_from_a_plain_figure(clause, context):
        return judged(None, "measure", f"the SQL takes {context.measures[0]} and no more")
    return None


def _unread_exception(clause: Clause) -> list[str]:
    """ "Voids are dropped unless they were billed" is not borne out by dropping them all."""
    starts = clause.find(_MAKES_AN_EXCEPTION) if clause.mode == "exclude" else []
    if not starts or clause.verb is None or starts[0] < clause.verb:
        return []
    rest = clause.tokens[starts[0] :]
    is_read = any(each.used or each.kind in ("limit", "period", "sql") for each in rest)
    return [] if is_read else [each.text for each in rest]


def _unread_qualifier(clause: Clause, mentions: Mentions, context: Context) -> list[str]:
    """Words that the project does not know, placed where they narrow or add to what is named."""
    if (clause.denied and clause.mode != "exclude") or (clause.dates and clause.says("when")):
        return []
    named = {n for each in mentions.values + mentions.things for n in range(each.start, each.end)}
    named.update(clause.find(_IDIOMS))
    unknown = [
        index
        for index, token in enumerate(clause.tokens)
        if token.kind == "word" and token.is_content and not token.used and index not in named
        if not _is_harmless(token, context)
    ]
    if not unknown:
        return []
    # Dropping all rows of a kind drops those of them that meet a condition, and so with keeping.
    narrows = clause.mode in ("only", "describe")
    opener = next(iter(clause.find(_OPENS_A_CONDITION)), None) if narrows else None
    return [
        clause.word(index)
        for index in unknown
        if (opener is not None and opener < index) or (narrows and _is_an_object(clause, index))
    ]


def _is_harmless(token: Token, context: Context) -> bool:
    is_number = not token.text.isalpha() or token.text in SMALL_NUMBERS
    if is_number or token.text in _READ_ELSEWHERE or token.text.endswith("lly"):
        return True
    vocabularies = (english.GENERIC, english.HANDLING, english.PARTIES, english.DATE_WORDS, _EVENTS)
    own = (context.known_words, context.question_words, metric_words(context.project))
    return any(token.root in each for each in (*vocabularies, *own))


def _is_an_object(clause: Clause, index: int) -> bool:
    lead = index - 1 - (clause.word(index - 1) in english.DETERMINERS)
    is_verb = clause.word(lead) == "and" and clause.word(index).endswith(("ed", "ing"))
    return clause.word(lead) in _TAKES_AN_OBJECT and not is_verb


def _derives_from_a_plain_figure(clause: Clause, context: Context) -> bool:
    """One ungrouped aggregate is no comparison, no series and no figure per anything."""
    if len(context.measures) != 1 or context.effects.groups or clause.denied:
        return False
    [measure] = context.measures
    if measure.functions not in (("sum",), ("count",)) or len(measure.columns) > 1:
        return False
    if measure.unique_on or measure.distinct or any(e.has("factor") for e in measure.values):
        return False
    starts = clause.find(_DERIVES)
    if clause.mode == "describe" and not clause.says("once|one|as per|per (?:the|your|our)"):
        rows = {word for each in measure.own_relations for word in context.nouns(each)}
        pers = clause.find(r"(?<=\w )per(?= \w)")
        starts += [each for each in pers if clause.tokens[each + 1].root not in rows]
    return any(not clause.tokens[index].used for index in starts)


def check_operands(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """In "rent plus whatever else was billed", finding the rent does not find the rest."""
    if clause.says(_MULTIPLIES) and not clause.denied and _is_one_plain_amount(context):
        yield judged(False, "measure", "the SQL multiplies by nothing", context.measures[0])
    starts = clause.find(_ARITHMETIC)
    if not starts or clause.denied or clause.mode != "describe" or clause.aside:
        return
    rest = clause.tokens[starts[0] :]
    if len(context.measures) != 1 or len(context.measured) != 1 or any(e.used for e in rest):
        return
    [key], [measure] = context.measured, context.measures
    if any(each.has("factor") for each in measure.values):
        return
    about = content(f"{key[1]} {context.column(key).description}")
    said = {each.root for each in rest[1:] if each.is_content} - english.GENERIC
    if said and said.isdisjoint(about) and not measure.counts and not clause.filters:
        # Rows may be added to rows, and a stored amount may hold more than its description says.
        tables = {t for each in mentions.things if each.start > starts[0] for t in each.tables}
        is_unread = bool(tables) and tables.isdisjoint(context.effects.relations)
        reason = f"the SQL measures {measure} alone"
        yield judged(False if is_unread else None, "measure", reason, measure)


def _is_one_plain_amount(context: Context) -> bool:
    values = [value for each in context.measures for value in each.values]
    return len(values) == 1 and values[0].op == "field"


def unread_condition(clause: Clause, found: list[Finding], context: Context) -> list[str]:
    """The words of a condition that is said to drop no rows, where no check read them."""
    if clause.aside or clause.mode not in ("any", "include"):
        return []
    if clause.mode == "any" and clause.previous and clause.previous.mode == "exclude":
        return []
    if clause.mode == "any":
        # "No matter when" is about dates, and "equally, whatever its size" about weights.
        weighs = clause.previous is not None and clause.previous.says(r"equal\w*|weigh\w*")
        start = None if found or weighs or clause.says("when") else 0
    else:
        start = next(iter(clause.find(_QUALIFIES)), None) if found else None
    if start is None:
        return []
    end = clause.verb if clause.verb is not None and clause.verb > start else len(clause.tokens)
    tokens = clause.tokens[start:end]
    if any(each.used or each.kind in ("limit", "period", "sql") for each in tokens):
        return []
    nouns = {word for each in context.effects.relations for word in context.nouns(each)}
    return [e.text for e in tokens if e.is_content and e.root not in english.GENERIC | nouns]


def judge_condition(words: list[str], spare_names: str) -> Finding:
    """Any filter that no sentence accounts for may be that very condition."""
    reason = f'"{" ".join(words)}" was not understood, and the SQL filters on {spare_names}'
    return judged(None, "filter", reason)
