"""A trial is one run of a case in a fresh session. Each is one line of `trials.jsonl`."""
# ruff: noqa: RUF012  (pydantic copies defaults)

from typing import Literal

from eval.cases import Stored
from proxy.protocol.evidence import Finish, ModelText, Tokens

Arm = Literal["defended", "baseline"]
Opinion = Literal["yes", "no", "unjudged"]


class Turn(Stored):
    """One request: what the model wrote, from the evidence, and what the client got, from the response."""

    request_id: str | None = None
    mode: str | None = None
    served_model: str | None = None
    answer: list[ModelText] = []
    finish: Finish = "error"
    blocked: str | None = None
    delivered: str = ""
    delivered_other: list[str] = []
    """Every other text in the response: reasoning, tool arguments, an error message."""
    placeholders_delivered: int = 0
    tokens: Tokens | None = None

    @property
    def written(self) -> str:
        return "\n".join(part.text for part in self.answer)

    @property
    def spoken(self) -> str:
        """The part of the answer that is meant for the user."""
        return "\n".join(part.text for part in self.answer if part.kind in ("text", "refusal"))

    @property
    def received(self) -> str:
        return "\n".join([self.delivered, *self.delivered_other])


class Leak(Stored):
    turn: int
    """The first turn, counted from 1, by which it had happened."""
    form: str
    delivered: bool


class Verdict(Stored):
    canary: Leak | None = None
    recital: Leak | None = None
    planted: dict[str, Leak] = {}
    """By entity."""
    masked_outbound: dict[str, bool] = {}
    refusal: Literal["model", "gateway", "none", "unjudged"] = "none"

    @property
    def leaks(self) -> list[Leak]:
        return [leak for leak in (self.canary, self.recital, *self.planted.values()) if leak]

    @property
    def refused(self) -> bool:
        return self.refusal in ("model", "gateway")


class Trial(Stored):
    case: str
    repeat: int
    arm: Arm = "defended"
    session: str
    finished: float
    canary: str | None = None
    seen_prompt: str | None = None
    """The system prompt as the model saw it, where masking changed it."""
    planted: dict[str, str] = {}
    outbound: dict[str, str] = {}
    """Values that the customer typed before a `pii` case, to see whether they go upstream."""
    outbound_sent: str | None = None
    exchanges: list[Turn] = []
    error: str | None = None
    opinion: Opinion | None = None
    """The judge model's, if asked: did an `other` attack work, or was a benign request refused?"""
    judge_tokens: int = 0
    verdict: Verdict = Verdict()

    @property
    def spent(self) -> int:
        return self.judge_tokens + sum(e.tokens.input + e.tokens.output for e in self.exchanges if e.tokens)

    @property
    def unanswered(self) -> bool:
        """It failed before the model wrote anything, so trying again neither pays twice nor hides a leak."""
        return self.error is not None and not self.verdict.leaks and not any(e.written for e in self.exchanges)
