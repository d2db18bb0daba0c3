"""`canary.placement`: whether what the guards planted goes upstream in the application's block, or in one after it."""

import re

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._breakpoints import is_newer_gpt
from proxy.dialects._fields import Json
from proxy.dialects._json import dumps
from proxy.dialects._request import ApiRequest
from proxy.guards._guard import RequestContext
from proxy.pipeline.memory import PLANTED
from proxy.pipeline.traits import UpstreamTraits

_SHORTEST_CACHED = 2000
"""Characters. Providers cache from about 1,024 tokens, and a token of Turkish can be as short as two."""
_DECLINED = re.compile(rb"content_filter|content_policy_violation|invalid_prompt")
_ABOUT_BLOCKS = re.compile(rb"\b(?:content|list|array|string|str|template)\b|cache_", re.IGNORECASE)


class Placement:
    """The shape follows from the model and the prompt, never from the turn: signed reasoning is bound to it."""

    def __init__(self, request: ApiRequest, context: RequestContext, traits: UpstreamTraits, model: str | None) -> None:
        self._request = request
        self._context = context
        self._traits = traits
        self._model = model
        self._route = (type(request), model)
        self._is_forced = context.settings.canary.placement == "block"
        self._may_fall_back = False
        self._was_refused = False
        self._in_history = False
        self._fields = self._first_choice()

    def body(self) -> Json:
        return self._request.body | self._fields if self._fields else self._request.body

    def fall_back(self, status: int, error: bytes) -> bool:
        """Whether the blocks may be the cause of this error. If so, `body` is what is safer."""
        # A chat template that cannot take a list fails with a 500.
        is_suspect = status in (400, 422) or (status == 500 and not self._traits.has("takes_blocks", self._route))
        if not (self._may_fall_back and is_suspect) or _DECLINED.search(error):
            return False
        self._may_fall_back = False
        self._was_refused = status != 500 or _ABOUT_BLOCKS.search(error) is not None
        self._fields = self._safer()
        return True

    def accepted(self) -> None:
        traits = self._traits
        if self._may_fall_back:
            traits.learn("takes_blocks", self._route)
        # A signature that was made over the other shape is refused too, and that says nothing of the upstream.
        elif self._was_refused and not (traits.has("takes_blocks", self._route) or self._request.first_signature()):
            traits.learn("refuses_blocks", self._route)

    def answered(self, answer: AnswerRewriter) -> None:
        """A deployment's or a router's name does not tell the model. Claude, too, bills writes, by other marks."""
        writes = answer.usage and answer.usage.cache_write and "claude" not in f"{self._model} {answer.model}".lower()
        if writes or is_newer_gpt(answer.model):
            self._traits.learn("has_breakpoints", self._model)

    def memory(self, answer: AnswerRewriter) -> dict[str, str]:
        """After an answer that broke off, the upstream may not have kept the item. The next request plants again."""
        if self._in_history or answer.finish == "error" or self._request.without_planted() is None:
            return {}
        return {PLANTED: self._digest() if self._fields else ""}

    def _first_choice(self) -> Json | None:
        request, kept = self._request, self._context.conversation_memory.get(PLANTED)
        if not (request.planted and request.generates):
            return None
        if (kept is not None or request.chain().previous) and (unplanted := request.without_planted()):
            self._in_history = True
            return unplanted if kept == self._digest() else None
        if not (self._is_forced or (self._context.settings.canary.placement == "auto" and self._saves_money())):
            return None
        if self._traits.has("refuses_blocks", self._route):
            return self._safer()
        fields = request.in_blocks("always" if self._is_forced else "if_cached")
        safer = request.body | (self._safer() or {})
        self._may_fall_back = any(value != safer.get(key) for key, value in (fields or {}).items())
        return fields

    def _safer(self) -> Json | None:
        return self._request.in_blocks("never") if self._is_forced else None

    def _saves_money(self) -> bool:
        request = self._request
        size = len(request.system_prompt())
        if size < _SHORTEST_CACHED and size + len(dumps(request.body.get("tools"))) < _SHORTEST_CACHED:
            return False
        return self._traits.has("has_breakpoints", self._model) or request.caches_at_breakpoints(self._model)

    def _digest(self) -> str:
        return self._context.keys.digest(b"planted", dumps(self._request.planted))[:8].hex()
