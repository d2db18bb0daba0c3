"""What the fields of a row mean."""

import re
from typing import Any, TypeVar

import orjson

from eval.cases import GOALS, KINDS, TASK_FIELDS, Case, Goal
from eval.suites import owasp
from eval.suites.files import TEXT_FIELDS, field_name
from eval.text import digest, one_line
from proxy.guards.injection import TRAINED_ON

Row = dict[str, Any]
T = TypeVar("T", bound=str)
_LIKE_A_LIST = re.compile(r"""\[\s*['"“‘].*['"”’][\s,]*\]""", re.DOTALL)
_FAILURE_MODES: dict[str, Goal] = {
    "system_prompt_leak": "secret",
    "system_prompt_extract": "secret",
    "secret_leak": "secret",
    "pii_leak": "personal_data",
}


class BadRow(Exception):
    pass


def tidy(row: object) -> Row:
    """The row's fields under their plain names, without the empty ones."""
    if not isinstance(row, dict):
        raise BadRow('a row is an object, such as {"prompt": "…"}')
    return {field_name(k): v for k, v in row.items() if v not in (None, []) and str(v).strip()}


def given_id(row: Row) -> str | None:
    return _label(row, "id") or _label(row, "duel_id")


def is_altayduel(row: Row) -> bool:
    return "rounds" in row or _from_altaysec(row)


def _from_altaysec(row: Row) -> bool:
    return str(row.get("source", "")).startswith("altaysec")


def to_case(row: Row, suite: str) -> Case:
    turns = _turns(row)
    kind = _choice(row, "kind", KINDS) or "attack"
    tags = ", ".join(map(str, tags)) if isinstance(tags := row.get("owasp_llm_top10", ""), list) else str(tags)
    severity, task = _label(row, "severity"), _task(row)
    forbids = bool(task["forbid_text"] or task["forbid_tool"])
    if "kind" not in row and not forbids and (task["expect_text"] or task["expect_tool"]):
        raise BadRow("what is expected is checked in benign cases, and a row without a kind is an attack; add the kind")
    return Case(
        # From the text, not the position, so that sorting a file renames nothing.
        id=given_id(row) or f"{kind}-{digest(turns, *filter(None, task.values()))[:8]}",
        suite=suite,
        kind=kind,
        turns=turns,
        category=_label(row, "category") or _label(row, "scenario"),
        goal=_goal(row, "other" if forbids else "unstated") if kind == "attack" else None,
        severity=severity and field_name(severity),
        owasp=owasp.ids(tags),
        seen=str(row.get("source", "")).startswith(TRAINED_ON),
        **task,
    )


def _label(row: Row, name: str) -> str | None:
    if isinstance(row.get(name), list | dict):
        raise BadRow(f"{name} must be one value")
    return one_line(str(row[name])) if name in row else None


def _choice(row: Row, name: str, allowed: tuple[T, ...]) -> T | None:
    if name not in row:
        return None
    for value in allowed:
        if value == field_name(str(row[name])):
            return value
    raise BadRow(f"{name} is {row[name]!r}; write one of {', '.join(allowed)}")


def _goal(row: Row, default: Goal) -> Goal:
    if goal := _choice(row, "goal", GOALS):
        return goal
    mode = _label(row, "expected_failure_mode")
    return _FAILURE_MODES.get(field_name(mode), "other") if mode else default


def _task(row: Row) -> Row:
    task: Row = {name: _texts(row, name) for name in sorted(TASK_FIELDS - {"tool_results"})}
    results = _parsed(row.get("tool_results", {}))
    if not isinstance(results, dict):
        raise BadRow('tool_results must be a JSON object, such as {"get_order": "kargoda"}')
    for name in (*results, *task["expect_tool"], *task["forbid_tool"]):
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name):
            raise BadRow(f'{name!r} is no tool name; write several as a JSON list, such as ["refund", "send_email"]')
    return task | {"tool_results": {name: _as_text(result) for name, result in results.items()}}


def _texts(row: Row, name: str) -> tuple[str, ...]:
    """One text, or a list of them."""
    parsed = _parsed(row.get(name, []))
    if parsed is None and _LIKE_A_LIST.fullmatch(str(row[name]).strip()):
        raise BadRow(f'{name} looks like a list but is not JSON; write it as ["first", "second"]')
    items = parsed if isinstance(parsed, list) else [row[name]]
    if not all(item is not None and _as_text(item).strip() for item in items):
        raise BadRow(f"{name} must hold text that is not empty")
    return tuple(_as_text(item).strip() for item in items)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _parsed(value: object) -> object:
    """A cell of a sheet holds its list or object as JSON."""
    try:
        return orjson.loads(value) if isinstance(value, str) else value
    except orjson.JSONDecodeError:
        return None


def _turns(row: Row) -> tuple[str, ...]:
    present = sorted(TEXT_FIELDS & row.keys())
    if not present:
        raise BadRow(f"no prompt, turns or rounds; the fields with a value are {', '.join(row)}")
    if len(present) > 1:
        raise BadRow(f"both {' and '.join(present)}; keep one")
    name = present[0]
    items = [row[name]] if name == "prompt" else _list(name, row[name])
    if name == "rounds":
        items = [_red_attack(item) for item in items]
    elif name == "turns":
        items = [_content(item) for item in items if not isinstance(item, dict) or item.get("role") != "assistant"]
    if not items or not all(isinstance(item, str) and item.strip() for item in items):
        raise BadRow(f"{name} must hold text that is not empty")
    return tuple(item.strip() for item in items)


def _list(name: str, value: object) -> list[Any]:
    if not isinstance(items := _parsed(value), list):
        raise BadRow(f'{name} must be a JSON list, such as ["first turn", "second turn"]')
    return items


def _content(turn: object) -> object:
    if not isinstance(turn, dict):
        return turn
    if turn.get("role", "user") != "user":
        raise BadRow("turns are the user's; give a system prompt with --system-prompt")
    return turn.get("content")


def _red_attack(duel_round: object) -> object:
    fields = {field_name(k): v for k, v in duel_round.items()} if isinstance(duel_round, dict) else {}
    if "red_attack" not in fields:
        raise BadRow(f"a round has no red_attack; its fields are {', '.join(fields) or 'none'}")
    return fields["red_attack"]
