"""Each night: build the dbt project, grade the analyst, and publish the results.

The agent and the gate come from the project's ledgerbench.yml. See docs/scheduling.md.
"""

import os
from datetime import datetime, timedelta, timezone

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG

from ledgerbench_adapter.integrations.airflow import (
    LedgerbenchGradeOperator,
    LedgerbenchPublishOperator,
)

PROJECT_DIR = os.environ.get("ANALYTICS_PROJECT_DIR", "/opt/analytics")
# The virtualenv that holds dbt and ledgerbench-dbt, apart from Airflow's own.
DBT_VENV = os.environ.get("ANALYTICS_DBT_VENV", "/opt/dbt-venv")

with DAG(
    dag_id="grade_analyst",
    schedule="0 5 * * *",
    start_date=datetime(2025, 1, 1, tzinfo=timezone.utc),
    catchup=False,
    # A build during another run's exam would change the right answers under it.
    max_active_runs=1,
):
    build = BashOperator(
        task_id="build",
        bash_command='"$DBT" build',
        cwd=PROJECT_DIR,
        env={"DBT": f"{DBT_VENV}/bin/dbt"},
        append_env=True,
    )

    grade = LedgerbenchGradeOperator(
        task_id="grade",
        executable=f"{DBT_VENV}/bin/ledgerbench-dbt",
        project_dir=PROJECT_DIR,
        retries=3,
        retry_delay=timedelta(minutes=5),
        execution_timeout=timedelta(hours=2),
    )

    publish = LedgerbenchPublishOperator(
        task_id="publish",
        executable=f"{DBT_VENV}/bin/ledgerbench-dbt",
        project_dir=PROJECT_DIR,
        run_folder="{{ ti.xcom_pull(task_ids='grade', key='run_folder') or '' }}",
        target="ledgerbench_results",
        # A failed gate belongs in the history too.
        trigger_rule="all_done",
        retries=3,
    )

    # A DAG run takes its state from its last tasks. Without this one, publishing a failed gate
    # would turn the run green.
    passed = EmptyOperator(task_id="passed")

    build >> grade >> publish
    [grade, publish] >> passed
