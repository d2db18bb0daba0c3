"""What the models learn from: real text and filled templates, in every style of typing."""

import random
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from wordfreq import get_frequency_dict

from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import CUE, FORM, FREQUENCY, LIST, VOCABULARY
from training.names import corpora
from training.names.lists import zemberek
from training.names.machine_text import entry, wrapped
from training.names.records import record
from training.names.samples import CHAT, NAME, UNSURE, Sample, marked, sample
from training.names.spelling import ending
from training.names.templates import Templates

_WRITTEN = {"as written": 1.0}
_UNCASED = {"lower": 6.0, "by a phone": 1.0, "upper": 3.0}
_MOST = {"0": 1e-6, "1": 2e-6, "2": 2e-5, "3": 1e-4, "4": 1.0}
"""By `FREQUENCY`, which for a name counts only its uses as a word."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|\n+")
_CAPITALISED = re.compile(r"\b[A-ZÇĞİÖŞÜ]\w+(?: [A-ZÇĞİÖŞÜ]\w+)*")


def _doubting_capitals(text: str) -> str:
    """Text with no labels may name people, so nothing is learned from its capitalised words that could be names."""

    def mark(words: re.Match[str]) -> str:
        kinds = [VOCABULARY.kind(word) for word in fold(words[0]).split()]
        doubtful = any(kind[LIST] in "GBFfHZ" or kind[FORM] in "-o" for kind in kinds)
        return marked(UNSURE, words[0]) if doubtful else words[0]

    return _CAPITALISED.sub(mark, text)


def _doubting_given_names(text: str) -> str:
    """Reviews name brands, and now and then a guide or a dietitian, in any case."""
    words = re.split(r"(\w+)", text)
    kinds = [VOCABULARY.kind(fold(word)) if word.isalpha() else "#####" for word in words] + ["#####"] * 2
    for index in range(1, len(words), 2):
        own, following = kinds[index], kinds[index + 2] if words[index + 1] == " " else "#####"
        surname = following[LIST] in "SBDGZ" or following[FORM] in "-ok" or following[CUE] in "BU"
        if (own[LIST] in "GB" and (own[FORM] in "-k" or own[FREQUENCY] < "2")) or (own[LIST] in "GBWDg" and surname):
            for at in (index, index + 2)[: 1 + (following != "#####")]:
                words[at] = marked(UNSURE, words[at]) if words[at].isalpha() else words[at]
    return "".join(words)


class Mixture:
    def __init__(self, data: Path, rng: random.Random) -> None:
        self._data, self._rng = data, rng
        self._reviews = corpora.supplement_reviews(data, held_out=False)
        self._unlabelled = corpora.unlabelled(data)
        sentences = [each.strip() for text in self._reviews + self._unlabelled for each in _SENTENCE_END.split(text)]
        self._sentences = sorted({each for each in sentences if each[1:].islower() and _is_turkish(each)})
        self.templates = Templates(data, rng, self._sentences)

    def filled(self, file: str, count: int, no_name: float = 0, weight: float = 1) -> Iterator[Sample]:
        rng = self._rng
        for _ in range(count):
            line = self.templates.line(file, no_name)
            if " => " not in line and rng.random() < 0.25:
                line = self.templates.filled(rng.choice(("$Q[.|,||] {}", "{}[.|,||] $Q"))).replace("{}", line, 1)
            if " => " not in line and rng.random() < 0.1:
                line = wrapped(line, self.templates, rng)
            yield sample(line, rng, CHAT, typos=0.05, weight=weight)

    def records(self, count: int) -> Iterator[Sample]:
        styles = {"as written": 85.0, "upper names": 6.0, "lower": 5.0, "upper": 4.0}
        return (sample(record(self.templates, self._rng), self._rng, styles) for _ in range(count))

    def entries(self, count: int) -> Iterator[Sample]:
        styles = {"as written": 70.0, "upper names": 8.0, "lower": 6.0, "upper": 16.0}
        return (sample(entry(self.templates, self._rng), self._rng, styles) for _ in range(count))

    def dropped_in(self, template: str, count: int) -> Iterator[Sample]:
        """A name or a thing anywhere in a real sentence, so that strange neighbours decide nothing."""
        rng = self._rng
        for _ in range(count):
            words = rng.choice(self._sentences).split()[:12]
            words.insert(rng.randint(0, len(words)), self.templates.filled(template))
            yield sample(" ".join(words), rng, CHAT)

    def wiki(self) -> Iterator[Sample]:
        rng = self._rng
        for text, spans in corpora.wiki(self._data, held_out=False):
            yield sample(self._marked_wiki(text, spans, 0.2), rng, _WRITTEN)
            if rng.random() < 0.5:
                yield sample(self._marked_wiki(text, spans, 0.6), rng, _UNCASED, typos=0.04)

    def _marked_wiki(self, text: str, spans: list[tuple[int, int, str]], replaced: float) -> str:
        for start, end, label in reversed(spans):
            name = text[start:end]
            if label != "PERSON" or not name:
                continue
            # A lone surname or a character's name cannot be told from a brand.
            if " " in name:
                sure = name.istitle() and not re.search(r"[0-9,(\"]|\b[IVX]+\.", name)
                name = self.templates.full_name() if sure and self._rng.random() < replaced else name
            else:
                sure = VOCABULARY.kind(fold(name))[LIST] in "GB"
            text = text[:start] + marked(NAME if sure else UNSURE, name) + text[end:]
        return text

    def harmless(self) -> Iterator[Sample]:
        """Real text. Customers' own typing counts most."""
        rng = self._rng
        for review in map(_doubting_given_names, self._reviews):
            yield sample(review, rng, _WRITTEN, weight=6)
            yield sample(review, rng, _WRITTEN, weight=1.5, strays=0.12)
            yield sample(review, rng, _UNCASED, weight=4)
            for _ in range(3):
                yield sample(review, rng, _UNCASED, typos=0.2, weight=2)
            yield sample(review, rng, {"every word": 1.0}, weight=0.3)
        for review in corpora.hotel_reviews(self._data, held_out=False):
            if not corpora.ADDRESSED.search(review):
                yield sample(_doubting_given_names(review), rng, {"upper": 1.0, "lower": 1.0}, weight=5)
        for text in [
            *map(_doubting_capitals, self._unlabelled),
            *corpora.texts(self._data / "injection/atis-tr/rows.jsonl"),
        ]:
            yield sample(text, rng, _WRITTEN)
            yield sample(text, rng, _UNCASED, typos=0.08)

    def jumbles(self, count: int) -> Iterator[Sample]:
        """Words that are no names, side by side by chance: the real text has too few of the rare ones."""
        rng = self._rng
        shares = {
            word: min(share, _MOST[VOCABULARY.kind(fold(word))[FREQUENCY]])
            for word, share in get_frequency_dict("tr").items()
            if word.isalpha() and _is_a_word(word)
        }
        words, weights = list(shares), list(accumulate(share**0.7 for share in shares.values()))
        roots = [word for word, _ in zemberek("master-dictionary") if VOCABULARY.kind(fold(word))[LIST] == "-"]
        for _ in range(count):
            some = rng.choices(words, cum_weights=weights, k=18)
            root = rng.choice(roots)
            rare = (root, f"{root} {root}", root + ending(root, rng.choice(("i", "e", "de", "den", "le", "in"))))
            for extra in (rng.choice(rare), rng.choice(roots) if rng.random() < 0.5 else rng.choice((",", "."))):
                some.insert(rng.randrange(18), extra)
            yield sample(" ".join(some), rng, _UNCASED, typos=0.08, weight=1.5, strays=rng.choice((0, 0, 0, 0.08)))


def _is_a_word(word: str) -> bool:
    kind = VOCABULARY.kind(fold(word))
    if kind[LIST] in "GBH":
        return kind[FORM] in "rcdavp" and kind[FREQUENCY] > "1"
    return kind[FORM] in "rcdavp" or (kind[LIST] in "-M" and kind[FORM] != "o")


def _is_turkish(sentence: str) -> bool:
    return not sentence.isascii() and sentence.count(" ") > 1 and re.search(r"[][${}|]|=>", sentence) is None
