"""The calendar that an answer spells out for itself."""

from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause


def note_calendar(clauses: list[Clause], context: Context) -> None:
    """An answer that spells out its own fiscal year or quarter is held to that one."""
    for clause in clauses:
        periods = [clause.tokens[index].value for index in clause.of_kind("period")]
        context.names_dates |= any(each.first for each in periods)
        main = clause.gloss_of or clause
        if clause.denied or not (main.says(r"fiscal|financial|fy\w*") or clause.says("fiscal")):
            continue
        terms = [main.tokens[index].value for index in main.of_kind("period")]
        named = next((each.first for each in terms if each.first and each.first.months > 1), None)
        for period in periods:
            point = period.first
            if not point or point.months > 1 or period.kind not in ("span", "since"):
                continue
            if not named and not main.says("(?:fiscal|financial) year"):
                continue
            months = point.index - 1 - (named.months * (named.index - 1) if named else 0)
            calendar = replace(context.calendar, fiscal_start_month=months % 12 + 1)
            if named and named.year and point.year:
                by_start = named.year == point.year + months // 12
                calendar = replace(calendar, named_by="start" if by_start else "end")
            context.calendar = calendar
            break
