"""Replay's trials of an application. They are in the store, so every worker and replica knows them."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from proxy.errors import Rejection
from proxy.keys import Keys
from proxy.pipeline.request import RequestPipeline
from proxy.pipeline.trial_answer import model_call
from proxy.protocol import trials
from proxy.protocol.trials import ModelCall, Recording, Registration
from proxy.server.apps import Apps
from proxy.server.store import Store
from proxy.telemetry.record import RequestRecord

_SCOPE = bytes(32)
"""No caller's: replay does not know which key the application uses."""
_REGISTRATION = "registration"
"""Each other field of an entry is a call, under its request's id, so that calls which overlap lose nothing."""
_TAG = re.compile(trials.TAG.pattern.removeprefix(" ?").encode())
_MOST_TAGS, _MOST_LOOKUPS = 1000, 4
_MOST_RECORDED_CHARS = 8_000_000


class _StoredTrial(NamedTuple):
    keys: Keys
    registration: Registration
    expires: float
    calls: dict[str, tuple[float, str]]
    """When each ended, and its JSON."""


class TrialStore:
    def __init__(self, store: Store, apps: Apps) -> None:
        self._store = store
        self._keyring = apps.keyring
        self._token = apps.access.admin_token

    async def register(self, registration: Registration) -> None:
        if not trials.is_signed(registration.id, self._token):
            raise Rejection(400, "bad_trial", "The trial's id is not signed. Replay with the gateway's own version.")
        fields = {_REGISTRATION: (time.time() + registration.seconds, registration.model_dump())}
        await self._store.put(self._keyring[0], _SCOPE, registration.id, fields, registration.seconds)

    async def collect(self, trial_id: str, *, end: bool) -> Recording:
        trial = await self.find([trial_id])
        if trial is None:
            raise Rejection(404, "unknown_trial", "No such trial. It expired, or the replicas share no store.url.")
        if end:
            await self._store.put(trial.keys, _SCOPE, trial_id, dict.fromkeys([_REGISTRATION, *trial.calls]), 1)
        return Recording(calls=[ModelCall.model_validate_json(call) for _, call in sorted(trial.calls.values())])

    async def find(self, ids: Iterable[str]) -> _StoredTrial | None:
        """The first that is registered. The store is asked only about an id that the admin made."""
        for trial_id in islice((each for each in ids if trials.is_signed(each, self._token)), _MOST_LOOKUPS):
            for keys in self._keyring:
                fields = await self._store.get(keys, _SCOPE, trial_id)
                expires, registration = fields.pop(_REGISTRATION, None) or (0, None)
                if expires > time.time():
                    calls = {name: call for name, call in fields.items() if call}
                    return _StoredTrial(keys, Registration.model_validate(registration), expires, calls)
        return None

    async def add(self, trial: _StoredTrial, call: ModelCall) -> None:
        now = time.time()
        fields: dict[str, Any] = {call.evidence.request_id: (now, call.model_dump_json())}
        await self._store.put(trial.keys, _SCOPE, trial.registration.id, fields, max(1, math.ceil(trial.expires - now)))


class TrialRecorder:
    """One request's part in a trial, if it has one."""

    def __init__(self, store: TrialStore, pipeline: RequestPipeline) -> None:
        self._store = store
        self._pipeline = pipeline
        self._trial: _StoredTrial | None = None

    async def join(self, ids: Sequence[str | None]) -> None:
        """If the store is down, a trial's request fails in any mode: its forbidden tools would run."""
        if self._trial or not any(ids):
            return
        self._trial = trial = await self._store.find(filter(None, ids))
        if trial is None:
            return
        self._pipeline.join_trial(trial.registration)
        size = sum(len(call) for _, call in trial.calls.values())
        if len(trial.calls) >= trials.MOST_CALLS or size > _MOST_RECORDED_CHARS:
            message = f"A trial may make {trials.MOST_CALLS} model calls, of {_MOST_RECORDED_CHARS} characters in all."
            raise Rejection(400, "trial_too_long", message)

    async def record(self, record: RequestRecord) -> None:
        """Tried once. Calls that no model answers, such as embeddings, are left out."""
        pipeline, evidence = self._pipeline, record.evidence()
        if self._trial and pipeline.trial and evidence and pipeline.view and pipeline.view.generates:
            try:
                await self._store.add(self._trial, model_call(pipeline, pipeline.trial, evidence, record.status or 499))
            except Exception:
                self._trial = None
                raise


def tags_in(raw: bytes) -> list[str]:
    """The ids in a body, the latest first."""
    return [tag.decode() for tag in islice(dict.fromkeys(reversed(_TAG.findall(raw))), _MOST_TAGS)]
