"""Whether a sentence speaks of a person, and says of them what a term means."""

import re

from recognizers_tr._special.terms import Mention

_RELATIVES = (
    r"(?:anne|baba|anneanne|babaanne|dede|nine|abi|agabey|abla|teyze|hala|amca|dayi|yenge|eniste|koca|kari|kaynana"
    r"|kayinvalide|nisanli|sevgili|komsu|kiraci|hasta|musteri|ogrenci|aile|yavru|baci|anam?)(?:l[ae]r[iu])?m"
    r"|(?:es|ogl|kiz|kardes|cocug|cocuklar|bebeg|torun|yegen|kuzen|gelin|damad|arkadas|kayinpeder|kayinbirader|partner"
    r"|yakin|calisan|personel|hanim|patron|ortag|ikizler|eleman|danisan|muvekkil|kardesler|baldiz|ebeveynler)[iu]m"
)
_CASE = r"(?:[iu]z)?(?:[iu]n(?:ki)?|[aeiu]|d[ae]|l[ae]r?)?"
KIN = re.compile(
    rf" (?:(?:{_RELATIVES}){_CASE}|(?:anne|baba|es|ogl|kiz|cocug|bebeg)[iu]?n[iu]z[a-z]{{0,2}}|bebek|cocuk|hasta)\b"
)
_PERSON = re.compile(
    rf" (?:(?:{_RELATIVES}){_CASE}|ben(?:de|im)?|bana|hakkimda|biz(?:de)?|kendi(?:m|mde|si|sinde|sine)|ailecek|sizde"
    r"|(?:anne|baba|abi|abla|koca|kari)s[iu](?:n[iu]n|nd[ae])?|(?:es|ogl|kiz|kardes|cocug)[iu](?:n[iu]n|nd[ae]"
    r"|n[iu]z[a-z]{0,2})?"
    r"|(?:hasta|musteri|sigortali|calisan|personel|yolcu|misafir|basvuran|aday|ogrenci)(?! hizmet| temsil| hak| kabul"
    r"| yakin)(?:n?[iu]n|d[ae]|y[ae])?"
    r"|cocu(?:kta|gun)|bey(?:in|e|de)?(?<!beyin)|hanim(?:in|a|da)?)\b(?! icin| gibi| adina)"
)
_is_a_relative = re.compile(
    rf"(?: olan| geciren| yasayan| goren| bir| yasli| [0-9]+ yasindaki)*+(?! (?:bebek|cocuk|hasta)\b){KIN.pattern}"
).match
_FIRST = r"(?:[dt][iu][mk]|yo(?:ru[mz]|m|z)|m[iu]s[iu][mz]|c[ae]g?[iu]?[mz]|[dt][iu]g[iu]m[a-z]*|kt[ae]yi[mz]|m[ae]m)"
VERB = rf"([a-z]*(?:{_FIRST}|[dt][iu]r?|yor?|m[iu]s|c[ae]k|[dt][iu]g[iu][a-z]*|kt[ae]|l[ae]r))\b"
"""A pattern for a verb's ending, as a group."""
is_my_verb = re.compile(rf"(?!.*(?:c[ae]kt[iu]|s[ae][mk]\Z|s[ae]yd))[a-z]*{_FIRST}").fullmatch
is_a_verb = re.compile(
    r"(?!.*c[ae]kt[iu])[a-z]*(?:[dt][iu]|yor?|m[iu]s|[ae]c[ae]k|[dt][iu]g[iu][a-z]*"
    r"|m[ae]kt[ae])(?:l[ae]r)?(?:[dt][iu]r?)?"
).fullmatch
# The term only says which thing is meant, or is what the sentence asks about.
names_a_thing = re.compile(
    r" (?:nedir|ne demek|nasil|neden(?!iyle)|hakkinda|konu|ile ilgili|belirtileri|misin|mi\b|mu\b|degil mi|gibi|et[tm]"
    r"|ed[ie]"
    r"|tarama|test[il]|asi(?:s|l|\b)|alet|cihaz|olcer|olcum|merkez|poliklini|klini|bolum|uzman|doktoru\b|servis|paket"
    r"|fiyat|ucret"
    r"|sigorta|teminat|kapsa|dernek|derneg|vakf|hafta(?:si|\Z)|gunu|farkindalik|kitab|kitap|film|dizi|urun|pantolon"
    r"|elbise|tayt"
    r"|yastig|giyim|kiyafet|pijama|otopark|ramp|asansor|tuvalet|oda(?:s|l)|arac|bakim|mutfag|yemek|yemeg|tavug|kahve"
    r"|sabun"
    r"|peynir|boreg|muzi|kultur|mezarli|mahalle|kilise|tarih|dili\b|bayram|lira|hava|telekom|mali\b|bayrag|durag|yolu"
    r"|kabul[a-z]|yakin[il]|hak[lk]|ziyaret)"
    r"| (?!sonrasi|oncesi)[a-z]{2,}(?:[aeiou]s[iu]|l[ae]r[iu])\b"
).match
_is_what_i_am = re.compile(
    r"(?: (?:bir|da|de))? (?:ol(?:dum|duk|dugum|arak|maktan|mam|mamiz|usum)|degilim|degiliz|biri(?:yim|si(?:yim"
    r"| olarak)| olarak)"
    r"|(?:birey|insan|kadin|erkeg|aile|cift|vatandas|anne|genc)[a-z]*(?:y?i[mz]| olarak)\b|aileden)"
).match
_goes_on_about_them = re.compile(r"\Z| (?:ol(?:du|mus|an)|ve\b|ama\b|degil|kendisi|bir\b|biri|birey|idi)").match
_AFTER_A_NAME = re.compile(r"[Aa] A[Aa]+ \Z").search


def has_subject(mention: Mention, most: int) -> bool:
    """A person is named among the last words before it."""
    lead = mention.lead
    return _PERSON.search(lead, len(lead.rsplit(" ", most)[0])) is not None


def describes_a_relative(rest: str) -> bool:
    """`hamile eşim`, `diyabeti olan annem`"""
    return _is_a_relative(rest) is not None


def is_done(mention: Mention) -> bool:
    """For a term that is a verb: the speaker, or a person who is named, does it."""
    return bool(is_my_verb(mention.ending) or (is_a_verb(mention.ending) and has_subject(mention, 7)))


def is_identity(mention: Mention) -> bool:
    """For a term that says what somebody is: `aleviyim`, `eşim ermeni`, `roman olduğum için`."""
    if re.fullmatch(r"(?:l[iu])?(?:y?[iu][mz]|y?[dt][iu][mk]|l[ae]rd[ae]n[iu][mz]|s[iu]n[iu]z)", mention.ending):
        return True
    if not re.fullmatch(r"(?:l[iu])?(?:y?[dt][iu]r?|y?m[iu]s)?", mention.ending):
        return False
    if _is_what_i_am(mention.rest) or describes_a_relative(mention.rest):
        return True
    if not has_subject(mention, 3) or names_a_thing(mention.rest) or _is_in_a_name(mention):
        return False
    return bool(_goes_on_about_them(mention.rest)) or has_subject(mention, 2)


def _is_in_a_name(mention: Mention) -> bool:
    """`Ben Roman Volkov`, `Eşim Sedef Arap`"""
    shape = mention.text.shape
    after_a_name = not has_subject(mention, 1) and _AFTER_A_NAME(shape, max(mention.start - 32, 0), mention.start)
    return shape.startswith("Aa", mention.start) and bool(after_a_name or shape.startswith(" Aa", mention.end))


def is_answer(mention: Mention, label: re.Pattern[str]) -> bool:
    """It stands under such a key or header, or replies to such a question."""
    return bool(label.search(mention.label) or (label.search(mention.question) and not names_a_thing(mention.rest)))
