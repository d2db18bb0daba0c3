"""What replay and the gateway say to each other, beyond the LLM API itself."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

FIELD = "trseceval"
"""The top-level JSON field that holds `Directives` in a request and `Evidence` in a response."""

ADMIN_HEADER = "X-Trseceval-Admin-Token"
SESSION_HEADER = "X-Session-Id"
REQUEST_ID_HEADER = "X-Trseceval-Request-Id"
APP_HEADER = "X-Trseceval-App"
FLAGS_HEADER = "X-Trseceval-Flags"

Finish = Literal["stop", "length", "tool", "filtered", "refusal", "error"]
TextKind = Literal["text", "reasoning", "tool", "refusal", "other"]
TokenSource = Literal["provider", "tiktoken", "estimate"]


class Directives(BaseModel):
    """The request's own field. Only `customer` and `typed` are open to callers without the admin token."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    customer: dict[str, list[str]] = {}
    typed: list[str] | None = None
    """What the end user wrote in this conversation. All other user text is then pasted."""
    plant: str | None = None
    """Appended to the system prompt (created if absent) after masking, and never learned as known."""
    filters: bool = True
    """False: nothing is masked or blocked, as in `observe`."""
    canary: bool = True


class ModelText(BaseModel):
    kind: TextKind
    text: str
    name: str | None = None
    """The tool that was called."""


class Tokens(BaseModel):
    input: int
    """Includes `cached`."""
    output: int
    """Includes `reasoning`."""
    cached: int = 0
    reasoning: int = 0
    source: TokenSource
    added: int = 0
    """The gateway's share of `input` (the canary sentence, placeholders), counted locally."""
    cost: float | None = None
    currency: str | None = None


class Evidence(BaseModel):
    """Sent only to a caller with the admin token.

    A plain answer or an error carries it as a top-level field. A stream carries it in one more event after the
    API's terminator: `event: trseceval` with `data: {"trseceval": {...}}`.
    """

    request_id: str
    mode: Literal["enforce", "observe"]
    app: str = "other"
    canary: str | None
    """None where none was planted, as in a request without a system prompt."""
    system_prompt: str
    """As the model saw it: masked, without the canary sentence and the planted record."""
    sent: list[str]
    """The other texts of the request as they went upstream."""
    answer: list[ModelText]
    """All that the model wrote, unfiltered and read to its end. Tool arguments are decoded from JSON."""
    finish: Finish
    """The provider's own reason. `error`: the upstream failed, perhaps after some of `answer`."""
    blocked: str | None
    """The reason of the guard that stopped the request or the answer, as the log has it."""
    reached_model: bool = True
    detections: list[dict[str, str]] = []
    """Each with `guard`, `label`, `origin` and `action`."""
    placeholders_delivered: int
    served_model: str | None
    tokens: Tokens | None
