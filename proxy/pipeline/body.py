"""Parsing a request body within the stated limits."""

import json

from pydantic import ValidationError

from proxy.dialects._fields import Json
from proxy.dialects._json import loads_any_depth
from proxy.errors import Rejection
from proxy.protocol.evidence import FIELD, Directives
from proxy.settings import Limits

_NONE = Directives()
_MAX_DECLARED = 200
_MAX_DECLARED_CHARS = 500


def parse_body(raw: bytes, limits: Limits) -> Json:
    if _has_too_many_values(raw, limits):
        raise Rejection(413, "too_much_json", f"The body has over {limits.json_values} commas and brackets.")
    try:
        body = loads_any_depth(raw)
    except ValueError as error:
        if str(error).startswith("recursion limit"):
            raise _too_deep(limits) from None
        raise Rejection(400, "bad_json", f"The body is not valid UTF-8 JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Rejection(400, "bad_json", "The body must be a JSON object.")
    if raw.count(b"{") + raw.count(b"[") > limits.nesting and _is_deeper(body, limits.nesting):
        raise _too_deep(limits)
    return body


def take_directives(body: Json, *, is_admin: bool) -> Directives:
    """Remove the gateway's own field, which never goes upstream."""
    given = body.pop(FIELD, None)
    if given is None:
        return _NONE
    try:
        directives = Directives.model_validate(given)
    except ValidationError:
        message = 'The field has the form "trseceval": {"customer": {"TCKN": ["…"]}, "typed": ["…"]}.'
        raise Rejection(400, "bad_field", message) from None
    if not is_admin and directives.model_fields_set - {"customer", "typed"}:
        message = "Only `customer` and `typed` may be set in `trseceval` without the admin token."
        raise Rejection(403, "admin_only", message)
    values = [value for values in directives.customer.values() for value in values]
    if len(values) > _MAX_DECLARED or any(len(value) > _MAX_DECLARED_CHARS for value in values):
        message = f"Declare at most {_MAX_DECLARED} values, of at most {_MAX_DECLARED_CHARS} characters each."
        raise Rejection(400, "bad_field", message)
    return directives


def without_own_field(raw: bytes, limits: Limits) -> bytes:
    """For a body that is relayed unfiltered. Python's parser takes some that `loads` refuses, such as a cut emoji."""
    if f'"{FIELD}"'.encode() not in raw or _has_too_many_values(raw, limits):
        return raw
    try:
        body = json.loads(raw)
    except (ValueError, RecursionError):
        return raw
    return json.dumps({key: body[key] for key in body if key != FIELD}).encode() if isinstance(body, dict) else raw


def _too_deep(limits: Limits) -> Rejection:
    return Rejection(400, "too_deep", f"The body is nested more than {limits.nesting} levels deep.")


def _has_too_many_values(raw: bytes, limits: Limits) -> bool:
    """Counted before parsing: `[{},{},…]` takes twenty times its size in memory."""
    return len(raw) > limits.json_values and sum(map(raw.count, (b"{", b"[", b","))) > limits.json_values


def _is_deeper(body: Json, limit: int) -> bool:
    level: list[object] = [body]
    for _ in range(limit):
        inner = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
        if not level:
            return False
    return True
