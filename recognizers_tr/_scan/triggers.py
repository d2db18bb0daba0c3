"""Finds the few words that deserve a closer look, so that Python never visits the rest."""

from collections.abc import Callable, Iterable

from ahocorasick_rs import BytesAhoCorasick, Implementation

from recognizers_tr._scan.text import WORD, Text


class Triggers:
    """Whole words, and openings that any word may go on from. An opening of several words gives its first."""

    __slots__ = ("_search", "_search_open")

    def __init__(self, words: Iterable[str], openings: Iterable[str]) -> None:
        patterns = {f" {word} " for word in words} | {f" {opening}" for opening in openings}
        # The rest of a phrase may not have arrived, so a stream looks at each of its first words.
        cut = {pattern[: pattern.find(" ", 1) + 1 or None] for pattern in patterns}
        self._search = _searcher(patterns, Implementation.DFA)
        self._search_open = self._search if cut == patterns else _searcher(cut, None)

    def spans(self, text: Text, start: int, stop: int) -> list[tuple[int, int]]:
        padded, spans = text.padded(start, stop), []
        search = self._search_open if text.open else self._search
        # Overlapping, since neighbours share the space between them.
        for _, left, right in search(padded.encode("ascii", "replace"), True):
            if padded[right - 1] == " ":
                spans.append((start + left, start + right - 2))
            elif word := WORD.match(text.letters, start + left):
                spans.append(word.span())
        return spans


def _searcher(patterns: set[str], kind: Implementation | None) -> Callable[[bytes, bool], list[tuple[int, int, int]]]:
    return BytesAhoCorasick([pattern.encode() for pattern in patterns], implementation=kind).find_matches_as_indexes
