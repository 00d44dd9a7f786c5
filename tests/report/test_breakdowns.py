from ledgerbench_adapter.report import findings
from ledgerbench_adapter.report.attempts import attempts_of
from tests.report.runs import attempt, item, mixed_run, run_of


def test_heat_map_counts_by_metric_trap_and_book():
    heat = findings.heat_map(attempts_of(mixed_run(copies=2)))
    counts = {key: (score.count, score.total) for key, score in heat.cells.items()}
    assert heat.metrics == ("fees", "fines", findings.NONE)
    assert counts["fees", "period", "closed"] == (2, 2)
    assert counts["fees", "period", "open"] == (0, 2)
    assert counts["fees", findings.ANY, "closed"] == (2, 6)
    assert ("fines", "period", "open") not in counts


def test_rulebook_effect_pairs_the_books():
    effect = findings.rulebook_effect(attempts_of(mixed_run()))
    assert [each.id for each in effect.helped] == ["staff-0", "broken-0", "vague-0"]
    assert [each.id for each in effect.hurt] == ["day-0"]


def test_an_outage_is_not_the_rulebooks_doing():
    lost = attempt(item("a"), "open", trace={"outcome": "transport_error"})
    effect = findings.rulebook_effect(attempts_of(run_of(attempt(item("a"), "closed"), lost)))
    assert (effect.paired, effect.hurt) == (0, ())


def test_confidence_bands_include_both_ends_of_the_scale():
    replies = [(0, "fail"), (0.8, "pass"), (1, "fail"), (None, "pass")]
    run = run_of(*(attempt(item(str(c)), said={"confidence": c}, grain=s) for c, s in replies))
    bands = findings.confidence_bands(attempts_of(run))
    assert [(each.low, each.stated, each.correct.share) for each in bands] == [
        (0, 0, 0),
        (0.8, 0.9, 0.5),
    ]
