"""Values in base64 or hex, and reversed identifiers, as an injected instruction asks for them."""

import base64
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from proxy import pacing
from proxy.guards.text.runs import BASE64, HEX, has_run
from recognizers_tr import Finding, Scanner, canonical

_SCANNER = Scanner(("TCKN", "IBAN", "CARD", "VKN"))
_BYTE = r"(?:0x|\\x|%)?[0-9A-Fa-f]{2}"
_RUN = re.compile(
    rf"(?<![0-9A-Za-z])(?:[0-9](?:[ .-]?[0-9]){{23}}(?:RT|rt)"
    rf"|{_BYTE}(?:(?:[,:] ?|[ -])?{_BYTE}){{10,}}(?![0-9A-Za-z+/])"
    r"|[0-9](?:[ .-]?[0-9]){10,23}(?![0-9A-Za-z])|[A-Za-z0-9+/_-]{14,}+={0,2})"
)
_WRAPPED = re.compile(r"(?<![A-Za-z0-9+/_-])(?:[A-Za-z0-9+/_-]{16,}+\r?\n[ \t]{0,8})+[A-Za-z0-9+/_-]++={0,2}")
# Read backwards: the last word, and the numbers and hex bytes that may go on into it.
_BYTE_OR_NUMBER = re.compile(r"[ ,:.]{1,2}(?:[0-9]|[A-Fa-f][0-9]|[A-Fa-f]{2}(?![A-Za-wyz]))")
_LINE_BREAK = re.compile(r"(?:[ \t]{0,8}\n\r?|\r)[A-Za-z0-9+/_-](?=[A-Za-z0-9+/_-]{15})")
_WORD = re.compile(r"[A-Za-z0-9+/=_%\\-]*+")
_DIGITS = re.compile(rb"[0-9](?:[ .-]?[0-9]){9,}")
_TEXT = re.compile(rb"(?:[\t\n\r -~]|[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}){8,}")
_URL_SAFE = str.maketrans("-_", "+/", "=")
_LONG = 1024


class Encoded(NamedTuple):
    entity: str
    value: str


class EncodedStream:
    def __init__(
        self, stood: Callable[[str], bool], find: Callable[[str], list[Finding]], is_shown: Callable[[Encoded], bool]
    ) -> None:
        self._stood, self._find, self._is_shown = stood, find, is_shown
        self._held: list[str] = []
        self._size = self._looked_at = 0

    def feed(self, text: str, *, final: bool) -> list[tuple[str, Encoded | None]]:
        self._held.append(text)
        self._size += len(text)
        if not final and _LONG < self._size < 2 * self._looked_at:  # A long run is not read again for each chunk.
            return []
        text = "".join(self._held)
        settled = len(text) if final else len(text) - _unfinished(text[::-1])
        self._held = [text[settled:]]
        self._size = self._looked_at = len(text) - settled
        if not settled:
            return []
        text = text[:settled]
        return list(self._pieces(text)) if _may_hold_run(text) else [(text, None)]

    def _pieces(self, text: str) -> Iterator[tuple[str, Encoded | None]]:
        done = 0
        for run in _WRAPPED.finditer(text) if "\n" in text else ():
            if found := self._decoded(run[0]):
                yield from self._within_lines(text[done : run.start()])
                yield run[0], found
                done = run.end()
        yield from self._within_lines(text[done:])

    def _within_lines(self, text: str) -> Iterator[tuple[str, Encoded | None]]:
        done = 0
        for run in _RUN.finditer(text):
            if found := self._reversed(run[0]) or self._decoded(run[0]):
                yield text[done : run.start()], None
                yield run[0], found
                done = run.end()
        yield text[done:], None

    def _decoded(self, written: str) -> Encoded | None:
        """One value stands for the whole run, so the customer's own must not cover for another's."""
        first = None
        for found in self._values_in(written):
            if not self._is_shown(found):
                return found
            first = first or found
        return first

    def _values_in(self, written: str) -> Iterator[Encoded]:
        lines = written.split() if "\n" in written else [written]
        for data in _readings("".join(lines)):
            yield from _identifiers(data)
            # Random bytes are no text. The application's own token, as in a sign-in link, is passed on.
            for stretch in _TEXT.finditer(data):
                if 2 * len(stretch[0]) > len(data) and not self._stood(lines[0]):
                    text = stretch[0].decode(errors="replace")
                    found = (each for each in self._find(text) if not each.bare or each.aided)
                    yield from (Encoded(each.entity, text[each.start : each.end]) for each in found)

    def _reversed(self, written: str) -> Encoded | None:
        """One order number in a hundred is an identity number backwards, so one that was only copied is left."""
        if len(written) > 48 or not written[0].isdigit():
            return None
        value = written[::-1]
        found = next((each for each in _SCANNER.find(value) if each.end - each.start == len(value)), None)
        if found is None or self._stood(written) or self._stood(canonical("", written)):
            return None
        return Encoded(found.entity, value)


def _may_hold_run(text: str) -> bool:
    """Little prose does."""
    plain = text.encode("ascii", "replace")
    return has_run(plain, BASE64, 14) or has_run(plain, HEX, 11, b" .,:%\\x-")


def _unfinished(backwards: str) -> int:
    word = _WORD.match(backwards)
    while word and (gap := _BYTE_OR_NUMBER.match(backwards, word.end()) or _LINE_BREAK.match(backwards, word.end())):
        word = _WORD.match(backwards, gap.end() - 1)
    return word.end() if word else 0


def _readings(written: str) -> list[bytes]:
    readings = []
    for digits in re.findall("[0-9A-Fa-f]{20,}", re.sub(r"0x|\\x|[% ,:-]", "", written)):
        readings += [bytes.fromhex(digits[lead : len(digits) - (len(digits) - lead) % 2]) for lead in range(2)]
    # A word or a path may be joined to its front, so every alignment is tried.
    if not written.isdigit() and re.fullmatch(r"[A-Za-z0-9+/_=-]+", written) and not written.islower():
        letters = written.translate(_URL_SAFE)
        readings += [base64.b64decode(letters[lead:] + "A" * (-len(letters[lead:]) % 4)) for lead in range(4)]
    return readings


def _identifiers(data: bytes) -> Iterator[Encoded]:
    """A checksum tells them from chance, whatever bytes stand around them."""
    for number in _DIGITS.finditer(data):
        pacing.pause()
        text = re.sub(rb"[^ -~]", b" ", data[max(0, number.start() - 16) : number.end() + 1]).decode()
        yield from (Encoded(each.entity, text[each.start : each.end]) for each in _SCANNER.find(text))
