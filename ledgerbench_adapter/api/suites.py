"""Generate a project's suite, or read the one that was given, and choose from it."""

from dataclasses import replace

from ledgerbench_adapter.api.opening import open_project, some_of
from ledgerbench_adapter.api.settings import Settings
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.files.suite_file import Suite, read_suite
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.suite.catalog import Catalog
from ledgerbench_adapter.suite.coverage import describe_coverage
from ledgerbench_adapter.suite.generate import GeneratedSuite, SuiteOptions, generate_suite
from ledgerbench_adapter.suite.sampling import balanced_sample
from ledgerbench_adapter.suite.selection import Selection, parse_selectors, trap_of
from ledgerbench_adapter.workspace import Workspace


def generate(settings: Settings) -> tuple[Item, ...]:
    """The questions that `grade` asks where no suite is given."""
    with open_project(settings) as workspace:
        return generated_suite(workspace, settings).items


def load_suite(workspace: Workspace, settings: Settings) -> Suite:
    if settings.suite is None:
        return Suite(generated_suite(workspace, settings).items)
    suite = read_suite(settings.suite)
    catalog, selection = _selection(workspace, settings)
    items = tuple(i for i in suite.items if selection.admits(catalog.of_item(i), trap_of(i)))
    if not items:
        raise InputError("--select and --exclude leave no question. Select more.")
    if settings.limit:
        items = balanced_sample(
            items, settings.limit, settings.seed, lambda item: str(catalog.of_item(item)[:1])
        )
    return replace(suite, items=items)


def generated_suite(workspace: Workspace, settings: Settings) -> GeneratedSuite:
    catalog, selection = _selection(workspace, settings)
    unbuilt = tuple(
        name for name in workspace.unbuilt_metrics if selection.wants(catalog.of_metric(name))
    )
    # An exam that quietly shrank could pass a gate that the whole one fails.
    if unbuilt:
        raise InputError(
            f"The models behind these metrics are not built: {some_of(unbuilt)}. "
            "Run `dbt build`, or leave them out with --exclude."
        )
    options = SuiteOptions(settings.limit, seed=settings.seed, selection=selection, catalog=catalog)
    generated = generate_suite(workspace.project, workspace.warehouse, workspace.gold, options)
    if not generated.items:
        raise InputError(
            f"{describe_coverage(generated.coverage)}\n\nNo question could be generated. "
            "Add one of the declarations above, or pass your own questions as --suite."
        )
    return generated


def _selection(workspace: Workspace, settings: Settings) -> tuple[Catalog, Selection]:
    catalog = Catalog(workspace.project, workspace.artifacts)
    known = [*catalog.metrics.values(), *catalog.tables.values()]
    return catalog, Selection(
        parse_selectors("--select", settings.select, known),
        parse_selectors("--exclude", settings.exclude, known),
    )
