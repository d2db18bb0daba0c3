"""The words from a first one that may make a name together, and the features of each place where it could end.

A feature that begins with `=` names a word. Training leaves those out at random, so that the model can do without.
One that begins with `*` or `+` is half of a kind, and is learned as the sum of its places.
"""

from math import exp

from recognizers_tr._scan.described import NOTHING, Described, KindOf
from recognizers_tr._scan.model import SCALE, Weights
from recognizers_tr._scan.text import Text
from recognizers_tr._scan.vocabulary import CUE, FORM, FREQUENCY, INFLECTED, LIST, NAME_LIKE, SPELLING
from recognizers_tr.entities.person import cues
from recognizers_tr.entities.person.network import ZERO, score

_MOST_WORDS = 5
_STEM = 5
"""So many letters of a neighbour stand for it, whatever its endings."""
_SIZES = "012345667788".ljust(49, "9")
_JOINS = (" ", "-", "_", "+", "/", "d")
_ENDS_A_SENTENCE = ("$", ".", "n")


class Stretch:
    __slots__ = ("before", "earlier", "expected", "length", "text", "words")

    def __init__(
        self, text: Text, before: Described, first: Described, second: Described, expected: str, kind_of: KindOf
    ) -> None:
        self.text, self.before, self.expected = text, before, expected
        self.earlier = Described(text, text.previous(before.start), kind_of) if before.word else NOTHING
        self.words = words = [first, second]
        """The `length` words that may be in the name, and the two after them."""
        while len(words) <= _MOST_WORDS and self._may_join(words[-2], words[-1]):
            words.append(Described(text, text.next(words[-1].end), kind_of))
        self.length = len(words) - 1
        last = words[-1]
        words.append(NOTHING if last.gap in _ENDS_A_SENTENCE else Described(text, text.next(last.end), kind_of))

    def _may_join(self, last: Described, word: Described) -> bool:
        if word.case in "$#" or word.kind[CUE] in (cues.HONORIFIC, cues.STREET):
            return False
        second = len(self.words) == 2
        # `A. Kaya`, `O'Neil`, and `Kaya, Ayşe` as in a list.
        initial = len(last.word) == 1 and word.gap in (".", "'")
        if not (word.gap in _JOINS or initial or (second and word.gap == "," and self._may_be_inverted(last, word))):
            return False
        # An e-mail address, an IBAN or a code begins here.
        following = self.text.shape[word.end : word.end + 1]
        if following == "@" or (following == "0" and len(word.word) < 4):
            return False
        if word.case == "T" or word.kind[LIST] not in "-PQM" or len(word.word) == 1:
            return True
        if word.word in ("de", "da", "la"):
            return last.case == "T" or last.word == "de"
        kind = word.kind
        if kind[CUE] == cues.PARTICLE:
            return True
        # A third word is seldom a surname, unless it looks like one or is a rare noun.
        unlikely = kind[FORM] in INFLECTED or not (second or (kind[FORM] in "r-ko" and kind[FREQUENCY] < "3"))
        plain = (unlikely and kind[SPELLING] < NAME_LIKE) or kind[CUE] == cues.COMMON
        return not plain or (second and (bool(self.expected) or self.before.kind[CUE] in cues.ANNOUNCING))

    def _may_be_inverted(self, surname: Described, given: Described) -> bool:
        """In `Ben Defne, Sepetçe'nin asistanıyım` the comma ends the name."""
        is_spoken = self.before.kind[CUE] in (cues.MINE, cues.MY_NAME, cues.GREETING)
        return "l" not in (surname.case, given.case) and not (is_spoken and surname.kind[LIST] in "GWBD")

    def opening(self) -> list[str]:
        """The features that hold wherever the name ends."""
        first, before, earlier = self.words[0], self.before, self.earlier
        return [
            "*e" + earlier.kind[:SPELLING],
            "E" + earlier.kind[CUE],
            f"e{earlier.gap}{earlier.case}",
            "=e" + earlier.known[:_STEM],
            "*b" + before.kind[:SPELLING],
            "+b" + before.kind[SPELLING:],
            f"b{before.gap}{before.case}{first.case}",
            "=b" + before.known[:_STEM],
            "c" + before.word[-2:],
            "d" + before.kind[CUE] + before.gap,
            "*f" + first.kind[:SPELLING],
            "+f" + first.kind[SPELLING:],
            "f" + first.case + _SIZES[len(first.word)],
            "=f" + first.known,
            "=g" + first.word[-3:],
            "q" + self.expected,
        ]

    def endings(self) -> list[tuple[list[str], list[str]]]:
        """For each word, the features of taking it in, which hold for longer names too, and of ending with it."""
        words, endings, cases = self.words, [], ""
        for index in range(self.length):
            last, after, later = words[index : index + 3]
            cases += last.case if len(last.word) > 1 else "i"
            link = []
            ending = [
                "n" + cases,
                "o" + last.word[-2:],
                "*a" + after.kind[:SPELLING],
                "+a" + after.kind[SPELLING:],
                f"a{last.case}{after.gap}{after.case}",
                "=a" + after.known[:_STEM],
                "=u" + after.word[-3:],
                "*z" + later.kind[:SPELLING],
                "Z" + later.kind[CUE],
                f"z{later.gap}{later.case}",
                "=z" + later.known[:_STEM],
            ]
            if index:
                inner = words[index - 1]
                link = ["j=" if inner.word == last.word else f"j{last.gap}{cases[-2:]}"]
                link += (
                    ("*m" + inner.kind[:SPELLING], "+m" + inner.kind[SPELLING:], "=m" + inner.known)
                    if index > 1
                    else ()
                )
                ending += (
                    "*l" + last.kind[:SPELLING],
                    "+l" + last.kind[SPELLING:],
                    "l" + _SIZES[len(last.word)],
                    "=l" + last.known,
                    "=s" + last.word[-3:],
                )
            endings.append((link, ending))
        return endings

    def chances(self, weights: Weights) -> list[float]:
        """The chance that a name begins here and has one word, two, and so on."""
        layer, odds = ZERO + weights.score(self.opening()), []
        for link, ending in self.endings():
            layer += weights.score(link)
            odds.append(exp(min(score(layer + weights.score(ending)) / SCALE, 50)))
        total = 1 + sum(odds)
        return [each / total for each in odds]
