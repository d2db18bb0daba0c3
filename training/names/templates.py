"""Fills the templates in `text/` with invented names, addresses and things."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from wordfreq import top_n_list, zipf_frequency

from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import FORM, LIST, VOCABULARY
from training.names.addresses import Addresses
from training.names.lists import PHRASES, TEXT, THINGS, cased, lines, shipped, zemberek
from training.names.people import People
from training.names.samples import ADDRESS, NAME, STREET, marked
from training.names.spelling import capitalised, ending, lower, mistyped

_CHOICE = re.compile(r"\[([^][]*)\]")
_PHRASE = re.compile(r"<([a-z]+)>")
_SLOT = re.compile(r"\$([A-Z#%])(?::(in|i|e|den|de|le|dir)\b)?")
_UNTIDY = re.compile(r" +(?=[ ,.\n])|^ +| +$|(?<==> ) +")
_SYLLABLES = (
    "a e o i ba be ce ci da de di do fe fi fle ga gli ka klo la le li lo ma me mi mo na ne no pa pe pro ra re".split()
)
_SYLLABLES += "ri ro sa se si ta te to tra va ve vi za ze zo ar en al ok sul dek".split()


def invented_drug(rng: random.Random) -> str:
    stem = "".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) + rng.choice("lmnrstvkdpf")
    return (stem + rng.choice(THINGS["drug stem"])).title()


def invented_brand(rng: random.Random) -> str:
    """Made up, or a real one as it is misspelt."""
    if rng.random() < 0.3:
        return mistyped(rng.choice(THINGS["brand"] + THINGS["drug"]), rng)
    start = rng.choice((rng.choice(THINGS["brand start"]), "".join(rng.choices(_SYLLABLES, k=2))))
    return capitalised(start + rng.choice(THINGS["brand end"]))


class Templates:
    def __init__(self, data: Path, rng: random.Random, sentences: list[str]) -> None:
        """`sentences` are real and harmless. They lend their words to headings, and stand beside the slots."""
        self._rng, self._sentences = rng, sentences
        self.people = people = People(data, rng)
        self.addresses = addresses = Addresses(people, rng)
        self._figures = [name.replace("_", " ") for name in shipped("public_figures")]
        self._nouns = [
            word
            for word, kind in zemberek("master-dictionary")
            if not kind and 4 < len(word) < 10 and word[-2:] not in "ak ek ma me"
        ]
        self._goods = [word for word in self._nouns if zipf_frequency(word, "tr") > 2.5]
        self._wordy = [name for name in shipped("given_wordy") if VOCABULARY.kind(fold(name))[FORM] == "r"]
        self._english = top_n_list("en", 8000)[300:]
        self._lines = {name: lines(TEXT / f"{name}.txt") for name in ("chat", "cued", "harmless", "addressed")}
        self._slots: dict[str, tuple[str, Callable[[], str]]] = {
            "N": (NAME, lambda: self.full_name() if rng.random() < 0.7 else people.given()),
            "F": (NAME, self.full_name),
            "X": (NAME, self.full_name),  # In the news, where nothing else would fit.
            "G": (NAME, lambda: people.parts()[0]),
            "S": (NAME, lambda: people.parts()[1]),
            "R": (NAME, lambda: self._reversed(rng.choice((", ", ", ", " ")))),
            "Y": (NAME, lambda: self._reversed("/").upper()),
            "J": (NAME, self._joined),
            "A": (ADDRESS, addresses.address),
            "K": (STREET, addresses.mention),
            "L": ("", lambda: rng.choice(addresses.town())),
            "P": ("", self.product),
            "D": ("", self._drug),
            "M": ("", self._dish),
            "B": ("", self._brand),
            "C": ("", self._shop),
            "I": ("", self._institution),
            "U": ("", lambda: self._thing("department") + rng.choice(("", "", "", " Polikliniği", " Birimi"))),
            "V": ("", lambda: lower(rng.choice(self._wordy))),
            "W": ("", self._setting),
            "Z": ("", lambda: self._thing("disease")),
            "H": ("", lambda: self._thing("test")),
            "%": ("", self._odd_word),
            "O": ("", self._no_name),
            "Q": ("", lambda: " ".join(rng.choice(sentences).split()[: rng.randint(2, 7)]).lower()),
            "T": ("", self._identifier),
            "E": ("", lambda: re.sub("[^a-z]+", rng.choice("._"), cased(self.full_name()).lower()) + "@ornek.com"),
            "#": ("", lambda: str(rng.randint(1, rng.choice((99, 999, 9999))))),
        }

    def line(self, file: str, no_name: float = 0) -> str:
        """A filled line of a file. With the chance `no_name`, something else stands where the names would."""
        template = self._rng.choice(self._lines[file])
        return self.filled(re.sub(r"\$[NF]", "$O", template) if self._rng.random() < no_name else template)

    def filled(self, template: str) -> str:
        text = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), template)
        text = _PHRASE.sub(lambda label: self._rng.choice(PHRASES[label[1]]), text)
        return _SLOT.sub(self._fill, _UNTIDY.sub("", text.replace("\\n", "\n")))

    def _fill(self, slot: re.Match[str]) -> str:
        label, make = self._slots[slot[1]]
        value, suffix = make(), ""
        if slot[2]:
            suffix = ending(value, slot[2])
            suffix = "n" + suffix.lstrip("yn") if label == STREET and value[-1] in "iıü" else suffix
            suffix = ("" if value.islower() else self._rng.choice(["'"] * 8 + [""] * 11 + [" "])) + suffix
        return (marked(label, value) if label else value) + suffix

    def _thing(self, kind: str) -> str:
        return self._rng.choice(THINGS[kind])

    def full_name(self) -> str:
        return " ".join(self.people.parts())

    def _reversed(self, gap: str) -> str:
        given, surname = self.people.parts()
        surname = surname.split()[-1]
        return (surname.upper() if self._rng.random() < (0.6 if gap == " " else 0.3) else surname) + gap + given

    def _joined(self) -> str:
        name = re.sub(r"[ .]+", self._rng.choice("_-+_-"), self.full_name())
        return name if self._rng.random() < 0.5 else cased(name).lower()

    def heading(self) -> str:
        words = [word for word in self._rng.choice(self._sentences).split() if word.isalpha()] or ["genel"]
        start = self._rng.randrange(len(words))
        return " ".join(map(capitalised, words[start : start + self._rng.randint(1, 4)]))

    def product(self) -> str:
        shapes = {
            ("line", "head"): 22,
            ("quality", "head"): 14,
            ("quality", "line", "head"): 9,
            ("line", "quality", "head"): 9,
            ("line", "line", "head"): 4,
            ("line", "head", "head"): 8,
            ("brand", "head"): 6,
            ("brand", "line"): 3,
            ("brand", "line", "head"): 3,
            ("brand", "quality", "head"): 4,
            ("quality", "quality", "head"): 4,
            ("quality", "line"): 2,
            ("wordy", "plural"): 2,
            ("call", "call"): 2,
            ("head", "call"): 1,
            (): 14,
        }
        if self._rng.random() < 0.12:
            # No list has every noun, and any given name may be a product's.
            first = self._rng.choice(
                (self._thing("line"), self._thing("line"), self.people.foreign()[0], invented_brand(self._rng))
            )
            noun = self._rng.choice(self._goods)
            endings = ("", ending(noun, "i").replace("y", "s"), ending(noun, "ler").lstrip("y"))
            return f"{first} {capitalised(noun)}{self._rng.choices(endings, (6, 3, 1))[0]}"
        shape = self._rng.choices(list(shapes), list(shapes.values()))[0]
        return " ".join(map(self._thing, shape)) or self.heading()

    def _drug(self) -> str:
        invented = self._rng.choice((invented_drug, invented_brand))
        drug = capitalised(self._thing("drug")) if self._rng.random() < 0.5 else invented(self._rng)
        return (
            f"{drug} {self._rng.choice((self._thing('drug ending'),) * 4 + (invented_drug(self._rng)[:3],))}"
            if self._rng.random() < 0.35
            else drug
        )

    def _setting(self) -> str:
        """A word or two of a table of settings."""
        english = [word for word in self._rng.sample(self._english, 2) if VOCABULARY.kind(fold(word))[LIST] in "-f"]
        return (
            self._rng.choice(
                (
                    "".join(english).title(),
                    " ".join(english).title(),
                    self._rng.choice(self._wordy),
                    self.heading().split()[0],
                )
            )
            or "Genel"
        )

    def _dish(self) -> str:
        return (f"{self._thing('dish start')} " if self._rng.random() < 0.4 else "") + self._thing("dish")

    def _brand(self) -> str:
        rng, luck = self._rng, self._rng.random()
        if luck < 0.58:
            return self._thing("brand")
        if luck < 0.82:
            return " ".join(
                rng.choice((invented_brand, invented_brand, invented_drug))(rng) for _ in range(rng.choice((1, 1, 2)))
            )
        return f"{rng.choice((self.people.surname, self.people.given))()} {self._thing('firm')}"

    def _shop(self) -> str:
        title = self._rng.choice(("Usta", "Usta", "Baba", "Dayı", "Kardeşler", "Abla"))
        trade = self._rng.choice(
            (self._thing("firm"), "Kebap", "Döner", "Köfte", "Lokantası", "Baklava", "Pide", "Büfe")
        )
        return f"{self.people.given()} {title} {trade}"

    def _institution(self) -> str:
        rng = self._rng
        name = rng.choice(
            (self.full_name(), rng.choice(self._figures), self._thing("quarter"), self.addresses.town()[0])
        )
        return f"{name} {self._thing('institution')}"

    def _no_name(self) -> str:
        slot = self._rng.choices("OBPUILD%", (36, 20, 10, 4, 4, 6, 4, 16))[0]
        return self._thing("other") if slot == "O" else self._slots[slot][1]()

    def _odd_word(self) -> str:
        """A slip, two words run together or a rare noun: what an unknown word mostly is."""
        rng = self._rng
        words = [word for word in lower(rng.choice(self._sentences)).split() if word.isalpha()] or ["genel"]
        at = rng.randrange(len(words))
        other = rng.choice(self._thing("other").split())
        slips = (mistyped(words[at], rng), mistyped(words[at], rng), mistyped(other, rng))
        return rng.choice((*slips, "".join(words[at : at + 2]), rng.choice(self._nouns), words[at]))

    def _identifier(self) -> str:
        digits = "".join(self._rng.choices("0123456789", k=22))
        phone = f"5{digits[:2]} {digits[2:5]} {digits[5:7]} {digits[7:9]}"
        return self._rng.choice(
            (f"0{phone}", f"0{phone}", phone, f"+90 {phone}", f"05{digits[:9]}", f"1{digits[:10]}", f"TR{digits}")
        )
