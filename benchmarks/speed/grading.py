"""`grade` on whole recorded answers, against an earlier release. Nothing is cached."""

import shutil
import subprocess
from collections.abc import Iterator

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import CHECKOUT, command, python
from benchmarks.speed.support.projects import built_project, forget_compiled, grading_of, sittings

_RELEASE = "e7fc194"
_PROJECTS = ("clinic", "theatre")


def measure(options: Options) -> Iterator[Figure]:
    archive, release = options.scratch / "release.zip", options.scratch / "release"
    subprocess.run(["git", "archive", "--output", archive, _RELEASE], cwd=CHECKOUT, check=True)
    shutil.unpack_archive(archive, release)
    # So that neither pays for compiling its own modules.
    for source in (CHECKOUT, release):
        python(source, "-m", "compileall", "ledgerbench_adapter")

    for name in _PROJECTS:
        project, cases = built_project(options, name), sittings(name)
        cases = cases[: options.sized(len(cases))]
        grade = grading_of(cases, options.scratch)
        now, then = (
            command(forget_compiled(project), *grade, source=source).cpu_seconds
            for source in (CHECKOUT, release)
        )
        work = f"`grade` on {len(cases)} answers about the {name}"
        yield Figure(work, "CPU s", now, then, f"commit {_RELEASE}", 0.5)
