from dataclasses import replace

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.declarations import check_per
from tests.project.manifests import node, read

TABLES = {"loans": "id integer, loan_date date, amount decimal, status varchar"}


def loans(*metrics, **meta):
    return node("loans", meta={"ledgerbench": {"metrics": list(metrics)}, **meta})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"measure": "sum(amont)"}, "`measure` names 'amont'.*Did you mean 'amount'"),
        ({"filters": ["statuss = 'open'"]}, "`filters` names .*Did you mean 'status'"),
        ({"exclusions": "statuss = 'open'"}, "`exclusions` names .*Did you mean 'status'"),
        ({"time_column": "loan_day"}, "Did you mean 'loan_date'"),
        ({"time_column": "amount"}, "holds no dates"),
        ({"exclusions": ["loans that were never paid"]}, "must be a SQL expression"),
        ({"filters": ["members.status = 'open'"]}, "another table"),
        ({"measure": "sum(amount) / id"}, "outside an aggregate"),
        ({"measure": "sum(distinct amount)"}, "cannot use"),
        ({"measure": "sum(amount) over ()"}, "window"),
    ],
)
def test_a_bad_metric_names_its_file_and_the_fix(fields, message):
    with pytest.raises(InputError, match=f"models/schema.yml, model loans, metric lent.*{message}"):
        read([loans({"id": "lent", "measure": "amount", **fields})], TABLES)


def test_ids_must_not_clash():
    with pytest.raises(InputError, match=r"also a metric in models/schema\.yml"):
        read([loans({"id": "lent", "measure": "amount"}, {"id": "Lent", "measure": "id"})], TABLES)


def test_a_metric_of_an_unbuilt_model_is_reported():
    assert read([loans({"id": "lent", "measure": "amount"})], {}).unbuilt_metrics == ("lent",)


def test_a_reading_is_a_metric_or_a_phrase_but_not_a_misspelling():
    def with_readings(*readings):
        terms = {"ambiguous_terms": [{"term": "lending", "readings": list(readings)}]}
        metric = {"id": "gross_lending", "measure": "amount"}
        return read([loans(metric, ledgerbench_project=terms)], TABLES).project

    assert with_readings(
        "gross_lending", "net_lending", "gross lendings"
    ).conventions.ambiguous_terms
    with pytest.raises(InputError, match=r"schema\.yml.*Did you mean 'gross_lending'"):
        with_readings("gros_lending", "what is left")


@pytest.mark.parametrize("name", ["loan__statsu", "status"])
def test_a_misspelt_per_is_caught(name):
    project = read([loans({"id": "lent", "measure": "amount"})], TABLES).project
    metrics = {"lent": replace(project.metrics["lent"], per=(name,))}
    with pytest.raises(InputError, match="Did you mean 'loan__status'"):
        check_per(replace(project, metrics=metrics), {"status"})


def test_a_balance_needs_a_date():
    with pytest.raises(InputError, match="Add `time_column`"):
        read([loans({"id": "owed", "measure": "id", "balance": True})], {"loans": "id integer"})
