"""What the words around a number say that it is."""

import re

from recognizers_tr.text import Text

_ANNOUNCING = {
    "TCKN": r"t\.? ?c(?:kn|no|k|m|si|n|niz|miz|yi|ye|kimlik[a-z]*)?\b|te ?ce\b|kimli[kg]|vatandaslik|ykn|nufus cuzdan"
    r"|(?:national|citizen|identity)[ a-z]{0,6}(?:id|no|num)",
    "VKN": r"vkn|ve ?k[ae] ?ne\b|vergi(?!ler|siz| dahil| borc| tutar)|v\.? ?d\b|v\.? ?no?\b|v\.k\.n|mukellef|tax|vat\b",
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
    r"|total|price|sonuc|ucus|sefer|oturum|log\b|etiket|batch|event|item|ebad|ebat|olcu|rapor|raf\b|rafta|koltuk|kurus|katalog|kayit|cagri|olay|vaka|hasar"
)
_is_thing = re.compile(_THINGS).match
_LABELS = r"no|nosu|nom|nolu|nr|num[a-z]*|kod[a-z]*|id|idsi|code|kimli[kg][a-z]*"
_is_label = re.compile(_LABELS).fullmatch
_is_filler = re.compile(
    rf"{_LABELS}|[a-z]{{1,2}}|n?[iu]z|n[iu]n|olarak|ise|soyle|sudur|olan|yani|ile|veya|degeri|bilgi[a-z]*|yeri|yeni|eski"
).fullmatch
_is_bare_thing = re.compile(rf"(?:{_THINGS})(?:s?[iu]|l[ae]ri?|[iu]?n[iu]z)?").fullmatch
_TRAILING_THING = re.compile(
    rf"(?:'[a-z]+)?[ *`\")]*(?:(?:no'? ?lu|no\.lu|numarali|kodlu|id'?li|sayili) (?:(?!kart|hesa|tel|hat|kimli|pasap|plaka|vergi|mukel|cep)[a-z]+ )?(?:{_THINGS}|kanun)"
    rf"|(?:[a-z]+ )?(?:{_THINGS})[a-z]{{0,2}} (?:no'?lu|numarali|kodlu|(?:numarasi|kodu|no'?su)(?:[dny][a-z]+| ile| olarak))"
    r"|referansli|barkodlu)"
)
_UNIT = re.compile(
    r"(?:[.,][0-9]{1,2})?[ *]*(?:[%$]|(?:tl|try|usd|eur|euro|avro|ms|km|kg|ml|lt|[kmg]?hz|kva?|kw|hp|cc|nm|bar|volt|mbps|fps|dpi|gr|mm|cm|mah|rpm|watt|devir|kwh|[kmgt]b|bytes?|bit|adet|ton)\b"
    r"|lira|dolar|kurus|bayt|(?:mili|nano)?saniye|metre|kilo|litre|gram|kisi(?:lik|ye)?\b|puan|kez\b|satir)"
)
_WORDS = re.compile(r"[a-z]+|[0-9]+")
_WORD_BREAKS = "".join(" " if char.isdigit() or char == "_" else char for char in map(chr, range(128)))
_PEOPLE = (
    "user",
    "customer",
    "person",
    "member",
    "patient",
    "employee",
    "musteri",
    "kullanici",
    "kisi",
    "uye",
    "hasta",
)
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
        # An underscore or a digit ends a cue, as in `tc_no` and `tel0532`.
        plain = window.translate(_WORD_BREAKS)
        words = _WORDS.findall(window)
        position = len(window)
        while words:
            word = words.pop()
            position = window.rfind(word, 0, position)
            earlier = words[-1] if words else ""
            if word[0] <= "9":
                # A value of the same length is an earlier item of the same list; another long one used up the cue.
                if len(word) > 6 and len(word) != length:
                    return
                self.direct = self.direct and len(word) == length
            elif (cue := _ANY_CUE.match(plain, position)) and not (word.startswith("kimlig") and _is_thing(earlier)):
                # `VKN/TCKN`, `vergi kimlik no` and `kimlik kartı` hold two cues.
                self.entities = {found.lastgroup or "" for found in (cue, _ANY_CUE.match(earlier)) if found}
                return
            elif self.direct and self._vetoes(word, earlier, window[position + len(word) :]):
                self.vetoed = True
                return

    def _vetoes(self, word: str, earlier: str, between: str) -> bool:
        """Take in a word that has only labels and fillers between it and the value."""
        if word == "seri" and earlier.startswith("pasaport"):
            return False
        if self.labelled and between.startswith("_id") and word not in _PEOPLE:
            return True
        # In `sipariş verdim, numaram …` the number is the speaker's.
        if self.labelled and _is_thing(word) and "," not in between.partition("n")[0]:
            return True
        if not self.labelled and _is_bare_thing(word) and not any(mark in between for mark in ",.\n|"):
            return True
        if _is_label(word):
            self.labelled = True
        elif not _is_filler(word):
            self.direct = False
        return False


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
