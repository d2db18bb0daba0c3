"""Upstream error bodies, which can quote the prompt, the canary or the key."""

from typing import Any

from proxy.guards._guard import Kind, RequestContext
from proxy.guards.texts import Choice

_SHORTEST_CREDENTIAL = 8
_SHORTEST_VALUE = 10**9


def scrubbed(node: Any, guards: RequestContext) -> Any:
    if isinstance(node, dict):
        return {_scrubbed_text(key, guards): scrubbed(value, guards) for key, value in node.items()}
    if isinstance(node, list):
        return [scrubbed(value, guards) for value in node]
    if isinstance(node, int) and node >= _SHORTEST_VALUE:
        text = _scrubbed_text(str(node), guards)
        return node if text == str(node) else text
    return _scrubbed_text(node, guards) if isinstance(node, str) else node


def _scrubbed_text(text: str, guards: RequestContext) -> str:
    for credential in guards.caller.credentials:
        if len(credential) >= _SHORTEST_CREDENTIAL:
            text = text.replace(credential, "[key]")
    # A choice of its own: the upstream quoting the canary is no leak by the model, and stops nothing else.
    choice = Choice(guards)
    return choice.filtered(text, Kind.ERROR) + ("…" if choice.blocked else "")
