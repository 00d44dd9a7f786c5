"""`grade` on whole recorded answers, against an earlier release. Nothing is cached."""

import shutil
import subprocess
from collections.abc import Iterator

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import CHECKOUT, command, compile_modules
from benchmarks.speed.support.projects import (
    built_project,
    forget_compiled,
    grading_of,
    over_and_over,
    sittings,
)

_RELEASE = "e7fc194"
_MANY = 1_100


def measure(options: Options) -> Iterator[Figure]:
    archive, release = options.scratch / "release.zip", options.scratch / "release"
    subprocess.run(["git", "archive", "--output", archive, _RELEASE], cwd=CHECKOUT, check=True)
    shutil.unpack_archive(archive, release)
    compile_modules(release)

    for name, cases, kind in (
        ("clinic", sittings("clinic"), "answers"),
        ("theatre", sittings("theatre"), "answers"),
        ("theatre", over_and_over("theatre", _MANY), "respelt answers"),
    ):
        project, cases = built_project(options, name), cases[: options.sized(len(cases))]
        grade = grading_of(cases, options.scratch)
        now, then = (
            command(forget_compiled(project), *grade, source=source).cpu_seconds
            for source in (CHECKOUT, release)
        )
        work = f"`grade` on {len(cases):,} {kind} about the {name}"
        yield Figure(work, "CPU s", now, then, f"commit {_RELEASE}", 0.5)
