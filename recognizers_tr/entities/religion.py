"""A person's religion, sect or belief, named or shown by what they practise."""

import re

from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import Mention, Terms, is_mine

TERMS = Terms("religion")
_LABEL = re.compile(r" (?:din(?:i|iniz|im)?|mezhe[pb][a-z]*|inanc(?:i|iniz|im)?|religion|faith)\b")
_BELONGS = re.compile(
    r" (?:(?:inanc|mezheb|cemaat|din|tarikat|toplum)[a-z]* )?(?:mensu[bp]|bagli|uye|inanci|mezhebi|cemaati|kokenli"
    r"|asilli)([a-z]*)"
)


def _is_personal(mention: Mention) -> bool:
    if mention.kind == "verb":
        return subject.is_done(mention)
    if mention.kind == "mine":
        return mention.is_mine
    if belongs := _BELONGS.match(mention.rest):
        return (
            is_mine(belongs[1]) or subject.has_subject(mention, 4) or mention.rest.startswith(" oldugum", belongs.end())
        )
    if mention.kind == "faith":
        converted = re.match(" (?:gec|sec|inan|benimse|birak|kabul e)([a-z]+)", mention.rest)
        return bool(converted and subject.is_my_verb(converted[1])) or subject.is_answer(mention, _LABEL)
    return subject.is_identity(mention) or subject.is_answer(mention, _LABEL)


ENTITY = category("RELIGION", "Din ve inanç", TERMS, _is_personal, _LABEL)
