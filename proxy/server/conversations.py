"""Loading and saving what one request's conversation has in the store."""

import base64
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from proxy.keys import Keys
from proxy.pipeline.memory import PROMPT, Recalled, StoredConversation
from proxy.pipeline.request import RequestPipeline
from proxy.server.store import Store, StoreDown

_NOTHING = StoredConversation()
_PROMPT_NAME_BYTES = 15


class ConversationStore:
    def __init__(self, store: Store, keyring: Sequence[Keys], pipeline: RequestPipeline) -> None:
        self.failed = False
        self._store = store
        self._keyring = keyring
        self._pipeline = pipeline
        self._scope = pipeline.context.caller.scope
        self._saved: dict[str, Any] | None = None

    async def load(self) -> StoredConversation:
        """A request that carries its own history is served without memory if the store is down."""
        pipeline, stored = self._pipeline, _NOTHING
        if name := pipeline.chain.previous or pipeline.chain.conversation:
            try:
                stored = await self._kept_upstream(name)
            except StoreDown as error:
                self.failed = True
                pipeline.refuse(error)
        if session := pipeline.session_name():
            try:
                return stored._replace(session=await self._store.briefly(partial(self._find, f"session:{session}")))
            except StoreDown:
                self.failed = True
        return stored

    async def save(self) -> None:
        """Only once the upstream has accepted the caller's credential, which the gateway may not have verified."""
        pipeline = self._pipeline
        if deleted := pipeline.chain.deleted:
            return await self._change(partial(self._delete, f"upstream:{deleted}"))
        session = pipeline.session_name()
        if not (session or pipeline.context.kept_upstream):
            return None
        conversation, changed = pipeline.memory()
        entries = {f"session:{session}": changed} if session and changed else {}
        if pipeline.context.kept_upstream and conversation != self._saved:
            self._saved = conversation
            entries |= self._entries(conversation)
        if entries:
            await self._change(partial(self._put, entries))

    async def _change(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await self._store.briefly(work)
        except StoreDown:
            self.failed = True

    async def _kept_upstream(self, name: str) -> StoredConversation:
        found = await self._find(f"upstream:{name}")
        if found is None or not found.fields[PROMPT]:
            return StoredConversation(found)
        prompt = await self._store.get(found.keys, self._scope, f"prompt:{found.fields[PROMPT]}")
        return StoredConversation(found, prompt=prompt["text"]) if prompt else _NOTHING

    async def _find(self, name: str) -> Recalled | None:
        for keys in self._keyring:
            if fields := await self._store.get(keys, self._scope, name):
                return Recalled(fields, keys)
        return None

    def _entries(self, conversation: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """Conversations share their prompt's entry. It is written last, so that it is the last to be evicted."""
        pipeline, prompt = self._pipeline, conversation[PROMPT]
        digest = pipeline.context.keys.digest(b"prompt", prompt.encode())[:_PROMPT_NAME_BYTES]
        prompt_name = base64.b64encode(digest).decode() if prompt else ""
        answer = pipeline.rewriter.id if pipeline.rewriter and pipeline.chain.stored else None
        names = filter(None, (pipeline.chain.conversation, answer))
        entries = {f"upstream:{name}": conversation | {PROMPT: prompt_name} for name in names}
        return entries | ({f"prompt:{prompt_name}": {"text": prompt}} if prompt else {})

    async def _put(self, entries: dict[str, dict[str, Any]]) -> None:
        for name, fields in entries.items():
            await self._store.put(self._pipeline.context.keys, self._scope, name, fields)

    async def _delete(self, name: str) -> None:
        for keys in self._keyring:
            await self._store.delete(keys, self._scope, name)
