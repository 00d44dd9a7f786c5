import pytest

from tests.cli.driving import answer, grade_answers, item

PROFILES = """
other:
  target: broken
  outputs:
    broken: {type: duckdb, path: nowhere.duckdb}
    prod: {type: duckdb, path: "{{ var('file', 'bikeshare') }}.duckdb"}
"""


@pytest.fixture
def moved(project_dir, tmp_path, monkeypatch):
    """A project that only the right flags can open."""
    (project_dir / "target").rename(project_dir / "built")
    (project_dir / "profiles.yml").unlink()
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles" / "profiles.yml").write_text(PROFILES)
    monkeypatch.chdir(tmp_path)
    return {
        "project-dir": project_dir,
        "profiles-dir": tmp_path / "profiles",
        "profile": "other",
        "target": "prod",
        "target-path": "built",
    }


def test_flags(moved, tmp_path):
    flags = [f"--{name}={value}" for name, value in moved.items()]
    assert grade_answers(tmp_path, [item()], [answer()], *flags)["rides"]["business_correct"]
    grade_answers(tmp_path, [item()], [], *flags, "--overwrite", "--vars", "{file: x}", status=2)


def test_variables(moved, tmp_path, monkeypatch):
    for name, value in moved.items():
        monkeypatch.setenv(f"DBT_{name.upper().replace('-', '_')}", str(value))
    assert grade_answers(tmp_path, [item()], [answer()])["rides"]["business_correct"]


def test_the_project_is_found_from_a_subfolder(project_dir, monkeypatch):
    monkeypatch.chdir(project_dir / "models")
    assert grade_answers(project_dir, [item()], [answer()])["rides"]["business_correct"]
