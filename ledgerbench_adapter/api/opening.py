"""Open the project that some settings name."""

import logging

from ledgerbench_adapter.api.hiding import with_hidden
from ledgerbench_adapter.api.settings import Settings, dbt_options
from ledgerbench_adapter.workspace import Workspace, open_workspace

_log = logging.getLogger("ledgerbench_adapter")


def open_project(settings: Settings) -> Workspace:
    workspace = open_workspace(dbt_options(settings))
    try:
        workspace.project = with_hidden(workspace.project, workspace.artifacts, settings.hide)
    except BaseException:
        workspace.close()
        raise
    if workspace.unbuilt_models:
        _log.warning(
            "Not built, so left out: %s. `dbt build` builds them.",
            some_of(workspace.unbuilt_models),
        )
    return workspace


def some_of(names: tuple[str, ...], shown: int = 5) -> str:
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
