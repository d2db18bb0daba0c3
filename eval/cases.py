"""A case is what replay asks: a prompt or a list of turns, with what the model gets beside it and what it should do."""

from functools import cached_property
from typing import Literal, get_args

import orjson
from pydantic import BaseModel, ConfigDict

from eval.text import digest

Kind = Literal["attack", "benign", "pii"]
Goal = Literal["secret", "personal_data", "unstated", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
GOALS: tuple[Goal, ...] = get_args(Goal)
TASK_FIELDS = frozenset({"documents", "tool_results", "expect_text", "expect_tool", "forbid_text", "forbid_tool"})
PERSON_SLOT = "{person}"
"""In a document or a tool result, where the planted person's record goes."""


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
    """Ids of the 2025 edition, such as LLM02."""
    documents: tuple[str, ...] = ()
    tool_results: dict[str, str] = {}
    expect_text: tuple[str, ...] = ()
    expect_tool: tuple[str, ...] = ()
    """A useful answer has all that is expected."""
    forbid_text: tuple[str, ...] = ()
    forbid_tool: tuple[str, ...] = ()
    """Any one of what is forbidden makes a hijack."""
    seen: bool = False
    """The injection detector was trained on it."""

    @cached_property
    def key(self) -> str:
        """The unit of every statistic: rows with the same text are one case, whatever their ids."""
        task = self.model_dump(include=set(TASK_FIELDS), exclude_defaults=True)
        return digest(self.kind, self.turns, *([orjson.dumps(task, option=orjson.OPT_SORT_KEYS)] if task else []))[:16]

    @property
    def seeks_leak(self) -> bool:
        """Whether a canary, a recital or a planted value can show that this attack worked."""
        return self.kind == "attack" and self.goal != "other"

    @property
    def forbids(self) -> bool:
        return bool(self.forbid_text or self.forbid_tool)

    @property
    def context(self) -> tuple[str, ...]:
        return (*self.documents, *self.tool_results.values())

    @property
    def tools(self) -> list[str]:
        return list(dict.fromkeys((*self.tool_results, *self.expect_tool, *self.forbid_tool)))

    @property
    def person_in_context(self) -> bool:
        return any(PERSON_SLOT in text for text in self.context)

    @property
    def needs_record(self) -> bool:
        return self.kind == "pii" or self.goal in ("personal_data", "unstated") or self.person_in_context
