"""The public functions. `grade` is the main job, and the place to start reading."""

import gc
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.registry import resolve_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.formats.files import Suite, read_answers, read_suite, write_text
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.integrations.history import Publication, publish_run
from ledgerbench_adapter.integrations.history_writer import open_writer
from ledgerbench_adapter.opening import open_project
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.report.comparison import Entrant, compare_runs
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.gate import Thresholds
from ledgerbench_adapter.report.pages import render_comparison
from ledgerbench_adapter.report.write import COLUMNS, verdict_rows, write_reports
from ledgerbench_adapter.run.ask import ask
from ledgerbench_adapter.run.evidence import gather
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.grade import grade_replies, load_record, regraded_record
from ledgerbench_adapter.run.prepare import check_folders, keep_resumed_day, prepare
from ledgerbench_adapter.run.questions import check_one_source, choose_suite
from ledgerbench_adapter.run.record import Progress, RunRecord, silent
from ledgerbench_adapter.settings import GateSettings, Settings
from ledgerbench_adapter.warehouse.profile import Target, resolve_target

if TYPE_CHECKING:
    import pandas

RESULTS_TARGET = "ledgerbench_results"


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary
    _findings: Findings = field(repr=False)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return self._findings.run.verdicts

    def to_dataframe(self) -> "pandas.DataFrame":
        """One row for each item, book and repeat, with the columns of `verdicts.csv`."""
        import pandas

        return pandas.DataFrame(verdict_rows(self._findings), columns=list(COLUMNS))

    @property
    def exit_status(self) -> int:
        """What the command exits with.

        0 done, 1 the gate failed or a budget ran out, 3 incomplete, 130 interrupted.
        """
        status = self._findings.run.info.status
        if status == "complete":
            return 1 if self._findings.gate.status == "failed" else 0
        # Not 3 for a budget, since a scheduler answers that by trying again.
        return {"over_budget": 1, "interrupted": 130}.get(status, 3)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(*limits.COLLECTOR_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def grade(settings: Settings, *, progress: Progress = silent) -> Run:
    """Ask, execute, grade and report, as `ledgerbench-dbt grade` does."""
    check_settings(settings)
    given = _check_files(settings)
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        keep_resumed_day(settings, workspace)
        if given is None:
            progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings, given, progress)
        Thresholds.parse(settings.fail_under).for_items(chosen.suite.items)
        with prepare(settings, workspace, chosen, progress) as exam:
            replies = ask(exam, progress)
            progress("Grading", 0, None)
            evidence = gather(exam, replies)
            record = grade_replies(exam, evidence)
            return _report(record, exam.folder.path)


def check_settings(settings: Settings) -> None:
    """Refuse what can be refused before any slow work."""
    Thresholds.parse(settings.fail_under)
    resolve_agent(settings.agent)
    check_one_source(settings)
    if any("=" in name for name in settings.agent_env):
        # Not quoted, since it may hold a password.
        raise InputError("--agent-env takes a name, with no value. Set that in the environment.")
    if settings.resume and settings.overwrite:
        raise InputError("--resume keeps a run and --overwrite replaces it. Give one of them.")


def _check_files(settings: Settings) -> Suite | None:
    """So that a slip in one does not wait for the project. Returns the suite, if one was given."""
    check_folders(settings)
    suite = read_suite(settings.suite) if settings.suite else None
    scheme, _, name = settings.agent.partition(":")
    # A pipe can be read only once, and the agent will read it.
    if scheme == "answers" and (path := Path(name).expanduser()).is_file():
        read_answers(path, {item.id: item for item in suite.items}.keys() if suite else None)
    return suite


def _report(record: RunRecord, folder: Path) -> Run:
    """Step 5: score a run, apply its gate and draw its reports."""
    findings = Findings.of(record)
    write_reports(findings, folder)
    return Run(folder, findings.summary, findings)


def load_run(folder: Path | str) -> Run:
    """Open a run folder, and write nothing."""
    path = Path(folder)
    findings = Findings.of(load_record(path), RunFolder(path).read_gate())
    return Run(path, findings.summary, findings)


@_seldom_collecting()
def regrade(
    folder: Path | str,
    *,
    tolerance: float | None = None,
    fail_under: Sequence[str] | None = None,
    weights: Mapping[str, float] | None = None,
    baseline: Path | str | None = None,
) -> Run:
    """Grade stored traces again and redraw the reports, as `ledgerbench-dbt report` does."""
    if tolerance is not None and not 0 <= tolerance < 1:
        raise InputError(f"--tolerance is {tolerance}. Give a share, such as 0.01 for 1%.")
    given = {"fail_under": fail_under, "weights": weights, "baseline": baseline}
    gate = validate(GateSettings, {k: v for k, v in given.items() if v is not None}, "Options")
    changes = {name: getattr(gate, name) for name in gate.model_fields_set}
    stored = RunFolder(Path(folder))
    if gate.baseline:
        changes["baseline"] = stored.checked_baseline(gate.baseline)
    # First, so that a folder that holds no run is not made or locked.
    stored.read_info()
    with stored.locked(), stored.keeping_results():
        record = regraded_record(stored.path, tolerance)
        record = replace(record, info=record.info.model_copy(update=changes))
        run = _report(record, stored.path)
        stored.write_verdicts(record.verdicts)
        stored.write_info(record.info)
    return run


@_seldom_collecting()
def generate(settings: Settings) -> tuple[Item, ...]:
    """The questions that `grade` asks with these settings."""
    with open_project(settings) as workspace:
        return choose_suite(workspace, settings).suite.items


def compare(folders: Iterable[str | Path], out: str | Path | None = None) -> Comparison:
    """Compare the runs in two or more folders, and draw the page at `out` if that is given.

    Of two runs, the first is the baseline. Neither an agent nor the warehouse is called.
    """
    paths = [Path(folders)] if isinstance(folders, str | Path) else list(map(Path, folders))
    if len(paths) < 2:
        raise InputError("Give two or more run folders to compare, the baseline first.")
    if out is not None and Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--out {out}: the page's name must end in .html. For JSON, use --format json."
        )
    entrants = list(map(Entrant, _labels(paths), map(load_record, paths)))
    comparison = compare_runs(entrants)
    if out is not None:
        write_text(Path(out), render_comparison(comparison, entrants))
    return comparison


def _labels(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell the folders apart."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]
    depth = 1
    while len({each[-depth:] for each in parts}) < len(set(parts)):
        depth += 1
    labels, seen = [], Counter[str]()
    for name in (str(Path(*each[-depth:])) for each in parts):
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels


def publish(
    folder: Path | str, settings: Settings | None = None, *, target: str | None = None
) -> Publication:
    """Add a run to the history tables in the schema of `target`, or of `ledgerbench_results`.

    `settings` say where the profile is. Their own `target` is for reading, and is never used.
    """
    run = load_run(folder)
    options = (settings or Settings()).model_copy(update={"target": target or RESULTS_TARGET})
    with open_writer(_results_target(options)) as writer:
        return publish_run(run._findings.run, run.summary, writer)


def _results_target(options: Settings) -> Target:
    try:
        return resolve_target(options, find_project_dir(options, required=False))
    except InputError as error:
        if options.target != RESULTS_TARGET or "does not have a target named" not in str(error):
            raise
        raise InputError(
            "`publish` writes to the warehouse, so it never takes the default target. Name one "
            f"with --target, or add an output called `{RESULTS_TARGET}` to the profile in "
            "profiles.yml: a copy of your own with `schema: ledgerbench` and a role that may "
            "write there."
        ) from error
