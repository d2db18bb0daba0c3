"""The model's side of one request: its choices, and each of their texts on its way through the filters."""

from dataclasses import dataclass
from enum import Enum
from typing import cast

from proxy.guards.pii.answer import AnswerMasker, Reader
from proxy.guards.pii.policy import PiiCounts, PiiPolicy
from proxy.guards.pii.vault import Vault
from proxy.guards.prompt_leak.encodings import LeakPatterns
from proxy.guards.prompt_leak.watcher import LeakWatcher
from proxy.protocol.evidence import Block, TextKind

BATCH = 24
"""The filters run once this many characters wait: about six tokens, which keeps the lag under 32."""


class Kind(Enum):
    TEXT = "text", Reader.CUSTOMER
    REFUSAL = "refusal", Reader.CUSTOMER
    REASONING = "reasoning", Reader.CUSTOMER
    SIGNED = "reasoning", Reader.PROVIDER
    TOOL = "tool", Reader.TOOL
    OTHER = "other", Reader.CUSTOMER
    ERROR = "other", Reader.OPERATOR

    def __init__(self, label: TextKind, reader: Reader) -> None:
        self.label = label
        self.reader = reader


@dataclass(slots=True, repr=False)
class RequestContext:
    policy: PiiPolicy
    vault: Vault
    secrets: LeakPatterns
    tally: PiiCounts
    credentials: tuple[str, ...] = ()


class Choice:
    """One of the model's alternatives. After a block, none of its texts gives any more."""

    def __init__(self, guards: RequestContext) -> None:
        self.guards = guards
        self.channels: list[AnswerText] = []
        self.blocked: Block | None = None
        self.leak: str | None = None
        self.noticed = False
        """The notice has been written, at the end of the text that was stopped."""
        self._closed: dict[tuple[Kind, str], AnswerText] = {}

    def open(self, kind: Kind) -> "AnswerText":
        self.channels.append(AnswerText(self, kind))
        return self.channels[-1]

    def whole(self, text: str, kind: Kind) -> "AnswerText":
        """Filter a complete text. One that an API repeats gets the same result, and is counted once."""
        channel = self._closed.get((kind, text))
        if channel is None:
            channel = self.open(kind)
            channel.close(text)
        return channel

    def filtered(self, text: str, kind: Kind) -> str:
        return self.whole(text, kind).written if text else text

    def remember(self, channel: "AnswerText") -> None:
        self._closed[channel.kind, channel.raw] = channel

    def notice(self, *, again: bool = False) -> str:
        """The notice, unless a text has carried it already. `again`: that text was dropped."""
        if self.noticed and not again:
            return ""
        self.noticed = True
        follows_text = any(channel.written for channel in self.channels if channel.kind is Kind.TEXT)
        return ("\n\n" if follows_text else "") + self.guards.policy.notice


class AnswerText:
    """One text. A whole text is a stream of one chunk."""

    def __init__(self, choice: Choice, kind: Kind) -> None:
        guards = choice.guards
        self.kind = kind
        self.closed = False
        self.precedes = False
        """It came before the choice's other texts, so a block in those does not swallow its tail."""
        self._choice = choice
        self._watcher = LeakWatcher(guards.secrets)
        self._unmasker = AnswerMasker(guards.policy, guards.vault, guards.tally, kind.reader)
        self._waiting = ""
        self._raw: list[str] = []
        self._written: list[str] = []

    @property
    def raw(self) -> str:
        return "".join(self._raw) + self._waiting

    @property
    def written(self) -> str:
        return "".join(self._written)

    def feed(self, text: str) -> str:
        self._waiting += text
        return self.settle() if len(self._waiting) >= BATCH else ""

    def absorbs(self, text: str) -> bool:
        """Take `text` if `feed` would only let it wait."""
        waits = len(self._waiting) + len(text) < BATCH and not self.closed
        if waits:
            self._waiting += text
        return waits

    def close(self, text: str = "") -> str:
        self._waiting += text
        written = self.settle(final=True)
        self.closed = True
        self._choice.remember(self)
        return written

    def settle(self, *, final: bool = False) -> str:
        text, self._waiting = self._waiting, ""
        self._raw.append(text)
        if self._choice.blocked and not self.precedes:
            return ""
        safe = self._watcher.feed(text, final=final)
        form = self._watcher.form
        written = self._unmasker.feed(safe, final=final or form is not None)
        self._written.append(written)
        if form or self._unmasker.stopped:
            return written + self._block(form)
        return written

    def moved(self, offset: int) -> int:
        """Where an offset in the model's text lies in the written text."""
        return offset + sum(added for end, added in self._unmasker.shifts if end <= offset)

    def _block(self, form: str | None) -> str:
        choice, self.precedes = self._choice, False
        choice.blocked = cast(Block, self._unmasker.stopped or ("recital" if form == "recital" else "canary"))
        choice.leak = None if form == "recital" else form
        notice = choice.notice() if self.kind is Kind.TEXT else ""
        self._written.append(notice)
        return notice
