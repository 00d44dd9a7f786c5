"""A first run, `audit` and `demo` on the company, against its `dbt build`. Nothing is cached."""

from collections.abc import Iterator

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import command
from benchmarks.speed.support.projects import dbt_build, forget_compiled
from ledgerbench_adapter.demo import copy_company
from ledgerbench_adapter.run.folder import RunFolder


def measure(options: Options) -> Iterator[Figure]:
    company, out = options.scratch / "company", options.scratch / "run"
    copy_company(company)
    build = dbt_build(company).seconds
    limit = ["--limit", options.sized(400)] if options.size < 1 else []

    run = command(company, "grade", "--agent", "oracle", "--book", "open", "--out", out, *limit)
    queries, questions = RunFolder(out).read_info().warehouse_queries, RunFolder(out).read_items()
    yield Figure("Queries of a run with the oracle", "", queries, len(questions), "questions", 2)
    yield Figure("That run", "s", run.seconds, build, "`dbt build`", 1.75)

    audit = command(forget_compiled(company), "audit", *limit)
    yield Figure("`audit`", "s", audit.seconds, build, "`dbt build`", 1.75)

    # It has no smaller size.
    if options.size >= 1:
        demo = command(options.scratch, "demo", "--no-open")
        yield Figure("`demo`", "s", demo.seconds, build, "`dbt build`", 3)
