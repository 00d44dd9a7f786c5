import os

import pytest
from hypothesis import settings

from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.workspace import open_workspace
from tests.dbt_projects import QUIET, built_company, built_project

SERVICES = ("install", "postgres", "spark", "trino", "snowflake", "airflow")
os.environ.update(QUIET)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def bikeshare():
    """An ordinary outside project, with no declaration of ours."""
    with open_workspace(Settings(project_dir=built_project("bikeshare"))) as workspace:
        yield workspace


@pytest.fixture(scope="session")
def company():
    with open_workspace(Settings(project_dir=built_company())) as workspace:
        yield workspace


def pytest_addoption(parser):
    parser.addoption("--with", choices=SERVICES, help="Run only the tests that need this service.")


def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("--with")
    if wanted:
        items[:] = [item for item in items if item.get_closest_marker(wanted)]
    for item in items:
        for service in set(SERVICES) - {wanted}:
            if item.get_closest_marker(service):
                item.add_marker(pytest.mark.skip(f"needs {service}: run `make test-{service}`"))
