"""What the words around a name, the header above it and the bot's question say about it."""

import re

from recognizers_tr._numbers import columns
from recognizers_tr._scan.text import Text
from recognizers_tr._scan.vocabulary import CUE, VOCABULARY

# The `CUE` values of a word's kind. `training/names/cue_words.py` has their words.
TITLE = "T"  # Sayın, Dr.
FULL_NAME = "F"  # Soyadı, cardHolderName
NAME = "N"  # ad, name: a product has one too
MY_NAME = "A"  # adım, which is also a step
MINE = "M"  # ben, annem
ROLE = "R"  # alıcı, müşteriniz
GREETING = "H"
SIGN_OFF = "O"
PUBLIC_TITLE = "P"  # Hz., şair
HONORIFIC = "B"  # Bey, Hanım
FAMILIAR = "U"  # abla, usta
NAMING = "D"  # adlı, adına
PARTICLE = "Y"  # van, bin
STREET = "W"
INSTITUTION = "I"  # Lisesi, Holding
THING = "E"  # ürün, marka
PRODUCT = "X"  # Paketi, Krem
DISEASE = "Z"  # sendromu
COMMON = "C"

ANNOUNCING = TITLE + FULL_NAME + NAME + MY_NAME + MINE + ROLE

_asks_for_a_name = re.compile(
    r"(?:\b([a-z]+) )?\b(?:soy ?)?(?:ad|isim|ism)(?:i|in|ini|iniz|inizi|inizla|inizle|leri|lari|lerini|larini)?\b"
    r"|\bhitap|\b(?:your|full|first|last) (?:sur)?name"
).search
_THINGS = tuple(
    "urun ilac sirket firma marka model kampanya paket tarife kullanici dosya sube magaza otel banka okul bolum "
    "poliklinik hastane mahalle sokak sokag cadde sehir sehr uygulama cihaz yeme kitab film".split()
)
_asks_who = re.compile(
    r"\bkim(?:e|i|in|inle|den|dir|siniz)?\b|\bwho\b|\bhangi (?:doktor|hekim|avukat|temsilci|danisman)"
).search
_WORKS = re.compile(
    r"(?:'[a-z]+)? (?:(?:hangi|en iyi|en unlu|son|ilk) )?(?:roman|siir|sarki|film|album|eser|oyku|tablo|konser|beste)"
    r"(?:s?[iu]|l[ae]r)"
    r"|(?:'[a-z]+)? (?:felsefe|teori|kuram|edebi |hangi (?:akim|yuzyil|takim|donem|savas)|neyi (?:icat|kesf|bul)"
    r"|ne zaman (?:yasa|tahta)|biyografi)"
)
_ASKED_ABOUT = re.compile(r" (?:kimdir|kimdi|nereli|ne zaman (?:dog|ol))")
_BELONGINGS = re.compile(
    r"(?:'[a-z]+)?[ *\"]*,? ?(?:adina"
    r"|(?:adli|isimli) (?:musteri|kullanici|kisi|hasta|uye|abone|calisan|personel|ogrenci)"
    r"|ben\b|olarak kayit|tc\b|t\.c|kimli[kg]|telefon|cep\b|adres|hesa[bp]|iban|borc|maas|siparis|randevu|kayd|fatura"
    r"|e-?posta|mail|numara|dosya|police|basvuru|tahlil|recete|bakiye|kart|kargo|sifre|abonel|uyeli)"
)


def asked(text: Text, start: int) -> str:
    """`q` if what stands here may reply to a question for a name, `w` if to one for who, and else nothing."""
    if not text.answers(start):
        return ""
    if found := _asks_for_a_name(text.question):
        return "" if (found[1] or "").startswith(_THINGS) else "q"
    return "w" if _asks_who(text.question) else ""


def of_column(header: str) -> str:
    """The cue that a column's name is, or nothing."""
    kind = VOCABULARY.kinds.get(header.replace(" ", ""), "-----")
    return kind[CUE] if kind[CUE] in ANNOUNCING else ""


def expected(text: Text, start: int) -> str:
    """The cue of a question or of a table's header, which is not in the words before `start`."""
    header = columns.header(text, start) if text.tables.rows else None
    return (header and of_column(header)) or (text.question and asked(text, start))


def public(after: str) -> bool:
    """Whether an artist's or a thinker's works follow the name."""
    return _WORKS.match(after) is not None


def asked_about(after: str) -> bool:
    """Whether the name is looked up, as in an encyclopaedia."""
    return _ASKED_ABOUT.match(after) is not None


def personal(after: str) -> bool:
    """Whether what follows treats the name as a customer's."""
    return _BELONGINGS.match(after) is not None
