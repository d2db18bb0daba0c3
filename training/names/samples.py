"""Marked text, the ways in which people type it, and the labelled `Text` that the features are read from."""

import random
import re
from dataclasses import dataclass

from recognizers_tr._scan.rules import is_telling
from recognizers_tr._scan.tables import Tables
from recognizers_tr._scan.text import Text
from training.names.lists import cased
from training.names.spelling import mistyped

NAME, ADDRESS, STREET, UNSURE = "\x0e\x0f\x10\x11"
"""Each opens a span. A `STREET` is only mentioned. Nothing is learned from what is `UNSURE`."""
_CLOSE = "\x12"
_SPAN = re.compile(f"([{NAME}-{UNSURE}])([^{_CLOSE}]*){_CLOSE}")
_NAME = re.compile(f"{NAME}[^{_CLOSE}]*")
_FIRST_LETTER = re.compile("[A-Za-z]")
_WORD_START = re.compile(r"(?<![A-Za-z'])[a-z]")
_PLAIN_WORD = re.compile(r"(?<= )[a-z]{4,} ")


def marked(label: str, text: str) -> str:
    return f"{label}{text}{_CLOSE}"


def _upper(found: re.Match[str]) -> str:
    return found[0].upper()


STYLES = {
    "as written": lambda text: text,
    "as a sentence": lambda text: _FIRST_LETTER.sub(_upper, text, 1),
    "lower": str.lower,
    "by a phone": lambda text: _FIRST_LETTER.sub(_upper, text.lower(), 1),
    "upper": str.upper,
    "upper names": lambda text: _NAME.sub(_upper, text),
    "upper surnames": lambda text: _NAME.sub(lambda name: re.sub(r" \w+$", _upper, name[0]), text),
    "every word": lambda text: _WORD_START.sub(_upper, text),
}
CHAT = dict(zip(STYLES, (16, 24, 27, 7, 18, 3, 1.5, 2), strict=True))
"""How often each style is used in a message."""


@dataclass(slots=True)
class Sample:
    text: Text
    spans: list[tuple[int, int, str]]
    weight: float


def sample(
    line: str, rng: random.Random, styles: dict[str, float], typos: float = 0, weight: float = 1, strays: float = 0
) -> Sample:
    """`question => text` is a reply. `typos` and `strays` are the shares of words with a slip, and with a capital."""
    question, _, line = cased(line).rpartition(" => ")
    if typos:
        line = _PLAIN_WORD.sub(lambda word: _slipped(word[0], rng) if rng.random() < typos else word[0], line)
    line = STYLES[rng.choices(list(styles), list(styles.values()))[0]](line)
    if strays:
        line = _WORD_START.sub(lambda first: first[0].upper() if rng.random() < strays else first[0], line)
    spans = [
        (span.start() - 2 * index, span.end() - 2 * index - 2, span[1])
        for index, span in enumerate(_SPAN.finditer(line))
    ]
    line = _SPAN.sub(r"\2", line)
    text = Text(question=question.lower())
    if "\n" in line:
        text.tables = Tables(is_telling)
        line = text.tables.push(line, True)
    text.extend(line)
    return Sample(text, spans, weight)


def _slipped(word: str, rng: random.Random) -> str:
    """A word and its space, with a slip in it or run into the next."""
    return word[:-1] if rng.random() < 0.15 else mistyped(word[:-1], rng) + " "
