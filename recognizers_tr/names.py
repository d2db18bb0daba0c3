"""What a single word says about being part of a name: the lists, and Turkish word formation."""

import re

from recognizers_tr.lexicon import (
    COMMON,
    GIVEN,
    INSTITUTIONS,
    NOUNS,
    PLACES,
    SURNAMES,
    WORDY_GIVEN,
    WORDY_SURNAMES,
    words,
)
from recognizers_tr.text import SUFFIX, stem

LISTED = GIVEN | SURNAMES
PLAIN_GIVEN = GIVEN - WORDY_GIVEN
_PLAIN_SURNAMES = (SURNAMES | PLAIN_GIVEN) - WORDY_SURNAMES

_HEADS = (
    "ak|kara|oz|er|gok|gul|gun|ay|al|alt[iu]n|demir|tas|boz|sari|kizil|yesil|buyuk|kucuk|uzun|koca|bas|can|sen|ulu"
    "|celik|dag|yurt|gur|tan|tek|pek|kurt|koc|bay|haci|deli|ince|yildiz|kilic|cetin|aydin|gumus|ar?slan|turk|ok|top"
)
_TAILS = (
    "soy|turk|kaya|tas|demir|han|kan|man|men|dag|gul|can|ay|er|el|al|ar?slan|dogan|yurt|tepe|bas|koc|kurt|tekin|alp"
    "|bulut|yildiz|yilmaz|celik|goz|kus|su|pinar|gun|sen|bey|bay|ok|kol|ozu|kul|ova|dere|cam|cay|dal|tan|sel|yol|gil"
)
_FAMILY_FORM = re.compile(
    rf"[a-z]{{2,}}(?:og(?:ul)?lu|ogullari|zade|soy|turk|kaya|demir|tekin|ar?slan|dogan)|(?:{_HEADS})(?:{_TAILS})"
    r"|[a-z]{3,}(?:ova?|eva?|enko|yan|ski)(?<!ayan)(?<!eyan)(?<!uyan)"
).fullmatch
_INFLECTED_FORM = re.compile(rf"([a-z]{{2,}}oglu)(?:{SUFFIX.pattern})").fullmatch
_HEAD = re.compile(_HEADS).match
_TRADE = re.compile(r"[a-z]{3,}c[iu]").fullmatch
# Endings of verbs, plurals and possessives, which names do not have.
_INFLECTED = re.compile(
    r"[iu]yor|[ae]c[ae][kg]|m[ae]kt[ae]|[ae]bil[im]|[dt][iu]g[iu]|l[ae]r[iu]|l[iu]g[iu]|m[ae]s[iu]n"
    r"|(?:[dt][iu][mk]|..[iu]n[iu]z|..[iu]m[iu]z|..[dt][iu]r|[iu]n[dl][ae]n?|.m[iu]s(?:t[iu])?|...l[ae]r(?:d[ae]n?|[ae])?"
    r"|..m[ae]k|[ae]r[ae]k|..[iu]r[iu]m|..[ae]r[iu]m|..m[ae]d[iu]|..m[ae]l[iu]|...s[iu]|..[iu]n[iu]n?|ken|.[lrnzy]d[iu]"
    r"|.[kstp]t[iu]|..[iu]n[ae]|...[dt][ae]ki)\Z"
).search
_CASE_ENDING = re.compile(r"(?:[^lc][iu]|[iue]m|[dt][ae]n?|y[ae]|l[ae])\Z").search
_SOFTENED = {"k": "g", "p": "b", "t": "d"}
_STEMS = frozenset(word for word in COMMON | INSTITUTIONS | NOUNS if len(word) > 3)
_STEMS |= {word[:-1] + _SOFTENED[word[-1]] for word in _STEMS if word[-1] in _SOFTENED}
_POSSESSED = re.compile(rf"(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:{SUFFIX.pattern})?").fullmatch
_SHORT_HEADS = words("mah mh cad cd sok sk sokak cadde mahalle bulvar blv apt holding ltd teknik anadolu paşa inşaat")
# What a person may have, as well as give a name to.
_OWNED = words(
    "paketi kartı hattı tarifesi şirketi firması ismi isminin adının günü odası grubu planı projesi hastalığı"
)


def family_name(word: str) -> bool:
    """Whether the word is a surname by the list or by its shape, and not an everyday word."""
    if word in _PLAIN_SURNAMES:
        return True
    if word in WORDY_SURNAMES or word in COMMON or word in PLACES or len(word) < 5:
        return False
    head = _HEAD(word)
    return bool(_FAMILY_FORM(word) or (head and len(word) > 6 and word[head.end() :] in _PLAIN_SURNAMES))


def surname_like(word: str) -> bool:
    """Whether the word is formed like `Pekmezci` or `Dağdelen`, as many surnames and some other words are."""
    head = _HEAD(word)
    return bool(_TRADE(word) or (head and head.end() > 2 and len(word) > head.end() + 3)) and not everyday(word)


def everyday(word: str) -> bool:
    """Whether the word is a common word, or is inflected as only common words are."""
    if word in COMMON or word in INSTITUTIONS or word in NOUNS:
        return word not in LISTED or word in ("sayin", "gunaydin", "sen")
    if word in LISTED:
        return False
    return (_INFLECTED(word) is not None or _derived(word)) and not _FAMILY_FORM(word)


def listed_word(word: str) -> bool:
    """Whether the word is one of the listed common words, with or without endings."""
    return word not in LISTED and (word in COMMON or word in INSTITUTIONS or word in NOUNS or _derived(word))


def _derived(word: str) -> bool:
    return any(word[:cut] in _STEMS and _POSSESSED(word, cut) for cut in range(max(4, len(word) - 8), len(word)))


def may_be_inflected(word: str) -> bool:
    """Whether an unlisted word ends as an object, a place or something owned does."""
    return word not in LISTED and (everyday(word) or _CASE_ENDING(word) is not None)


def uninflected(word: str) -> str:
    """A listed name without the ending that was written with no apostrophe, as in `Korkmaza`."""
    if word in COMMON or word in LISTED or _FAMILY_FORM(word):
        return word
    return stem(word, _PLAIN_SURNAMES) or (found[1] if (found := _INFLECTED_FORM(word)) else word)


def institution(word: str) -> bool:
    """Whether a name before this word is that of a place or an organisation."""
    return word in INSTITUTIONS or (len(word) > 6 and word not in LISTED and _inflected_institution(word))


def _inflected_institution(word: str) -> bool:
    base = stem(word, INSTITUTIONS)
    return base is not None and len(base) > 4 and base[-1] in "iu"


def compound_head(word: str) -> bool:
    """Whether the word names a kind of place even in lower case, as `caddesi` does and `kargo` does not."""
    base = stem(word, INSTITUTIONS) or word
    return base in _SHORT_HEADS or (base[-1] in "iu" and base not in _OWNED)
