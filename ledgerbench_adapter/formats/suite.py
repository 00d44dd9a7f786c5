"""A suite: questions, the action each expects, the recipe for its gold, and its review."""

import re
from datetime import date
from typing import Literal

from pydantic import ConfigDict, Field, model_validator

from ledgerbench_adapter.english.periods import counted_from
from ledgerbench_adapter.formats.base import Record

Action = Literal["answer", "clarify", "refuse"]
Trap = Literal["definitional", "grain", "period", "control", "ambiguity", "refusal"]
Decision = Literal["approved", "edited", "rejected"]
Shape = Literal["with", "without", "by", "beside", "average"]
REVIEWS_VERSION = 1
REF_CALL = re.compile(r"\{\{-?\s*(?:ref|source)\s*\([^{}]*\)\s*-?\}\}")
"""The only Jinja that a recipe's `sql` may hold."""
_LENGTH = re.compile(r"[1-9]\d{0,3} (day|week|month|quarter|year)s?")


def is_relative_period(name: object) -> bool:
    return isinstance(name, str) and counted_from(date(2000, 1, 1), name) is not None


class Related(Record):
    """How the rows of a child table come into a metric."""

    model_config = ConfigDict(extra="forbid")

    model: str
    shape: Shape
    column: str | None = Field(None, description="It groups under `by`, and else narrows.")
    values: tuple[str | bool | int, ...] = ()
    via: str | None = Field(None, description="Another parent of the child, which has `column`.")
    metric: str | None = Field(None, description="The child's total. By default, its row count.")

    @model_validator(mode="after")
    def _check(self) -> "Related":
        if bool(self.column) != bool(self.values or self.shape == "by"):
            raise ValueError("`column` goes with `values`, or with the shape `by`")
        if self.via and not self.column:
            raise ValueError("`via` needs `column`")
        if self.metric and self.shape not in ("beside", "average"):
            raise ValueError("`metric` is for the shapes `beside` and `average`")
        return self


class Recipe(Record):
    """How to compute gold: a metric over a period, or a query. Never a stored number."""

    # A misspelt key would silently change gold.
    model_config = ConfigDict(extra="forbid")

    metric: str | None = None
    start: date | None = None
    end: date | None = None
    where: tuple[str, ...] = ()
    group_by: tuple[str, ...] = ()
    top: int | None = Field(None, ge=1, description="Keep the groups with the largest values.")
    sql: str | None = None
    period: str | None = Field(
        None,
        description="In place of `start` and `end`: `last month`, `year to date` and the like.",
    )
    share_where: tuple[str, ...] = Field(
        (), description="Gold is the share of the metric that these filters keep."
    )
    growth_over: str | None = Field(
        None, description="Gold is the growth on the period this much earlier, as in `1 month`."
    )
    related: Related | None = None

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        if bool(self.metric) == bool(self.sql):
            raise ValueError("give either `metric` or `sql`")
        if self.sql and (self.start or self.end or self.where or self.group_by or self.top):
            raise ValueError("`sql` stands alone: put the period and filters in the query")
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"`start` ({self.start}) is after `end` ({self.end})")
        if self.sql and (self.period or self.share_where or self.growth_over):
            raise ValueError("`period`, `share_where` and `growth_over` need `metric`, not `sql`")
        if self.period and (self.start or self.end):
            raise ValueError("give either `period`, or `start` and `end`")
        if self.period and not is_relative_period(self.period):
            raise ValueError(
                f"`period` is {self.period!r:.80}. Write `last month`, `last quarter`, `year to "
                "date`, `last 30 days` or the like, or give the days as `start` and `end`"
            )
        if self.growth_over and not _LENGTH.fullmatch(self.growth_over):
            raise ValueError("`growth_over` is a length of time, such as `1 month` or `1 year`")
        if self.growth_over and not (self.period or self.end):
            raise ValueError("`growth_over` needs `period` or `end`")
        if self.related and (self.sql or self.group_by or self.share_where or self.growth_over):
            raise ValueError("`related` goes with `metric`, and takes no groups, share or growth")
        if self.top and not self.group_by:
            raise ValueError("`top` needs `group_by`")
        return self


class Exchange(Record):
    """An earlier turn of a conversation. It is not graded."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    question: str = Field(min_length=1)
    answer: str | None = Field(None, min_length=1, description="What the analyst replied.")


class Item(Record):
    """One question."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    question: str = Field(min_length=1)
    expect: Action
    trap: Trap | None = None
    gold: Recipe | None = None
    tolerance: float | None = Field(None, ge=0, allow_inf_nan=False)
    term: str | None = None
    readings: tuple[str, ...] = ()
    follow_up: Recipe | None = Field(
        None, description="Gold for the reading that the agent is told."
    )
    missing: str | None = None
    aliases: tuple[str, ...] = ()
    mistake: str | None = Field(None, description="The mistake that this question is set to catch.")
    critical: bool = Field(False, description="A wrong reply fails any gate.")
    other_gold: tuple[Recipe, ...] = Field((), description="Answers that are right as well.")
    history: tuple[Exchange, ...] = Field((), description="The turns before it, oldest first.")

    def for_each_gold(self) -> list["Item"]:
        """Itself, and then a copy for each other gold, with the id that a run stores it under."""
        others = (
            self.model_copy(update={"id": f"{self.id}/gold-{n}", "gold": gold, "other_gold": ()})
            for n, gold in enumerate(self.other_gold, 2)
        )
        return [self, *others]

    @model_validator(mode="after")
    def _check(self) -> "Item":
        needed = {"answer": "gold", "clarify": "term", "refuse": "missing"}[self.expect]
        if not getattr(self, needed):
            raise ValueError(f"an item that expects `{self.expect}` needs `{needed}`")
        if self.other_gold and self.expect != "answer":
            raise ValueError("`other_gold` is for an item that expects `answer`")
        return self


class Review(Record):
    """What a team decided about a generated question."""

    # The file is rewritten, so a key that was ignored would be lost.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    decision: Decision
    question: str = Field(min_length=1)
    """The wording that was reviewed or, where edited, the one to ask."""


class Ruling(Record):
    """What a team decided about one reply, against the graders."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    verdict: Literal["right", "wrong"]
    reason: str = Field(min_length=1)
    question: str = ""
    """For whoever reads the file."""

    @property
    def is_right(self) -> bool:
        return self.verdict == "right"


class ReviewsFile(Record):
    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1]
    reviews: dict[str, object] | None = None
    rulings: dict[str, Ruling] | None = None
