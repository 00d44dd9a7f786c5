"""Why a trap has no questions, and the declaration that would give it some."""

from collections.abc import Collection, Iterator

from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.mistakes import kind_of
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.coverage import TRAPS, Gap
from ledgerbench_adapter.suite.families import measures_of
from ledgerbench_adapter.suite.labels import is_speakable
from ledgerbench_adapter.suite.slots import Slot

_UNDER_PROJECT = "under `meta.ledgerbench_project`"
_DECLARE_METRICS = "Define metrics in dbt's semantic layer, or under `meta.ledgerbench.metrics`."
_EMPTY_TRAPS: dict[Trap, tuple[str, str]] = {
    "definitional": (
        "no metric has a filter or a declared mistake that changes its value",
        "Give a metric a `filter`, or `mistakes` under `config.meta.ledgerbench`.",
    ),
    "grain": (
        "no metric is changed by a one-to-many join, a snapshot or a distinct count",
        "Add `relationships` tests or foreign entities, or a `non_additive_dimension`.",
    ),
    "period": (
        "no metric is changed by a wrong reading of its period",
        "Give measures an `agg_time_dimension` with at least one closed month of data.",
    ),
    "control": (
        "every metric has a catch, and no table has a plain date to count its rows by",
        "Add a simple metric with no filter.",
    ),
    "ambiguity": (
        "no two metrics share a phrase and differ in value",
        f"Declare `ambiguous_terms` {_UNDER_PROJECT}.",
    ),
    "refusal": (
        "nothing that fits the project is clearly absent from it",
        f"Declare `absent_dimensions` {_UNDER_PROJECT}.",
    ),
}


def project_gaps(project: Project, covered: Collection[Trap]) -> Iterator[Gap]:
    if not project.metrics:
        yield Gap(project.name, "it has no metric", _DECLARE_METRICS)
    elif all(metric.origin == "inferred" for metric in project.metrics.values()):
        reason = "it declares no metric, so only plain counts and totals are asked"
        yield Gap(project.name, reason, _DECLARE_METRICS)
    for trap in TRAPS:
        if trap not in covered:
            yield Gap(trap, *_EMPTY_TRAPS[trap])
    conventions = project.conventions
    if conventions.reporting_timezone is None:
        unlock = (
            f"If days are reported in another zone, declare `reporting_timezone` {_UNDER_PROJECT}."
        )
        yield Gap("time zones", "timestamps are taken as stored", unlock)
    if conventions.fiscal_year_start_month == 1:
        unlock = (
            f"If it starts in another month, declare `fiscal_year_start_month` {_UNDER_PROJECT}."
        )
        yield Gap("fiscal periods", "the fiscal year is taken to be the calendar year", unlock)


def gap_of(slot: Slot) -> Gap | None:
    """Why a slot stayed empty, where that is worth a reader's time."""
    if slot.trap == "ambiguity":
        return Gap(slot.about, "its readings did not differ over a period that they share")
    # A slight mistake seldom shows: most amounts are too small for floats to lose a cent.
    if slot.mistake is None or kind_of(slot.mistake).is_slight:
        return None
    return Gap(slot.about, f"{slot.mistake} changed no answer in the periods tried")


def unaskable(project: Project, metric: Metric) -> Gap | None:
    """Why no fair question can be put on a metric, whatever its rows."""
    if any(measure.is_approximate for measure in measures_of(project, metric)):
        reason = "its percentile is approximate, so the exact answer would be marked wrong"
        return Gap(metric.name, reason, "Ask it in a question of your own, with a `tolerance`.")
    if is_speakable(metric):
        return None
    reason = f'nobody would ask for "{metric.label or metric.name}", and it has no `phrases`'
    return Gap(metric.name, reason, "Say what people call it in `config.meta.ledgerbench.phrases`.")
