"""The grain analysis of SQL files and of a project's models, with no agent."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ledgerbench_adapter import limits
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.files import decode, read_text
from ledgerbench_adapter.opening import open_project
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.options import read_yaml_mapping
from ledgerbench_adapter.project.templates import TemplateError, render, template_lines
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.sql.grain import Finding, check_grain
from ledgerbench_adapter.sql.parse import qualify_query
from ledgerbench_adapter.sql.script import Statement, read_script
from ledgerbench_adapter.workspace import Workspace

STANDARD_INPUT = Path("-")
_JINJA = re.compile(r"\{[{%#]")
_DBT_TAG = re.compile(r"\{\{-?\s*[A-Za-z_]|\{%-?\s*[a-z]|\{#")
_NOT_SOURCES = ("target", "dbt_packages", "node_modules", "site-packages")


@dataclass(frozen=True)
class Script:
    """SQL, with a way back to the line that a person would edit."""

    name: str
    sql: str
    template: str | None = None
    """What the file holds, where `sql` was rendered from it."""
    compiled_name: str | None = None
    """The file in which dbt left `sql`."""
    model: str | None = None

    def place(self, line: int) -> tuple[str, int]:
        """The file and line to show for a line of `sql`."""
        if self.template is None:
            return self.name, line
        if line in self._origins:
            return self.name, self._origins[line]
        if self.compiled_name:
            return self.compiled_name, line
        earlier = self._origins.get(max((n for n in self._origins if n < line), default=0), 0)
        return self.name, min(earlier + 1, self.template.count("\n") + 1)

    @cached_property
    def _origins(self) -> dict[int, int]:
        return template_lines(self.template or "", self.sql)


class Scripts:
    """Reads the SQL of a project's own files, and of any others."""

    def __init__(self, workspace: Workspace, variables: Mapping[str, Any]) -> None:
        self._artifacts = workspace.artifacts
        self._project = workspace.project
        self._root = workspace.target.project_dir
        self._variables = variables
        self._nodes = {
            self._path_of(node): node
            for node in self._own("nodes")
            if node["original_file_path"].lower().endswith(".sql")
        }

    def models(self) -> list[Path]:
        found = [path for path, node in self._nodes.items() if node["resource_type"] == "model"]
        return [Path(shown(path)) for path in sorted(found)]

    def under(self, folder: Path) -> list[Path]:
        """A folder's SQL files, without macros, packages and what dbt wrote."""
        macros = {self._path_of(node) for node in self._own("macros")}
        found = []
        for parent, folders, names in os.walk(folder, onerror=_refuse_folder):
            folders[:] = [
                name
                for name in folders
                if name not in _NOT_SOURCES
                and not name.startswith(".")
                and Path(parent, name).resolve() != self._artifacts.target_dir.resolve()
            ]
            found += [Path(parent, name) for name in names if name.lower().endswith(".sql")]
        return sorted(path for path in found if real_path(path) not in macros)

    def read(self, path: Path) -> Script:
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limits.MAX_FILE_BYTES + 1)
            if len(content) > limits.MAX_FILE_BYTES:
                raise InputError(f"<stdin> is over {limits.MAX_FILE_BYTES:,} bytes. Split it.")
            return self._rendered("<stdin>", decode(content, "<stdin>"), None)
        text, node = read_text(path), self._nodes.get(real_path(path))
        model = node["name"] if node and node["resource_type"] == "model" else None
        if node and (compiled := self._compiled(node, path, text)):
            on_disk = self._artifacts.compiled_path(node["unique_id"])
            compiled_name = shown(on_disk) if on_disk.is_file() else None
            return Script(str(path), compiled, text, compiled_name, model)
        return self._rendered(str(path), text, model)

    def _compiled(self, node: Node, path: Path, text: str) -> str | None:
        """What dbt compiled, unless the file has changed since."""
        parsed = _with_line_feeds(node.get("raw_code") or "").strip()
        # A snapshot's file has a block around its code.
        if not (parsed in text if node["resource_type"] == "snapshot" else parsed == text.strip()):
            return None
        on_disk = self._artifacts.compiled_path(node["unique_id"])
        if node.get("compiled_code"):
            return _with_line_feeds(node["compiled_code"])
        is_current = on_disk.is_file() and on_disk.stat().st_mtime >= path.stat().st_mtime
        return read_text(on_disk) if is_current else None

    def _rendered(self, name: str, text: str, model: str | None) -> Script:
        if not _JINJA.search(text):
            return Script(name, text, model=model)
        try:
            return Script(name, render(text, self._artifacts, self._vars), text, model=model)
        except TemplateError:
            if self._is_plain_sql(text):
                return Script(name, text, model=model)
            raise

    def _is_plain_sql(self, text: str) -> bool:
        """Braces may stand in a string or a comment, as in '{{1, 2}, {3, 4}}'."""
        if _DBT_TAG.search(re.sub(r"'[^']*'|--[^\n]*", "", text)):
            return False
        return not any(each.is_malformed for each in read_script(text, self._project.dialect))

    @cached_property
    def _vars(self) -> dict[str, Any]:
        declared = read_yaml_mapping(self._root / "dbt_project.yml").get("vars") or {}
        scoped = declared.get(self._project.name)
        return {**declared, **(scoped if isinstance(scoped, dict) else {}), **self._variables}

    def _own(self, section: str) -> list[Node]:
        nodes = (self._artifacts.manifest.get(section) or {}).values()
        return [node for node in nodes if node.get("package_name") == self._project.name]

    def _path_of(self, node: Node) -> Path:
        return real_path(self._root / node["original_file_path"].replace("\\", "/"))


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for the reader to report."""
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _with_line_feeds(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"{error.filename} cannot be read: {error.strerror}. Check its permissions.")


@dataclass(frozen=True)
class LintFinding:
    file: str
    line: int
    status: Literal["fail", "unknown"]
    code: str
    message: str
    sql: str | None = None
    """The aggregate at fault."""
    join: str | None = None
    join_file: str | None = None
    join_line: int | None = None
    model: str | None = None


@dataclass(frozen=True)
class LintError:
    """A file, or a statement, that could not be checked."""

    file: str
    line: int | None
    message: str
    """Names the file and the line too."""


@dataclass
class LintReport:
    files: int = 0
    queries: int = 0
    findings: list[LintFinding] = field(default_factory=list)
    errors: list[LintError] = field(default_factory=list)

    def count(self, status: Literal["fail", "unknown"]) -> int:
        return sum(finding.status == status for finding in self.findings)

    def exit_status(self, strict: bool = False) -> int:
        if self.errors:
            return InputError.exit_status
        return int(bool(self.findings if strict else self.count("fail")))


def lint(settings: Settings, paths: Iterable[Path | str] = (), models: bool = False) -> LintReport:
    """Check files, folders and `-`, and with `models` the root project's own SQL models.

    One bad file does not stop the others from being checked: it is listed in `errors`.
    """
    given = [Path(path) for path in paths]
    if not given and not models:
        raise InputError("Name the SQL files or folders to check, or pass --models.")
    with open_project(settings) as workspace:
        scripts, project = Scripts(workspace, settings.vars), workspace.project
    report = LintReport()
    for path in _files(given, models, scripts, report):
        try:
            script = scripts.read(path)
        except TemplateError as error:
            report.errors.append(_error_at(_name_of(path), error.line, str(error)))
        except InputError as error:
            report.errors.append(LintError(str(path), None, str(error)))
        else:
            _check_script(script, project, report)
    if not (report.queries or report.errors):
        where = ", ".join(map(_name_of, given)) or "the project's models"
        raise InputError(f"There is no query in {where}. Name a file that holds a SELECT.")
    return report


def _name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


def _files(given: list[Path], models: bool, scripts: Scripts, report: LintReport) -> list[Path]:
    """Each once, however often it is named."""
    files: dict[Path, Path] = {}
    for path in (*given, *(scripts.models() if models else ())):
        found = scripts.under(path) if path != STANDARD_INPUT and _is_folder(path) else [path]
        if not found:
            message = f"{path} holds no .sql file to check. Name a folder that does."
            report.errors.append(LintError(str(path), None, message))
        for each in found:
            files.setdefault(real_path(each), each)
    return list(files.values())


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _check_script(script: Script, project: Project, report: LintReport) -> None:
    report.files += 1
    found: list[LintFinding] = []
    for statement in read_script(script.sql, project.dialect):
        # What dbt compiled is the warehouse's to judge: it may be SQL that our parser lacks.
        if statement.is_malformed and not script.compiled_name:
            message = f"{statement.problem}. Correct it: it is read as {project.dialect} SQL."
            report.errors.append(_error_at(*script.place(statement.line), capitalised(message)))
            continue
        report.queries += 1
        found += (_placed(each, statement, script) for each in _check(statement, script, project))
    # A table that the script makes is analysed again in each query that reads it.
    report.findings += sorted(dict.fromkeys(found), key=lambda each: (each.file, each.line))


def _check(statement: Statement, script: Script, project: Project) -> tuple[Finding, ...]:
    problem = statement.problem
    if statement.tree:
        try:
            return check_grain(qualify_query(statement.tree, script.sql, project)).findings
        except QueryError as error:
            problem = str(error).rstrip(".")
    return (Finding("unknown", "not_understood", f"The SQL cannot be analysed: {problem}."),)


def _placed(finding: Finding, statement: Statement, script: Script) -> LintFinding:
    quoted = [" ".join(script.sql[start:end].split()) for start, end in finding.spans]
    join_place = None
    if len(quoted) > 1:
        join_place = script.place(script.sql.count("\n", 0, finding.spans[1][0]) + 1)
    return LintFinding(
        *script.place(finding.line if quoted else statement.line),
        finding.status,
        finding.code,
        finding.message,
        sql=quoted[0] if quoted else None,
        join=quoted[1] if join_place else None,
        join_file=join_place[0] if join_place else None,
        join_line=join_place[1] if join_place else None,
        model=script.model,
    )


def _error_at(file: str, line: int, message: str) -> LintError:
    return LintError(file, line, f"{file}:{line}: {message}")
