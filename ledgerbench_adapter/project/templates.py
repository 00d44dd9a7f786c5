"""Render the Jinja of a SQL file that dbt has not compiled."""

import traceback
from collections.abc import Mapping
from typing import Any

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import Artifacts, Node

_REFERABLE = ("model", "seed", "snapshot")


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
