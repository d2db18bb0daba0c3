"""What a guard is, and what it is shown. A guard says what it saw; the pipeline decides what follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar

from proxy.caller import Caller
from proxy.errors import Rejection
from proxy.guards.report import Detection, GuardReport, Metric
from proxy.keys import Keys
from proxy.protocol.evidence import Directives, TextKind
from proxy.settings import Settings

G = TypeVar("G", bound="Guard")
Schema = dict[str, Any]
Shifts = Sequence[tuple[int, int]]
"""In order: where each replacement ended in the old text, and how many characters it added."""
Part = Literal["text", "arguments", "result", "summary", "other"]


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
    """The arguments of a call."""
    OTHER = "other", Reader.CUSTOMER
    ECHO = "other", Reader.CUSTOMER, False
    """What the application sent in an earlier request, read back from the upstream."""
    ERROR = "other", Reader.OPERATOR, False

    def __init__(self, label: TextKind, reader: Reader, by_model: bool = True) -> None:
        self.label = label
        self.reader = reader
        self.by_model = by_model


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
    index: int | None = None
    """Which of the request's messages or items it stands in."""
    part: Part = "other"
    """`text` is a message's own words. A `summary` of compacted turns is signed, so it can only be read."""
    tool: str | None = None
    """For `arguments` and a `result`, which is one passage for each text part. None if the request does not say."""
    call_id: str | None = None
    signed_turn: bool = False
    """It stands in a turn of the model's that carries signed reasoning, and should return as the model wrote it."""


@dataclass(slots=True, repr=False, eq=False)
class Attachment:
    kind: Literal["image", "audio", "video", "file"]
    media_type: str | None
    filename: str | None
    data: str | None
    """Base64, unchecked. None where the request only refers to it, by a URL or a file id."""
    new: bool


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
    def attachments(self) -> Sequence[Attachment]:
        """Those that have not been replaced by text."""

    @property
    def tool_schemas(self) -> Mapping[str, Schema]:
        """By the tool's name, as the client sent them. They stay so, for checking the answer."""

    @property
    def answer_schema(self) -> Schema | None: ...

    def system_prompt(self) -> str:
        """As it stands now, or the one that the upstream keeps. Empty if the conversation has none."""

    def has_opening_prompt(self) -> bool:
        """One that comes later in the conversation is never planted in."""

    def replace(self, passage: Passage, text: str, shifts: Shifts = ()) -> None:
        """Citations into a document follow the `shifts`."""

    def replace_attachment(self, attachment: Attachment, text: str) -> None:
        """The text becomes a passage in its place. It does in observe mode too, so that it is counted."""

    def replace_schema(self, tool: str | None, change: Callable[[Schema], Schema]) -> None:
        """`change` gets a copy of what would go upstream, with any masking so far. No `tool` means the answer's."""

    def plant(self, text: str) -> None:
        """Add to the end of the system prompt, or create one."""

    def stop(self, reason: str, error: Rejection) -> None:
        """In observe mode it returns."""


class TextFilter(Protocol):
    """One text of an answer on its way through one guard. However the text is cut, the result is the same."""

    stopped: Stop | None

    @property
    def shifts(self) -> Shifts:
        """Where each replacement ended in the text that was fed, and how many characters it added."""

    def feed(self, text: str, *, final: bool) -> str: ...


@dataclass(slots=True, repr=False)
class ToolCall:
    """A whole call that the application will run. Its arguments have been through the text filters."""

    name: str
    written: str
    """The arguments as the model wrote them. They need not be JSON: a custom tool takes any text."""
    arguments: str
    """As the application will get them. A guard may change them."""


class WrittenText(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def tool(self) -> str | None: ...

    @property
    def raw(self) -> str:
        """As the model wrote it."""

    @property
    def written(self) -> str:
        """As the filters gave it out."""

    @property
    def filters(self) -> Sequence[TextFilter]: ...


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
    person: str = ""
    """Whom or which thread the body itself names, as in `user` or `safety_identifier`."""
    kept_upstream: bool = False
    """A later request may go on from this one without resending it."""
    earlier_prompt: str = ""
    """The system prompt of a conversation that the upstream keeps."""
    conversation_memory: Mapping[str, Any] = field(default_factory=dict)
    """By guard: what it remembered of the turns that the upstream keeps."""
    session_memory: Mapping[str, Any] = field(default_factory=dict)
    """By guard: what it remembered for this `X-Session-Id` and declared customer. Empty if the store is down."""
    signed_answer: bool = False
    """The answer carries signed reasoning. A signature may come last, so this is known only at its end."""
    signature: str = ""
    """Names the first signed reasoning of the request, or else of its answer."""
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

    def on_text(self, kind: Kind, tool: str | None) -> TextFilter | None:
        """`tool` names whose arguments it is. Also asked for an upstream's error, perhaps without `on_request`."""
        return None

    def on_tool_call(self, call: ToolCall) -> Stop | None:
        """Asked once for a call that the answer repeats. The client sees nothing of a call before this returns."""
        return None

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        """The answer has ended, however it did."""

    def remember(self) -> object:
        """JSON for this conversation's later turns, or None to leave what is stored. It must stay small.

        Asked after `on_end`, and also as soon as an answer that the upstream keeps has an id.
        """
        return None

    def remember_session(self) -> object:
        """Like `remember`, for a session. Without `X-Session-Id`, a conversation's first signed reasoning names one."""
        return self.remember() if self.context.caller.session else None

    def remember_apart(self) -> Mapping[str, object]:
        """Like `remember`, for what requests that overlap must not undo: each is a field, read back by `kept_apart`."""
        return {}

    def kept_apart(self, memory: Mapping[str, Any]) -> dict[str, Any]:
        prefix = f"{self.name}."
        return {name.removeprefix(prefix): kept for name, kept in memory.items() if name.startswith(prefix)}

    def evidence(self) -> Mapping[str, Any]:
        """Fields of replay's `Evidence`. Only a holder of the admin token gets them."""
        return {}

    def detect(self, label: str, origin: str, action: str) -> None:
        self.context.report.detections.append(Detection(self.name, label, origin, action))
