"""Run a DAG with `airflow dags test`, and read what Airflow recorded."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.dbt_projects import QUIET, ROOT


class AirflowHome:
    def __init__(self, folder):
        self.program = Path(os.environ.get("AIRFLOW_VENV", ROOT / ".venv-airflow"), "bin/airflow")
        if not self.program.exists():
            pytest.fail(f"{self.program} is missing: run `make test-airflow`.")
        self.folder, self.process = folder, None
        # Plugins are on Airflow's path and not on the command's. Both ways to install are here:
        # the package with none of its dependencies, and a copy of the one file.
        package = folder / "plugins" / "ledgerbench_adapter"
        shutil.copytree(ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(package / "integrations/airflow.py", package.parent / "ledgerbench_operator.py")
        (package.parent / ".airflowignore").write_text("*\n")
        (folder / "dags").mkdir()
        shutil.copy(ROOT / "examples/airflow_dag.py", folder / "dags")
        shutil.copy(Path(__file__).parent / "airflow_dags/faults.py", folder / "dags")
        status, log = self._call(["db", "migrate"], {})
        assert status == 0, log

    def test(self, dag_id, **variables):
        status, log = self._call(["dags", "test", dag_id], {"TASKS": "{}"} | variables)
        runs = self._rows("select run_id, state from dag_run where dag_id = ? order by id", dag_id)
        assert runs, log
        run_id, state = runs[-1]
        tasks = {
            name: SimpleNamespace(state=task_state, tries=tries, xcom={})
            for name, task_state, tries in self._rows(
                "select task_id, state, try_number from task_instance where run_id = ?", run_id
            )
        }
        pushed = self._rows("select task_id, key, value from xcom where run_id = ?", run_id)
        for name, key, value in pushed:
            tasks[name].xcom[key] = json.loads(value)
        return SimpleNamespace(status=status, log=log, state=state, tasks=tasks)

    def _call(self, arguments, variables):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("AIRFLOW", "PYTHONPATH"))
        }
        own = {
            "AIRFLOW_HOME": str(self.folder),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "300",
            "SCARF_ANALYTICS": "false",
        }
        log = self.folder / "output.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [self.program, *arguments],
                cwd=self.folder,
                env=inherited | QUIET | own | variables,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            try:
                return self.process.wait(timeout=600), log.read_text()
            finally:
                self.process.kill()

    def _rows(self, sql, *values):
        with closing(sqlite3.connect(self.folder / "airflow.db")) as database:
            return database.execute(sql, values).fetchall()
