"""The oracle, with a few mistakes planted. It shows what a report on a capable agent looks like.

It is no model, and reads neither book: the script decides what the rulebook mends.
"""

from contextlib import suppress

from ledgerbench_adapter.agents.base import Setup, Turn
from ledgerbench_adapter.agents.kinds.oracle import OracleAgent, stated_value, table_claim
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.wire import Book, Request, Response
from ledgerbench_adapter.mistakes import Kind, Mistakes, family_of, filters, grain, kind_of, periods

# Slips in writing SQL, which knowing the business does not prevent.
_SLIPS = (grain.FAN_OUT, grain.SNAPSHOTS_SUMMED, periods.LAST_DAY_CUT)
# Rules that no schema shows.
_UNKNOWN_RULES = (filters.FILTER_DROPPED, periods.CALENDAR_YEAR, periods.UTC_DAYS)
_HABITS: dict[Book, tuple[Kind, ...]] = {"open": _SLIPS, "closed": _SLIPS + _UNKNOWN_RULES}


class ScriptedAgent(OracleAgent):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # Every summary, report and comparison shows the name.
        self.name = f"{setup.spec} (planted mistakes, not a model)"

    def ask(self, request: Request, turn: Turn) -> Response:
        item = turn.item
        assert item is not None
        if item.expect == "clarify" and item.follow_up and turn.book == "closed":
            # Only the rulebook says that the term has another meaning.
            return self._answer(self._workspace.gold.evaluate(item.follow_up))
        if item.expect == "answer" and item.gold and item.trap != "control":
            # A mistake that cannot be compiled is not made.
            with suppress(InputError):
                if wrong := self._mistaken(item, item.gold, _HABITS[turn.book]):
                    return self._answer(wrong)
        # To be sure only when right would flatter its calibration.
        return super().ask(request, turn).model_copy(update={"confidence": None})

    def _mistaken(self, item: Item, recipe: Recipe, habits: tuple[Kind, ...]) -> Gold | None:
        """The mistake that the question is set to catch, or any if it names none."""
        source = self._workspace.gold
        mistakes = Mistakes(source, recipe)
        for name in mistakes.traps:
            is_tempting = not kind_of(name).is_join or name in mistakes.tempting_joins
            is_set = item.mistake in (name, family_of(name)) if item.mistake else is_tempting
            if is_set and kind_of(name) in habits:
                made = source.attempt(mistakes.named(name))
                if made.result and made.result.rows != source.result(recipe).rows:
                    changes = {"sql": made.sql, "result": made.result}
                    return source.evaluate(recipe).model_copy(update=changes)
        return None

    def _answer(self, found: Gold) -> Response:
        claims = tuple(table_claim(found.sql, self._workspace.project))
        return Response(
            action="answer", sql=found.sql, value=stated_value(found), assumptions=claims
        )
