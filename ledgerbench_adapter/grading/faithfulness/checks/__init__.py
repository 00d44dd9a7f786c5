"""Hold a claim against a query's facts. Nothing here sees English."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ledgerbench_adapter.grading.faithfulness import claims
from ledgerbench_adapter.grading.faithfulness.checks import measures, rows, times
from ledgerbench_adapter.grading.faithfulness.checks.outcome import Outcome
from ledgerbench_adapter.grading.faithfulness.facts import Facts

__all__ = ["Outcome", "check"]

_CHECKS: dict[type, Callable[[Any, Facts], Outcome]] = {
    claims.Rows: rows.check_rows,
    claims.Quoted: rows.check_quoted,
    claims.Unfiltered: rows.check_unfiltered,
    claims.Limit: rows.check_limit,
    claims.Narrows: rows.check_narrows,
    claims.Covers: times.check_covers,
    claims.Uses: measures.check_uses,
    claims.Deducts: measures.check_deducts,
    claims.Scales: measures.check_scales,
    claims.Currency: measures.check_currency,
    claims.CountsOnce: measures.check_counts_once,
    claims.Method: measures.check_method,
}


def check(claim: claims.Assertion, facts: Facts) -> Outcome:
    outcome = _CHECKS[type(claim)](claim, facts)
    if facts.effects.is_opaque and not outcome.holds:
        return replace(outcome, holds=None, reason="the SQL has a step that is not followed")
    return outcome
