"""The grain analysis of SQL files and of a project's models, with no agent."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ledgerbench_adapter.api.lint_inputs import STANDARD_INPUT, Script, Scripts, real_path
from ledgerbench_adapter.api.opening import open_project
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.templates import TemplateError
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.sql.grain import Finding, check_grain
from ledgerbench_adapter.sql.parse import qualify_query
from ledgerbench_adapter.sql.script import Statement, read_script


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
