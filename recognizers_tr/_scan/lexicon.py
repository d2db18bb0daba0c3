"""The word lists in `words/`, folded as the text is."""

from importlib.resources import files

from recognizers_tr._scan.folding import fold


def words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


def _lines(name: str) -> list[str]:
    lines = files("recognizers_tr").joinpath("words", f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _load(name: str) -> frozenset[str]:
    return words(" ".join(_lines(name)).replace(":", ""))


FOREIGN_GIVEN = _load("given_foreign")
# By itself, a foreign name is as often a brand, a prize or a language.
WORDY_GIVEN = _load("given_wordy") | (FOREIGN_GIVEN - _load("given"))
GIVEN = _load("given") | WORDY_GIVEN
WORDY_SURNAMES = _load("surnames_wordy")
SURNAMES = _load("surnames") | WORDY_SURNAMES
PUBLIC_FIGURES = _load("public_figures")
PROVINCES = _load("provinces")
PLACES = _load("districts") | PROVINCES
PROVINCE_OF = {
    district: fold(line.partition(":")[0]) for line in _lines("districts") for district in words(line.partition(":")[2])
}
COMMON = _load("common")
