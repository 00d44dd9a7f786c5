"""Grade an AI analyst against a dbt project.

The names in `__all__` are the public interface. Every submodule is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.errors import InputError, LedgerbenchError, UnreachableError

if TYPE_CHECKING:
    from ledgerbench_adapter.api.comparing import compare
    from ledgerbench_adapter.api.config import load_settings
    from ledgerbench_adapter.api.grading import grade
    from ledgerbench_adapter.api.publishing import publish
    from ledgerbench_adapter.api.result import Run
    from ledgerbench_adapter.api.stored import load_run, regrade
    from ledgerbench_adapter.api.suites import generate
    from ledgerbench_adapter.settings import Settings

__all__ = [
    "InputError",
    "LedgerbenchError",
    "Run",
    "Settings",
    "UnreachableError",
    "compare",
    "generate",
    "grade",
    "load_run",
    "load_settings",
    "publish",
    "regrade",
]

# Imported on first use, so that `--help` does not pay for them.
_HOMES = {
    "Run": "api.result",
    "Settings": "settings",
    "compare": "api.comparing",
    "generate": "api.suites",
    "grade": "api.grading",
    "load_run": "api.stored",
    "load_settings": "api.config",
    "publish": "api.publishing",
    "regrade": "api.stored",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
