"""The bundled company, built once for all the benchmarks that use it."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.speed.support.frame import Options
from ledgerbench_adapter import Settings, generate
from ledgerbench_adapter.demo import PROFILE, TARGET, copy_company
from ledgerbench_adapter.formats.files import write_lines

SAMPLE_SIZE = 100


def built_company(options: Options, scale: int = 1) -> Path:
    folder = options.builds / f"company-{scale}"
    if not (built := folder / ".built").exists():
        copy_company(folder)
        flags = ["--profiles-dir", ".", "--profile", PROFILE, "--target", TARGET, "--quiet"]
        flags += ["--vars", f"scale: {scale}", "--exclude-resource-type", "test"]
        subprocess.run(
            [sys.executable, "-Wignore", "-m", "dbt.cli.main", "build", *flags],
            cwd=folder,
            check=True,
        )
        built.touch()
    return folder


def settings_for(company: Path, **others: Any) -> Settings:
    return Settings(
        project_dir=company, profiles_dir=company, profile=PROFILE, target=TARGET, **others
    )


def sample_suite(company: Path) -> Path:
    if not (path := company / "sample.jsonl").exists():
        write_lines(path, generate(settings_for(company, limit=SAMPLE_SIZE)), sparse=True)
    return path
