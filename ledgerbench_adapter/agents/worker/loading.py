"""Turn `MODULE:CALLABLE` into a function of the request and the SQL tool."""

import inspect
import os
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from ledgerbench_adapter.agents.worker.failures import place_of, summary_of
from ledgerbench_adapter.errors import InputError, did_you_mean

Complete = Callable[[Any, Any], Any]
_SHAPES = (
    "Give a function of (request) or (request, execute_sql), "
    "or a class or object with complete(request, execute_sql)."
)


def load(target: str) -> Complete:
    source, _, name = target.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(
            "name a module and a callable, as in python:my_agent:answer "
            "or python:agents/my_agent.py:answer."
        )
    sys.path.insert(0, os.getcwd())
    try:
        found = _find(_import(source), source, name)
        agent = _instantiate(found, name) if inspect.isclass(found) else found
        return _adapt(getattr(agent, "complete", agent), name)
    except InputError:
        raise
    except BaseException as error:
        raise InputError(_explain(error, source)) from error


def _import(source: str) -> ModuleType:
    if not source.endswith(".py"):
        return import_module(source)
    path = Path(source).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"there is no file {path}. Correct the path.")
    # Its neighbours are importable, as they are for a script.
    sys.path.insert(0, str(path.parent))
    name = f"_agent_{path.stem}" if path.stem in sys.modules else path.stem
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find(module: ModuleType, source: str, name: str) -> Any:
    found: Any = module
    for part in name.split("."):
        if not hasattr(found, part):
            public = [each for each in dir(found) if not each.startswith("_")]
            hint = did_you_mean(part, public) or f" {_SHAPES}"
            raise InputError(f"{getattr(module, '__file__', source)} has no '{name}'.{hint}")
        found = getattr(found, part)
    return found


def _instantiate(agent_class: type, name: str) -> Any:
    if not _accepts(agent_class):
        raise InputError(
            f"the class {name} needs arguments. Make an object of it in the module, and name that."
        )
    return agent_class()


def _adapt(function: Any, name: str) -> Complete:
    if not callable(function):
        raise InputError(f"{name} cannot be called. {_SHAPES}")
    if _names_the_tool(function) and _accepts(function, "request", execute_sql="tool"):
        return lambda request, execute_sql: function(request, execute_sql=execute_sql)
    # An optional second parameter under another name is the agent's own setting.
    takes_anything = _accepts(function, *["anything"] * 20)
    if _accepts(function, "request") and not takes_anything:
        return lambda request, _: function(request)
    if _accepts(function, "request", "tool"):
        return lambda request, execute_sql: function(request, execute_sql)
    raise InputError(f"{name} takes {inspect.signature(function)}. {_SHAPES}")


def _names_the_tool(function: Callable[..., Any]) -> bool:
    try:
        return "execute_sql" in inspect.signature(function).parameters
    except ValueError:
        return False


def _accepts(function: Callable[..., Any], *arguments: str, **keywords: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:
        pass  # Compiled code may have no signature to check.
    return True


def _explain(error: BaseException, source: str) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return f"loading it raised {summary_of(error)}{place_of(error)}. Fix that, and run again."
    if f"{source}.".startswith(f"{error.name}."):
        neighbours = (path.stem for path in Path().glob("*.py"))
        return (
            f"there is no module '{source}' in {os.getcwd()} or among the installed packages."
            f"{did_you_mean(source, neighbours)} Run from its folder, or give its .py file's path."
        )
    return (
        f"it imports '{error.name}'{place_of(error)}, which {sys.executable} does not have. "
        "Install it there, or run the agent in its own environment with cmd:."
    )
