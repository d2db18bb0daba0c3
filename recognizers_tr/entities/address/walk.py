"""The walk from a telling word to both ends of an address, and the features of each step."""

import re
from collections.abc import Callable
from itertools import pairwise

from recognizers_tr._scan.described import NOTHING, Described, KindOf
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities.address.parts import TELLING, part, without_ending

Step = Callable[[Described, list[str]], bool]
"""Whether a token with these features is in the address: the model, or in training the truth."""

_MOST_TOKENS, _AHEAD = 48, 4
_JOINS = re.compile(r"[ .,:/\\()*#'>=_-]{0,8}(?:\n[ *>-]{0,8})?").fullmatch
_HOME = re.compile(r"adres|address|otur[uma]|ikamet|\bevi[mn]|\bev\b|tasin|yasiyor|teslim|gonder|kargo|kurye")
_STREET_AND_DOOR = re.compile(r". street (?:no|flat) #[23]").search
_STREETS = frozenset(("quarter", "street", "quarter+", "street+"))
_TOWNS = frozenset(("town", "wordy town", "province"))
_PLACES = _STREETS | _TOWNS | {"house", "site", "postcode"}

_Place = tuple[Described, str]
_NOWHERE = (NOTHING, "$")


class Walk:
    def __init__(self, text: Text, anchor: Token, kind_of: KindOf) -> None:
        self._text, self._kind_of = text, kind_of
        self._left = [self._place(anchor)]
        self._right = self._left.copy()
        self.inside: list[_Place] = []

    def _place(self, token: Token | None) -> _Place:
        if token is None or not _JOINS(token.gap):
            return _NOWHERE
        described = Described(self._text, token, self._kind_of)
        return described, part(described)

    def _ahead(self, index: int) -> _Place:
        right = self._right
        while len(right) <= index:
            last, before = right[-1]
            place = self._place(self._text.next(last.end)) if last.word else _NOWHERE
            # Only an abbreviation or a number has a full stop inside an address.
            ended = place[0].gap == "." and len(last.word) > 5 and before in ("word", "inflected", "common", "province")
            right.append(_NOWHERE if ended else place)
        return right[index]

    def _behind(self, index: int) -> _Place:
        left = self._left
        while len(left) <= index:
            left.append(_NOWHERE if left[-1] is _NOWHERE else self._place(self._text.previous(left[-1][0].start)))
        return left[index]

    def leftwards(self, floor: int, step: Step) -> None:
        """Takes in the anchor and what belongs before it, no further back than `floor`."""
        count = 1
        while self._may_precede(count, floor) and step(self._left[count][0], self._left_features(count)):
            count += 1
        # It cannot begin with the `nın` of `Bursa'nın`.
        count -= count > 1 and self._behind(count)[0].gap == "'"
        self.inside = self._left[count - 1 :: -1]

    def _may_precede(self, index: int, floor: int) -> bool:
        """Before a comma may stand the name of whoever lives there, which is a value of its own."""
        token, own = self._behind(index)
        named = own == "name" or (own in ("word", "unknown") and self._left[0][1] == "quarter")
        return token.start >= floor and not (named and token.gap == ",")

    def rightwards(self, step: Step) -> None:
        for index in range(1, _MOST_TOKENS):
            place = self._ahead(index)
            if place is _NOWHERE or self._opens_next_item(index) or not step(place[0], self._right_features(index)):
                break
            self.inside.append(place)
        if len(self.inside) > 1 and self.inside[-1][0].gap == "'":
            self.inside.pop()

    def _opens_next_item(self, index: int) -> bool:
        """A line that ends in the province ends a whole address. A list goes on with the next."""
        (last, before), (token, own) = self._right[index - 1 : index + 1]
        if before != "province" or own in ("no", "flat", "house", "postcode") or token.word == "turkiye":
            return False
        return "\n" in self._text.low[last.end : token.start] and self.has_a_door()

    def span(self) -> tuple[int, int]:
        first, last = self.inside[self.inside[0][1] == "cue"][0], self.inside[-1][0]
        return first.start, last.start + len(without_ending(last.word))

    def has_a_door(self) -> bool:
        """A street, then `no` or `daire`, then a number: an address, whatever else the text says."""
        return _STREET_AND_DOOR(" ".join([each for _, each in self.inside])) is not None

    def names_a_place(self) -> bool:
        """`B Blok 2. Kat` could be anywhere."""
        return any(each.rstrip("+") in _PLACES for _, each in self.inside)

    def _left_features(self, index: int) -> list[str]:
        (token, own), (right, after), (left, before) = (
            self._behind(index),
            self._left[index - 1],
            self._behind(index + 1),
        )
        anchor, gap, case, far = self._left[0][1], token.gap, token.case, min(index, 4)
        return [
            "<",
            f"<a{own}|{gap}{after}",
            f"<b{own}{far}{anchor}",
            f"<c{case}{right.case}{gap}{far}{left.gap in '$.n:'}",
            f"<d{before}|{left.gap}{own}",
            f"<e{token.kind[:3]}{case}{index > 1}",
            f"<f{token.kind[4]}{index > 1}",
            f"<g{own}|{after}|{self._behind(max(index - 2, 0))[1]}{far}",
            f"<h{token.kind[0]}{right.kind[0]}{gap}{index > 1}",
            f"<i{own}{case}{right.case}{left.case}",
            f"<j{token.word[-2:]}{index > 1}",
            f"=<a{token.known}",
            f"=<b{token.known}{index > 1}",
            f"=<c{left.known}",
        ]

    def _right_features(self, index: int) -> list[str]:
        (token, own), (last, before), (following, after) = (
            self._right[index],
            self._right[index - 1],
            self._ahead(index + 1),
        )
        seen = [each for _, each in self.inside]
        earlier = seen[-2] if len(seen) > 1 else "$"
        towns = sum(each in _TOWNS for each in seen[-3:])
        state = f"{not _STREETS.isdisjoint(seen)}{'no' in seen or 'flat' in seen}{towns}{'province' in seen[-2:]}"
        gap, case, coming = token.gap, token.case, self._coming(index)
        return [
            ">",
            f">a{before}|{gap}{own}",
            f">b{earlier}|{before}|{own}",
            f">c{own}|{following.gap}{after}",
            f">d{own}|{after}|{self._ahead(index + 2)[1]}",
            f">e{before}|{own}|{after}",
            f">f{own}{state}",
            f">g{own}|{coming}",
            f">h{coming}{state}",
            f">i{gap}{state}",
            f">j{own}{last.case}{gap}{case}{following.case}",
            f">k{token.kind[:3]}{case}{coming == '$'}",
            f">l{gap}{coming}",
            f">m{token.kind[4]}{coming == '$'}",
            f">n{before}|{gap}{own}|{following.gap}",
            f"=>a{token.known}",
            f"=>b{own}|{following.known}",
            f"=>c{last.known}|{own}",
        ]

    def _coming(self, index: int) -> str:
        """The next telling word, and how far off it is."""
        for distance in range(1, _AHEAD + 1):
            token, own = self._ahead(index + distance)
            if own in TELLING or own in ("label", "more", "of"):
                return f"{distance}{own}"
            if own in ("$", "inflected", "#long") or token.gap == ":":
                break
        return "$"

    def whole_features(self) -> list[str]:
        """A street alone is a place that anyone may ask about. An address points to a door, or is someone's home."""
        text, inside = self._text, self.inside
        (start, end), seen = self.span(), [each for _, each in inside]
        telling = [each for each in seen if each in TELLING or each in ("label", "more")]
        numbers = min(sum(each[0] == "#" or each == "spoken" for each in seen), 3)
        home = bool(_HOME.search(f"{text.before(start, 48)} {text.after(end, 24)}")) or "adres" in text.question
        streets = len({token.word[:1] for token, each in inside if each in _STREETS})
        towns = min(sum(each.rstrip("+") in _TOWNS for each in seen), 2)
        shortened = any(len(token.word) < 5 for token, each in inside if each in _STREETS or each == "house")
        left, right = Described(text, text.previous(start), self._kind_of), text.next(inside[-1][0].end)
        following = Described(text, right, self._kind_of)
        return [
            "!",
            f"!a{streets}{numbers}{towns}",
            f"!b{home}{streets}{numbers > 0}{towns}",
            f"!c{min(len(seen), 8)}{min(len(set(telling)), 5)}",
            f"!d{'|'.join(telling[:4])}",
            f"!e{seen[-1]}|{following.gap}{part(following)}",
            f"!f{part(left)}|{left.gap}{seen[0]}",
            f"!g{shortened}{streets}{towns}{numbers > 0}",
            f"!h{seen[0]}|{self._left[0][1]}",
            *sorted({f"!i{first}|{second}" for first, second in pairwise(seen)}),
            *sorted({f"!j{token.gap}{each}" for token, each in inside[1:] if each in _TOWNS}),
            f"=!a{self._left[0][0].word}",
            f"=!b{left.known}",
            f"=!c{following.known}",
            f"=!d{inside[0][0].known}",
        ]
