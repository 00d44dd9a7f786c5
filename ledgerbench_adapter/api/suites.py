"""Generate a project's suite, or read the one that was given."""

from ledgerbench_adapter.api.opening import open_project, some_of
from ledgerbench_adapter.api.settings import Settings
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.suite.coverage import describe_coverage
from ledgerbench_adapter.suite.generate import GeneratedSuite, generate_suite
from ledgerbench_adapter.workspace import Workspace


def generate(settings: Settings) -> tuple[Item, ...]:
    """The questions that `grade` asks where no suite is given."""
    with open_project(settings) as workspace:
        return generated_suite(workspace, settings).items


def generated_suite(workspace: Workspace, settings: Settings) -> GeneratedSuite:
    # An exam that quietly shrank could pass a gate that the whole one fails.
    if workspace.unbuilt_metrics:
        raise InputError(
            f"The models behind these metrics are not built: {some_of(workspace.unbuilt_metrics)}. "
            "Run `dbt build`."
        )
    generated = generate_suite(workspace.project, workspace.warehouse, workspace.gold)
    if not generated.items:
        raise InputError(
            f"{describe_coverage(generated.coverage)}\n\nNo question could be generated. "
            "Add one of the declarations above, or pass your own questions as --suite."
        )
    return generated
