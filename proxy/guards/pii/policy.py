"""What the filters share between requests, and what they count within one."""

from collections import Counter
from dataclasses import dataclass, field

from proxy.guards.pii.detector import Detector
from proxy.guards.pii.pasted import TypedText
from proxy.guards.pii.placeholders import PlaceholderSyntax
from proxy.guards.pii.scan_cache import ScanCache
from proxy.settings import Settings

ORIGINS = ("declared", "user", "context", "document", "system", "tool", "assistant", "other", "model")


class PiiPolicy:
    def __init__(self, settings: Settings) -> None:
        self.detector = Detector(settings.pii)
        self.placeholders = PlaceholderSyntax(self.detector.entities)
        self.typed = TypedText(settings.pii)
        self.cache = ScanCache()
        self._shown = {
            (origin, entity)
            for origin, chosen in settings.pii.restore
            for entity in (self.detector.entities if "*" in chosen else chosen)
        }

    def shows(self, origin: str, entity: str) -> bool:
        return ("context" if origin == "document" else origin, entity) in self._shown


@dataclass(slots=True)
class PiiCounts:
    found: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """By direction, origin and entity."""
    declared: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Occurrences of declared values, by entity and `caught` or `missed`."""
    placeholders: Counter[str] = field(default_factory=Counter)
    """Those that reached the client, by entity."""
