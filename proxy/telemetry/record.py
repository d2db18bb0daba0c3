"""The one record of what happened to a request. Metrics, the log line and replay's evidence derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from proxy.guards.report import GuardReport
from proxy.protocol.evidence import Evidence, Finish, Tokens
from proxy.telemetry.trace_context import TraceParent

Outcome = Literal["ok", "blocked", "relayed", "rejected", "upstream_error", "client_closed", "error"]
Mode = Literal["enforce", "observe"]
Traffic = Literal["live", "replay"]


@dataclass(slots=True)
class Summary:
    """Of a request that the guards saw."""

    session: str
    """A keyed hash."""
    model: str | None
    served_model: str | None
    finish: Finish
    blocked: str | None
    """In observe mode: what would have been."""
    refusal: bool
    report: GuardReport
    tokens: Tokens | None
    for_replay: Mapping[str, Any] | None = field(repr=False)
    """The fields of the evidence that hold secrets. Live requests have none on record."""


class RequestRecord(NamedTuple):
    request_id: str
    traffic: Traffic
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
    duration: float
    key_id: str | None
    """A keyed hash of the caller's credential."""
    upstream_host: str | None
    """The app's. Something was sent there only if `upstream` has a time."""
    policy: str | None
    parent: TraceParent | None
    summary: Summary | None

    def evidence(self) -> Evidence | None:
        seen = self.summary
        if seen is None or seen.for_replay is None:
            return None
        return Evidence(
            request_id=self.request_id,
            mode=self.mode,
            app=self.app,
            finish=seen.finish,
            served_model=seen.served_model,
            tokens=seen.tokens,
            detections=[detection._asdict() for detection in seen.report.detections],
            **seen.for_replay,
        )
