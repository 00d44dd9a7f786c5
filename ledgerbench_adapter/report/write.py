"""Writing a run's reports into its folder."""

from pathlib import Path

from ledgerbench_adapter.formats.files import write_pieces, write_text
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.junit import render_junit
from ledgerbench_adapter.report.markdown import render_markdown
from ledgerbench_adapter.report.page import render_page
from ledgerbench_adapter.report.table import render_csv

SUMMARY_FILE = "summary.json"
JUNIT_FILE = "junit.xml"
MARKDOWN_FILE = "summary.md"
CSV_FILE = "verdicts.csv"
REPORT_FILE = "report.html"


def write_reports(findings: Findings, folder: Path) -> None:
    """Write each report whole or not at all."""
    write_text(folder / SUMMARY_FILE, findings.summary.model_dump_json(indent=2) + "\n")
    write_pieces(folder / JUNIT_FILE, render_junit(findings))
    write_text(folder / MARKDOWN_FILE, render_markdown(findings))
    write_pieces(folder / CSV_FILE, render_csv(findings))
    write_pieces(folder / REPORT_FILE, render_page(findings))
