"""A short summary, fit for a pull request or a CI job's page."""

import re

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.summary import Score, Summary
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.fixes import CauseGroup
from ledgerbench_adapter.report.text import percent, printable, score_label

_TOP_CAUSES = 5
_HEADINGS = {"passed": "gate passed", "failed": "gate failed", "not_set": "no gate set"}


def render_markdown(findings: Findings) -> str:
    summary, gate = findings.summary, findings.gate
    size = counted(len(findings.run.items), "question")
    notes = [*(check.reason for check in gate.failures), findings.incomplete_note]
    sections = [
        [f"## ledgerbench-dbt: {_HEADINGS[gate.status]}"],
        [f"{_literal(summary.agent)} on {_literal(summary.project)}, {size}."],
        [f"- {_literal(note)}" for note in notes if note],
        _scores(summary),
        ["Intervals are 95%, with the question as the unit."],
        [f"- {note}." for _, note in caveats(summary)],
        *_causes(findings.cause_groups),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _scores(summary: Summary) -> list[str]:
    books = summary.books.values()
    rows = [["", *(f"{book} book" for book in summary.books)], ["---", *["---:"] * len(books)]]
    for name in ("ran_fine", "business_correct", *AXES):
        label = f"**{score_label(name)}**" if name == "business_correct" else score_label(name)
        rows.append([label, *(_cell(book.scores[name]) for book in books)])
    rows.append(["weighted", *(percent(book.weighted) for book in books)])
    return [f"| {' | '.join(row)} |" for row in rows]


def _cell(score: Score) -> str:
    interval = f" ({' to '.join(map(percent, score.interval))})" if score.interval else ""
    return percent(score.share) + interval


def _causes(groups: list[CauseGroup]) -> list[list[str]]:
    rows = [
        f"{place}. {_literal(group.title)}: {len(group.attempts):,} wrong"
        for place, group in enumerate(groups[:_TOP_CAUSES], start=1)
    ]
    return [["### Fix first"], rows] if rows else []


def _literal(text: str) -> str:
    """A code span, the one place where no link, tag or @mention comes alive."""
    shown = printable(clip(text, 400)).replace("<", "‹")
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    return f"{fence} {shown} {fence}"
