"""Copies of the company, built with other vars."""

import json
import shutil

import duckdb

from ledgerbench_adapter.demo import COMPANY_PARTS
from tests.dbt_projects import ROOT, run_dbt


def copy_company(folder):
    for part in COMPANY_PARTS:
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy
        copy(ROOT / part, folder / part)
    return folder


def build_company(folder, *arguments, **variables):
    run_dbt(copy_company(folder), "build", "--vars", json.dumps(variables), *arguments)
    return folder


def connect(folder):
    return duckdb.connect(str(folder / "company.duckdb"), read_only=True)


def rows(database, sql):
    return database.execute(sql).fetchall()


def row_count(database, table):
    return rows(database, f"select count(*) from {table}")[0][0]


def marts(database):
    tables = "select table_name from information_schema.tables where table_schema = 'main'"
    return sorted(name for (name,) in rows(database, tables))
