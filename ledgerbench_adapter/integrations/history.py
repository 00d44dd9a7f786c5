"""Add a run to the history tables, safely even on an engine with no transactions.

Each attempt to publish has an id that sorts after every earlier one of its run. The run's own
row goes in last, and readers take only the newest publication that has one.
"""

import hashlib
import logging
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from typing import Literal

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.integrations.history_rows import (
    HISTORY_VERSION,
    Row,
    RunRow,
    ScoreRow,
    VerdictRow,
    create_table,
    inserts,
    literal,
    removal,
    run_row,
    score_rows,
    verdict_rows,
)
from ledgerbench_adapter.integrations.history_writer import Writer
from ledgerbench_adapter.run.record import RunRecord

_log = logging.getLogger("ledgerbench_adapter")
_WRITING_ORDER: tuple[type[Row], ...] = (VerdictRow, ScoreRow, RunRow)


@dataclass(frozen=True)
class Publication:
    run_id: str
    outcome: Literal["added", "replaced", "unchanged"]
    target: str
    schema: str
    verdicts: int
    complete: bool


def publish_run(run: RunRecord, summary: Summary, writer: Writer) -> Publication:
    head, scores, verdicts = run_row(run, summary), score_rows(summary), verdict_rows(run)
    digest = hashlib.sha256(ascii((head, scores, verdicts)).encode()).hexdigest()
    head = replace(head, content_digest=digest, published_at=datetime.now(timezone.utc))
    rows: dict[type[Row], Sequence[Row]] = {VerdictRow: verdicts, ScoreRow: scores, RunRow: [head]}
    outcome: Literal["added", "replaced", "unchanged"] = "unchanged"
    try:
        _prepare(writer)
        stored = _StoredRun(writer, summary.run_id)
        if not stored.holds(rows, digest):
            outcome = "replaced" if stored.sizes[RunRow] else "added"
            stored.add(rows)
    except QueryError as error:
        raise InputError(
            f"The target '{writer.target_name}' refused the results: {error}. Its role must be "
            f"able to create, read, insert into and delete from tables in '{writer.schema}'."
        ) from error
    stored.remove_superseded()
    return Publication(
        summary.run_id, outcome, writer.target_name, writer.schema, len(verdicts), summary.complete
    )


def _prepare(writer: Writer) -> None:
    """Create only what is missing, so that a role that may just add rows is enough later on."""
    runs = writer.name_of(RunRow.table)
    missing = [kind for kind in _WRITING_ORDER if not _exists(writer, kind)]
    if missing:
        # A role may own the schema and still be refused this statement.
        with suppress(QueryError):
            writer.create_schema()
    for kind in missing:
        writer.run(create_table(writer.name_of(kind.table), kind, writer.engine))
    [(newest,)] = writer.run(f"select max(format_version) as newest from {runs}", fetch=True)
    if int(newest or 0) > HISTORY_VERSION:
        raise InputError(f"{runs} was written by a later release. Upgrade ledgerbench-dbt.")


def _exists(writer: Writer, kind: type[Row]) -> bool:
    with suppress(QueryError):
        writer.run(f"select run_id from {writer.name_of(kind.table)} where 1 = 0", fetch=True)
        return True
    return False


class _StoredRun:
    """The publications of one run, whole or not."""

    def __init__(self, writer: Writer, run_id: str) -> None:
        self._writer, self._run_id = writer, run_id
        self.sizes = {kind: self._sizes(kind) for kind in _WRITING_ORDER}
        self._newest = max((id for sizes in self.sizes.values() for id in sizes), default="")

    def holds(self, rows: dict[type[Row], Sequence[Row]], digest: str) -> bool:
        if any(self.sizes[kind].get(self._newest, 0) != len(rows[kind]) for kind in rows):
            return False
        return (self._newest, digest) in self._select(RunRow, "publication_id, content_digest")

    def add(self, rows: dict[type[Row], Sequence[Row]]) -> None:
        writer = self._writer
        revision = int(self._newest.partition("_")[0] or 0) + 1
        self._newest = f"{revision:06}_{uuid.uuid4().hex}"
        for kind in _WRITING_ORDER:
            name = writer.name_of(kind.table)
            for statement in inserts(name, rows[kind], self._run_id, self._newest, writer.engine):
                writer.run(statement)

    def remove_superseded(self) -> None:
        writer = self._writer
        try:
            for kind in reversed(_WRITING_ORDER):
                for id in sorted(self.sizes[kind].keys() - {self._newest}):
                    writer.run(removal(writer.name_of(kind.table), id, writer.engine))
        except QueryError as error:
            _log.warning("This run's earlier rows stay, and the models skip them: %s.", error)

    def _sizes(self, kind: type[Row]) -> dict[str, int]:
        found = self._select(kind, "publication_id, count(*) as row_total", "group by 1")
        return {str(id): int(str(size)) for id, size in found}

    def _select(self, kind: type[Row], columns: str, tail: str = "") -> list[tuple[object, ...]]:
        writer = self._writer
        return writer.run(
            f"select {columns} from {writer.name_of(kind.table)} "
            f"where run_id = {literal(self._run_id, writer.engine)} {tail}",
            fetch=True,
        )
