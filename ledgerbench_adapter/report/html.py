"""What the pages share: templates that escape all text, and a policy that admits no other code."""

import hashlib
import re
from base64 import b64encode
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ledgerbench_adapter.english.phrasing import capitalised, clip, counted
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import breakdowns, text


def environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("ledgerbench_adapter.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
        # Each template is drawn once, so folding its constants costs more than it saves.
        optimized=False,
    )
    pages.filters.update(
        percent=text.percent,
        counted=counted,
        capitalized=capitalised,
        clip=clip,
        thousands="{:,}".format,
        position=lambda share: f"{share:.2%}",
        with_code=_with_code,
        metric_label=breakdowns.metric_label,
        trap_label=breakdowns.trap_label,
    )
    pages.globals.update(AXES=AXES, ANY=breakdowns.ANY, NONE=breakdowns.NONE, link=_questions_link)
    return pages


def assets(names: tuple[str, ...]) -> str:
    folder = files("ledgerbench_adapter.report") / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def content_security_policy(style: str, script: str = "") -> str:
    scripts = _digest(script) if script else "'none'"
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {scripts}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _printable(value: object) -> object:
    is_plain_text = isinstance(value, str) and not isinstance(value, Markup)
    return text.printable(str(value)) if is_plain_text else value


def _questions_link(**filters: str) -> str:
    return "#questions?" + urlencode({name: value for name, value in filters.items() if value})


def _with_code(advice: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(advice))))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
