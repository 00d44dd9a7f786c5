"""What to change for each failure. A mistake carries its advice; the rest is in `advice.yml`."""

from functools import cache
from importlib.resources import files

import yaml

from ledgerbench_adapter.mistakes import KINDS, Advice
from ledgerbench_adapter.report.causes import RootCause


def advice_for(cause: RootCause) -> Advice:
    """The advice for the cause's kind, or failing that for its axis."""
    if cause.kind in KINDS:
        return KINDS[cause.kind].advice
    catalogue = _catalogue()
    return catalogue.get(cause.kind) or catalogue[cause.axis or "unexplained"]


@cache
def _catalogue() -> dict[str, Advice]:
    text = files("ledgerbench_adapter.report").joinpath("advice.yml").read_text(encoding="utf-8")
    return {kind: Advice(**fields) for kind, fields in yaml.safe_load(text).items()}
