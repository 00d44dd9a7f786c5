"""Grade an AI analyst against a dbt project.

The names in `__all__` are the public interface. Every submodule is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.errors import InputError, LedgerbenchError, UnreachableError

if TYPE_CHECKING:
    from ledgerbench_adapter.api import Run, compare, generate, grade, load_run, publish, regrade
    from ledgerbench_adapter.config import load_settings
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


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `--help` does not pay for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"Settings": "settings", "load_settings": "config"}.get(name, "api")
    return getattr(import_module(f"{__name__}.{home}"), name)
