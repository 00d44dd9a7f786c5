from tests.company.builds import marts, row_count, rows


def test_size(bundled):
    assert len(marts(bundled)) >= 18
    assert sum(row_count(bundled, table) for table in marts(bundled)) >= 100_000


def test_metrics_of_every_type(manifest):
    metrics = manifest["metrics"].values()
    assert len(metrics) >= 30
    assert {metric["type"] for metric in metrics} == {"simple", "ratio", "derived", "cumulative"}
    assert all(metric["description"] and metric["label"] for metric in metrics)
    assert any(
        measure["non_additive_dimension"]
        for model in manifest["semantic_models"].values()
        for measure in model["measures"]
    )


def test_only_marts_are_visible(company, bundled):
    assert sorted(relation.identifier for relation in company.project.visible) == marts(bundled)


def test_every_mart_has_a_key_and_is_documented(company):
    for relation in company.project.visible:
        assert any(key.where is None for key in relation.keys), relation.name
        assert relation.description, relation.name
        assert [column.name for column in relation.columns if not column.description] == []


def test_plan_history_is_read_as_a_type_2_history(company):
    assert company.project.find_relation("plan_history").history.entity == ("subscription_id",)


def test_hidden_logic_reads_only_what_agents_can(company):
    visible = {relation.id for relation in company.project.visible}
    logic = [each for each in company.project.relations.values() if each.schema == "main_logic"]
    assert len(logic) == 4
    for relation in logic:
        assert relation.parents
        assert set(relation.parents) <= visible, relation.name


def test_no_generated_column_is_a_float(bundled):
    floats = "information_schema.columns where data_type in ('FLOAT', 'DOUBLE')"
    assert rows(bundled, f"select table_name, column_name from {floats}") == []
