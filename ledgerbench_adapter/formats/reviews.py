"""What a team decided about generated questions."""

from typing import Literal

from pydantic import ConfigDict, Field

from ledgerbench_adapter.formats.base import Record

REVIEWS_VERSION = 1
Decision = Literal["approved", "edited", "rejected"]


class Review(Record):
    # The file is rewritten, so a key that was ignored would be lost.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    decision: Decision
    question: str = Field(min_length=1)
    """The wording that was reviewed or, where edited, the one to ask."""


class ReviewsFile(Record):
    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1]
    reviews: dict[str, object] | None = None
