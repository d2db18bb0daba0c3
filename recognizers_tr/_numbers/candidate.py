"""A candidate number, with the evidence that the numeric recognizers weigh."""

import re

from recognizers_tr._numbers import context
from recognizers_tr._numbers.words import Group
from recognizers_tr._scan.text import Text

# A recognizer's verdict. Where candidates overlap, the highest wins.
NO, LOOSE, LIKELY, CERTAIN = 0, 1, 2, 4

_AMOUNT = re.compile(r"[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+(?:,[0-9]+)?|(?:,[0-9]{3})+(?:\.[0-9]+)?)|[0-9]+[.,][0-9]{1,2}")
_DATE = re.compile(r"(?:19|20)[0-9]{2}[-./][01][0-9][-./][0-3][0-9]\b|[0-3]?[0-9][-./][01]?[0-9][-./](?:19|20)[0-9]{2}")
_WHOLE_DATE = re.compile(r"(?<![0-9./])[0-3]?[0-9]([./])[01]?[0-9]\1(?:19|20)[0-9]{2}(?![0-9])").search
_DECIMALS = re.compile(
    r"(?:0|[1-9][0-9]*)\.[0-9]+|(?:[0-9]+, ?-?)?(?:(?:0|[1-9][0-9]*)\.[0-9]+, ?-?)+[0-9]+(?:\.[0-9]+)?"
    r"|[0-9]+, ?-?[0-9]+\.[0-9]+"
).fullmatch
_IN_AN_ARRAY = re.compile(r"(?:[\[-]|[0-9], ?)\Z").search
# The inside of a hash or UUID, a decimal fraction, or a code such as `ORD-…` and `#…`.
_CODE_BEFORE = re.compile(
    r"(?:[0-9][A-Fa-f]{1,6}-?|\b[0-9a-fA-F]{4}-|\b[0-9]{1,6}\.|\b[A-Z]{2,4}[-_]?|#|0x|[a-z0-9]-p-)\Z"
)
_CODE_AFTER = re.compile(r"[a-f]{1,6}[0-9]|-[0-9a-f]{4}-")


class Number:
    """Neighbouring groups of a run, read as one value."""

    __slots__ = ("_after", "_lead", "alone", "broken", "digits", "end", "groups", "start", "text")

    def __init__(self, text: Text, groups: list[Group], digits: str, *, alone: bool, broken: bool) -> None:
        self.text = text
        self.groups = groups
        self.digits = digits
        self.start = groups[0].start
        self.end = groups[-1].end
        self.alone = alone
        """No further digits seem to belong to it."""
        self.broken = broken
        """A comma, bar or line break lies inside it, as in a list."""
        self._lead: context.Lead | None = None
        self._after: str | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple([len(group.digits) for group in self.groups])

    @property
    def spoken(self) -> bool:
        return any(group.spoken for group in self.groups)

    @property
    def lead(self) -> context.Lead:
        if self._lead is None:
            self._lead = context.Lead(self.text, self.start, len(self.digits))
        return self._lead

    @property
    def after(self) -> str:
        if self._after is None:
            self._after = self.text.after(self.end, 48)
        return self._after

    def stands_out(self, *shapes: tuple[int, ...]) -> bool:
        """Whether it reads as one value: it is in one piece, has a usual grouping, or has no digits around it."""
        if self.broken and not self.spoken:
            return False
        return self.alone or len(self.groups) == 1 or self.shape in shapes

    def announced(self, entity: str) -> bool:
        """Whether the sentence says that it is an `entity`."""
        if self.introduced(entity):
            return True
        if self.lead.vetoed:
            return not self.lead.labelled and context.named_next(self.text, self.after, entity)
        if self._looks_like_a_figure() or not (
            entity in self.lead.nearest or context.trailing(self.text, self.after, entity)
        ):
            return False
        return not context.counts_something(self.after)

    def introduced(self, entity: str) -> bool:
        """Whether it directly follows the label of an `entity`."""
        lead = self.lead
        return entity in lead.direct and (lead.labelled or not context.is_amount(self.after))

    def runs_into_a_date(self) -> bool:
        """`07.09.1991 55 AEF 216` begins with eleven digits."""
        return len(self.groups) > 3 and _WHOLE_DATE(self.text.low, self.start, self.end) is not None

    def offered(self) -> bool:
        return context.offered(self.text, self.start, self.after)

    def dismissed(self) -> bool:
        """Whether its form or its context makes it an amount, a date, a code or the number of a thing."""
        return (self.lead.vetoed and not context.takes_a_case(self.after)) or self.firmly_dismissed()

    def firmly_dismissed(self) -> bool:
        """The same, where a mere word such as `sipariş` before it is not enough."""
        if self._looks_like_a_figure() or self.lead.firmly_vetoed or context.counts_something(self.after):
            return True
        before = self.text.cased[max(self.start - 9, 0) : self.start]
        coded = _CODE_BEFORE.search(before) or _CODE_AFTER.match(self.after)
        return bool(coded) and not self.lead.direct

    def _looks_like_a_figure(self) -> bool:
        if len(self.groups) == 1:
            return self.groups[0].spoken
        written = self.text.low[self.start : self.end]
        return bool(_AMOUNT.fullmatch(written) or _DATE.search(written) or "mily" in written) or self._is_decimal()

    def _is_decimal(self) -> bool:
        """`51.01669914` or a list of such, but not `0532.1234567` or `532.1234567`."""
        if _DECIMALS(self.text.low, self.start, self.end) is None:
            return False
        return self.shape != (3, 7) or _IN_AN_ARRAY(self.text.before(self.start, 3)) is not None
