"""The gateway that a run goes through: a deployed one, or a private one on loopback."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import SecretStr
from yarl import URL

from eval.settings import ReplaySettings
from eval.targets.http import base_url
from eval.text import digest
from proxy import settings as gateway_settings
from proxy.errors import UserError
from proxy.server.state_dir import find_admin_token

_BEHAVIOUR = {"mode", "canary", "pii"}


@dataclass(frozen=True, slots=True)
class GatewayAddress:
    url: URL
    admin_token: str = field(repr=False)
    name: str
    """What the run records."""
    behaviour: str | None = None
    """A digest of a private gateway's settings. None for a deployed one."""
    admin_url: str | None = None


@asynccontextmanager
async def reached(settings: ReplaySettings, config: Path | None) -> AsyncIterator[GatewayAddress]:
    if settings.gateway and settings.upstream:
        raise UserError("give --gateway or --upstream, not both")
    if settings.gateway:
        yield _deployed(settings.gateway, config)
        return
    own = gateway_settings.load(config, upstream=settings.upstream)
    if own.upstream is None:
        raise UserError("give --upstream URL (the model's API) or --gateway URL (a running gateway)")
    async with private(own) as target:
        yield target


def _deployed(given: str, config: Path | None) -> GatewayAddress:
    url = base_url(given, "--gateway")
    if not url.path.endswith("/v1"):
        url = url.with_path(f"{url.path}/v1", keep_query=True)
    if not (token := find_admin_token(config)):
        raise UserError("replay needs the gateway's admin token; set TRSECEVAL_ADMIN_TOKEN")
    if not token.strip().isprintable():
        raise UserError("the admin token holds a control character; set TRSECEVAL_ADMIN_TOKEN again")
    return GatewayAddress(url, token.strip(), str(url.with_query(None)))


@asynccontextmanager
async def private(own: gateway_settings.Settings, port: int = 0, admin_port: int = 0) -> AsyncIterator[GatewayAddress]:
    """The user's filters, without their ports, state or shared store."""
    from proxy.server.listen import running

    token = secrets.token_urlsafe(32)
    with tempfile.TemporaryDirectory(prefix="trseceval-") as state:
        apart = {"host": "127.0.0.1", "admin_host": "127.0.0.1", "port": port, "admin_port": admin_port, "workers": 1}
        apart |= {"state_dir": Path(state), "admin_token": SecretStr(token), "store": gateway_settings.StoreSettings()}
        async with running(own.model_copy(update=apart)) as gateway:
            name = str(URL(own.upstream or "").with_query(None))
            behaviour = digest(own.model_dump_json(include=_BEHAVIOUR))[:16]
            yield GatewayAddress(URL(gateway.url), token, name, behaviour, gateway.admin_url)
