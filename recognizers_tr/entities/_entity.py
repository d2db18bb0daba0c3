"""All that the scan, the gateway and Presidio need to know of one kind of personal data. Texts here are folded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from recognizers_tr._numbers.candidate import Number
from recognizers_tr._numbers.words import Group
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.finding import Match

Found = Match | Sequence[Match] | int | None
"""The values that a token gives away; or else where to go on, if no other entity need look before there."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    name: str
    presidio_name: str
    label: str
    """What a Turkish form calls it."""
    cue: str = ""
    """A pattern for the words that announce a value, in a sentence, a table's header or the bot's question."""
    normalise: Callable[[str], str] | None = None
    """One form for all spellings of a value. By default its letters and digits, with number words as digits."""
    identifies: bool = True
    """False for a diagnosis: it makes no name near it personal, and its repeats are not searched for."""

    # A value that a word gives away.
    triggers: frozenset[str] = frozenset()
    places: Callable[[Text, int, int], list[tuple[int, int]]] | None = None
    """More tokens to look at between two positions, where a list of words cannot say which."""
    match: Callable[[Text, Token], Found] | None = None
    """Called at each of its `triggers` and, if it has `places`, at every word that the scan looks at."""

    # A value that is a run of digits.
    lengths: range = range(0)
    weigh: Callable[[Number], int] | None = None
    """A verdict, from `NO` to `CERTAIN`, on a number of one of the `lengths`."""
    opening: Callable[[Text, int, int], int] | None = None
    """Where a value begins whose digits lie between two positions, counting a `+` or a `TR`."""

    # A value that mixes letters and digits.
    from_digits: Callable[[Text, Token], Match | None] | None = None
    """Called at the first digits of a run, before it is cut into values."""
    in_run: Callable[[Text, list[Group], list[Match]], Match | None] | None = None
    """Called after that, with the run's groups and the values that were cut from it."""
