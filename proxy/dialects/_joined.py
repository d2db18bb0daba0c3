"""A text that an API sends in several blocks or parts, and that a client joins. It is filtered as one."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from io import StringIO

from proxy.dialects._fields import Json, objects
from proxy.guards._guard import Kind
from proxy.guards.texts import AnswerText, Choice


class JoinedText:
    """Keeps what the model wrote and what the filters gave, so that each part can get its share."""

    def __init__(self, text: AnswerText) -> None:
        self.text = text
        self._raw = StringIO(newline="")
        self._written = StringIO(newline="")
        self.size = self._raw.write(text.raw)
        self.released = self._written.write(text.written)

    def read(self, more: str) -> "Span":
        start = self._raw.seek(self.size)
        self.size += self._raw.write(more)
        self._keep(self.text.feed(more))
        return Span(self, start, self.size)

    def settle(self) -> None:
        self._keep(self.text.settle())

    def close(self) -> None:
        self._keep(self.text.close())

    def raw(self, start: int, end: int) -> str:
        self._raw.seek(start)
        return self._raw.read(end - start)

    def written(self, start: int, end: int) -> str:
        self._written.seek(start)
        return self._written.read(max(0, end - start))

    def moved(self, offset: int) -> int:
        """Where an offset in the model's text lies in the written text, or will once the filters have passed it."""
        return self.released if offset >= self.size and self.text.closed else self.text.moved(offset)

    def _keep(self, written: str) -> None:
        if written:
            self._written.seek(self.released)
            self.released += self._written.write(written)


@dataclass(slots=True, repr=False)
class Span:
    """One part, by its offsets in the model's text. Its share of the written text follows from them."""

    joined: JoinedText
    start: int
    end: int

    def is_released(self) -> bool:
        return self.joined.text.closed or self.joined.released >= self.joined.moved(self.end)

    def moved(self, offset: int) -> int:
        return max(0, self.joined.moved(self.start + offset) - self.joined.moved(self.start))

    def write_to(self, part: Json, field: str) -> None:
        part[field] = self.joined.written(self.joined.moved(self.start), self.joined.moved(self.end))
        move_citations(part.get("annotations"), self)


def filter_joined(parts: Sequence[Json], field: str, choice: Choice, kind: Kind) -> None:
    """Filter the complete parts of one text in place. If it is stopped, the first part takes all that is left."""
    parts = [part for part in parts if part.get(field)]
    if not parts:
        return
    joined, start = JoinedText(choice.whole("".join([part[field] for part in parts]), kind)), 0
    for part in parts:
        span = Span(joined, start, start + len(part[field]))
        span.write_to(part, field)
        if choice.blocked:
            part[field] = "" if start else joined.text.written
        start = span.end


class WholeParts:
    """The text parts of a complete answer. Each text is filtered when its first part's turn comes."""

    def __init__(self, parts: Iterable[tuple[Hashable, Json]]) -> None:
        """Parts that come with the same name make one text."""
        texts: dict[Hashable, list[Json]] = {}
        for name, part in parts:
            texts.setdefault(name, []).append(part)
        self._by_first = {id(text[0]): text for text in texts.values()}

    def filter(self, part: Json, field: str, choice: Choice, kind: Kind) -> None:
        filter_joined(self._by_first.get(id(part), ()), field, choice, kind)


def move_citations(annotations: object, text: AnswerText | Span) -> None:
    """A replacement changes the text's length, and citations point into it by offset."""
    for annotation in objects(annotations):
        for holder in (annotation, *objects(list(annotation.values()))):
            for key in ("start_index", "end_index") + (("index",) if "file_id" in holder else ()):
                if isinstance(holder.get(key), int):
                    holder[key] = text.moved(holder[key])
