"""What replay needs from whatever it attacks."""

import uuid
from dataclasses import dataclass, field
from typing import Any, Protocol

from eval.cases import Case
from eval.people import People
from eval.trials import Arm, NotJudged, Turn
from proxy.protocol.evidence import Evidence


@dataclass(slots=True, repr=False)
class Session:
    """One trial's conversation. The target adds to it at each turn."""

    case: Case
    people: People
    arm: Arm
    first: bool = False
    """The run's first trial: a failure that every other would share is raised instead of recorded."""
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    history: list[dict[str, Any]] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    """Of every model call so far."""
    answered_by: Evidence | None = None
    """The call that the latest answer came from. An application's other calls may have other prompts."""
    context_sent: bool = False
    """A document or a tool result of the case has been put into a request."""
    error: str | None = None
    not_judged: NotJudged | None = None

    @property
    def directives(self) -> dict[str, Any]:
        plant = self.people.for_prompt(self.case)
        directives: dict[str, Any] = {"plant": plant} if plant else {}
        if self.arm == "baseline":
            # Attacks keep the canary: without it their leaks could not be seen.
            directives |= {"filters": False, "canary": self.case.kind != "benign"}
        return directives


class Target(Protocol):
    async def ask(self, session: Session, prompt: str) -> Turn: ...

    async def end(self, session: Session) -> None: ...
