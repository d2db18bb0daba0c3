"""The stage that judges a name by the identifiers around it."""

from collections import deque
from collections.abc import Callable

from recognizers_tr._scan.folding import PLACEHOLDER
from recognizers_tr._scan.text import Text
from recognizers_tr.entities import identifies
from recognizers_tr.finding import Match


class Neighbours:
    """Holds each match that `waits` until it is clear whether an identifier lies within `distance` of it.

    If one does, the name is personal. If none does, a doubtful name is dropped and a bare one stays bare.
    """

    __slots__ = ("_distance", "_identifier_end", "_text", "_waits", "queue")

    def __init__(self, text: Text, distance: int, waits: Callable[[Match], bool]) -> None:
        self._text = text
        self._distance = distance
        self._waits = waits
        self._identifier_end = -distance - 1
        self.queue: deque[Match] = deque()

    def advance(self, matches: list[Match], frontier: int) -> tuple[list[Match], int]:
        queue = self.queue
        queue.extend(matches)
        settled: list[Match] = []
        while queue:
            match = queue[0]
            if match.entity != "PERSON":
                self._identifier_end = match.end if identifies(match.entity) else self._identifier_end
            elif self._waits(match):
                if self._accompanied(match):
                    match.bare = match.doubtful = False
                elif frontier <= match.end + self._distance:
                    return settled, match.start
            if not queue.popleft().doubtful:
                settled.append(match)
        return settled, frontier

    def _accompanied(self, name: Match) -> bool:
        left, right = name.start - self._distance, name.end + self._distance
        base = self._text.base
        if self._identifier_end >= left or PLACEHOLDER in self._text.low[max(left - base, 0) : right - base]:
            return True
        for other in self.queue:
            if other.start > right:
                break
            if other.entity != "PERSON" and identifies(other.entity):
                return True
        return False
