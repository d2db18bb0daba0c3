"""The words of addresses, and which part of one a token may be."""

import re

from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.described import Described
from recognizers_tr._scan.lexicon import PLACES, PROVINCES, words
from recognizers_tr._scan.text import SUFFIX, stem
from recognizers_tr._scan.vocabulary import CUE, FORM, FREQUENCY, LIST

_FORMS = {
    "mah": "mah mh mahallesi mahalle mahl mahalesi",
    "cad": "cad cd caddesi cadde cadd",
    "sok": "sok sk sokak sokağı",
    "blv": "blv bulv bul bulvarı bulvar",
    "apt": "apt ap apartmanı apartman",
    "sit": "sit sitesi",
    "k": "kat",
    "d": "daire dai",
    "blok": "blok bl blk",
    "": "no numara nu",
}
SHORT_FORMS = {form: short for short, forms in _FORMS.items() for form in words(forms)}

_WORDS = {
    "quarter": f"{_FORMS['mah']} mahellesi mahelle mahelesi mahale mahallesı mahhalesi mahlesi mahallsi mahallesii mhl "
    "mahall mahal köyü mevkii mevki beldesi mezrası",
    "street": f"{_FORMS['cad']} {_FORMS['sok']} cadesi cade caddsi cadessi cdsi skk sokk sokağ soka soksk blv bulv "
    "blvr bulvarı bulvar çıkmazı yokuşu",
    "house": "apt ap apartmanı apartman aprt apart apartmani aptm sitesi sit konutları evleri evler rezidans residence "
    "plaza işhanı lojmanları blokları villaları toki konakları lojmanı lojmanlar işmerkezi",
    "site": "han hanı yolu meydanı kampüsü kampusu yerleşkesi külliyesi osb bölgesi karayolu bul yurtları yurdu "
    "asfaltı yerleşimi etap kooperatifi",
    "more": "merkezi üzeri çarşısı pasajı binası tower towers kule kısım ada parsel küme semti site yurt lojman hane "
    "park avm center km köy",
    "of": "ilçesi ili ilçesinde ilçesine ilinin ilinde bağlı ilçe il",
    "no": "no numara numarası nu nolu numaralı kapıno binano dışkapıno",
    "flat": "kat daire dai dr dk da daireno içkapıno içkapı oda",
    "label": "blok bl blk kapı iç dış pk posta kodu bina ofis villa zemin giriş bodrum taksim bölü",
    "cue": "adres adresim adresi adresimiz adresiniz adresimi adresini address ikametgah ikamet",
    "campus": "üniversitesi üniv rektörlüğü fakültesi rektörlük",
}
_PARTS = {word: part for part, some in _WORDS.items() for word in words(some)}
_INFLECTED = {
    word + ending: _PARTS[word] + "+"
    for word in words("mahallesi caddesi sokağı bulvarı köyü sitesi apartmanı")
    for ending in ("nde", "nda", "ndeki", "ndaki")
} | dict.fromkeys(words("sokakta sokaktaki"), "street+")
_PARTS |= _INFLECTED | dict.fromkeys(VALUES, "spoken") | {"bir": "bir"}

DOORS = words("daire d kat oda no")
"""An address may be written from the door outwards, or with no street word."""
CUES = words(_WORDS["cue"])
TRIGGERS = words(" ".join(_WORDS[part] for part in ("quarter", "street", "house", "site"))).union(
    _INFLECTED, DOORS, CUES
)
TELLING = frozenset(
    "quarter street house quarter+ street+ house+ site no flat no+ province town postcode campus".split()
)

_GLUED = re.compile(
    r"(?P<no>(?:sokak|sokagi|sok|sk|cad|caddesi|cd|apt|blok|mah)no)"
    r"|(?P<quarter>[a-z]{3,}(?:mah|mh|mahallesi|koyu))|(?P<street>[a-z]{3,}(?:sokak|sokagi|sok|sk|cad|cd|caddesi"
    r"|strasse))"
    r"|(?P<house>[a-z]{3,}(?:apt|sitesi|evleri))|(?P<label>[a-h]blok)"
).fullmatch
_INFLECTED_DOOR = re.compile(rf"(numara|daire|kat)(?:{SUFFIX.pattern})").fullmatch
_ORDINAL = re.compile(r"(?:bir|iki|uc|dord|bes|alti|yedi|sekiz|dokuz|on|yirmi|otuz|yuz)?[iu]?nc[iu]").fullmatch
_SPOKEN = re.compile(f"(?:{'|'.join(VALUES)}){{2,4}}").fullmatch
_NEXT_LABELS = ("tel", "telefon", "tc", "cep", "gsm")
_PLACE_OPENINGS = frozenset(place[:3] for place in PLACES)


def _town(word: str) -> str | None:
    """The place that the word names, with an ending or with the next field's label glued to it."""
    if word[:3] not in _PLACE_OPENINGS:
        return None
    glued = (word.removesuffix(label) for label in _NEXT_LABELS)
    return stem(word, PLACES) or next((town for town in glued if town in PROVINCES), None)


def without_ending(word: str) -> str:
    """`izmire` and `numarada` end an address before their last letters."""
    door = _INFLECTED_DOOR(word)
    return door[1] if door and word not in _PARTS else _town(word) or word


def _number(digits: str) -> str:
    if len(digits) == 5 and "01" <= digits[:2] <= "81":
        return "postcode"
    return "#long" if len(digits) > 5 or (len(digits) > 2 and digits[0] == "0") else f"#{max(len(digits), 2)}"


def part(token: Described) -> str:
    word, kind = token.word, token.kind
    if token.case in "$#":
        return _number(word) if word else "$"
    if word in _PARTS:
        return _PARTS[word]
    if len(word) == 1:
        return "letter"
    wordy = kind[FORM] in "rcdavp" and kind[FREQUENCY] > "1"
    if town := _town(word):
        return ("province" if town in PROVINCES else "wordy town" if wordy else "town") + "+" * (town != word)
    if _INFLECTED_DOOR(word):
        return "no+"
    if kind[FREQUENCY] == "0" and (glued := _GLUED(word)):
        return str(glued.lastgroup)
    if _ORDINAL(word) or _SPOKEN(word):
        return "spoken"
    return _other(kind)


def _other(kind: str) -> str:
    if kind[LIST] in "GWBDSV":
        return "name"
    if kind[CUE] == "C":
        return "common"
    return "inflected" if kind[FORM] in "vp" else "word" if kind[FORM] in "rcda" else "unknown"
