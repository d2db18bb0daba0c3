"""The words from a first one that may make a name together, and the features of each place where it could end.

A feature that begins with `=` names a word. Training leaves those out at random, so that the model can do without.
"""

from math import exp

from recognizers_tr._scan.described import NOTHING, Described, KindOf
from recognizers_tr._scan.model import SCALE, Weights
from recognizers_tr._scan.text import Text
from recognizers_tr._scan.vocabulary import CUE, FORM, LIST, NEVER_A_NAME, SPELLING
from recognizers_tr.entities.person import cues

_MOST_WORDS = 5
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
        plain = word.kind[FORM] in NEVER_A_NAME or word.kind[CUE] == cues.COMMON
        return not plain or (second and (bool(self.expected) or self.before.kind[CUE] in cues.ANNOUNCING))

    def _may_be_inverted(self, surname: Described, given: Described) -> bool:
        """In `Ben Defne, Sepetçe'nin asistanıyım` the comma ends the name."""
        is_spoken = self.before.kind[CUE] in (cues.MINE, cues.MY_NAME, cues.GREETING)
        return "l" not in (surname.case, given.case) and not (is_spoken and surname.kind[LIST] in "GWBD")

    def opening(self) -> list[str]:
        """The features that hold wherever the name ends."""
        first, before, earlier = self.words[0], self.before, self.earlier
        kind, case, gap, cue = first.kind, first.case, before.gap, before.kind[CUE]
        sort, listed = kind[:2], kind[LIST]
        features = [
            "",
            f"a{kind[:3]}{case}",
            f"b{listed}{kind[SPELLING]}{case}",
            f"c{kind[CUE]}{listed}{case}",
            f"d{first.word[-3:]}",
            f"e{cue}{gap}{case}",
            f"f{cue}{gap}{sort}",
            f"g{earlier.kind[CUE]}{earlier.gap}{cue}{gap}",
            f"h{before.kind[:2]}{before.case}{gap}{case}",
            f"i{before.case}{gap}{case}{sort}",
            f"j{before.word[-2:]}{gap}",
            f"k{before.kind[LIST]}{before.case}{gap}{listed}",
            f"=a{first.known}",
            f"=b{first.known}{case}",
            f"=c{before.known}{gap}",
            f"=e{earlier.known} {cue}",
        ]
        if self.expected:
            features += [f"l{self.expected}{gap}", f"m{self.expected}{sort}", f"n{self.expected}{kind[CUE]}"]
        return features

    def endings(self) -> list[tuple[list[str], list[str]]]:
        """For each word, the features of taking it in, which hold for longer names too, and of ending with it."""
        words, before = self.words, self.before
        first, left = words[0].kind[:3], before.case + before.gap
        lead = (self.expected or before.kind[CUE]) + before.gap
        endings = []
        cases = lists = ""
        for index in range(self.length):
            last, after, later = words[index : index + 3]
            kind, case, gap = last.kind, last.case, after.gap
            size, full, titled = "12333"[index], "n" if index else "1", "T" if case == "T" else "-"
            listed, sort, right, cue = kind[LIST], kind[:3], gap + after.case, after.kind[CUE]
            cases += case if len(last.word) > 1 else "i"
            lists += listed
            ending = [
                f"A{left}{cases}{right}",
                f"B{lists}{cases}",
                f"C{lead}{cases}",
                f"D{lead}{size}{right}",
                f"E{size}{first}{titled}",
                f"F{size}{sort}{case}",
                f"G{size}{listed}{kind[SPELLING]}{titled}",
                f"H{full}{right}{cue}{case}",
                f"I{full}{right}{after.kind[:3]}{titled}",
                f"J{gap}{after.word[-3:]}",
                f"K{right}{later.gap}{later.kind[CUE]}{later.case}{case}",
                f"L{full}{listed}{case}{right}{after.kind[LIST]}",
                f"M{lead}{size}{kind[:2]}",
                f"N{full}{listed}{gap}{cue}",
                f"=A{gap}{after.known}",
                f"=B{full}{right}{after.known}",
                f"=C{gap}{later.known}",
            ]
            if index > 1:
                ending.append(f"O{lists}{right}{after.kind[LIST]}")
            endings.append((_link(words[index - 1], last, size + titled) if index else [], ending))
        return endings

    def chances(self, weights: Weights) -> list[float]:
        """The chance that a name begins here and has one word, two, and so on."""
        score, odds = weights.score(self.opening()), []
        for link, ending in self.endings():
            score += weights.score(link)
            odds.append(exp(min((score + weights.score(ending)) / SCALE, 50)))
        total = 1 + sum(odds)
        return [each / total for each in odds]


def _link(last: Described, word: Described, place: str) -> list[str]:
    left, right = last.kind, word.kind
    listed = "-" if right[LIST] == "-" else "+"
    return [
        f"p{word.gap}{last.case}{word.case}{'i' if len(last.word) == 1 else ''}{place}",
        f"q{place}{left[LIST]}{right[:3]}",
        f"r{place}{left[:3]}{right[LIST]}",
        f"s{place}{left[:2]}{left[SPELLING]}{listed}{right[SPELLING]}",
        f"t{place}{right[CUE]}{listed}",
        f"u{word.word[-3:]}",
        f"v{word.word[-2:]}{right[FORM]}",
        f"w{word.gap}{left[LIST]}{right[LIST]}",
        f"x{place}{left[:2]}{right[:2]}",
        "y=" if last.word == word.word else f"y{listed}{word.case}{'012344'[min(len(word.word), 5)]}",
        f"=p{word.known}",
        f"=q{last.known} {word.known}",
    ]
