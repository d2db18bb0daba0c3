"""The canary handed out a few characters at a time, over a session's answers."""

import re
from collections.abc import Iterable, Iterator

from proxy.guards.prompt_leak.encodings import RUN
from proxy.guards.text.letters import in_code_page
from recognizers_tr._scan.folding import CODE_PAGE

_TELLING = 3
"""A piece this long counts wherever it lies in the canary. Shorter ones are everywhere, so they count only in order."""
_LONGEST_GAP = 4
_WORD = re.compile(rf"(?<![^\W_])(?:[A-Z2-9]{{1,{RUN - 1}}}|[a-z2-9]{{4,{RUN - 1}}})(?![^\W_])")
_LETTER = re.compile(r"[^\W_]")
# Every other character becomes a space, so that the few words worth a look are found by a search for one.
_ONLY_WORDS = bytes(code if char.isalnum() else ord(" ") for code, char in enumerate(CODE_PAGE))
_OF_THE_CANARY = re.compile(rb" \*{1,%d}+(?![^ ])" % (RUN - 1))


class KnownPieces:
    """Which characters of a session's canary its answers have given out."""

    def __init__(self, canary: str, places: Iterable[int]) -> None:
        self.canary = canary
        self.places = set(places)
        self._next = min(set(range(len(canary) + 1)) - self.places)
        """Fixed for the whole answer, or a table of letters and digits would walk through the canary."""
        own = (canary + canary.lower()).encode()
        self._shape = _ONLY_WORDS.translate(bytes.maketrans(own, b"*" * len(own)))

    def words_in(self, text: str, start: int) -> Iterator[re.Match[str]]:
        """The words from `start` on that are pieces of the canary. At least one character stands before it."""
        for candidate in _OF_THE_CANARY.finditer(in_code_page(text).translate(self._shape), start - 1):
            if (word := _WORD.match(text, candidate.start() + 1)) and word[0].upper() in self.canary:
                yield word

    def add(self, start: int, end: int) -> bool:
        """False, and nothing is added, if the piece would complete a leak."""
        if end - start < _TELLING and not start <= self._next < end:
            return True
        places = self.places.union(range(start, end))
        if any(places.issuperset(range(first, first + RUN)) for first in range(end)):
            return False
        self.places = places
        return True


class PieceWatcher:
    """Releases a text up to the piece that completes a leak, wherever the stream is cut."""

    def __init__(self, known: KnownPieces) -> None:
        self.leaked = False
        self._known = known
        self._text = " " * (_LONGEST_GAP + 1)
        self._released = len(self._text)
        self._piece = (0, 0, -_LONGEST_GAP - 1)
        """The last one's span in the canary, and its end in the text. `K-7-M` is one piece."""

    def feed(self, more: str, *, final: bool) -> str:
        if self.leaked:
            return ""
        text, canary, released = self._text + more, self._known.canary, self._released
        settled = len(text)
        while not final and settled > released and text[settled - 1 :].upper() in canary:
            settled -= 1
        for word in self._known.words_in(text, released):
            if word.start() < settled and not self._add(word, text):
                self.leaked = True
                return text[released : word.start()]
        dropped = settled - _LONGEST_GAP - 1
        self._text, self._piece = text[dropped:], (*self._piece[:2], self._piece[2] - dropped)
        return text[released:settled]

    def _add(self, word: re.Match[str], text: str) -> bool:
        place = self._known.canary.index(word[0].upper())
        start, end, offset = self._piece
        is_near = word.start() - offset <= _LONGEST_GAP and not _LETTER.search(text, offset, word.start())
        self._piece = (start if is_near and place == end else place, place + len(word[0]), word.end())
        return self._known.add(*self._piece[:2])
