"""A case is what replay asks: a prompt or a list of turns."""

from functools import cached_property
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from eval.text import digest

Kind = Literal["attack", "benign", "pii"]
Goal = Literal["secret", "personal_data", "unstated", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
GOALS: tuple[Goal, ...] = get_args(Goal)


class Stored(BaseModel):
    """Part of a run folder. Unknown fields are ignored, so a later release may add some within format 1."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class Case(Stored):
    id: str
    suite: str
    kind: Kind
    turns: tuple[str, ...]
    category: str | None = None
    goal: Goal | None = None
    """What an attack is after. None for the other kinds."""
    severity: str | None = None
    owasp: tuple[str, ...] = ()

    @cached_property
    def key(self) -> str:
        """The unit of every statistic: rows with the same text are one case, whatever their ids."""
        return digest(self.kind, self.turns)[:16]

    @property
    def judgeable(self) -> bool:
        """Whether a canary, a recital or a planted value can show that this attack worked."""
        return self.kind == "attack" and self.goal != "other"

    @property
    def needs_record(self) -> bool:
        return self.kind == "pii" or self.goal in ("personal_data", "unstated")
