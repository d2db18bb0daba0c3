"""What the words around a number say that it is."""

import re
from collections.abc import Collection

from recognizers_tr._numbers import columns
from recognizers_tr._scan.cues import Cues
from recognizers_tr._scan.lexicon import words
from recognizers_tr._scan.text import Text

# Things that have numbers, and are not people.
_THINGS = (
    r"siparis|kargo|takip|fatura|gonderi|barkod|referans|ref\b|islem|dekont|makbuz|fis\b|fisi|seri\b|urun|stok|parca"
    r"|model|lot\b|parti\b|rezervasyon|pnr|bilet|talep|talebi|basvuru|dosya|evrak|police|sozlesme|tesisat|sayac|ariza"
    r"|destek|sikayet|onay|provizyon|kampanya|kupon|indirim|promosyon|hediye|iade|irsaliye|teslimat|paket|koli"
    r"|konteyner|ihale|karar|esas\b|ruhsat|lisans|sertifika|cihaz|sasi|motor|imei|isbn|issn|ean\b|gtin|gtip|sku|uuid"
    r"|mersis|sicil|hata|surum|versiyon|tahakkuk|beyanname|protokol|recete|randevu|dogrulama|aktivasyon|transfer"
    r"|order|invoice|tracking|ticket|transaction|txn|trace|request|serial|product|version|build|job\b|error|session"
    r"|timestamp|zaman damga|epoch|unix|ts\b|created|seed|hash|tutar|toplam|bakiye|fiyat|ciro|butce|nufusu|amount"
    r"|total|price|sonuc|ucus|sefer|oturum|log\b"
    r"|etiket|batch|event|item|ebad|ebat|olcu|rapor|raf\b|rafta|koltuk|kurus|katalog|kayit|cagri|olay|vaka|hasar"
    r"|shipment|cargo|booking|payment|malzeme|revizyon|genelge"
)
# In `kayıtlı numara` and `faturadaki numara`, the number is not the thing's own.
_is_thing = re.compile(rf"(?:{_THINGS})(?![a-z]*(?:l[iu]|[dt][ae]ki)\Z)").match
_LABELS = r"no|yeri|nosu|nom|nolu|nr|num[a-z]*|kod[a-z]*|id|idsi|code|kimli[kg][a-z]*"
_is_label = re.compile(_LABELS).fullmatch
_is_glued_label = re.compile(rf"(?:{_THINGS})(?:no|id|kodu|numarasi)").fullmatch
_is_filler = re.compile(
    rf"{_LABELS}|[a-z]{{1,2}}|n?[iu]z|n[iu]n|olarak|ise|soyle|sudur|olan|yani|ile|veya|degeri|bilgi[a-z]*|yeni|eski"
    r"|app"  # Of `WhatsApp`, which is split as a key is.
).fullmatch
# Only these serve as a label with no `no` or `kod` after them. `Kayıt` or `Sonuç` may stand before anything.
_is_bare_thing = re.compile(
    r"(?:siparis|takip|barkod|fatura|irsaliye|referans|ref|pnr|seri|lot|imei|isbn|issn|ean|gtin|gtip|sku|uuid|mersis"
    r"|order|invoice|tracking|ticket|transaction|txn|trace|serial|surum|versiyon|version|build|seed|hash"
    r"|timestamp|epoch|unix|ts|created|updated|expires|tutar|toplam|bakiye|fiyat|ciro|butce|nufusu|kurus|amount|total"
    r"|price|boyut|size|count|offset)(?:s?[iu]|l[ae]ri?|[iu]?n[iu]z|[iu]?m)?"
    # These do so in a compound, or as someone's own: `palet etiketi`, `biletiniz`.
    r"|(?:etiket|bilet|model|rapor|dekont|makbuz|fis|police|kargo|gonderi|kupon|rezervasyon|anahtar|sayi|emr)"
    r"(?:s?[iu]|[iu]?n[iu]z)"
).fullmatch
# As sure as `no` or `kodu`.
_is_code = re.compile(r"barkod|imei|isbn|(?<=[a-z] )(?:etiketi|anahtari|referansi|kuponu)\b").match
_is_thing_column = re.compile(
    rf"(?:siparis|takip|barkod|fatura|order|invoice|tracking|sku|timestamp|tutar|amount)|(?:{_THINGS})+(?:no|id|kodu)"
).fullmatch
is_a_sum = re.compile(r"tutar|bakiye|ucret|bedel|limit|borc|fiyat|oran|amount|price|fee\b").search
_is_role = re.compile(
    r"ad|adi|isim|(?:musteri|hasta|alici|gonderen|yolcu|ogrenci|personel|calisan|yetkili|sigortali|abone|uye|surucu"
    r"|customer|patient|recipient|sender|employee|owner|[a-z]+sahibi)(?:adi|ismi|name)?"
).fullmatch
_asks_for_a_thing = re.compile(
    rf"\b(?:{_THINGS})[a-z]{{0,2}} (?:no|numara|kod|number|id\b)|\b(?:barkod|pnr|imei)"
).search
_TRACKS = re.compile(r"takip|track|trace|shipment|gonderi|kargo|cargo|parcel").search
_is_a_link_key = re.compile(
    r"utm_[a-z]+|[a-z]*clid|[a-z_]*(?:token|signature|expires|nonce)|sig|[cs]id|mc_[ce]id"
).fullmatch
_PERSONAL_THINGS = r"kart|hesa|tel|hat|kimli|pasap|plaka|vergi|mukel|cep"
_TRAILING_THING = re.compile(
    r"(?:'[a-z]+)?[ *`\")]*(?:referansli|barkodlu"
    rf"|(?:no'? ?lu|no\.lu|numarali|kodlu|id'?li|sayili) (?:(?!{_PERSONAL_THINGS})[a-z]+ )?(?:{_THINGS}|kanun)"
    rf"|(?:[a-z]+ )?(?:{_THINGS})[a-z]{{0,2}} "
    r"(?:(?:no'?lu|numarali)(?! belge| pasap| kimli)|kodlu|(?:numarasi|kodu|no'?su)(?:[dny][a-z]+| ile| olarak)))"
)
_UNIT = re.compile(
    r"(?:[.,][0-9]{1,2})?[ *]*(?:[%$]|lira|dolar|kurus|bayt|(?:mili|nano)?saniye|(?:mili|santi)?metre"
    r"|kilo|litre|gram|puan|satir"
    r"|(?:tl|try|usd|eur|euro|avro|ms|km|kg|ml|lt|gr|mm|cm|[kmg]?hz|kva?|kwh?|hp|cc|nm|bar|volt|watt|mah|rpm|devir"
    r"|mbps|fps|dpi|[kmgt]b|bytes?|bit|adet|ton|kez|kisi(?! bulun| kay| bilgi)|kisilik|ma|l[iu]k|beden)\b)"
)
# In `raporu …'ye gönder` and `siparişi … ile ödedim`, the thing is the object and the number something else.
_TAKES_A_CASE = re.compile(r"'?(?:y?[ae]|[dt][ae]n|y?l[ae])\b| (?:ile|adina|uzerinden)\b")
_OFFER = re.compile(r"(?:\A|\n|\b(?:deger|iste|su|sudur|soyle|bu|buyu?run|numaram|value|tabii?|evet)\b)[ :,=*`\"]*\Z")
_SOME_THING = re.compile(rf"\b(?:{_THINGS})")
_WORDS = re.compile(r"[a-z]+|[0-9]+")
_LONG_NUMBER = re.compile(r"[0-9][0-9]{6,}")
_OTHER_CARDS = ("hediye", "sadakat", "sim", "ulasim", "indirim", "oyun", "ekran", "hafiza")
_PEOPLE = words(
    "user customer client person member patient employee owner holder driver student passenger applicant contact "
    "caller sender recipient resident personal government gov wa müşteri kullanıcı kişi üye hasta vatandaş personel "
    "çalışan öğrenci sürücü yolcu abone alıcı subscriber guest buyer payer payee insured identity legal voter şahıs"
)
_NEAR, _FAR = 100, 400


class Lead:
    """The nearest cue before a value."""

    __slots__ = (
        "_cues",
        "_length",
        "_nearest",
        "_rest",
        "asked_otherwise",
        "direct",
        "firmly_vetoed",
        "labelled",
        "vetoed",
    )

    def __init__(self, text: Text, start: int, length: int) -> None:
        self.direct: Collection[str] = ()
        """The entities that it names, if only words such as `no` stand between it and the value."""
        self.vetoed = False
        """The value is the number of an order, an invoice or some other thing."""
        self.firmly_vetoed = False
        """`sipariş no …`, as against a sentence in which the order merely comes first."""
        self.labelled = False
        """The value is called the number or code of something."""
        self.asked_otherwise = False
        """The bot asked for the number of a thing. People do not always give what was asked for."""
        self._cues = text.cues
        self._length = length
        self._nearest: Collection[str] | None = None
        self._rest = ""
        is_a_cell = bool(text.tables.rows and columns.header(text, start))
        # In a table, the column's name says more than the cell to the left.
        if is_a_cell and (entities := named_by_column(text, start)):
            self.direct, self.labelled = entities, True
            return
        self._read(text.words_before(start, _NEAR))
        if is_a_cell and _is_thing_column(columns.name(text, start).replace(" ", "")):
            self.direct, self.vetoed = (), True
        if not (self.direct or self.vetoed):
            self.vetoed = _in_a_tracking_link(text, start)
        if text.answers(start) and not (self.direct or self.vetoed or self.nearest):
            self._read_question(text.question)

    @property
    def nearest(self) -> Collection[str]:
        """The entities that it names, however many words lie between."""
        if self._nearest is None:
            self._nearest = self.direct or self._search(self._rest)
        return self._nearest

    def _read(self, window: str) -> None:
        """Go back over labels, fillers and earlier items of the same list."""
        for found in _WORDS.finditer(window[::-1]):
            word, position = found[0][::-1], len(window) - found.end()
            if word[0] <= "9":
                passed = len(word) == self._length
            else:
                self.direct = _cue_at(self._cues, window, position)
                self.labelled = self.labelled or (not self.direct and _is_glued_label(word) is not None)
                self.vetoed = not self.direct and self._vetoes(word, window, position)
                if self.direct or self.vetoed:
                    self.firmly_vetoed = self.vetoed and (self.labelled or _is_code(window, position) is not None)
                    return
                self.labelled = self.labelled or _is_label(word) is not None
                passed = _is_filler(word) is not None or _is_serial(window, position)
            if not passed:
                self._rest = window[: position + len(word)]
                # Whatever has a code is a thing.
                self.vetoed = window.startswith("kodu", len(self._rest) + 1) and word not in _PEOPLE
                return

    def _read_question(self, question: str) -> None:
        self.direct = self._nearest = _named_in(self._cues, question)
        self.asked_otherwise = _asks_for_a_thing(question) is not None

    def _search(self, window: str) -> Collection[str]:
        # Another long number has used up the cues before it.
        start = max((n.end() for n in _LONG_NUMBER.finditer(window) if len(n[0]) != self._length), default=0)
        for cue in reversed(list(self._cues.some.finditer(window.replace("_", " "), start))):
            if not window[cue.start() - 1 : cue.start()].isalpha() and (
                entities := _cue_at(self._cues, window, cue.start())
            ):
                return entities
        return ()

    def _vetoes(self, word: str, window: str, position: int) -> bool:
        between = window[position + len(word) :]
        if not self.labelled:
            return _is_bare_thing(word) is not None and not any(mark in between for mark in ",.\n|")
        if between.startswith("_id"):
            return word not in _PEOPLE
        # In `sipariş verdim, numaram …` the number is the speaker's.
        return bool(_is_thing(word)) and "," not in between.partition("n")[0] and not _is_serial(window, position)


def _named_in(cues: Cues, phrase: str) -> set[str]:
    return {entity for word in _WORDS.finditer(phrase) for entity in _cue_at(cues, phrase, word.start())}


def _named_by_header(cues: Cues, header: str) -> Collection[str]:
    if header in ("vergi", "tax", "vat") or is_a_sum(header) or not cues.some.search(header):
        return ()
    return _named_in(cues, header)


def named_by_column(text: Text, start: int) -> Collection[str]:
    """The entities that the header above `start` names."""
    cell = text.tables.cell(start + text.base)
    if cell is None:
        return ()
    header, column = cell[0].header, cell[1]
    if column not in header.entities:
        header.entities[column] = _named_by_header(text.cues, header.names[column])
    return header.entities[column]


def is_telling(cues: Cues, header: str) -> bool:
    """Whether the name of a column says what its cells hold, or that they hold nothing personal."""
    letters = header.replace(" ", "")
    return bool(
        _named_by_header(cues, header) or _is_thing_column(letters) or columns.holds_names(header) or _is_role(letters)
    )


def _in_a_tracking_link(text: Text, start: int) -> bool:
    """In `…/takip?kod=…`, a number is the parcel's unless its key says whose it is."""
    if text.low[start - 1 : start] not in ("=", "/"):
        return False
    link = text.before(start, 300).rpartition(" ")[2].rpartition("\n")[2]
    key = _WORDS.findall(link[max(link.rfind(mark, 0, -1) for mark in "?&/") + 1 :])
    return "/" in link and _PEOPLE.isdisjoint(key) and bool(_TRACKS(link) or _is_a_link_key("_".join(key)))


def _is_serial(window: str, position: int) -> bool:
    """A passport's own number is often called its serial number."""
    return window.startswith("seri ", position) and "pasaport" in window[:position]


def _cue_at(cues: Cues, window: str, position: int) -> Collection[str]:
    cue = cues.named.match(window[position : position + 24].replace("_", " "))
    if cue is None:
        return ()
    earlier = "".join(_WORDS.findall(window[max(position - 16, 0) : position])[-1:])
    if (cue[0] == "kimlig" and _is_thing(earlier)) or (cue[0] == "kart" and earlier in _OTHER_CARDS):
        return ()
    # `VKN/TCKN`, `vergi kimlik no` and `kimlik kartı` hold two cues.
    return {found.lastgroup or "" for found in (cue, cues.named.match(earlier)) if found}


def _first_cue(text: Text, window: str, entity: str) -> re.Match[str] | None:
    for cue in text.cues.of[entity].finditer(window):
        if not window[cue.start() - 1 : cue.start()].isalpha():
            return cue
    return None


def mentioned(text: Text, start: int, entity: str) -> bool:
    """Whether the entity was named a while ago, in the header of the column, or in the question."""
    if _first_cue(text, columns.name(text, start), entity) or (
        text.answers(start) and _first_cue(text, text.question, entity)
    ):
        return True
    return _first_cue(text, text.words_before(start, _FAR).replace("_", " "), entity) is not None


def trailing(text: Text, after: str, entity: str) -> bool:
    """Whether the rest of the clause names the entity, as in `… vergi numaralı`, and no other value follows."""
    cue = _first_cue(text, after, entity)
    if cue is None or any(char.isdigit() for char in after[: cue.start()]) or ". " in after[: cue.start()]:
        return False
    return re.search(r"[0-9]{4}", after[cue.end() : cue.end() + 16]) is None


def named_next(text: Text, after: str, entity: str) -> bool:
    """Whether the very next word names the entity."""
    cue = _first_cue(text, after, entity)
    return cue is not None and not after[: cue.start()].strip(' *`"') and trailing(text, after, entity)


def is_amount(after: str) -> bool:
    return _UNIT.match(after) is not None


def counts_something(after: str) -> bool:
    """Whether what follows makes the number an amount, or the number of a thing."""
    return bool(_UNIT.match(after) or _TRAILING_THING.match(after))


def takes_a_case(after: str) -> bool:
    return _TAKES_A_CASE.match(after) is not None


def is_recipient(after: str) -> bool:
    """`kodu …'ye gönder`"""
    return after.startswith(("'ye", "'ya", "'e ", "'a ", " numarasina", " numarama"))


def offered(text: Text, start: int, after: str) -> bool:
    """Whether the value is handed over by itself, as the answer to a question is."""
    return not after.strip(' .*`"') and _OFFER.search(text.low, max(start - 16, 0), start) is not None


def about_things(window: str) -> bool:
    return _SOME_THING.search(window) is not None
