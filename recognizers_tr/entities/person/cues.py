"""What the words around a name say about it."""

import re

from recognizers_tr._numbers import columns
from recognizers_tr._scan.lexicon import words
from recognizers_tr._scan.text import Text, Token

# What stands before a name. From LOOSE up, it makes the name personal. Not an Enum, whose members are slow to reach.
NONE = 0
PUBLIC = 1
"""A ruler's or an artist's title."""
LOOSE = 2
"""A greeting or `… adı`, which a product or a firm could follow too."""
ROLE = 3
"""`müşteriniz`, or a sign-off."""
OWN = 4
"""`ben`, `annem` or a field such as `Alıcı:`. The name is a private person's even if it is a famous one."""
CERTAIN = 5
"""`adım`, `Sayın`, `Ad Soyad:`. Whatever follows is a name."""


def _with_endings(stems: frozenset[str], *endings: str) -> frozenset[str]:
    """Folded, the four harmonies of an ending are two."""
    forms = {form for ending in endings for form in (ending, ending.replace("i", "u"))}
    return frozenset(
        stem + (form if stem[-1] not in "aeiu" else _after_vowel(form)) for stem in stems for form in forms
    )


def _after_vowel(ending: str) -> str:
    return "s" + ending if len(ending) == 1 else ending[1:]


TITLES = words("sayın sn bay bayan dr av dt uzm doç prof ecz op müh mr mrs ms dear")
_NAME = words("ad adı isim ismi name")
_FULL_NAME = _with_endings(words("soyad soyism adsoyad"), "i", "im", "iniz") | words(
    "soyad soyisim adsoyad isimsoyisim adısoyadı ismim isminiz adınız surname fullname firstname lastname "
    "customername müşteriadı saygılarımla saygılarımızla sevgilerimle"
)
_ROLES = words(
    "müşteri alıcı gönderen gönderici hasta yolcu öğrenci personel çalışan yetkili sahibi sigortalı abone üye aday "
    "veli başvuran davacı davalı borçlu alacaklı kiracı kefil tanık sanık mağdur müşteki vekil sürücü şoför kurye "
    "imza temsilci sorumlu misafir katılımcı hazırlayan onaylayan kimden kime kişi ilgili lehtar müvekkil teslimalan "
    "danışman yönetici doktor hekim avukat muhatap tercüman teknisyen stajyer hemşire öğretmen mühendis eksper "
    "mirasçı malik refakatçi şüpheli müdür uzman asistan merhum rahmetli customer recipient sender patient holder "
    "owner contact employee passenger driver student applicant guest member client buyer payer payee beneficiary "
    "receiver tenant assignee"
)
_KIN = words(
    "anne baba eş oğl kız kardeş abi ağabey abla amca dayı teyze hala dede nine anneanne babaanne kuzen yeğen torun "
    "arkadaş komşu koca karı nişanlı sevgili ortağ patron valide kayınvalide kayınpeder sahib gelin damad enişte "
    "yenge"
)
_MINE = _with_endings(_KIN | _ROLES, "im", "imiz") | words("ben bendeniz")
_THEIRS = _with_endings(_KIN | _ROLES, "i", "iniz") - words("velisi halası karısı esi") | _ROLES | words("eşi velisi")
_OWNERS = (
    _MINE | _THEIRS | _KIN | _with_endings(_KIN | _ROLES, "imin") | words("müşterinin full first last given family my")
)
# Keys such as `cardHolderName` and `musteriAdi`, which fold to one word.
_HOLDERS = words("accountholder cardholder policyholder hesapsahibi kartsahibi araçsahibi teslimalan ilgilikişi")
_KEY_OWNERS = _ROLES | _HOLDERS | words("anne baba eş given family middle maiden legal person mother father spouse")
_KEY_ENDINGS = words("name fullname firstname lastname surname ad adı soyad soyadı adsoyad adısoyadı isim ismi")
_FULL_NAME |= {owner + ending for owner in _KEY_OWNERS for ending in _KEY_ENDINGS} | words("namesurname kızlıksoyadı")
_THEIRS |= _HOLDERS
_NAME |= words("displayname")
_COLUMNS = _FULL_NAME | _THEIRS | words("ad adı isim")
# Beside these keys, a `name` is a product's or a function's.
_THING_KEYS = re.compile(r'"(?:price|fiyat|brand|marka|sku|sto(?:c?k)|version|arguments|parameters|quantity|adet)"')
_GREETINGS = words("merhaba merhabalar selam sevgili değerli günaydın geldiniz geldin teşekkürler hello hi")
_BEFORE_ADIM = words("benim günler akşamlar ve ii eee şey evet alo")
_STEPS = words("adım ilk son bir sonraki birinci ikinci üçüncü önemli büyük")
_SIGN_OFFS = words("saygılar sevgiler selamlar teşekkürler ederim ederiz çalışmalar günler dilerim regards")
_PUBLIC_TITLES = words(
    "hz hazreti sultan padişah padişahı şehzade kral imparator cumhurbaşkanı başbakan şair yazar romancı ressam "
    "besteci şarkıcı filozof ii iii iv"
)
_ANY = TITLES | _NAME | _FULL_NAME | _MINE | _THEIRS | _GREETINGS | _SIGN_OFFS | _PUBLIC_TITLES | {"adim", "alan", "is"}

HONORIFICS = words(
    "bey beye beyi beyin beyle beyden beydi beyefendi hanım hanıma hanımı hanımın hanımla hanımdan hanımdı hanımefendi"
)
FAMILIAR = words("abi abla amca teyze dayı hoca hocam usta öğretmen yenge")
NAMING = words("adlı isimli adına adında isminde adındaki")
OPENERS = TITLES | _NAME | _FULL_NAME | _MINE | words("adım alıcı gönderen sahibi")
"""Words after which even a lone or lower-case unknown word may be a name."""

_ASKS_FOR_A_NAME = re.compile(r"\b(?:soy ?)?(?:adiniz|isminiz)|\bad soyad").search
_FIELD = re.compile(r"(?:[:=|>]| -) *\n? *").fullmatch
_MARKS = str.maketrans("", "", "*_`\"'")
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


def before(text: Text, start: int) -> int:
    """The cue that ends where a name would begin."""
    if text.shape[start - 2 : start] != "a " and (header := columns.header(text, start)) in _COLUMNS:
        # Settings and products have an `ad` too, but no `soyad`.
        return OWN if header in _FULL_NAME or "soyad" in text.before(start, 500) else ROLE
    if asked(text, start):
        return CERTAIN
    last = text.previous(start) if text.word_before(start) in _ANY else None
    if last is None or last.word not in _ANY:
        return NONE
    word, gap = last.word, last.gap.translate(_MARKS)
    field = _FIELD(gap.lstrip(" ") if gap.strip() != "-" else gap) is not None
    if word in TITLES or word in _PUBLIC_TITLES:
        return NONE if gap not in (" ", ".", ". ") else CERTAIN if word in TITLES else PUBLIC
    if word in _FULL_NAME:
        return CERTAIN if field or gap in (" ", ", ") or (word.endswith(("la", "le")) and "\n" in gap) else NONE
    if word in _SIGN_OFFS and "\n" in gap:
        return ROLE
    return _labelled(text, last, field) if field or gap in (" ", ", ") else NONE


def asked(text: Text, start: int) -> bool:
    """Whether the reply to a question for a name begins here."""
    return text.answers(start) and not text.before(start, start).strip() and bool(_ASKS_FOR_A_NAME(text.question))


def _labelled(text: Text, label: Token, field: bool) -> int:
    word = label.word
    if word in _MINE or word in _THEIRS:
        return OWN if field or word in _MINE else ROLE
    if word in _GREETINGS:
        return LOOSE
    token = text.previous(label.start)
    earlier = token.word if token and token.gap in (" ", "_") else ""
    if word == "adim":
        # It is also a step: `ilk adım`, `adım adım`.
        introduces = not earlier or earlier in _GREETINGS or earlier in _BEFORE_ADIM
        named = text.shape[label.end - 1 : label.end + 3] == "a Aa" and earlier not in _STEPS
        return CERTAIN if introduces or named else LOOSE
    if word in _NAME:
        if '"' in label.gap and earlier not in _OWNERS and _THING_KEYS.search(text.after(label.end, 64)):
            return NONE
        return CERTAIN if earlier in _OWNERS else OWN if field and not earlier else LOOSE
    return OWN if (earlier, word) in (("teslim", "alan"), ("name", "is")) else NONE


def public(after: str) -> bool:
    """Whether an artist's or a thinker's works follow the name."""
    return _WORKS.match(after) is not None


def asked_about(after: str) -> bool:
    """Whether the name is looked up, as in an encyclopaedia."""
    return _ASKED_ABOUT.match(after) is not None


def personal(after: str) -> bool:
    """Whether what follows treats the name as a customer's."""
    return _BELONGINGS.match(after) is not None
