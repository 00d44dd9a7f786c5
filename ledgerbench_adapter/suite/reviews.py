"""Apply a team's decisions to generated questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlglot import exp

from ledgerbench_adapter.formats.suite import Item, Review
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.suite.choice import digest


@dataclass(frozen=True)
class Reviews:
    decisions: Mapping[str, Review]
    gold: GoldSource

    def key(self, item: Item) -> str:
        """The id, which is a digest of what is asked, unless a decision is stored by its query."""
        recipe = item.gold
        if not (self.decisions and recipe and (recipe.sql or recipe.related)):
            return item.id
        dialect = self.gold.project.dialect
        tree = parse_statement(self.gold.sql(recipe), dialect).copy()
        for table in tree.find_all(exp.Table):
            table.set("catalog", None)
            table.set("db", None)
        by_query = f"{item.id.rpartition('-')[0]}-{digest(tree.sql(dialect))[:10]}"
        return by_query if by_query in self.decisions and item.id not in self.decisions else item.id

    def of(self, item: Item) -> Review | None:
        return self.decisions.get(self.key(item)) if self.decisions else None

    def allows(self, item: Item, approved_only: bool) -> bool:
        review = self.of(item)
        return review.decision != "rejected" if review else not approved_only

    def worded(self, item: Item) -> Item:
        review = self.of(item)
        if review is None or review.decision != "edited":
            return item
        return item.model_copy(update={"question": review.question})

    def without_question(self, generated: Iterable[Item]) -> tuple[str, ...]:
        """The keys of the decisions that none of these questions answers to."""
        if not self.decisions:
            return ()
        return tuple(sorted(self.decisions.keys() - set(map(self.key, generated))))
