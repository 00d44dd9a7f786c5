"""What `--dry-run` prints."""

from typing import TYPE_CHECKING

from ledgerbench_adapter.cli.output import print_text
from ledgerbench_adapter.english.phrasing import counted

if TYPE_CHECKING:
    from ledgerbench_adapter.settings import Settings


def print_dry_run(settings: "Settings", *, is_graded: bool) -> None:
    from ledgerbench_adapter.api.dry_run import dry_run

    cost = dry_run(settings, is_graded=is_graded)
    width = max(len(figure.label) for figure in cost.figures)
    for each in cost.figures:
        line = f"{each.label:<{width}}  {each.certainty:>7} {each.number:>7,}  {each.note}"
        print_text(line.rstrip())
    if cost.uncounted:
        print_text(f"\nNot counted: {'; '.join(cost.uncounted)}.")
    queries = counted(cost.own_queries, "query", "queries")
    print_text(f"\nThis dry run called no agent, and itself ran {queries}.")
