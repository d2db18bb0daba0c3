"""A person's sexual life, orientation or gender identity."""

import re

from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import Mention, Terms, is_mine

TERMS = Terms("sexual_life")
_LABEL = re.compile(r" (?:cinsel (?:yonelim|tercih|kimli)[a-z]*|yonelim[a-z]*|orientation|sexuality)\b")
_LIVED = re.compile(
    r"(?: (?!icin|hakkinda)[a-z]+){0,3}? (?:yas[ai]|gir|ol|cek|bulun|kullan|gecir|gor|al|yap|sure)" + subject.VERB
)
_OWNED = re.compile(r" (?:sorun|problem|sikayet|bozuklu[kg]|hayat|yasam|ameliyat|surec|tedavi|teshis)([a-z]*)")


def _is_personal(mention: Mention) -> bool:
    if mention.kind == "verb":
        return subject.is_done(mention)
    if mention.kind == "identity":
        owns = re.match(r"(?: bir)? (?:iliski|partner|sevgili|evlili[kg])([a-z]*)", mention.rest)
        return subject.is_identity(mention) or subject.is_answer(mention, _LABEL) or bool(owns and is_mine(owns[1]))
    owned = _OWNED.match(mention.rest)
    if mention.is_mine or (owned and is_mine(owned[1])):
        return True
    rest = mention.rest[owned.end() if owned else 0 :]
    if subject.names_a_thing(rest):
        return False
    lived = _LIVED.match(rest)
    return (
        bool(lived and subject.is_my_verb(lived[1]))
        or subject.has_subject(mention, 5)
        or bool(re.match(r" var\b(?! m)", rest))
    )


ENTITY = category("SEXUAL_LIFE", "Cinsel hayat", TERMS, _is_personal, _LABEL)
