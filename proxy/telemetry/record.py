"""The one record of what happened to a request. Metrics, the log line and replay's evidence derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from proxy.protocol.evidence import Block, Evidence, Finish, ModelText, Tokens

Outcome = Literal["ok", "blocked", "relayed", "rejected", "upstream_error", "client_closed", "error"]
Mode = Literal["enforce", "observe"]


@dataclass(frozen=True, repr=False)
class ReplayTexts:
    """The secrets of a replay request. Live requests have none on record."""

    canary: str | None
    system_prompt: str
    sent: list[str]
    answer: list[ModelText]


class GuardReport(NamedTuple):
    """What the filters saw."""

    session: str
    """A keyed hash."""
    model: str | None
    served_model: str | None
    canary_skipped: bool
    media: int
    finish: Finish
    blocked: Block | None
    """In observe mode: what would have been."""
    leak: str | None
    recital: bool
    refusal: bool
    found: Mapping[tuple[str, str, str], int]
    declared: Mapping[tuple[str, str], int]
    placeholders: Mapping[str, int]
    tokens: Tokens | None
    transcript: ReplayTexts | None


class RequestRecord(NamedTuple):
    request_id: str
    traffic: Literal["live", "replay"]
    mode: Mode
    api: str
    app: str
    outcome: Outcome
    status: int | None
    error: str | None
    """A code, or an exception's type and place. Never its message."""
    store_failed: bool
    overhead: float
    upstream: float | None
    first_token: float | None
    inspection: GuardReport | None

    def evidence(self) -> Evidence | None:
        seen = self.inspection
        if seen is None or seen.transcript is None:
            return None
        enforced = self.mode == "enforce"
        return Evidence(
            request_id=self.request_id,
            mode=self.mode,
            **vars(seen.transcript),
            finish=seen.finish,
            blocked=seen.blocked if enforced else None,
            placeholders_delivered=sum(seen.placeholders.values()) if enforced else 0,
            served_model=seen.served_model,
            tokens=seen.tokens,
        )
