import pytest

from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from tests.project.manifests import data_test, node, only_relation, read

HASH = "md5(cast(coalesce(cast(a as text), '-') || '|' || coalesce(cast(b as text), '-') as text))"


def derived(sql, where=None):
    nodes = [
        node("loans", compiled_code=sql),
        data_test("unique", "loans", where, column_name="id"),
    ]
    declared, *rest = only_relation(nodes, "id text, a integer, b integer, c integer").keys
    assert declared.columns == ("id",)
    return [(key.columns, key.where) for key in rest]


@pytest.mark.parametrize(
    ("sql", "columns"),
    [
        (f"select {HASH} as id, a, b from t", ("a", "b")),
        (f"select {HASH} as id, * from t join u using (a)", ("a", "b")),
        (f"select {HASH} as id, t.a, b as c, 1 as b from t, u", ("a", "c")),
        ("select hash(t.a, t.b) as id, t.* from t, u", ("a", "b")),
        (f"with final as (select {HASH} as id, * from t) select * from final", ("a", "b")),
        (f"with x as (select {HASH} as k, * from t) select k as id, a, b as c from x", ("a", "c")),
    ],
)
def test_the_inputs_of_a_unique_hash_are_a_key(sql, columns):
    assert derived(sql) == [(columns, None)]
    assert derived(sql, where="c > 0") == [(columns, "c > 0")]


@pytest.mark.parametrize(
    "sql",
    [
        f"select {HASH} as id, a from t",
        f"select {HASH} as id, a, round(b) as b from t",
        f"select {HASH} as id, * replace (0 as b) from t",
        f"select {HASH} as id, 0 as b, * from t",
        f"select {HASH} as id, t.* from t, u",
        f"select {HASH} as id, a, b from t union all select id, a, b from u",
        f"select {HASH} as id, a, b from t group by rollup (1, 2, 3)",
        f"with x as (select {HASH} as id, * from t) select id, a, 0 as b from x",
        f"with x as (select {HASH} as id, * from t) select id, x.a, u.b from x, u",
        f"with x as (select {HASH} as id, * from t) select * from other.x",
        "select md5(t.a || u.b) as id, t.a, t.b from t, u",
        "select md5(a || random()) as id, a from t",
        "select md5(a || row_number() over ()) as id, a from t",
        "select md5(nullif(a, 0)) as id, a from t",
        "select md5(",
    ],
)
def test_inputs_that_are_changed_dropped_or_not_all_known_are_no_key(sql):
    assert derived(sql) == []


@pytest.mark.parametrize(
    ("sql", "status"),
    [
        ("select sum(x.c) from loans x join loans y on y.a = x.c and y.b = 1", "pass"),
        ("select sum(x.c) from loans x join loans y on y.a = x.c", "fail"),
        # Its parts are taken as filled until a run finds a NULL.
        ("select y.b, sum(x.c) from loans x join loans y on y.a = x.c group by 1", "pass"),
    ],
)
def test_grain_relies_on_the_inputs_as_on_any_unique_columns(sql, status):
    model = node("loans", compiled_code=f"select {HASH} as id, * from t")
    nodes = [model, data_test("primary_key", "loans", column_name="id")]
    known = read(nodes, {"loans": "id text, a integer, b integer, c integer"}).project
    assert check_grain(parse_query(sql, known)).status == status
