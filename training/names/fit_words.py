"""Builds the model of words: each listed word's kind, the roots, and the weights of the spelling model."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log10
from pathlib import Path
from typing import Any

from wordfreq import get_frequency_dict, top_n_list

from recognizers_tr._scan import lexicon
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.model import Weights
from recognizers_tr._scan.vocabulary import NEVER_A_NAME, NOUN, VERB, Vocabulary, grams, spelling_step
from training.names import corpora
from training.names.cue_words import CUE_OF
from training.names.linear import Examples
from training.names.lists import PEOPLE, THINGS, foreign, plain_list, rare_turkish, shipped, zemberek
from training.names.people import People
from training.names.spelling import ending, mistyped
from training.names.templates import invented_drug

_SOFTENED = {"k": "g", "p": "b", "t": "d"}
_FREQUENCY_STEPS = (0, 3.7, 4.4, 5.1)
"""On the Zipf scale, where 3 is once in a million words."""
_FOLDS = 3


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


def _spelling(named: dict[str, bool]) -> tuple[dict[str, int], list[Weights]]:
    """The model, and one for each fold that has not seen it: a listed name must look no better than a new one."""
    examples = [Examples() for _ in range(_FOLDS + 1)]
    for word, is_name in named.items():
        features, own = grams(word), _fold_of(word)
        for index, each in enumerate(examples):
            if index != own:
                each.add_verdict(features, is_name)
    *partial, whole = [each.fit(penalty=3, rarest=4, rounds=35) for each in examples]
    return whole, [Weights(weights) for weights in partial]


def _fold_of(word: str) -> int:
    return zlib.crc32(word[:5].encode()) % _FOLDS


def _names_and_words(data: Path, rng: random.Random, listed: dict[str, str], ordinary: list[str]) -> dict[str, bool]:
    people = People(data, rng)
    abroad = sorted(word for word, letter in listed.items() if letter in "Ff")
    names = sorted(word for word, letter in listed.items() if letter in "GBSgs")
    names += rng.sample(abroad, 14_000) + [people.made_up_surname() for _ in range(12_000)]
    names += [name + ending(name, rng.choice(("e", "i", "in", "den", "le", "de"))) for name in rng.sample(names, 4000)]
    others = [mistyped(word, rng) for word in rng.sample(ordinary, 15_000)] + [invented_drug(rng) for _ in range(2000)]
    others += sorted(word for word, letter in listed.items() if letter == "M")
    return dict.fromkeys(sorted(_folded(names)), True) | dict.fromkeys([*ordinary, *sorted(_folded(others))], False)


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
    model = {"kinds": _grouped({word: letter + "----" for word, letter in listed.items()}), "roots": _grouped(roots)}
    vocabulary = Vocabulary(model | {"spelling": {}})

    forms, as_words = {}, _in_lower_case(data)
    for word in sorted({*frequency, *listed, *english, *proper, *CUE_OF}):
        form = vocabulary.form(word)
        borrowed = "e" if word in english else "o" if word in proper and word not in listed else form
        forms[word] = borrowed if form in "-k" or (word not in frequency and word in english) else form
        # `ama` and `bana` are names somewhere, but not here.
        if listed.get(word, "-") in "Ffgs" and form not in "-k" and _step(frequency[word]) > "2":
            listed.pop(word, None)
        # `Çetin` is frequent, but `çetin` is not.
        if listed.get(word, "-") in "GWBDSV" and form not in "-k" and word in frequency:
            frequency[word] = min(frequency[word], (as_words[word] + 0.5) / as_words.total())
    ordinary = sorted(
        word
        for word in {*frequency, *roots, *english}
        if word not in listed and word not in proper and (forms.get(word) != "v" or len(word) < 8)
    )
    spelling, unseen = _spelling(_names_and_words(data, rng, listed, ordinary))

    kinds = {}
    for word, form in forms.items():
        letter = listed.get(word) or ("-" if form == "r" or word in CUE_OF else vocabulary.inflected(word)[0])
        plain = form in NEVER_A_NAME and letter == "-"
        looks = "0" if plain else spelling_step(unseen[_fold_of(word)].score(grams(word)))
        kinds[word] = letter + form + _step(frequency[word]) + looks + CUE_OF.get(word, "-")
    print(f"{len(kinds):,} words of {len(set(kinds.values())):,} kinds, {len(roots):,} roots")
    return {"kinds": _grouped(kinds), "roots": model["roots"], "spelling": spelling}


def _step(share: float) -> str:
    return str(sum(log10(share) + 9 > step for step in _FREQUENCY_STEPS)) if share else "0"


def _grouped(values: dict[str, Any]) -> dict[str, str]:
    groups = defaultdict(list)
    for word, value in sorted(values.items()):
        groups[str(value)].append(word)
    return {value: " ".join(words) for value, words in groups.items()}
