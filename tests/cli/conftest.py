import shutil

import pytest

from tests.dbt_projects import built_project


@pytest.fixture
def project_dir(tmp_path, monkeypatch):
    """The working directory: a built outside project that the test may change."""
    folder = shutil.copytree(built_project("bikeshare"), tmp_path / "my project é")
    monkeypatch.chdir(folder)
    return folder
