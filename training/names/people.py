"""Invents people's names: common and rare, listed and made up as Turkish makes surnames."""

import random
import re
from pathlib import Path

from wordfreq import zipf_frequency

from training.names.lists import PEOPLE, foreign, rare_turkish, shipped, zemberek
from training.names.spelling import capitalised, last_vowel, lower

_FOUR_WAY = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))
_LAST_SYLLABLE = re.compile(r"(?<=..)[^aeıioöuü][aeıioöuü][^aeıioöuü]*$")
_SELDOM = frozenset(
    "Altın Harika Hayat Güven Hadi Temel Adalet Evin Eser Kasım İslam Evrensel Şans Kuzey Nefes Mark Su Sabit".split()
)
"""Frequent only as words."""


class People:
    def __init__(self, data: Path, rng: random.Random) -> None:
        self._rng = rng
        self._given = shipped("given") + shipped("given_wordy") + PEOPLE["given"]
        self._surnames = shipped("surnames") + shipped("surnames_wordy") + PEOPLE["surname"]
        # Those that people write most are also those that most people have.
        self._usual = [name for name in self._given if zipf_frequency(name, "tr") > 3.6 and name not in _SELDOM]
        self._rare_given, self._rare_surnames = rare_turkish()
        words = {word for word, _ in zemberek("master-dictionary")}
        self._rare_given = [name for name in self._rare_given if lower(name) not in words]
        self._short = [name for name in self._given if len(name) < 6]
        self._foreign = foreign(data)
        entries = [(word, zipf_frequency(word, "tr")) for word, _ in zemberek("master-dictionary") if len(word) < 10]
        self._verbs = [word[:-3] for word, zipf in entries if word.endswith(("mak", "mek")) and zipf > 3.5]
        self._nouns = [
            word
            for word, zipf in entries
            if 2 < len(word) < 8 and 0 < zipf < 4.9 and not word.endswith(("mak", "mek", "ma", "me", "lik", "lık"))
        ]
        self._short_nouns = [word for word in self._nouns if len(word) < 6 and zipf_frequency(word, "tr") > 3.5]
        self._villages = [name for name, _ in zemberek("locations-tr") if len(name) < 11]
        self._towns = shipped("districts")

    def given(self) -> str:
        rng = self._rng
        if (luck := rng.random()) < 0.14:
            return self.built_given() if luck < 0.07 else self._spliced_given()
        return rng.choice(rng.choices((self._usual, self._given, self._rare_given), (40, 38, 22))[0])

    def built_given(self) -> str:
        """As Turkish, Persian and Arabic build them: `Gülcihan`, `Hayrettin`."""
        rng = self._rng
        start, end, stem = (rng.choice(PEOPLE[f"given {part}"]) for part in ("start", "end", "stem"))
        listed = lower(rng.choice(self._short))
        forms = {
            start + end: 40,
            listed + end: 22,
            start + listed: 22,
            stem + rng.choice(("ettin", "eddin", "ullah", "iye", "i", "ünnisa", "at")): 10,
            rng.choice(("abdül", "abdul", "ebu", "ümmü")) + listed: 6,
        }
        return capitalised(rng.choices(list(forms), list(forms.values()))[0])

    def _spliced_given(self) -> str:
        """The opening of one name and the last syllable of another. The spelling model is not taught these."""
        first, second = self._rng.choice(self._given), self._rng.choice(self._rare_given)
        return _LAST_SYLLABLE.sub("", first) + (_LAST_SYLLABLE.findall(second) or ["a"])[0]

    def surname(self) -> str:
        rng = self._rng
        if rng.random() < 0.5:
            lists = (self._surnames, PEOPLE["usual surname"], self._given, self._rare_surnames)
            return rng.choice(rng.choices(lists, (58, 26, 12, 4))[0])
        return self.made_up_surname()

    def made_up_surname(self) -> str:
        rng = self._rng
        noun, listed, verb = rng.choice(self._nouns), lower(rng.choice(self._surnames)), rng.choice(self._verbs)
        start, end = rng.choice(PEOPLE["surname start"]), rng.choice(PEOPLE["surname end"])
        trade = noun + ("ç" if noun[-1] in "çfhkpsşt" else "c") + _FOUR_WAY[last_vowel(noun)]
        origin = lower(rng.choice((noun, rng.choice(self._towns), rng.choice(self._villages))))
        wide = "e" if last_vowel(verb) in "eiöü" else "a"
        glide = "y" * (verb[-1] in "aeıioöuü")
        doer = verb + rng.choice((f"m{wide}z", f"{glide}{wide}n", "r" if glide else f"{wide}r"))
        family = rng.choice((trade, listed))
        forms = {
            start + end: 16,
            start + (listed if len(listed) < 7 else noun): 10,
            start + noun: 7,
            rng.choice((noun, listed[:7])) + end: 10,
            noun: 16,
            trade: 7,
            noun + rng.choice(self._short_nouns): 6,
            family + ("ler" if last_vowel(family) in "eiöü" else "lar"): 2,
            origin + "l" + _FOUR_WAY[last_vowel(origin)]: 6,
            rng.choice((trade, listed, lower(self.given()))).removesuffix("oğlu")
            + rng.choice(["oğlu"] * 8 + ["gil", "gil", "oğulları", "zade"]): 10,
            rng.choice(("", "", start, noun)) + doer: 6,
            lower(rng.choice(self._villages)): 8,
            lower(rng.choice(self._rare_given)): 6,
        }
        return capitalised(rng.choices(list(forms), list(forms.values()))[0])

    def foreign(self) -> tuple[str, str]:
        given, surnames = self._rng.choice(self._foreign if self._rng.random() < 0.6 else self._foreign[-2:])
        particle = self._rng.choice(("de ", "da ", "van ", "el ", "al-", "bin ", "di ")) * (self._rng.random() < 0.06)
        return self._rng.choice(given), particle + self._rng.choice(surnames)

    def parts(self) -> tuple[str, str]:
        """The given names and the surnames of one person."""
        rng = self._rng
        luck = rng.random()
        pick = self.foreign if luck < 0.2 else lambda: (self.given(), self.surname())
        (given, surname), luck = pick(), rng.random()
        if luck < 0.11:
            given += " " + pick()[0]
        elif luck < 0.16:
            surname += rng.choice("    -") + pick()[1]
        elif luck < 0.18:
            given = rng.choice((f"{given[0]}.", f"{given[0]}. {pick()[0]}", f"{given} {pick()[0][0]}."))
        return given, surname
