"""What some settings ask for: the selection, the team's own questions and its decisions."""

from dataclasses import replace
from pathlib import Path

from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import (
    QUESTIONS_FILE,
    REVIEWS_FILE,
    Suite,
    read_questions,
    read_reviews,
)
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite.generate import SuiteOptions
from ledgerbench_adapter.suite.reviews import Reviews
from ledgerbench_adapter.suite.selection import (
    Catalog,
    Resource,
    Selection,
    balanced_sample,
    parse_selectors,
    trap_of,
)
from ledgerbench_adapter.workspace import Workspace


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
            parse_selectors("--select", settings.select, known),
            parse_selectors("--exclude", settings.exclude, known),
        )

    @property
    def is_partial(self) -> bool:
        return bool(self._selection or self._settings.limit)

    def reviews(self) -> Reviews:
        return Reviews(read_reviews(self.reviews_path), self._workspace.project.dialect)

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
