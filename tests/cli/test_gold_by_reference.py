"""A saved suite follows the project: its target, and its metrics' definitions."""

import hashlib
import shutil
from pathlib import Path

import pytest
import sqlglot
import yaml

from tests.cli.driving import answer, grade_answers, item, read_lines, run, write_lines
from tests.dbt_projects import run_dbt

FILES = {
    "dbt_project.yml": "{name: vet, profile: vet, models: {vet: {+materialized: table}}}",
    "profiles.yml": """
vet:
  target: dev
  outputs:
    dev: {type: duckdb, path: vet.duckdb, schema: dev}
    live: {type: duckdb, path: vet.duckdb, schema: live}
""",
    "models/visits.sql": """select i as visit_id, date '2024-01-01' + (i % 200)::int as seen_on,
        (20 + i % 7)::decimal(9, 2) as fee, i % 2 as room_id from range(1, 601) t(i)""",
    "models/treatments.sql": """select 10 * i + n as treatment_id, i as visit_id,
        if(i % 3 = 0, 'dental', 'vaccine') as kind, if(n = 1, 'done', 'planned') as status,
        i % 2 as room_id, 1 + i % 4 // 2 as drug_id
        from range(1, 601) t(i), range(1, 4) u(n) where i % 5 > 0 and n <= 2 + i % 2""",
    "models/rooms.sql": "select unnest([0, 1]) as room_id, unnest(['ward', 'theatre']) as type",
    "models/drugs.sql": "select unnest([1, 2]) as drug_id, unnest(['pill', 'shot']) as category",
    "models/pets_v1.sql": "select 1 as pet_id",
    "models/pets_v2.sql": "select unnest([1, 2]) as pet_id",
    "models/schema.yml": """
sources:
  - {name: desk, schema: "{{ target.schema }}", tables: [{name: animals, identifier: pets_v2}]}
models:
  - {name: pets, latest_version: 2, versions: [{v: 1}, {v: 2}]}
  - {name: rooms, columns: [{name: room_id, data_tests: [unique]}]}
  - {name: drugs, columns: [{name: drug_id, data_tests: [unique]}]}
  - name: visits
    columns:
      - {name: visit_id, data_tests: [unique]}
      - &room
        name: room_id
        data_tests: [{relationships: {arguments: {to: "ref('rooms')", field: room_id}}}]
    config:
      meta:
        ledgerbench:
          metrics:
            - {id: fees, measure: sum(fee), time_column: seen_on, filters: ["fee > 20"]}
            - {id: paid_visits, measure: count(*), time_column: seen_on, filters: ["fee > 21"]}
  - name: treatments
    columns:
      - {name: treatment_id, data_tests: [unique]}
      - *room
      - name: drug_id
        data_tests: [{relationships: {arguments: {to: "ref('drugs')", field: drug_id}}}]
      - name: visit_id
        data_tests: [{relationships: {arguments: {to: "ref('visits')", field: visit_id}}}]
""",
}
LIVE = ("--target", "live", "--target-path", "live")
DENTAL = {"column": "kind", "values": ["dental"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vet")
    (folder / "models").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    paths = {"live": "live", "dev": "target"}
    for target in paths:
        run_dbt(folder, "run", "--target", target, "--target-path", paths[target])
    return folder


@pytest.fixture
def vet(built, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(built, tmp_path / "vet"))
    return folder


def generated(*flags):
    run("generate", "--out", "out.jsonl", "--select", "trap:grain", "trap:control", *flags)
    return read_lines(Path("out.jsonl"))


def gold_of(items, *flags):
    suite = write_lines(Path("asked.jsonl"), *items)
    run("grade", "--suite", suite, "--agent", "oracle", "--book", "open", "--out", "run", *flags)
    found = {each["item_id"]: each["gold"] for each in read_lines(Path("run/gold.jsonl"))}
    shutil.rmtree("run")
    return found


def related(shape, metric="fees", **fields):
    gold = {"metric": metric, "related": {"model": "treatments", "shape": shape, **fields}}
    return item(shape) | {"gold": gold}


def test_a_suite_is_the_same_on_every_target_and_follows_a_changed_metric(vet):
    items = generated()
    assert items == generated(*LIVE)
    schema = Path("models/schema.yml")
    schema.write_text(schema.read_text().replace("fee > 20", "fee > 23"))
    run_dbt(vet, "parse", *LIVE)
    queries = [each["sql"] for each in gold_of(items, *LIVE).values()]
    assert not any('"dev"' in sql or "> 20" in sql for sql in queries)
    assert any("> 23" in sql and "treatments" in sql for sql in queries)


def test_join_questions_have_several_shapes_say_which_children_count_and_pass_the_audit(vet):
    joins = [each for each in generated() if "related" in each["gold"]]
    assert len({each["gold"]["related"]["shape"] for each in joins}) >= 4
    for each in (each for each in joins if each["gold"]["related"]["model"] == "treatments"):
        assert "status" in each["question"] or each["gold"]["related"]["column"] == "status"
    # A visit has a room of its own, so that would need no join to its treatments.
    on_visits = [
        each["gold"] for each in joins if each["gold"]["metric"] in ("fees", "paid_visits")
    ]
    assert on_visits and "rooms" not in {gold["related"].get("via") for gold in on_visits}
    run("audit", "--suite", write_lines(Path("joins.jsonl"), *joins))


def test_each_shape_takes_a_parent_once(vet):
    fees = {i: 20 + i % 7 for i in range(1, 601) if i % 7}
    children = {i: 2 + i % 2 if i % 5 else 0 for i in fees}
    dental = sum(fee for i, fee in fees.items() if children[i] and i % 3 == 0)
    vaccine = sum(fee for i, fee in fees.items() if children[i] and i % 3)
    paid = [children[i] for i, fee in fees.items() if fee > 21]
    shapes = [related("with", **DENTAL), related("without", **DENTAL), related("beside")]
    gold = gold_of([*shapes, related("by", column="kind"), related("average", "paid_visits")])
    rows = {shape: sorted(each["result"]["rows"]) for shape, each in gold.items()}
    assert float(rows.pop("average")[0][0]) == pytest.approx(sum(paid) / len(paid))
    assert rows == {
        "with": [[f"{dental}.00"]],
        "without": [[f"{sum(fees.values()) - dental}.00"]],
        "beside": [[f"{sum(fees.values())}.00", str(sum(children.values()))]],
        "by": [["dental", f"{dental}.00"], ["vaccine", f"{vaccine}.00"]],
    }


def test_a_parent_is_grouped_by_what_its_children_look_up(vet):
    (gold,) = gold_of([related("by", "paid_visits", column="category", via="drugs")]).values()
    pills = [i % 4 < 2 for i in range(1, 601) if i % 5 and i % 7 > 1]
    expected = [["pill", str(pills.count(True))], ["shot", str(pills.count(False))]]
    assert sorted(gold["result"]["rows"]) == expected


def test_gold_sql_takes_every_form_of_ref_and_source(vet):
    counts = {
        "ref('pets')": "2",
        "ref('pets', v=1)": "1",
        'ref("vet", "pets", version=1)': "1",
        "source('desk', 'animals')": "2",
    }
    items = [item(call, f"select count(*) from {{{{ {call} }}}}") for call in counts]
    assert {call: each["result"]["rows"][0][0] for call, each in gold_of(items).items()} == counts


def test_literal_sql_is_graded_on_its_own_target_alone(vet):
    sql = "select count(*) from vet.dev.visits"
    assert grade_answers(vet, [item(sql=sql)], [answer(sql=sql)])["rides"]["business_correct"]
    flags = ["--suite", "suite.jsonl", "--agent", "oracle", *LIVE]
    output = " ".join(run("grade", *flags, status=2).split())
    assert "vet.dev.visits" in output and "{{ ref('visits') }}" in output


def test_a_review_that_is_keyed_by_its_query_still_applies(vet):
    asked = next(each for each in generated() if "sql" in each["gold"])
    tree = sqlglot.parse_one(gold_of([asked])[asked["id"]]["sql"], "duckdb")
    digest = hashlib.sha256(tree.sql("duckdb").replace('"vet"."dev".', "").encode()).hexdigest()
    reviews = {f"visits-{digest[:10]}": {"decision": "rejected", "question": asked["question"]}}
    content = {"format_version": 1, "reviews": reviews}
    Path("ledgerbench_reviews.yml").write_text(yaml.safe_dump(content))
    assert asked not in generated(*LIVE)
