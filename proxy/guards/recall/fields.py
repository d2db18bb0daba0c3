"""The values of a tool call or a structured answer whose field says what they are."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from recognizers_tr._scan.folding import fold

_DEEPEST = 8
_LONGEST_VALUE = 300
_DESCRIBING_WORDS = 6
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _any(words: str) -> re.Pattern[str]:
    """Whole words. An underscore stands for a space that may be left out."""
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', ' ?')})\b")


# The first that matches counts: `email_address` is no address, and `vergi_kimlik_no` no TCKN.
_KINDS = {
    "EMAIL": _any(r"e?_mail\w* e_posta\w*"),
    "IP": _any(r"ip ipv"),
    "IBAN": _any(r"iban\w*"),
    "VKN": _any(r"vkn vergi_(?:kimlik_)?(?:no|numara\w*) tax_(?:id|no|number)"),
    "TCKN": _any(
        r"tckn t_c tc_no (?:tc)?kimlik_(?:no|numara\w*) tc_kimlik national_id\w* (?:identity|id)_(?:no|number)"
    ),
    "PHONE": _any(r"telefon\w* tel(?:no)? gsm\w* cep\w* msisdn (?:tele)?phone\w* mobile"),
    "CARD": _any(r"kart_(?:no|numara\w*) kredi_karti card_(?:no|number) credit_card pan"),
    "PLATE": _any(r"plaka\w* plate"),
    "PASSPORT": _any(r"pasaport\w* passport\w*"),
    "BIRTH_DATE": _any(r"dogum_tarih\w* birth_(?:date|day) date_of_birth dob"),
    "CUSTOMER_NO": _any(r"(?:musteri|hesap|police|protokol|abone|customer|account|policy)_(?:no|numara\w*|number)"),
    "ADDRESS": _any(r"adres\w* address"),
    "PERSON": _any(r"adi?_(?:ve_)?soyadi?\w* isim_soyisim full_name tam_adi? name_(?:and_)?surname"),
    "surname": _any(r"soyadi? soyisim soyismi surname (?:last|family)_name"),
    "given": _any(r"(?:first|given|middle)_name on_adi?"),
}
_NAME = _any("ad adi isim ismi name names")
_SOMEBODY = _any(
    r"musteri\w* hasta(?:nin)? alici\w* gonderen\w* gonderici\w* yolcu\w* misafir\w* sigortali\w* abone(?:nin)? "
    r"kisi\w* sahibi\w* ogrenci\w* lehtar\w* surucu\w* basvuran\w* customer patient recipient payee sender passenger "
    r"guest insured subscriber person holder cardholder owner student beneficiary driver applicant contact caller"
)
_NOBODY = _any(
    r"sube\w* magaza\w* firma\w* sirket\w* kurum\w* banka\w* hastane\w* klinik\w* otel\w* satici\w* doktor\w* hekim\w* "
    r"urun\w* dosya\w* ornek branch store company organi[sz]ation bank hospital clinic hotel merchant vendor doctor "
    r"physician product file example url web"
)
"""An organisation's or a professional's value is public, and a product's name is nobody's."""
_OF_A_PERSON = ("surname", "TCKN", "BIRTH_DATE", "PHONE", "EMAIL", "PASSPORT")


def labelled(document: object, schema: Mapping[str, Any] | None) -> Iterator[tuple[str, str]]:
    """Each value with its entity. A name or an address in several fields is one value."""
    return _FieldWalk(schema or {}).values(document, schema or {}, "", 0)


class _FieldWalk:
    def __init__(self, root: Mapping[str, Any]) -> None:
        self._root = root

    def values(self, node: object, schema: object, parent: str, depth: int) -> Iterator[tuple[str, str]]:
        if depth > _DEEPEST:
            return
        if isinstance(node, list):
            for item in node:
                yield from self.values(item, self._keyword(schema, "items"), parent, depth + 1)
        elif isinstance(node, dict):
            yield from self._of_object(node, self._keyword(schema, "properties"), parent, depth)

    def _of_object(self, node: dict[str, Any], schemas: Any, parent: str, depth: int) -> Iterator[tuple[str, str]]:
        found: list[tuple[str, str]] = []
        for key, value in node.items():
            schema = schemas.get(key) if isinstance(schemas, dict) else None
            said = (self._keyword(schema, keyword) for keyword in ("format", "title", "description"))
            kind = _kind(key[:80], parent, *(each[:120] for each in said if isinstance(each, str)))
            if kind == "ADDRESS" and isinstance(value, dict) and not any(map(_is_contact, value)):
                value = " ".join(_texts(list(value.values())))
            yield from self.values(value, schema, key[:80], depth + 1)
            found += [(kind, text) for text in _texts(value) if kind]
        yield from _joined(found)

    def _keyword(self, schema: object, keyword: str, depth: int = 0) -> object:
        """Through local references, and the alternatives that make a field optional."""
        if not isinstance(schema, dict) or depth > 3:
            return None
        if keyword in schema:
            return schema[keyword]
        others = [
            each for key in ("anyOf", "oneOf", "allOf") if isinstance(schema.get(key), list) for each in schema[key][:4]
        ]
        match str(schema.get("$ref")).split("/"):
            case ["#", folder, name] if isinstance(self._root.get(folder), dict):
                others.append(self._root[folder].get(name))
        return next(filter(None, (self._keyword(each, keyword, depth + 1) for each in others)), None)


def _is_contact(key: str) -> bool:
    return _kind(key[:80], "") in ("PERSON", "given", "name", *_OF_A_PERSON)


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if type(item) in (str, int) and 0 < len(str(item)) <= _LONGEST_VALUE]


def _joined(found: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    kinds = {kind for kind, _ in found}
    # A bare `name` is a person's only beside something that a person has.
    is_person = not kinds.isdisjoint(_OF_A_PERSON)
    given = [text for kind, text in found if kind == "given" or (kind == "name" and is_person)]
    surnames = [text for kind, text in found if kind == "surname"]
    if len(surnames) == 1 and len(given) <= 2:
        yield "PERSON", " ".join(given + surnames)
    else:
        yield from (("PERSON", text) for text in given + surnames)
    yield from ((kind, text) for kind, text in found if kind.isupper())


@lru_cache(maxsize=2048)
def _kind(key: str, parent: str, *described: str) -> str | None:
    """An entity, or a part of a name. The key decides, and else the first words of what the schema says."""
    kinds = []
    for words in (_words(key), *map(_words, described)):
        if _NOBODY.search(f"{_words(parent)} {words}") and not _KINDS["VKN"].search(words):
            return None
        kinds.append(_named_by(words, _words(parent)))
        if kinds[-1] not in (None, "name"):
            return kinds[-1]
    return kinds[0]


def _named_by(words: str, parent: str) -> str | None:
    if kind := next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), None):
        return kind
    if _NAME.fullmatch(words):
        return "given" if _SOMEBODY.search(parent) else "name"
    return "given" if _SOMEBODY.fullmatch(words) or (_NAME.search(words) and _SOMEBODY.search(words)) else None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+", fold(_HUMP.sub(" ", name)))[:_DESCRIBING_WORDS])
