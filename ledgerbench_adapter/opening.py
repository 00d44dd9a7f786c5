"""Open the project that some settings name."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date

from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import make_ignored_folder
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.run.folder import RUNS_FOLDER
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.profile import resolve_target
from ledgerbench_adapter.workspace import Workspace, open_target, open_workspace

_log = logging.getLogger("ledgerbench_adapter")


def open_project(settings: Settings) -> Workspace:
    workspace = _open(settings)
    try:
        project = _with_hidden(workspace.project, workspace.artifacts, settings.hide)
        workspace.project = replace(project, as_of=settings.as_of or date.today())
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
    return open_target(replace(target, artifacts_dir=folder), built_here=False)


def _with_hidden(project: Project, artifacts: Artifacts, texts: Sequence[str]) -> Project:
    """Leave tables out of the agent's view, as `meta.ledgerbench.hidden` does."""
    if not texts:
        return project
    from ledgerbench_adapter.suite import Catalog, matches_any, parse_selectors

    tables = Catalog(project, artifacts).tables
    selectors = parse_selectors("--hide", texts, list(tables.values()), traps=())
    named = {key for key, table in tables.items() if matches_any(selectors, [table])}
    if not named:
        raise InputError(f"--hide: '{' '.join(texts)}' matches no table. A comma means both.")
    # A source may describe the very table that a hidden model or seed builds.
    places = {each.sql_name for key, each in project.relations.items() if key in named}
    relations = {
        key: replace(each, hidden=True) if each.sql_name in places else each
        for key, each in project.relations.items()
    }
    project = replace(project, relations=relations)
    if not project.visible:
        raise InputError("--hide leaves the agent no table to see. Hide fewer.")
    return project
