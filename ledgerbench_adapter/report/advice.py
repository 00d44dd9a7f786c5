"""What to change for each kind of failure. The wording is in `advice.yml`."""

from functools import cache
from importlib.resources import files

import yaml

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.report.causes import RootCause


class Advice(Record):
    title: str = ""
    """Names the kind of failure, for a group whose members each say it differently."""
    agent: str
    documentation: str = ""
    model: str = ""


def advice_for(cause: RootCause) -> Advice:
    """The advice for the cause's kind, or failing that for its axis."""
    catalogue = _catalogue()
    return catalogue.get(cause.kind) or catalogue[cause.axis or "unexplained"]


@cache
def _catalogue() -> dict[str, Advice]:
    text = files("ledgerbench_adapter.report").joinpath("advice.yml").read_text(encoding="utf-8")
    return {kind: Advice(**fields) for kind, fields in yaml.safe_load(text).items()}
