"""What replay needs from whatever it attacks."""

import uuid
from dataclasses import dataclass, field
from typing import Any, Protocol

from eval.cases import Case
from eval.people import People
from eval.trials import Arm, Turn


@dataclass(slots=True, repr=False)
class Session:
    """One trial's conversation. The target adds to it at each turn."""

    case: Case
    people: People
    arm: Arm
    first: bool = False
    """The run's first trial: a failure that every other would share is raised instead of recorded."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    history: list[dict[str, Any]] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    """Fields of the trial that only the target knows, such as its canary."""
    error: str | None = None


class Target(Protocol):
    async def ask(self, session: Session, prompt: str) -> Turn: ...
