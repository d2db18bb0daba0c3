"""People's names: a stretch of words that may be one, weighed by the lists, its capitals and the cues around it."""

import re

from recognizers_tr._numbers import columns
from recognizers_tr._scan.folding import PLACEHOLDER
from recognizers_tr._scan.lexicon import (
    COMMON,
    GIVEN,
    INSTITUTIONS,
    NOUNS,
    PLACES,
    PROVINCES,
    PUBLIC_FIGURES,
    SURNAMES,
    WORDY_SURNAMES,
)
from recognizers_tr._scan.lookback import earliest_start
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr.entities._entity import Entity, Found
from recognizers_tr.entities.person import cues as name_cues
from recognizers_tr.entities.person import words as names
from recognizers_tr.entities.person.cues import (
    CERTAIN,
    FAMILIAR,
    HONORIFICS,
    LOOSE,
    NAMING,
    OPENERS,
    OWN,
    PUBLIC,
    ROLE,
    TITLES,
)
from recognizers_tr.entities.person.span import GAPS, PARTICLES, Stretch
from recognizers_tr.entities.person.words import LISTED, PLAIN_GIVEN
from recognizers_tr.finding import Match

FIRST_NAMES = GIVEN - COMMON - {"su"}
TRIGGERS = FIRST_NAMES | HONORIFICS | OPENERS | names.UNMISTAKABLE
"""The words that `read` must see, besides those that are `CAPITALISED`."""
CAPITALISED = re.compile(
    r"A(?<![Aa]A)(?:(?=(?:\. ?|[Aa]{1,47}+(?:[ *_+-]{1,5}|(?<=A), ?|[,;]))(?:A|\Z))|(?<=[,;|]A)|(?<=\| A))[Aa]*"
)
"""In a text's shape, a capitalised word that another follows or may yet follow, or that begins a table's cell."""

_TELLING = LISTED | HONORIFICS | FAMILIAR | NAMING | PARTICLES
_NO_PART = (COMMON | NOUNS | INSTITUTIONS) - _TELLING - {"o"}
_NEVER_FIRST = (COMMON | _NO_PART) - GIVEN
_CELL_BORDERS = frozenset((",", ";", "|", " | ", '","', '";"', '", "', "||", "','", "', '"))
_GOES_ON = re.compile(" [a-z]|[0-9]").match
_IS_CODE = re.compile(r"\[|\((?:\)|[a-z_]+[,=]|string)|_[a-z]").match
_CALLED = (" adli ", " isimli ", " adina")
_FAMOUS_WORDS = frozenset(word for name in PUBLIC_FIGURES for word in name.split("_"))


def _places(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    spans = [word.span() for word in CAPITALISED.finditer(text.shape, start, stop)]
    if text.tables.rows:
        spans += columns.name_cells(text, start)
    if text.answers(start) and (first := WORD.search(text.letters, start, stop)):
        spans.append(first.span())
    return spans


def _match(text: Text, token: Token) -> Found:
    if not token.word:
        return columns.name_in_cell(text, token.start)
    if token.word in FIRST_NAMES and (cells := in_two_cells(text, token)):
        return cells
    return None if token.word == "@" else read(text, token)


def read(text: Text, token: Token) -> Match | int:
    """The name that `token` begins, announces or follows; or else where to go on."""
    word = token.word
    if word in HONORIFICS:
        return _before_honorific(text, token) or token.end
    if word in names.UNMISTAKABLE and not text.capital(token) and (name := _before_surname(text, token)):
        return name
    if word in OPENERS and word not in GIVEN:
        first = text.next(token.end)
        if first is None or first.word in GIVEN or first.word[0] <= "9" or names.ordinary(first.word):
            return token.end
        found = _beginning_at(text, first, text.next(first.end))
        return found if isinstance(found, Match) else token.end
    if word in _NEVER_FIRST:
        return token.end
    following = text.next(token.end)
    if word not in TRIGGERS and not name_cues.asked(text, token.start):
        if following and following.word in _NO_PART and following.gap in GAPS:
            return token.end
        # Another recognizer may have asked for the word, and the text's end is no capital.
        if not CAPITALISED.match(text.shape, token.start) or (following is None and not _opens_cell(text, token)):
            return token.end
    return _beginning_at(text, token, following)


def _opens_cell(text: Text, token: Token) -> bool:
    return text.before(token.start, 2).endswith((",", ";", "|", "| "))


def in_two_cells(text: Text, first: Token) -> tuple[Match, ...]:
    """A first name and a surname in neighbouring columns. They are two findings, so that the row keeps its shape."""
    last = None if text.shape.startswith((" a", " A"), first.end) else text.next(first.end)
    if last is None or last.gap not in _CELL_BORDERS or (last.word in GIVEN and last.word not in SURNAMES):
        return ()
    if not (text.capital(first) and text.capital(last)) and not (
        first.word in PLAIN_GIVEN and names.family_name(last.word)
    ):
        return ()
    if first.word not in PLAIN_GIVEN and last.word in WORDY_SURNAMES:
        return ()
    unlisted = first.word in PLAIN_GIVEN and last.word not in PLACES and not names.everyday(last.word)
    if not (last.word in SURNAMES or names.family_name(last.word) or unlisted) or _GOES_ON(text.after(last.end, 2)):
        return ()
    return tuple(Match(token.start, token.end, "PERSON", bare=True) for token in (first, last))


def _only_opens_sentence(text: Text, token: Token) -> bool:
    """A rare name may end like an inflected word, but then only a capital in mid-sentence gives it away."""
    return (
        token.word not in GIVEN
        and names.everyday(token.word)
        and (names.ordinary(token.word) or text.opens_sentence(token))
    )


def _before_honorific(text: Text, honorific: Token) -> Match | None:
    """A rare name, as in `zerdeşt bey`. Others have been found from their first word."""
    token = text.previous(honorific.start)
    if token is None or token.gap != " " or token.word in GIVEN or not token.word.isalpha() or len(token.word) < 3:
        return None
    if (
        names.everyday(token.word)
        or token.word in WORDY_SURNAMES
        or token.start < earliest_start(text, honorific.start)
    ):
        return None
    # In lower case these two also mean `brain`.
    if text.before(token.start, 1) == "'" or (honorific.word in ("beyin", "beyi") and not text.capital(honorific)):
        return None
    return None if text.capital(honorific) and text.capital(token) else Match(token.start, token.end, "PERSON")


def _before_surname(text: Text, surname: Token) -> Match | None:
    """A rare first name in lower case, as in `nurbike öztürk`."""
    token = text.previous(surname.start, earliest_start(text, surname.start))
    if token is None or token.gap != " " or len(token.word) < 4 or not token.word.isalpha() or token.word in PLACES:
        return None
    following = text.next(surname.end)
    if names.everyday(token.word) or names.derived(token.word) or (following and names.institution(following.word)):
        return None
    return Match(token.start, surname.end, "PERSON", bare=True) if text.before(token.start, 1) != "'" else None


def _beginning_at(text: Text, first: Token, following: Token | None) -> Match | int:
    if text.low[first.start - 1] == "'" and text.before(first.start, 2)[:-1].isalnum():
        return first.end
    cue = name_cues.before(text, first.start)
    if cue < LOOSE and not _promising(text, first, following):
        return first.end
    if cue < OWN and _only_opens_sentence(text, first):
        return first.end
    stretch = Stretch(text, first, following, cue)
    if stretch.begins_too_early():
        return first.end
    return stretch.tokens[-1].end if stretch.names_a_thing() else _weigh(stretch) or first.end


def _promising(text: Text, first: Token, following: Token | None) -> bool:
    """Turns away, cheaply, the many words that only happen to be a name or to have a capital."""
    if first.word in PLAIN_GIVEN:
        return True
    if following is None or (following.gap not in GAPS and len(first.word) > 1 and not text.shouted(first)):
        return False
    word = following.word
    if word in _TELLING:
        return True
    if word in _NO_PART:
        return False
    if names.suggestive(word) and (names.family_name(word) or names.surname_like(word)):
        return True
    if first.word in GIVEN:
        return text.capital(following) or ((base := names.uninflected(word)) != word and names.family_name(base))
    if names.given_like(first.word) or names.given_like(word):
        return True
    after = text.after(following.end, 32)
    around = (
        f"{text.shape[max(first.start - 32, 0) : first.start]} {text.shape[following.end : following.end + len(after)]}"
    )
    return "000" in around or "@" in around or PLACEHOLDER in around or after.startswith(_CALLED)


def _weigh(stretch: Stretch) -> Match | None:
    text, words, last = stretch.text, stretch.words, stretch.tokens[-1]
    title = stretch.following.word if stretch.following else ""
    addressed = title in HONORIFICS or (title in FAMILIAR and words[0] in GIVEN)
    sure = _is_a_name(stretch, addressed)
    if not sure and not _could_be_one(stretch):
        return None
    after = text.after(last.end, 28)
    if words[-1] not in LISTED and words[0] not in PLAIN_GIVEN and _IS_CODE(after):
        return None
    owner = name_cues.personal(after)
    sure = sure or (owner and title in NAMING)
    famous = stretch.cue == PUBLIC or name_cues.public(after) or _is_famous(words, title)
    famous = famous or (name_cues.asked_about(after) and not names.family_name(words[-1]))
    # Ordinary people share famous names.
    doubtful = not sure or (famous and not owner and stretch.cue < OWN)
    bare = not (stretch.cue >= LOOSE or addressed or owner)
    return Match(stretch.tokens[0].start, last.start + len(words[-1]), "PERSON", bare=bare, doubtful=doubtful)


def _is_famous(words: list[str], title: str) -> bool:
    if words[-1] not in _FAMOUS_WORDS:
        return False
    spellings = (words, [*words, title], words if words[0] in GIVEN else words[1:])
    return not PUBLIC_FIGURES.isdisjoint(map("_".join, spellings))


def _is_a_name(stretch: Stretch, addressed: bool) -> bool:
    words, first, cue = stretch.words, stretch.words[0], stretch.cue
    if first not in GIVEN and names.everyday(first) and not _outweighs_ending(stretch):
        return False
    if addressed:
        return stretch.capital or first in GIVEN or len(words) > 1
    if cue == CERTAIN:
        return _follows_a_sure_cue(stretch)
    if len(words) == 1:
        return _is_a_lone_name(stretch)
    if cue < LOOSE:
        return _is_an_uncued_name(stretch)
    if first in GIVEN or (cue >= ROLE and (stretch.capital or names.given_like(first))):
        return len(first) > 1 or len(words[-1]) > 1
    listed = words[-1] in LISTED or names.family_name(words[-1])
    if cue == OWN and not listed:
        return not names.may_be_inflected(first) and not names.everyday(words[-1]) and not names.derived(first)
    return listed and (stretch.capital or not names.may_be_inflected(first))


def _follows_a_sure_cue(stretch: Stretch) -> bool:
    """The cues are also words: `10 sn bekleyin`, `soyadım evlilikle değişti`, `Saygılarımızla, Akbank Destek`."""
    text, first, words, following = stretch.text, stretch.tokens[0], stretch.words, stretch.following
    if any(word in LISTED or names.family_name(word) for word in words):
        return True
    if stretch.capital:
        firm = len(words) == 1 and following is not None and stretch.cased and text.capital(following)
        return max(map(len, words)) > 1 and not (firm and following and names.ordinary(following.word))
    cue = text.word_before(first.start)
    if (cue in TITLES and cue != "sayin") or names.derived(first.word):
        return False
    return len(words) > 1 or stretch.closes(first)


def _outweighs_ending(stretch: Stretch) -> bool:
    """A rare first name may end like an inflected word: `Dursune Özdemir`."""
    if names.never_a_name(stretch.words[0]):
        return False
    if len(stretch.words) == 1:
        return stretch.cue == CERTAIN and stretch.cased and ":" in stretch.text.before(stretch.tokens[0].start, 4)
    surname = names.family_name(stretch.words[1])
    if stretch.cue >= OWN:
        return stretch.cased or surname
    return surname and stretch.cased and not stretch.text.opens_sentence(stretch.tokens[0])


def _is_a_lone_name(stretch: Stretch) -> bool:
    text, token, word = stretch.text, stretch.tokens[0], stretch.words[0]
    cued = stretch.cue >= LOOSE
    if word in PLAIN_GIVEN:
        return cued or (stretch.cased and word not in PLACES)
    if not cued or word in PROVINCES or word in COMMON:
        return False
    following = text.next(token.end)
    if word in GIVEN:
        product = (
            following is not None
            and following.gap == " "
            and names.ordinary(following.word)
            and text.capital(following)
        )
        return not product and (stretch.cased or (stretch.cue != ROLE and stretch.closes(token)))
    fills_field = following is None or following.gap == "," or any(mark in following.gap for mark in '\n"|;')
    return stretch.cased and stretch.cue == OWN and fills_field and word not in PLACES


def _is_an_uncued_name(stretch: Stretch) -> bool:
    first, *rest = stretch.words
    if first in PLAIN_GIVEN:
        return True
    surname = any(map(names.family_name, rest))
    capitals = stretch.capital and stretch.text.capital(stretch.tokens[-1])
    if first in GIVEN:
        if stretch.cased and capitals:
            return surname or rest[-1] in LISTED or _may_be_a_surname(stretch)
        return (surname or names.surname_like(rest[-1])) and not (stretch.cased and rest[-1] in GIVEN)
    return capitals and first not in PLACES and first not in COMMON and _has_a_rare_first_name(stretch, surname)


def _has_a_rare_first_name(stretch: Stretch, surname: bool) -> bool:
    """Or has its surname first: `YILMAZ Ayşe`."""
    first, *rest = stretch.words
    if names.given_like(first) or (rest[0] in PARTICLES and len(rest) > 1 and stretch.cased):
        return True
    if rest[-1] in PROVINCES and len(rest) == 1:
        return (
            surname
            and stretch.cased
            and not names.may_be_inflected(first)
            and not stretch.text.shouted(stretch.tokens[1])
        )
    if stretch.cased and names.surname_like(rest[-1]) and not stretch.text.opens_sentence(stretch.tokens[0]):
        return True
    if stretch.cased or len(first) == 1:
        return surname or (names.family_name(first) and rest[0] in GIVEN)
    # In capitals throughout, only words that can be nothing else will do.
    given = rest[0] in PLAIN_GIVEN or names.given_like(rest[0]) or not stretch.text.shouted(stretch.tokens[1])
    surname_first = names.family_name(first) or (first in SURNAMES and not stretch.text.shouted(stretch.tokens[1]))
    if given and surname_first and (rest[0] in GIVEN or names.given_like(rest[0])):
        return True
    return rest[-1] in names.UNMISTAKABLE or (surname and rest[-1].endswith(("oglu", "ov", "ova", "enko")))


def _may_be_a_surname(stretch: Stretch) -> bool:
    """`Deniz Tozkoparan`, but not `Yağmur Botu` or `Gül Kokulu Sabun`."""
    first, last, following = stretch.words[0], stretch.words[-1], stretch.following
    if following and following.word in NOUNS and stretch.text.capital(following):
        return False
    if first in names.SELDOM_A_HEADING:
        return last not in PROVINCES
    if first in PLACES or last in PLACES or last.endswith(("me", "ma", "lik", "luk")):
        return False
    return not (last[-1] in "iu" and names.may_be_inflected(last))


def _could_be_one(stretch: Stretch) -> bool:
    """Two or three capitalised words that are nothing else, as in a row of a customer table."""
    words = stretch.words
    if len(words) == 1:
        return words[0] in PLAIN_GIVEN
    if (
        len(words) > 3
        or min(map(len, words)) < 2
        or PLACES.issuperset(words)
        or names.everyday(words[0])
        or words[0] in COMMON
    ):
        return False
    return words[0] in GIVEN or all(map(stretch.text.capital, stretch.tokens))


ENTITY = Entity(
    name="PERSON",
    presidio_name="PERSON",
    label="Ad soyad",
    normalise=lambda folded: "".join(WORD.findall(folded)),
    triggers=TRIGGERS,
    places=_places,
    match=_match,
)
