import os

import pytest
from hypothesis import settings

from ledgerbench_adapter.workspace import DbtOptions, open_workspace
from tests.dbt_projects import QUIET, built_company, built_project

os.environ.update(QUIET)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def bikeshare():
    """An ordinary outside project, with no declaration of ours."""
    with open_workspace(DbtOptions(project_dir=built_project("bikeshare"))) as workspace:
        yield workspace


@pytest.fixture(scope="session")
def company():
    with open_workspace(DbtOptions(project_dir=built_company())) as workspace:
        yield workspace
