import json
import shutil

import pytest

from tests.company.builds import build_company, connect
from tests.dbt_projects import built_company


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    # A copy, because one process cannot open a DuckDB file with two different settings.
    folder = tmp_path_factory.mktemp("bundled")
    shutil.copy(built_company() / "company.duckdb", folder)
    with connect(folder) as database:
        yield database


@pytest.fixture(scope="session")
def doubled(tmp_path_factory):
    """Another company at twice the size, which has passed the singular dbt tests."""
    folder = tmp_path_factory.mktemp("doubled")
    build_company(folder, "--exclude", "test_type:generic", company_seed=7, scale=2)
    with connect(folder) as database:
        yield database


@pytest.fixture(scope="session", params=["bundled", "doubled"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def manifest():
    return json.loads((built_company() / "target" / "manifest.json").read_text())
