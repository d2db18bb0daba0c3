"""Whether the words around a typed value announce it as the writer's own, or as a relative's."""

import re

from recognizers_tr._scan.folding import fold

_REACH = 48
_MINE = re.compile(
    r"(?<![a-z])(?:adim|ismim|soyadim|(?:ad|adim) soyadim|ben|bendeniz|numaram|nom|no'm|telefonum|telim|cebim|adresim|"
    r"mailim|e-?postam|tc'?m|tckn'?m|kimligim|iban'?im|hesabim|kartim|plakam|tarihim|my name is|i am|my [a-z]+ is)"
    r"(?: (?:da|de|ise|su|olan))?[ :,=-]{0,4}\Z"
)
_SIGN_OFF = re.compile(
    r"(?:saygilar|sevgiler|tesekkur|iyi (?:calismalar|gunler)|arz ederim|rica ederim|regards)[a-z ]{0,12}\W{0,6}\Z"
)
_RELATIVE = re.compile(
    r"(?<![a-z])(?:annem|babam|esim|oglum|kizim|kardesim|ablam|abim|agabeyim|dedem|ninem|[a-z]+annem|teyzem|halam|"
    r"amcam|dayim|cocugum|torunum|arkadasim|kayin[a-z]+m|hasta|hastam|hastanin|alici)(?:[iu]n)?(?: (?:adi|ismi|soyadi|"
    r"dr|prof|op|uzm)\.?)*[ :,]{0,3}\Z"
)
_ASKS_NAME = re.compile(r"(?<![a-z])(?:adiniz|isminiz|soyadiniz|hastanin ad|your name)")


def is_announced(text: str, start: int, end: int, entity: str, question: str) -> bool:
    before = fold(text[max(0, start - _REACH) : start])
    if _MINE.search(before):
        return not (before.rstrip(" ,").endswith("ben") and text[end : end + 1] in ("'", "’"))  # Ben Ali'ye gönderdim.
    if entity != "PERSON":
        return False
    ends_line = not text[end : end + _REACH].partition("\n")[0].strip(" .\r")
    if ends_line and _SIGN_OFF.search(before):
        return True
    return not before.strip() and bool(question) and _ASKS_NAME.search(fold(question)) is not None


def is_relative(text: str, start: int) -> bool:
    return _RELATIVE.search(fold(text[max(0, start - _REACH) : start])) is not None


def is_signature(text: str, start: int, end: int) -> bool:
    """A name that stands alone at the end of a letter."""
    return not text[end:].strip(" .\r\n") and text[max(0, start - _REACH) : start].rstrip(" ").endswith(
        ("\n", ".", "!")
    )
