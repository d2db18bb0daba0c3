"""What a single word says about being part of a name: the lists, and Turkish word formation."""

import re
from itertools import groupby

from recognizers_tr._scan.lexicon import (
    COMMON,
    FOREIGN_GIVEN,
    GIVEN,
    INSTITUTIONS,
    NOUNS,
    PLACES,
    SURNAMES,
    WORDY_GIVEN,
    WORDY_SURNAMES,
    words,
)
from recognizers_tr._scan.text import SUFFIX, stem

LISTED = GIVEN | SURNAMES
PLAIN_GIVEN = GIVEN - WORDY_GIVEN
SELDOM_A_HEADING = PLAIN_GIVEN | words(
    "yaşar dursun durmuş satılmış döndü duran yeter mert aslı burcu ceylan volkan gözde özlem pınar ezgi sevda seher "
    "nazlı demet dilek emin engin erdem ergin ferdi fethi fikri filiz gonca görkem hakkı hale halim hikmet hilal kadri "
    "mehtap nail naim nergis nida nilüfer nimet ozan rana resul reyhan ruhi sadık salim sarp sevil sevinç simge şükran "
    "talip tuna ufuk uğur veli yağız yalçın yiğit yüksel yılmaz zeki çetin önder ümit şerif şahin berat berrak buket "
    "cihan defne damla doruk ender eyüp fahri fırat gülen güler mahir melek murad neşe sefa seçkin tekin tunç çağla"
)
SELDOM_A_HEADING |= FOREIGN_GIVEN
"""First names after which a capitalised word is a surname, whatever else it means. `Deniz` and `Bahar` are not."""
_PLAIN_SURNAMES = (SURNAMES | PLAIN_GIVEN) - WORDY_SURNAMES
_ORDINARY = (COMMON | INSTITUTIONS | NOUNS) - LISTED | words("sayın günaydın sen")

# Most surnames that no list has are two of these put together.
_HEADS = words(
    "ak kara öz er gök gül gün ay al altın altun demir taş boz sarı kızıl yeşil büyük küçük uzun koca baş can şen ulu "
    "çelik dağ yurt gür tan tek pek kurt koç bay hacı deli ince yıldız kılıç çetin aydın gümüş aslan arslan türk ok "
    "top alp"
)
_TAILS = words(
    "soy türk kaya taş demir han kan man men dağ gül can ay er el al aslan arslan doğan yurt tepe baş koç kurt tekin "
    "alp bulut yıldız yılmaz çelik göz kuş su pınar gün şen bey bay ok kol özü kul ova dere çam çay dal tan sel yol "
    "gil"
)
_COMPOUNDS = frozenset(head + tail for head in _HEADS for tail in _TAILS) - _ORDINARY - PLACES - words("erken alman")
UNMISTAKABLE = (_COMPOUNDS & SURNAMES) - WORDY_SURNAMES - GIVEN | words("yılmaz şahin arslan korkmaz yalçın")
"""Surnames that give a name away even in lower case."""
_FAMILY_ENDINGS = (
    "oglu",
    "ogullari",
    "zade",
    "soy",
    "turk",
    "kaya",
    "demir",
    "tekin",
    "aslan",
    "arslan",
    "dogan",
    "enko",
)
_FAMILY_LAST_LETTERS = frozenset(ending[-3:] for ending in _FAMILY_ENDINGS)
_FOREIGN_ENDINGS = words("ov ova ev eva yan ski sky skaya ovic ovich evic evich shvili dze poulos escu sson mann")
_FOREIGN_ENDING = re.compile(rf"[a-z]{{3,}}(?:{'|'.join(sorted(_FOREIGN_ENDINGS))})(?<![aeu]yan)").fullmatch
_HEAD = re.compile("|".join(sorted(_HEADS, key=len, reverse=True))).match
_GIVEN_ENDINGS = ("ettin", "attin", "eddin", "ullah", "nur", "gul", "naz", "han", "can", "alp", "berk")

# Endings of verbs, plurals and possessives, which names do not have. The first stand anywhere in a word.
_INFIX = re.compile(
    r"[iu]yor|[ae]c[ae][kg]|m[ae]kt[ae]|[ae]bil[im]|[dt][iu]g[iu]|l[ae]r[iu]|l[iu]g[iu]|m[ae]s[iu]n"
).search
_VERB_BACKWARDS = (
    r"[mk][iu][dt]|z[iu][nm][iu]..|r[iu][dt]..|(?:[iu]t)?s[iu]m.|k[ae]m..|k[ae]r[ae]|m[iu]r[iuae]..|[iu][dl][ae]m..|nek"
    r"|[iu]d[lrnzy].|[iu]t[kstp].|m[iu]y[aeiu]...|m[iu]l[ae]...|[ae]sr[aeiu]..|p[iu]...."
)
_NOUN_BACKWARDS = r"n?[ae][dl]n[iu]|(?:n?[ae]d|[ae])?r[ae]l...|[iu]s...|n?[iu]n[iu]..|[ae]n[iu]..|ik[ae][dt]..."
_ends_as_a_verb = re.compile(_VERB_BACKWARDS).match
_ENDING_BACKWARDS = re.compile(f"{_VERB_BACKWARDS}|{_NOUN_BACKWARDS}").match
_CASE_ENDING = re.compile(r"(?:[^lcaeo][iu]|[iue]m|[dt][ae]n?|y[ae]|l[ae])\Z").search
_SOFTENED = {"k": "g", "p": "b", "t": "d"}
_STEMS = frozenset(word for word in COMMON | INSTITUTIONS | NOUNS if len(word) > 3)
_STEMS |= {word[:-1] + _SOFTENED[word[-1]] for word in _STEMS if word[-1] in _SOFTENED}
_POSSESSED = re.compile(rf"(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:{SUFFIX.pattern})?").fullmatch
_INFLECTED_FAMILY = re.compile(rf"([a-z]{{2,}}oglu)(?:{SUFFIX.pattern})").fullmatch

_SHORT_HEADS = words("mah mh cad cd sok sk sokak cadde mahalle bulvar blv apt holding ltd teknik anadolu paşa inşaat")
# What a person may have, as well as give a name to.
_OWNED = words(
    "paketi kartı hattı tarifesi şirketi firması ismi isminin adının günü odası grubu planı projesi hastalığı"
)

_UNINFLECTED = LISTED | _ORDINARY | PLACES


def _by_opening(roots: frozenset[str], length: int) -> dict[str, tuple[str, ...]]:
    return {opening: tuple(group) for opening, group in groupby(sorted(roots), lambda root: root[:length])}


# Most words are turned away by their first letters alone.
_STEMS_BY_OPENING = _by_opening(_STEMS, 4)
_LAST_LETTERS = frozenset(ending[-2:] for ending in (*_FAMILY_ENDINGS, *_TAILS, *_FOREIGN_ENDINGS))
_LAST_LETTERS |= words("ci cu li lu")
_SURNAMES_BY_OPENING = _by_opening(_PLAIN_SURNAMES, 3)
_INSTITUTION_OPENINGS = frozenset(word[:5] for word in INSTITUTIONS if word[-1] in "iu")


def suggestive(word: str) -> bool:
    """A quick test that every unlisted `family_name` and every `surname_like` word passes."""
    return word in _COMPOUNDS or (len(word) > 4 and (word[-2:] in _LAST_LETTERS or _HEAD(word) is not None))


def given_like(word: str) -> bool:
    """Whether the word is formed like `Abdurrezzak` or `Gülnur`."""
    return len(word) > 5 and (word.endswith(_GIVEN_ENDINGS) or word.startswith("abd")) and word not in PLACES


def _formed_as_a_surname(word: str) -> bool:
    return word in _COMPOUNDS or (
        word[-3:] in _FAMILY_LAST_LETTERS and len(word) > 5 and word.endswith(_FAMILY_ENDINGS)
    )


def family_name(word: str) -> bool:
    """Whether the word is a surname by the list or by its shape, and not an everyday word."""
    if word in _PLAIN_SURNAMES:
        return True
    if len(word) < 5 or word in WORDY_SURNAMES or word in _ORDINARY or word in PLACES:
        return False
    if _formed_as_a_surname(word) or _FOREIGN_ENDING(word):
        return True
    head = _HEAD(word)
    return head is not None and len(word) > 6 and word[head.end() :] in _PLAIN_SURNAMES


def surname_like(word: str) -> bool:
    """Whether the word is formed like `Pekmezci`, `Dağdelen` or `Çevikel`, as many surnames and some words are."""
    if len(word) < 6:
        return False
    head = _HEAD(word)
    shaped = word.endswith(("ci", "cu")) or (head is not None and 2 < head.end() < len(word) - 3)
    shaped = (
        shaped or (word[-2:] in _TAILS and word[:-2] in SURNAMES) or (word[-3:] in _TAILS and word[:-3] in SURNAMES)
    )
    shaped = shaped or (word.endswith(("li", "lu")) and word[:-2] in SURNAMES)
    return shaped and not everyday(word)


def ordinary(word: str) -> bool:
    """Whether the word is one of the listed common words, with or without endings."""
    if word in _ORDINARY:
        return True
    if word[:4] not in _STEMS_BY_OPENING or word in LISTED or _formed_as_a_surname(word):
        return False
    roots = _STEMS_BY_OPENING[word[:4]]
    return word.startswith(roots) and any(
        _POSSESSED(word, len(root)) for root in roots if word.startswith(root) and word != root
    )


def everyday(word: str) -> bool:
    """Whether the word is a common word, or is inflected as only common words are."""
    if word in _ORDINARY:
        return True
    if word in LISTED or _formed_as_a_surname(word):
        return False
    return bool(_ENDING_BACKWARDS(word[::-1]) or _INFIX(word)) or ordinary(word)


def never_a_name(word: str) -> bool:
    """Stricter than `everyday`, for where a name is expected: `Kuşçubaşı` and `Dursune` only end like nouns."""
    return everyday(word) and bool(ordinary(word) or _ends_as_a_verb(word[::-1]) or _INFIX(word))


def derived(word: str) -> bool:
    """Whether the word ends as nouns and adjectives made from other words do."""
    return word.endswith(("lik", "luk", "siz", "suz", "me", "ma", "sal", "sel", "yin", "ik", "uk"))


def may_be_inflected(word: str) -> bool:
    """Whether an unlisted word ends as an object, a place or something owned does."""
    return word not in LISTED and (_CASE_ENDING(word) is not None or everyday(word))


def uninflected(word: str) -> str:
    """A name without the ending that was written with no apostrophe, as in `Korkmaza`."""
    if word in _UNINFLECTED or _formed_as_a_surname(word):
        return word
    if "oglu" in word and (found := _INFLECTED_FAMILY(word)):
        return found[1]
    return (word.startswith(_SURNAMES_BY_OPENING.get(word[:3], ())) and stem(word, _PLAIN_SURNAMES)) or word


def institution(word: str) -> bool:
    """Whether a name before this word is that of a place or an organisation."""
    if word in INSTITUTIONS:
        return True
    base = word[:5] in _INSTITUTION_OPENINGS and word not in LISTED and stem(word, INSTITUTIONS)
    return bool(base and len(base) > 4 and base[-1] in "iu")


def compound_head(word: str) -> bool:
    """Whether the word names a kind of place even in lower case, as `caddesi` does and `kargo` does not."""
    base = stem(word, INSTITUTIONS) or word
    return base in _SHORT_HEADS or (base[-1] in "iu" and base not in _OWNED)
