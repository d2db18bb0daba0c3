"""Cuts a run of numbers into values, by asking the numeric recognizers about each stretch of it."""

import re
from collections.abc import Sequence

from recognizers_tr._announced.reader import Announced
from recognizers_tr._numbers import columns, context
from recognizers_tr._numbers import words as numerals
from recognizers_tr._numbers.candidate import CERTAIN, Number
from recognizers_tr._numbers.words import Group
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_SHORTEST, _LONGEST = 7, numerals.LONGEST_VALUE
_breaks = re.compile(r"[,|\n]").search

_FIGURE = r"(?>[0-9]{1,2}\.[0-9]{1,18}+|(?:0|[1-9][0-9]{0,5}+)(?:\.[0-9]{1,4}+)?+)"
# Forty small figures in a list are data. The last few are left for the next look, since a value may follow them.
_SERIES = re.compile(
    "|".join(rf"((?:{_FIGURE}{gap}-?){{32}})(?:{_FIGURE}{gap}-?){{8}}" for gap in (", ?", r" ?,?\n {0,3}+"))
).match
_MOMENT = re.compile(
    r"(?:[12][0-9]{3}-[01][0-9]-[0-3][0-9]|[0-3][0-9][./][01][0-9][./][12][0-9]{3}) [0-2][0-9]:[0-5][0-9](?=[^0-9])"
).match
_opens_a_cell = re.compile(r"""[\n|;,] ?"?(?:\+|\(|tr)?\Z""").search
_FILLS_A_CELL = re.compile(r"""[0-9]++(?:[ ()-]{1,2}[0-9]++){0,7}+(?="? ?(?:[|;,]|\Z))""").match
_AMOUNT_IN_A_CELL = re.compile(r"""[0-9]{1,6}(?:[.,][0-9]{2})?(?="? ?(?:[|;]|\Z)|,[a-z"])""").match
_GROUP = re.compile(r"([^0-9]*)([0-9]+)")


def _edge(groups: list[Group], index: int) -> bool:
    """Whether a value may well end before the group at `index`."""
    if index in (0, len(groups)):
        return index < numerals.LONGEST_RUN
    left, right = groups[index - 1], groups[index]
    if left.spoken != right.spoken or len(left.digits) > 8 or len(right.digits) > 8:
        return True
    if right.gap in ("", " ", "-", ".", ","):
        # A time or a date begins here.
        return right.gap == " " and index + 1 < len(groups) and groups[index + 1].gap in (".", "/") and left.gap == " "
    return bool(_breaks(right.gap)) or right.gap in (". ", " / ", " - ", " (", "  ")


class Digits:
    """The recognizers of values that are mostly digits."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._judges = [
            [(entity.name, entity.weigh) for entity in entities if entity.weigh and length in entity.lengths]
            for length in range(_LONGEST + 1)
        ]
        self.announced = Announced(entities).read
        self._openings = {entity.name: entity.opening for entity in entities if entity.opening}
        self._from_digits = [entity.from_digits for entity in entities if entity.from_digits]
        self._in_run = [entity.in_run for entity in entities if entity.in_run]

    def in_cell(self, text: Text, start: int) -> Match | int | None:
        """A number that fills its cell and is surely what the header says; or, after an amount, where to go on."""
        if not _opens_a_cell(text.low, start - 6 if start > 6 else 0, start):
            return None
        if not (named := context.named_by_column(text, start)):
            amount = context.is_a_sum(columns.name(text, start)) and _AMOUNT_IN_A_CELL(text.after(start, 14))
            return start + amount.end() if amount else None
        if (cell := _FILLS_A_CELL(text.after(start, 48))) is None:
            return None
        groups = [
            Group(Token(start + part.start(2), 0, "", part[1]), start + part.end(), part[2], False)
            for part in _GROUP.finditer(cell[0])
        ]
        number = Number(text, groups, "".join([group.digits for group in groups]), alone=True, broken=False)
        for entity, judge in self._judges[len(number.digits)] if len(number.digits) <= _LONGEST else ():
            if entity in named and judge(number) == CERTAIN:
                opening = self._openings.get(entity)
                return Match(opening(text, start, number.end) if opening else start, number.end, entity)
        return None

    def read(self, text: Text, token: Token) -> tuple[list[Match], int]:
        """The values in the run that begins at `token`, and where to go on."""
        if len(token.word) < 7 and (series := _SERIES(text.low, token.start)):
            return [], series.end(series.lastindex or 0)
        if len(token.word) in (2, 4) and (moment := _MOMENT(text.low, token.start)):
            return [], moment.end()
        if found := self._lettered(text, token):
            return [found], found.end
        groups = numerals.run(text, token)
        if not groups or (len(groups) == 1 and len(groups[0].digits) == 1):
            return [], token.end
        if len(groups) == numerals.LONGEST_RUN:
            # The far part is read again, with what follows it.
            stop = len(groups) - _LONGEST - 2
            matches = self._cut(text, groups, stop)
            return matches, max(groups[stop - 1].end, matches[-1].end if matches else 0)
        if groups[-1].spoken and len(groups) > 1 and "," in groups[-1].gap and not any(g.spoken for g in groups[:-1]):
            groups.pop()  # `… 105 96, on yıllık`
        length = sum([len(group.digits) for group in groups])
        matches = self._cut(text, groups, len(groups)) if length >= _SHORTEST else []
        if len(groups) > 3 and 8 <= length <= _LONGEST and not (matches and matches[-1].end == groups[-1].end):
            matches = self._reread(text, token, groups) or matches
        if found := self._with_letters(text, groups, matches):
            matches.append(found)
        if len(groups) > 1:
            matches = self._with_the_rest(text, groups, matches)
        return matches, max(groups[-1].end, matches[-1].end) if matches else groups[-1].end

    def _with_the_rest(self, text: Text, groups: list[Group], taken: list[Match]) -> list[Match]:
        """Adds what is announced further on in the run, as in `4111 1111 1111 1111 08/29 417`."""
        matches: list[Match] = []
        waiting = taken[::-1]
        for group in groups[1:]:
            while waiting and waiting[-1].start <= group.start:
                matches.append(waiting.pop())
            if (matches and group.start < matches[-1].end) or group.gap in ("", ".", "-", "/"):
                continue
            token = text.next(group.start)
            assert token is not None
            found = self.announced(text, token.start, token.end) or self._lettered(text, token)
            if found and not (matches and found.start < matches[-1].end):
                if waiting and found.end > waiting[-1].start:
                    continue
                matches.append(found)
        return matches + waiting[::-1]

    def _lettered(self, text: Text, token: Token) -> Match | None:
        for match in self._from_digits if token.word[0] <= "9" else ():
            if found := match(text, token):
                return found
        return None

    def _with_letters(self, text: Text, groups: list[Group], taken: list[Match]) -> Match | None:
        for match in self._in_run:
            if found := match(text, groups, taken):
                return found
        return None

    def _reread(self, text: Text, token: Token, groups: list[Group]) -> list[Match]:
        for reading in numerals.other_readings(text, token, groups):
            found = self._best(text, reading, 0, True)
            if found and found.end == groups[-1].end:
                return [found]
        return []

    def _cut(self, text: Text, groups: list[Group], stop: int) -> list[Match]:
        matches: list[Match] = []
        adjoins = False
        for index in range(stop):
            group = groups[index]
            if matches and group.start < matches[-1].end:
                continue
            edge = adjoins or _edge(groups, index)
            opens = edge or len(group.digits) > 2 or group.digits in ("0", "90")
            found = self._best(text, groups, index, edge) if opens else None
            if found:
                matches.append(found)
            adjoins = found is not None
        return matches

    def _best(self, text: Text, groups: list[Group], first: int, edge: bool) -> Match | None:
        best, best_score = None, 0
        for number, closed in self._candidates(text, groups, first, edge):
            for entity, judge in self._judges[len(number.digits)]:
                if best_score < CERTAIN + closed and (verdict := judge(number)) and verdict + closed > best_score:
                    if verdict < CERTAIN and number.runs_into_a_date():
                        continue
                    best, best_score = Match(number.start, number.end, entity), verdict + closed
        if best and best.entity in self._openings:
            best.start = self._openings[best.entity](text, best.start, best.end)
        return best

    def _candidates(self, text: Text, groups: list[Group], first: int, edge: bool) -> list[tuple[Number, bool]]:
        """The stretches that begin at `first`, the longest first, each with whether it ends at an edge."""
        numbers = []
        digits, broken = "", False
        for last in range(first, len(groups)):
            group = groups[last]
            digits += group.digits
            if last > first and group.gap != " " and _breaks(group.gap):
                # A long number in a cell of its own is no part of another.
                if "\n" not in group.gap and max(len(group.digits), len(groups[last - 1].digits)) > 9:
                    break
                broken = True
            # Inside a list, only what begins it can be one value spread over several items.
            if len(digits) > _LONGEST or (broken and first > 1 and len(groups[first].digits) < 4):
                break
            if len(digits) < _SHORTEST:
                continue
            closed = _edge(groups, last + 1)
            if not (closed or last - first < 7 or first == 0):
                continue
            number = Number(text, groups[first : last + 1], digits, alone=edge and closed, broken=broken)
            numbers.append((number, closed))
        return numbers[::-1]
