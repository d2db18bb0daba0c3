"""What the words around a name say about it."""

import re

from recognizers_tr.lexicon import words
from recognizers_tr.text import Text, Token

NONE, WEAK, STRONG = 0, 1, 2
"""After a weak cue a name is likely and is personal. After a strong one, whatever follows is a name."""

_MARKS = r"[ *_`\"']*"
_FIELD = rf"{_MARKS}(?:[:=|>]| -){_MARKS}\n?{_MARKS}"
_NAME_FIELDS = (
    r"ad[i]?[ _/-]*(?:ve )?soyad[i]?[a-z]{0,3}|isim[ _/-]*(?:ve )?soy ?(?:isim|ismi|ad)[a-z]{0,3}|soy ?(?:ad|isim|ism)[a-z]{0,4}"
    r"|(?:full|first|last|given|family|sur|customer|holder|contact|patient)[ _]?name"
    r"|(?:musteri|anne|baba|hasta|alici|yolcu|ogrenci|personel|calisan|kisi|yetkili|uye|es|sahibi)(?:n?[iu]n)?[ _]?(?:adi?|ismi)"
)
_ROLES = (
    r"musteri|alici|gonder[ei][nc]i?|hasta|yolcu|ogrenci|personel|calisan|yetkili|sahibi|sigortali|abone|uye|aday|veli"
    r"|basvuran|davaci|davali|borclu|alacakli|kiraci|kefil|tanik|sanik|magdur|musteki|vekili?|surucu|sofor|kurye|imza"
    r"|temsilci|sorumlu|misafir|katilimci|hazirlayan|onaylayan|kimden|kime|kisi|ilgili|lehtar|muvekkil|teslim alan"
    r"|danisman|yonetici|doktor|hekim|avukat|muhatap|customer|from|to|cc"
)
_KIN = (
    r"(?:anne|baba|es|ogl|kiz|kardes|abi|abla|amca|dayi|teyze|hala|dede|nine|kuzen|yegen|torun|arkadas|komsu|koca|kari"
    r"|nisanli|sevgili|ortag|patron|mudur|avukat|doktor|kiraci|muvekkil|musteri|hasta|ogrenci|calisan|personel|uye"
    r"|valide|peder|sahib|temsilci|danisman|yonetici|sigortali|abone)(?:[iu]?m(?:[iu]z)?|[iu]?n[iu]z|s?[iu])"
)
_TITLES = r"sayin|sn|bay|bayan|dr|av|dt|uzm|doc|prof|ecz|op|muh|ogr|mr|mrs|ms|dear"
_SIGN_OFFS = r"saygilar[a-z]*|sevgiler[a-z]*|selamlar|tesekkurler|tesekkur ederim|calismalar|gunler|ederim|regards"
_STRONG = re.compile(
    rf"(?<![a-z])(?:(?:{_NAME_FIELDS})(?:{_FIELD}|,? )|(?:ismim|benim adim|name is)(?: de| da| ise)?[:,]? "
    rf"|(?:{_TITLES})(?:\. ?| )|(?:saygilarim[a-z]*|sevgilerim[a-z]*)[,.]?{_MARKS}[ \n]+){_MARKS}\Z"
)
_WEAK = re.compile(
    rf"(?<![a-z])(?:(?:ad|adi|isim|ismi|name|{_ROLES})(?:{_FIELD}| )|(?:{_KIN}|ben|bendeniz|adim|merhum|rahmetli)[:,]? "
    rf"|(?:merhaba|selam|sevgili|degerli|gunaydin|hos ?geldin[a-z]*|tesekkurler),? "
    rf"|(?:{_SIGN_OFFS})[,.!]?{_MARKS}\n+){_MARKS}\Z"
)
_OWN_FIELD = re.compile(rf"(?:(?:^|[\n{{,|;*\"-]) ?(?:ad|adi|isim|ismi)|\b(?:{_ROLES})){_FIELD}\Z")
# `adım` is also a step.
_MY_NAME = re.compile(r"(?:^|[\n.,!:\"] ?|(?:merhaba[a-z]*|selam[a-z]*|gunler|aksamlar|evet|ve|ya) )adim:? \Z")
_INTRODUCTION = re.compile(rf"\b(?:ben|adim|ismim|{_NAME_FIELDS}|{_KIN}(?<![^m][iu]))(?:{_FIELD}|,? ){_MARKS}\Z")
_ANY_NAME = re.compile(
    rf"(?:adi?|isim|ismi|name|merhaba|selam|gunaydin|degerli|tesekkurler|[^m][iu])(?:{_FIELD}|,? )\Z"
)
_PUBLIC_BEFORE = re.compile(
    r"\b(?:hz|hazreti|sultan|padisahi?|sehzade|kral|imparator|cumhurbaskani|basbakan|sair|yazar|romanci|ressam|besteci"
    r"|sarkici|filozof|[iv]{1,3}(?=\.))\.? \Z"
)
_PUBLIC_AFTER = re.compile(
    r"(?:'[a-z]+)? (?:(?:hangi|en iyi|en unlu|son|ilk) )?(?:roman|siir|sarki|film|album|eser|oyku|tablo|konser|beste)"
    r"(?:s?[iu]|l[ae]r)"
)
_PERSONAL_AFTER = re.compile(
    rf"(?:'[a-z]+)?[ *\"]*,? ?(?:adina|adli (?:{_ROLES}|kullanici)|isimli (?:{_ROLES}|kullanici)|ben\b|olarak kayit"
    r"|(?:adl[iu] |isimli )?(?:tc\b|t\.c|kimli[kg]|telefon|cep\b|adres|hesa[bp]|iban|borc|maas|siparis|randevu|kayd"
    r"|fatura|e-?posta|mail|numara|dosya|police|basvuru|tahlil|recete|bakiye|kart|kargo|sifre|abonel|uyeli))"
)

HONORIFICS = words(
    "bey beye beyi beyin beyle beyden beydi beyefendi hanım hanıma hanımı hanımın hanımla hanımdan hanımdı hanımefendi hn"
)
FAMILIAR = words("abi abla amca teyze dayı hoca hocam usta öğretmen yenge")
NAMING = words("adlı isimli adına adında isminde adındaki")
OPENERS = words(
    "adım ismim soyadım soyismim soyad soyadı soyisim soyismi ad adı isim ismi name surname adsoyad fullname firstname "
    "lastname sayın sn ben saygılarımla alıcı gönderen sahibi"
)
"""Words after which even an unknown word in lower case may be a name."""


def before(window: str) -> int:
    """How strongly the text that ends where a name would begin announces one."""
    if _STRONG.search(window) or _MY_NAME.search(window):
        return STRONG
    return WEAK if _WEAK.search(window) else NONE


def fills_a_field(window: str) -> bool:
    """Whether a label such as `Alıcı:` ends the text. `Ürün adı:` is no such label."""
    return _OWN_FIELD.search(window) is not None


def public(window: str, after: str) -> bool:
    """Whether the name is a ruler's or an artist's, by its title or by the works that follow it."""
    return bool(_PUBLIC_BEFORE.search(window) or _PUBLIC_AFTER.match(after))


def personal(after: str) -> bool:
    """Whether what follows treats the name as a customer's."""
    return _PERSONAL_AFTER.match(after) is not None


def introduces(window: str) -> bool:
    """Whether the name is given as the speaker's, a relative's or a customer's."""
    return bool(_INTRODUCTION.search(window)) or fills_a_field(window)


def may_label_a_thing(window: str) -> bool:
    """Whether the cue is one that a product or a firm could follow too."""
    return _ANY_NAME.search(window) is not None and not fills_a_field(window)


def labels_a_value(text: Text, token: Token) -> bool:
    """Whether the word begins the next field of a form, as `Kart` does in `Ali Kaya Kart No: …`."""
    return text.after(token.end, 4).startswith((":", " no", " num"))
