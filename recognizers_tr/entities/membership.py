"""A person's union, party, association or foundation, and their politics. A loyalty programme is none."""

import re

from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import Mention, Terms, is_mine

TERMS = Terms("membership")
_LABEL = re.compile(r" (?:sendika(?:si|niz[a-z]*|ya)?|partisi|partiniz|siyasi[a-z]*|union|party|partiye)\b")
_ROLE = re.compile(
    r"(?: (?!icin|ama|nasil|ile)[a-z]+){0,3}? (?:uye(?:li[kg])?|delege|mensu[bp]|temsilci|baskan|yonetici|gonullu|aday"
    r"|secmen|kayitli"
    r"|bagli|aidat|kurul|kollar|yonetim|sempatizan|teskilat|kesinti)([a-z]*)"
)
_ACTS = re.compile(r"(?: [a-z]+){0,2}? (?:oy (?:ver|at|kullan)|katil|istifa e|destekl|kaydol|kayit ol)([a-z]+)")
_THEN = re.compile(r" (?:ol|od|bulun|yap|gorev)([a-z]+)| (degilim|olarak|var\b(?! m))")


def _is_personal(mention: Mention) -> bool:
    if mention.kind == "identity":
        return subject.is_identity(mention)
    if mention.kind == "mine":
        return mention.is_mine
    if mention.kind == "name" and (
        (mention.ending.startswith(("li", "lu")) and subject.is_identity(mention)) or subject.is_answer(mention, _LABEL)
    ):
        return True
    if re.match(" (?:malzeme|sus|elbise|mekan|urun|mal|siparis|no|numara|hesab|indirim)", mention.rest):
        return False
    if role := _ROLE.match(mention.rest):
        then = _THEN.match(mention.rest, role.end())
        if is_mine(role[1]) or (then and (then[2] or subject.is_my_verb(then[1]))):
            return True
        is_one = role[1] in ("", "si", "u", "i", "dir", "sidir", "ydi", "siydi") and "aidat" not in role[0]
        return is_one and (subject.has_subject(mention, 6) or subject.describes_a_relative(mention.rest[role.end() :]))
    acts = _ACTS.match(mention.rest)
    is_a_party = (
        mention.kind == "body" and "katil" in mention.rest and mention.text.low.startswith("parti", mention.start)
    )
    return bool(acts and not is_a_party and subject.is_my_verb(acts[1])) or (
        mention.is_mine
        and not mention.text.low.startswith("parti", mention.start)
        and mention.kind == "body"
        and "niz" not in mention.ending
    )


ENTITY = category("MEMBERSHIP", "Üyelik ve siyasi görüş", TERMS, _is_personal, _LABEL)
