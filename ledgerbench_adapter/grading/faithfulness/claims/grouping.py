"""Claims about what the result is grouped by."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.sql.effects.filters import is_identifier, is_temporal

_UNITS = {"da": "day", "we": "week", "mo": "month", "qu": "quarter", "ye": "year"}
_ADVERB = "(?:daily|weekly|monthly|quarterly|yearly)"
_GRAIN = (
    rf"(?:(?<=are )|(?<=is )|(?<=ted )|(?<=ped )){_ADVERB}(?! (?!in |for )\w)"
    rf"|{_ADVERB} (?:buckets|bins|grain|granularity|breakdown)"
    r"|(?:(?<=ed by )|(?<=wn by )|(?<=row per )|(?<=by calendar ))(?:day|week|month|quarter|year)$"
)


def check_grouping(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    starts = clause.find(
        "(?:grouped|group|broken (?:down|out)|split|breakdown|segmented|bucketed)(?: is)? "
        "(?:by|per)|one (?:row|line|figure|number) (?:per|for each)"
        "|(?:results|figures|totals|numbers) are(?: shown| reported| given)? (?:by|per)"
    )
    if not starts:
        return
    groups = context.effects.groups
    reason = f"the SQL groups by {', '.join(sorted(map(context.name, groups))) or 'nothing'}"
    ends = [
        index
        for index in clause.find(r"showing|giving|with|listing|and (?:sorted|ordered)")
        if index > starts[0]
    ]
    for thing in mentions.things:
        if (
            starts[0] < thing.start < (ends or [len(clause.tokens)])[0]
            and not clause.tokens[thing.start].used
        ):
            said = {token.root for token in clause.tokens[thing.start : thing.end]}
            holds = bool(groups.intersection(thing.columns)) or any(
                (key[0] in thing.tables and _names_a_row(key[1])) or said & set(content(key[1]))
                for key in groups
            )
            if thing.tables and any(each.start == thing.end for each in mentions.things):
                continue
            dates = any(is_temporal(context.column(key)) for key in thing.columns)
            # Of an ungrouped query, "one row per order" describes its table.
            is_of_the_table = not groups or thing.tables or dates
            if (
                (clause.says("one (?:row|line)") and is_of_the_table)
                or (dates and clause.says("bucketed"))
            ) and not holds:
                continue
            clause.use(thing.start, thing.end)
            yield judged(holds != clause.denied, "aggregation", reason)
    if clause.says("(?:by|per) (?:calendar )?(?:day|week|month|quarter|year)"):
        dated = any(is_temporal(context.column(key)) or "month" in key[1] for key in groups)
        yield judged(dated != clause.denied, "aggregation", reason)


def check_grain_of_time(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "counts are weekly" and "bucketed by month", where the SQL groups by some unit."""
    grains = context.effects.grains
    starts = clause.find(_GRAIN) if grains else []
    if not starts or any(each.start == starts[0] for each in mentions.values):
        return
    unit = next(name for word, name in _UNITS.items() if clause.word(starts[0]).startswith(word))
    clause.use(starts[0], starts[0] + 1)
    reason = f"the SQL groups by {' and '.join(sorted(grains))}"
    yield judged((unit in grains) != clause.negated_at(starts[0]), "aggregation", reason)


def _names_a_row(column: str) -> bool:
    return is_identifier(column) or column.endswith(("name", "code", "number", "title", "label"))
