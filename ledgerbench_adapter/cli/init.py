"""`ledgerbench-dbt init`."""

import textwrap

import click

from ledgerbench_adapter.cli.grade import grade
from ledgerbench_adapter.cli.output import print_text
from ledgerbench_adapter.errors import InputError

_HEADER = """\
# Settings for ledgerbench-dbt. Each key is a flag of `ledgerbench-dbt grade`, and a flag that is
# given wins. Paths are relative to this file. Remove the # before a key to use it.
"""


@click.command(short_help="Write a commented ledgerbench.yml.")
@click.option("--project-dir", metavar="DIR", help="As for dbt.")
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

    from ledgerbench_adapter.api.settings import Settings

    entries = [_HEADER]
    for flag in grade.params:
        if isinstance(flag, click.Option) and (field := Settings.model_fields.get(flag.name or "")):
            example = field.examples[0] if field.examples else field.default
            value = yaml.safe_dump([example], default_flow_style=True, width=200).strip()[1:-1]
            about = textwrap.fill(
                flag.help or "", 100, initial_indent="## ", subsequent_indent="## "
            )
            entries.append(f"{about}\n# {flag.name}: {value}\n")
    return "\n".join(entries)
