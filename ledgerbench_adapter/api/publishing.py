"""Publishing a stored run to the warehouse."""

from pathlib import Path

from ledgerbench_adapter.api.stored import load_run
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.integrations.history import Publication, publish_run
from ledgerbench_adapter.integrations.history_writer import open_writer
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.profile import Target, resolve_target

RESULTS_TARGET = "ledgerbench_results"


def publish(
    folder: Path | str, settings: Settings | None = None, *, target: str | None = None
) -> Publication:
    """Add a run to the history tables in the schema of `target`, or of `ledgerbench_results`.

    `settings` say where the profile is. Their own `target` is for reading, and is never used.
    """
    run = load_run(folder)
    options = (settings or Settings()).model_copy(update={"target": target or RESULTS_TARGET})
    with open_writer(_results_target(options)) as writer:
        return publish_run(run._findings.run, run.summary, writer)


def _results_target(options: Settings) -> Target:
    try:
        return resolve_target(options, find_project_dir(options, required=False))
    except InputError as error:
        if options.target != RESULTS_TARGET or "does not have a target named" not in str(error):
            raise
        raise InputError(
            "`publish` writes to the warehouse, so it never takes the default target. Name one "
            f"with --target, or add an output called `{RESULTS_TARGET}` to the profile in "
            "profiles.yml: a copy of your own with `schema: ledgerbench` and a role that may "
            "write there."
        ) from error
