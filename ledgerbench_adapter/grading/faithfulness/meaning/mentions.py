"""What a clause names: values and flags, columns and tables."""

from dataclasses import dataclass, field

from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import Sense
from ledgerbench_adapter.sql.effects.terms import ColumnKey


@dataclass(frozen=True)
class Mention:
    """The tokens from `start` up to `end`, and everything that they might mean."""

    start: int
    end: int
    sense: Sense | None = None
    columns: tuple[ColumnKey, ...] = ()
    tables: tuple[str, ...] = ()
    spelt: bool = False
    """Written as SQL spells it."""


@dataclass
class Mentions:
    values: list[Mention] = field(default_factory=list)
    things: list[Mention] = field(default_factory=list)
    """Columns and tables."""

    @property
    def tables(self) -> set[str]:
        return {table for each in self.things for table in each.tables}
