"""A client's JSON Schema, as it sent it: what it says of each place in a value."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any

from proxy.guards._guard import Schema
from proxy.guards.text.json_cursor import Path

_MOST_REFERENCES = 16
_MOST_BRANCHES = 256
_BRANCHES = ("anyOf", "oneOf", "allOf")
_CONSTRAINTS = frozenset(("pattern", "format", "maxLength", "minLength", "enum", "const"))


@cache
def _validator_class() -> Any:
    import regex  # These are slow to import, and most applications never need them.
    from jsonschema import Draft202012Validator, ValidationError, validators

    def matches(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
        # The standard library knows no \p{L}, and cannot be stopped.
        if isinstance(instance, str) and not regex.search(pattern, instance, timeout=0.1):
            yield ValidationError("pattern")

    return validators.extend(Draft202012Validator, {"pattern": matches})  # type: ignore[no-untyped-call]


class ClientSchema:
    def __init__(self, schema: Schema) -> None:
        self._root = schema

    def fields(self, path: Path) -> list[dict[str, Any]]:
        """The schemas that describe a place, in any branch of a union."""
        nodes = [self._root]
        for step in path:
            nodes = [inner for node in self._branches(nodes) if isinstance(inner := _inner(node, step), dict)]
        return nodes

    def described(self, path: Path, keyword: str) -> list[Any]:
        return [node[keyword] for node in self._branches(self.fields(path)) if keyword in node]

    def constrains(self, path: Path) -> bool:
        """Whether the spelling of a string may matter there."""
        return any(
            not _CONSTRAINTS.isdisjoint(node)
            or re.search("integer|number", str(node.get("type")))
            or "yyyy" in str(node.get("description")).lower()
            for node in self._branches(self.fields(path))
        )

    def accepts(self, path: Path, value: Any) -> bool:
        import regex
        from jsonschema.exceptions import UnknownType
        from referencing.exceptions import Unresolvable

        fields = self.fields(path)
        try:
            return not fields or any(self._validator.evolve(schema=field).is_valid(value) for field in fields)
        except TimeoutError:
            return False
        except (regex.error, Unresolvable, UnknownType, TypeError, RecursionError):
            return True  # No valid JSON Schema, so the client cannot be checking by it.

    @cached_property
    def _validator(self) -> Any:
        from referencing import Registry

        # An empty registry: a reference to a URL is never fetched.
        kind = _validator_class()
        return kind(self._root, format_checker=kind.FORMAT_CHECKER, registry=Registry())

    def _branches(self, nodes: Iterable[Any]) -> Iterator[dict[str, Any]]:
        return islice(self._expanded(nodes, 0), _MOST_BRANCHES)

    def _expanded(self, nodes: Iterable[Any], depth: int) -> Iterator[dict[str, Any]]:
        for node in nodes:
            if isinstance(node, dict) and depth < _MOST_REFERENCES:
                yield node
                inner = [each for key in _BRANCHES if isinstance(node.get(key), list) for each in node[key]]
                yield from self._expanded([*inner, self._referred(node.get("$ref"))], depth + 1)

    def _referred(self, reference: Any) -> Any:
        if not isinstance(reference, str) or not reference.startswith("#"):
            return None
        import jsonpath

        try:
            return jsonpath.pointer.resolve(reference[1:], self._root, default=None, uri_decode=True)
        except jsonpath.JSONPointerError:
            return None


def _inner(node: dict[str, Any], step: str | int) -> Any:
    if isinstance(step, int):
        leading = node.get("prefixItems")
        return leading[step] if isinstance(leading, list) and step < len(leading) else node.get("items")
    properties = node.get("properties")
    return properties[step] if isinstance(properties, dict) and step in properties else node.get("additionalProperties")
