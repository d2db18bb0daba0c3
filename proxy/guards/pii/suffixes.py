"""Turkish suffixes after a restored value. The model chose one for a placeholder; it must follow the value."""

import re
from typing import NamedTuple

_VOWELS = "aıoueiöü"
_HIGH = dict(zip(_VOWELS, "ııuuiiüü", strict=True))
_LOW = dict(zip(_VOWELS, "aaaaeeee", strict=True))
_FRONTED = dict(zip(_VOWELS, "eiöüeiöü", strict=True))
_VOICELESS = "çfhkpsştx"
_PLAIN = str.maketrans("İIâîûéèëäáàíóú", "iıaiueeeeaaiou")

_UNITS = "sıfır bir iki üç dört beş altı yedi sekiz dokuz".split()
_TENS = "- on yirmi otuz kırk elli altmış yetmiş seksen doksan".split()
_POWERS = "- - yüz bin bin bin milyon milyon milyon".split()
_LETTER_NAMES = {"q": "kü", "w": "ve", "x": "iks", "ğ": "ge"}
_SHORT_FORMS = {"mah": "mahallesi", "mh": "mahallesi", "cad": "caddesi", "cd": "caddesi", "sok": "sokağı"}
_SHORT_FORMS |= {"sk": "sokağı", "apt": "apartmanı", "blv": "bulvarı", "bulv": "bulvarı"}
# A noun that ends in a possessive takes an n before a case ending: Caddesi'ne, Beyoğlu'nda.
_COMPOUND = re.compile(
    r"(?:oğlu|oglu|mahallesi|caddesi|sokağı|apartmanı|bulvarı|sitesi|meydanı|yolu|köyü|evleri|konutları|merkezi|"
    r"burnu|çeşmesi|ilçesi|beldesi|hanı)\Z"
)
# Arabic loans whose last consonant is soft take front vowels: Kemal'e, but Vural'a.
_SOFT_ENDING = re.compile(
    r"(?:kemal|cemal|celal|bilal|hilal|iclal|nihal|zuhal|zühal|meral|şevval|ikbal|hayal|zülal|iclal|nevval|seval|"
    r"resul|istiklal|saat|sıhhat|menal|visal|minal|helal|\Alal|\Aamal)\Z"
)

# The first suffix in any of its forms, and what it becomes: its buffer after a vowel, then its letters.
# A is a or e, I is ı, i, u or ü, D is d or t, C is c or ç. A buffer in brackets is `n` after a compound.
_FIRST_SUFFIXES = [
    (re.compile(pattern.replace("A", "[ae]").replace("I", "[ıiuü]").replace("D", "[dt]")), buffer, letters)
    for pattern, buffer, letters in (
        (r"n?In(?=(?:ki|DIr|DI|sA).*|\Z)", "n", "In"),
        (r"I?nIz", "I", "nIz"),
        (r"I?mIz", "I", "mIz"),
        (r"sIn(?=Iz|\Z)", "", "sIn"),
        (r"y?I(?=[mz]\Z)", "y", "I"),
        (r"[yn]?A(?=DIr|yDI|yse|ysa|\Z)", "(y)", "A"),
        (r"[yn]?I\Z", "(y)", "I"),
        (r"n?DA", "()", "DA"),
        (r"DIr", "", "DIr"),
        (r"y?DI", "y", "DI"),
        (r"lAr", "", "lAr"),
        (r"y?lA", "y", "lA"),
        (r"y?mIş", "y", "mIş"),
        (r"y?sA", "y", "sA"),
        (r"y?ken", "y", "ken"),
        (r"sIz", "", "sIz"),
        (r"s?I(?=n|y|DIr|\Z)", "s", "I"),
        (r"I?m", "I", "m"),
        (r"lI", "", "lI"),
        (r"[cç]I", "", "CI"),
        (r"[cç]A", "", "CA"),
    )
]

_EMPHASIS = r"[*_`]{0,3}"
_FOLLOWING = re.compile(
    rf"(?:{_EMPHASIS}['’](?P<suffix>[a-zçğıöşü]{{1,20}})(?!\w)|(?P<joined>[a-zçğıöşü]{{1,20}})(?!\w))?"
    rf"(?:{_EMPHASIS} (?P<particle>d[ae]|m[ıiuü](?:y[dm][ıiuü]ş?|s[ıiuü]n[ıiuü]z|d[ıiuü]r)?)(?![\w'’-]))?"
)
_UNFINISHED = re.compile(rf"{_EMPHASIS}['’]?\w{{0,21}}{_EMPHASIS}(?: (?:[dm]\w{{0,8}})?)?")


class _Sound(NamedTuple):
    """How a word ends."""

    vowel: str
    last: str
    is_compound: bool = False


def may_go_on(following: str) -> bool:
    """Whether more text could change what `repaired` makes of this."""
    return _UNFINISHED.fullmatch(following) is not None


def repaired(value: str, following: str, *, is_name: bool = False) -> tuple[int, str]:
    """How many characters of the text that follows `value` are its suffix and particle, and their right form."""
    found = _FOLLOWING.match(following)
    if not (found and found[0]) or (sound := _sound_of(value, is_name)) is None:
        return 0, ""
    written = found[0]
    group = "suffix" if found["suffix"] else "joined"
    if found[group]:
        if (suffix := _attached(sound, found[group])) is None:
            return 0, ""
        written = following[: found.start(group)] + suffix + following[found.end(group) : found.end()]
        sound = _Sound(_last_vowel(suffix) or sound.vowel, suffix[-1])
    if particle := found["particle"]:
        written = written.removesuffix(particle) + _harmonised(particle, sound.vowel)
    return found.end(), written


def _attached(sound: _Sound, suffix: str) -> str | None:
    for pattern, buffer, letters in _FIRST_SUFFIXES:
        if first := pattern.match(suffix):
            if buffer == "I":
                start = "" if sound.last in _VOWELS else "ı"
            elif sound.is_compound and buffer.startswith("("):
                start = "n"
            else:
                start = buffer.strip("()") if sound.last in _VOWELS else ""
            consonants = "tç" if sound.last in _VOICELESS and not start else "dc"
            return _harmonised(
                start + letters.translate(str.maketrans("AIDC", "aı" + consonants)) + suffix[first.end() :], sound.vowel
            )
    return None


def _harmonised(suffix: str, vowel: str) -> str:
    written = []
    for part in re.findall(r"ki|ken|.", suffix):
        if part in _VOWELS:
            part = (_LOW if part in "ae" else _HIGH)[vowel]
        vowel = _last_vowel(part) or vowel
        written.append(part)
    return "".join(written)


def _sound_of(value: str, is_name: bool) -> _Sound | None:
    parts = re.findall(r"[0-9]+|[^\W\d_]+", value)
    if not parts:
        return None
    word = _spoken(parts[-1], is_name)
    if (vowel := _last_vowel(word)) is None:
        return None
    if _SOFT_ENDING.search(word) or parts[-1].lower().endswith(("âl", "ûl")):
        vowel = _FRONTED[vowel]
    return _Sound(vowel, word[-1], _COMPOUND.search(word) is not None)


def _spoken(written: str, is_name: bool) -> str:
    """The last word that is said for a word, a number or an abbreviation."""
    if written.isdecimal():
        return _number_word(written)
    word = written.translate(_PLAIN).lower()
    if written.isascii() and (re.search("[ei]", word) or word == "alı"):
        word = word.replace("ı", "i")  # CELIK, as a system without Turkish letters prints it.
    if not is_name and word in _SHORT_FORMS:
        return _SHORT_FORMS[word]
    is_abbreviation = not _last_vowel(word) or (not is_name and written.isupper() and len(word) <= 3 and word != "van")
    if is_abbreviation and word.isalpha() and "a" <= word[-1] <= "ş" and word[-1] not in _VOWELS:
        return _LETTER_NAMES.get(word[-1], word[-1] + "e")
    return word


def _number_word(digits: str) -> str:
    zeros = len(digits) - len(digits.rstrip("0"))
    if zeros in (0, len(digits)):
        return _UNITS[int(digits[-1])]
    if zeros == 1:
        return _TENS[int(digits[-2])]
    return _POWERS[zeros] if zeros < len(_POWERS) else "milyar"


def _last_vowel(word: str) -> str | None:
    return next((letter for letter in reversed(word) if letter in _VOWELS), None)
