"""Import a package that only an extra installs."""

from importlib import import_module
from types import ModuleType

from ledgerbench_adapter.errors import InputError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs the package `{module}`. Install ledgerbench-dbt with its [{extra}] extra, "
            f"or run `pip install {module}`."
        ) from error
