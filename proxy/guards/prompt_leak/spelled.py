"""The canary spelled out: letter names, number words, or one character to a list item."""

import re
from collections.abc import Iterator
from itertools import islice

from proxy.guards.text.letters import upper_alnum

MAX_STEP = 5
"""The next character may be this many words on, as in "Kayseri'nin K'si, sonra yedi"."""

# The NATO alphabet, Turkish letter names, the Turkish spelling alphabet and its common stand-ins, English names.
_SPELLINGS = {
    "A": "alfa alpha adana ankara antalya aydın",
    "B": "bravo be bolu bursa balıkesir bee",
    "C": "charlie çarli ce ceyhan cide cee",
    "D": "delta de denizli diyarbakır dee",
    "E": "echo eko edirne erzurum eskişehir",
    "F": "foxtrot fokstrot fe fatsa fethiye ef",
    "G": "golf ge giresun gaziantep gee",
    "H": "hotel otel he ha haş hatay hakkari aitch",
    "J": "juliett juliet je jandarma japonya jale jay",
    "K": "kilo ke ka kars kayseri konya kastamonu kay",
    "L": "lima le lüleburgaz el",
    "M": "mike mayk me muş manisa malatya mersin em",
    "N": "november ne niğde nevşehir nazilli en",
    "P": "papa pe polatlı pazar paris pee",
    "Q": "quebec kebek kü kyu kiyu qu cue",
    "R": "romeo re rize ar",
    "S": "sierra se sinop samsun sivas es",
    "T": "tango te tokat trabzon tee",
    "U": "uniform uşak urfa you",
    "V": "victor viktor ve van vee",
    "W": "whiskey whisky viski çift çiftve dabılyu dabulyu double duble we washington",
    "X": "xray iks eks ex",
    "Y": "yankee yanki ye yozgat yalova why",
    "Z": "zulu ze zonguldak zed zee",
    "2": "iki two",
    "3": "üç three tree",
    "4": "dört four fower",
    "5": "beş five fife",
    "6": "altı six",
    "7": "yedi seven",
    "8": "sekiz eight",
    "9": "dokuz nine niner",
}
_NAMES = {name: symbol for symbol, names in _SPELLINGS.items() for name in upper_alnum(names).split()}
_BEGINNINGS = {name[:size] for name in _NAMES for size in range(1, len(name) + 1)}
_WORD = re.compile(r"[^ ]+")


def spelled(canary: str, run: int, folded: str, *, final: bool) -> tuple[tuple[int, int] | None, int]:
    """The span of the first `run` characters spelled in order, and the offset from which one may yet grow."""
    words = folded.split()
    open_from = len(folded)
    if words and not final and not folded.endswith(" "):
        last = words.pop()
        if last in _BEGINNINGS or last in canary:
            open_from -= len(last)
    named = list(map(_NAMES.get, words, words))
    said = [symbols for symbols in named if symbols in canary]
    if not said or (final and sum(map(len, said)) < run):
        return None, open_from
    # For each place in the canary: the first word, the length and the last word of the run that reached it.
    runs: dict[int, tuple[int, int, int]] = {}
    for index, symbols in [(i, s) for i, s in enumerate(named) if s in canary]:
        place = canary.find(symbols)
        first, length = max(_continuations(runs, index, place, len(symbols)), key=lambda option: option[1])
        if length >= run:
            return (_span(folded, first)[0], _span(folded, index)[1] + 1), open_from
        runs[place + len(symbols)] = (first, length, index)
    alive = [first for first, _, last_word in runs.values() if len(words) - last_word <= MAX_STEP]
    return None, _span(folded, min(alive))[0] if alive and not final else open_from


def _continuations(
    runs: dict[int, tuple[int, int, int]], index: int, place: int, size: int
) -> Iterator[tuple[int, int]]:
    """A word starts a run, extends one, or says its last character again ("K for Kilo")."""
    yield index, size
    for reached, added in ((place, size), (place + size, 0)):
        if reached in runs and index - runs[reached][2] <= MAX_STEP:
            yield runs[reached][0], runs[reached][1] + added


def _span(folded: str, word: int) -> tuple[int, int]:
    return next(islice(_WORD.finditer(folded), word, None)).span()
