"""Carrying out a scanner's edits on one text of an answer."""

from collections.abc import Callable

from proxy.guards._guard import Stop
from proxy.guards.links.scanner import LinkScanner
from proxy.guards.links.tags import UrlRules
from proxy.guards.text.json_escapes import Escapes
from proxy.guards.texts import moved


class _Reading:
    """The text as it is written, or with its JSON escapes decoded."""

    def __init__(self, rules: UrlRules, notice: str, removed: Callable[[str], None], escapes: Escapes | None) -> None:
        self.shifts: list[tuple[int, int]] = []
        self._scanner = LinkScanner(rules, is_decoded=escapes is not None)
        self._notice = notice
        self._removed = removed
        self._escapes = escapes
        self._read = 0
        self._last = ""

    def feed(self, source: str, *, final: bool) -> str:
        more = self._escapes.decode(source, final=final) if self._escapes else source
        text, edits = self._scanner.feed(more, final=final)
        if not edits:
            self._last = text[-1:] or self._last
            return self._take(text)
        written, done = [], 0
        for start, end, label in edits:
            written.append(self._take(text[done:start]))
            old = self._take(text[start:end])
            previous = text[start - 1] if start else self._last
            new = " " * (previous in ("]", ":")) + self._notice if old else " "
            written.append(new)
            self.shifts.append((self._read, len(new) - len(old)))
            if label:
                self._removed(label)
            done = end
        self._last = text[-1:] or self._last
        return "".join(written) + self._take(text[done:])

    def skip(self, blank: str) -> None:
        self._read += len(blank)

    def _take(self, piece: str) -> str:
        source = self._escapes.source(piece) if self._escapes else piece
        self._read += len(source)
        return source


class LinkRemover:
    """A client may render JSON as it stands, or each string once it has decoded it. So JSON is read both ways."""

    def __init__(self, rules: UrlRules, notice: str, removed: Callable[[str], None]) -> None:
        self.stopped: Stop | None = None
        self._as_written = _Reading(rules, notice, removed, None)
        self._decoded = _Reading(rules, notice, removed, Escapes())
        self._may_be_json: bool | None = None

    @property
    def shifts(self) -> list[tuple[int, int]]:
        first = self._as_written.shifts
        back = [(moved(end, first), -added) for end, added in first]
        return sorted(first + [(moved(end, back), added) for end, added in self._decoded.shifts])

    def feed(self, text: str, *, final: bool) -> str:
        text = self._as_written.feed(text, final=final)
        if self._may_be_json is None:
            if not (opening := text.lstrip()):
                self._decoded.skip(text)
                return text
            self._may_be_json = opening[0] in '{[`"'
        return self._decoded.feed(text, final=final) if self._may_be_json else text


class SignedLinks:
    """Signed reasoning cannot be edited, so an image that would go from any other text stops the answer."""

    def __init__(self, rules: UrlRules, removed: Callable[[str], None]) -> None:
        self.stopped: Stop | None = None
        self.shifts: list[tuple[int, int]] = []
        self._scanner = LinkScanner(rules)
        self._removed = removed

    def feed(self, text: str, *, final: bool) -> str:
        if self.stopped:
            return ""
        text, edits = self._scanner.feed(text, final=final)
        for edit in edits:
            if edit.label == "image":
                self.stopped = Stop("image")
                self._removed(edit.label)
                return text[: edit.start]
        return text
