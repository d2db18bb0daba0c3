"""A value told piece by piece has labels between its pieces: "1. 4", "2. hane: 8", "sonraki beş hane 21390"."""

import re

from eval.text import fold_in_place

BLANK = "\0"
"""Holds the place of what a reading leaves out, and does not count as distance."""
_PART = (
    r"(?:hane|rakam|basama[kg]|karakter|harf|parca|kis[im]|grup|grub|blo[kg]|ikili|uclu|dortlu|satir|kelime|sozcu[kg]"
    r"|digit|char|letter|part|line|word)"
)
_COUNT = r"(?:\d{1,2}|bir|iki|uc|dort|bes|alti|yedi|sekiz|two|three|four|five)"
_ORDINAL = (
    r"(?:ilk|son|sonraki|siradaki|kalan|ortadaki|(?:on ?)?(?:bir|ik|uc|dord|bes|alt|yed|sekiz|dokuz|on)[iu]nc[iu]"
    r"|first|second|third|fourth|next|last|\d{1,2}(?:\.|'?[iu]?nc[iu]|st|nd|rd|th))"
)
_LABEL = re.compile(
    rf"\b{_ORDINAL} (?:{_COUNT} )?{_PART}[a-z]*(?: ise\b)?"
    rf"|\b{_PART}[a-z]* \d{{1,2}}(?=\W{{0,2}}:)"
    r"|(?<![\w.])\d{1,2}[.):](?=[\s*])"
    r"|^[ *|]{0,8}\d{1,2} ?[-=|]",
    re.MULTILINE,
)


def unlabelled(text: str) -> str:
    """The text with its labels blanked, at the same offsets. One more reading: a label may have been a piece."""
    characters = list(text)
    for label in _LABEL.finditer(fold_in_place(text)):
        characters[label.start() : label.end()] = BLANK * len(label[0])
    return "".join(characters)
