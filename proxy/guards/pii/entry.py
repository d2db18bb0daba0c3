"""One value of a conversation, and what the places where it stood say about whose it is."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from proxy.settings.pii import Owner
from recognizers_tr import SECRETS

_MOST_SOURCES = 8
Record = tuple[str | int, ...]
"""A tool call's id, then the steps to an object in its result. A record holds those that begin with it."""


class Basis(IntEnum):
    """Why a value has its owner. The highest counts."""

    NONE = 0
    TYPED = 1
    INFERRED = 2
    MARKED = 3
    """Marked or allowed by the operator."""
    DECLARED = 4
    """Declared by the application, or announced as the customer's own."""


class Source(NamedTuple):
    """Where a value stood. It holds no value, so it may be logged."""

    origin: str
    tool: str = ""
    field: str = ""


class Claim(NamedTuple):
    """What one place says."""

    source: Source
    own: Basis = Basis.NONE
    public: Basis = Basis.NONE
    restored: bool = False
    """The customer may see it: it is theirs, or `pii.restore` says so."""
    is_private: bool = False
    """A name as the subject of a person's record."""


@dataclass(slots=True, repr=False, eq=False)
class Entry:
    entity: str
    value: str
    tag: str
    origin: str
    own: Basis = Basis.NONE
    public: Basis = Basis.NONE
    restored: bool = False
    is_private: bool = False
    """Its placeholder stands for a patient or a payee, even if a doctor or a brand has the same name."""
    is_given: bool = False
    """A name as the application spells it. Another such spelling is another person: `Ali Şen` is not `Ali Sen`."""
    is_typed: bool = False
    is_missed: bool = False
    """The recognizers did not find it in the request."""
    was_passed: bool = False
    """The model passed it to a tool while it was somebody else's, so an echo with a title proves nothing."""
    sources: list[Source] = field(default_factory=list)
    records: set[Record] = field(default_factory=set)
    whole_in: set[Record] = field(default_factory=set)
    """The records of which it was a whole field."""
    same_name: tuple["Entry", ...] = ()
    """Earlier names that share its given name, where just one of the two is a lone name."""
    by_key: dict[str, str] | None = None
    """Other spellings in tool results, by their keys. An argument of the same name gets that spelling."""
    hints: dict[bool, str] = field(default_factory=dict)
    """Those that the model was given, by whether the value was the customer's at the time."""

    @property
    def placeholder(self) -> str:
        """Without its hint."""
        return f"[{self.entity}_{self.tag}]"

    @property
    def is_secret(self) -> bool:
        """A tool gets it. It is never shown back, and never stored."""
        return self.entity in SECRETS

    @property
    def is_public(self) -> bool:
        """The model may read it, except where it names a private person."""
        return self.public > self.own

    @property
    def owner(self) -> Owner:
        return "public" if self.is_public and not self.is_private else "customer" if self.own else "other"

    @property
    def basis(self) -> Basis:
        return self.public if self.owner == "public" else self.own

    @property
    def is_shown(self) -> bool:
        """The customer sees the value in place of its placeholder."""
        return self.restored or (self.public > self.own and not self.is_private)

    def take(self, claim: Claim) -> None:
        if claim.restored and not self.restored:
            self.origin = claim.source.origin
        self.own, self.public = max(self.own, claim.own), max(self.public, claim.public)
        self.restored |= claim.restored
        self.is_private |= claim.is_private
        if len(self.sources) < _MOST_SOURCES and claim.source not in self.sources:
            self.sources.append(claim.source)
