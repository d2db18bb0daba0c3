"""Cache breakpoints: the marks on a prompt's blocks, up to which a provider reuses an earlier request's work."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from proxy.dialects._fields import Json, objects

Marking = Literal["always", "if_cached", "never"]
"""`if_cached`: only where the provider would cache the prompt anyway, so that the mark costs nothing."""

_OPENAI, _ANTHROPIC = "prompt_cache_breakpoint", "cache_control"
_MOST = 4
_GPT = re.compile(r"gpt-(\d)(?:\.(\d+))?(?!\d)", re.IGNORECASE)


def is_newer_gpt(model: str | None) -> bool:
    """From GPT-5.6 on, OpenAI reuses a prefix only up to a breakpoint."""
    name = _GPT.search(model or "")
    return name is not None and (int(name[1]), int(name[2] or 0)) >= (5, 6)


def uses_openai_marks(body: Json, items: list[Json]) -> bool:
    return "prompt_cache_options" in body or any(_marks(items, _OPENAI))


def openai_mark(body: Json, items: list[Json], prompt: list[Json], marking: Marking) -> Json:
    """The field for the prompt's last part, if it is to have one. `prompt` is the system messages among `items`."""
    if marking == "never" or any(_marks(prompt, _OPENAI)) or any(_marks([body, *items], _ANTHROPIC)):
        return {}
    options, own = body.get("prompt_cache_options"), len(list(_marks(items, _OPENAI)))
    has_implicit = not (isinstance(options, dict) and options.get("mode") == "explicit")
    return {_OPENAI: {"mode": "explicit"}} if _has_use(own + has_implicit, 0, marking) else {}


def anthropic_mark(body: Json, marking: Marking) -> Json:
    """The field for the last block of `system`, if it is to have one."""
    if marking == "never" or any(_marks(body.get("system"), _ANTHROPIC)):
        return {}
    earlier = list(_marks(body.get("tools"), _ANTHROPIC))
    later = list(_marks([body, *objects(body.get("messages"))], _ANTHROPIC))  # The body's own is for its last block.
    # A mark may not expire before a later one.
    life = {"ttl": "1h"} if any(mark.get("ttl") == "1h" for mark in later) else {}
    return {_ANTHROPIC: {"type": "ephemeral", **life}} if _has_use(len(later), len(earlier), marking) else {}


def _has_use(later: int, earlier: int, marking: Marking) -> bool:
    return later + earlier < _MOST and (later > 0 or marking == "always")


def _marks(blocks: Any, field: str) -> Iterator[Json]:
    for block in objects(blocks):
        yield from objects([block.get(field)])
        for key in ("content", "output", "source"):
            yield from _marks([inner] if isinstance(inner := block.get(key), dict) else inner, field)
