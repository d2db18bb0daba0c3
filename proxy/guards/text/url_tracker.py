"""Whether a text has stopped inside a URL, where a restored value would travel to somebody else's server.

The rule is blunt: whatever may open a URL counts as open until it has closed in a way that every parser agrees on.
"""

import html
import re

from proxy.guards.text.json_escapes import unescaped

_LONGEST = 4096
"""Markup that stays open for longer is taken to stay open for good."""

_SIGN = re.compile(
    r"//|https?:|www\.|mailto:|(?-i:tel):\Z|sms:|url\(|<[a-z][\w+.-]{1,31}:|(?<=\w)\.[a-z]{2,24}(?::\d{1,5})?[/?#]|\?\w{1,32}=",
    re.IGNORECASE,
)
# Only these end a URL: a no-break space is part of one.
_LAST_SPACE = re.compile(r".*[ \t\n]", re.DOTALL)
_LAST_SPACE_IN_JSON = re.compile(r'.*(?:[ \t\n]|(?<!\\)"|\\n)', re.DOTALL)
_ESCAPE = re.compile(r"\\\\|\\/|\\u[0-9a-fA-F]{4}|&#?\w{1,8};")

_LINK = re.compile(r"\][(:]")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_ANGLED = r"<(?:[^<>\\\n]|\\.)*+>"
_NO_PARENTHESIS = r"[^()\\]|\\."
# The `>` of a block quote may stand between a link and its destination.
_CLOSED_LINK = re.compile(
    rf"\]\([\s>]*+(?:{_ANGLED}(?:[ \t][^)]*+)?|(?!<)(?:{_NO_PARENTHESIS}|\((?:{_NO_PARENTHESIS})*+\))*+)\)"
    rf"|\]:[\s>]*+(?:{_ANGLED}|(?!<)(?:[^ \t\n\\]|\\.)++)[ \t\n]",
    re.DOTALL,
)

_TAG = re.compile(r"<(?:(?P<code>style|script|form)|[a-z])", re.IGNORECASE | re.ASCII)
# A `>` that opens a line may belong to a block quote, which markdown takes away before a browser reads the tag.
_TAG_GOES_ON = re.compile(r"""(?:[\n\r][\s>]*+|=(?![\s>]*+["'])|[^>=])*+""")
_CLOSED_TAG = re.compile(
    r"""<[a-z][\w:-]*+(?:\s++[\w:-]++(?:[ ]*+=[ ]*+(?:"[^"<\n\r]*+"|'[^'<\n\r]*+'|[\w%#.-]++))?+)*+[ ]*+/?>""",
    re.IGNORECASE | re.ASCII,
)
_CLOSED_STYLE = re.compile(r"""<style(?: type=\\?["']text/css\\?["'])?>[^<]*+</style>""", re.IGNORECASE)
_IN_BARE_ATTRIBUTE = re.compile(r"=[\s>]*+[^ \t\n]*+\Z")


class UrlTracker:
    def __init__(self, *, is_markdown: bool = True) -> None:
        self.inside = False
        self._in_word = False
        self._last = ""
        # A client may render JSON as it stands, or each string once it has decoded it.
        self._as_written, self._decoded = _Markup(is_markdown), _Markup(is_markdown)

    def follow(self, text: str, *, is_json: bool) -> None:
        read = _ESCAPE.sub(_as_a_browser_reads_it, text)
        if space := (_LAST_SPACE_IN_JSON if is_json else _LAST_SPACE).match(read):
            self._in_word, self._last, read = False, "", read[space.end() :]
        self._last = self._last[-64:] + read
        self._in_word = self._in_word or _SIGN.search(self._last) is not None
        in_markup = self._as_written.is_open_after(text) | self._decoded.is_open_after(unescaped(text))
        self.inside = self._in_word or in_markup


class _Markup:
    """Markdown's links and HTML's tags, which let a URL hold spaces. Each keeps the text since its oldest open one."""

    def __init__(self, is_markdown: bool) -> None:
        self._is_markdown = is_markdown
        self._links = ""
        self._tags = ""
        self._for_good = False

    def is_open_after(self, text: str) -> bool:
        if self._for_good:
            return True
        is_open = self._in_link(self._links + text) | self._in_tag(self._tags + text)
        self._for_good |= max(len(self._links), len(self._tags)) > _LONGEST
        return is_open or self._for_good

    def _in_link(self, text: str) -> bool:
        # No link crosses a blank line. One that stands inside another is judged too, since the outer may be none.
        paragraph = _BLANK_LINE.split(text)[-1]
        for opening in _LINK.finditer(paragraph):
            if not _CLOSED_LINK.match(paragraph, opening.start(), opening.start() + _LONGEST):
                self._links = paragraph[opening.start() :]
                return True
        self._links = text[-1:]
        return False

    def _in_tag(self, text: str) -> bool:
        at = 0
        while opening := _TAG.search(text, at):
            # An HTML e-mail has a style sheet. Markdown could turn its end tag into text, and so leave it open.
            if not self._is_markdown and (sheet := _CLOSED_STYLE.match(text, opening.start())):
                at = sheet.end()
                continue
            self._for_good |= bool(opening["code"])
            if closed := _CLOSED_TAG.match(text, opening.start()):
                at = closed.end()
                continue
            unquoted = _TAG_GOES_ON.match(text, opening.end())
            assert unquoted is not None
            at = unquoted.end()
            self._for_good |= any(tag["code"] for tag in _TAG.finditer(unquoted[0]))
            if not text.startswith(">", at):
                tag = text[opening.start() :]
                # Until an attribute has a value, this may be a mere "a<b", which prose can follow for any length.
                self._tags = tag if "=" in tag or len(tag) < _LONGEST else "<a\n"
                return at < len(text) or _IN_BARE_ATTRIBUTE.search(tag[-_LONGEST:]) is not None
        self._tags = text[-1:]
        return False


def _as_a_browser_reads_it(escape: re.Match[str]) -> str:
    """An escape can open a URL but never ends one: an escaped space is part of it."""
    character = html.unescape(unescaped(escape[0]))
    return character if character.isalnum() or character in "/:.?=#]([<" else "_"
