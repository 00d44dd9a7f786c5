"""The operators, on stand-ins for the module layouts of Airflow's releases."""

import runpy
import sys
from types import SimpleNamespace

import pytest

from tests.dbt_projects import ROOT

ERRORS = ("AirflowException", "AirflowFailException", "AirflowSkipException")


@pytest.mark.parametrize(
    "home", ["airflow.exceptions", "airflow.sdk.exceptions"], ids=["3.0 and 3.1", "3.2 and later"]
)
def test_the_operators_raise_the_errors_of_the_installed_release(home, monkeypatch):
    errors = SimpleNamespace(**{name: type(name, (Exception,), {}) for name in ERRORS})
    modules = {name: SimpleNamespace() for name in ("airflow.exceptions", "airflow.sdk.exceptions")}
    modules |= {"airflow.sdk": SimpleNamespace(BaseOperator=object, Context=dict), home: errors}
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    operators = runpy.run_path(str(ROOT / "ledgerbench_adapter/integrations/airflow.py"))
    task = operators["LedgerbenchPublishOperator"](project_dir=".", run_folder="", target="prod")
    with pytest.raises(errors.AirflowSkipException):
        task.execute({})
