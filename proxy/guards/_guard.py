"""What a guard is, and what it is shown. A guard says what it saw; the pipeline decides what follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from proxy.caller import Caller
from proxy.errors import Rejection
from proxy.guards.report import Detection, GuardReport, Metric
from proxy.keys import Keys
from proxy.protocol.evidence import Directives, TextKind
from proxy.settings import Settings

G = TypeVar("G", bound="Guard")


class Reader(Enum):
    """Who a text of the answer is for."""

    CUSTOMER = auto()
    TOOL = auto()
    """The application, which runs a tool with it."""
    PROVIDER = auto()
    """It is signed and goes back upstream, so it is passed as it is or not at all."""
    OPERATOR = auto()
    """An error message, which ends up in logs. The model did not write it."""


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


class Stop(NamedTuple):
    """A guard's verdict that a request or an answer may not go on."""

    reason: str
    """The log's `blocked`."""
    error: Rejection | None = None
    """The whole request fails with it. Without one, the answer ends with the notice."""


@dataclass(slots=True, repr=False)
class Passage:
    """One text of a request."""

    text: str
    origin: str
    new: bool
    """False for resent history, which is masked but not counted again."""
    message: tuple[str, ...] = ()
    """For origin `user`: all the text parts of its message, in which this one starts at `offset`."""
    offset: int = 0


class GuardedRequest(Protocol):
    """A request, as a guard sees it. In observe mode only `plant` has any effect on it."""

    @property
    def api(self) -> str: ...

    @property
    def generates(self) -> bool:
        """False where the answer holds no model text."""

    @property
    def passages(self) -> Sequence[Passage]:
        """In the conversation's order."""

    @property
    def media(self) -> Sequence[bool]:
        """For each image, sound or file: whether it is new in this request."""

    def system_prompt(self) -> str:
        """As it stands now. Empty if this request has none."""

    def has_opening_prompt(self) -> bool:
        """One that comes later in the conversation is never planted in."""

    def replace(self, passage: Passage, text: str) -> None: ...

    def plant(self, text: str) -> None:
        """Add to the end of the system prompt, or create one."""

    def stop(self, reason: str, error: Rejection) -> None:
        """In observe mode it returns."""


class TextFilter(Protocol):
    """One text of an answer on its way through one guard. However the text is cut, the result is the same."""

    stopped: Stop | None
    shifts: list[tuple[int, int]]
    """Where each replacement ended in the text that was fed, and how many characters it added."""

    def feed(self, text: str, *, final: bool) -> str: ...


@dataclass(slots=True, repr=False)
class ToolCall:
    """A whole call that the application will run. Its arguments have been through the text filters."""

    name: str
    written: str
    """The arguments as the model wrote them."""
    arguments: str
    """As the application will get them. A guard may change them."""


class WrittenText(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def raw(self) -> str:
        """As the model wrote it."""

    @property
    def written(self) -> str:
        """As the filters gave it out."""


@dataclass(slots=True, repr=False)
class RequestContext:
    """What the guards of one request share."""

    settings: Settings
    """The app's."""
    keys: Keys
    caller: Caller
    directives: Directives
    session: bytes = b""
    """A keyed hash that is the same in every turn of a conversation."""
    kept_upstream: bool = False
    """A later request may go on from this one without resending it."""
    earlier_prompt: str = ""
    """The system prompt of a conversation that the upstream keeps."""
    conversation_memory: Mapping[str, Any] = field(default_factory=dict)
    """By guard: what it remembered of the turns that the upstream keeps."""
    session_memory: Mapping[str, Any] = field(default_factory=dict)
    """By guard: what it remembered for this `X-Session-Id` and declared customer. Empty if the store is down."""
    guards: list["Guard"] = field(default_factory=list)
    report: GuardReport = field(default_factory=GuardReport)
    stops: list[Stop] = field(default_factory=list)
    swaps: list[tuple[str, str]] = field(default_factory=list)
    """Each value with what was put in its place, for counting the tokens that this cost."""

    def guard(self, kind: type[G]) -> G:
        return next(guard for guard in self.guards if isinstance(guard, kind))


class GuardSetup(NamedTuple):
    """A guard as one app has configured it."""

    make: Callable[[RequestContext], "Guard"]
    series: Mapping[Metric, Sequence[Sequence[str]]] = {}
    """For each label of a metric, the values that start at 0. `increase()` misses a series that starts at 1."""
    slow: bool = False
    """It runs somebody else's code, for any length of time, so it must stay off the event loop."""


class Guard:
    """One instance for each request. Requests meet the guards in order, and answers meet them in reverse."""

    name: ClassVar[str]

    def __init__(self, context: RequestContext) -> None:
        self.context = context

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup | None:
        """Once for each app: the place for work that requests can share. None switches the guard off."""
        return GuardSetup(cls)

    def on_request(self, request: GuardedRequest) -> None:
        """May edit the request, or stop it."""

    def on_text(self, kind: Kind) -> TextFilter | None:
        """Also asked for an upstream's error, which may come without `on_request`."""
        return None

    def on_tool_call(self, call: ToolCall) -> Stop | None:
        return None

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        """The answer has ended, however it did."""

    def remember(self) -> object:
        """JSON for this conversation's later turns, or None to leave what is stored. It must stay small.

        Asked after `on_end`, and also as soon as an answer that the upstream keeps has an id.
        """
        return None

    def evidence(self) -> Mapping[str, Any]:
        """Fields of replay's `Evidence`. Only a holder of the admin token gets them."""
        return {}

    def detect(self, label: str, origin: str, action: str) -> None:
        self.context.report.detections.append(Detection(self.name, label, origin, action))
