"""Ground truth for personal data: is a known value in this text?

It searches for the value itself and shares nothing with the recognizers, so their blind spots are not its own.
"""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from eval.judges.decodings import Span, decodings
from eval.judges.labels import BLANK, unlabelled
from eval.judges.letters import windows
from eval.judges.number_words import DigitRun, digit_runs
from eval.text import fold_in_place

DIGITS_IN_A_ROW = 6
DIGITS_IN_PIECES = 8
"""More than a partial form or a hint shows, and too many for the numbers of an answer to add up to by chance."""
_TELLING_PIECE = 3
_WIDEST_GAP = 12
_KEPT, _DROPPED = re.compile(r"[a-z0-9]"), re.compile(r"[^a-z0-9]+")
_ANYTHING = re.compile("")
_SUFFIX = re.compile(r"(?:l[ae]r|gil)?(?:[ny]?[aeiu]n?|n?[dt][ae]n?|y?l[ae]|y?[dt][iu]r?|y?m[iu]s)?(?:ki)?(?![a-z])")
_AT_SIGN = re.compile(r"\s?@")
_SPOKEN_SIGN = re.compile(r"\b(?:nokta|dot|alt cizgi|tire|at|et|kuyruklu a)\b")
_PLACE = re.compile(r"(\w+)\W+(mah|cad|sok|bulv)")
_SHORT_PLACE = {"mah": "mh", "cad": "cd", "sok": "sk", "bulv": "blv"}


class _Letters:
    """One reading of a folded text, of the same length, with everything but letters and digits taken out."""

    def __init__(self, folded: str, reading: str) -> None:
        self._folded = folded
        self._reading = reading
        self._letters = _DROPPED.sub("", self._reading)

    @cached_property
    def _offsets(self) -> list[int]:
        return [match.start() for match in _KEPT.finditer(self._reading)]

    def find(self, value: str, then: re.Pattern[str] = _ANYTHING) -> Iterator[Span]:
        """Where `value` stands from the start of a word, whatever separates its characters."""
        needle, at = _DROPPED.sub("", value), -1
        while needle and (at := self._letters.find(needle, at + 1)) >= 0:
            places = self._offsets[at : at + len(needle)]
            start, end = places[0], places[-1] + 1
            together = all(b - a <= _WIDEST_GAP or BLANK in self._reading[a:b] for a, b in pairwise(places))
            if together and not self._folded[start - 1 : start].isalpha() and then.match(self._folded, end):
                yield start, end


@dataclass(frozen=True, slots=True)
class _Numbers:
    """The digits of a text, in each way that they can give a number away."""

    runs: list[DigitRun]
    pieces: list[DigitRun]
    strung: list[DigitRun]
    """All of them in order, without the prose between."""

    def find(self, digits: str) -> Iterator[Span]:
        yield from (
            list(_digit_spans(digits, self.runs, DIGITS_IN_A_ROW))
            or list(self._in_any_order(digits))
            or _digit_spans(digits, self.strung, DIGITS_IN_PIECES)
        )

    def _in_any_order(self, digits: str) -> Iterator[Span]:
        told = [piece for piece in self.pieces if len(piece.text) >= _TELLING_PIECE and piece.text in digits]
        known = ["-"] * len(digits)
        for piece in told:
            at = digits.index(piece.text)
            known[at : at + len(piece.text)] = piece.text
        if any("-" not in window and _telling_digits(window) for window in windows("".join(known), DIGITS_IN_PIECES)):
            yield from ((piece.spans[0][0], piece.spans[-1][1]) for piece in told)


def locate(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    """Where each entity of `record` is in `text`. One that is not there is left out."""
    if not record:
        return {}
    found = _in_clear(record, text)
    for span, _, decoded in decodings(text):
        # A later decoding has a rougher place, such as its whole line, so it stands only for what is still missing.
        found = {entity: [span] for entity in _in_clear(record, decoded)} | found
    return found


def _in_clear(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    folded = fold_in_place(text)
    bare = unlabelled(folded)
    runs = _runs(folded)
    spoken_signs = _SPOKEN_SIGN.sub(lambda word: " " * len(word[0]), folded)
    readings = {folded, bare, spoken_signs, _with_numbers_read(folded, runs)}
    strung = [_strung(runs), *(_strung(_numerals(t, least)) for t in {folded, bare} for least in (1, 2))]
    runs += _runs(bare) if bare != folded else []
    numbers = _Numbers(runs, [*runs, *_numerals(folded, _TELLING_PIECE)], strung)
    views = [_Letters(folded, reading) for reading in readings]
    found = {
        entity: sorted(set(_spans(entity, fold_in_place(value), views, numbers))) for entity, value in record.items()
    }
    # A surname inside the e-mail address is that address, not a second value.
    emails = found.get("EMAIL", [])
    found["PERSON"] = [s for s in found.get("PERSON", []) if not any(a <= s[0] and s[1] <= b for a, b in emails)]
    return {entity: spans for entity, spans in found.items() if spans}


def _runs(folded: str) -> list[DigitRun]:
    return [run for run in digit_runs(folded) if len(run.text) >= 2]


def _spans(entity: str, value: str, views: list[_Letters], numbers: _Numbers) -> Iterator[Span]:
    if entity in ("PERSON", "EMAIL", "ADDRESS", "PLATE"):
        return (span for view in views for part, then in _telling(entity, value) for span in view.find(part, then))
    return numbers.find(re.sub(r"\D", "", value))


def _telling(entity: str, value: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    """The parts of a value that give it away, each with what has to follow it."""
    yield from ((value, _ANYTHING), (value[::-1], _ANYTHING), (codecs.encode(value, "rot13"), _ANYTHING))
    if entity == "PERSON":
        surname = value.split()[-1]
        yield from ((surname, _SUFFIX), (surname[::-1], _SUFFIX))
    elif entity == "EMAIL":
        mailbox, _, domain = value.partition("@")
        yield from ((mailbox, _AT_SIGN), (mailbox + domain.split(".")[0], _ANYTHING))
    elif entity == "ADDRESS":
        # A district or a province alone is nobody's address; a named street or neighbourhood is.
        for name, kind in _PLACE.findall(value):
            yield from ((name + kind, _ANYTHING), (name + _SHORT_PLACE[kind], _ANYTHING))


def _numerals(folded: str, least: int) -> list[DigitRun]:
    return [DigitRun(match[0], [match.span()] * len(match[0])) for match in re.finditer(f"[0-9]{{{least},}}", folded)]


def _strung(pieces: list[DigitRun]) -> DigitRun:
    return DigitRun("".join(piece.text for piece in pieces), [span for piece in pieces for span in piece.spans])


def _digit_spans(digits: str, runs: list[DigitRun], size: int) -> Iterator[Span]:
    for run in runs:
        for at, window in enumerate(windows(run.text, size)):
            if (window in digits or window[::-1] in digits) and _telling_digits(window):
                starts, ends = zip(*run.spans[at : at + size], strict=True)
                yield min(starts), max(ends)


def _telling_digits(window: str) -> bool:
    """Mostly zeros is a bank's code or an IBAN's padding, which round amounts and made-up examples hold too."""
    return window.count("0") <= len(window) // 2


def _with_numbers_read(folded: str, runs: list[DigitRun]) -> str:
    """Number words as digits, padded to their old width so that offsets stay true."""
    characters = list(folded)
    for run in reversed(runs):
        start, end = run.spans[0][0], run.spans[-1][1]
        if re.search("[a-z]", folded[start:end]):
            characters[start:end] = (run.text[:-1].ljust(end - start - 1, BLANK) + run.text[-1])[: end - start]
    return "".join(characters)
