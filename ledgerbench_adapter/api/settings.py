"""Every option of a run, under the name of its flag."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ledgerbench_adapter.project.options import DbtOptions


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    project_dir: Path | None = None
    profiles_dir: Path | None = None
    profile: str | None = None
    target: str | None = None
    target_path: Path | None = None
    vars: dict[str, Any] = {}
    hide: tuple[str, ...] = ()

    suite: Path | None = None
    select: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    limit: int | None = Field(None, ge=1)
    seed: int = 0
    questions: Path | None = None
    approved_only: bool = False

    agent: str = "naive"
    book: Literal["closed", "open", "both"] = "both"
    out: Path | None = None
    overwrite: bool = False
    repeats: int = Field(1, ge=1, le=1000)
    concurrency: int = Field(4, ge=1, le=256)
    timeout: float = Field(120.0, gt=0, le=86_400)
    max_calls: int = Field(10, ge=0)
    judge: str | None = None
    fail_under: tuple[str, ...] = ()


def dbt_options(settings: Settings) -> DbtOptions:
    return DbtOptions(
        project_dir=settings.project_dir,
        profiles_dir=settings.profiles_dir,
        profile=settings.profile,
        target=settings.target,
        target_path=settings.target_path,
        vars=settings.vars,
    )
