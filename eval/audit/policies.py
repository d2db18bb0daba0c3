"""What a policy's hash stands for, from the settings file that it was made of."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from proxy.settings import load
from proxy.telemetry.policy import DECIDING, policy_hash

_UNQUOTED = ("pii.allow", "pii.recognizers")
"""These hold values, and a deny list may name people."""


def policies(files: Iterable[Path]) -> dict[str, list[str]]:
    """By hash: the settings that differ from the defaults."""
    return {
        policy_hash(app): list(_assignments(app.model_dump(mode="json", include=DECIDING, exclude_defaults=True)))
        for file in files
        for app in load(file).by_app().values()
    }


def _assignments(table: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        name = prefix + key
        if isinstance(value, dict):
            yield from _assignments(value, f"{name}.")
        else:
            yield f"{name} = " + (f"[… ×{len(value)}]" if name in _UNQUOTED else json.dumps(value, ensure_ascii=False))
