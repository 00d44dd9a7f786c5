"""`report.html`: one file that needs no network, in which only our own script and style run."""

from collections.abc import Iterator

from markupsafe import Markup

from ledgerbench_adapter.report import breakdowns, figures
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.fixes import group_by_metric
from ledgerbench_adapter.report.gate import why_incomplete
from ledgerbench_adapter.report.html import assets, content_security_policy, environment
from ledgerbench_adapter.report.payload import payload_json

_STYLES = ("base.css", "overview.css", "questions.css")
_SCRIPTS = ("dom.js", "question.js", "list.js", "main.js")


def render_page(findings: Findings) -> Iterator[str]:
    """The overview is plain HTML. The questions are JSON, which the script draws on demand."""
    run, summary, attempts = findings.run, findings.summary, findings.attempts
    effect = breakdowns.rulebook_effect(attempts)
    style, script = assets(_STYLES), assets(_SCRIPTS)
    template = environment().get_template("report.html.jinja")
    return template.generate(
        info=run.info,
        question_count=len(run.items),
        summary=summary,
        figures=figures,
        books=summary.books,
        gate=findings.gate,
        incomplete=why_incomplete(run, summary),
        caveats=caveats(summary),
        causes=findings.cause_groups,
        metrics=group_by_metric(attempts, findings.cause_groups, run.project.metrics),
        heat=breakdowns.heat_map(attempts),
        effect=effect,
        bands=breakdowns.confidence_bands(attempts),
        policy=content_security_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        payload=map(Markup, payload_json(findings, effect)),
    )
