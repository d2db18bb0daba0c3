"""A person's race or ethnic origin. `Çerkes tavuğu` and `Türk kahvesi` are food."""

import re

from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import Mention, Terms, is_mine

TERMS = Terms("origin")
_LABEL = re.compile(r" (?:etnik[a-z]*|koken[a-z]*|irk(?:i|iniz)?|ethnic[a-z]*|race)\b")
_DESCENT = re.compile(
    r" (?:asilli|kokenli|gocmeni|muhaciri|soyundan|koken|turku|turkmeni|kurdu|asil|multeci(?:si)?)([a-z]*)"
)


def _is_kurdish(mention: Mention) -> bool:
    """Without its dots, `kürdüm` is `kurdum`: I installed it."""
    opens = re.fullmatch(
        "(?: (?:merhaba|selam|evet|ben|biz|de|bir|aslen|ailecek))*|.* (?:cunku|aslen|[a-z]+li bir)", mention.lead
    )
    installs = re.search(
        r"\A (?:ama|fakat|yine|hala)| (?:calis|acil|uygulama|hata|giris|modem|kur[dum])",
        mention.rest + mention.question,
    )
    return mention.ending in ("um", "uz") and opens is not None and not installs


def _is_personal(mention: Mention) -> bool:
    if mention.kind == "mine":
        return mention.is_mine
    if not mention.ending and (descent := _DESCENT.match(mention.rest)):
        rest = mention.rest[descent.end() :]
        said = subject.has_subject(mention, 5) or subject.describes_a_relative(rest)
        return is_mine(descent[1]) or said or bool(re.match(r" (?:oldugum|olarak|bir [a-z]+y?[iu][mz]\b|biri)", rest))
    if mention.text.low.startswith(("kurd", "kurt"), mention.start) and mention.ending:
        return _is_kurdish(mention)
    if mention.kind == "word":
        # `romanım` is a novel, `lazım` a need and `rumuz` a nickname.
        return (
            bool(re.match(" (?:oldugum|vatandasiyim|vatandasim)", mention.rest) and not mention.ending)
            or (
                mention.ending in ("iz", "uz", "im", "um")
                and mention.lead.endswith((" ben", " biz", " aslen", " ailecek"))
            )
            or (not mention.ending and not mention.rest and subject.has_subject(mention, 1))
        )
    return mention.kind == "identity" and (subject.is_identity(mention) or subject.is_answer(mention, _LABEL))


ENTITY = category("ORIGIN", "Irk ve etnik köken", TERMS, _is_personal, _LABEL)
