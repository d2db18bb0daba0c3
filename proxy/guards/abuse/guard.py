"""Refuses a named session for a while, once enough of its answers have been stopped for leaking the prompt."""

import math
import secrets
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from proxy.errors import Rejection
from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, RequestContext, WrittenText
from proxy.guards.report import BLOCKED, Metric
from proxy.settings import Settings

LOCKED = Metric("sessions_locked", "Sessions locked for repeated leaks of the prompt")
_LEAKS = ("canary", "recital")
_SPARE_FIELDS = 64


class _Strike(NamedTuple):
    """One stopped answer. Each has a field of its own in the store, so that no slow request can undo a lock."""

    person: str
    since: float
    """When the lock before it ended, or 0. Only the strikes since the last lock count."""
    time: float


class AbuseGuard(Guard):
    name = "abuse"

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context)
        self._new: dict[str, object] = {}
        self._since = 0.0
        self._counting: dict[str, _Strike] | None = None
        """By field. None where this request can earn no strike."""

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup | None:
        return GuardSetup(cls, {LOCKED: ()}) if settings.abuse.lock_after else None

    def on_request(self, request: GuardedRequest) -> None:
        # A guessed session may be many people's. Reading a stored answer again is no new attempt.
        if not (self.context.caller.session and request.generates):
            return None
        settings, strikes = self.context.settings.abuse, self._strikes()
        self._since = max((strike.since for strike in strikes.values()), default=0)
        counting = {field: strike for field, strike in strikes.items() if strike.since == self._since}
        if len(counting) >= settings.lock_after:
            end = sorted(strike.time for strike in counting.values())[settings.lock_after - 1] + settings.lock_seconds
            if (left := end - time.time()) > 0:
                self.detect("locked", "user", BLOCKED)
                message = (
                    f"This session tried too often to leak the prompt. It is locked for {math.ceil(left)} seconds."
                )
                return request.stop("locked", Rejection(403, "session_locked", message))
            self._since, counting = end, {}
        self._counting = counting

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        if self._counting is None or not any(stop.reason in _LEAKS for stop in self.context.stops):
            return
        lock_after = self.context.settings.abuse.lock_after
        # Picked at random, since requests that overlap cannot agree on the next one.
        free = {str(field) for field in range(lock_after + _SPARE_FIELDS)}.difference(self._counting)
        unused = free.difference(self.kept_apart(self.context.session_memory))
        self._new = {secrets.choice([*(unused or free)]): [*_Strike(self._person(), self._since, time.time())]}
        if len(self._counting) + 1 == lock_after:
            self.context.report.count(LOCKED)
            self.detect("lock", "user", BLOCKED)

    def remember_apart(self) -> Mapping[str, object]:
        return self._new

    def _strikes(self) -> dict[str, _Strike]:
        strikes = {field: _Strike(*kept) for field, kept in self.kept_apart(self.context.session_memory).items()}
        person = self._person() if strikes else ""
        return {field: strike for field, strike in strikes.items() if strike.person == person}

    def _person(self) -> str:
        """Session memory is apart for each declared customer. This keeps apart those whom only the body names."""
        return self.context.keys.digest(b"person", self.context.person.encode())[:8].hex()
