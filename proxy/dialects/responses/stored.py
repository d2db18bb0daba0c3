"""The routes that add to, compact or read back what the upstream keeps of a conversation."""

import os
from urllib.parse import parse_qs

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._fields import Json
from proxy.dialects._json import copied
from proxy.dialects._request import ApiRequest, Chain
from proxy.dialects._slots import Slots
from proxy.dialects.responses.echo import Echo, ItemsRewriter, StoredResponseRewriter
from proxy.dialects.responses.request import ResponsesRequest
from proxy.errors import Rejection
from proxy.guards._guard import RequestContext


class Compaction(ResponsesRequest):
    """Its answer is the next request's input, so the items that it retains must come back as they were sent."""

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self._originals = copied(self._listed())

    def chain(self) -> Chain:
        return Chain(previous=super().chain().previous)

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        sent = list(zip(self._listed(), self._originals, strict=True))
        if self._extended_item and (fields := self.in_blocks("never")):
            at = next(at for at, item in enumerate(self._items) if item is self._extended_item)
            sent.append((fields["input"][at], self._originals[at]))  # It may have gone up in this shape.
        return ItemsRewriter(guards, Echo(guards, self.planted, sent), self._echo)


class ConversationChange(Compaction):
    """Creates a conversation, adds items to one, or sets its metadata."""

    api = "stored"
    conversation_fields = ("items",)
    items_field = "items"
    generates = billed = False
    echoes = True

    def check(self) -> None:
        if isinstance(self.body.get("items"), str) or not self.body.keys().isdisjoint(("input", "prompt")):
            raise Rejection(400, "bad_request", "A conversation takes its input as `items`, a list of objects.")

    def extend_system_prompt(self, text: str) -> None:
        self._extend(self._opening_item() or {}, "content", text)

    def session_hint(self) -> str:
        """A new conversation has no id yet. Its session is stored with it."""
        return os.urandom(16).hex()

    def chain(self) -> Chain:
        return Chain(conversation=self.named, stored=self.named is None, grows=True)


class ItemDeletion(ApiRequest):
    """It is served even if the gateway has lost the conversation."""

    api = "stored"
    generates = billed = has_body = False

    def add_conversation(self, slots: Slots) -> None:
        pass


class Deletion(ItemDeletion):
    def chain(self) -> Chain:
        return Chain(deleted=self.named)


class ItemsRead(ItemDeletion):
    """The guards plant as they did in the conversation, which tells what to take out of the prompt that comes back."""

    echoes = True

    def has_opening_prompt(self) -> bool:
        return True

    def extend_system_prompt(self, text: str) -> None:
        self.planted.append(text)

    def chain(self) -> Chain:
        return Chain(previous=self.named)

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return ItemsRewriter(guards, Echo(guards, self.planted), {})


class ResponseRead(ItemsRead):
    def check(self) -> None:
        if "starting_after" in parse_qs(self.query):
            message = "A stream cannot be filtered from its middle. Read it again without `starting_after`."
            raise Rejection(400, "resumed_stream", message)

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return StoredResponseRewriter(guards, Echo(guards, self.planted))
