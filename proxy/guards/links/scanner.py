"""Finding the images and links of a streamed text that have to go.

It does not parse Markdown, since no two clients do so alike. It looks at everything that could open an image, a link
or a tag, lets the plain forms through if their URL may pass, and breaks the opener of any other form that could fetch.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy import pacing
from proxy.guards.links.tags import UrlRules, fault_of, plain_tag
from proxy.guards.links.urls import PUNCTUATION, is_remote

LONGEST = 8192
"""Of a link or a tag. It bounds what is held back."""
_LONGEST_OPENER = 600
_LONGEST_PLACEHOLDER = 150
_OPEN_TAG = 1024
"""How far an attribute is looked for after a `<` that no `>` closes on its line."""

# A placeholder's hint holds spaces, and what is put in its place may not.
_PLACEHOLDER_START = r'\[[A-Z][A-Z_\\]{1,40}_[^\[\]\n"]{0,100}'
_PLACEHOLDER = rf"{_PLACEHOLDER_START}\]"
_IN_PLACEHOLDER = re.compile(rf"{_PLACEHOLDER_START}\Z")
_LAST_BREAK = re.compile(r'.*[ \t\n"]', re.DOTALL)
# Each opener holds one of these, which are far quicker to search for.
_SIGN = re.compile(r"<|```|~~~|\$\$|!\[|\][\w(:.@-]|//|:(?<=[oO]:)|\.[a-z]{2}|\.(?<=[wW]{3}\.)")
_OPENER = re.compile(
    r"(?P<image>!\[)|(?P<destination>\][(:])|(?P<tag><[a-zA-Z])|(?P<fence>```)|(?P<block>~~~|\$\$|<[!?/])"
    r"|(?P<url>(?i:https?://|mailto:|www\.)|(?<![\w/\\])//(?=[\w\[])"
    r"|(?<![\w.@\\-])[\w-]{1,63}+(?:\.[\w-]{1,63}){0,4}\.[a-z]{2,24}(?::\d{1,5})?[/?#]"
    rf"|{_PLACEHOLDER}[\w.-]{{0,63}}[.@][\w-]{{1,63}}\.[a-z]{{2}})"
)
_BARE_URL = re.compile(rf'(?:{_PLACEHOLDER}|[^ \t\r\n"<>\\\]]|\](?!\()|\\[^\snrt"])*+')

_TITLE = r"""(?: +(?:\\?"[^"\n\\|<\[\]`]*\\?"|'[^'\n\\|<\[\]`]*'))? *"""
_IMAGE_SO_FAR = re.compile(r"!\[[^\]\n]*+(?:\]\([^)\n]*+)?")
_PLAIN_URL = rf"""<[^\n()<>|`\\"]*+>|(?:{_PLACEHOLDER}|[^\s()<>|`\\"]|\\[/_])++"""
_PLAIN_IMAGE = re.compile(rf"!\[[^\[\]\n\\|<`]*+\]\((?P<url>{_PLAIN_URL}){_TITLE}\)")
_EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp)[;,]")

_ANGLED = r"<(?:[^>\n\\]|\\.)*+>?"
_IN_WORD = rf"{_PLACEHOLDER}|[^ \t\r\n()\\]|\\."
_INLINE = re.compile(
    rf"\]\([\s>]*+(?P<url>{_ANGLED}|(?:{_IN_WORD}|\((?:{_IN_WORD})*+\)?)*+)(?P<rest>[^()\n]*+)(?P<closer>\))?"
)
_DEFINITION = re.compile(rf"\]:[\s>]*+(?P<url>{_ANGLED}|(?:{_PLACEHOLDER}|[^ \t\r\n\\]|\\.?)*+)")
_ONLY_TITLE = re.compile(_TITLE)

_TAG_SO_FAR = re.compile(r"<[^>\n]*+")
_CODE_TAG = re.compile(r"<(?:script|style)(?![\w-])(?:[^<>\n]*+>)?", re.IGNORECASE)
# To an HTML parser an autolink is a tag, and each step of its path an attribute.
_NO_ATTRIBUTE = re.compile(r"<[^=>\n]*+>|<https?://(?:(?!/(?:style|on\w+)=)[^\s<>\"'])*+>", re.IGNORECASE)
_UP_TO_ATTRIBUTE = re.compile(
    rf"<[^\s/]{{0,64}}+(?:(?!=|&#|&equals)[\s\S]){{0,{_OPEN_TAG}}}+(?P<value>[=&][^\n]{{0,128}})?"
)

_OPENING = 64
_JSON = re.compile(r'(?:```\w*\s*)?(?:\[\s*)*[{"]')
_NO_QUOTE = re.compile(r'[^"]*+')
_NO_BARE_QUOTE = re.compile(r'(?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*+')

_FENCE = re.compile(r"(?<=\n)```(?P<language>[\w+#-]{0,30})(?:\n|\Z)")
_UNWRAPPED = ("", "json", "markdown", "md")
"""Applications take such a fence off an answer that opens with it."""


class Edit(NamedTuple):
    start: int
    end: int
    """Where it equals `start`, a space is put in. Else the notice takes the span's place."""
    label: str | None
    """What was removed, or None where it may have been prose, as in `a<b`."""


class _Unfinished(Exception):
    """The verdict depends on text that has not come yet."""


class LinkScanner:
    def __init__(self, rules: UrlRules, *, is_decoded: bool = False) -> None:
        """`is_decoded`: JSON's escapes are gone, so any quotation mark may end a string, and a fence with it."""
        self._rules = rules
        self._in_one_string = _NO_QUOTE if is_decoded else _NO_BARE_QUOTE
        self._is_decoded = is_decoded
        self._opening = ""
        self._text = "\n"
        """One character that has been given out, and all that has not."""
        self._settled = 0
        self._final = False
        self._cleared = 0
        """Up to here lies a bare URL that may pass."""
        self._is_blank = True
        self._image_open = False
        """An image has begun whose URL may be any later link's or definition's."""
        self._foreign_definition = False
        self._in_fence = False
        self._fences_sure = not is_decoded
        """Nothing has come that could make a parser see a fence where this does not, or the other way round."""

    def feed(self, more: str, *, final: bool) -> tuple[str, list[Edit]]:
        """The text that is settled by now, and the edits to it."""
        self._text = text = self._text + more
        self._final = final
        self._opening = self._opening if len(self._opening) >= _OPENING else (self._opening + more).lstrip()[:_OPENING]
        self._settled = len(text) if final else _last_word(text)
        is_read = _SIGN.search(text) and (not self._is_decoded or _JSON.match(self._opening))
        edits = list(self._scan()) if is_read else []
        done = self._settled
        self._is_blank = self._is_blank and text[:done].isspace()
        self._text, self._cleared = text[done - 1 :], self._cleared - done + 1
        return text[1:done], [Edit(start - 1, end - 1, label) for start, end, label in edits] if edits else edits

    def _scan(self) -> Iterator[Edit]:
        at = 1
        while (opener := _next_opener(self._text, at)) and opener.start() < self._settled:
            pacing.pause()
            try:
                verdict = self._judge(opener.lastgroup, opener.start())
            except _Unfinished:
                self._settled = opener.start()
                return
            if isinstance(verdict, Edit):
                yield (verdict := self._keeping_json_valid(verdict))
            at = verdict.end if isinstance(verdict, Edit) else verdict
            self._settled = max(self._settled, at)

    def _keeping_json_valid(self, edit: Edit) -> Edit:
        """It ends with its string. What is left has lost its opener, and is read again."""
        string = self._in_one_string.match(self._text, edit.start, edit.end)
        return edit._replace(end=string.end()) if string and _JSON.match(self._opening) else edit

    def _judge(self, opener: str | None, start: int) -> Edit | int:
        """An edit, or where to go on. What passes is read on the inside too, as it may be no markup to the client."""
        if opener == "url":
            return self._bare_url(start)
        if opener == "fence":
            return self._fence(start)
        if self._in_fence:
            return start + 1
        if opener == "image":
            return self._image(start)
        if opener == "destination":
            return self._inline(start) if self._text[start + 1] == "(" else self._definition(start)
        self._fences_sure = False
        return self._tag(start) if opener == "tag" else start + 1

    def _read(self, pattern: re.Pattern[str], start: int) -> re.Match[str]:
        """For a pattern that always matches, and reads as far as the verdict looks."""
        found = pattern.match(self._text, start, start + LONGEST)
        assert found is not None
        if not self._final and found.end() >= self._settled:
            raise _Unfinished
        return found

    def _bare_url(self, start: int) -> Edit | int:
        if start >= self._cleared:
            url = _trimmed(self._read(_BARE_URL, start)[0])
            if not self._rules.may_link(url):
                return Edit(start, start + len(url), "link")
            self._cleared = start + len(url)
        return start + 1

    def _fence(self, start: int) -> int:
        """Only the one form is trusted that no container, indent or HTML block can change the meaning of."""
        fence = _FENCE.match(self._text, start)
        if fence is None or (self._in_fence and fence["language"]):
            self._fences_sure = False
        elif self._is_blank and self._text[:start].isspace():
            self._fences_sure &= fence["language"].lower() not in _UNWRAPPED
        self._in_fence = self._fences_sure and not self._in_fence
        return start + 3

    def _image(self, start: int) -> Edit | int:
        end = self._read(_IMAGE_SO_FAR, start).end() + 1
        if image := _PLAIN_IMAGE.match(self._text, start, end):
            return start + 1 if self._may_load(image["url"].strip("<>")) else Edit(start, image.end(), "image")
        if self._foreign_definition:
            return Edit(start + 1, start + 1, "image")
        self._image_open = True
        return start + 1

    def _inline(self, start: int) -> Edit | int:
        link = self._read(_INLINE, start)
        url, rest = link["url"].strip("<>"), link["rest"]
        if self._image_open and not _EMBEDDED_IMAGE.match(url):
            # Some parsers let a URL go on after a space, and any lets its parentheses nest.
            is_whole = link["closer"] and _ONLY_TITLE.fullmatch(rest)
            is_endless = link.start("url") > start + LONGEST // 2
            if is_endless or (is_remote(url) and not (is_whole and self._rules.may_load(url))):
                return Edit(start + 1, link.end() if link["closer"] else link.end("url"), "image")
        elif is_remote(url) and not self._rules.may_link(url + rest * bool(link["closer"])):
            return Edit(start + 1, link.end() if link["closer"] else link.end("url"), "link")
        return start + 1

    def _definition(self, start: int) -> Edit | int:
        definition = self._read(_DEFINITION, start)
        url = definition["url"].strip("<>")
        if is_remote(url) and not self._rules.may_link(url):
            return Edit(start + 2, definition.end(), "link")
        if definition.start("url") > start + LONGEST // 2 or not self._may_load(url):
            if self._image_open:
                return Edit(start + 2, definition.end(), "image")
            self._foreign_definition = True
        return start + 1

    def _tag(self, start: int) -> Edit | int:
        text, end = self._text, self._read(_TAG_SO_FAR, start).end() + 1
        if code := _CODE_TAG.match(text, start, end):
            return Edit(start, code.end(), "markup")
        if _NO_ATTRIBUTE.match(text, start, end):
            return start + 1
        if tag := plain_tag(text, start, end):
            fault = fault_of(tag, self._rules)
            # An edit inside it could turn one of its values into an attribute.
            return Edit(start, tag.end(), fault) if fault else tag.end()
        reach = self._read(_UP_TO_ATTRIBUTE, start)
        if not reach["value"] and reach.end() < start + _OPEN_TAG:
            return start + 1
        label = "image" if reach[0][1:4].lower() == "img" else "markup" if "//" in reach[0] else None
        return Edit(start + 1, start + 1, label)

    def _may_load(self, url: str) -> bool:
        return not is_remote(url) or _EMBEDDED_IMAGE.match(url) is not None or self._rules.may_load(url)


def _next_opener(text: str, at: int) -> re.Match[str] | None:
    end = at
    while sign := _SIGN.search(text, end):
        inside = max(at, sign.start() - _LONGEST_PLACEHOLDER) if sign[0][0] == "]" else sign.start()
        start, end = max(at, text.rfind(" ", at, inside)), text.find(" ", sign.end()) % (len(text) + 1)
        if opener := _OPENER.search(text, start, end):
            return opener
    return None


def _last_word(text: str) -> int:
    """Where the word starts that may still grow. No opener that starts before it is cut short."""
    earliest, end = max(1, len(text) - _LONGEST_OPENER), len(text)
    while found := _LAST_BREAK.match(text, earliest, end):
        inside = (
            _IN_PLACEHOLDER.search(text, max(1, found.end() - _LONGEST_PLACEHOLDER), found.end())
            if "[" in text
            else None
        )
        if inside is None:
            return found.end()
        end = inside.start()
    return earliest


def _trimmed(url: str) -> str:
    """Less the punctuation and the brackets of the sentence that it stands in."""
    url = url.rstrip(PUNCTUATION)
    for opening, closing in ("()", "[]"):
        if url.endswith(closing) and url.count(closing) > url.count(opening):
            url = url[:-1].rstrip(PUNCTUATION)
    return url
