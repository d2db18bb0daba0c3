"""The name by which the log knows an app's settings."""

import hashlib

import orjson

from proxy.settings import Settings
from proxy.settings.apps import AppSettings

DECIDING = {*AppSettings.model_fields, "pass_through"} - {"upstream", "upstream_key", "gateway_keys"}


def policy_hash(settings: Settings) -> str:
    """Of all that decides what becomes of text. It takes no secret, so an auditor can work it out from the file."""
    chosen = settings.model_dump(mode="json", include=DECIDING)
    return hashlib.sha256(orjson.dumps(chosen, option=orjson.OPT_SORT_KEYS)).hexdigest()[:12]
