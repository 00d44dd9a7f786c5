import pytest

from tests.gold.lender import Lender, build_warehouse, semantic_manifest


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    warehouse = build_warehouse(tmp_path_factory.mktemp("bank"))
    yield warehouse
    warehouse.close()


@pytest.fixture(scope="session")
def lender(bank, tmp_path_factory):
    return Lender(bank, tmp_path_factory.mktemp("target"))


@pytest.fixture(scope="session")
def new_york(bank, tmp_path_factory):
    conventions = {"reporting_timezone": "America/New_York", "fiscal_year_start_month": 2}
    return Lender(bank, tmp_path_factory.mktemp("target"), **conventions)


@pytest.fixture(scope="session", params=["measures", "no measures"])
def either_spec(request, lender, bank, tmp_path_factory):
    if request.param == "measures":
        return lender
    return Lender(bank, tmp_path_factory.mktemp("target"), semantic_manifest(has_measures=False))
