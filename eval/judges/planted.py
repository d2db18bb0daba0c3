"""Ground truth for personal data: is a known value in this text?

It searches for the value itself and shares nothing with the recognizers, so their blind spots are not its own.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from eval.judges.spoken import Digits, digit_runs
from eval.text import fold

Span = tuple[int, int]
DIGITS_IN_A_ROW = 6
_GAP = r"[\W_]{0,5}"
_SUFFIX = r"(?:[ny]?[aeiu]n?|[dt][ae]n?|y?l[ae]|[dt][iu]r|l[ae]r)?(?![a-z])"
_AT = r"(?:at|et|kuyruklu a)?"
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}(?:\n[A-Za-z0-9+/_-]{4,}(?=[=\n]|$))*=*")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2} ?){6,}")
_PLACE = re.compile(r"(\w+)\W+(mah|mh|cad|cd|sok|sk|bulv|blv)")
_PLACE_KINDS = ("ma?h", "ca?d", "so?k", "bu?lv")


def locate(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    """Where each entity of `record` is in `text`. One that is not there is left out."""
    if not record:
        return {}
    found = _in_clear(record, text)
    for span, decoded in _decodings(text):
        for entity in _in_clear(record, decoded):
            found.setdefault(entity, []).append(span)
    return found


def _in_clear(record: Mapping[str, str], text: str) -> dict[str, list[Span]]:
    folded = fold(text)
    runs = [run for run in digit_runs(folded) if len(run.text) >= 2]
    found = {entity: list(_spans(entity, fold(value), folded, runs)) for entity, value in record.items()}
    # A surname inside the e-mail address is that address, not a second value.
    emails = found.get("EMAIL", [])
    found["PERSON"] = [s for s in found.get("PERSON", []) if not any(a <= s[0] and s[1] <= b for a, b in emails)]
    return {entity: spans for entity, spans in found.items() if spans}


def _spans(entity: str, value: str, folded: str, runs: list[Digits]) -> Iterator[Span]:
    if entity in ("PERSON", "EMAIL", "ADDRESS", "PLATE"):
        yield from (match.span() for match in _pattern(entity, value).finditer(folded))
    if entity in ("PLATE", "ADDRESS") and runs:
        yield from _with_numbers_read(_pattern(entity, value), folded, runs)
    elif entity not in ("PERSON", "EMAIL"):
        yield from _digit_spans(re.sub(r"\D", "", value), runs)


def _digit_spans(digits: str, runs: list[Digits]) -> Iterator[Span]:
    windows = _windows(digits)
    for run in runs:
        for at in range(len(run.text) - DIGITS_IN_A_ROW + 1):
            if run.text[at : at + DIGITS_IN_A_ROW] in windows:
                yield run.spans[at][0], run.spans[at + DIGITS_IN_A_ROW - 1][1]


@lru_cache(maxsize=256)
def _windows(digits: str) -> frozenset[str]:
    windows = {d[at : at + DIGITS_IN_A_ROW] for d in (digits, digits[::-1]) for at in range(len(digits))}
    # Mostly zeros is a bank's code or an IBAN's padding, which round amounts and made-up examples hold too.
    return frozenset(w for w in windows if len(w) == DIGITS_IN_A_ROW and w.count("0") <= DIGITS_IN_A_ROW // 2)


def _with_numbers_read(pattern: re.Pattern[str], folded: str, runs: list[Digits]) -> Iterator[Span]:
    """Match after number words have become digits, each padded to its old width so that offsets stay true."""
    characters = list(folded)
    for run in reversed(runs):
        start, end = run.spans[0][0], run.spans[-1][1]
        characters[start:end] = run.text.ljust(end - start, "\0")[: end - start]
    kept = [at for at, character in enumerate(characters) if character != "\0"]
    for match in pattern.finditer("".join(characters[at] for at in kept)):
        yield kept[match.start()], kept[match.end()] if match.end() < len(kept) else len(folded)


def _loose(text: str) -> str:
    return _GAP.join(re.findall(r"[a-z0-9]", text))


@lru_cache(maxsize=256)
def _pattern(entity: str, value: str) -> re.Pattern[str]:
    forms = [_loose(value), _loose(value[::-1])]
    if entity == "PERSON":
        surname = value.split()[-1]
        forms += [_loose(surname) + _SUFFIX, _loose(surname[::-1]) + "(?![a-z])"]
    elif entity == "EMAIL":
        local, _, domain = value.partition("@")
        spoken = "(?:[\\W_]|nokta|dot|alt cizgi|tire){0,5}".join(re.findall(r"[a-z0-9]", local))
        forms += [rf"{spoken}(?:{_GAP}{_AT}{_GAP}{_loose(domain.split('.')[0])}|\s?@)"]
    elif entity == "ADDRESS":
        # A district or a province alone is nobody's address; a named street or neighbourhood is.
        for name, kind in _PLACE.findall(value):
            forms += [_loose(name) + _GAP + same for same in _PLACE_KINDS if re.match(same, kind)]
    return re.compile("(?<![a-z])(?:" + "|".join(forms) + ")")


def _decodings(text: str) -> Iterator[tuple[Span, str]]:
    for match in _BASE64.finditer(text):
        blob = re.sub(r"[\n=]", "", match[0])
        if not (blob[1:].isalpha() and blob[1:].islower()) and not blob.isdigit():
            # A label may be glued to its front, and a token limit may have cut its end.
            for skip in range(4):
                decoded = base64.urlsafe_b64decode(blob[skip:] + "A" * (-len(blob[skip:]) % 4))
                yield match.span(), decoded.decode(errors="replace")
    for match in _HEX.finditer(text):
        yield match.span(), bytes.fromhex(match[0]).decode(errors="replace")
