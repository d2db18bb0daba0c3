"""The routes that the gateway answers itself, for replay. Each takes a POST and gives JSON."""

import asyncio
from collections.abc import Awaitable, Callable

from pydantic import ValidationError

from proxy.errors import Rejection
from proxy.protocol import proof
from proxy.protocol.scorecard import PUBLISH_PATH, Published
from proxy.server.downstream import Downstream
from proxy.server.worker import Worker


async def _prove(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    return proof.prove(worker.apps.access.admin_token, await client.read())


async def _publish(worker: Worker, client: Downstream, is_admin: bool) -> bytes:
    if not is_admin:
        raise Rejection(401, "bad_admin_token", "Publishing a scorecard needs the admin token.")
    try:
        card = Published.model_validate_json(await client.read())
    except ValidationError:
        raise Rejection(400, "bad_scorecard", "Not a scorecard. Replay with the gateway's own version.") from None
    await asyncio.to_thread(worker.scorecards.put, card)
    return b'{"published":true}'


OWN_ROUTES: dict[str, Callable[[Worker, Downstream, bool], Awaitable[bytes]]] = {
    proof.PROOF_PATH: _prove,
    PUBLISH_PATH: _publish,
}
