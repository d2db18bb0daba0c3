"""What all of a worker's exchanges share."""

from dataclasses import dataclass

from proxy.access import Caller
from proxy.disguises import Secrets
from proxy.filters.answer import Guards
from proxy.filters.policy import Policy, Tally
from proxy.filters.vault import Vault
from proxy.keys import Keys
from proxy.settings import Settings
from proxy.tokens import TokenCounter


@dataclass(frozen=True, slots=True)
class Kit:
    settings: Settings
    keys: Keys
    policy: Policy
    counter: TokenCounter

    def guards(self, caller: Caller) -> Guards:
        vault = Vault(self.keys, self.settings.limits.values)
        return Guards(self.policy, vault, Secrets(None), Tally(), caller.credentials)
