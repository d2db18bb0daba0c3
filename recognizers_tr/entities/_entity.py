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
    secret: bool = False
    """Whoever has it can act as its owner."""
    exact: bool = False
    """Another letter case or sign makes another value."""
    keys: Callable[[str], Sequence[str]] | None = None
    """From the normal form: the letters and digits of each spelling whose repeats are searched for."""
    heads: Callable[[str], bool] | None = None
    """Whether the words of a table's header name it, where it has no `cue`."""

    # A value that a word gives away.
    triggers: frozenset[str] = frozenset()
    openings: frozenset[str] = frozenset()
    """Triggers that any word may go on from. Each has four letters or more, and may be a phrase."""
    places: Callable[[Text, int, int], list[tuple[int, int]]] | None = None
    """More tokens to look at between two positions, where a list of words cannot say which."""
    match: Callable[[Text, Token], Found] | None = None
    """Called at each of its `triggers` and `places`."""

    # A value with a digit in it, which only the words around it give away.
    hints: Sequence[str] = ()
    """Bits of those words, or of the shapes of numbers. Without one nearby, `announced` is not called."""
    announced: Callable[[Text, Token], Match | None] | None = None
    """Called at digits or a number word, before any other recognizer."""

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
