import re

import pytest

from ledgerbench_adapter import Settings, load_settings
from tests.cli.driving import item, run, summary_of, write_lines

CONFIG = "suite: suite.jsonl\nout: run\nagent: oracle\nbook: open\nrepeats: 2\nfail_under: 0.9\n"


def test_flags_override_the_file_and_its_paths_hold_anywhere(project_dir, monkeypatch):
    write_lines(project_dir / "suite.jsonl", item())
    (project_dir / "ledgerbench.yml").write_text(CONFIG)
    monkeypatch.chdir(project_dir / "models")
    run("grade", "--repeats", 3)
    assert summary_of(project_dir / "run")["items"] == 3
    (project_dir / "none.jsonl").write_text("")
    run("grade", "--agent", "answers:../none.jsonl", "--overwrite", status=1)


def test_another_file_can_be_named(project_dir):
    write_lines(project_dir / "suite.jsonl", item())
    (project_dir / "nightly.yml").write_text(CONFIG)
    run("grade", "--config", "nightly.yml")
    assert summary_of(project_dir / "run")["items"] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agent: naive\nconcurency: 4\n", "line 2: `concurency` is not a known key. Did you mean"),
        ("repeats: many\n", "line 1: `repeats`"),
        ("fail_under: {grian: 0.5}\n", "Did you mean 'grain'?"),
        ("- agent\n", "expected keys with values"),
    ],
)
def test_a_mistake_in_the_file_is_an_error(project_dir, text, message):
    (project_dir / "ledgerbench.yml").write_text(text)
    assert message in run("grade", status=2)


def test_init_lists_every_setting_and_changes_none(project_dir):
    run("init")
    path = project_dir / "ledgerbench.yml"
    assert load_settings() == Settings()
    assert "already exists" in run("init", status=2)
    path.write_text(re.sub(r"(?m)^# (\w+: )", r"\1", path.read_text()))
    assert load_settings().model_fields_set == set(Settings.model_fields)


@pytest.mark.parametrize(
    ("line", "setting", "value"),
    [
        ("price: 3,15", "price", (3, 15)),
        ("price: 0.25, 1.25", "price", (0.25, 1.25)),
        ("book: OPEN", "book", "open"),
        ("target: 2025", "target", "2025"),
        ("weights: grain=2", "weights", {"grain": 2}),
        ("parameters: [temperature=0, stop=END]", "parameters", {"temperature": 0, "stop": "END"}),
        ("headers: 'X-Team: data'", "headers", {"X-Team": "data"}),
        ("vars: '{region: north}'", "vars", {"region": "north"}),
        ("fail_under: [0.8, grain=1]", "fail_under", ("0.8", "grain=1")),
    ],
)
def test_the_file_takes_what_the_flag_takes(tmp_path, line, setting, value):
    (tmp_path / "ledgerbench.yml").write_text(line)
    assert getattr(load_settings(tmp_path / "ledgerbench.yml"), setting) == value
