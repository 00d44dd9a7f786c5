"""`compare.html`: one file in the report's style, with no script at all."""

from markupsafe import Markup

from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.report import comparison_text as words
from ledgerbench_adapter.report.html import assets, content_security_policy, environment

_STYLES = ("base.css", "overview.css", "compare.css")


def render_comparison(comparison: Comparison) -> str:
    style = assets(_STYLES)
    pages = environment()
    pages.filters.update(detail=words.detail, evidence=words.evidence, left_out=words.left_out)
    pages.globals.update(FINDINGS=words.FINDINGS)
    return pages.get_template("compare.html.jinja").render(
        comparison=comparison,
        runs={run.label: run for run in comparison.runs},
        policy=content_security_policy(style),
        style=Markup(style),
    )
