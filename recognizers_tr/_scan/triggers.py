"""Finds the few words that deserve a closer look, so that Python never visits the rest."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick

from recognizers_tr._scan.text import WORD, Text


class Triggers:
    """Whole words, and openings that any word may go on from."""

    __slots__ = ("_search",)

    def __init__(self, words: Iterable[str], openings: Iterable[str]) -> None:
        patterns = [f" {word} " for word in words] + [f" {opening}" for opening in openings]
        self._search = BytesAhoCorasick([pattern.encode() for pattern in patterns]).find_matches_as_indexes

    def spans(self, text: Text, start: int, stop: int) -> list[tuple[int, int]]:
        padded, spans = text.padded(start, stop), []
        # Overlapping, since neighbours share the space between them.
        for _, left, right in self._search(padded.encode("ascii", "replace"), True):
            if padded[right - 1] == " ":
                spans.append((start + left, start + right - 2))
            elif word := WORD.match(text.letters, start + left):
                spans.append(word.span())
        return spans
