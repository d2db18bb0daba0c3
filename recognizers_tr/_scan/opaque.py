"""Blanks UUIDs, hashes, base64 and other random tokens, in which a rule would find a plate or a name by chance."""

import re

from stdnum import iban

from recognizers_tr._scan.folding import OPAQUE

_SHORTEST, _BLOCK = 16, 512
_IN_A_RUN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_.%-"
_MASK = bytes(ord("x") if chr(code) in _IN_A_RUN else ord(" ") for code in range(256))
_SHORTEST_RUN = b"x" * _SHORTEST
_LONG_RUN = re.compile(b"%sx{0,%d}" % (_SHORTEST_RUN, _BLOCK - _SHORTEST))
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
# Letters among the digits tell a hash from a German IBAN or a number with the suffix `de`.
_HASH = re.compile(
    r"(?<![0-9A-Za-z])(?:(?=[a-f]*[0-9]+[a-f]+[0-9])[0-9a-f]{16,}|(?=[A-F]*[0-9]+[A-F]+[0-9])[0-9A-F]{16,})"
    r"(?![0-9A-Za-z])"
)
_SEGMENT = re.compile(r"%[0-9A-F]{2}|([0-9A-Za-z]+)")
# What people's words and numbers seldom have, even when they are glued together.
_ODDITY = re.compile(
    r"[0-9](?=[A-Za-z](?![A-Za-z]{2}))|(?<![A-Za-z]{2})[A-Za-z](?=[0-9])|[a-z](?=[A-Z](?![a-z]{2}))|[A-Z](?=[A-Z][a-z])"
    r"|(?i:[qwxj]|[b-df-hj-np-tv-z](?=[b-df-hj-np-tv-z]{2}))|(?<![0-9])[0-9](?=[A-Za-z])"
)
_READABLE = re.compile(
    r"[0-9]{4}|(?:^|[^A-Za-z0-9])(?:[A-Z]?[a-z]{4,}|[A-Z]{4,}|[0-9]{2,3}[A-Z]{1,3}[0-9]{2,3})\b"
).search
_MIXED = re.compile(r"[0-9][A-Za-z]|[A-Za-z][0-9]|[a-z][A-Z]").search
_like_an_iban = re.compile(r"(?:iban|IBAN)?[A-Z]{2}[0-9]{2}(?=(?:[A-Z]*[0-9]){9})[A-Z0-9]{11,30}").fullmatch
_OPENS_A_KEY = re.compile(r"[sr]k[-_]|gh[pos]_|github_pat_|glpat-|xox[bp]-|hf_|AIza").match
_ODD_ENOUGH = 5


class Blanker:
    """Holds back a chunk's last word, so that the result does not depend on where the chunks were cut."""

    __slots__ = ("_tail",)

    def __init__(self) -> None:
        self._tail = ""

    def push(self, folded: str, final: bool) -> tuple[str, str]:
        """The text that has settled, as it is and with its random tokens blanked."""
        text = self._tail + folded
        stop = len(text)
        if not final:
            # An endless run is judged in blocks.
            stop -= (stop - len(text.rstrip(_IN_A_RUN))) % _BLOCK
        text, self._tail = text[:stop], text[stop:]
        mask = text.encode("ascii", "replace").translate(_MASK)
        if (first := mask.find(_SHORTEST_RUN)) < 0:
            return text, text
        parts, done = [], 0
        for run in _LONG_RUN.finditer(mask, first):
            start, end = run.span()
            # A mailbox may have a random name.
            if _MIXED(text, start, end) and (end - start == _BLOCK or text[end : end + 1] != "@"):
                parts += [text[done:start], _blanked(text[start:end])]
                done = end
        return text, "".join(parts) + text[done:]


def _blank(found: re.Match[str]) -> str:
    return OPAQUE * len(found[0])


def _is_iban(word: str) -> bool:
    return _like_an_iban(word) is not None and bool(iban.is_valid(word.upper().removeprefix("IBAN"), False))


def _blanked(run: str) -> str:
    if key := _OPENS_A_KEY(run):
        return key[0] + OPAQUE * (len(run) - key.end() - 1) + (OPAQUE if run[-1] != "." else ".")
    run = _HASH.sub(lambda found: found[0] if _is_iban(found[0]) else _blank(found), run)
    parts = _UUID.sub(_blank, run).split(OPAQUE)
    return OPAQUE.join([_without_noise(part) if len(part) >= _SHORTEST else part for part in parts])


def _without_noise(run: str) -> str:
    """Keeps what can be read between the random parts, as in `musteri/10000000146/x8Kd9…`."""
    noise, oddities = [], 0
    for segment in _SEGMENT.finditer(run):
        if (word := segment[1]) and _MIXED(word) and not _is_iban(word):
            count = len(_ODDITY.findall(word))
            if count * 5 > len(word):
                noise.append(segment.span())
                oddities += count
    if oddities < _ODD_ENOUGH:
        return run
    parts, done = [], 0
    for start, end in [*noise, (len(run), len(run))]:
        between = run[done:start]
        readable = len(between) > 8 and _READABLE(between.replace("_", " "))
        parts += [between if readable else OPAQUE * len(between), OPAQUE * (end - start)]
        done = end
    return "".join(parts)
