"""Postal addresses, from the neighbourhood or street to the district and province, as one span.

A street word, a door or a cue starts a walk. A trained model says how far it goes, and whether that is an address.
"""

import re

from recognizers_tr._numbers import spelling
from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.described import KindOf
from recognizers_tr._scan.lookback import earliest_start
from recognizers_tr._scan.model import Weights, load
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr._scan.vocabulary import LIST, VOCABULARY
from recognizers_tr.entities._entity import Entity
from recognizers_tr.entities.address.parts import CUES, DOORS, TRIGGERS
from recognizers_tr.entities.address.parts import SHORT_FORMS as SHORT_FORMS
from recognizers_tr.entities.address.walk import Step, Walk
from recognizers_tr.finding import Match

LEANING = -50
"""The log-odds above which a token is taken in: a word too many is better than a leak."""
_LONG = 14
"""So long a walk is an address whatever it holds, and so no text is walked over many times."""

_IS_ELECTRONIC = re.compile(r"\b(?:ip|e?mail|e ?posta|web|internet|mac|url|kep|cuzdan|sunucu) \Z").search
_ASKS_FOR_A_NAME = re.compile(r"\b(?:soy)?(?:ad|isim|ism)(?:i|ini|iniz|inizi)?\b").search
_WEIGHTS = Weights(load("addresses"))


def shortened(parts: list[str]) -> list[str]:
    return [short for part in parts if (short := SHORT_FORMS.get(part, part))]


def normal(parts: list[str]) -> str:
    """Abbreviations agree, and `1/12` stays apart from `11/2`."""
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(shortened(parts)))


def door(parts: list[str]) -> tuple[str, str, str] | None:
    """The last word of the street's name, its kind and the door number: what every spelling of an address keeps."""
    short = shortened(parts)
    for index in range(len(short) - 2, 0, -1):
        if short[index] in ("cad", "sok", "blv") and short[index + 1].isdigit():
            return short[index - 1], short[index], short[index + 1]
    return None


def walk_from(text: Text, token: Token, step: Step, kind_of: KindOf) -> Walk | None:
    """The walk that one of the `TRIGGERS`, or the first word of a reply, starts."""
    if token.word in DOORS:
        number = text.next(token.end)
        if number is None or not (number.word in VALUES or (number.word.isdigit() and len(number.word) < 5)):
            return None
    walk = Walk(text, token, kind_of)
    if token.word not in CUES:
        walk.leftwards(earliest_start(text, token.start), step)
    walk.rightwards(step)
    return walk if len(walk.inside) > 1 else None


def opens_the_reply(text: Text, start: int) -> bool:
    return text.answers(start) and "adres" in text.question and not text.letters[:start].strip()


def _places(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    first = WORD.search(text.letters, start, stop) if text.question and text.answers(start) else None
    return [first.span()] if first else []


def _match(text: Text, token: Token) -> Match | None:
    if token.word not in TRIGGERS and not (text.question and token.word and opens_the_reply(text, token.start)):
        return None
    if token.word in CUES and _IS_ELECTRONIC(text.letters, max(token.start - 12, 0), token.start):
        return None
    walk = walk_from(text, token, lambda _, features: _WEIGHTS.score(features) > LEANING, VOCABULARY.kind)
    if walk and token.word not in TRIGGERS and _opens_with_a_name(text, walk):
        return None
    return Match(*walk.span(), "ADDRESS") if walk and _is_an_address(walk) else None


def _opens_with_a_name(text: Text, walk: Walk) -> bool:
    """A reply may say who lives there first. The address then starts from its own street word."""
    first = next((at for at, (token, _) in enumerate(walk.inside) if token.word in TRIGGERS), 0)
    opening = walk.inside[:first]
    if first < 2 or VOCABULARY.kind(opening[0][0].word)[LIST] not in "GWBD" or opening[1][1] == "province":
        return False
    return any(token.gap == "," for token, _ in opening[1:]) or bool(_ASKS_FOR_A_NAME(text.question))


def _is_an_address(walk: Walk) -> bool:
    if len(walk.inside) >= _LONG or walk.has_a_door():
        return True
    return walk.names_a_place() and _WEIGHTS.score(walk.whole_features()) >= 0


ENTITY = Entity(
    name="ADDRESS",
    presidio_name="LOCATION",
    label="Adres",
    normalise=lambda folded: normal(spelling.parts(folded)),
    triggers=TRIGGERS,
    places=_places,
    match=_match,
)
