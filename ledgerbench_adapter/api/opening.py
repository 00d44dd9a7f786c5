"""Open the project that some settings name."""

import logging
from contextlib import closing
from dataclasses import replace

from ledgerbench_adapter.api.hiding import with_hidden
from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import make_ignored_folder
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.profile import resolve_target
from ledgerbench_adapter.workspace import Workspace, open_target, open_workspace

RUNS_FOLDER = "ledgerbench-runs"
_log = logging.getLogger("ledgerbench_adapter")


def open_project(settings: Settings) -> Workspace:
    workspace = _open(settings)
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


def _open(settings: Settings) -> Workspace:
    job = settings.dbt_cloud_job
    if job is None:
        if settings.dbt_cloud_trigger:
            raise InputError("--dbt-cloud-trigger needs the job's id as --dbt-cloud-job.")
        return open_workspace(settings)
    # First, so that a bad profile does not cost a job's run.
    target = resolve_target(settings, find_project_dir(settings, required=False))
    from ledgerbench_adapter.integrations.dbt_cloud import DbtCloud

    folder = target.project_dir / RUNS_FOLDER / f".dbt-cloud-job-{job}"
    with closing(DbtCloud()) as cloud:
        if settings.dbt_cloud_trigger:
            run = cloud.trigger_and_wait(job, settings.dbt_cloud_wait)
        else:
            run = cloud.latest_success(job)
        make_ignored_folder(folder)
        cloud.download_artifacts(run, folder)
    return open_target(replace(target, artifacts_dir=folder))
