"""What the graders decided."""

from typing import Literal, get_args

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.wire import Book

Axis = Literal["definitional", "grain", "ambiguity", "refusal", "faithfulness"]
AXES: tuple[Axis, ...] = get_args(Axis)
Status = Literal["pass", "fail", "unknown", "na"]


class Claim(Record):
    """One stated assumption, or the stated value, held against the SQL."""

    sentence: str
    status: Literal["supported", "contradicted", "not_checkable", "no_claim"]
    reason: str = ""
    fragment: str | None = None
    proven: bool = False
    """Decided without reading English: the stated value, or quoted SQL."""


class Cause(Record):
    """Why an axis failed, in a form that groups like failures together."""

    name: str
    """A mistake's name, or a short code such as `fan_out` or `answered_instead`."""
    says: str
    """The same for every failure with this name, as in "includes test accounts"."""

    @property
    def is_a_guess(self) -> bool:
        """Read off the SQL or the digits, where no mistake reproduces the number."""
        return self.name == "rounded" or self.name.startswith("differs_")


class AxisVerdict(Record):
    status: Status
    reason: str = ""
    cause: Cause | None = None
    spans: tuple[tuple[int, int], ...] = ()
    """The offending parts of the agent's SQL, as half-open character offsets."""
    claims: tuple[Claim, ...] = ()


NOT_APPLICABLE = AxisVerdict(status="na")


class Verdict(Record):
    item_id: str
    book: Book
    repeat: int = 0
    outcome: Literal["graded", "transport_error"]
    ran_fine: bool
    """False too where the reply held no SQL to run."""
    business_correct: bool
    axes: dict[Axis, AxisVerdict]
    fragile: str | None = None
    """Why a right answer may not stay right: it differs from gold on rows that could exist."""
    overruled: bool = False
    """A ruling in `review` reversed `business_correct`. The axes give its reason."""
    follow_up: "Verdict | None" = None
    """On the answer that followed a good clarifying question. No other score includes it."""
