"""Which questions are asked: generated or given, then selected and sampled. And their gold."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError, LedgerbenchError, NothingToAskError
from ledgerbench_adapter.formats.files import (
    QUESTIONS_FILE,
    REVIEWS_FILE,
    Suite,
    read_questions,
    read_reviews,
    read_suite,
)
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.project.listing import list_nodes
from ledgerbench_adapter.run.record import Progress, silent
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import (
    GENERATED_ID,
    Catalog,
    Coverage,
    Covered,
    Gap,
    GeneratedSuite,
    Resource,
    Reviews,
    Selection,
    SuiteOptions,
    balanced_sample,
    describe_coverage,
    generate_suite,
    parse_selectors,
    trap_of,
)
from ledgerbench_adapter.warehouse.overlap import ahead
from ledgerbench_adapter.workspace import Workspace

NOTHING_SELECTED = "--select and --exclude leave no question. Select more, or exclude less."
_UNTOUCHED = (
    "The change touches no question. Nothing was asked or written, and no gate was measured."
)
_log = logging.getLogger("ledgerbench_adapter")


@dataclass(frozen=True)
class ChosenSuite:
    suite: Suite
    left_out: frozenset[str] = frozenset()
    """The ids of the questions that were not chosen."""
    has_unknown_rest: bool = False
    """A part was never generated, so its ids are not known."""
    coverage: Coverage | None = None
    """Of the generated questions."""
    own: int = 0
    """How many of the questions the team wrote."""
    withheld: int = 0
    """How many generated questions were rejected, or not approved where they had to be."""


def choose_suite(
    workspace: Workspace,
    settings: Settings,
    whole: Suite | None = None,
    progress: Progress = silent,
) -> ChosenSuite:
    """`whole` is `settings.suite`, where that has been read already."""
    scope = Scope(workspace, settings)
    if settings.suite is None:
        return _generated(workspace, settings, scope, progress)
    whole = whole or read_suite(settings.suite)
    suite = scope.sampled(scope.selected(whole))
    if not suite.items:
        raise scope.empty(f"{settings.suite}: {NOTHING_SELECTED}")
    return ChosenSuite(suite, left_out=_ids(whole.items) - _ids(suite.items))


def check_one_source(settings: Settings) -> None:
    if settings.suite and (settings.questions or settings.approved_only):
        raise InputError(
            "--questions and --approved-only shape a generated suite, and --suite gives a "
            "finished one. Pass them to `ledgerbench-dbt generate` instead."
        )


class Scope:
    """Making one checks the selectors and the team's questions, and runs no query."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        check_one_source(settings)
        self._workspace, self._settings = workspace, settings
        self._catalog = Catalog(workspace.project, workspace.artifacts)
        self.reviews_path = workspace.target.project_dir / REVIEWS_FILE
        self.own = Suite(())
        self._own_file: tuple[Resource, ...] = ()
        self._read_own(workspace.target.project_dir)
        known = [*self._catalog.metrics.values(), *self._catalog.tables.values(), *self._own_file]
        self._selection = Selection(
            parse_selectors("--select", settings.select, known, resolve=self._reached),
            parse_selectors("--exclude", settings.exclude, known, resolve=self._listed),
        )

    @property
    def is_partial(self) -> bool:
        return bool(self._selection or self._settings.limit)

    def empty(self, message: str) -> LedgerbenchError:
        """What to raise for no questions. A change that broke its own must not look harmless."""
        about_metrics = (
            () if self._settings.suite else map(self._catalog.of_metric, self._catalog.metrics)
        )
        are_lost = self._workspace.keys.problems or any(map(self._selection.wants, about_metrics))
        is_untouched = self._selection.follows_changes and not are_lost
        return NothingToAskError(_UNTOUCHED) if is_untouched else InputError(message)

    def reviews(self) -> Reviews:
        return Reviews(read_reviews(self.reviews_path), self._workspace.gold)

    def generator_options(self) -> SuiteOptions:
        unbuilt = tuple(
            name
            for name in self._workspace.unbuilt_metrics
            if self._selection.wants(self._catalog.of_metric(name))
        )
        # An exam that quietly shrank could pass a gate that the whole one fails.
        if unbuilt:
            raise InputError(
                f"The models behind these metrics are not built: {some_of(unbuilt)}. "
                "Run `dbt build`, or leave them out with --exclude."
            )
        limit, seed = self._settings.limit, self._settings.seed
        return SuiteOptions(limit, seed=seed, selection=self._selection, catalog=self._catalog)

    def selected(self, suite: Suite) -> Suite:
        if not self._selection:
            return suite
        items = (i for i in suite.items if self._selection.admits(self._about(i), trap_of(i)))
        return replace(suite, items=tuple(items))

    def sampled(self, suite: Suite) -> Suite:
        limit, seed = self._settings.limit, self._settings.seed
        if limit is None or len(suite.items) <= limit:
            return suite
        return replace(suite, items=balanced_sample(suite.items, limit, seed, self._subject))

    def _listed(self, selector: str) -> frozenset[str]:
        target = self._workspace.target
        ids = list_nodes(selector, self._settings, target.project_dir, target.artifacts_dir)
        return frozenset(ids)

    def _reached(self, selector: str) -> frozenset[str]:
        ids = self._listed(selector)
        return self._catalog.touched_by(ids) if "state:" in selector else ids

    def _read_own(self, project_dir: Path) -> None:
        path = self._settings.questions or project_dir / QUESTIONS_FILE
        if self._settings.suite or not (self._settings.questions or path.exists()):
            return
        self.own = read_questions(path, self._catalog.metrics)
        whole = path.resolve()
        named = whole.relative_to(project_dir) if whole.is_relative_to(project_dir) else path
        self._own_file = (Resource("file", path.name, path=named.as_posix()),)

    def _about(self, item: Item) -> tuple[Resource, ...]:
        own_file = self._own_file if item.id in self.own.places else ()
        return *self._catalog.of_item(item), *own_file

    def _subject(self, item: Item) -> str:
        names = (each.name for each in self._about(item))
        return item.term or item.missing or next(names, "")


def _generated(
    workspace: Workspace, settings: Settings, scope: Scope, progress: Progress
) -> ChosenSuite:
    options, reviews, own = scope.generator_options(), scope.reviews(), scope.selected(scope.own)
    # First, so that a slip in the team's file does not cost a whole generation.
    evaluate_gold(workspace, own)
    own_texts = {text for item in scope.own.items for text in (item.id, item.question)}

    def is_sound(item: Item) -> bool:
        return not (item.gold and workspace.keys.rests_on_broken_key(workspace.gold.sql(item.gold)))

    def keep(item: Item) -> bool:
        is_new = own_texts.isdisjoint((item.id, reviews.worded(item).question))
        return is_sound(item) and is_new and reviews.allows(item, settings.approved_only)

    options = replace(options, keep=keep, progress=lambda n: progress("Writing questions", n, None))
    generated = generate_suite(workspace.project, workspace.warehouse, workspace.gold, options)
    proven = [*generated.items, *filter(is_sound, generated.dropped)]
    generated = _with_broken_keys(generated, workspace)
    if not scope.is_partial and (orphans := reviews.without_question(proven)):
        _log.warning(
            "Reviewed, but no longer generated: %s. The decisions stay in %s.",
            some_of(orphans),
            scope.reviews_path.name,
        )
    suite = scope.sampled(Suite((*map(reviews.worded, generated.items), *own.items), own.places))
    withheld = sum(not reviews.allows(item, settings.approved_only) for item in proven)
    if not suite.items:
        raise scope.empty(_why_empty(settings, generated.coverage, withheld))
    chosen = _ids(suite.items)
    return ChosenSuite(
        suite,
        left_out=_ids([*proven, *scope.own.items]) - chosen,
        has_unknown_rest=scope.is_partial or bool(settings.hide),
        coverage=_coverage_of(generated, chosen),
        own=len(chosen & _ids(own.items)),
        withheld=withheld,
    )


def _with_broken_keys(generated: GeneratedSuite, workspace: Workspace) -> GeneratedSuite:
    gaps = [
        Gap(name, f"{problem.says}, and no question rests on it", problem.fix)
        for name, problems in workspace.keys.problems.items()
        for problem in problems
    ]
    coverage = replace(generated.coverage, gaps=(*gaps, *generated.coverage.gaps))
    return replace(generated, coverage=coverage)


def _coverage_of(generated: GeneratedSuite, chosen: frozenset[str]) -> Coverage:
    """The team's questions may have displaced generated ones from a sample."""
    counts = Counter(generated.origins[item.id] for item in generated.items if item.id in chosen)
    covered = tuple(Covered(*origin, count) for origin, count in sorted(counts.items()))
    return replace(generated.coverage, covered=covered)


def _why_empty(settings: Settings, coverage: Coverage, withheld: int) -> str:
    if withheld:
        state = "unapproved" if settings.approved_only else "rejected"
        return f"Every question is {state}. Approve some with `ledgerbench-dbt review`."
    if settings.select or settings.exclude:
        return f"{describe_coverage(coverage)}\n\n{NOTHING_SELECTED}"
    return (
        f"{describe_coverage(coverage)}\n\nNo question could be generated. "
        "Add one of the declarations above, or pass your own questions as --questions or --suite."
    )


def _ids(items: Iterable[Item]) -> frozenset[str]:
    return frozenset(item.id for item in items)


class KnownItems(Mapping[str, Item]):
    """Holds the items that are asked. `in` is true of a left-out item's id as well."""

    def __init__(self, chosen: ChosenSuite) -> None:
        self._chosen = chosen
        self._asked = {item.id: item for item in chosen.suite.items}

    def __contains__(self, item_id: object) -> bool:
        if item_id in self._asked or item_id in self._chosen.left_out:
            return True
        return self._chosen.has_unknown_rest and bool(GENERATED_ID.fullmatch(str(item_id)))

    def __getitem__(self, item_id: str) -> Item:
        return self._asked[item_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._asked)

    def __len__(self) -> int:
        return len(self._asked)


def evaluate_gold(
    workspace: Workspace, suite: Suite, progress: Progress = silent
) -> dict[str, Gold]:
    gold = {}
    asked = (each for item in suite.items for each in item.for_each_gold())
    recipes = [each.gold for each in asked if each.expect == "answer" and each.gold]
    progress("Computing gold", 0, len(suite.items))
    ahead(partial(_gold_of, workspace, each) for each in dict.fromkeys(recipes))
    for done, item in enumerate(suite.items):
        progress("Computing gold", done, len(suite.items))
        try:
            for each in item.for_each_gold():
                if each.expect == "answer" and each.gold:
                    gold[each.id] = _gold_of(workspace, each.gold)
        except InputError as error:
            raise InputError(f"{suite.place_of(item)}: {error}") from error
    return gold


def _gold_of(workspace: Workspace, recipe: Recipe) -> Gold:
    if recipe.metric in workspace.unbuilt_metrics:
        raise InputError(
            f"a model behind the metric '{recipe.metric}' is not built. Run `dbt build`."
        )
    return workspace.gold.evaluate(recipe)
