"""Postal addresses, from the neighbourhood or street to the district and province, as one span."""

import re

from recognizers_tr._numbers import spelling
from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.lexicon import COMMON, GIVEN, INSTITUTIONS, NOUNS, PLACES, PROVINCES, words
from recognizers_tr._scan.lookback import STREET_NAME_WORDS, earliest_start
from recognizers_tr._scan.text import SUFFIX, Text, Token, stem
from recognizers_tr.entities._entity import Entity
from recognizers_tr.entities.person import words as names
from recognizers_tr.finding import Match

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

_STREETS = frozenset(form for form, short in SHORT_FORMS.items() if short in ("mah", "cad", "sok", "blv")) - {"bul"}
_STREETS |= words("köyü mevkii mevki çıkmazı beldesi mezrası")
_SITES = words(
    "apt ap apartmanı apartman sitesi sit konutları evleri evler rezidans residence plaza han hanı işhanı yolu meydanı "
    "kampüsü kampusu yerleşkesi külliyesi osb bölgesi lojmanları blokları villaları karayolu yokuşu bul toki "
    "konakları lojmanı lojmanlar yurtları yurdu asfaltı yerleşimi etap kooperatifi işmerkezi"
)
_KINDS = _STREETS | _SITES
# These only continue an address.
_PARTS = words("merkezi üzeri ilçesi ili çarşısı pasajı binası tower towers kule kısım ada parsel küme semti site")
_PARTS |= words("yurt lojman hane park avm center km nolu numaralı")
_LABELS = words(
    "no numara numarası nu n kat k daire dai d da blok bl blk kapı iç dış pk posta kodu bina ofis villa zemin oda"
)
_CUES = words("adres adresim adresi adresimiz adresiniz address ikametgah ikamet")
_INFLECTED = frozenset(
    kind + ending
    for kind in words("mahallesi caddesi sokağı bulvarı köyü sitesi apartmanı")
    for ending in ("nde", "nda", "ndeki", "ndaki")
) | words("sokakta sokaktaki")
_DOORS = words("no")
# An address may also be written from the door outwards.
_INNERMOST = words("daire d kat oda no")
_UNIVERSITY = words("üniversitesi üniv rektörlüğü fakültesi")
_DISTRICT_WORDS = words("ilçesi ilçesinde ilçesine ilinin ilinde bağlı")
TRIGGERS = _KINDS | _INFLECTED | _CUES | _INNERMOST

_AFTER_A_NAME = names.LISTED | words("bey paşa hanım hatun efendi baba dede hoca ağa çelebi reis")
_NAMING = STREET_NAME_WORDS | words("atatürk pazar bey hanım örnek banka ana misafir vali kaymakam öğretmen avukat gel")
_NAMING |= words("öğrenci kız erkek personel")
_ORDINAL = re.compile(r"(?:bir|iki|uc|dord|bes|alti|yedi|sekiz|dokuz|on|yirmi|otuz|yuz)?[iu]?nc[iu]").fullmatch
_JOINS = re.compile(r"[ \n.,:/()*#;'>_-]{0,8}").fullmatch
_HOME = re.compile(r"adres|address|otur[uma]|ikamet|\bevi[mn]|\bev\b|tasin|yasiyor|teslim|gonder|kargo|kurye")
_NEXT_LABELS = ("tel", "telefon", "tc", "cep", "gsm")
_INFLECTED_LABEL = re.compile(rf"(?:numara|daire|kat)(?:{SUFFIX.pattern})").fullmatch
_PLACE_OPENINGS = frozenset(place[:3] for place in PLACES)
_POSTAL = re.compile(r"\b(?:mah|mh|cad|cd|sok|sk|apt|[0-9]{5})\b")
_NOT_A_DOOR = re.compile(
    r"tl|lira|dakika|dk|saat|gun|ay|yil|yildir|metre|m|kisi|adet|tane|kez|dukkan|yas[a-z]*|sayili|milyon|bin|arac"
).fullmatch
_BETWEEN_PARTS = (" ", ", ", "/", " / ", " - ", "'")
_INITIALS = re.compile(r"[A-Z]{1,4}U |[A-Z]{2,5} [A-Z][a-z]").match
_MOST_UNKNOWN, _MOST_DOORS, _MOST_TOKENS = 4, 7, 48


def shortened(parts: list[str]) -> list[str]:
    return [short for part in parts if (short := SHORT_FORMS.get(part, part))]


def normal(parts: list[str]) -> str:
    """Abbreviations agree, and `1/12` stays apart from `11/2`."""
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(shortened(parts)))


def door(parts: list[str]) -> tuple[str, str, str] | None:
    """The last word of the street's name, its kind and the door number: what every spelling of an address keeps."""
    short = shortened(parts)
    for index in range(len(short) - 2, 0, -1):
        if short[index] in ("cad", "sok", "blv") and short[index + 1].isdigit():
            return short[index - 1], short[index], short[index + 1]
    return None


def _town(word: str) -> str | None:
    """The place that the word names, with an ending or with the next field's label glued to it."""
    glued = (word.removesuffix(label) for label in _NEXT_LABELS)
    return stem(word, PLACES) or next((town for town in glued if town in PROVINCES), None)


def _is_door(token: Token) -> bool:
    return len(token.word) < 4 and token.word.isdigit()


class _Walk:
    """Reads an address to the right. Unknown words join it only once something certain follows them."""

    def __init__(self, text: Text, position: int) -> None:
        self.text = text
        self.end = position
        self.sites = self.doors = self.places = 0
        self._streets: set[str] = set()
        self.last = ""
        """What the last certain token was: `kind`, `label`, `number` or `place`."""
        self.finished = self.postcode = False
        self._unknown: list[Token] = []

    @property
    def streets(self) -> int:
        """Kinds, so that a list of neighbourhoods is no address."""
        return len(self._streets)

    def run(self) -> None:
        position = self.end
        for _ in range(_MOST_TOKENS):
            token = self.text.next(position)
            if token is None or not _JOINS(token.gap) or token.gap.count("\n") > 1:
                return
            if self._ends_before(token):
                return
            if token.gap == "'" and SUFFIX.fullmatch(token.word):
                # Only `… Mahallesi'nde … Sokak` goes on after an ending.
                if self.last != "kind" or self._unknown:
                    return
                position = token.end
                continue
            position = self.take(token)
            if not position or self.finished or self.doors > _MOST_DOORS:
                return

    def _ends_before(self, token: Token) -> bool:
        """Once the town has been named, a new sentence or line is something else."""
        if self._unknown and ". " in token.gap and len(self._unknown[-1].word) > 5:
            return True
        if ";" in token.gap and self.doors:
            return True
        if self.last != "place" or not self.places or not (self.doors or self.streets > 1):
            return False
        postcode = len(token.word) == 5 and token.word.isdigit()
        if "\n" in token.gap:
            return not (postcode or token.word in PLACES)
        return ". " in token.gap and not (postcode or token.word in PROVINCES)

    def take(self, token: Token) -> int:
        """Where to go on, or zero if the address cannot include the token."""
        word = token.word
        if word.isdigit() or (word[:6] in numerals.OPENINGS and (self.last == "label" or word != "bir")):
            if position := self._number(token):
                return position
            if word.isdigit():
                return 0
        if word in ("taksim", "bolu") and self.last == "number" and self._label(token):
            return token.end
        if word in _KINDS or word in _INFLECTED or (word in _PARTS and self.last):
            return self._kind(token)
        if (word in _LABELS or _INFLECTED_LABEL(word)) and self._label(token):
            return token.end
        if len(word) == 1 and self.last in ("number", "label") and not self._unknown and self._lettered(token):
            return self._accept(token.end, "number")
        if word[:3] in _PLACE_OPENINGS and (place := _town(word)) and self._place(token, place):
            return token.end
        return self._doubt(token)

    def _accept(self, end: int, kind: str) -> int:
        self.end, self.last = end, kind
        self._unknown.clear()
        return end

    def _doubt(self, token: Token) -> int:
        if self._unknown and ("\n" in token.gap or ":" in token.gap):
            return 0
        ordinary = token.word in COMMON and token.word not in _NAMING and not self.text.capital(token)
        if ordinary or len(self._unknown) >= _MOST_UNKNOWN + 3 * self.text.capital(token):
            return 0
        self._unknown.append(token)
        return token.end

    def _kind(self, token: Token) -> int:
        if self.last == "kind" and not self._unknown and "," in token.gap and token.word in _STREETS:
            return 0  # A list of such words, with no names between them.
        if token.word in _STREETS or (token.word in _INFLECTED and token.word[:2] not in ("si", "ap")):
            self._streets.add(SHORT_FORMS.get(token.word, token.word)[:3])
        elif token.word not in _PARTS:
            self.sites += 1
        self._accept(token.end, "kind")
        return token.end

    def _label(self, token: Token) -> bool:
        """`no`, `kat` and the like need a number on one side."""
        following = self.text.next(token.end)
        if len(self._unknown) > 2 and not self.text.capital(self._unknown[0]):
            return False
        if following and _JOINS(following.gap):
            word = following.word
            numbered = (word.isdigit() and len(word) < 6) or word in numerals.VALUES
            if numbered or word in _LABELS or (len(word) == 1 and token.word.startswith("bl")):
                self._unknown.clear()
                self.last = "label"
                return True
        after_number = self.last == "number" and not self._unknown and token.gap in (" ", ". ", ".")
        if len(token.word) > 2 and (after_number or token.word == "blok" or self.last == "label" or self._ordinal()):
            self.doors += 1
            self._accept(token.start + len(stem(token.word, _LABELS) or ""), "number")
            return True
        return False

    def _ordinal(self) -> bool:
        return bool(self._unknown and _ORDINAL(self._unknown[-1].word))

    def _lettered(self, token: Token) -> bool:
        return token.gap in ("", "/", "-") or self.last == "label" or (self.text.capital(token) and token.gap == " ")

    def _number(self, token: Token) -> int:
        spoken = numerals.spoken(self.text, token)
        digits, end = (spoken[-1].digits, spoken[-1].end) if spoken else (token.word, token.end)
        if not digits.isdigit() or len(digits) > 5 or (len(digits) == 4 and digits[0] == "0"):
            return 0
        following = self.text.next(end)
        word = following.word if following and _JOINS(following.gap) else ""
        if self.last == "label" and not self._unknown:
            self.doors += 1
            return self._accept(end, "number")
        if word == "km" and not self.sites:
            return 0
        if word in _KINDS or word in _PARTS or word in ("kat", "blok", "numara", "nolu") or _ORDINAL(word):
            return self._accept(end, "number")
        if len(digits) == 5 and "01" <= digits[:2] <= "81" and not _NOT_A_DOOR(word):
            self.postcode = self._named_unknowns()
            return self._accept(end, "place") if self.postcode else 0
        if self.last == "number" and token.gap in ("/", "-", " / ", "") and not self._unknown:
            return self._accept(end, "number")
        if word in STREET_NAME_WORDS or self._unknown or self.last != "kind":
            return self._doubt(token) and end
        # A time, a price or a telephone number is no door.
        if _NOT_A_DOOR(word) or (following and word.isdigit() and len(word) < 5 and following.gap in " .:,"):
            return 0
        if following and following.gap == " " and word and not self._may_follow_a_door(following):
            return 0
        self.doors += 1
        return self._accept(end, "number")

    def _may_follow_a_door(self, token: Token) -> bool:
        """With no `no` before it, a number may count something: `Lale Sokak 3 gündür karanlık`."""
        word = token.word
        if len(word) < 3 or word.isdigit() or word in COMMON or word in _LABELS or self.text.capital(token):
            return True
        return (
            word.startswith(("adres", "numara", "taksim", "bolu")) or stem(word, PLACES) is not None or self.streets > 1
        )

    def _named_unknowns(self) -> bool:
        """Whether the unknown words can be a quarter's name, standing before its district."""
        unknown = self._unknown
        if all(_is_door(token) or (self.text.capital(token) and token.word not in COMMON) for token in unknown):
            return True
        return len(unknown) == 1 and self.doors > 0 and unknown[0].word not in COMMON

    def _place(self, token: Token, place: str) -> bool:
        if not self._named_unknowns() or (self.last == "place" and token.gap == ". "):
            return False
        if self.places > 1 and token.gap == " " and place not in PROVINCES and not self.text.capital(token):
            return False
        following = self.text.next(token.end)
        if following and (following.word in _KINDS or following.word in _INFLECTED):
            return False
        self.places += 1
        # `Lojmanlar A/6 Merkez`: a number between a name and its town.
        self.doors += bool(self._unknown) and _is_door(self._unknown[-1]) and self._unknown[-1].gap == "/"
        self._accept(token.start + len(place), "place")
        self.finished = place != token.word
        if place in PROVINCES and following and following.gap in ("/", " / ") and self.text.capital(following):
            self._accept(following.end, "place")
        return True


def _name_start(text: Text, kind: Token, floor: int) -> int | None:
    """Where the name before `Mahallesi` or `Sokak` begins."""
    token = text.previous(kind.start, floor)
    if token is None or token.gap.strip("*") not in (" ", "", ". ", ".", "  ", "-", "_"):
        return None
    if token.word in COMMON and token.word not in _NAMING and (not text.capital(token) or text.opens_sentence(token)):
        return None
    if token.word.isdigit() and kind.word == "etap":
        token = text.previous(token.start, floor) or token
    if kind.word in _DOORS and (names.everyday(token.word) or token.word.isdigit()):
        return None
    if token.word.startswith("adres"):
        return None
    lower = not text.capital(token)
    for _ in range(8):
        earlier = text.previous(token.start, floor)
        if earlier is None or not _belongs(text, earlier, token, lower):
            break
        token = earlier
    return token.start


def _widened(text: Text, start: int, floor: int) -> int:
    """Takes in a town or a university that stands before the street: `Bursa'nın Gemlik ilçesinde, Kumla Mah. …`."""
    position, unknown, campus = start, 0, False
    while unknown < 3 and (token := text.previous(position, floor)) and token.gap in _BETWEEN_PARTS:
        word, position = token.word, token.start
        if text.before(position, 1) == "'" or word in _DISTRICT_WORDS:
            continue
        campus = campus or word in _UNIVERSITY
        named = text.capital(token) and word not in COMMON and word not in _CUES
        if word in PLACES or word in _UNIVERSITY or (campus and named and token.gap == " "):
            start, unknown = position, 0
        elif named and word not in GIVEN:
            unknown += 1
            if token.end + 1 == start and _INITIALS(text.cased, position):
                start = position  # `ODTÜ Kampüsü`, `İMES Sanayi Sitesi`
        else:
            break
    return start


def _belongs(text: Text, earlier: Token, later: Token, lower: bool) -> bool:
    word = earlier.word
    if word in PLACES and earlier.gap in (", ", " / ", " - "):
        return True
    if earlier.gap not in (" ", ". ", ".", "/", "-") or word in _CUES or text.before(earlier.start, 1) == "'":
        return False
    if word.isdigit():
        return len(word) < 5 and (later.word in STREET_NAME_WORDS or earlier.gap == "/")
    if word in STREET_NAME_WORDS or word in PLACES or (word in numerals.VALUES and word != "bir"):
        return True
    if later.word in _UNIVERSITY and word not in COMMON:
        return True
    if "." in earlier.gap and len(word) > 3:
        return False
    if word in COMMON or word in NOUNS or (word in INSTITUTIONS and word[-1] in "iu"):
        return False
    if word in names.LISTED:
        return lower or text.capital(earlier)
    if text.opens_sentence(earlier) or text.shouted(earlier):
        # The capital says nothing, so the word counts only as the first name of the person that is commemorated.
        return text.capital(earlier) and not names.may_be_inflected(word) and later.word in _AFTER_A_NAME
    return text.capital(earlier)


def match(text: Text, token: Token) -> Match | None:
    """An address that `token` announces, or in which it is the first telling word."""
    if token.word in _CUES:
        return _announced(text, token)
    if token.word in _INNERMOST:
        return _from_a_door(text, token)
    floor = earliest_start(text, token.start)
    start = _name_start(text, token, floor)
    if start is None:
        return None
    walk = _Walk(text, token.start)
    walk.run()
    complete = _complete(walk, start)
    if not (complete or walk.doors):
        return None
    wider = _widened(text, start, floor)
    return Match(wider, walk.end, "ADDRESS") if complete or wider < start else None


def _from_a_door(text: Text, label: Token) -> Match | None:
    if text.word_before(label.start) in _INNERMOST:
        return None  # The walk from that label has been here.
    number = text.next(label.end)
    if number is None or not (number.word[:6] in numerals.OPENINGS or (number.word.isdigit() and len(number.word) < 5)):
        return None
    walk = _Walk(text, label.start)
    walk.run()
    if not walk.doors:
        return None
    if (walk.streets or walk.sites) and (walk.places or walk.doors > 1):
        return Match(label.start, walk.end, "ADDRESS")
    # With no street word, only `Bahçelievler No:5 Daire:2 Çankaya` will do.
    enough = label.word in _DOORS and walk.places and walk.doors + walk.places > 2
    start = _name_start(text, label, earliest_start(text, label.start)) if enough else None
    return None if start is None else Match(start, walk.end, "ADDRESS")


def _announced(text: Text, cue: Token) -> Match | None:
    first = text.next(cue.end)
    if first is None or (first.word in COMMON and first.word not in _NAMING) or "." in first.gap:
        return None
    if not text.capital(first) and names.everyday(first.word) and first.word not in _NAMING:
        return None
    walk = _Walk(text, first.start)
    walk.run()
    enough = (walk.doors and (walk.places or walk.streets)) or (walk.streets and walk.streets + walk.places > 1)
    enough = enough or (walk.places > 1 and (walk.postcode or walk.sites))
    return Match(first.start, walk.end, "ADDRESS") if enough else None


def _complete(walk: _Walk, start: int) -> bool:
    """A street alone is a place that anyone may ask about. An address points to a door, or is someone's home."""
    if walk.doors and (walk.streets or walk.places or walk.doors > 1 or walk.sites > 1):
        return True
    parts = walk.streets + walk.sites + min(walk.places, 2)
    if parts < 2 and not walk.doors:
        return False
    written = walk.text.low[start : walk.end]
    inflected = walk.text.after(walk.end, 1) == "'" or walk.finished
    if parts > 2 and ("/" in written or walk.streets > inflected):
        return True
    if _POSTAL.search(written) and not (inflected and parts == 2):
        return True
    around = walk.text.before(start, 48) + " " + walk.text.after(walk.end, 32)
    return bool(walk.streets or walk.doors) and _HOME.search(around) is not None


ENTITY = Entity(
    name="ADDRESS",
    presidio_name="LOCATION",
    label="Adres",
    normalise=lambda folded: normal(spelling.parts(folded)),
    triggers=TRIGGERS,
    match=match,
)
