"""What to change for one reply, in the project's own words: its columns, and YAML to paste."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import yaml

from ledgerbench_adapter.books.rulebook import metric_rules
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.grading.definitional.differences import between
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.report.advice import changes_for
from ledgerbench_adapter.report.attempts import Attempt, metric_of
from ledgerbench_adapter.report.causes import RootCause, root_causes
from ledgerbench_adapter.run.record import RunRecord
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.filters import column_of, name_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey
from ledgerbench_adapter.sql.parse import parse_query

_MAX_COLUMNS = 6
_TO_WRITE = {
    "Used": "TODO: say what it holds, and how it differs from {others}.",
    "Meant": "TODO: say what it holds. {metric} takes this column.",
    "Filter on": "TODO: say what each value means, and which rows count.",
}


@dataclass(frozen=True)
class Remedy:
    facts: tuple[tuple[str, str], ...] = ()
    """Each with a label, as in ("Used", "`loans.fee`: Includes tax.")."""
    pastes: tuple[tuple[str, str], ...] = ()
    """A file, and the YAML that it lacks."""


@dataclass(frozen=True)
class _Fault:
    """A way in which the agent's SQL departs from gold, and that its verdict rests on."""

    kind: str
    topic: object
    phrase: str
    ours: tuple[Measure, ...]
    gold: tuple[Measure, ...]


def specific_causes(attempt: Attempt, run: RunRecord) -> tuple[RootCause, ...]:
    """The root causes, with "differs from gold" narrowed to the difference itself."""
    causes = root_causes(attempt, run.gold.get(attempt.item.id))
    is_vague = len(causes) == 1 and causes[0].kind.startswith("differs_")
    if not (is_vague and (faults := _faults(attempt, run))):
        return causes
    fault = faults[0]
    says = _misplaced_days(fault) if fault.topic == "days" else fault.phrase
    about = name_of(run.project, fault.topic) if isinstance(fault.topic, tuple) else says
    return (replace(causes[0], key=f"differs_in_{fault.kind}:{about}", says=says),)


def remedy_for(attempt: Attempt, run: RunRecord) -> Remedy:
    project, faults = run.project, _faults(attempt, run)
    columns = list(dict.fromkeys(each for f in faults for each in _columns(f)))[:_MAX_COLUMNS]
    facts = [("Its SQL", each.phrase) for each in faults]
    facts += [(label, _described(project, key, label == "Used")) for label, key in columns]
    metric = project.metrics.get(metric_of(attempt.item) or "")
    words = {
        "metric": metric.name if metric else "The right answer",
        "others": ", ".join(name_of(project, key) for label, key in columns if label == "Meant")
        or "columns like it",
    }
    lacking: dict[str, list[dict[str, object]]] = {}
    for label, key in columns:
        if key[1] and not column_of(project, key).description:
            entry = {"name": key[1], "description": _TO_WRITE[label].format(**words)}
            lacking.setdefault(key[0], []).append({**entry})
    for relation in _without_key(attempt, project):
        test = {"name": "TODO_its_key_column", "data_tests": ["unique", "not_null"]}
        lacking.setdefault(relation.id, []).append({**test})
    pastes = [
        (
            owner.yaml_path or f"a .yml file beside {owner.path or owner.name}",
            _yaml(f"{owner.kind}s", name=owner.name, columns=entries),
        )
        for name, entries in lacking.items()
        if (owner := project.relations.get(name)) and owner.kind != "source" and not owner.hidden
    ]
    if faults and metric and metric.origin == "declared" and metric.path and not metric.description:
        meaning = " ".join(metric_rules(project, metric)).replace("`", "")
        pastes.append((metric.path, _yaml("metrics", name=metric.name, description=meaning)))
    return Remedy(tuple(facts), tuple(pastes))


def what_to_change(attempt: Attempt, run: RunRecord) -> Remedy:
    """For a question's own view: the causes, then the facts, then the advice."""
    causes, remedy = specific_causes(attempt, run), remedy_for(attempt, run)
    said = [each.says for each in causes if each.says]
    facts = [("Cause", capitalised(each)) for each in said]
    facts += [each for each in remedy.facts if each[1] not in said]
    facts += [change for each in causes for change in changes_for(each)]
    return replace(remedy, facts=tuple(dict.fromkeys(facts)))


def _faults(attempt: Attempt, run: RunRecord) -> list[_Fault]:
    """The likeliest first."""
    verdict, gold = attempt.axis("definitional"), run.gold.get(attempt.item.id)
    sql = attempt.trace.response and attempt.trace.response.sql
    if not (sql and gold and verdict.status == "fail" and verdict.cause):
        return []
    found = list(between(sql, gold.sql, run.project) or ())
    if verdict.cause.name.startswith("differs_"):
        # The reason holds those that the grader did not find harmless, in order.
        found = [each for each in found if each.phrase in verdict.reason and not each.is_slight]
        found.sort(key=lambda each: verdict.reason.index(each.phrase))
        if verdict.cause.name == "differs_in_table":
            # Another table has other dates and flags too, which is no further mistake.
            found = [each for each in found if each.kind == "measure"]
    else:
        made = [m.sql for m in gold.mistakes if m.name == verdict.cause.name]
        topics = {each.topic for m in made for each in between(m, gold.sql, run.project) or ()}
        found = [each for each in found if each.topic in topics]
    if not found:
        return []
    ours, wanted = (analyse_effects(each, run.project).measures for each in (sql, gold.sql))
    # A query that reads no table has nothing to be compared.
    if not any(each.own_relations for each in ours):
        return []
    distinct = {each.phrase: each for each in found}.values()
    return [_Fault(each.kind, each.topic, each.phrase, ours, wanted) for each in distinct]


def _misplaced_days(fault: _Fault) -> str:
    """In words that other questions' periods share."""
    ours, gold = (
        {(b.first, b.last) for m in each for b in m.bounds} for each in (fault.ours, fault.gold)
    )
    if not ours:
        return "sets no period"
    if len(ours) == len(gold) == 1:
        ends = zip(("starts", "ends"), *ours, *gold, strict=True)
        wrong = [(verb, mine, wanted) for verb, mine, wanted in ends if mine != wanted]
        if len(wrong) == 1:
            verb, mine, wanted = wrong[0]
            if mine and wanted:
                return f"{verb} the period too {'early' if mine < wanted else 'late'}"
    return "covers other days than the question means"


def _columns(fault: _Fault) -> Iterator[tuple[str, ColumnKey]]:
    if isinstance(fault.topic, tuple):
        yield "Filter on", fault.topic
    elif fault.kind == "measure" or fault.topic == "date":
        ours, gold = (
            {key for each in measures for key in _taken(each, fault.kind)}
            for measures in (fault.ours, fault.gold)
        )
        yield from (("Used", key) for key in sorted(ours - gold))
        yield from (("Meant", key) for key in sorted(gold - ours))


def _taken(measure: Measure, kind: str) -> list[ColumnKey]:
    """A count of rows takes a table, which is a key with no column."""
    if kind == "period":
        return [each.column for each in measure.bounds]
    return list(measure.columns) or [(each, "") for each in measure.own_relations]


def _described(project: Project, key: ColumnKey, with_metrics: bool) -> str:
    owner = column_of(project, key) if key[1] else project.relations.get(key[0])
    text = f"`{name_of(project, key)}`: {(owner and owner.description) or 'No description.'}"
    for metric in project.metrics.values() if with_metrics else ():
        measure = metric.measure
        model = measure and project.semantic_models.get(measure.semantic_model)
        is_plain = metric.origin == "declared" and metric.type == "simple" and not metric.filters
        if is_plain and measure and model and (model.relation, measure.expr.lower()) == key:
            return f"{text} The metric `{metric.name}` takes it. {metric.description}".strip()
    return text


def _without_key(attempt: Attempt, project: Project) -> list[Relation]:
    """Those for whose lack of a key the grain could not be decided."""
    grain, response = attempt.axis("grain"), attempt.trace.response
    if not (grain.status == "unknown" and response and response.sql):
        return []
    try:
        read = parse_query(response.sql, project).relations
    except QueryError:
        return []
    return [each for each in read if not each.keys and each.name in grain.reason]


def _yaml(section: str, **entry: object) -> str:
    return yaml.safe_dump({section: [entry]}, sort_keys=False, allow_unicode=True).rstrip()
