"""Every API that the gateway filters."""

from collections.abc import Container

from proxy.dialects._dialect import Dialect
from proxy.dialects._errors import anthropic_error, openai_error
from proxy.dialects.chat.request import ChatRequest
from proxy.dialects.embeddings import EmbeddingsRequest
from proxy.dialects.messages.request import MessagesCount, MessagesRequest
from proxy.dialects.responses.request import ResponsesCount, ResponsesRequest

CHAT = Dialect({"/chat/completions": ChatRequest}, openai_error)
RESPONSES = Dialect({"/responses": ResponsesRequest, "/responses/input_tokens": ResponsesCount}, openai_error)
MESSAGES = Dialect(
    {"/messages": MessagesRequest, "/messages/count_tokens": MessagesCount},
    anthropic_error,
    header="anthropic-version",
    adds_version=True,
)
EMBEDDINGS = Dialect({"/embeddings": EmbeddingsRequest}, openai_error)
DIALECTS = (CHAT, RESPONSES, MESSAGES, EMBEDDINGS)

APIS = (*dict.fromkeys(request.api for dialect in DIALECTS for request in dialect.endpoints.values()), "other")
"""The values of the `api` label."""


def dialect_of(endpoint: str, headers: Container[str]) -> Dialect:
    """For a route that no dialect filters, the one whose errors the client understands."""
    for dialect in DIALECTS:
        if endpoint in dialect.endpoints:
            return dialect
    return next((dialect for dialect in DIALECTS if dialect.header and dialect.header in headers), CHAT)
