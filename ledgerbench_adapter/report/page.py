"""`report.html`: one file that needs no network, in which only our own script and style run."""

import hashlib
import json
import re
from base64 import b64encode
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ledgerbench_adapter.formats.summary import GateResult, Summary
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import breakdowns, text
from ledgerbench_adapter.report.attempts import attempts_of
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.fixes import group_by_cause, group_by_metric
from ledgerbench_adapter.report.gate import why_incomplete
from ledgerbench_adapter.report.payload import build_payload
from ledgerbench_adapter.runner.record import RunRecord

_STYLES = ("base.css", "overview.css", "questions.css")
_SCRIPTS = ("dom.js", "question.js", "list.js", "main.js")


def render_page(run: RunRecord, summary: Summary, gate: GateResult) -> str:
    """The overview is plain HTML. The questions are JSON, which the script draws on demand."""
    attempts = attempts_of(run)
    causes = group_by_cause(run)
    effect = breakdowns.rulebook_effect(attempts)
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    template = _environment().get_template("report.html.jinja")
    return template.render(
        info=run.info,
        question_count=len(run.items),
        books=summary.books,
        gate=gate,
        incomplete=why_incomplete(run, summary),
        caveats=caveats(summary),
        causes=causes,
        metrics=group_by_metric(run, causes),
        heat=breakdowns.heat_map(attempts),
        effect=effect,
        bands=breakdowns.confidence_bands(attempts),
        policy=_content_security_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        payload=_embedded_json(build_payload(run, causes, effect)),
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ledgerbench_adapter.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters.update(
        percent=text.percent,
        counted=text.counted,
        capitalized=text.capitalized,
        one_line=text.one_line,
        thousands="{:,}".format,
        position=lambda share: f"{share:.2%}",
        with_code=_with_code,
        metric_label=breakdowns.metric_label,
        trap_label=breakdowns.trap_label,
    )
    environment.globals.update(
        AXES=AXES, ANY=breakdowns.ANY, NONE=breakdowns.NONE, link=_questions_link
    )
    return environment


def _printable(value: object) -> object:
    is_plain_text = isinstance(value, str) and not isinstance(value, Markup)
    return text.printable(str(value)) if is_plain_text else value


def _questions_link(**filters: str) -> str:
    return "#questions?" + urlencode({name: value for name, value in filters.items() if value})


def _with_code(advice: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(advice))))


def _assets(names: tuple[str, ...]) -> str:
    folder = files("ledgerbench_adapter.report") / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _embedded_json(payload: dict[str, Any]) -> Markup:
    # With no "<", nothing in the data can close its script element or open a comment.
    return Markup(json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c"))


def _content_security_policy(style: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
