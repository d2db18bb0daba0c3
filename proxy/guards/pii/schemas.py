"""The copy of a client's JSON Schema that goes upstream, widened so that it admits a placeholder."""

import hashlib
import re
from typing import Any

from proxy.guards._guard import Schema
from recognizers_tr._scan.folding import fold

_PLACEHOLDER = {"type": "string", "pattern": r'^\[[A-Z0-9_]+_[a-z2-7]+(: [^\]"]+)?\]$'}
_ROOM = 160
"""The longest placeholder, with its hint."""
_MOST_CACHED = 4096
_ANNOTATIONS = ("title", "description", "default")
_MAPS = ("properties", "patternProperties", "$defs", "definitions")
_BRANCHES = ("anyOf", "oneOf", "allOf")
_NEVER_PERSONAL = frozenset("uri url uri-reference uuid date-time time duration hostname regex binary byte".split())
_PERSONAL = re.compile(
    r"tc|kimlik|identity|national|vkn|vergi|tax.?(?:id|n)|iban|phone|telefon|gsm|mobile|msisdn|mail|posta|card.?n|"
    r"kart.?n|cvv|cvc|otp|pin\b|plaka|plate|pasaport|passport|soyad|full.?name|dogum|birth|musteri.?n|customer.?(?:id|"
    r"n)"
)
_MAY_BE_VALUE = re.compile(r"(?:\d[ -]?){6}|@|[A-ZÇĞİÖŞÜ][^\W\d_]+ [A-ZÇĞİÖŞÜ]|\d\d ?[A-Z]{1,3} ?\d\d")
"""An enum of plain words stays strict."""
_QUANTITY = re.compile(
    r"amount|tutar|miktar|count\b|adet|quantity|qty|limit|offset|page|sayfa|price|fiyat|total|toplam|score|puan|rating|"
    r"index|size|\b(?:age|yas|day|days|gun|month|months|ay|hour|saat|minutes?|dakika|taksit|installments?|top k)\b"
)


class WideningCache:
    """Which schemas need widening, by their hash: one may list people."""

    def __init__(self) -> None:
        self._needs: dict[bytes, bool] = {}

    def is_needed(self, schema: Schema) -> bool:
        key = hashlib.sha256(repr(schema).encode(errors="replace")).digest()
        if (needs := self._needs.get(key)) is None:
            if len(self._needs) >= _MOST_CACHED:
                self._needs = {}
            needs = self._needs[key] = widened(schema) != schema
        return needs


def widened(schema: Schema) -> Schema:
    """It depends on the schema alone, so the provider's cache of the tools lasts."""
    wide: Schema = _widen(schema, "")
    return wide


def _widen(node: Any, name: str) -> Any:
    if isinstance(node, list):
        return [_widen(each, name) for each in node]
    if not isinstance(node, dict):
        return node
    if _forbids_placeholder(node, name):
        own = {key: value for key, value in node.items() if key not in _ANNOTATIONS}
        if ("enum" in node or "const" in node) and node.get("type") in ("integer", "number"):
            own["type"] = [node["type"], "string"]  # Its members may be masked.
        return {key: node[key] for key in _ANNOTATIONS if key in node} | {"anyOf": [own, dict(_PLACEHOLDER)]}
    wide = {}
    for key, value in node.items():
        if key in _MAPS and isinstance(value, dict):
            wide[key] = {field: _widen(schema, field) for field, schema in value.items()}
        elif key in (*_BRANCHES, "items", "prefixItems", "additionalProperties"):
            inner = _widen(value, name)
            # A placeholder would match several branches.
            wide["anyOf" if key == "oneOf" and inner != value and "anyOf" not in node else key] = inner
        else:
            wide[key] = value
    return wide


def _forbids_placeholder(node: dict[str, Any], name: str) -> bool:
    kind = node.get("type")
    types = kind if isinstance(kind, list) else [kind]
    words = fold(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name))
    if "enum" in node or "const" in node:
        return _MAY_BE_VALUE.search(str([node.get("enum"), node.get("const")])) is not None
    if "string" in types or (kind is None and "properties" not in node):
        has_format = isinstance(node.get("format"), str) and node["format"] not in _NEVER_PERSONAL
        return (
            has_format
            or "pattern" in node
            or _bound(node, "maxLength", _ROOM) < _ROOM
            or _bound(node, "minLength", 0) > 12
        )
    if "integer" in types:
        return bool(_PERSONAL.search(words)) or not (_QUANTITY.search(words) or _bound(node, "maximum", 999) < 999)
    return "number" in types and _PERSONAL.search(words) is not None


def _bound(node: dict[str, Any], keyword: str, default: int) -> float:
    bound = node.get(keyword)
    return bound if isinstance(bound, int | float) else default
