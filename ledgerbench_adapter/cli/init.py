"""`ledgerbench-dbt init`."""

import textwrap

import click

from ledgerbench_adapter.cli.options import help_of, option_of
from ledgerbench_adapter.cli.output import print_text
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings, flag_of

_HEADER = """\
# Settings for ledgerbench-dbt. Each key is a flag of `ledgerbench-dbt grade`, and a flag that is
# given wins. Paths are relative to this file. Remove the # before a key to use it.
"""


@click.command(short_help="Write a commented ledgerbench.yml.")
@option_of("project_dir")
def init(project_dir: str | None) -> None:
    """Write a ledgerbench.yml that lists every setting, commented out.

    \b
    Example:
      ledgerbench-dbt init
    """
    from ledgerbench_adapter.api.config import default_config
    from ledgerbench_adapter.formats.files import write_text

    path = default_config(project_dir)
    if path.exists():
        raise InputError(f"{path} already exists. Edit it, or move it away and run `init` again.")
    write_text(path, _template())
    print_text(f"Wrote {path}")


def _template() -> str:
    import yaml

    entries = [_HEADER]
    for name, field in Settings.model_fields.items():
        example = flag_of(name).example or field.default
        value = yaml.safe_dump([example], default_flow_style=True, width=200).strip()[1:-1]
        about = textwrap.fill(help_of(name), 100, initial_indent="## ", subsequent_indent="## ")
        entries.append(f"{about}\n# {name}: {value}\n")
    return "\n".join(entries)
