"""What the words around a number say that it is."""

import re

from recognizers_tr.text import Text

_ANNOUNCING = {
    "TCKN": r"t\.? ?c(?:kn|no|k|m|si|n|niz|miz|yi|ye|kimlik[a-z]*)?\b|te ?ce\b|kimli[kg]|vatandaslik|ykn|nufus cuzdan"
    r"|(?:national|citizen|identity)[ a-z]{0,6}(?:id|no|num)",
    "VKN": r"vkn|vergi(?!ler|siz| dahil| borc| tutar)|v\.? ?d\b|v\.? ?no?\b|v\.k\.n|mukellef|tax|vat\b",
    "IBAN": r"iban|ayban|i ban\b",
    "PHONE": r"tel(?:no|f|im|i)?\b|telefon|tlf|cep\b|cebi|cepten|cepno|gsm|mobil|phone|faks|fax|whats ?app|wp\b|irtibat"
    r"|hatti|hat\b|ara(?:yin|yabil|r mi|sin|yiniz)|ulas(?:in|abil)|iletisim|msisdn|call\b",
    "CARD": r"k?kart(?!ont|al|us|el)|kredi ?kart|kk\b|card|visa|master ?card|troy|amex|pan\b|cc\b",
    "PASSPORT": r"pas+aport|passport|pas\.? ?no|pp\b",
    "PLATE": r"plaka|plate",
}
_ANY_CUE = re.compile("|".join(rf"(?P<{entity}>{words})" for entity, words in _ANNOUNCING.items()))
_ANYWHERE = {entity: re.compile(rf"\b(?:{words})").search for entity, words in _ANNOUNCING.items()}

# Things that have numbers, and are not people.
_THINGS = (
    r"siparis|kargo|takip|fatura|gonderi|barkod|referans|ref\b|islem|dekont|makbuz|fis\b|fisi|seri\b|urun|stok|parca"
    r"|model|lot\b|parti\b|rezervasyon|pnr|bilet|talep|talebi|basvuru|dosya|evrak|police|sozlesme|tesisat|sayac|ariza"
    r"|destek|sikayet|onay|provizyon|kampanya|kupon|indirim|promosyon|hediye|iade|irsaliye|teslimat|paket|koli"
    r"|konteyner|ihale|karar|esas\b|ruhsat|lisans|sertifika|cihaz|sasi|motor|imei|isbn|issn|ean\b|gtin|gtip|sku|uuid"
    r"|mersis|sicil|hata|surum|versiyon|tahakkuk|beyanname|protokol|recete|randevu|dogrulama|aktivasyon|transfer"
    r"|order|invoice|tracking|ticket|transaction|txn|trace|request|serial|product|version|build|job\b|error|session"
    r"|timestamp|zaman damga|epoch|unix|ts\b|created|seed|hash|tutar|toplam|bakiye|fiyat|ciro|butce|nufusu|amount"
    r"|total|price|sonuc|ucus|sefer|oturum|log\b|etiket|rapor|raf\b|rafta|koltuk|kurus|katalog|kayit|cagri|olay|vaka|hasar"
)
_is_thing = re.compile(_THINGS).match
_LABELS = r"no|nosu|nom|nolu|nr|num[a-z]*|kod[a-z]*|id|idsi|code|kimli[kg][a-z]*"
_is_label = re.compile(_LABELS).fullmatch
_is_filler = re.compile(
    rf"{_LABELS}|[a-z]{{1,2}}|n?[iu]z|n[iu]n|olarak|ise|soyle|sudur|olan|yani|ile|veya|degeri|bilgi[a-z]*|yeni|eski"
).fullmatch
_is_bare_thing = re.compile(rf"(?:{_THINGS})(?:s?[iu]|l[ae]ri?|[iu]?n[iu]z)?").fullmatch
_TRAILING_THING = re.compile(
    rf"(?:'[a-z]+)?[ *`\")]*(?:(?:no'? ?lu|no\.lu|numarali|kodlu|id'?li|sayili) (?:[a-z]+ )?(?:{_THINGS}|kanun)"
    rf"|(?:[a-z]+ )?(?:{_THINGS})[a-z]{{0,2}} (?:no'?lu|numarali|kodlu|(?:numarasi|kodu|no'?su)(?:[dny][a-z]+| ile| olarak))"
    r"|referansli|barkodlu)"
)
_UNIT = re.compile(
    r"(?:[.,][0-9]{1,2})?[ *]*(?:[%$]|(?:tl|try|usd|eur|euro|avro|ms|km|kg|ml|lt|gr|mm|cm|mah|rpm|watt|devir|litre|gram|kwh|[kmgt]b|bytes?|bit|adet|ton)\b"
    r"|lira|dolar|kurus|bayt|(?:mili|nano)?saniye|metre|kilo|kisi(?:lik|ye)?\b|puan|kez\b|satir)"
)
_WORDS = re.compile(r"[a-z]+|[0-9]+")
_NEAR, _FAR = 100, 400


class Lead:
    """The nearest cue before a value."""

    __slots__ = ("direct", "entities", "labelled", "vetoed")

    def __init__(self, text: Text, start: int, length: int) -> None:
        self.entities: set[str] = set()
        self.direct = True
        """Only words such as `no` stand between the cue and the value."""
        self.vetoed = False
        """The value is the number of an order, an invoice or some other thing."""
        self.labelled = False
        """It is called the number or code of something."""
        self._read(text.before(start, _NEAR), length)

    @property
    def firmly_vetoed(self) -> bool:
        """`sipariş no …`, as against a sentence in which the order merely comes first."""
        return self.vetoed and self.labelled

    def _read(self, window: str, length: int) -> None:
        words = list(_WORDS.finditer(window))
        for index in range(len(words) - 1, -1, -1):
            word = words[index][0]
            if word[0] <= "9":
                # A value of the same length is an earlier item of the same list; another long one used up the cue.
                if len(word) > 6 and len(word) != length:
                    return
                self.direct = self.direct and len(word) == length
            elif word == "seri" and index and words[index - 1][0].startswith("pasaport"):
                continue
            elif self._is_cue(window, words, index) or self._vetoes(word, window[words[index].end() :]):
                return
            elif _is_label(word):
                self.labelled = self.labelled or self.direct
            elif not _is_filler(word):
                self.direct = False

    def _is_cue(self, window: str, words: list[re.Match[str]], index: int) -> bool:
        cue = _ANY_CUE.match(window[words[index].start() : words[index].end()] + _rest(window, words[index].end()))
        if cue is None or cue.lastgroup is None:
            return False
        earlier = words[index - 1][0] if index else ""
        if words[index][0].startswith("kimlig") and _is_thing(earlier):
            return False
        self.entities.add(cue.lastgroup)
        # `VKN/TCKN`, `vergi kimlik no` and `kimlik kartı` hold two cues.
        if other := _ANY_CUE.match(earlier):
            self.entities.add(other.lastgroup or "")
        return True

    def _vetoes(self, word: str, between: str) -> bool:
        if not self.direct or not _is_thing(word):
            return False
        if self.labelled:
            # In `sipariş verdim, numaram …` the number is the speaker's.
            self.vetoed = "," not in between.partition("n")[0]
        else:
            self.vetoed = bool(_is_bare_thing(word)) and not any(mark in between for mark in ",.\n|")
        return self.vetoed


def _rest(window: str, position: int) -> str:
    # An underscore or a digit ends a cue, as in `tc_no` and `tel0532`.
    rest = window[position : position + 16]
    return "" if rest[:1].isdigit() else rest.replace("_", " ")


def mentioned(text: Text, start: int, entity: str) -> bool:
    """Whether the entity was named a while ago, as in the header of a table."""
    return _ANYWHERE[entity](text.before(start, _FAR).replace("_", " ")) is not None


def trailing(after: str, entity: str) -> bool:
    """Whether the rest of the clause names the entity, as in `… vergi numaralı`, and no other value follows."""
    cue = _ANYWHERE[entity](after)
    if cue is None or any(char.isdigit() for char in after[: cue.start()]) or ". " in after[: cue.start()]:
        return False
    return re.search(r"[0-9]{4}", after[cue.end() : cue.end() + 16]) is None


def named_next(after: str, entity: str) -> bool:
    """Whether the very next word names the entity."""
    cue = _ANYWHERE[entity](after)
    return cue is not None and not after[: cue.start()].strip(' *`"') and trailing(after, entity)


def is_amount(after: str) -> bool:
    return _UNIT.match(after) is not None


def counts_something(after: str) -> bool:
    """Whether what follows makes the number an amount, or the number of a thing."""
    return bool(_UNIT.match(after) or _TRAILING_THING.match(after))
