"""A DAG with one independent task for each entry of the JSON in $TASKS."""

import json
import os
from datetime import timedelta

from airflow.sdk import DAG
from ledgerbench_operator import LedgerbenchGradeOperator, LedgerbenchPublishOperator


def keep_error(context):
    context["ti"].xcom_push(key="error", value=str(context["exception"]))


defaults = {"retries": 1, "retry_delay": timedelta(0), "on_failure_callback": keep_error}

with DAG(dag_id="faults", default_args=defaults, params={"word": "rendered"}):
    for name, options in json.loads(os.environ["TASKS"]).items():
        if "execution_timeout" in options:
            options["execution_timeout"] = timedelta(seconds=options["execution_timeout"])
        operator = LedgerbenchPublishOperator if "target" in options else LedgerbenchGradeOperator
        if "each" in options:
            each = options.pop("each")
            operator.partial(task_id=name, **options).expand(arguments=each)
        else:
            operator(task_id=name, **options)
