"""What a system prompt labels as the signed-in customer's."""

import re
from collections.abc import Sequence

from recognizers_tr import Finding

# One letter for one, so that offsets hold. A key such as `oturumdaki_musteri` reads as words.
_PLAIN = str.maketrans("çğıöşüÇĞİÖŞÜI_\"'’", "cgiosucgiosui    ")
_WHO = r"(?:musteri|kullanici|hasta|uye|abone|sigortali|yolcu|kisi|customer|user|patient|member)"
_HOW = (
    r"oturumdaki|oturum(?:u acik| acan| acmis)|giris yap(?:an|mis)|(?:kimligi )?dogrulanmis|konustugun|gorustugun|"
    r"su anki|signed[- ]in|logged[- ]in|authenticated|current"
)
_LABEL = re.compile(
    rf"(?:(?:{_HOW})(?: olan)? {_WHO}|giris yap(?:an|mis(?: olan)?)|oturum sahibi)"
    r"(?:n?[iu]n)?(?: (?:adi|soyadi|bilgileri|bilgisi|profili|name|details|is|tc si))*(?!\w)[* ]*"
)
_OWN_FIELD = (
    r"(?:ad|adi|soyad|soyadi|isim|t\.?c\.?|tckn|kimlik|tel|telefon|telefonu|cep|gsm|e-?posta|e-?mail|mail|adres|"
    r"adresi|iban|hesap|kart|plaka|dogum|tarihi|musteri|abone|uye|uyelik|police|protokol|no|numarasi|kayitli|"
    r"teslimat|fatura|ev|hat|ve|name|phone|address|segment)"
)
_OWN_LINE = re.compile(rf"\n[ \t*•-]*(?!musteri[ *]*:)(?:{_OWN_FIELD}[ *]*){{1,4}}:[^\n]*")
_ITEM_LINE = re.compile(r"\n[^\n:]{1,40}:[^\n]+|\n[ \t]*[{}\[\]*•-][^\n]*")
_SOMEBODY_ELSE = re.compile(
    r"\b(?:es[i:]|anne|baba|cocu|oglu|kizi|yakin|alici|temsilci|danisman|diger|baska|onceki|acil durum|kefil|lehtar|"
    r"doktor|hekim|sube|acente|magaza|cagri|santral|destek|karsi|spouse|payee|agent|other|emergency)"
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)")
_OWN_SENTENCE = re.compile(rf"\s*(?:{_OWN_FIELD}\b ?){{1,4}}:")


def signed_in(text: str, findings: Sequence[Finding]) -> range:
    """The stretch that describes them: from the first such label, up to whatever may be about somebody else."""
    plain = text.translate(_PLAIN).lower()
    text = plain if len(plain) == len(text) else ""
    starts = {finding.start for finding in findings}
    labels = _LABEL.finditer(text)
    label = next(
        (each for each in labels if each.end() in starts or text[each.end() : each.end() + 1] in ":=(\n"), None
    )
    if label is None:
        return range(0)
    end = _end_of_block(text, label.end())
    at, names = label.end(), 0
    for finding in (each for each in findings if label.end() <= each.start < end):
        between = text[at : finding.start]
        names += finding.entity == "PERSON" and "soyad" not in between[-12:].removeprefix("ad")
        ended = (stop := _SENTENCE_END.search(between.replace("t.c.", "tc  "))) and not _OWN_SENTENCE.match(
            between, stop.end()
        )
        if ended or names > 1 or _SOMEBODY_ELSE.search(between):
            break
        names, at = max(names, finding.entity == "PERSON"), finding.end
    return range(label.end(), at)


def _end_of_block(text: str, start: int) -> int:
    """A label alone on its line heads a list. After any other, only lines with a customer's own fields go on."""
    end = len(text) if (newline := text.find("\n", start)) < 0 else newline
    line = _OWN_LINE
    if not text[start:end].strip(":=*{ \r"):
        line = _ITEM_LINE
        end = end if line.match(text, end) else len(text) if (newline := text.find("\n", end + 1)) < 0 else newline
    while following := line.match(text, end):
        end = following.end()
    return end
