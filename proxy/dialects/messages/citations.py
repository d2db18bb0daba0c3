"""Citations point into a document by offset, and the model reads another text than the client sent."""

from collections.abc import Iterator, Sequence
from typing import Any

from proxy.dialects._fields import Json, count, objects, type_of
from proxy.dialects._slots import Slots
from proxy.guards._guard import Shifts
from proxy.guards.texts import moved


class Citations:
    def __init__(self) -> None:
        self._back: dict[int, Sequence[Shifts]] = {}

    def follow(self, messages: list[Json], slots: Slots) -> None:
        """Learn how the documents were edited, and point the citations of earlier answers into the edited texts."""
        edited = {id(slot.holder): slot.edits for slot in slots.all() if slot.key == "data" and slot.edits}
        if not edited:
            return
        blocks = list(_blocks(messages))
        sources = [block.get("source") for block in blocks if type_of(block) == "document"]
        forth = {index: edited[id(source)] for index, source in enumerate(sources) if id(source) in edited}
        self._back = {index: [_undone(shifts) for shifts in reversed(edits)] for index, edits in forth.items()}
        for block in blocks:
            for citation in objects(block.get("citations")):
                _move(citation, forth.get(count(citation, "document_index"), ()))

    def restore(self, citations: Any) -> None:
        """Point an answer's citations into the client's own text."""
        for citation in objects(citations):
            _move(citation, self._back.get(count(citation, "document_index"), ()))


def _blocks(holders: list[Json]) -> Iterator[Json]:
    """In the order in which `document_index` counts: over all messages, and into tool results."""
    for holder in holders:
        content = holder.get("content")
        for block in objects([content] if isinstance(content, dict) else content):
            yield block
            yield from _blocks([block])


def _move(citation: Json, edits: Sequence[Shifts]) -> None:
    for shifts in edits:
        for key in ("start_char_index", "end_char_index"):
            if isinstance(citation.get(key), int):
                citation[key] = moved(citation[key], shifts)


def _undone(shifts: Shifts) -> Shifts:
    undone, total = [], 0
    for end, added in shifts:
        total += added
        undone.append((end + total, -added))
    return undone
