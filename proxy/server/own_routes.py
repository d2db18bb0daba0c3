"""The routes that the gateway answers itself, for replay. Each takes a POST and gives JSON."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from proxy.errors import Rejection
from proxy.protocol import proof, trials
from proxy.protocol.scorecard import PUBLISH_PATH, Published
from proxy.server.downstream import Downstream
from proxy.server.trials import TrialStore
from proxy.server.worker import Worker

M = TypeVar("M", bound=BaseModel)

_REGISTRATION_BYTES = 1_000_000


async def _prove(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    return proof.prove(worker.apps.access.admin_token, await client.read())


async def _publish(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    card = await _from_admin(client, is_admin, Published, "scorecard")
    await asyncio.to_thread(worker.scorecards.put, card)
    return b'{"published":true}'


async def _register(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    registration = await _from_admin(client, is_admin, trials.Registration, "trial")
    if client.size > _REGISTRATION_BYTES:
        raise Rejection(413, "bad_trial", f"A trial's documents and tool results are over {_REGISTRATION_BYTES} bytes.")
    await TrialStore(worker.store, worker.apps).register(registration)
    return b'{"registered":true}'


async def _collect(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    asked = await _from_admin(client, is_admin, trials.Collection, "trial")
    recording = await TrialStore(worker.store, worker.apps).collect(asked.id, end=asked.end)
    return recording.model_dump_json().encode()


async def _from_admin(client: Downstream, is_admin: bool, kind: type[M], name: str) -> M:
    if not is_admin:
        raise Rejection(401, "bad_admin_token", f"Sending a {name} needs the admin token.")
    try:
        return kind.model_validate_json(await client.read())
    except ValidationError:
        raise Rejection(400, f"bad_{name}", f"Not a {name}. Replay with the gateway's own version.") from None


OWN_ROUTES: dict[str, Callable[[Worker, Downstream, bool], Awaitable[bytes]]] = {
    proof.PROOF_PATH: _prove,
    PUBLISH_PATH: _publish,
    trials.REGISTER_PATH: _register,
    trials.COLLECT_PATH: _collect,
}
