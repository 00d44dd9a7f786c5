"""Run the main speed benchmarks, or those that are named. Exits with 1 if a target is missed."""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.speed.support.frame import HEADING, Options
from benchmarks.speed.support.meters import compile_modules

NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and not module.name.startswith("_")
]
MAIN = ("company", "grading", "latency")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--size",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Do this share of the work, such as 0.1 for a quick look.",
)
@click.option("--scale", type=click.IntRange(2), default=100, help="The large company's scale.")
@click.option(
    "--builds",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep built dbt projects here, and use those that are there.",
)
def main(names: tuple[str, ...], size: float, scale: int, builds: Path | None) -> None:
    missed = False
    compile_modules()
    click.echo(HEADING)
    with tempfile.TemporaryDirectory(prefix="ledgerbench-speed-") as temporary:
        builds = builds or Path(temporary, ".builds")
        builds.mkdir(parents=True, exist_ok=True)
        for name in dict.fromkeys(names or MAIN):
            options = Options(Path(temporary, name), builds, size, scale)
            options.scratch.mkdir()
            for figure in importlib.import_module(f"benchmarks.speed.{name}").measure(options):
                click.echo(figure)
                missed = missed or not figure.holds
    sys.exit(missed)


if __name__ == "__main__":
    main()
