"""What an HTML tag would make a browser fetch."""

import html
import re
from typing import Protocol

from proxy.guards.links.urls import is_remote

# A tag that every parser reads alike, in a JSON string too. No value can end early, or hide other markup.
_ATTRIBUTE = r"""([\w:-]++)(?: *+= *+(?:\\?"((?:[^"<>\r\n\\]|\\(?!"))*+)\\?"|'([^'<>\r\n]*+)'|([^\s"'<>`\\]++)))?+"""
_PLAIN_TAG = re.compile(rf"<([a-z][\w:-]*+)((?: ++{_ATTRIBUTE})*+) *+/?>", re.IGNORECASE | re.ASCII)
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.ASCII)
_AMBIGUOUS = re.compile(r"""!\[|\][(:]|= *\\"[^"]*\s[^"]*=""")
_REMOTE_INSIDE = re.compile(r"""(?:https?:|[/\\]{2})[^\s'");]*""", re.IGNORECASE)

# These can send a page's text, or a part of the tag, to a URL that is itself harmless.
_ACTIVE_TAGS = frozenset("script style base form iframe frame object embed link meta".split())
_ACTIVE_ATTRIBUTE = re.compile(r"on\w+|srcdoc|formaction")
_ONE_URL = frozenset("src href xlink:href poster background".split())
_PROSE = re.compile(r"alt|title|xmlns(?::\w+)?")


class UrlRules(Protocol):
    def may_load(self, url: str) -> bool:
        """As an image, which is fetched with no click."""

    def may_link(self, url: str) -> bool: ...

    def is_allowed(self, url: str) -> bool:
        """Its host is in `links.allow`."""


def plain_tag(text: str, start: int, end: int) -> re.Match[str] | None:
    tag = _PLAIN_TAG.match(text, start, end)
    return tag if tag and not _AMBIGUOUS.search(tag[0]) else None


def fault_of(tag: re.Match[str], rules: UrlRules) -> str | None:
    """`image`, `link` or `markup` if the tag has to go."""
    element = tag[1].lower()
    for name, *quoted in _ATTRIBUTES.findall(tag[2]):
        name, value = name.lower(), "".join(quoted)
        if value and (element in _ACTIVE_TAGS or _ACTIVE_ATTRIBUTE.fullmatch(name)):
            return "markup"
        if _PROSE.fullmatch(name):
            continue
        if (element, name) == ("a", "href"):
            if is_remote(value) and not rules.may_link(value):
                return "link"
        elif not _may_fetch(name, value, rules):
            return "image"
    return None


def _may_fetch(name: str, value: str, rules: UrlRules) -> bool:
    if name in _ONE_URL:
        return not is_remote(value) or rules.may_load(value)
    read = html.unescape(value)
    if name == "srcset":
        urls = (word.strip(",") for word in re.split(r"[ \t\n\r\f]+", read))
        return all(rules.may_load(url) for url in urls if any(map(is_remote, url.split(","))))
    # CSS can spell any letter with a backslash.
    return "\\" not in read and all(map(rules.is_allowed, _REMOTE_INSIDE.findall(re.sub(r"[\t\n\r]", "", read))))
