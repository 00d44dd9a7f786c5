import pytest

from ledgerbench_adapter.project.model import History
from tests.project.manifests import data_test, node, only_relation

COLUMNS = "a integer, b integer, is_current boolean, valid_from date, valid_to date"


def keys(*nodes, columns="a integer, b integer, live boolean", semantic=None):
    return {(key.columns, key.where) for key in only_relation(nodes, columns, semantic).keys}


def test_each_unique_test_is_its_own_key():
    tests = [data_test("unique", "loans", column_name=name) for name in ("a", '"B"')]
    assert keys(node("loans"), *tests) == {(("a",), None), (("b",), None)}


@pytest.mark.parametrize(
    "test",
    [
        data_test("unique", "loans", column_name="a || '-' || b"),
        data_test("unique", "loans", column_name="md5(concat(cast(a as varchar), '|', b))"),
        data_test("unique_combination_of_columns", "loans", combination_of_columns=["a", "b"]),
        data_test("grain", "loans", columns=["a", "b"]),
        data_test("grain", "loans", arguments={"columns": ["a", "b"]}),
    ],
)
def test_composite_keys(test):
    assert keys(node("loans"), test) == {(("a", "b"), None)}


@pytest.mark.parametrize(
    "test",
    [
        data_test("unique", "loans", where="live", column_name="a"),
        data_test("unique", "loans", column_name="case when live then a end"),
    ],
)
def test_conditional_keys(test):
    assert keys(node("loans"), test) == {(("a",), "live")}


@pytest.mark.parametrize("expression", ["nullif(a, 0)", "a ||", "absent", "1"])
def test_a_test_that_proves_no_key_declares_none(expression):
    assert keys(node("loans"), data_test("unique", "loans", column_name=expression)) == set()


@pytest.mark.parametrize(
    "fields",
    [
        {"constraints": [{"type": "primary_key", "columns": ["a", "b"]}]},
        {"constraints": [{"type": "unique", "columns": ["a", "b"]}]},
        {"columns": {name: {"constraints": [{"type": "primary_key"}]} for name in "ab"}},
        {"config": {"unique_key": ["a", "b"]}},
        {"config": {"unique_key": "a, b"}},
    ],
)
def test_constraints_and_unique_key(fields):
    assert keys(node("loans", **fields)) == {(("a", "b"), None)}


def semantic_model(entities, dimensions=()):
    table = {"database": "db", "schema_name": "main", "alias": "loans"}
    model = {"name": "m", "node_relation": table, "entities": entities, "dimensions": dimensions}
    return {"semantic_models": [model]}


def test_primary_and_unique_entities_are_keys_and_foreign_ones_are_not():
    entities = [
        {"name": "loan", "type": "primary", "expr": "a"},
        {"name": "b", "type": "unique"},
        {"name": "live", "type": "foreign"},
    ]
    found = keys(node("loans"), semantic=semantic_model(entities))
    assert found == {(("a",), None), (("b",), None)}


def test_a_snapshots_unique_key_holds_only_with_its_period():
    snapshot = node("loans", "snapshot", config={"unique_key": "a"})
    relation = only_relation([snapshot], "a integer, dbt_valid_from date, dbt_valid_to date")
    assert relation.history == History(("a",), "dbt_valid_from", "dbt_valid_to")
    assert {(key.columns, key.where) for key in relation.keys} == {
        (("a", "dbt_valid_from"), None),
        (("a",), "dbt_valid_to is null"),
    }


@pytest.mark.parametrize(
    ("where", "is_history"), [("is_current", True), ("valid_to is null", True), ("b = 1", False)]
)
def test_a_from_to_pair_is_a_history_where_current_rows_are_unique(where, is_history):
    nodes = [node("loans"), data_test("unique", "loans", where=where, column_name="a")]
    expected = History(("a",), "valid_from", "valid_to") if is_history else None
    assert only_relation(nodes, COLUMNS).history == expected


def test_validity_params_declare_a_history():
    dimensions = [
        {"name": name, "type": "time", "type_params": {"validity_params": {bound: True}}}
        for name, bound in (("valid_from", "is_start"), ("valid_to", "is_end"))
    ]
    semantic = semantic_model([{"name": "a", "type": "natural"}], dimensions)
    relation = only_relation([node("loans")], COLUMNS, semantic)
    assert relation.history == History(("a",), "valid_from", "valid_to")


def test_a_snapshot_with_its_own_open_end_has_no_key_on_null():
    config = {"unique_key": "a", "dbt_valid_to_current": "date '9999-12-31'"}
    snapshot = node("loans", "snapshot", config=config)
    relation = only_relation([snapshot], "a integer, dbt_valid_from date, dbt_valid_to date")
    assert relation.history.open_end == "date '9999-12-31'"
    assert {key.where for key in relation.keys} == {None, "dbt_valid_to = date '9999-12-31'"}


@pytest.mark.parametrize(("strategy", "found"), [("delete+insert", 0), ("merge", 1)])
def test_unique_key_names_a_partition_under_delete_and_insert(strategy, found):
    config = {"unique_key": "a", "incremental_strategy": strategy}
    assert len(keys(node("loans", config=config))) == found
