"""Reading a URL as a browser would, and finding the URLs of a request."""

import html
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from proxy.guards.text.json_escapes import unescaped

_IGNORED = re.compile(r"[\0- <>]")
_REMOTE = re.compile(r"[/\\]{2}|[a-z][a-z0-9+.\\-]*:.", re.IGNORECASE)
_MARKDOWN_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_HOST = re.compile(r"(?:https?://|//)?([\w.-]+)(?::\d+)?(?:[/?#]|\Z)", re.IGNORECASE)
_URL = re.compile(r"""(?:[hH][tT][tT][pP][sS]?:)?//[^\s<>"`]+""")
_MAY_END = re.compile(r"[)\]'|,]")
_MOST_ENDS = 4
PUNCTUATION = ".,;:!?*_~'`"


def is_remote(url: str) -> bool:
    """Whether some parser may take it for more than a path on the application's own site."""
    return _REMOTE.match(_IGNORED.sub("", html.unescape(url))) is not None


def as_read(url: str) -> str:
    return html.unescape(_MARKDOWN_ESCAPE.sub(r"\1", url))


def is_on(hosts: Sequence[str], url: str) -> bool:
    """Only a plainly written host counts: parsers disagree about the rest, such as `ok.example\\@evil.example`."""
    found = _HOST.match(url.replace("\\/", "/"))
    host = found[1].lower() if found else ""
    return any(host.endswith(each[1:]) if each.startswith("*") else host == each for each in hosts)


def urls_in(text: str) -> Iterator[str]:
    """Each with and without what may be the punctuation or markup after it, and as a model would encode it."""
    for found in _URL.findall(unescaped(text)) if "/" in text else ():
        whole = as_read(found)
        ends = [end.start() for end in _MAY_END.finditer(whole)][:_MOST_ENDS]
        for url in {whole, whole.rstrip(PUNCTUATION), *(whole[:end] for end in ends)}:
            yield url
            if not url.isascii():
                yield quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
