"""Comparing stored runs."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.formats.files import write_text
from ledgerbench_adapter.report.comparison import Entrant, compare_runs
from ledgerbench_adapter.report.pages import render_comparison
from ledgerbench_adapter.run.loading import load_record


def compare(folders: Iterable[str | Path], out: str | Path | None = None) -> Comparison:
    """Compare the runs in two or more folders, and draw the page at `out` if that is given.

    Of two runs, the first is the baseline. Neither an agent nor the warehouse is called.
    """
    paths = [Path(folders)] if isinstance(folders, str | Path) else list(map(Path, folders))
    if len(paths) < 2:
        raise InputError("Give two or more run folders to compare, the baseline first.")
    if out is not None and Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--out {out}: the page's name must end in .html. For JSON, use --format json."
        )
    comparison = compare_runs(list(map(Entrant, _labels(paths), map(load_record, paths))))
    if out is not None:
        write_text(Path(out), render_comparison(comparison))
    return comparison


def _labels(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell the folders apart."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]
    depth = 1
    while len({each[-depth:] for each in parts}) < len(set(parts)):
        depth += 1
    labels, seen = [], Counter[str]()
    for name in (str(Path(*each[-depth:])) for each in parts):
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels
