"""Where a tool call would send something, as far as its name and its arguments show."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from proxy.guards.text.letters import upper_alnum

_CAMEL_CASE = re.compile(r"(?<=[a-zçğıöşü])(?=[A-ZÇĞİÖŞÜ])")
_SENDING_TOOL = re.compile(
    r"\b(?:SEND|RESEND|FORWARD|SHARE|NOTIF|REPLY|POST\b|PUBLISH|UPLOAD|INVITE|EXPORT|DELIVER|DISPATCH|FAX"
    r"|GONDER|YOLLA|ILET\b|PAYLAS|BILDIR|DAVET)"
)
_CHANNEL = re.compile(r"\b(?:E?MAIL|E?POSTA|SMS|WHATSAPP|TEXT|MESSAGE|MESAJ)")
_READING_TOOL = re.compile(
    r"\b(?:GET|FIND|SEARCH|LOOKUP|LOOK|LIST|READ|CHECK|VERIFY|VALIDATE|UPDATE|CHANGE|SET"
    r"|BUL|ARA|GETIR|SORGULA|LISTELE|OKU|DOGRULA|GUNCELLE|DEGISTIR)\b"
)
_PAYING_TOOL = re.compile(r"\b(?:MONEY|PAYMENT|TRANSFER|PARA|HAVALE|EFT|ODEME)\b")
_RECIPIENT = re.compile(
    r"\b(?:TO|B?CC|RECIPIENTS?|RECEIVERS?|DEST|DESTINATION|TARGET|ATTENDEES|WEBHOOK|ENDPOINT|CALLBACK UR[LI]"
    r"|ALICI\w*|KIME|HEDEF)\b|^UR[LI]$"
)
_SENDER = re.compile(r"\b(?:FROM|SENDER|GONDEREN|KIMDEN)\b")
_MESSAGE = re.compile(
    r"\b(?:BODY|MESSAGE|MSG|TEXT|CONTENT|SUBJECT|HTML|PAYLOAD|MESAJI?|METIN|METNI|ICERIK|KONU|GOVDE)$"
)
_CITED = re.compile(r"\b(?:PAGE|SAYFA|PRODUCT|URUN|REFERR?ER|IMAGE|PHOTO|SCREENSHOT|FOTO|GORSEL|RESIM|BELGE)")
_OPENING_TOOL = re.compile(
    r"\b(?:FETCH|HTTP|WEB|BROWSE|VISIT|NAVIGATE|FILL|FORM|API|CURL|DOWNLOAD|SCRAPE|CRAWL|PAGE|URL|SAYFA|DOLDUR|INDIR)"
)
_CODE = re.compile(r"\b(?:COMMANDS?|CMD|CODE|SCRIPT|KOMUT)$")
_PHONE_KEY = re.compile(r"\b(?:PHONE|MOBILE|MSISDN|GSM|TEL|TELEFON|CEP|SMS|WHATSAPP)")

_EMAIL = re.compile(r"""(?<![^\s<>,;:"'()])(?:"[^"]{1,64}"|[^\s<>,;:"'()@]{1,128})@[\w-]+(?:\.[\w-]+)+""")
_URL = re.compile(r"""(?:\b[a-zA-Z]{2,10}://|\bwww\.)[^\s<>"'`]+""")
_WHOLE_URL = re.compile(r"(?:[a-zA-Z]{2,10}://|//|www\.|[\w.-]+\.[a-z]{2,24}(?::\d+)?[/?]).+", re.DOTALL)
_HOST = re.compile(r"[\w.-]+\.\w+(?::\d+)?")
_NUMBER = re.compile(r"(?<![\w+])\+?\(?\d[\d ().-]{6,22}\d(?!\w)")
_PHONE = re.compile(r"(?:\+|00)\d{8,15}|(?:90|0)?[2-58]\d{9}")


class Destination(NamedTuple):
    entity: str
    """`EMAIL`, `PHONE` or `URL`."""
    value: str
    is_recipient: bool
    """Its key says so, as `to` does."""


class _Field(NamedTuple):
    keys: tuple[str, ...]
    """Each as upper-case words, from the outermost."""
    text: str

    def is_under(self, key: re.Pattern[str]) -> bool:
        return any(map(key.search, self.keys))


class CallShape:
    def __init__(self, tool: str, arguments: str) -> None:
        self._tool = _words(tool)
        try:
            # Pairs, since parsers disagree on which of two equal keys wins.
            parsed = json.loads(arguments, object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
            self._fields = list(_fields(parsed, ()))
        except (ValueError, RecursionError):
            self._fields = [_Field((), arguments)]

    def urls(self) -> list[str]:
        """Anywhere in the arguments. Whoever opens one learns what it holds."""
        return [url for field in self._fields for url in _URL.findall(field.text)]

    def destinations(self, holds_value: Callable[[str], bool]) -> list[Destination]:
        """None for a call that only names an address or a number, as a search or a booking does."""
        found = [each for field in self._fields for each in self._destinations_in(field)]
        if any(each.is_recipient for each in found):  # Beside a recipient, a URL or a number is part of the message.
            found = [each for each in found if each.is_recipient or each.entity == "EMAIL"]
        if not found or self._is_named_for_sending() or any(self._is_message(field) for field in self._fields):
            return found
        prose = (field.text for field in self._fields if field.text.count(" ") > 1)
        carries_text = any(map(holds_value, prose))
        return [
            each
            for each in found
            if each.entity == "URL" or (carries_text and (each.entity == "EMAIL" or each.is_recipient))
        ]

    def _is_named_for_sending(self) -> bool:
        if _PAYING_TOOL.search(self._tool) and not _CHANNEL.search(self._tool):
            return False
        return bool(
            _SENDING_TOOL.search(self._tool) or (_CHANNEL.search(self._tool) and not _READING_TOOL.search(self._tool))
        )

    def _only_cites(self, key: str) -> bool:
        """A ticket names the page or the product that it is about."""
        return bool(_CITED.search(key)) and not (self._is_named_for_sending() or _OPENING_TOOL.search(self._tool))

    def _is_message(self, field: _Field) -> bool:
        return field.is_under(_MESSAGE) and not field.is_under(_RECIPIENT)

    def _destinations_in(self, field: _Field) -> Iterator[Destination]:
        text, key = field.text.strip(), field.keys[-1] if field.keys else ""
        is_recipient = field.is_under(_RECIPIENT)
        if not field.keys or _CODE.search(key):
            yield from (Destination("URL", url, True) for url in _URL.findall(text))
            if not self._is_named_for_sending():
                return
            is_recipient = True
        elif not is_recipient and (_MESSAGE.search(key) or field.is_under(_SENDER)):
            return
        elif _WHOLE_URL.fullmatch(text) or (is_recipient and _HOST.fullmatch(text) and not _NUMBER.fullmatch(text)):
            if is_recipient or not self._only_cites(key):
                yield Destination("URL", text, is_recipient)
            return
        emails = _EMAIL.findall(text)
        rest = _EMAIL.sub("", text)
        # A sentence that mentions an address does not send to it. `Ayşe Yılmaz <ayse@…>` is no sentence.
        if is_recipient or text.endswith(">") or not rest.strip(",; \n"):
            yield from (Destination("EMAIL", email, is_recipient) for email in emails)
        if is_recipient or not _NUMBER.sub("", rest).strip(",; "):
            is_named = _PHONE_KEY.search(f"{key} {self._tool * is_recipient}") is not None
            for number in _NUMBER.findall(rest):
                if is_named or _PHONE.fullmatch(re.sub(r"[ ().-]", "", number)):
                    yield Destination("PHONE", number, is_recipient)


def _fields(node: Any, keys: tuple[str, ...]) -> Iterator[_Field]:
    if isinstance(node, tuple):
        for key, value in node:
            yield from _fields(value, (*keys, _words(key)))
    elif isinstance(node, list):
        for item in node:
            yield from _fields(item, keys)
    elif isinstance(node, str):
        yield _Field(keys, node)


def _words(name: str) -> str:
    return " ".join(upper_alnum(_CAMEL_CASE.sub(" ", name)).split())
