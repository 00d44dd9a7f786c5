"""Generate a project's suite, or read the one that was given, and choose from it."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ledgerbench_adapter.api.opening import open_project
from ledgerbench_adapter.api.scope import Scope
from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import Suite, read_suite
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.run.gold_values import evaluate_gold
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite.coverage import Coverage, Covered, Gap, describe_coverage
from ledgerbench_adapter.suite.generate import GeneratedSuite, generate_suite
from ledgerbench_adapter.warehouse.key_checks import BROKEN_KEY_FIX
from ledgerbench_adapter.workspace import Workspace

NOTHING_SELECTED = "--select and --exclude leave no question. Select more, or exclude less."
_log = logging.getLogger("ledgerbench_adapter")


@dataclass(frozen=True)
class ChosenSuite:
    suite: Suite
    left_out: frozenset[str] = frozenset()
    """Of a generated suite: the ids of the questions that were written, and not chosen."""
    has_unknown_rest: bool = False
    """A part was never generated, so its ids are not known."""
    coverage: Coverage | None = None
    """Of the generated questions."""
    own: int = 0
    """How many of the questions the team wrote."""
    withheld: int = 0
    """How many generated questions were rejected, or not approved where they had to be."""


def generate(settings: Settings) -> tuple[Item, ...]:
    """The questions that `grade` asks with these settings."""
    with open_project(settings) as workspace:
        return load_suite(workspace, settings).items


def load_suite(workspace: Workspace, settings: Settings) -> Suite:
    """`settings.suite` or else a generated one, after selection and sampling."""
    return choose_suite(workspace, settings).suite


def choose_suite(
    workspace: Workspace, settings: Settings, whole: Suite | None = None
) -> ChosenSuite:
    """`whole` is `settings.suite`, where that has been read already."""
    scope = Scope(workspace, settings)
    if settings.suite is None:
        return _generated(workspace, settings, scope)
    whole = whole or read_suite(settings.suite)
    suite = scope.sampled(scope.selected(whole))
    if not suite.items:
        raise InputError(f"{settings.suite}: {NOTHING_SELECTED}")
    return ChosenSuite(suite)


def _generated(workspace: Workspace, settings: Settings, scope: Scope) -> ChosenSuite:
    options, reviews, own = scope.generator_options(), scope.reviews(), scope.selected(scope.own)
    # First, so that a slip in the team's file does not cost a whole generation.
    evaluate_gold(workspace, own)
    own_texts = {text for item in scope.own.items for text in (item.id, item.question)}
    proven: list[Item] = []

    def keep(item: Item) -> bool:
        if item.gold and workspace.keys.rests_on_broken_key(workspace.gold.sql(item.gold)):
            return False
        proven.append(item)
        is_new = own_texts.isdisjoint((item.id, reviews.worded(item).question))
        return is_new and reviews.allows(item, settings.approved_only)

    options = replace(options, keep=keep)
    generated = generate_suite(workspace.project, workspace.warehouse, workspace.gold, options)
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
        raise InputError(_why_empty(settings, generated.coverage, withheld))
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
        Gap(name, f"{problem}, and no question rests on it", BROKEN_KEY_FIX)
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
