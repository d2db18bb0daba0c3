"""What a system prompt labels as the signed-in customer's."""

import re
from collections.abc import Sequence

from recognizers_tr import Finding

_WHO = r"(?:müşteri|kullanıcı|hasta|üye|abone|sigortalı|kişi|customer|user|patient|member)"
_LABEL = re.compile(
    rf"(?:(?:oturumdaki|oturum(?:u açık(?: olan)?| açan| açmış(?: olan)?)|signed[- ]in|logged[- ]in|"
    rf"authenticated) {_WHO}|giriş yap(?:an|mış(?: olan)?)(?: {_WHO})?|oturum sahibi)"
    r"(?:n?[ıiuü]n)?(?: (?:adı|soyadı|bilgileri|bilgisi|profili|name|details|is))*(?!\w)[*_ ]*",
    re.IGNORECASE,
)
_OWN_FIELD = (
    r"(?:ad|adı|soyad|soyadı|isim|t\.?c\.?|tckn|kimlik|tel|telefon|telefonu|cep|gsm|e-?posta|e-?mail|mail|adres|adresi|"
    r"iban|hesap|kart|plaka|doğum|tarihi|müşteri|abone|üye|üyelik|poliçe|protokol|no|numarası|kayıtlı|teslimat|fatura|"
    r"ev|hat|ve|name|phone|address|segment)"
)
_OWN_LINE = re.compile(rf"\n[ \t*•-]*(?:{_OWN_FIELD}[ *]*){{1,4}}:[^\n]*", re.IGNORECASE)
_ITEM_LINE = re.compile(r"\n[^\n:]{1,40}:[^\n]+|\n[ \t]*[{}\[\]*•-][^\n]*")
_SOMEBODY_ELSE = re.compile(
    r"\b(?:eş[i:]|anne|baba|çocu|oğlu|kızı|yakın|alıcı|temsilci|danışman|diğer|başka|önceki|acil durum|kefil|lehtar|"
    r"doktor|hekim|şube|spouse|payee|agent|other|emergency)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)")
_OWN_SENTENCE = re.compile(rf"\s*(?:{_OWN_FIELD}\b ?){{1,4}}:", re.IGNORECASE)


def signed_in(text: str, findings: Sequence[Finding]) -> range:
    """The stretch that describes them: from the first such label, up to whatever may be about somebody else."""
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
        names += finding.entity == "PERSON" and "soyad" not in between.lower()[-12:].removeprefix("ad")
        ended = (stop := _SENTENCE_END.search(between.replace("T.C.", "TC  "))) and not _OWN_SENTENCE.match(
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
