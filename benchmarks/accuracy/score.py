"""Score the graders on labelled cases: python benchmarks/accuracy/score.py BUILT_PROJECT CASES...

Each model-labelled case is a line of JSON: an `id`, an `item`, a `response` and what is wanted.
`want` is a status for the case's `axis`, or else a status for each of several lines.
"""

import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click

from ledgerbench_adapter import Settings, grade

STATUS = {True: "pass", False: "fail"}


@click.command(help=__doc__)
@click.argument("project", type=click.Path(exists=True, path_type=Path))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--misses", is_flag=True, help="List each case that was not decided rightly.")
def main(project: Path, files: tuple[Path, ...], misses: bool) -> None:
    cases = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for case, verdict in zip(cases, _verdicts(project, cases), strict=True):
        found = {name: axis.status for name, axis in verdict.axes.items()}
        found["business_correct"] = STATUS[verdict.business_correct]
        wanted = {case["axis"]: case["want"]} if "axis" in case else case["want"]
        for line, want in wanted.items():
            status = found[line]
            wrong = f"false {status}" if status in ("pass", "fail") else "undecided"
            outcome = "right" if status == STATUS.get(want, want) else wrong
            tallies[line][outcome] += 1
            if misses and outcome != "right":
                reason = verdict.axes[line].reason if line in verdict.axes else ""
                print(f"{case['id']}, {line}: {outcome}. {reason}")
    print("| Line | Cases | Right | False pass | False fail | Undecided |")
    print("| --- " * 6 + "|")
    for line, tally in sorted(tallies.items()):
        errors = " | ".join(str(tally[kind]) for kind in ("false pass", "false fail", "undecided"))
        print(f"| {line} | {tally.total()} | {tally['right'] / tally.total():.0%} | {errors} |")


def _verdicts(project: Path, cases: list[dict]) -> tuple:
    with tempfile.TemporaryDirectory() as scratch:
        suite, answers = Path(scratch, "suite.jsonl"), Path(scratch, "answers.jsonl")
        for path, part, key in ((suite, "item", "id"), (answers, "response", "item_id")):
            path.write_text("".join(json.dumps(c[part] | {key: c["id"]}) + "\n" for c in cases))
        settings = Settings(
            project_dir=project,
            suite=suite,
            agent=f"answers:{answers}",
            book="open",
            out=Path(scratch, "run"),
        )
        return grade(settings).verdicts


if __name__ == "__main__":
    main()
