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


def changes_for(cause: RootCause) -> list[tuple[str, str]]:
    """The advice, labelled by what it changes."""
    advice = advice_for(cause)
    labels = {"Fix": advice.agent, "Documentation": advice.documentation, "dbt model": advice.model}
    return [(label, change) for label, change in labels.items() if change]


@cache
def _catalogue() -> dict[str, Advice]:
    text = files("ledgerbench_adapter.report").joinpath("advice.yml").read_text(encoding="utf-8")
    return {kind: Advice(**fields) for kind, fields in yaml.safe_load(text).items()}
