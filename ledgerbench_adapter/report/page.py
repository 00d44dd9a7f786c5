"""`report.html`: one file that needs no network, in which only our own script and style run."""

import json
from typing import Any

from markupsafe import Markup

from ledgerbench_adapter.formats.summary import GateResult, Summary
from ledgerbench_adapter.report import breakdowns, figures
from ledgerbench_adapter.report.attempts import attempts_of
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.fixes import group_by_cause, group_by_metric
from ledgerbench_adapter.report.gate import why_incomplete
from ledgerbench_adapter.report.html import assets, content_security_policy, environment
from ledgerbench_adapter.report.payload import build_payload
from ledgerbench_adapter.runner.record import RunRecord

_STYLES = ("base.css", "overview.css", "questions.css")
_SCRIPTS = ("dom.js", "question.js", "list.js", "main.js")


def render_page(run: RunRecord, summary: Summary, gate: GateResult) -> str:
    """The overview is plain HTML. The questions are JSON, which the script draws on demand."""
    attempts = attempts_of(run)
    causes = group_by_cause(run)
    effect = breakdowns.rulebook_effect(attempts)
    style, script = assets(_STYLES), assets(_SCRIPTS)
    template = environment().get_template("report.html.jinja")
    return template.render(
        info=run.info,
        question_count=len(run.items),
        summary=summary,
        figures=figures,
        books=summary.books,
        gate=gate,
        incomplete=why_incomplete(run, summary),
        caveats=caveats(summary),
        causes=causes,
        metrics=group_by_metric(run, causes),
        heat=breakdowns.heat_map(attempts),
        effect=effect,
        bands=breakdowns.confidence_bands(attempts),
        policy=content_security_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        payload=_embedded_json(build_payload(run, causes, effect)),
    )


def _embedded_json(payload: dict[str, Any]) -> Markup:
    # With no "<", nothing in the data can close its script element or open a comment.
    return Markup(json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c"))
