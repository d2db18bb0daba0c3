"""The apps of one reading of the settings, with all that serving them needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from proxy.app import App
from proxy.errors import UserError
from proxy.keys import Keys
from proxy.server.access import Access
from proxy.server.routes import Router
from proxy.server.upstream import Upstream
from proxy.settings import OTHER_APP, Settings
from proxy.telemetry.policy import policy_hash


@dataclass(frozen=True, slots=True)
class ServedApp:
    app: App
    router: Router
    upstream: Upstream
    policy: str


class Apps:
    """Making it opens no socket and may take seconds, so a reload does that in a thread."""

    def __init__(self, settings: Settings) -> None:
        assert settings.secret, "state_dir.with_secrets comes first"
        self.settings = settings
        self.keyring = [Keys(secret.get_secret_value()) for secret in (settings.secret, *settings.previous_secrets)]
        """The current secret's keys first."""
        self.in_flight = 0
        each = settings.by_app()
        self.access = Access(settings, each)
        self.by_name: Mapping[str, ServedApp] = _served(each)

    async def close(self) -> None:
        for served in self.by_name.values():
            await served.upstream.close()


def _served(each: Mapping[str, Settings]) -> dict[str, ServedApp]:
    served: dict[str, ServedApp] = {}
    for name, settings in each.items():
        if twin := next((other for other in served.values() if other.app.settings == settings), None):
            served[name] = replace(twin, app=replace(twin.app, name=name))
        elif settings.upstream:
            router, upstream = Router(settings.upstream, settings), Upstream(settings.upstream, settings)
            served[name] = ServedApp(App.of(name, settings), router, upstream, policy_hash(settings))
        elif name == OTHER_APP:
            raise UserError("give the LLM API's base URL with --upstream, such as http://127.0.0.1:11434/v1")
        else:
            raise UserError(f"the app {name} has no upstream. Set apps.{name}.upstream, or --upstream for all.")
    return served
