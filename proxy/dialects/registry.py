"""Every API that the gateway filters."""

from collections.abc import Container

from proxy.dialects._dialect import Dialect
from proxy.dialects._errors import anthropic_error, openai_error
from proxy.dialects.chat.request import ChatRequest
from proxy.dialects.embeddings import EmbeddingsRequest
from proxy.dialects.messages.request import MessagesCount, MessagesRequest
from proxy.dialects.moderations import ModerationRequest
from proxy.dialects.responses.request import ResponsesCount, ResponsesRequest
from proxy.dialects.responses.stored import (
    Compaction,
    ConversationChange,
    Deletion,
    ItemDeletion,
    ItemsRead,
    ResponseRead,
)

CHAT = Dialect({"POST /chat/completions": ChatRequest}, openai_error)
RESPONSES = Dialect(
    {
        "POST /responses": ResponsesRequest,
        "POST /responses/input_tokens": ResponsesCount,
        "POST /responses/compact": Compaction,
        "GET /responses/*": ResponseRead,
        "POST /responses/*/cancel": ResponseRead,
        "GET /responses/*/input_items": ItemsRead,
        "DELETE /responses/*": Deletion,
        "POST /conversations": ConversationChange,
        "POST /conversations/*": ConversationChange,
        "POST /conversations/*/items": ConversationChange,
        "GET /conversations/*": ItemsRead,
        "GET /conversations/*/items": ItemsRead,
        "GET /conversations/*/items/*": ItemsRead,
        "DELETE /conversations/*": Deletion,
        "DELETE /conversations/*/items/*": ItemDeletion,
    },
    openai_error,
)
MESSAGES = Dialect(
    {"POST /messages": MessagesRequest, "POST /messages/count_tokens": MessagesCount},
    anthropic_error,
    header="anthropic-version",
    adds_version=True,
)
EMBEDDINGS = Dialect({"POST /embeddings": EmbeddingsRequest}, openai_error)
MODERATIONS = Dialect({"POST /moderations": ModerationRequest}, openai_error)
DIALECTS = (CHAT, MESSAGES, RESPONSES, EMBEDDINGS, MODERATIONS)

APIS = (*dict.fromkeys(request.api for dialect in DIALECTS for request in dialect.endpoints.values()), "other")
"""The values of the `api` label."""


def dialect_of(method: str, endpoint: str, headers: Container[str]) -> Dialect:
    """For a route that no dialect filters, the one whose errors the client understands."""
    for dialect in DIALECTS:
        if dialect.find(method, endpoint):
            return dialect
    return next((dialect for dialect in DIALECTS if dialect.header and dialect.header in headers), CHAT)
