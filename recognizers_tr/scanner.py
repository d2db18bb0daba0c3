"""The way in: a choice of entities and an allow list, applied to whole texts or to streams."""

from collections.abc import Iterable

from recognizers_tr._scan.rules import Recognizers
from recognizers_tr._scan.stream import Stream
from recognizers_tr.allow import AllowList
from recognizers_tr.entities import ENTITIES
from recognizers_tr.finding import Finding
from recognizers_tr.known import Known


class Scanner:
    """Keeps nothing of what it scans, so one can serve every request."""

    def __init__(self, entities: Iterable[str] = ENTITIES, allow: Iterable[str] = ()) -> None:
        chosen = frozenset(entities)
        if unknown := chosen.difference(ENTITIES):
            raise ValueError(f"unknown entity {', '.join(sorted(unknown))}; choose from {', '.join(ENTITIES)}")
        self._recognizers = Recognizers(chosen)
        self._allow = AllowList(allow)

    def find(self, text: str, known: Known | None = None, question: str = "") -> list[Finding]:
        return self.stream(known, question).finish(text)

    def stream(self, known: Known | None = None, question: str = "") -> Stream:
        """`known` is read as the stream goes, so leave it unchanged until the stream is closed.

        `question` is the message that the text replies to. It is a cue, as `Soyadınız?` is, and is not scanned.
        """
        return Stream(self._recognizers, self._allow, known, question)


_DEFAULT = Scanner()


def find(text: str) -> list[Finding]:
    """The personal data in `text`, in order and without overlaps."""
    return _DEFAULT.find(text)
