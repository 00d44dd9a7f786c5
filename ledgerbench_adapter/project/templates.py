"""Render the Jinja of a SQL file that dbt has not compiled, and trace its lines back."""

import re
import traceback
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import Artifacts, Node

_REFERABLE = ("model", "seed", "snapshot")

_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}")


class TemplateError(InputError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def render(template: str, artifacts: Artifacts, variables: Mapping[str, Any]) -> str:
    """Knows `ref`, `source`, `var`, `config` and `is_incremental`, and no macro."""
    import jinja2
    from jinja2.sandbox import SandboxedEnvironment

    def var(name: str, *default: Any) -> Any:
        if name not in variables and not default:
            raise InputError(f"var('{name}') has no value. Pass it in --vars.")
        return variables.get(name, *default)

    environment = SandboxedEnvironment(
        undefined=jinja2.StrictUndefined, extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]
    )
    try:
        return environment.from_string(template).render(
            ref=lambda *names, **version: _ref(artifacts, names, version),
            source=lambda source, table: _source(artifacts, source, table),
            var=var,
            config=lambda *_, **__: "",
            is_incremental=lambda: False,
        )
    except jinja2.TemplateSyntaxError as error:
        message = f"The Jinja does not parse: {str(error.message).rstrip('.')}. Correct it."
        raise TemplateError(message, error.lineno) from error
    except InputError as error:
        raise TemplateError(str(error), _line_of(error)) from error
    # A template is a program, and can raise anything.
    except Exception as error:
        message = (
            f"The Jinja cannot be rendered without dbt: {error}. Run `dbt compile`, with the "
            "file among the project's models or analyses."
        )
        raise TemplateError(message, _line_of(error)) from error


def _ref(artifacts: Artifacts, names: tuple[str, ...], options: Mapping[str, Any]) -> str:
    nodes = [n for n in artifacts.manifest["nodes"].values() if n["resource_type"] in _REFERABLE]
    version = options.get("version", options.get("v"))
    found = [
        node
        for node in nodes
        for name in [node.get("ref_name", node["name"])]
        if names in ((name,), (node.get("package_name"), name))
        and str(node.get("version")) == str(version or node.get("latest_version"))
    ]
    if not found:
        hint = did_you_mean(str(names[-1]), (node["name"] for node in nodes)) if names else ""
        raise InputError(
            f"ref({', '.join(map(repr, names))}) names no model, seed or snapshot."
            f"{hint or ' Correct the name, or run `dbt build`.'}"
        )
    root = artifacts.project_name
    return _sql_for(min(found, key=lambda node: node.get("package_name") != root), artifacts)


def _source(artifacts: Artifacts, source: str, table: str) -> str:
    nodes = (artifacts.manifest.get("sources") or {}).values()
    by_name = {f"{node.get('source_name')}.{node['name']}": node for node in nodes}
    name = f"{source}.{table}"
    if name not in by_name:
        hint = did_you_mean(name, by_name) or " Correct the name, or run `dbt build`."
        raise InputError(f"source({source!r}, {table!r}) names no source of the project.{hint}")
    return _sql_for(by_name[name], artifacts)


def _sql_for(node: Node, artifacts: Artifacts) -> str:
    if node.get("relation_name"):
        return str(node["relation_name"])
    # An ephemeral model is stored nowhere.
    compiled = artifacts.compiled_sql(node["unique_id"])
    if compiled is None:
        raise InputError(f"The model {node['name']} is not compiled. Run `dbt compile`.")
    return f"({compiled}\n)"


def _line_of(error: Exception) -> int:
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno or 1 for each in frames[::-1] if each.filename == "<template>"), 1)


def template_lines(template: str, rendered: str) -> dict[int, int]:
    """For each line of `rendered` whose origin is known, the template's line. Both count from 1."""
    before, after = ([line.strip() for line in text.split("\n")] for text in (template, rendered))
    origins: dict[int, int] = {}
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        for index in range(first, last):
            if change == "equal":
                fitting = [start + index - first]
            else:
                fitting = _fitting(after[index], before, range(start, end))
                # A loop gives one line many times, and only one of them is aligned with it.
                fitting = fitting or _fitting(after[index], before, range(len(before)))
            if len(fitting) == 1:
                origins[index + 1] = fitting[0] + 1
    return origins


def _fitting(line: str, template: list[str], among: range) -> list[int]:
    return [index for index in among if _could_give(template[index], line)]


def _could_give(pattern: str, line: str) -> bool:
    parts = [part.strip() for part in _TAG.split(pattern)]
    if len(parts) == 1 or not any(parts):
        return pattern == line
    position = 0
    for part in parts:
        position = line.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return line.startswith(parts[0]) and line.endswith(parts[-1])
