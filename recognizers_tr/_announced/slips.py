"""Slips of the finger in the words of a label: `mşteri numarsı`."""

from recognizers_tr._scan.vocabulary import VOCABULARY

_KEYS = " qwertyuiop asdfghjkl zxcvbnm "
_WORDS = (
    "musteri abone police protokol numara numaram numarasi dogum dogumlu dogumluyum tarihi tarihim kimlik guvenlik "
    "dogrulama kullanma gecerlilik sifrem sifresi parolam"
).split()


def slips_of(word: str) -> list[str]:
    """A folded word with a letter dropped, doubled, swapped with the next, or hit one key to the side."""
    slips = []
    for at, letter in enumerate(word):
        head, tail, key = word[:at], word[at + 1 :], _KEYS.find(letter)
        slips += [head + each + tail for each in (letter * 2, _KEYS[key - 1], _KEYS[key + 1]) if each != " "]
        slips += [head + tail, head + tail[:1] + letter + tail[1:]] * (at > 0)
    return slips


MENDED = {
    slip: word for word in _WORDS for slip in slips_of(word) if slip not in VOCABULARY.kinds and slip not in _WORDS
}
