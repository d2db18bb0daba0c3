"""Every setting of the gateway."""

from proxy.settings.apps import OTHER_APP, base_url
from proxy.settings.gateway import Limits, Price, Settings, StoreSettings
from proxy.settings.loading import assigned, load, read_config

__all__ = ["OTHER_APP", "Limits", "Price", "Settings", "StoreSettings", "assigned", "base_url", "load", "read_config"]
