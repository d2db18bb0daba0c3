"""People's names. A trained model says where one begins and ends; the cues say whether it is a private person's."""

from recognizers_tr._numbers import columns
from recognizers_tr._scan.described import Described
from recognizers_tr._scan.lexicon import PUBLIC_FIGURES
from recognizers_tr._scan.model import Weights, load
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr._scan.vocabulary import CUE, FORM, FREQUENCY, LIST, VOCABULARY
from recognizers_tr.entities._entity import Entity, Found
from recognizers_tr.entities.person import cues
from recognizers_tr.entities.person.sieve import MOST_SUPPORT, Sieve
from recognizers_tr.entities.person.stretch import Stretch
from recognizers_tr.finding import Match

SURE, _EXPECTED, _WORDY = 0.5, 0.25, 0.65
DOUBTFUL = 0.1
"""From this chance up, an identifier beside a name confirms it."""
_LONGEST_WORD = 47
_SHORTEST = 0.85
"""A name ends at the first word by which it has this share of its chance: a word too many is better than a leak."""

_MODEL = load("names")
_SIEVE = Sieve(_MODEL["sieve"])
_WEIGHTS = Weights({feature: int(lanes, 16) for feature, lanes in _MODEL.pop("stretch").items()})
_FAMOUS_WORDS = frozenset(word for name in PUBLIC_FIGURES for word in name.split("_"))
_LABELS = frozenset(("no", "iban", "tckn", "vkn", "cvv", "cvc", "skt", "otp", "gsm", "swift"))
_SIGNS = frozenset(("", "-", "_", "+", "/", "d"))
_OF_A_PERSON = (cues.TITLE, cues.FULL_NAME, cues.MY_NAME, "q")
_FIELD = (":", "=", ";", "h")


def _places(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    spans = _SIEVE.places(text, start, stop)
    if text.tables.rows:
        spans += columns.name_cells(text, start) + _announced_cells(text, start, stop)
    if text.question and cues.asked(text, start):
        spans += [word.span() for word in WORD.finditer(text.letters, start, stop) if text.answers(word.start())]
    return spans


def _announced_cells(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    """The first word of each cell under a header such as `Alıcı`."""
    spans, header, wanted = [], None, [0]
    for row in text.tables.rows_from(start + text.base):
        if row.header is not header:
            header = row.header
            wanted = [index for index, name in enumerate(header.names) if cues.of_column(name)]
        for cell in [row.starts[index] - text.base for index in wanted if index < len(row.starts)]:
            if word := WORD.search(text.letters, max(cell, 0), min(cell + 96, stop)):
                spans.append(word.span())
    return spans


def may_begin(text: Text, token: Token) -> bool:
    """Whether the token is a whole word, and no ending after an apostrophe."""
    start = token.start
    if text.letters[token.end : token.end + 1] > " " or not token.word.isalpha() or len(token.word) > _LONGEST_WORD:
        return False
    return not start or not (text.letters[start - 1] > " " or text.shape[start - 2 : start] in ("a'", "A'", "0'"))


def _stretch(text: Text, token: Token) -> Stretch | None:
    """The stretch from a word that passes the sieve."""
    if not may_begin(text, token):
        return None
    kind_of = VOCABULARY.kind
    first, before = Described(text, token, kind_of), Described(text, text.previous(token.start), kind_of)
    expected, alone = cues.expected(text, token.start), _SIEVE.alone(first, before)
    if not expected and alone + MOST_SUPPORT <= 0:
        return None
    second = Described(text, text.next(token.end), kind_of)
    if not expected and alone + _SIEVE.support(second) <= 0:
        return None
    return Stretch(text, before, first, second, expected, kind_of)


def _match(text: Text, token: Token) -> Found:
    if not token.word:
        return columns.name_in_cell(text, token.start)
    stretch = _stretch(text, token)
    if stretch is None:
        return None
    if _fills_a_field(stretch) or _is_a_listed_name_in_a_field(stretch):
        return _finding(stretch, stretch.words[: stretch.length], True)
    chances = stretch.chances(_WEIGHTS)
    chance = sum(chances)
    if chance < DOUBTFUL:
        return None
    length = next(size for size in range(1, len(chances) + 1) if sum(chances[:size]) >= _SHORTEST * chance)
    words = stretch.words[:length]
    if _is_code(stretch, words) or words[0].word in _LABELS or (length == 1 and _is_a_dative(stretch)):
        return None
    sure = chance >= _needed(stretch, length)
    if not sure and not _could_be_one(words):
        return None
    # A doubtful name that is dropped would take a sure one inside it along, and so would a slip before a capital.
    may_give_way = not sure or (words[0].case + words[0].kind[LIST] == "l-" and words[-1].case == "T")
    if may_give_way and any(_is_sure(text, word) for word in words[1:]):
        return None
    return _finding(stretch, words, sure)


def _fills_a_field(stretch: Stretch) -> bool:
    """Whether the words are the whole value of a JSON key that can only mean a person."""
    first, low = stretch.words[0], stretch.text.low
    if stretch.before.kind[CUE] != cues.FULL_NAME or not low.endswith(('": "', '":"'), 0, first.start):
        return False
    return low.startswith('"', stretch.words[stretch.length - 1].end) and not columns.is_no_name(first.word)


def _is_a_listed_name_in_a_field(stretch: Stretch) -> bool:
    """Under `name`, `Can Kaya` is a person, though each word could be a product's."""
    words = stretch.words[: stretch.length]
    if not (stretch.expected in (cues.NAME, cues.ROLE) or stretch.before.gap == "=") or len(words) < 2:
        return False
    if stretch.before.kind[CUE] == cues.THING or stretch.words[len(words)].gap == " ":
        return False
    *given, surname = [word.kind for word in words]
    plain = surname[CUE] not in (cues.PRODUCT, cues.INSTITUTION)
    if len(given) == 1 and given[0][LIST] in "SBDV" and surname[LIST] in "GB":  # `Yılmaz Ayşe`
        surname, given = given[0], [surname]
    return plain and surname[LIST] in "SBDV" and all(kind[LIST] in "GWBD" for kind in given)


def _is_code(stretch: Stretch, words: list[Described]) -> bool:
    """Words that only signs join, as in `X-Amz-Date`, need a name that Turkish lists have, or a cue."""
    gaps = [word.gap for word in words[1:]] or [stretch.before.gap, stretch.words[1].gap]
    glued = " " not in gaps[: len(words) - 1] and not _SIGNS.isdisjoint(gaps)
    return (
        glued
        and all(word.kind[LIST] not in "GWBDS" for word in words)
        and not (stretch.expected or _cue(stretch.before))
    )


def _is_a_dative(stretch: Stretch) -> bool:
    """`Müşteriye` and `Şubeye` end as `Fevziye` does."""
    first = stretch.words[0]
    if first.kind[LIST] != "-" or first.word[-1] not in "ae" or stretch.expected or _cue(stretch.before):
        return False
    stem = first.word[:-1].removesuffix("y")
    kind = VOCABULARY.kinds.get(stem, "-----")
    return stem in _LABELS or (kind[LIST] in "-PM" and (kind[FREQUENCY] >= "2" or kind[CUE] != "-"))


def _needed(stretch: Stretch, length: int) -> float:
    """Beside a title a miss is the worse mistake; for a lone `Umut` or `Deniz`, a spoiled sentence is."""
    first, after = stretch.words[0], stretch.words[length]
    titled = _cue(stretch.before) == cues.TITLE or (after.gap == " " and after.kind[CUE] == cues.HONORIFIC)
    if titled and first.case == "T" and first.kind[CUE] in "-" + cues.PRODUCT:
        return _EXPECTED
    if length > 1 and (stretch.expected or _cue(stretch.before)) in _OF_A_PERSON:
        return _EXPECTED
    if stretch.expected == "q" and first.kind[LIST] in "SV":
        return _EXPECTED
    is_given = first.kind[LIST] in ("GBWD" if first.case == "T" else "GB")
    second = stretch.words[1]
    if is_given and length == 2 and second.kind[LIST] in "SBDV" and first.case == second.case != "l":
        # The commonest names are made of words, and a strange neighbour must not turn `Deniz Kaya` into a product.
        return SURE if after.gap == " " and after.case == second.case else DOUBTFUL
    if is_given and _cue(stretch.before) in (cues.MINE, cues.MY_NAME, cues.GREETING):
        return DOUBTFUL
    if length == 1 and (
        _in_two_cells(stretch.before, first, stretch.before.gap) or _in_two_cells(first, after, after.gap)
    ):
        return DOUBTFUL
    # Settings and medicines have a `name` too.
    key = stretch.expected or (stretch.before.gap in _FIELD and stretch.before.kind[CUE])
    if length == 1 and first.kind[LIST] in "-GB" and key == cues.NAME:
        return DOUBTFUL if is_given else _WORDY
    wordy = length == 1 and first.kind[LIST] in "WDH" and first.kind[FORM] in "rc"
    return _WORDY if wordy and not (stretch.expected or titled or _cue(stretch.before)) else SURE


def _in_two_cells(given: Described, surname: Described, gap: str) -> bool:
    """A given name and a surname in a row with no header. They are two findings, so that the row keeps its shape."""
    if gap != ";" or given.case != surname.case or given.kind[LIST] not in "GWBD":
        return False
    return surname.kind[LIST] in "SBD" or (
        given.kind[LIST] in "GB" and surname.kind[LIST] in "-V" and surname.case == "T"
    )


def _could_be_one(words: list[Described]) -> bool:
    first, last = words[0], words[-1]
    if first.kind[LIST] == "-" and last.kind[CUE] in (cues.PRODUCT, cues.INSTITUTION):
        return False
    return first.kind[LIST] in "GB" or (len(words) > 1 and (first.case != "l" or first.kind[LIST] in "WD"))


def _is_sure(text: Text, word: Described) -> bool:
    stretch = _stretch(text, Token(word.start, word.end, word.word, ""))
    return stretch is not None and sum(stretch.chances(_WEIGHTS)) >= SURE


def _finding(stretch: Stretch, words: list[Described], sure: bool) -> Match:
    last, following, before = words[-1], stretch.words[len(words)], stretch.before
    start, end = words[0].start, last.end
    # `Osmani` and `Rahmani` are surnames.
    is_whole = len(words) > 1 and last.kind[LIST] == "H" and last.word.endswith("ani")
    if (
        last.kind[LIST] in "HZ"
        and not is_whole
        and following.gap != "'"
        and not (stretch.expected or before.gap in _FIELD)
    ):
        end = last.start + VOCABULARY.inflected(last.word)[1]
    cue = stretch.expected or _cue(before)
    announced = cue in (*_OF_A_PERSON, cues.MINE) or (cue in (cues.NAME, cues.ROLE) and before.gap in _FIELD)
    # Ordinary people share famous names.
    if announced or cues.personal(after := stretch.text.after(last.end, 28)):
        return Match(start, end, "PERSON", doubtful=not sure)
    famous = cue == cues.PUBLIC_TITLE or cues.public(after) or _is_famous([word.word for word in words], following.word)
    famous = famous or (cues.asked_about(after) and last.kind[LIST] not in "SBD" and not last.word.endswith("oglu"))
    addressed = following.gap == " " and following.kind[CUE] in (cues.HONORIFIC, cues.FAMILIAR)
    return Match(start, end, "PERSON", bare=not (cue or addressed), doubtful=famous or not sure)


def _cue(before: Described) -> str:
    """The cue of the word before a name, if it is about the name."""
    cue, gap = before.kind[CUE], before.gap
    if cue in (cues.TITLE, cues.PUBLIC_TITLE):
        return cue if gap in (" ", ".", "d") else ""
    if cue == cues.SIGN_OFF or gap == "n":
        return cue if gap == "n" and cue in (cues.SIGN_OFF, cues.FULL_NAME) else ""
    return cue if cue in cues.ANNOUNCING + cues.GREETING and gap in (" ", ",", *_FIELD) else ""


def _is_famous(words: list[str], following: str) -> bool:
    if words[-1] not in _FAMOUS_WORDS and words[0] not in _FAMOUS_WORDS:
        return False
    spellings = [words, [*words, following]]
    # A title before the name, or a capitalised word after it, may have been taken for a part of it.
    if len(words) > 2:
        spellings += [words[1:]] * (VOCABULARY.kind(words[0])[LIST] not in "GWBD")
        spellings += [words[:-1]] * (VOCABULARY.kind(words[-1])[LIST] in "PM")
    return not PUBLIC_FIGURES.isdisjoint(map("_".join, spellings))


ENTITY = Entity(
    name="PERSON",
    presidio_name="PERSON",
    label="Ad soyad",
    normalise=lambda folded: "".join(WORD.findall(folded)),
    places=_places,
    match=_match,
)
