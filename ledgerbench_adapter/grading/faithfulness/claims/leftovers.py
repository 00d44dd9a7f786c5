"""Parts of a clause that no check read, and that keep the rest from bearing it out."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content

_ARITHMETIC = r"(?<=\w )(?:plus|multiplied by|topped up with|increased by)(?= \w)"
_QUALIFIES = r"(?:who|whose|which|that|even (?:if|when)|where)(?= \w+ \w)"


def check_operands(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """In "rent plus whatever else was billed", finding the rent does not find the rest."""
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


def unread_condition(clause: Clause, found: list[Finding], context: Context) -> list[str]:
    """The words of a condition that is said to drop no rows, where no check read them."""
    if clause.aside or clause.mode not in ("any", "include"):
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
