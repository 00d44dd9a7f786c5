import gc

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import read_artifacts
from ledgerbench_adapter.project.dimensions import measured_inputs, plain_filter
from ledgerbench_adapter.project.model import Relationship
from tests.project.manifests import data_test, node, only_relation, read


def test_relations_follow_aliases_and_leave_out_what_is_not_stored():
    nodes = [
        node("loans", alias="fct_loans"),
        node("helper", config={"materialized": "ephemeral"}),
        node("later"),
    ]
    reading = read(nodes, {"fct_loans": "Id integer"})
    assert reading.project.find_relation("FCT_LOANS").name == "loans"
    assert reading.project.find_relation("loans") is None
    assert reading.project.find_relation("fct_loans").column("id").quoted_name == "Id"
    assert reading.unbuilt_models == ("later",)


def test_config_meta_wins_over_top_level_meta():
    hidden, shown = ({"ledgerbench": {"hidden": value}} for value in (True, False))
    assert only_relation([node("loans", meta=shown, config={"meta": hidden})], "a integer").hidden


def test_a_test_with_a_where_says_nothing_about_the_whole_column():
    nodes = [
        node("loans"),
        data_test("accepted_values", "loans", column_name="a", values=[1, True]),
        data_test("accepted_values", "loans", where="a = 1", column_name="b", values=[2]),
        data_test("not_null", "loans", column_name="a"),
        data_test("not_null", "loans", where="a = 1", column_name="b"),
    ]
    columns = only_relation(nodes, "a integer, b integer").columns
    assert [(c.accepted_values, c.not_null) for c in columns] == [
        (("1", "true"), True),
        ((), False),
    ]


@pytest.mark.parametrize(
    ("doc", "personal"),
    [
        ({"meta": {"contains_pii": True}}, True),
        ({"config": {"tags": ["PII"]}}, True),
        ({"meta": {"classification": "sensitive"}}, True),
        ({"meta": {"ledgerbench": {"personal": True}}}, True),
        ({"meta": {"pii": False}}, False),
        ({"tags": ["non_pii", "graphics"]}, False),
    ],
)
def test_personal_data_marks(doc, personal):
    relation = only_relation([node("loans", columns={"a": doc})], "a varchar")
    assert relation.column("a").personal is personal


def test_relationships_come_from_tests_and_constraints():
    foreign_key = {"type": "foreign_key", "to": "ref('books')", "to_columns": ["id"]}
    nodes = [
        node("books"),
        node("loans", columns={"renewed": {"constraints": [foreign_key]}}),
        data_test(
            "relationships", "loans", reads=["model.p.books"], column_name="book", field="id"
        ),
    ]
    project = read(nodes, {"books": "id integer", "loans": "book integer, renewed integer"}).project
    assert project.relationships == tuple(
        Relationship("model.p.loans", column, "model.p.books", "id")
        for column in ("book", "renewed")
    )


@pytest.mark.parametrize(
    ("meta", "message"),
    [
        ({"ledgerbench": {"hiden": True}}, "Did you mean 'hidden'?"),
        ({"ledgerbench_projet": {}}, "Did you mean 'ledgerbench_project'?"),
        ({"ledgerbench": {"metrics": [{"id": "m", "mesure": "a"}]}}, "Did you mean 'measure'?"),
        ({"ledgerbench_project": {"reporting_timezone": "Europe/Pari"}}, "'Europe/Paris'"),
        ({"ledgerbench_project": {"fiscal_year_start_month": 13}}, "12, not 13"),
        ({"ledgerbench": "hidden"}, "expected keys with values"),
    ],
)
def test_a_bad_declaration_names_its_file_and_the_fix(meta, message):
    with pytest.raises(InputError) as raised:
        only_relation([node("loans", meta=meta)], "a integer")
    assert "models/schema.yml, model loans" in str(raised.value)
    assert message in str(raised.value)


def test_project_settings_must_agree():
    nodes = [
        node(name, meta={"ledgerbench_project": {"fiscal_year_start_month": month}})
        for name, month in (("loans", 2), ("books", 4))
    ]
    with pytest.raises(InputError, match="Declare it once"):
        read(nodes, {})


@pytest.mark.parametrize("content", ["", '{"nodes": ', "[]", "{}", "[" * 100_000], ids=range(5))
def test_a_broken_manifest_says_how_to_rewrite_it(tmp_path, content):
    (tmp_path / "manifest.json").write_text(content)
    with pytest.raises(InputError, match=r"manifest\.json is not .* Run `dbt build`"):
        read_artifacts(tmp_path)
    assert gc.isenabled()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_may_have_a_byte_order_mark_and_half_an_emoji(tmp_path, encoding):
    content = r'{"nodes": {}, "metadata": {"project_name": "caf\u00e9 \ud83d"}}'
    (tmp_path / "manifest.json").write_text(content, encoding)
    assert read_artifacts(tmp_path).project_name == "café \ud83d"


def test_every_filter_of_a_real_project_leads_to_a_column(company):
    project = company.project
    filters = [
        plain_filter(project, leaf.measure.semantic_model, template)
        for metric in project.metrics.values()
        for leaf in measured_inputs(project, metric)
        for template in leaf.filters
    ]
    assert filters
    assert not [text for text in filters if "__" in text or "{{" in text]
