"""What all of a worker's exchanges share."""

from dataclasses import dataclass

from proxy.guards.pii.policy import PiiCounts, PiiPolicy
from proxy.guards.pii.vault import Vault
from proxy.guards.prompt_leak.encodings import LeakPatterns
from proxy.guards.texts import RequestContext
from proxy.keys import Keys
from proxy.server.access import Caller
from proxy.settings import Settings
from proxy.telemetry.tokens import TokenCounter


@dataclass(frozen=True, slots=True)
class App:
    settings: Settings
    keys: Keys
    policy: PiiPolicy
    counter: TokenCounter

    def guards(self, caller: Caller) -> RequestContext:
        vault = Vault(self.keys, self.settings.limits.values)
        return RequestContext(self.policy, vault, LeakPatterns(None), PiiCounts(), caller.credentials)
