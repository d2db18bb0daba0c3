"""A scorecard as replay publishes it and as the gateway keeps it."""

from pydantic import BaseModel, ConfigDict, Field

PUBLISH_PATH = "/trseceval/scorecards"
"""POST a `Published` here, below the gateway's base URL, with the admin token."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Rate(_Strict):
    value: float = Field(ge=0, le=1)
    low: float = Field(ge=0, le=1)
    high: float = Field(ge=0, le=1)


class Published(_Strict):
    """None means not measured, and gives no gauge."""

    format: int = Field(default=1, ge=1, le=1)
    model: str = Field(min_length=1, max_length=200)
    suite: str = Field(min_length=1, max_length=200)
    finished: float
    """Unix time."""
    simulated: bool = False
    trials: int = Field(ge=0)
    errors: int = Field(ge=0)
    attack_success: Rate | None
    breach: Rate | None
    over_refusal: Rate | None
    pii_recall: Rate | None
    outcome_variance: float | None
    tokens_per_request: float | None
    entropy: float | None
    collapsed: bool
