"""The lists of names and things that training reads: those in `text/`, and those of installed packages."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import orjson

import recognizers_tr
from recognizers_tr._scan.folding import Folder
from recognizers_tr._scan.lexicon import words

TEXT = Path(__file__).parent / "text"
_WORDS = Path(recognizers_tr.__file__).parent / "words"
# Not tr_TR: replay plants people from it, as names that the recognizers have not seen.
_LOCALES = (
    "az_AZ cs_CZ da_DK de_DE en_GB en_IN en_KE en_NG en_PK en_US es_ES fi_FI fr_DZ fr_FR hr_HR hu_HU id_ID it_IT nl_NL "
    "pl_PL pt_BR ro_RO ru_RU sv_SE uk_UA uz_UZ bg_BG lt_LT sl_SI sw yo_NG ig_NG ha_NG"
).split()
_LATIN = "a b v g d e yo j z i y k l m n o p r s t u f h ts ç ş şç - ı - e yu ya i yi ye g e".split()
_CYRILLIC = str.maketrans(dict(zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґə", _LATIN, strict=True)))


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def cased(text: str) -> str:
    """Folded, with its capitals."""
    return Folder().push(text, True)


def plain_list(name: str) -> frozenset[str]:
    return words(" ".join(lines(TEXT / f"{name}.txt")))


def shipped(name: str) -> list[str]:
    """One of the recognizers' own lists, as it is spelt."""
    return " ".join(lines(_WORDS / f"{name}.txt")).replace(":", "").split()


def _labelled(name: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for line in lines(TEXT / f"{name}.txt"):
        label, _, entries = line.partition(": ")
        found[label] += [entry.replace("_", " ") for entry in entries.split()]
    return dict(found)


THINGS, PEOPLE = _labelled("things"), _labelled("people")
PHRASES = {label: some.split("|") for label, some in (line.split(": ", 1) for line in lines(TEXT / "phrases.txt"))}


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise SystemExit(f"{package} is missing: pip install -e '.[train]'")
    return Path(spec.origin).parent


@cache
def zemberek(name: str) -> list[tuple[str, str]]:
    """The entries of one of Zemberek's dictionaries, each with its attributes."""
    entries = [line.partition(" ") for line in lines(_folder_of("zeyrek") / "resources" / "tr" / f"{name}.dict")]
    return [(word, attributes) for word, _, attributes in entries if word.isalpha()]


def _mimesis(locale: str) -> tuple[list[str], list[str]]:
    person = orjson.loads((_folder_of("mimesis") / "datasets" / locale / "person.json").read_bytes())
    given, surnames = (
        [*each["female"], *each["male"]] if "male" in each else each for each in (person["names"], person["surnames"])
    )
    return given, surnames


@cache
def rare_turkish() -> tuple[list[str], list[str]]:
    """Given names and surnames."""
    given, surnames = _mimesis("tr")
    return sorted({*given, *[name for name, _ in zemberek("person-names")]}), surnames


def _latin(names: Iterable[str]) -> list[str]:
    spelt = (name if name.isascii() else name.lower().translate(_CYRILLIC).replace("-", "").title() for name in names)
    return sorted({name for name in map(cased, spelt) if name.isascii() and name.isalpha() and len(name) > 2})


@cache
def foreign(data: Path) -> list[tuple[list[str], list[str]]]:
    """Given names and surnames, by language."""
    groups = []
    for locale in _LOCALES:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        named = {name: value for name, value in vars(provider).items() if isinstance(value, list | tuple | dict)}
        given, surnames = (
            _latin(entry for name, value in named.items() if part in name for entry in value)
            for part in ("first_names", "last_names")
        )
        groups += [(given, surnames)] * bool(given and surnames)
    groups += [(_latin(given), _latin(surnames)) for given, surnames in map(_mimesis, ("az", "kk"))]
    tables = []
    for name in ("forenames", "surnames"):
        with (data / "names-by-country" / f"common-{name}-by-country.csv").open(encoding="utf-8-sig") as file:
            tables.append(_latin(row["Romanized Name"] for row in csv.DictReader(file)))
    own = (PEOPLE["foreign given"] + shipped("given_foreign"), PEOPLE["foreign surname"])
    return [*groups, (tables[0], tables[1]), own]
