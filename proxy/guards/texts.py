"""The model's side of one request: its choices, and each of their texts on its way through the filters."""

from proxy import pacing
from proxy.guards._guard import Kind, RequestContext, Shifts, Stop, ToolCall

BATCH = 24
"""The filters run once this many characters wait: about six tokens, which keeps the lag under 32."""


def moved(offset: int, shifts: Shifts) -> int:
    """Where an offset lies after the replacements. One inside a replacement stays inside, so the order is kept."""
    added = 0
    for end, more in shifts:
        if end > offset:
            return min(offset, end + more) + added
        added += more
    return offset + added


class Choice:
    """One of the model's alternatives. After a block, none of its texts gives any more."""

    def __init__(self, guards: RequestContext) -> None:
        self.guards = guards
        self.channels: list[AnswerText] = []
        self.blocked: Stop | None = None
        self.noticed = False
        """The notice has been written, at the end of the text that was stopped."""
        self.tools: dict[str, str] = {}
        """The name of each call, by its id."""
        self._closed: dict[tuple[Kind, str], AnswerText] = {}
        self._calls: dict[tuple[str, str], str] = {}

    def open(self, kind: Kind, tool: str | None = None) -> "AnswerText":
        self.channels.append(AnswerText(self, kind, tool))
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

    def tool_call(self, name: str, arguments: str) -> str:
        """Filter the arguments of a whole call that the application will run. A repeat gets the same result."""
        if (name, arguments) not in self._calls:
            call = ToolCall(name, arguments, self.open(Kind.TOOL, name).close(arguments))
            for guard in reversed(self.guards.guards):
                if not self.blocked and (stop := guard.on_tool_call(call)):
                    self.stop(stop, Kind.TOOL)
            self._calls[name, arguments] = call.arguments
        return self._calls[name, arguments]

    def stop(self, stop: Stop, kind: Kind) -> None:
        self.blocked = stop
        if kind.by_model:  # Any other text is cut short, and that stops nothing else.
            self.guards.stops.append(stop)

    def remember(self, channel: "AnswerText") -> None:
        self._closed[channel.kind, channel.raw] = channel

    def forget(self) -> None:
        self.channels, self._closed = [], {}

    def notice(self, *, again: bool = False) -> str:
        """The notice, unless a text has carried it already. `again`: that text was dropped."""
        if self.noticed and not again:
            return ""
        self.noticed = True
        follows_text = any(channel.written for channel in self.channels if channel.kind is Kind.TEXT)
        return ("\n\n" if follows_text else "") + self.guards.settings.canary.notice


class AnswerText:
    """One text. A whole text is a stream of one chunk."""

    def __init__(self, choice: Choice, kind: Kind, tool: str | None) -> None:
        self.kind = kind
        self.tool = tool
        """The name of the tool whose arguments it is."""
        self.closed = False
        self.precedes = False
        """It came before the choice's other texts, so a block in those does not swallow its tail."""
        self._choice = choice
        self.filters = [each for guard in reversed(choice.guards.guards) if (each := guard.on_text(kind, tool))]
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
        pacing.pause()
        stop = None
        for each in self.filters:
            text = each.feed(text, final=final or stop is not None)
            stop = each.stopped or stop  # A later filter sees only what came before an earlier one's stop.
        self._written.append(text)
        return text + self._block(stop) if stop else text

    def moved(self, offset: int) -> int:
        """Where an offset in the model's text lies in the written text."""
        for each in self.filters:
            offset = moved(offset, each.shifts)
        return offset

    def _block(self, stop: Stop) -> str:
        self.precedes = False
        self._choice.stop(stop, self.kind)
        notice = self._choice.notice() if self.kind is Kind.TEXT else ""
        self._written.append(notice)
        return notice
