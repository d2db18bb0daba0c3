"""Where a tool call keeps its name and arguments. It has the same shape in an answer and in resent history."""

from typing import NamedTuple

from proxy.dialects._fields import Json, string, type_of

_ARGUMENTS = ("arguments", "input", "action", "actions", "operation")
_RUN_BY_APPLICATION = frozenset(
    "tool_use function_call custom_tool_call computer_call local_shell_call shell_call apply_patch_call".split()
)
_RUN_UPSTREAM = ("server_tool_use", "mcp_tool_use", "mcp_call")


class Call(NamedTuple):
    name: str
    id: str | None
    holder: Json
    keys: list[str]
    """The fields of `holder` that have arguments. A well-formed call has one."""


def is_run_by_application(node: Json) -> bool:
    kind = type_of(node)
    return kind in _RUN_BY_APPLICATION or (kind == "tool_search_call" and node.get("execution") == "client")


def call_in(node: Json, place: str) -> Call | None:
    """A built-in tool is named by its type, as `shell`."""
    holder, kind = node, type_of(node)
    if place == "tool_calls":
        holder = next((node[key] for key in ("function", "custom") if isinstance(node.get(key), dict)), node)
    elif not (place == "function_call" or kind in _RUN_UPSTREAM or is_run_by_application(node)):
        return None
    name = string(holder, "name") or kind.removesuffix("_call")
    return Call(name, string(node, "call_id", "id"), holder, [key for key in _ARGUMENTS if holder.get(key) is not None])
