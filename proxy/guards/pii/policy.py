"""What the filters share between requests, and what they count within one."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import cast

from proxy.guards.pii.detector import Detector
from proxy.guards.pii.entry import Entry
from proxy.guards.pii.json_layout import Marks
from proxy.guards.pii.partial import HIDDEN, partial_form
from proxy.guards.pii.pasted import TypedText
from proxy.guards.pii.placeholders import PlaceholderSyntax
from proxy.guards.pii.scans import ScanCache
from proxy.guards.pii.schemas import WideningCache
from proxy.settings import Settings
from proxy.settings.pii import Owner
from recognizers_tr import SECRETS
from recognizers_tr.allow import AllowList

ORIGINS = ("declared", "user", "context", "document", "system", "tool", "assistant", "other", "model")
NO_TOOL = "none"
_MOST_TOOL_LABELS = 50
_TOOL_NAME = re.compile(r"(?!.*\d{4})[A-Za-z_][\w.-]{0,63}", re.ASCII)


class PiiPolicy:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings.pii
        self.tools = settings.tools
        self.restores_all = settings.reader == "application"
        self.detector = Detector(settings.pii)
        self._allowed = AllowList(settings.pii.allow)
        self.placeholders = PlaceholderSyntax(self.detector.entities)
        self.typed = TypedText(settings.pii)
        self.cache = ScanCache()
        self.widening = WideningCache()
        self.marks = {name: _compiled(tool.fields) for name, tool in settings.tools.items() if tool.fields}
        self._tool_labels = {NO_TOOL, *settings.tools}
        self._most_tool_labels = len(self._tool_labels) + _MOST_TOOL_LABELS
        everything = [entity for entity in self.detector.entities if entity not in SECRETS]
        self._shown = {
            (origin, entity)
            for origin, chosen in settings.pii.restore
            for entity in (*chosen, *(everything if "*" in chosen else ()))
        }

    def shows(self, origin: str, entity: str) -> bool:
        return ("context" if origin == "document" else origin, entity) in self._shown

    def is_allowed(self, entity: str, value: str) -> bool:
        return bool(self._allowed) and self._allowed.covers(entity, value)

    def partial_form(self, entry: Entry) -> str:
        return HIDDEN if self.settings.others == "hidden" else partial_form(entry.entity, entry.value)

    def tool_name(self, name: str) -> str:
        """For the log. The model chooses what a call is named."""
        return name if name in self.tools or _TOOL_NAME.fullmatch(name) else "other"

    def tool_label(self, name: str) -> str:
        name = self.tool_name(name)
        if len(self._tool_labels) < self._most_tool_labels:
            self._tool_labels.add(name)
        return name if name in self._tool_labels else "other"


def _compiled(fields: Mapping[str, Owner]) -> Marks:
    import jsonpath

    return [(cast(jsonpath.JSONPath, jsonpath.compile(path)), owner) for path, owner in fields.items()]


@dataclass(slots=True)
class PiiCounts:
    found: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """By direction, origin and entity."""
    unmasked: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Those of the request that go upstream as they are, by `counted` or `public` and entity."""
    declared: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Occurrences of declared values, by entity and `caught` or `missed`."""
    placeholders: Counter[str] = field(default_factory=Counter)
    """Those that could not be restored and were shown as hidden, by entity."""
    partial: Counter[Entry] = field(default_factory=Counter)
    """The values that the customer saw in part."""
