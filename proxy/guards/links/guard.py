"""Removes remote images that the request did not name, and links that carry a personal value."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote_plus

from proxy import pacing
from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, Kind, Passage, RequestContext, TextFilter
from proxy.guards.links.remover import LinkRemover, SignedLinks
from proxy.guards.links.urls import as_read, is_on, urls_in
from proxy.guards.pii.guard import PiiGuard
from proxy.guards.report import BLOCKED, Metric
from proxy.settings import Settings

REMOVED = Metric("links_removed", "Images and links taken out of answers")
_RENDERED = (Kind.TEXT, Kind.REFUSAL, Kind.REASONING)
_REMEMBERED = 256


class LinkGuard(Guard):
    name = "links"

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context)
        self._passages: Sequence[Passage] = ()
        self._has_value: dict[str, bool] = {}

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup | None:
        return None if "*" in settings.links.allow else GuardSetup(cls, {REMOVED: ()})

    def on_request(self, request: GuardedRequest) -> None:
        self._passages = request.passages

    def on_text(self, kind: Kind, tool: str | None) -> TextFilter | None:
        if kind is Kind.SIGNED:
            return SignedLinks(self, self._removed)
        return LinkRemover(self, self.context.settings.links.notice, self._removed) if kind in _RENDERED else None

    def remember(self) -> object:
        return (list(self._given)[-_REMEMBERED:] or None) if self.context.kept_upstream else None

    def remember_session(self) -> None:
        """The model cannot name the images of turns that were trimmed away."""

    def is_allowed(self, url: str) -> bool:
        return is_on(self.context.settings.links.allow, url)

    def may_link(self, url: str) -> bool:
        if url not in self._has_value:
            self._has_value[url] = not self.is_allowed(url) and self._holds_value(url)
        return not self._has_value[url]

    def may_load(self, url: str) -> bool:
        return self.is_allowed(url) or (_digest(as_read(url)) in self._given and self.may_link(url))

    def _holds_value(self, url: str) -> bool:
        pii = self.context.guard(PiiGuard)
        readings = {url, unquote_plus(as_read(url))}
        return any(entry.owner != "public" for reading in readings for entry in pii.values_in(reading))

    @cached_property
    def _given(self) -> dict[str, None]:
        """Digests of the request's URLs, oldest first. Not those that the model wrote first, whoever repeats them."""
        given = dict.fromkeys(self.context.conversation_memory.get(self.name, ()))
        given |= dict.fromkeys(map(_digest, urls_in(self.context.earlier_prompt)))
        written: set[str] = set()
        for passage in self._passages:
            pacing.pause()
            digests = map(_digest, urls_in(passage.text))
            if passage.origin == "assistant" or passage.part == "arguments":
                written.update(digests)
            else:
                given |= dict.fromkeys(digest for digest in digests if digest not in written)
        return given

    def _removed(self, label: str) -> None:
        self.context.report.count(REMOVED)
        self.detect(label, "model", BLOCKED)


def _digest(url: str) -> str:
    return hashlib.blake2b(url.encode(errors="replace"), digest_size=10).hexdigest()
