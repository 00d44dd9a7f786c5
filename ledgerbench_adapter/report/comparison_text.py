"""The sentences of a comparison that its page and the terminal share."""

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.comparison import (
    BookDifference,
    Change,
    CommonFailure,
    Pair,
)

FINDINGS = {
    "better": "better, beyond noise",
    "worse": "worse, beyond noise",
    "within_noise": "within noise",
}


def evidence(difference: BookDifference) -> str:
    p_value = difference.adjusted_p_value
    return (
        f"{len(difference.broke):,} broke and {len(difference.fixed):,} fixed, of "
        f"{counted(difference.paired, 'question')}; "
        + ("p < 0.001" if p_value < 0.001 else f"p = {p_value:.3g}")
    )


def left_out(pair: Pair) -> str:
    parts = [
        f"{counted(pair.unshared, 'item')} not the same in both runs" if pair.unshared else "",
        f"{counted(pair.ungraded, 'question')} not graded in both" if pair.ungraded else "",
    ]
    return f"Left out: {'; '.join(filter(None, parts))}." if any(parts) else ""


def detail(entry: Change | CommonFailure) -> str:
    """What went wrong and, where there were repeats, how often."""
    cause = clip(entry.cause, 200)
    if isinstance(entry, CommonFailure):
        return cause
    if (entry.after.share or 0) > (entry.before.share or 0):
        cause = f"was: {cause}"
    if entry.before.total == entry.after.total == 1:
        return cause
    before, after = (f"{side.count} of {side.total}" for side in (entry.before, entry.after))
    return f"right {before}, then {after}; {cause}"
