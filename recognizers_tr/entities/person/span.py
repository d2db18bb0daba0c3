"""How far a name goes: the words from a first one that may belong together."""

from recognizers_tr._scan.lexicon import (
    COMMON,
    GIVEN,
    NOUNS,
    PLACES,
    PROVINCES,
    PUBLIC_FIGURES,
    SURNAMES,
    WORDY_SURNAMES,
)
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities.person import words as names
from recognizers_tr.entities.person.cues import CERTAIN, FAMILIAR, HONORIFICS, LOOSE, OWN, ROLE
from recognizers_tr.entities.person.words import LISTED, PLAIN_GIVEN

GAPS = frozenset((" ", "  ", "-", "_", "+", "** ", " **", "** **"))
PARTICLES = frozenset(("el", "al", "bin", "bint", "ibn", "van", "von", "der", "del", "dos"))
_TITLES = HONORIFICS | FAMILIAR - {"usta"}
_MOST_WORDS = 5


class Stretch:
    __slots__ = ("capital", "cased", "cue", "following", "text", "tokens", "words")

    def __init__(self, text: Text, first: Token, following: Token | None, cue: int) -> None:
        self.text = text
        self.cue = cue
        self.capital = text.capital(first)
        self.cased = self.capital and not text.shouted(first)
        """In lower case or in capitals throughout, a word's case says nothing."""
        self.tokens = [first]
        self.words = [first.word]
        """Without an ending on the last."""
        while (
            following and len(self.words) < _MOST_WORDS and self._joins(following) and (word := self._take(following))
        ):
            self.tokens.append(following)
            self.words.append(word)
            if word != following.word and text.after(following.end, 1) == "'":
                self.words[-1] = following.word
            following = text.next(following.end) if self.words[-1] == following.word else None
        self.following = following if following and following.gap in GAPS else None

    def _joins(self, token: Token) -> bool:
        if token.gap in GAPS:
            return True
        if len(self.words[-1]) == 1:
            return token.gap in (". ", ".") or (token.gap == "'" and self.text.capital(token))
        # `YILMAZ, Ayşe`, as in a list.
        inverted = (
            token.gap == ", " and len(self.words) == 1 and self.capital and not self.cased and self.cue != CERTAIN
        )
        return inverted and (token.word in GIVEN or names.given_like(token.word)) and self.text.capital(token)

    def _take(self, token: Token) -> str | None:
        """The token as a word of the name, if it is one."""
        text, word = self.text, token.word
        if word[0] <= "9" or word in _TITLES:
            return None
        capital = text.capital(token)
        if len(word) == 1:
            return word if capital and self._is_initial(token) else None
        if word in PARTICLES and self._leads_to_a_capital(token):
            return word
        base = names.uninflected(word)
        if not (
            self._fits_capital(base) if capital and (self.cased or not text.shouted(token)) else self._fits(token, base)
        ):
            return None
        # A place's name ends here, and an IBAN, a code such as `MS-654` or an e-mail address begins.
        if (names.institution(word) and word not in GIVEN) or self._is_glued(token):
            return None
        return None if len(self.words) > 1 and self._is_complete_before(token) else base

    def _is_glued(self, token: Token) -> bool:
        following = self.text.low[token.end : token.end + 1]
        if following == "-" and len(token.word) < 4 and self.text.shouted(token):
            following = self.text.after(token.end, 2)[1:]
        return following == "@" or (following.isdigit() and len(token.word) < 4)

    def _is_initial(self, token: Token) -> bool:
        after = self.text.after(token.end, 2)
        return (after[:1] == "." and after != ".c") or (token.word in "od" and after[:1] == "'")

    def _leads_to_a_capital(self, token: Token) -> bool:
        following = self.text.next(token.end) if self.cased else None
        if following and token.word in ("van", "von") and following.word == "der":
            following = self.text.next(following.end)
        return following is not None and following.gap in (" ", "-") and self.text.capital(following)

    def _is_complete_before(self, token: Token) -> bool:
        """`Orhan Pamuk Nobel'i aldı`, `Ali Kaya İzmir'de`, or two names in a row."""
        word, last = token.word, self.words[-1]
        if word in PROVINCES and word not in LISTED:
            return True
        name = "_".join(self.words)
        if name in PUBLIC_FIGURES and last not in GIVEN:
            return f"{name}_{word}" not in PUBLIC_FIGURES and not names.family_name(word)
        if word not in PLAIN_GIVEN or last not in SURNAMES or self.words[0] not in GIVEN:
            return False
        if last in PLAIN_GIVEN and word in SURNAMES:
            return False
        following = self.text.next(token.end)
        return following is not None and following.gap == " " and following.word in SURNAMES

    def _fits_capital(self, word: str) -> bool:
        last = self.words[-1]
        if word in SURNAMES and last in GIVEN:
            return True
        if self.cue >= OWN and len(self.words) == 1 and not names.never_a_name(word):
            return True
        # After a first name, a capital outweighs an ending: `Ayşe Yazgısı`.
        if self.cased and last in PLAIN_GIVEN:
            return word not in COMMON
        return not names.everyday(word) or (last in GIVEN and word in PLACES and word not in COMMON)

    def _fits(self, token: Token, word: str) -> bool:
        """Whether a word belongs, where its case does not tell."""
        last, several = self.words[-1], len(self.words) > 1
        cued = self.cue >= LOOSE
        if word in COMMON and word not in LISTED:
            return False
        if self.cased and not cued:
            # `Ayşe yılmaz`: a keyboard's capital.
            return not several and token.gap == " " and last in GIVEN and names.family_name(token.word)
        if token.gap in ("-", "_") and not self.capital and not names.family_name(word):
            return False
        if names.family_name(word) and word not in COMMON:
            return True
        return self._fits_unsure(token, word)

    def _fits_unsure(self, token: Token, word: str) -> bool:
        last, several = self.words[-1], len(self.words) > 1
        # Once there is a surname, only a sure one can follow it.
        if several and last not in GIVEN:
            return False
        if word in LISTED:
            return word not in WORDY_SURNAMES or self._fits_wordy(token)
        if self.cue >= OWN and not several and len(word) > 3 and self._ends_clause(token):
            return not names.never_a_name(word)
        if len(word) < 3 or (several and last in SURNAMES) or names.everyday(word):
            return False
        given = (self.cue == OWN and last in GIVEN) or (self.cue >= ROLE and names.given_like(last))
        if given and not self.cased and names.surname_like(word):
            return True
        if self.cue == CERTAIN or (self.cue == OWN and last in GIVEN):
            return (not self.cased and (self.cue == CERTAIN or last in PLAIN_GIVEN)) or self.closes(token)
        return not self.cased and (
            word not in PROVINCES if last in PLAIN_GIVEN else last in GIVEN and names.surname_like(word)
        )

    def _fits_wordy(self, token: Token) -> bool:
        """`Şen` and `Can` follow a first name as a surname more often than `sen` and `can` do as words."""
        if self.cue >= ROLE or (self.words[-1] in PLAIN_GIVEN and token.word not in COMMON and not self.cased):
            return True
        following = self.text.next(token.end)
        return following is not None and following.gap == " " and names.family_name(following.word)

    def _ends_clause(self, token: Token) -> bool:
        following = self.text.next(token.end)
        return following is None or following.gap not in GAPS

    def closes(self, token: Token) -> bool:
        """Whether the phrase may end with the token."""
        following = self.text.next(token.end)
        return following is None or following.gap != " " or following.word in COMMON or following.word.isdigit()

    def begins_too_early(self) -> bool:
        """In `Havaleyi Ali Kaya yaptı` and `Senatör Ali Kaya`, the first word is no part of the name."""
        first, *rest = self.words
        if not rest or rest[0] not in GIVEN or first in GIVEN or self.cue == CERTAIN or len(first) == 1:
            return False
        if first in SURNAMES or names.given_like(first):
            return len(rest) > 1 and first in NOUNS
        if self.cased and not self.text.opens_sentence(self.tokens[0]):
            return len(rest) > 1 and names.may_be_inflected(first)
        addressed = self.following is not None and self.following.word in HONORIFICS
        return len(rest) > 1 or addressed or (rest[0] not in SURNAMES and names.may_be_inflected(first))

    def names_a_thing(self) -> bool:
        """`Yıldız Teknik Üniversitesi`, `Cemal Reşit Rey Konser Salonu`; but not `Ayşe Kaya kargo bekliyor`."""
        text, token = self.text, self.following
        if token is None or self.cue == CERTAIN or (self.cue >= ROLE and len(self.words) > 1):
            return False
        titled = text.capital(token) and not text.shouted(token)
        if titled and token.word in NOUNS and not names.institution(token.word):
            token = text.next(token.end)
            return token is not None and token.gap == " " and text.capital(token) and names.institution(token.word)
        if not names.institution(token.word):
            return False
        # In `Ali Kaya Kart No: …` the word begins the next field of a form.
        return (
            not text.after(token.end, 4).startswith((":", " no", " num")) if titled else names.compound_head(token.word)
        )
