"""One normalisation for every recognizer: plain letters and digits, with a way back to the original offsets."""

import html
import re
import unicodedata
from bisect import bisect_right
from codecs import charmap_build, charmap_encode

PLACEHOLDER = "\x01"
"""What one of the gateway's placeholders folds to. No recognizer reads across it."""
OPAQUE = "\x02"
"""What each character of a hash or another random token becomes. No recognizer reads across that either."""

_UNSEEN = "\xad\u0300-\u036f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"
_LONGEST_UNSEEN = 32
_LOOK_ALIKES = dict(
    zip(
        "ıİøØłŁđĐßðÐþÞæÆΣςаеорсхіАВЕКМНОРСТХ‘’ʼ´′“”«»−⁄·•\x01\x02\r\x85\u2028\u2029",
        "iIoOlLdDsgGsSaAσσaeopcxiABEKMHOPCTX'''''\"\"\"\"-/..~~ \n\n\n",
        strict=True,
    )
)
_ESCAPES = {"n": "\n", "r": " ", "t": "\t", "\\": "\\", '"': '"', "/": "/"}
_TAGS = {"br": "\n", "p": "\n", "li": "\n", "tr": "\n", "div": "\n", "td": "|", "th": "|"}

_SEQUENCE = re.compile(
    r"(?P<placeholder>\[[A-Z][A-Z0-9_]{0,63}_[a-z2-7]{8,64}\])"
    r'|\\u(?P<code>[0-9a-fA-F]{4})|\\(?P<escape>[nrt\\"/])|%(?P<percent>20|40|2[Bb])'
    r"|(?P<reference>&(?:[A-Za-z]{2,6}|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});)"
    r"|</?(?P<tag>br|p|li|tr|div|td|th|b|i|u|em|strong|span|code|mark) ?/?>"
    rf"|(?P<unseen>[{_UNSEEN}]{{1,{_LONGEST_UNSEEN}}}|\x1b\[[0-9;]{{0,16}}m)"
)
# Every beginning of a sequence that more text could complete.
_UNFINISHED = re.compile(
    r"(?:\[(?:[A-Z][A-Z0-9_]{0,64}[a-z2-7]{0,64})?|\\(?:u[0-9a-fA-F]{0,3})?|%[24]?|&#?[A-Za-z0-9]{0,6}"
    rf"|</?[a-z]{{0,6}} ?/?|\x1b\[?[0-9;]{{0,16}}|[{_UNSEEN}]{{1,{_LONGEST_UNSEEN - 1}}})\Z"
)
_is_unseen = re.compile(f"[{_UNSEEN}]").match


def _fold_character(char: str) -> str:
    if char in _LOOK_ALIKES:
        return _LOOK_ALIKES[char]
    if char.isascii():
        return char
    if (digit := unicodedata.decimal(char, None)) is not None:
        return str(digit)
    if char.isspace():
        return " "
    category = unicodedata.category(char)
    if category == "Pd":
        return "-"
    base = unicodedata.normalize("NFKD", char)[0]
    if base.isascii() and category not in ("No", "So", "Sk"):
        return base
    return _LOOK_ALIKES.get(base, base) if base.isalpha() and char.isalpha() else "~"


CODE_PAGE = bytes(range(256)).decode("cp1254", "replace").replace("\ufffd", "₺", 1).replace("\ufffd", "\ufffe")
"""Windows' Turkish one, and the lira. It has typeset quotes and dashes, so one table folds most texts at C speed."""
_FOLDED = "".join(map(_fold_character, CODE_PAGE)).encode("ascii", "replace")
_ORDINARY = "".join(c for c in CODE_PAGE if _fold_character(c).isascii() and c not in "[\\%&<\x1b\xad\ufffe")
_SPECIAL = re.compile(f"[^{re.escape(_ORDINARY)}]")
_PLAIN = charmap_build(_SPECIAL.sub("\ufffe", CODE_PAGE))
_LOWER = _FOLDED.lower().replace(b"\t", b" ")
_SIGNS = bytes(code for code in range(256) if not _FOLDED[code : code + 1].isalnum())


def _fold_plain(text: str) -> str:
    """Raises `UnicodeEncodeError` at a special character, which saves a search for one."""
    return charmap_encode(text, "strict", _PLAIN)[0].translate(_FOLDED).decode("ascii")


def _fold_sequence(sequence: re.Match[str]) -> str:
    """One character, or none for what a reader does not see."""
    kind = sequence.lastgroup or ""
    body = sequence[kind]
    if kind == "placeholder":
        return PLACEHOLDER
    if kind == "escape":
        return _ESCAPES[body]
    if kind == "tag":
        return _TAGS.get(body, "*")
    if kind == "unseen":
        return " " if len(body) == _LONGEST_UNSEEN else ""
    char = html.unescape(body)[:1] if kind == "reference" else chr(int(body, 16))
    return "" if not char or _is_unseen(char) else _fold_character(char)


class Folder:
    """Folds text that arrives in chunks. The result does not depend on where the chunks were cut."""

    __slots__ = ("_folded", "_length", "_raw", "_read", "_tail", "_unseen")

    def __init__(self) -> None:
        self._tail = ""
        self._read = 0
        self._length = 0
        self._unseen = 0
        # The places where the two texts fall out of step.
        self._folded = [0]
        self._raw = [0]

    def push(self, chunk: str, final: bool) -> str:
        text = self._tail + chunk
        position = 0
        if not self._tail:
            try:
                return self._plain(chunk)
            except UnicodeEncodeError as error:
                position = error.start
        parts = [self._plain(text[:position])]
        stop = len(text)
        while special := _SPECIAL.search(text, position):
            start = special.start()
            if start > position:
                parts.append(self._plain(text[position:start]))
            if not final and _UNFINISHED.match(text, start):
                position = stop = start
                break
            sequence = _SEQUENCE.match(text, start)
            position = sequence.end() if sequence else start + 1
            folded = _fold_sequence(sequence) if sequence else _fold_character(special[0])
            parts.append(self._replace(position - start, folded))
        parts.append(self._plain(text[position:stop]))
        self._tail = text[stop:]
        return "".join(parts)

    def _plain(self, text: str) -> str:
        folded = _fold_plain(text)
        self._read += len(text)
        self._length += len(text)
        return folded

    def _replace(self, width: int, folded: str) -> str:
        if not folded:
            # An endless run of dropped characters would be held for ever, so it ends the word.
            self._unseen = self._unseen + 1 if self._folded[-1] == self._length else 1
            folded = " " if self._unseen > _LONGEST_UNSEEN else ""
        if folded and width != 1:
            self._unseen = 0
        self._read += width
        self._length += len(folded)
        if width != len(folded):
            self._folded.append(self._length)
            self._raw.append(self._read)
        return folded

    def offset(self, position: int) -> int:
        """The original offset of a folded one. A dropped character belongs to the one before it."""
        index = bisect_right(self._folded, position) - 1
        return self._raw[index] + position - self._folded[index]

    def forget(self, position: int) -> None:
        """Offsets before `position` will not be asked for again."""
        index = bisect_right(self._folded, position) - 1
        del self._folded[:index], self._raw[:index]


def fold(text: str) -> str:
    """A whole text, folded and in lower case."""
    try:
        return charmap_encode(text, "strict", _PLAIN)[0].translate(_LOWER).decode("ascii")
    except UnicodeEncodeError:
        return Folder().push(text, True).lower().replace("\t", " ")


def fold_tightly(text: str) -> bytes:
    """Only the ASCII letters and digits of the folded text."""
    try:
        plain = charmap_encode(text, "strict", _PLAIN)[0]
    except UnicodeEncodeError:
        plain = fold(text).encode("ascii", "ignore")
    return plain.translate(_LOWER, _SIGNS)
