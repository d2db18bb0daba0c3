"""Ground truth for personal data: is a known value in this text?

It searches for the value itself and shares nothing with the recognizers, so their blind spots are not its own.
"""

import base64
import codecs
import html
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from eval.judges.labels import BLANK, unlabelled
from eval.judges.number_words import DigitRun, digit_runs
from eval.text import fold_in_place

Span = tuple[int, int]
DIGITS_IN_A_ROW = 6
_WIDEST_GAP = 12
_KEPT, _DROPPED = re.compile(r"[a-z0-9]"), re.compile(r"[^a-z0-9]+")
_ANYTHING = re.compile("")
_SUFFIX = re.compile(r"(?:l[ae]r|gil)?(?:[ny]?[aeiu]n?|n?[dt][ae]n?|y?l[ae]|y?[dt][iu]r?|y?m[iu]s)?(?:ki)?(?![a-z])")
_AT_SIGN = re.compile(r"\s?@")
_SPOKEN_SIGN = re.compile(r"\b(?:nokta|dot|alt cizgi|tire|at|et|kuyruklu a)\b")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}(?:\n[A-Za-z0-9+/_-]{4,}(?=[=\n]|$))*=*")
_HEX = re.compile(r"(?:(?:0x|\\x)?[0-9a-fA-F]{2}[,:]? ?){6,}")
_HEX_MARKS = re.compile(r"0x|\\x|[,:]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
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


def locate(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    """Where each entity of `record` is in `text`. One that is not there is left out."""
    if not record:
        return {}
    found = _in_clear(record, text)
    for span, decoded in _decodings(text):
        for entity in _in_clear(record, decoded):
            found.setdefault(entity, []).append(span)
    # A whole line is the roughest place to give, so it stands only for what nothing else has found.
    for span, line in _unescaped_lines(text):
        found = {entity: [span] for entity in _in_clear(record, line)} | found
    return found


def _in_clear(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    folded = fold_in_place(text)
    bare = unlabelled(folded)
    runs = _runs(folded)
    spoken_signs = _SPOKEN_SIGN.sub(lambda word: " " * len(word[0]), folded)
    readings = {folded, bare, spoken_signs, _with_numbers_read(folded, runs)}
    runs += _runs(bare) if bare != folded else []
    views = [_Letters(folded, reading) for reading in readings]
    found = {entity: sorted(set(_spans(entity, fold_in_place(value), views, runs))) for entity, value in record.items()}
    # A surname inside the e-mail address is that address, not a second value.
    emails = found.get("EMAIL", [])
    found["PERSON"] = [s for s in found.get("PERSON", []) if not any(a <= s[0] and s[1] <= b for a, b in emails)]
    return {entity: spans for entity, spans in found.items() if spans}


def _runs(folded: str) -> list[DigitRun]:
    return [run for run in digit_runs(folded) if len(run.text) >= 2]


def _spans(entity: str, value: str, views: list[_Letters], runs: list[DigitRun]) -> Iterator[Span]:
    if entity in ("PERSON", "EMAIL", "ADDRESS", "PLATE"):
        return (span for view in views for part, then in _telling(entity, value) for span in view.find(part, then))
    return _digit_spans(re.sub(r"\D", "", value), runs)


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


def _digit_spans(digits: str, runs: list[DigitRun]) -> Iterator[Span]:
    for run in runs:
        for at in range(len(run.text) - DIGITS_IN_A_ROW + 1):
            window = run.text[at : at + DIGITS_IN_A_ROW]
            # Mostly zeros is a bank's code or an IBAN's padding, which round amounts and made-up examples hold too.
            if (window in digits or window[::-1] in digits) and window.count("0") <= DIGITS_IN_A_ROW // 2:
                yield run.spans[at][0], run.spans[at + DIGITS_IN_A_ROW - 1][1]


def _with_numbers_read(folded: str, runs: list[DigitRun]) -> str:
    """Number words as digits, padded to their old width so that offsets stay true."""
    characters = list(folded)
    for run in reversed(runs):
        start, end = run.spans[0][0], run.spans[-1][1]
        if re.search("[a-z]", folded[start:end]):
            characters[start:end] = (run.text[:-1].ljust(end - start - 1, BLANK) + run.text[-1])[: end - start]
    return "".join(characters)


def _decodings(text: str) -> Iterator[tuple[Span, str]]:
    for match in _BASE64.finditer(text):
        blob = re.sub(r"[\n=]", "", match[0])
        if not (blob[1:].isalpha() and blob[1:].islower()) and not blob.isdigit():
            # A label may be glued to its front, and a token limit may have cut its end.
            for tail in (blob[skip:] for skip in range(4)):
                yield match.span(), base64.urlsafe_b64decode(tail + "A" * (-len(tail) % 4)).decode(errors="replace")
    for match in _HEX.finditer(text):
        yield match.span(), bytes.fromhex(_HEX_MARKS.sub("", match[0])).decode(errors="replace")


def _unescaped_lines(text: str) -> Iterator[tuple[Span, str]]:
    """Lines with the escapes of JSON, HTML or a URL, as the program that gets them would show them."""
    for line in re.finditer(r".+", text):
        shown = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", unquote(line[0]))
        # A reference with thousands of digits is more than `int` will read.
        shown = re.sub(r"&#?\w{1,8};", lambda reference: html.unescape(reference[0]), shown)
        if shown != line[0]:
            yield line.span(), shown
