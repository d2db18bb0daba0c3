"""How far a finding may begin before the word that gives it away, as in `Fevzi Çakmak Mahallesi`.

The answer depends only on text to the left, and never moves back as the position moves on. A stream can therefore
release everything before the reach of its end.
"""

from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.lexicon import GIVEN, PLACES, SURNAMES, words
from recognizers_tr._scan.text import Text
from recognizers_tr._scan.vocabulary import CUE, FORM, LIST, VOCABULARY

_FURTHEST = 96
# Words after which any word may belong to the same value.
_LINKS = words("nokta dot tire alt çizgi çizgisi alttire underscore")
_STREET_NAME_WORDS = words(
    "yeni eski yukarı aşağı orta büyük küçük şehit şht gazi hacı mimar mareşal general org prof dr doktor sultan yıl "
    "paşa bey hoca şair piri milli ulu kuzey güney doğu batı organize sanayi kazım adnan aziz yavuz molla şeyh "
    "ili ilçesi nolu üniversitesi "
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık"
)
_NAME_LIKE = GIVEN | SURNAMES | PLACES | _STREET_NAME_WORDS | (frozenset(VALUES) - {"bir"}) | {"te", "t"}
_MARKS = "\"'([{*_`.|"
_NAME_LIKE |= words("ilçesinde, ilçesinde ilçesine bağlı")


def _ends_phrase(chunk: str, shape: str) -> bool:
    # A short word before a full stop may be an abbreviation, and a number an ordinal.
    if chunk[-1] == ",":
        return shape != "A" and chunk[:-1] not in PLACES and not chunk.startswith("ilcesi")
    return chunk[-1] in ";:!?" or (chunk[-1] == "." and len(chunk) > 5 and chunk[-2].isalpha())


def _stands_out(written: str, word: str) -> bool:
    """It has a capital, or no dictionary has it, as with `kazımdirik` and `cumhuriyetmah`."""
    if not word.isalpha():
        return not written.islower()
    if written.islower():
        return VOCABULARY.kind(word)[FORM] in "-ko"
    # Where all is in capitals, they say nothing for a verb or for a word such as `çok`.
    kind = VOCABULARY.kind(word)
    is_a_verb = kind[FORM] == "v" and not word.endswith(("ligi", "lugu", "lari", "leri"))
    return not (written.isupper() and len(word) > 1 and kind[LIST] == "-" and (is_a_verb or kind[CUE] == "C"))


def earliest_start(text: Text, position: int) -> int:
    """The word before the one at `position`, and the name-like words before that."""
    low = text.low
    floor = position - _FURTHEST if position > _FURTHEST else 0
    line = low.rfind("\n", floor, position) + 1
    whole = line > 0 or floor == 0
    floor = line or floor
    start = low.rfind(" ", floor, position) + 1 or floor
    free = True
    while start > floor:
        earlier = low.rfind(" ", floor, start - 1) + 1 or floor
        chunk = low[earlier : start - 1]
        if (earlier == floor and not whole) or (chunk and _ends_phrase(chunk, text.shape[earlier])):
            break
        word = chunk.strip(_MARKS)
        link = not word or word in _LINKS or word.isdigit()
        if not (free or link or word in _NAME_LIKE or _stands_out(text.cased[earlier:start], word)):
            break
        start, free = earlier, link
    return start
