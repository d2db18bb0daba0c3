"""What an upstream's answers have shown of it. Behind a router, that differs from model to model."""

from typing import Literal

Trait = Literal["refuses_usage", "takes_blocks", "refuses_blocks", "has_breakpoints"]
_MOST = 1024


class UpstreamTraits:
    def __init__(self) -> None:
        self._known: dict[tuple[Trait, object], None] = {}

    def has(self, trait: Trait, subject: object) -> bool:
        return (trait, subject) in self._known

    def learn(self, trait: Trait, subject: object) -> None:
        """Only from a request that succeeded. An error may only have quoted a user's words."""
        self._known[trait, subject] = None
        if len(self._known) > _MOST:
            del self._known[next(iter(self._known))]
