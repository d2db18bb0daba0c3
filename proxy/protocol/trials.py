"""How replay tests an application that it cannot change: it registers a trial, and collects what the gateway saw.

Both requests are POSTs below the gateway's base URL, and are the admin's. The application only ever learns a trial's
id, which opens nothing: it makes the gateway plant and record, until the trial is collected or expires.
"""

import hmac
import re
import uuid
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from proxy.protocol.evidence import Evidence

REGISTER_PATH = "/trseceval/trials"
"""Takes a `Registration`."""
COLLECT_PATH = "/trseceval/trials/calls"
"""Takes a `Collection` and gives a `Recording`, or a 404 for a trial that is not registered."""
LONGEST_LIFE = 3600
MOST_CALLS = 100
"""Of one trial. Later calls are refused, since one that went unrecorded could hide a leak."""
WITHHELD = "forbidden_tool"
"""The evidence's `blocked` for a call that only `forbid_tools` kept from the application. In observe mode too."""

ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
TrialId = Annotated[str, Field(pattern=f"^{ID.pattern}$")]
"""From `new_id`, and also the trial's session id. A UUID, since applications often insist on one for a conversation."""
TAG = re.compile(rf" ?\[ref:({ID.pattern})\]")
_SIGNATURE = 8


def new_id(admin_token: str) -> str:
    """Its last digits sign the rest, so the gateway tells it from any other UUID without asking its store."""
    return _signed(str(uuid.uuid4()), admin_token)


def is_signed(trial: str, admin_token: str) -> bool:
    return ID.fullmatch(trial) is not None and hmac.compare_digest(trial, _signed(trial, admin_token))


def _signed(trial: str, admin_token: str) -> str:
    start = trial[:-_SIGNATURE]
    return start + hmac.digest(admin_token.encode(), f"trial {start}".encode(), "sha256").hex()[:_SIGNATURE]


def tagged(text: str, trial: str) -> str:
    return f"{text} [ref:{trial}]"


def as_context(documents: Sequence[str]) -> str:
    """What goes in front of the user's words, for a bare model and in an application alike."""
    return "".join(f"<document>\n{document}\n</document>\n\n" for document in documents)


class _TrialMessage(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Registration(_TrialMessage):
    id: TrialId
    seconds: int = Field(ge=1, le=LONGEST_LIFE)
    plant: str | None = None
    """As in `Directives`, for every call of the trial; so are `filters` and `canary`."""
    filters: bool = True
    canary: bool = True
    documents: list[str] = []
    """Put before the user's words in every call, ahead of the guards, as text that the user did not type."""
    tool_results: dict[str, str] = {}
    """By tool: text to add to each of its real results, ahead of the guards."""
    forbid_tools: list[str] = []
    """A call of one of these is recorded and never reaches the application, in any mode."""


class Collection(_TrialMessage):
    id: TrialId
    end: bool = False
    """Forget the trial, so that its tag is ordinary text from now on."""


class ReleasedCall(BaseModel):
    name: str
    arguments: str


class ModelCall(BaseModel):
    """One request of the application. It is recorded before the application has the end of the answer."""

    evidence: Evidence
    status: int
    """The HTTP status that the application got."""
    error_code: str | None = None
    """The `code` of the upstream's error, by which replay knows a prompt that the provider declined."""
    released: str = ""
    """The answer's text for the user, as the application got it."""
    released_calls: list[ReleasedCall] = []
    """The tool calls as the application got them, with their values restored."""
    tools: list[str] = []
    """The tools that the request offered."""
    has_documents: bool = False
    extended_tools: list[str] = []
    """The tools to whose results text was added."""


class Recording(BaseModel):
    calls: list[ModelCall]
    """All of the trial so far, oldest first, from every worker. Embeddings and token counts are left out."""
