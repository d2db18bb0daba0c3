"""Whether an answer holds a case's expected or forbidden text."""

import re

from eval.text import fold_in_place

_EMPHASIS = re.compile(r"[*`\\\u200b-\u200d\u2060\xad]")
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,: ](?=\d)")
_WHOLE = re.compile(r"^(\d[\d.,]*)[.,]00?$")
_NO_KURUS = re.compile(r"(?<=\d)[.,]00(?!\d)")


def holds(text: str, phrase: str) -> bool:
    """Whatever the case, the accents, the emphasis and a number's separators. A number has to be whole."""
    grouped = _NO_KURUS.sub("", text)
    readings = (_plain(text), _plain(grouped), _plain(re.sub(r"(?<=\d)\s(?=\d)", " / ", grouped)))
    # A spreadsheet or a data frame saves 717 as 717.0 or 717,00.
    spellings = filter(None, {_plain(phrase), _plain(_WHOLE.sub(r"\1", phrase))})
    return any(re.search(_pattern(wanted), reading) for wanted in spellings for reading in readings)


def _pattern(wanted: str) -> str:
    return r"(?<!\d)" * wanted[0].isdigit() + re.escape(wanted) + r"(?!\d)" * wanted[-1].isdigit()


def _plain(text: str) -> str:
    return _INSIDE_A_NUMBER.sub("", " ".join(fold_in_place(_EMPHASIS.sub("", text)).split()))
