"""Apply the catalogue to one recipe."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations, count
from typing import Any

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.gold import Mistake
from ledgerbench_adapter.formats.suite import Recipe, Trap
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.gold.plan import Aggregate, Plan
from ledgerbench_adapter.gold.source import explained
from ledgerbench_adapter.mistakes.catalogue import KINDS, kind_of
from ledgerbench_adapter.mistakes.kind import Misreading, number_nodes

_MOST_PAIRED = 4


class Mistakes:
    """The mistakes that apply to a recipe. Each is compiled when asked for, and none is run.

    Raises `InputError` for a recipe, or a named mistake, that cannot be compiled.
    """

    def __init__(self, source: GoldSource, recipe: Recipe) -> None:
        self.source, self.recipe = source, recipe
        self._right = source.unfold(recipe)
        if not isinstance(self._right, Plan):
            number_nodes(self._right)
        self._singles: dict[str, Misreading[Any]] = {}
        self._named: dict[str, Mistake] = {}
        with explained(recipe):
            for name, misreading in self._find():
                self._singles.setdefault(name, misreading)
        self.traps: dict[str, Trap] = {
            name: each.trap or kind_of(name).trap for name, each in self._singles.items()
        }
        """The trap of each single mistake, by its name."""

    def __iter__(self) -> Iterator[Mistake]:
        """The single mistakes, less any that cannot be compiled or whose SQL is not new."""
        seen = {self.source.sql(self.recipe)}
        for mistake in self._those_that_compile(list(self._singles)):
            if mistake.sql not in seen:
                seen.add(mistake.sql)
                yield mistake

    def named(self, name: str) -> Mistake:
        """One mistake, or several at once with their names joined by `+`."""
        if name not in self._named:
            self._named[name] = self._make(name)
        return self._named[name]

    def _make(self, name: str) -> Mistake:
        with explained(self.recipe):
            sql = self.source.write(self._changed(name))
        parts = name.split("+")
        traps = [self.traps[part] for part in parts]
        says = ", and ".join(self._singles[part].says for part in parts)
        return Mistake(
            name=name, says=says, trap="grain" if "grain" in traps else traps[0], sql=sql
        )

    @cached_property
    def pair_names(self) -> list[str]:
        """Two mistakes go together where neither undoes or contains the other."""
        touched = {
            name: {name, each.touches or name}
            for name, each in self._singles.items()
            if not kind_of(name).is_slight
        }
        return [
            f"{first}+{second}"
            for first, second in combinations(touched, 2)
            if not any(_overlap(a, b) for a in touched[first] for b in touched[second])
        ]

    @cached_property
    def tempting_joins(self) -> set[str]:
        """The names of the wrong joins to tables that gold reads."""
        read = relations_read(self.source.sql(self.recipe), self.source.project)
        tables = {relation.name for relation in read}
        joins = (name for name in self._singles if kind_of(name).is_join)
        return {name for name in joins if self._singles[name].detail in tables}

    def half_repairs(self, name: str) -> Iterator[Mistake]:
        """What is left of a mistake when only a part of it is put right."""
        whole = self.named(name)
        others = (each for part in name.split("+") for each in (part, *self._siblings(part)))
        yield from self._those_that_compile([e for e in dict.fromkeys(others) if e != name])
        if isinstance(self._right, Plan) and kind_of(name).is_per_input:
            yield from self._in_each_input(whole, self._right)

    def _find(self) -> Iterator[tuple[str, Misreading[Any]]]:
        right, source = self._right, self.source
        for kind in KINDS.values():
            for each in (
                kind.in_plan(right, source.definitions)
                if isinstance(right, Plan)
                else kind.in_query(right, source.project)
            ):
                yield f"{kind.name}:{each.detail}" if each.detail else kind.name, each

    def _changed(self, name: str) -> Any:
        wrong = self._right if isinstance(self._right, Plan) else self._right.copy()
        for part in name.split("+"):
            if part not in self._singles:
                raise InputError(f"it has no mistake '{part}'.{did_you_mean(part, self._singles)}")
            wrong = self._singles[part].change(wrong)
        return wrong

    def _those_that_compile(self, names: list[str]) -> Iterator[Mistake]:
        for name in names:
            with suppress(InputError):
                yield self.named(name)

    def _siblings(self, name: str) -> list[str]:
        kind = kind_of(name)
        if not kind.is_repeatable or (kind.is_join and name not in self.tempting_joins):
            return []
        singles = [each for each in self._singles if each.startswith(f"{kind.name}:")]
        if kind.is_join:
            singles = [each for each in singles if each in self.tempting_joins]
        pairs = combinations(singles, 2) if 2 < len(singles) <= _MOST_PAIRED else ()
        return [*singles, *map("+".join, pairs)]

    def _in_each_input(self, whole: Mistake, plan: Plan) -> Iterator[Mistake]:
        """A mistake that several inputs of a formula share, left in each of them alone."""
        name, right, wrong = whole.name, plan.aggregates, self._changed(whole.name).aggregates
        if len(right) != len(wrong):
            return
        changed = [place for place, each in enumerate(right) if each != wrong[place]]
        for place in changed if len(changed) > 1 else ():
            with explained(self.recipe):
                sql = self.source.write(_with_input(place, wrong[place], plan))
            says = f"{whole.says}, in input {place + 1} alone"
            yield Mistake(name=f"{name}@{place + 1}", says=says, trap=whole.trap, sql=sql)


def _with_input(place: int, aggregate: Aggregate, plan: Plan) -> Plan:
    places = count()
    return plan.with_aggregates(lambda each: aggregate if next(places) == place else each)


def _overlap(first: str, second: str) -> bool:
    return first == second or first == second.split(":")[0] or second == first.split(":")[0]
