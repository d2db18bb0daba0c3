"""One application behind the gateway. It never changes: a reload makes new ones."""

from dataclasses import dataclass
from typing import Self

from proxy.guards._guard import GuardSetup
from proxy.guards.registry import GUARDS
from proxy.settings import Settings


@dataclass(frozen=True, slots=True)
class App:
    name: str
    settings: Settings
    """The top level's, with the app's own laid over them."""
    guards: tuple[GuardSetup, ...]
    slow: bool

    @classmethod
    def of(cls, name: str, settings: Settings) -> Self:
        guards = tuple(filter(None, (guard.for_app(settings) for guard in GUARDS)))
        return cls(name, settings, guards, slow=any(guard.slow for guard in guards))
