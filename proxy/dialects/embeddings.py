"""Embeddings requests. Their answers are vectors, and are relayed as they are."""

from proxy.dialects._answer import AnswerRewriter, Usage
from proxy.dialects._fields import Json, count
from proxy.dialects._request import ApiRequest
from proxy.dialects._slots import Slots
from proxy.errors import Rejection
from proxy.guards._guard import RequestContext


class EmbeddingsRequest(ApiRequest):
    api = "embeddings"
    conversation_fields = ("input",)
    generates = False

    def add_conversation(self, slots: Slots) -> None:
        slots.add_fields(self.body, ["input"], "context", True)

    def check(self) -> None:
        given = self.body.get("input")
        if isinstance(given, list) and any(isinstance(item, int | list) for item in given):
            raise Rejection(
                400,
                "token_input",
                "Token arrays cannot be masked. Send text (LangChain: check_embedding_ctx_length=False), "
                'or set pii.embeddings = "pass".',
            )

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return _EmbeddingsRewriter(guards)


class _EmbeddingsRewriter(AnswerRewriter):
    def whole(self, body: Json) -> None:
        self.identify(body)
        if tokens := count(body, "usage", "prompt_tokens"):
            self.usage = Usage(tokens, 0)
