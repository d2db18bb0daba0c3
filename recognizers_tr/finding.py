"""What a scan reports, and what its stages pass to each other."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    """Where a value stands in the text. It never holds the value itself."""

    start: int
    end: int
    entity: str
    bare: bool = False
    """A name with no personal cue or identifier near it, such as an author's."""
    aided: bool = False
    """Found only because the value was known, or had been found earlier in the text."""


@dataclass(slots=True)
class Match:
    """A finding in the making, with offsets in the folded text."""

    start: int
    end: int
    entity: str
    bare: bool = False
    aided: bool = False
    doubtful: bool = False
    """A name that counts only if an identifier stands right beside it."""
