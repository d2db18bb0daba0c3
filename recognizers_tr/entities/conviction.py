"""A person's convictions, prison terms and security measures. A fine for paying late is none."""

import re

from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import Mention, Terms, is_mine

TERMS = Terms("conviction")
_LABEL = re.compile(r" (?:sabika[a-z]*|adli sicil[a-z]*|mahkumiyet[a-z]*|criminal[a-z]*|convictions?)\b")
_HAPPENS = re.compile(
    r"(?: (?!icin|nasil|nere)[a-z0-9]+){0,2}? (?:yat|gir|cik|kal|al|ver|ye|ol|bit|bulun|uygulan|dus|tahliye|bak|goster"
    r"|imza at)" + subject.VERB
)
_EXISTS = re.compile(
    r"(?: [a-z]+){0,2}? (?:var|yok|mevcut|temiz|bulun|silin|gorun|yuzunden|nedeniyle|sebebiyle|oldugu"
    r"|devam)(?![a-z]* m[iu]\b)"
)
_SENTENCED = re.compile(
    r" (?:[0-9]+ |[a-z]+ )?(?:yil|ay|sene)a?\b|suc|[a-z]{5}(?:lik|luk)[dt][ae]n\b|uyusturucu|yaralama|mahkeme|hapis"
    r"|hapse|dava"
)


def _is_personal(mention: Mention) -> bool:
    kind, rest = mention.kind, mention.rest
    if kind == "verb":
        return subject.is_done(mention)
    if kind == "sentence":
        return (
            bool(_SENTENCED.search(mention.lead))
            and subject.is_done(mention)
            and not re.search(" (?:trafik|gecikme|park|hiz|vergi|para)", mention.lead)
        )
    if kind == "identity":
        return subject.is_identity(mention) and not re.search(r"(?:[a-z]{3}[ae])\Z", mention.lead.replace(" abla", ""))
    if kind == "crime":
        return _LABEL.search(mention.label + mention.question) is not None
    owned = re.match(r" (?:kayd|ceza|karar|sure|dosya|sart)([a-z]*)", rest)
    mine = mention.is_mine or bool(owned and is_mine(owned[1]))
    if kind == "record":
        # Anybody may need a copy of their record.
        return bool(_EXISTS.match(rest) or mention.ending.endswith("da")) and (
            mine or " sicilim" in mention.lead or subject.has_subject(mention, 4)
        )
    if mine:
        return True
    happens = _HAPPENS.match(rest)
    if happens and subject.is_my_verb(happens[1]):
        return not re.search(r"ziyaret|calis|gorev|memur|gardiyan", mention.lead + rest)
    placed = (
        mention.ending[-2:] in ("de", "te", "da", "ta")
        or (happens and subject.is_a_verb(happens[1]))
        or _EXISTS.match(rest)
    )
    if re.search(r"calis|gorev|memur|gardiyan", rest):
        return False
    return (bool(placed) and subject.has_subject(mention, 6)) or subject.describes_a_relative(rest)


ENTITY = category("CONVICTION", "Ceza mahkûmiyeti", TERMS, _is_personal, _LABEL)
