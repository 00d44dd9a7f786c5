"""Writing a run's reports into its folder."""

from pathlib import Path

from ledgerbench_adapter.files.writing import write_text
from ledgerbench_adapter.formats.summary import GateResult, Summary
from ledgerbench_adapter.report.junit import render_junit
from ledgerbench_adapter.report.markdown import render_markdown
from ledgerbench_adapter.report.page import render_page
from ledgerbench_adapter.report.table import render_csv
from ledgerbench_adapter.runner.record import RunRecord

SUMMARY_FILE = "summary.json"
JUNIT_FILE = "junit.xml"
MARKDOWN_FILE = "summary.md"
CSV_FILE = "verdicts.csv"
REPORT_FILE = "report.html"


def write_reports(run: RunRecord, summary: Summary, gate: GateResult, folder: Path) -> None:
    """Write each report whole or not at all."""
    gated = summary.model_copy(update={"gate": gate})
    write_text(folder / SUMMARY_FILE, gated.model_dump_json(indent=2) + "\n")
    write_text(folder / JUNIT_FILE, render_junit(run, gate))
    write_text(folder / MARKDOWN_FILE, render_markdown(run, summary, gate))
    write_text(folder / CSV_FILE, render_csv(run))
    write_text(folder / REPORT_FILE, render_page(run, summary, gate))
