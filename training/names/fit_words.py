"""Builds the model of words: each listed word's kind, the roots, and the weights of the spelling model."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from math import log10
from pathlib import Path
from typing import Any

import numpy as np
from wordfreq import get_frequency_dict, top_n_list

from recognizers_tr._announced.slips import slips_of
from recognizers_tr._scan import lexicon
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.model import Weights
from recognizers_tr._scan.vocabulary import FORM, FREQUENCY, LIST, NAME_LIKE, NOUN, VERB, Vocabulary, looks
from training.names import corpora
from training.names.cue_words import CUE_OF
from training.names.linear import Examples
from training.names.lists import PEOPLE, PHRASES, THINGS, foreign, plain_list, rare_turkish, shipped, zemberek
from training.names.people import People
from training.names.spelling import ending, mistyped
from training.names.templates import invented_brand, invented_drug

_SOFTENED = {"k": "g", "p": "b", "t": "d"}
_FREQUENCY_STEPS = (0, 3.7, 4.4, 5.1)
"""On the Zipf scale, where 3 is once in a million words."""
_FOLDS = 4
_COMMON = 6000
_IN_PHRASES = lexicon.words(" ".join(phrase for phrases in PHRASES.values() for phrase in phrases))


def _folded(entries: Iterable[str]) -> set[str]:
    return {word for word in fold(" ".join(entries)).replace("-", " ").split() if word.isalpha() and word.isascii()}


def _roots() -> dict[str, int]:
    roots: dict[str, int] = defaultdict(int)
    for name in ("master-dictionary", "non-tdk", "tdk-obsolete"):
        for entry, attributes in zemberek(name):
            word = fold(entry)
            if word.endswith(("mak", "mek")) and len(word) > 4 and "P:" not in attributes:
                for root in {word[:-3], word[:-4] + "d" if word[-4] == "t" else word[:-3]}:
                    roots[root] |= VERB
            elif entry.islower() and len(word) > 1:
                roots[word] |= NOUN
                for changed in _before_a_vowel(word, attributes):
                    roots[changed] |= NOUN
    return roots


def _before_a_vowel(word: str, attributes: str) -> list[str]:
    """`kitab`, `ağz`, `hakk`."""
    forms = [word[:-1] + _SOFTENED[word[-1]]] if word[-1] in _SOFTENED and len(word) > 4 else []
    return (
        forms
        + [word[:-2] + word[-1]] * ("LastVowelDrop" in attributes)
        + [word + word[-1]] * ("Doubling" in attributes)
    )


def _lists(data: Path) -> dict[str, str]:
    """Each listed word's `LIST` value. A later list wins."""
    given = _folded(shipped("given") + PEOPLE["given"])
    surnames = _folded(shipped("surnames") + PEOPLE["surname"] + PEOPLE["usual surname"])
    wordy = _folded(shipped("given_wordy"))
    lists = {
        "f": _folded(name for _, some in foreign(data) for name in some),
        "F": _folded(name for some, _ in foreign(data) for name in some),
        "g": _folded(rare_turkish()[0]),
        "s": _folded(rare_turkish()[1]),
        "M": _folded(entry for entry in THINGS["brand"] + THINGS["drug"] + THINGS["test"] if " " not in entry),
        "P": lexicon.PLACES,
        "S": surnames,
        "V": lexicon.WORDY_SURNAMES,
        "G": given,
        "B": given & surnames,
        "W": wordy,
        "D": wordy & (surnames | _folded(PEOPLE["usual surname"])),
    }
    return {word: letter for letter, words in lists.items() for word in words if len(word) > 1}


def _spelling(verdicts: dict[str, bool], features: dict[str, list[str]]) -> list[dict[str, int]]:
    """A model without each fold, since a listed name must look no better than a new one; and last, one with all."""
    examples, folds = Examples(), np.array([_fold_of(word) for word in verdicts])
    for word, verdict in verdicts.items():
        examples.add_verdict(features[word], verdict)
    return [examples.fit(penalty=3, rarest=5, rounds=30, among=folds != fold) for fold in range(_FOLDS + 1)]


def _fold_of(word: str) -> int:
    return zlib.crc32(word[:5].encode()) % _FOLDS


def _inflected(word: str, rng: random.Random) -> str:
    return word + ending(word, rng.choice(("e", "e", "i", "in", "in", "den", "le", "de")))


def _names(data: Path, rng: random.Random, listed: dict[str, str], proper: set[str]) -> dict[str, bool | None]:
    """Real and invented names, and whether each is a given name, if that is known."""
    people = People(data, rng)
    abroad = rng.sample(sorted(word for word, letter in listed.items() if letter in "Ff"), 16_000)
    given = [word for word, letter in listed.items() if letter in "GBg"] + [people.built_given() for _ in range(5000)]
    surnames = [word for word, letter in listed.items() if letter in "Ss"]
    surnames += [people.made_up_surname() for _ in range(14_000)]
    names: dict[str, bool | None] = dict.fromkeys(rng.sample(sorted(proper), 9000))
    names |= {word: listed[word] == "F" for word in abroad}
    names |= dict.fromkeys(sorted(_folded(surnames)), False) | dict.fromkeys(sorted(_folded(given)), True)
    return {fold(_inflected(name, rng)): names[name] for name in rng.sample(list(names), 16_000)} | names


def _other_words(rng: random.Random, ordinary: list[str], frequency: Counter[str], brands: list[str]) -> list[str]:
    """Words as customers type them: with slips, run together, and of medicines that no list has."""
    weights = list(accumulate(frequency[word] ** 0.5 for word in ordinary))
    others = [mistyped(word, rng) for word in rng.choices(ordinary, cum_weights=weights, k=26_000)]
    weights = list(accumulate(frequency[word] for word in ordinary))
    others += ["".join(rng.choices(ordinary, cum_weights=weights, k=2)) for _ in range(5000)]
    things = [invent(rng) for invent in (invented_drug, invented_brand) for _ in range(2500)]
    things += brands + sorted(_folded(THINGS["disease"]))
    nouns = [word for word, attributes in zemberek("master-dictionary") if not attributes and word.islower()]
    others += things + [_inflected(word, rng) for word in rng.sample(things, 1500) + rng.sample(nouns, 9000)]
    others += [_inflected(word, rng) for word in rng.sample(ordinary, 6000)]
    for noun in rng.sample(nouns, 8000):
        owned = rng.choice(("im", "im", "iniz", "imiz"))
        owned = noun + ending(noun, owned)[2 * (noun[-1] in "aeıioöuü") :]
        others.append(rng.choice((owned, _inflected(owned, rng))))
    return sorted(_folded(others))


def _slips(ordinary: list[str], frequency: Counter[str]) -> set[str]:
    """Each way to mistype a letter of a common word, or of one that customers write to a company."""
    common = sorted(ordinary, key=frequency.__getitem__, reverse=True)[:_COMMON]
    common += _IN_PHRASES.intersection(ordinary)
    return {slip for word in common if 4 < len(word) < 12 for slip in slips_of(word)}


def _in_lower_case(data: Path) -> Counter[str]:
    texts = [text for text, _ in corpora.wiki(data, held_out=False)]
    texts += corpora.supplement_reviews(data, held_out=False) * 3 + corpora.unlabelled(data)
    return Counter(fold(" ".join(re.findall(r"(?<![\w'’])[a-zçğıöşü]+", " ".join(texts)))).split())


def fit(data: Path, rng: random.Random) -> dict[str, Any]:
    roots, listed = _roots(), _lists(data)
    frequency: Counter[str] = Counter()
    for word, share in get_frequency_dict("tr").items():
        if word.isalpha() and (folded := fold(word)).isascii():
            frequency[folded] += share
    english = _folded(top_n_list("en", 12_000)) | plain_list("english")
    proper = _folded(word for name in ("proper", "proper-from-corpus") for word, _ in zemberek(name))
    vocabulary = _unspelt(listed, roots)

    forms, as_words = {}, _in_lower_case(data)
    for word in sorted({*frequency, *listed, *english, *proper, *CUE_OF}):
        form = vocabulary.form(word)
        borrowed = "e" if word in english else "o" if word in proper and word not in listed else form
        forms[word] = borrowed if form in "-k" or (word not in frequency and word in english) else form
        # `ama` and `bana` are names somewhere, but not here.
        is_usual = _step(frequency[word]) > "2" or as_words[word] > 2 or word in _IN_PHRASES
        if listed.get(word, "-") in "Ffgs" and form not in "-k" and is_usual:
            listed.pop(word, None)
        # `Çetin` is frequent, but `çetin` is not.
        if listed.get(word, "-") in "GWBDSV" and form not in "-k" and word in frequency:
            frequency[word] = min(frequency[word], (as_words[word] + 0.5) / as_words.total())
    kinds = {
        word: (listed.get(word) or ("-" if form == "r" or word in CUE_OF else vocabulary.inflected(word)[0]))
        + form
        + _step(frequency[word])
        for word, form in forms.items()
    }
    vocabulary = _unspelt(kinds, roots)
    ordinary = sorted(word for word in {*frequency, *roots, *english} if word not in listed and word not in proper)
    names = _names(data, rng, listed, {word for word in proper if kinds[word] == "-o0"})
    others = ordinary + _other_words(rng, ordinary, frequency, sorted(w for w in listed if listed[w] == "M"))
    features = {word: vocabulary.features(word, vocabulary.form(word)) for word in [*kinds, *names, *others]}
    # A real name stays one, though a slip or a rare word is spelt like it.
    named = dict.fromkeys(names, True) | {word: False for word in others if listed.get(word, "M") in "MP"}
    *name_folds, name = _spelling(named, features)
    *given_folds, given = _spelling(
        {word: is_given for word, is_given in names.items() if is_given is not None}, features
    )
    unseen = [(Weights(one), Weights(other)) for one, other in zip(name_folds, given_folds, strict=True)]
    seen = Weights(name), Weights(given)
    slips = _slips(ordinary, frequency) - names.keys() - proper
    for word, kind in kinds.items():
        is_a_word = word in slips or (kind[FORM] not in "-ko" and kind[FREQUENCY] > "0")
        models = seen if is_a_word and kind[LIST] == "-" else unseen[_fold_of(word)]
        spelling, part = looks(features[word], *models)
        kinds[word] += spelling + CUE_OF.get(word, "-") + part
    # A slip is listed only if the spelling model would take it for a name.
    misleading = [
        word
        for word in sorted(slips - kinds.keys())
        if looks(vocabulary.features(word, vocabulary.form(word)), *seen)[0] > NAME_LIKE
    ]
    print(f"{len(kinds):,} words of {len(set(kinds.values())):,} kinds, {len(roots):,} roots")
    return {
        "kinds": _grouped(kinds),
        "roots": _grouped(roots),
        "name": name,
        "given": given,
        "slips": " ".join(misleading),
    }


def _unspelt(kinds: dict[str, str], roots: dict[str, int]) -> Vocabulary:
    return Vocabulary({"kinds": _grouped(kinds), "roots": _grouped(roots), "name": {}, "given": {}, "slips": ""})


def _step(share: float) -> str:
    return str(sum(log10(share) + 9 > step for step in _FREQUENCY_STEPS)) if share else "0"


def _grouped(values: dict[str, Any]) -> dict[str, str]:
    groups = defaultdict(list)
    for word, value in sorted(values.items()):
        groups[str(value)].append(word)
    return {value: " ".join(words) for value, words in groups.items()}
