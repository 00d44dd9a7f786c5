"""The files of a run folder that hold its record."""

import json
import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.base import FORMAT_VERSION, Record
from ledgerbench_adapter.formats.files import (
    drafts_of,
    explained,
    keep_a_copy,
    make_ignored_folder,
    restored_on_failure,
    write_bytes,
    write_lines,
    write_text,
)
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import JudgeReply, RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import GateResult, Summary
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.stored import project_from_json, project_json
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.run.requests import opaque_id

Model = TypeVar("Model", bound=BaseModel)
_log = logging.getLogger("ledgerbench_adapter")
RUNS_FOLDER = "ledgerbench-runs"
_JOURNAL = "replies.jsonl"
_RECORD = ("suite.jsonl", "project.json", "gold.jsonl", "traces.jsonl", "judge.jsonl")
_RESULTS = (
    "verdicts.jsonl",
    "summary.json",
    "report.html",
    "junit.xml",
    "summary.md",
    "verdicts.csv",
)


class GoldLine(Record):
    item_id: str
    gold: Gold


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._traces = path / "traces.jsonl"
        self._journal = path / _JOURNAL
        self._append_lock = threading.Lock()

    def holds_a_run(self) -> bool:
        return (self.path / "run.json").exists() or self._traces.exists()

    def stores_suite_as(self, path: Path) -> bool:
        return path.resolve() == (self.path / "suite.jsonl").resolve()

    def checked_baseline(self, baseline: Path | None) -> str | None:
        """As a run stores it."""
        if baseline is None:
            return None
        if baseline.resolve() == self.path.resolve():
            raise InputError(
                f"--baseline is {baseline}, the run itself. Give an earlier run's folder."
            )
        RunFolder(baseline).read_info()
        return str(baseline.resolve())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder, and be its only writer. The lock ends with the process."""
        make_ignored_folder(self.path)
        lock = FileLock(self.path / ".lock", timeout=0)
        with explained(self.path):
            try:
                lock.acquire()
            except Timeout as error:
                raise InputError(
                    f"{self.path} is in use by another run. Wait for it to end, or give this one "
                    "another --out."
                ) from error
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def keeping_results(self, *, overwrite: bool = False) -> Iterator[None]:
        """If a write fails inside, the folder holds the results that it held before."""
        is_graded = self._has_info() and (self.path / "verdicts.jsonl").exists()
        names = ["run.json", *_RECORD, *_RESULTS]
        # A resumed run's journal stays where it is, so that no reply is paid for twice.
        aside = {_JOURNAL: "traces.unfinished.jsonl"} if overwrite else {}
        try:
            with restored_on_failure(self.path, names, aside) if is_graded else nullcontext():
                yield
        finally:
            self._drop_spent_journal()

    @contextmanager
    def out_of_reach(
        self, info: RunInfo, start: Evidence, suite: Path | None
    ) -> Iterator[Callable[[Trace], None]]:
        """While an agent runs, the folder holds `run.json` and the journal, and no answers.

        Yields the function that records a trace. On the way out the record is written, whatever
        ended the asking. `suite` is the user's own file, which a kill must not cost them.
        """
        attempts = list(start.traces)
        judge_log = b"".join(_whole_lines(self.path / "judge.jsonl"))
        write_lines(self._journal, (_disguised(trace, start.items) for trace in attempts))
        self.write_info(info)
        spared = "suite.jsonl" if suite and self.stores_suite_as(suite) else None
        self._remove(*(name for name in (*_RESULTS, *_RECORD) if name != spared))

        def record(trace: Trace) -> None:
            attempts.append(trace)
            self._append(self._journal, _disguised(trace, start.items))

        try:
            yield record
        finally:
            if judge_log:
                write_bytes(self.path / "judge.jsonl", judge_log)
            self.write_items(start.items.values())
            self.write_project(start.project)
            self.write_gold(start.gold)
            self.write_traces(attempts)

    def write_info(self, info: RunInfo) -> None:
        write_text(self.path / "run.json", info.model_dump_json(indent=2) + "\n")

    def write_items(self, items: Iterable[Item]) -> None:
        write_lines(self.path / "suite.jsonl", items, sparse=True)

    def write_project(self, project: Project) -> None:
        write_text(self.path / "project.json", project_json(project) + "\n")

    def write_gold(self, gold: dict[str, Gold]) -> None:
        lines = (GoldLine(item_id=item_id, gold=each) for item_id, each in gold.items())
        write_lines(self.path / "gold.jsonl", lines)

    def write_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        write_lines(self.path / "verdicts.jsonl", verdicts)

    def clear(self) -> None:
        """In a folder with no run, a file that has the name of a run's file is somebody's own."""
        names = ("run.json", _JOURNAL, *_RECORD, *_RESULTS)
        for name in () if self._has_info() else names:
            if (path := self.path / name).is_file():
                copy = keep_a_copy(path)
                _log.warning("Warning: the run replaces %s. It is kept as %s.", path, copy.name)
        self._remove("run.json", _JOURNAL, "traces.jsonl", *_RESULTS)

    def write_traces(self, attempts: Iterable[Trace]) -> None:
        write_lines(self._traces, attempts)

    def append_judge_reply(self, reply: JudgeReply) -> None:
        self._append(self.path / "judge.jsonl", reply)

    def read_judge_replies(self) -> dict[str, str]:
        return {reply.key: reply.text for reply in self._read_log(JudgeReply, "judge.jsonl")}

    def read_info(self) -> RunInfo:
        path = self.path / "run.json"
        if not path.is_file():
            raise InputError(
                f"{self.path} is not a run folder: it has no run.json. "
                "Give the folder that `ledgerbench-dbt grade` printed."
            )
        if _parse(_Versioned, _read(path), str(path)).format_version > FORMAT_VERSION:
            raise InputError(f"{path} was written by a later release. Upgrade ledgerbench-dbt.")
        return _parse(RunInfo, _read(path), str(path))

    def read_gate(self) -> GateResult | None:
        path = self.path / "summary.json"
        return _parse(Summary, _read(path), str(path)).gate if path.exists() else None

    def read_items(self) -> dict[str, Item]:
        return {item.id: item for item in self._read_lines(Item, "suite.jsonl")}

    def read_project(self) -> Project:
        path = self.path / "project.json"
        try:
            return project_from_json(_read(path))
        except ValidationError as error:
            raise _damaged(str(path)) from error

    def read_gold(self) -> dict[str, Gold]:
        return {line.item_id: line.gold for line in self._read_lines(GoldLine, "gold.jsonl")}

    def read_traces(self) -> list[Trace]:
        return list(self._read_log(Trace, "traces.jsonl"))

    def read_attempts(self, items: dict[str, Item]) -> list[Trace]:
        """What a resumed run starts from. A journal holds every trace, and maybe later ones."""
        if self._journal.exists():
            return _recognised(self._read_log(Trace, _JOURNAL), items)
        return [trace for trace in self.read_traces() if trace.item_id in items]

    def is_unrecorded(self) -> bool:
        """Whether the run is still being asked, or was killed then."""
        return self._journal.exists() and not self._traces.exists()

    def require_record(self) -> None:
        if self.is_unrecorded():
            raise UnreachableError(
                f"{self.path} is still being asked, or was killed. Replies kept so far: "
                f"{_line_count(self._journal)}. Gold is stored only once the asking ends, so they "
                f"cannot be graded yet. Repeat its `grade` command with `--resume --out "
                f"{self.path}`, which asks only the rest."
            )

    def read_verdicts(self) -> list[Verdict]:
        return list(self._read_log(Verdict, "verdicts.jsonl"))

    def _drop_spent_journal(self) -> None:
        with suppress(InputError):
            if self._traces.exists() and _line_count(self._traces) >= _line_count(self._journal):
                self._remove(_JOURNAL)

    def _has_info(self) -> bool:
        with suppress(InputError):
            return bool(self.read_info())
        return False

    def _append(self, path: Path, record: Record) -> None:
        line = record.model_dump_json().encode() + b"\n"
        with self._append_lock, explained(path), path.open("ab") as file:
            file.write(line)

    def _read_lines(self, model: type[Model], name: str) -> Iterator[Model]:
        return _parse_lines(model, _lines(self.path / name), self.path / name)

    def _read_log(self, model: type[Model], name: str) -> Iterator[Model]:
        return _parse_lines(model, _whole_lines(self.path / name), self.path / name)

    def _remove(self, *names: str) -> None:
        """With the drafts of them that a kill left behind."""
        for name in names:
            for path in (self.path / name, *drafts_of(self.path / name)):
                with explained(path):
                    path.unlink(missing_ok=True)


def _disguised(trace: Trace, items: dict[str, Item]) -> Trace:
    """For the journal, which an agent might read. A suite's own ids often name the trap."""
    return _renamed(trace, opaque_id(items[trace.item_id]))


def _recognised(traces: Iterable[Trace], items: dict[str, Item]) -> list[Trace]:
    ids = {opaque_id(item): item.id for item in items.values()}
    return [_renamed(trace, ids[trace.item_id]) for trace in traces if trace.item_id in ids]


def _renamed(trace: Trace, item_id: str) -> Trace:
    follow_up = trace.follow_up and _renamed(trace.follow_up, f"{item_id}/follow-up")
    return trace.model_copy(update={"item_id": item_id, "follow_up": follow_up, "moved_gold": ()})


def _whole_lines(path: Path) -> Iterator[bytes]:
    """A log that may not exist yet, less the last line if a kill or a full disk cut it short."""
    for line in _lines(path) if path.exists() else ():
        if line.endswith(b"\n"):
            yield line
        else:
            with suppress(ValueError):
                json.loads(line)
                yield line + b"\n"


def _line_count(path: Path) -> int:
    return sum(1 for _ in _whole_lines(path))


def _parse_lines(model: type[Model], lines: Iterable[bytes], path: Path) -> Iterator[Model]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            yield _parse(model, line, f"{path}, line {number}")


class _Versioned(Record):
    format_version: int


def _read(path: Path) -> bytes:
    return b"".join(_lines(path))


def _lines(path: Path) -> Iterator[bytes]:
    """One at a time, so that a large run is not in memory as text too."""
    try:
        with path.open("rb") as file:
            yield from file
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Restore it, or run `grade` again."
        ) from error


def _parse(model: type[Model], content: bytes, place: str) -> Model:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        raise _damaged(place) from error


def _damaged(place: str) -> InputError:
    return InputError(f"{place} is damaged. Restore it from a copy, or run `grade` again.")
