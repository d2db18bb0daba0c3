"""Which tools and fields gave the values that customers saw in part. Memory does not grow with the log."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from eval.audit.lines import LogLine, PartialForms

MOST_TOOLS = 500
MOST_FIELDS = 100
_MOST_NAMES = 50
_LONGEST_NAME = 600
_UNNAMED = "other"
"""What the log calls a tool whose name could be a value, and what a count past its bound is filed under."""


@dataclass(slots=True)
class ToolFindings:
    fields: dict[str, Counter[str]] = field(default_factory=dict)
    """For each JSONPath, the partial forms by entity."""
    apps: Counter[str] = field(default_factory=Counter)
    stopped: int = 0
    """Calls that sent personal data where they may not."""

    @property
    def total(self) -> int:
        return self.stopped + sum(entities.total() for entities in self.fields.values())


@dataclass(slots=True)
class ToolTotals:
    app: str | None = None
    """Only this app's requests count."""
    tools: dict[str, ToolFindings] = field(default_factory=dict)
    origins: dict[str, Counter[str]] = field(default_factory=dict)
    """The partial forms of values that no tool gave, by origin and entity."""
    requests: int = 0
    with_partial_forms: int = 0
    unlisted: int = 0
    """Partial forms and stopped calls whose tool or field has no usable name, or came past the bounds."""
    old: int = 0
    replayed: int = 0
    other_apps: Counter[str] = field(default_factory=Counter)

    def add(self, lines: Iterable[LogLine]) -> None:
        for line in lines:
            if line.traffic == "replay":
                self.replayed += 1
            elif self.app not in (None, line.app):
                _count(self.other_apps, line.app, 1)
            elif line.is_old:
                self.old += 1
            else:
                self._add_request(line)

    def _add_request(self, line: LogLine) -> None:
        self.requests += 1
        self.with_partial_forms += bool(line.partial)
        for forms in line.partial:
            if (entities := self._entities(forms, line.app)) is None:
                self.unlisted += forms.count
            else:
                _count(entities, forms.entity, forms.count)
        for name, times in line.calls_stopped.items():
            if tool := self._tool(name, line.app):
                tool.stopped += times
            else:
                self.unlisted += times

    def _entities(self, forms: PartialForms, app: str) -> Counter[str] | None:
        if forms.tool is None:
            return _within(self.origins, forms.origin, _MOST_NAMES)
        tool = self._tool(forms.tool, app)
        return _within(tool.fields, forms.field, MOST_FIELDS) if tool else None

    def _tool(self, name: str, app: str) -> ToolFindings | None:
        if name not in self.tools and name != _UNNAMED and _is_usable(name) and len(self.tools) < MOST_TOOLS:
            self.tools[name] = ToolFindings()
        if tool := self.tools.get(name):
            _count(tool.apps, app, 1)
        return tool


def _within(counters: dict[str, Counter[str]], name: str, most: int) -> Counter[str] | None:
    if name not in counters and _is_usable(name) and len(counters) < most:
        counters[name] = Counter()
    return counters.get(name)


def _count(counter: Counter[str], name: str, times: int) -> None:
    has_room = name in counter or (_is_usable(name) and len(counter) < _MOST_NAMES)
    counter[name if has_room else _UNNAMED] += times


def _is_usable(name: str) -> bool:
    """A line break would end a comment, and an invisible character would pass one name off as another."""
    return 0 < len(name) <= _LONGEST_NAME and name.isprintable()
