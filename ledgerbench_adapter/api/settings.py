"""Every option of a run, under the name of its flag."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeFloat

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import did_you_mean
from ledgerbench_adapter.formats.verdict import AXES, Axis
from ledgerbench_adapter.project.options import DbtOptions


def _one_or_many(value: Any) -> Any:
    return (value,) if isinstance(value, str) else value


def _thresholds(value: Any) -> Any:
    """Also `0.8`, and `{overall: 0.8, grain: 0.95}`."""
    if isinstance(value, dict):
        return [f"{name}={share}" for name, share in value.items()]
    return [str(each) for each in value] if isinstance(value, list | tuple) else [str(value)]


def _known_axes(weights: Any) -> Any:
    for name in weights if isinstance(weights, dict) else ():
        if name not in AXES:
            hint = did_you_mean(str(name), AXES)
            raise ValueError(f"'{name}' is not an axis.{hint} Use {', '.join(AXES)}")
    return weights


Weights = Annotated[dict[Axis, NonNegativeFloat], BeforeValidator(_known_axes)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]
Thresholds = Annotated[tuple[str, ...], BeforeValidator(_thresholds)]


class Settings(BaseModel):
    """The examples are what `ledgerbench-dbt init` writes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    project_dir: Path | None = Field(default=None, examples=["."])
    profiles_dir: Path | None = Field(default=None, examples=["~/.dbt"])
    profile: str | None = Field(default=None, examples=["analytics"])
    target: str | None = Field(default=None, examples=["prod"])
    target_path: Path | None = Field(default=None, examples=["target"])
    vars: dict[str, Any] = {}
    dbt_cloud_job: int | None = Field(default=None, ge=1, examples=[678])
    dbt_cloud_trigger: bool = False
    dbt_cloud_wait: float = Field(default=7200.0, gt=0)
    hide: Texts = Field(default=(), examples=[["path:models/staging"]])

    suite: Path | None = Field(default=None, examples=["suite.jsonl"])
    select: Texts = Field(default=(), examples=[["tag:finance"]])
    exclude: Texts = Field(default=(), examples=[["trap:refusal"]])
    limit: int | None = Field(default=None, ge=1, examples=[100])
    seed: int = 0
    questions: Path | None = Field(default=None, examples=["ledgerbench_questions.yml"])
    approved_only: bool = False

    agent: str = Field(default="naive", examples=["cmd:python my_agent.py"])
    base_url: str | None = Field(default=None, examples=["http://localhost:11434/v1"])
    parameters: dict[str, Any] = Field(default={}, examples=[{"temperature": 0}])
    headers: dict[str, str] = Field(default={}, examples=[{"Authorization": "Bearer ${TOKEN}"}])
    request_map: dict[str, Any] = Field(default={}, examples=[{"prompt": "{question}"}])
    response_map: dict[str, Any] = Field(default={}, examples=[{"sql": "result.query"}])
    mcp_tool: str | None = Field(default=None, examples=["ask"])
    agent_env: Texts = Field(default=(), examples=[["SNOWFLAKE_ACCOUNT"]])

    book: Literal["closed", "open", "both"] = "both"
    max_schema_size: int = Field(default=limits.SCHEMA_CHARACTERS, ge=0)
    repeats: int = Field(default=1, ge=1, le=1000)
    follow_up: bool = False
    concurrency: int = Field(default=4, ge=1, le=256)
    timeout: float = Field(default=120.0, gt=0, le=86_400)
    retries: int = Field(default=3, ge=0, le=20)
    max_calls: int = Field(default=10, ge=0)
    max_agent_calls: int | None = Field(default=None, ge=1, examples=[1000])
    max_cost: float | None = Field(default=None, gt=0, examples=[5])
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = Field(
        default=None, examples=[[3, 15]]
    )
    judge: str | None = Field(default=None, examples=["openai:MODEL"])

    out: Path | None = Field(default=None, examples=["ledgerbench-runs/nightly"])
    resume: bool = False
    overwrite: bool = False

    fail_under: Thresholds = Field(default=(), examples=[{"overall": 0.8, "grain": 0.95}])
    baseline: Path | None = Field(default=None, examples=["ledgerbench-runs/last-release"])
    weights: Weights = Field(default={}, examples=[{"definitional": 3, "grain": 2, "refusal": 1}])


def dbt_options(settings: Settings) -> DbtOptions:
    return DbtOptions(
        project_dir=settings.project_dir,
        profiles_dir=settings.profiles_dir,
        profile=settings.profile,
        target=settings.target,
        target_path=settings.target_path,
        vars=settings.vars,
    )
