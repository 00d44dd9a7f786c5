"""What a command would cost, worked out with no agent call, no proof and no run folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

from ledgerbench_adapter.agents.registry import with_agent_defaults
from ledgerbench_adapter.api import check_settings
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import Suite
from ledgerbench_adapter.opening import open_project
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.run.questions import NOTHING_SELECTED, Scope, choose_suite
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import (
    MOST_ATTEMPTS,
    Planning,
    Profiler,
    find_terms,
    holds_labels,
    plan_suite,
)
from ledgerbench_adapter.workspace import Workspace

Certainty = Literal["exactly", "at most", "about"]
_QUESTIONS_PER_QUERY = 3


@dataclass(frozen=True)
class Figure:
    label: str
    certainty: Certainty
    number: int
    note: str = ""


@dataclass(frozen=True)
class DryRun:
    figures: tuple[Figure, ...]
    uncounted: tuple[str, ...]
    """Costs that depend on what the agent answers."""
    own_queries: int
    """What the dry run itself queried."""


def dry_run(settings: Settings, *, is_graded: bool = True) -> DryRun:
    """The cost of `grade` or, without `is_graded`, of `generate`."""
    if is_graded:
        check_settings(settings)
        settings = with_agent_defaults(settings)
    # A dry run must not start a job.
    with open_project(settings.model_copy(update={"dbt_cloud_trigger": False})) as workspace:
        opening = workspace.warehouse.query_count
        questions, *queries = (_given if settings.suite else _planned)(workspace, settings)
        own_queries = workspace.warehouse.query_count
        keys = sum(len(relation.keys) for relation in workspace.project.relations.values())
    queries.insert(0, Figure("Queries to list columns", "exactly", opening))
    queries.append(Figure("Queries to check keys", "at most", keys, "only on tables that are read"))
    if not is_graded:
        return DryRun((questions, Figure("Agent calls", "exactly", 0), *queries), (), own_queries)
    calls = questions.number * len(settings.books) * settings.repeats
    figures = (
        questions,
        Figure("Agent calls", questions.certainty, calls, "questions x books x repeats"),
        *queries,
        Figure(
            "Queries by the agent",
            "at most",
            calls * (settings.max_calls + 1),
            f"its answer, and up to {settings.max_calls} more a call (--max-calls)",
        ),
    )
    uncounted = [
        "the mistakes that are tried to explain a wrong answer",
        "one query to take gold again beside each wrong answer",
    ]
    uncounted += ["the judge's calls"] if settings.judge else []
    uncounted += ["one more call after each good clarifying question"] if settings.follow_up else []
    return DryRun(figures, tuple(uncounted), own_queries)


def _given(workspace: Workspace, settings: Settings) -> list[Figure]:
    suite = choose_suite(workspace, settings).suite
    return [
        Figure("Questions", "exactly", len(suite.items)),
        Figure("Queries for gold", "at most", _gold_queries(workspace, suite)),
    ]


def _planned(workspace: Workspace, settings: Settings) -> list[Figure]:
    scope, project = Scope(workspace, settings), workspace.project
    own, decisions = scope.selected(scope.own), scope.reviews().decisions
    profiler = _IdleProfiler(workspace.warehouse, workspace.project.today)
    planning = Planning(project, workspace.gold, profiler, find_terms(project))
    slots = plan_suite(planning, scope.generator_options())
    if not slots and not own.items and (settings.select or settings.exclude):
        raise scope.empty(NOTHING_SELECTED)
    planned = sum(slot.wanted for slot in slots)
    approved = sum(review.decision != "rejected" for review in decisions.values())
    questions = (min(planned, approved) if settings.approved_only else planned) + len(own.items)
    limit = settings.limit or planned + len(own.items)
    # An unapproved question is proven before it is dropped, and does not count towards a limit.
    proven = planned if settings.approved_only else min(planned, limit)
    candidates = sum(min(MOST_ATTEMPTS, slot.wanted * slot.patience) for slot in slots)
    note = f"an estimate: one for {_QUESTIONS_PER_QUERY} questions"
    note += "" if proven < planned else f"; at most {candidates:,} candidates are tried"
    figures = [
        Figure("Questions", "at most", min(questions, limit), "only proven ones are kept"),
        Figure("Queries for gold and proof", "about", ceil(proven / _QUESTIONS_PER_QUERY), note),
        Figure("Queries for absent things", "at most", profiler.searches, "one a table"),
    ]
    if own.items:
        figures.append(
            Figure("Queries for your own gold", "at most", _gold_queries(workspace, own))
        )
    return figures


def _gold_queries(workspace: Workspace, suite: Suite) -> int:
    """Each distinct query runs once. Compiling them also finds a bad recipe."""
    queries = set()
    for item in suite.items:
        if item.expect == "answer" and item.gold:
            try:
                queries.add(workspace.gold.sql(item.gold))
            except InputError as error:
                raise InputError(f"{suite.place_of(item)}: {error}") from error
    return len(queries)


class _IdleProfiler(Profiler):
    """Counts the searches for values. It finds none, so no refusal question is ruled out."""

    searches = 0

    def all_labels(self, relations: Sequence[Relation]) -> list[tuple[Relation, list[str] | None]]:
        self.searches += sum(any(holds_labels(r, each) for each in r.columns) for r in relations)
        return []
