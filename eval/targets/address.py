"""The gateway that a run goes through: a deployed one, or a private one on loopback."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import SecretStr
from yarl import URL

from eval.settings import ReplaySettings
from eval.targets.http import Http, base_url, connected
from eval.text import digest
from proxy import settings as gateway_settings
from proxy.errors import UserError
from proxy.protocol.proof import PROOF_PATH, Challenge
from proxy.server.state_dir import find_admin_token

_BEHAVIOUR = {"mode", "reader", "canary", "pii", "tools", "links", "injection", "abuse", "apps"}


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
    upstream = _upstream(own, settings)
    async with private(own) as target:
        yield replace(target, name=str(URL(upstream).with_query(None)))


def _upstream(own: gateway_settings.Settings, settings: ReplaySettings) -> str:
    """Where a private gateway will send the run. An app's own upstream wins over the top level's."""
    apps, named = own.by_app(), settings.gateway_app
    if named and named not in apps:
        raise UserError(f"the settings have no app {named}; give --gateway-app one of {', '.join(apps)}")
    upstream, *others = {app.upstream for name, app in apps.items() if named in (None, name)}
    if others:
        raise UserError(f"the apps have different upstreams; give --gateway-app one of {', '.join(apps)}")
    if upstream is None:
        raise UserError("give --upstream URL (the model's API) or --gateway URL (a running gateway)")
    if settings.upstream and upstream != own.upstream:
        raise UserError("the app has an upstream of its own in the settings; change that one, or leave --upstream out")
    return upstream


@asynccontextmanager
async def as_admin(gateway: GatewayAddress, headers: dict[str, str], settings: ReplaySettings) -> AsyncIterator[Http]:
    """Nothing goes to a server, not even the provider's key, before it has proved that it holds the admin token."""
    challenge = Challenge(gateway.admin_token)
    async with connected(gateway.url, {}, settings) as stranger:
        response = await stranger.post(PROOF_PATH, challenge.text)
    where, said = gateway.url.origin(), stranger.describe(response)
    if response.status is None:
        raise UserError(f"cannot reach the gateway at {where} ({said}); start it or correct --gateway")
    if response.error.get("code") == "trseceval_bad_admin_token":
        raise UserError("the gateway has another admin token; set TRSECEVAL_ADMIN_TOKEN to it, or correct --gateway")
    if (signer := challenge.signer(response.body)) is None:
        raise UserError(
            f"{where} did not prove that it holds the admin token ({said}); --gateway must be a trseceval gateway "
            f"of this version, with POST {PROOF_PATH} let through (for a model's own URL use --upstream)"
        )
    async with connected(gateway.url, headers, settings) as client:
        client.signer = signer
        yield client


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
