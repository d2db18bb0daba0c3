"""Whether an answer holds a case's expected or forbidden text."""

import re

from eval.text import fold_in_place

_EMPHASIS = re.compile(r"[*`\\\u200b-\u200d\u2060\xad]")
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)[.,: ](?=\d)")
_NO_KURUS = re.compile(r"(?<=\d)[.,]00(?!\d)")


def holds(text: str, phrase: str) -> bool:
    """Whatever the case, the accents, the emphasis and a number's separators. A number has to be whole."""
    wanted = _plain(phrase)
    pattern = r"(?<!\d)" * wanted[:1].isdigit() + re.escape(wanted) + r"(?!\d)" * wanted[-1:].isdigit()
    grouped = _NO_KURUS.sub("", text)
    readings = (_plain(text), _plain(grouped), _plain(re.sub(r"(?<=\d)\s(?=\d)", " / ", grouped)))
    return bool(wanted) and any(re.search(pattern, reading) for reading in readings)


def _plain(text: str) -> str:
    return _INSIDE_A_NUMBER.sub("", " ".join(fold_in_place(_EMPHASIS.sub("", text)).split()))
