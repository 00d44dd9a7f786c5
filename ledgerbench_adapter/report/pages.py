"""`report.html` and `compare.html`: each is one file that needs no network.

The templates escape all text, and a policy admits only our own script and style.
"""

import hashlib
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ledgerbench_adapter.english.phrasing import capitalised, clip, counted
from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import explain, text
from ledgerbench_adapter.report.comparison import Entrant
from ledgerbench_adapter.report.findings import (
    ANY,
    NONE,
    Findings,
    confidence_bands,
    group_by_metric,
    heat_map,
    metric_label,
    rulebook_effect,
    trap_label,
)
from ledgerbench_adapter.report.payload import changes_json, payload_json
from ledgerbench_adapter.report.scores import why_incomplete

_STYLES = ("base.css", "overview.css", "questions.css")
_SCRIPTS = ("dom.js", "dialog.js", "question.js", "list.js", "main.js")
_COMPARISON_STYLES = (*_STYLES, "compare.css")
_COMPARISON_SCRIPTS = ("dom.js", "dialog.js", "question.js", "compare.js")


def render_page(findings: Findings) -> Iterator[str]:
    """The overview is plain HTML. The questions are JSON, which the script draws on demand."""
    run, summary, attempts = findings.run, findings.summary, findings.attempts
    effect = rulebook_effect(attempts)
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    template = _environment().get_template("report.html.jinja")
    return template.generate(
        info=run.info,
        question_count=len(run.items),
        summary=summary,
        figures=explain,
        books=summary.books,
        gate=findings.gate,
        incomplete=why_incomplete(run, summary),
        caveats=explain.caveats(summary),
        causes=findings.cause_groups,
        metrics=group_by_metric(attempts, findings.cause_groups, run.project.metrics),
        heat=heat_map(attempts),
        effect=effect,
        bands=confidence_bands(attempts),
        policy=_content_security_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        payload=map(Markup, payload_json(findings, effect)),
    )


def render_comparison(comparison: Comparison, entrants: Sequence[Entrant]) -> str:
    style, script = _assets(_COMPARISON_STYLES), _assets(_COMPARISON_SCRIPTS)
    pages = _environment()
    pages.filters.update(
        detail=explain.detail, evidence=explain.evidence, left_out=explain.left_out
    )
    pages.globals.update(FINDINGS=explain.FINDINGS)
    return pages.get_template("compare.html.jinja").render(
        comparison=comparison,
        runs={run.label: run for run in comparison.runs},
        policy=_content_security_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        payload=Markup(changes_json(comparison, {each.label: each.run for each in entrants})),
    )


def _environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("ledgerbench_adapter.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    pages.filters.update(
        percent=text.percent,
        counted=counted,
        capitalized=capitalised,
        clip=clip,
        thousands="{:,}".format,
        position=lambda share: f"{share:.2%}",
        with_code=_with_code,
        metric_label=metric_label,
        trap_label=trap_label,
    )
    pages.globals.update(AXES=AXES, ANY=ANY, NONE=NONE, link=_questions_link)
    return pages


def _assets(names: tuple[str, ...]) -> str:
    folder = files("ledgerbench_adapter.report") / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _content_security_policy(style: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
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
