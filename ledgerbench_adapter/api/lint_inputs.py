"""From files, folders and models to SQL, with a way back to the line that a person would edit."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import decode, read_text
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.options import read_yaml_mapping
from ledgerbench_adapter.project.templates import TemplateError, render, template_lines
from ledgerbench_adapter.sql.script import read_script
from ledgerbench_adapter.workspace import Workspace

STANDARD_INPUT = Path("-")
_JINJA = re.compile(r"\{[{%#]")
_DBT_TAG = re.compile(r"\{\{-?\s*[A-Za-z_]|\{%-?\s*[a-z]|\{#")
_NOT_SOURCES = ("target", "dbt_packages", "node_modules", "site-packages")


@dataclass(frozen=True)
class Script:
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
