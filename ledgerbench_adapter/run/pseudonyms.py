"""Keep personal cells, and what is written about hidden tables, out of a run's folder.

A value becomes the same made-up word in gold, results, SQL and sentences, so they still match.
It is this form that is graded, in the run and whenever the folder is graded again.
"""

import hmac
import re
import secrets
import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from ledgerbench_adapter.english.numbers import all_numbers, to_decimal
from ledgerbench_adapter.english.periods import MONTH_NAMES
from ledgerbench_adapter.formats.base import free_fields, updated
from ledgerbench_adapter.formats.gold import Counterexample, Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.grading.definitional import means_total
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.stored import project_json
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.sql.personal import (
    personal_literals,
    personal_outputs,
    reads_personal_table,
)

Model = TypeVar("Model", bound=BaseModel)
Ran = TypeVar("Ran", Execution, Counterexample)
_PREFIX, _LETTERS = "personal", 14
_PSEUDONYM = re.compile(rf"{_PREFIX}[a-z]{{{_LETTERS}}}", re.IGNORECASE)
_QUOTED = re.compile(r"""'(?:[^']|'')*'|"[^"]*\"""")
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7]|d[89a-f])([0-9a-f]{4})")
_WORD = re.compile(r"[^\W_]+")
# Graders read these for their meaning, and they point at nobody.
_PLAIN = " ".join((*MONTH_NAMES, "true false yes no y n a i null none n/a unknown"))


class Pseudonyms:
    """For one sitting. The key is never stored, so nobody can test a guess against the folder."""

    def __init__(self, project: Project, items: Iterable[Item], gold: dict[str, Gold]) -> None:
        self._project, self._gold = project, gold
        self._key = secrets.token_bytes(32)
        columns = [column for each in project.relations.values() for column in each.columns]
        self._is_needed = any(column.personal for column in columns)
        # What the folder holds anyway keeps its spelling, or it would no longer match.
        texts = [_PLAIN, project_json(_stripped(project, lambda _: ""))]
        texts += (each.model_dump_json() for each in items)
        self._known = {value for c in columns if c.personal for value in c.accepted_values}
        open_cells: set[str] = set()
        for each in gold.values() if self._is_needed else ():
            texts.append(each.sql)
            marked = self._personal_text_columns(each.sql, each.result)
            self._known |= _cells(each.result, marked)
            open_cells |= _cells(each.result, set(range(len(each.result.columns))) - marked)
        self._open_text = _folded(" | ".join(texts))
        self._open_words = set(_WORD.findall(self._open_text))
        self._open_cells = set(map(_folded, open_cells))

    def evidence(self, evidence: Evidence) -> Evidence:
        return replace(
            evidence,
            project=_stripped(evidence.project, self._word),
            gold={
                item_id: self._masked_gold(each, item_id) for item_id, each in evidence.gold.items()
            },
            traces=tuple(map(self.trace, evidence.traces)),
        )

    def trace(self, trace: Trace) -> Trace:
        if not self._is_needed:
            return trace
        return self._record(self._without_spare_figures(trace), trace.item_id)

    def _masked_gold(self, gold: Gold, item_id: str) -> Gold:
        if not self._is_needed:
            return gold
        examples = tuple(self._without_figures(each, each.gold) for each in gold.counterexamples)
        return self._record(updated(gold, {"counterexamples": examples}), item_id)

    def _record(self, record: Model, item_id: str) -> Model:
        gold_sql = self._gold[item_id].sql if item_id in self._gold else ""
        values = self._known | set(self._personal_texts(record, "", gold_sql))
        masked: Model = self._within(record, set(map(_folded, values)))
        return masked

    def _personal_texts(self, content: Any, sql: str, gold_sql: str) -> Iterator[str]:
        """From every table in a record: gold's result, or that of the nearest query around it."""
        if isinstance(content, Table):
            yield from _cells(content, self._personal_text_columns(sql, content))
        elif isinstance(content, tuple):
            for part in content:
                yield from self._personal_texts(part, sql, gold_sql)
        elif isinstance(content, BaseModel):
            if own := getattr(content, "sql", None):
                yield from personal_literals(sql := own, self._project)
            for name, part in content:
                yield from self._personal_texts(part, gold_sql if "gold" in name else sql, gold_sql)
        # An engine quotes the cell that it could not convert.
        if isinstance(content, Execution) and reads_personal_table(sql, self._project):
            quoted = (each[1:-1] for each in _QUOTED.findall(content.error or ""))
            yield from (each for each in quoted if each.lower() not in sql.lower())

    def _within(self, content: Any, values: set[str], field: str = "") -> Any:
        """`content`, with a word in place of each of `values`, which are folded."""
        match content:
            case str() if field == "sql":
                # By the query alone, so that it is spelt alike in every record that holds it.
                own = set(map(_folded, self._known | personal_literals(content, self._project)))
                return _QUOTED.sub(lambda quoted: self._text(quoted[0], own), content)
            case str():
                return self._text(content, values)
            case tuple():
                return tuple(self._within(part, values, field) for part in content)
            case Table():
                return self._table(content, values)
            case BaseModel():
                names = (e for e in free_fields(type(content)) if e not in ("name", "roles"))
                free = {e: self._within(getattr(content, e), values, e) for e in names}
                return updated(content, free)
        return content

    def _table(self, table: Table, values: set[str]) -> Table:
        def masked(cell: str | None, kind: str = "text") -> str | None:
            return self._word(cell) if cell and kind == "text" and _folded(cell) in values else cell

        rows = tuple(tuple(map(masked, row, table.kinds)) for row in table.rows)
        return updated(table, {"columns": tuple(map(masked, table.columns)), "rows": rows})

    def _text(self, text: str, values: set[str]) -> str:
        if not values:
            return text
        # A stated table is kept as JSON, which may escape letters.
        masked = plain = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)), text)
        folded = _folded(plain).replace("''", "'")
        for value in sorted((v for v in values if v and v in folded), key=lambda v: (-len(v), v)):
            spelt = re.escape(value).replace(r"\ ", r"[\s_]+").replace("'", "'{1,2}")
            # Not inside a longer word, number or date.
            pattern = re.compile(rf"(?<![^\W_])(?<!\d[.,-]){spelt}(?![^\W_]|[.,-]\d)", re.I)
            if self._word(value) != value:
                masked = pattern.sub(lambda found: self._word(found[0].replace("''", "'")), masked)
        return text if masked == plain else masked

    def _without_spare_figures(self, trace: Trace) -> Trace:
        gold, final = self._gold.get(trace.item_id), trace.execution
        answer = gold.result if gold else None
        stated = (trace.response and trace.response.value) or ""
        changes = {
            "execution": final and self._without_figures(final, answer, stated),
            "queries": tuple(map(self._without_figures, trace.queries)),
            "tool_calls": tuple(map(self._without_figures, trace.tool_calls)),
            "follow_up": trace.follow_up and self._without_spare_figures(trace.follow_up),
        }
        return updated(trace, changes)

    def _without_figures(self, execution: Ran, gold: Table | None = None, stated: str = "") -> Ran:
        """Numbers and dates are read in many spellings, so those that may be the answer stay."""
        table: Table | None = execution.result
        width: int = len(gold.columns) if gold else 0
        if table is None or len(table.columns) <= width:
            return execution
        figures = (*map(str, all_numbers(stated)), *(_cells(gold, range(width)) if gold else ()))
        wanted = set(map(_roughly, figures))
        spare = {
            place
            for place in personal_outputs(execution.sql, self._project, len(table.columns))
            if table.kinds[place] != "text"
            # The first row may be one of totals.
            and wanted.isdisjoint(_roughly(row[place] or "") for row in table.rows[:2])
        }
        rows = tuple(
            tuple(self._digest(cell) if cell and n in spare else cell for n, cell in enumerate(row))
            for row in table.rows
        )
        kinds = tuple("text" if n in spare else kind for n, kind in enumerate(table.kinds))
        masked = table.model_copy(update={"rows": rows, "kinds": kinds})
        return execution.model_copy(update={"result": masked})

    def _personal_text_columns(self, sql: str, table: Table) -> set[int]:
        outputs = personal_outputs(sql, self._project, len(table.columns))
        return {place for place in outputs if table.kinds[place] == "text"}

    def _word(self, value: str) -> str:
        """The value's made-up word, in the value's case, or the value where it stays."""
        folded = _folded(value)
        parts = _WORD.findall(folded)
        is_open = self._open_words.issuperset(parts) and re.search(
            rf"(?<!\w){re.escape(folded)}(?!\w)", self._open_text
        )
        is_plain = not parts or (len(parts) <= 2 and means_total(value))
        if is_open or is_plain or folded in self._open_cells or _PSEUDONYM.fullmatch(value):
            return value
        word = self._digest(folded)
        return word if value.islower() else word.upper() if value.isupper() else word.title()

    def _digest(self, text: str) -> str:
        # Letters only, so that no grader reads a number in it.
        digest = hmac.digest(self._key, text.encode(errors="replace"), "sha256")
        return _PREFIX + "".join(string.ascii_lowercase[n % 26] for n in digest[:_LETTERS])


def resumable(trace: Trace) -> Trace:
    """An answer that rests on an earlier sitting's key cannot be matched, so it is asked again."""
    answers = (e for e in (trace, trace.follow_up) if e and e.response)
    graded = (e.model_dump_json(include={"response", "execution"}) for e in answers)
    if not any(map(_PSEUDONYM.search, graded)):
        return trace
    lost = {"outcome": "transport_error", "error": "it held personal values, and is due again"}
    return trace.model_copy(update=dict.fromkeys(("response", "execution", "follow_up")) | lost)


def _stripped(project: Project, mask: Callable[[str], str]) -> Project:
    def strip(relation: Relation) -> Relation:
        if relation.hidden:
            columns = (replace(c, description="", accepted_values=()) for c in relation.columns)
            return replace(relation, description="", rules=(), columns=tuple(columns))
        columns = (
            replace(c, accepted_values=tuple(map(mask, c.accepted_values))) if c.personal else c
            for c in relation.columns
        )
        return replace(relation, columns=tuple(columns))

    relations = {name: strip(each) for name, each in project.relations.items()}
    models = {
        name: replace(each, dimensions=tuple(replace(d, description="") for d in each.dimensions))
        for name, each in project.semantic_models.items()
        if each.relation in relations and relations[each.relation].hidden
    }
    models = project.semantic_models | models
    # What is known of a query is known for one project, so an equal one would cost it all again.
    if (relations, models) == (project.relations, project.semantic_models):
        return project
    return replace(project, relations=relations, semantic_models=models)


def _cells(table: Table, places: Iterable[int]) -> set[str]:
    return {cell for place in places for row in table.rows if (cell := row[place])}


def _folded(text: str) -> str:
    return " ".join(text.replace("_", " ").lower().split())


def _roughly(cell: str) -> str:
    """A number's first digits at any scale, or a date's month."""
    number = to_decimal(cell.replace(",", ""))
    return cell[:7] if number is None else f"{abs(number):.2e}"[:4]
