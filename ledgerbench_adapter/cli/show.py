"""`ledgerbench-dbt show`."""

from pathlib import Path

import click


@click.command(short_help="Explain one question's verdicts.")
@click.argument("folder", metavar="RUN", type=click.Path(path_type=Path))
@click.argument("item")
def show(folder: Path, item: str) -> None:
    """Explain the verdicts on one item of a run: the reply, gold, and each axis's reason.

    \b
    Example:
      ledgerbench-dbt show ledgerbench-runs/nightly net-revenue-1a2b3c4d5e
    """
    from rich.console import Console

    from ledgerbench_adapter.report.terminal import print_item
    from ledgerbench_adapter.run.loading import load_record

    print_item(load_record(folder), item, Console())
