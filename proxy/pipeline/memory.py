"""What is remembered of a conversation between requests."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from proxy.keys import Keys

SESSION, PROMPT, CALLS, PLANTED = "_session", "_prompt", "_calls", "_planted"
"""The pipeline's own fields of an entry. Each other field is named after the guard that wrote it."""
TRIAL = "trial"


class Recalled(NamedTuple):
    fields: Mapping[str, Any]
    keys: Keys
    """Those of the secret that it was stored under. Its placeholders and canary derive from them, so it keeps them."""


class StoredConversation(NamedTuple):
    """What the store had for a request."""

    conversation: Recalled | None = None
    session: Recalled | None = None
    prompt: str = ""

    @property
    def trial(self) -> str | None:
        """The id of the trial that the conversation's last request was part of."""
        return self.conversation.fields.get(TRIAL) if self.conversation else None
