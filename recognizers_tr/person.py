"""People's names: a stretch of words that may be one, weighed by the lists, its capitals and the cues around it."""

import re

from recognizers_tr import name_cues, names
from recognizers_tr.finding import Match
from recognizers_tr.lexicon import COMMON, GIVEN, NOUNS, PLACES, PROVINCES, PUBLIC_FIGURES, SURNAMES, WORDY_SURNAMES
from recognizers_tr.name_cues import FAMILIAR, HONORIFICS, NAMING, NONE, OPENERS, STRONG
from recognizers_tr.names import LISTED, PLAIN_GIVEN
from recognizers_tr.reach import reach
from recognizers_tr.text import Text, Token

TRIGGERS = GIVEN | HONORIFICS | OPENERS
"""The lower-case words that `read` must see. It must see every capitalised one too."""

_GAPS = frozenset((" ", "  ", "-", "** ", " **", "** **"))
_PARTICLES = frozenset(("el", "al", "bin", "van", "von"))
_GLUED = re.compile(r"[0-9@]|_[a-z]")
_MOST_WORDS = 5
_CONTEXT = 44


def read(text: Text, token: Token) -> tuple[list[Match], int]:
    """The name that `token` begins, announces or follows, and where to go on."""
    word = token.word
    if word in HONORIFICS:
        found = _before_honorific(text, token)
    elif word in OPENERS:
        found = _after_opener(text, token)
    elif word in COMMON and word not in GIVEN:
        return [], token.end
    else:
        return _beginning_at(text, token)
    return ([found], max(found.end, token.end)) if found else ([], token.end)


def _before_honorific(text: Text, honorific: Token) -> Match | None:
    """A rare name in lower case, as in `zerdeşt bey`. Others have been found from their first word."""
    token = text.previous(honorific.start, reach(text, honorific.start))
    if token is None or token.gap != " " or text.capital(token) or not token.word.isalpha() or len(token.word) < 3:
        return None
    if names.everyday(token.word) or token.word in WORDY_SURNAMES or honorific.word in ("beyin", "beyi", "hn"):
        return None
    return None if text.before(token.start, 1) == "'" else Match(token.start, token.end, "PERSON")


def _after_opener(text: Text, opener: Token) -> Match | None:
    """A rare name in lower case, as in `adım zerdeşt pekmezci`."""
    token = text.next(opener.end)
    if (
        token is None
        or text.capital(token)
        or token.word in GIVEN
        or token.word.isdigit()
        or names.everyday(token.word)
    ):
        return None
    matches, _ = _beginning_at(text, token)
    return matches[0] if matches else None


def _beginning_at(text: Text, first: Token) -> tuple[list[Match], int]:
    if text.before(first.start, 1) == "'" and text.before(first.start, 2)[:1].isalnum():
        return [], first.end
    following = text.next(first.end)
    if not _worth_weighing(text, first, following):
        return [], first.end
    stretch = _Stretch(text, first, following)
    if stretch.begins_too_early():
        return [], first.end
    if stretch.names_a_thing():
        return [], stretch.tokens[-1].end
    found = stretch.weigh()
    if found is None:
        return [], first.end
    return [found], stretch.tokens[-1].end


def _worth_weighing(text: Text, first: Token, following: Token | None) -> bool:
    """Turns away, cheaply, the many words that only begin a sentence or only happen to be a name."""
    if first.word in PLAIN_GIVEN:
        return True
    if following and following.gap in _GAPS:
        word = following.word
        if word in LISTED or word in HONORIFICS or word in NAMING or text.capital(following):
            return first.word in GIVEN or not names.listed_word(first.word)
    if len(first.word) == 1:
        return following is not None and following.gap in (". ", ".") and names.family_name(following.word)
    if first.word in GIVEN:
        return True
    return text.before(first.start, 2) not in ("", ". ", "? ", "! ") or text.before(first.start, 6).endswith(
        _SHORT_TITLES
    )


_SHORT_TITLES = ("sn. ", "dr. ", "av. ", "dt. ", "mr. ", "ms. ", "mrs. ", "ecz. ", "uzm. ", "prof. ")


class _Stretch:
    """The words from `first` that may make up one name."""

    def __init__(self, text: Text, first: Token, following: Token | None) -> None:
        self.text = text
        self.window = text.before(first.start, _CONTEXT)
        self.cue = name_cues.before(self.window)
        self.capital = text.capital(first)
        # In lower case or in capitals throughout, a word's case says nothing.
        self.cased = self.capital and not text.shouted(first)
        self.tokens = [first]
        while following and len(self.tokens) < _MOST_WORDS and self._takes(following):
            self.tokens.append(following)
            following = text.next(following.end)
        self.following = following if following and following.gap in _GAPS else None
        self.words = [token.word for token in self.tokens]

    def _takes(self, token: Token) -> bool:
        text, last, word = self.text, self.tokens[-1], token.word
        initial = len(last.word) == 1 and token.gap in (". ", ".")
        if not (token.gap in _GAPS or initial) or word.isdigit() or word in HONORIFICS or word in FAMILIAR - {"usta"}:
            return False
        if len(self.tokens) > 1 and (names.uninflected(last.word) != last.word or self._begins_another(token)):
            return False
        # The first letters of an IBAN, a passport number or an e-mail address.
        if _GLUED.match(text.after(token.end, 2)):
            return False
        if len(word) == 1:
            return text.capital(token) and text.after(token.end, 1) == "." and text.after(token.end, 2) != ".c"
        if names.institution(word) and not (word in GIVEN and len(self.tokens) == 1):
            return False
        if word in _PARTICLES and last.word in GIVEN and self._particle(token):
            return True
        if text.capital(token) and (self.cased or not text.shouted(token)):
            surname = word in SURNAMES and last.word in GIVEN
            return surname or not names.everyday(names.uninflected(word)) or self._inflected_surname(token)
        return self._takes_uncased(token)

    def _begins_another(self, token: Token) -> bool:
        """Whether the name is complete without the token: `Orhan Pamuk Nobel'i aldı`, or two names in a row."""
        if token.word in PROVINCES and token.word not in LISTED:
            return True
        words = [taken.word for taken in self.tokens]
        if "_".join(words) in PUBLIC_FIGURES and words[-1] not in GIVEN:
            return "_".join([*words, token.word]) not in PUBLIC_FIGURES and not names.family_name(token.word)
        if token.word not in PLAIN_GIVEN or self.tokens[-1].word in PLAIN_GIVEN or self.tokens[0].word not in GIVEN:
            return False
        following = self.text.next(token.end)
        return self.tokens[-1].word in SURNAMES and bool(
            following and following.gap == " " and following.word in SURNAMES
        )

    def _inflected_surname(self, token: Token) -> bool:
        """`Ayşe Yazgısı`: after a first name, a capital outweighs an ending."""
        return self.cased and self.tokens[-1].word in PLAIN_GIVEN and token.word not in COMMON

    def _particle(self, token: Token) -> bool:
        following = self.text.next(token.end)
        return following is not None and following.gap in (" ", "-") and self.cased and self.text.capital(following)

    def _takes_uncased(self, token: Token) -> bool:
        last, word = self.tokens[-1].word, names.uninflected(token.word)
        if token.gap == "-" or (
            self.capital and not self.text.capital(token) and len(self.tokens) > 1 and not self.cue
        ):
            return False
        if names.family_name(word) and word not in COMMON:
            return True
        # Once there is a surname, only a sure one can follow it.
        if len(self.tokens) > 1 and last not in GIVEN:
            return False
        if word in LISTED:
            return word not in WORDY_SURNAMES or self._fits_wordy(token)
        if names.everyday(word) or len(word) < 3 or (len(self.tokens) > 1 and last in SURNAMES):
            return False
        if self.cue == STRONG or (self.cue and last in GIVEN and self._closes(token)):
            return not self.cased or self._closes(token)
        if last in PLAIN_GIVEN and not self.cased:
            return word not in PLACES
        return last in GIVEN and not self.cased and names.surname_like(word)

    def _fits_wordy(self, token: Token) -> bool:
        """`Şen` and `Can` follow a first name as a surname more often than `sen` and `can` do as words."""
        if self.cue or (self.tokens[-1].word in PLAIN_GIVEN and token.word not in COMMON and not self.cased):
            return True
        following = self.text.next(token.end)
        return following is not None and following.gap == " " and names.family_name(following.word)

    def _closes(self, token: Token) -> bool:
        following = self.text.next(token.end)
        return following is None or following.gap != " " or following.word in COMMON or following.word.isdigit()

    def begins_too_early(self) -> bool:
        """In `Havaleyi Ali Kaya yaptı` the first word has its capital from the sentence."""
        first, *rest = self.words
        if first in LISTED or not rest or rest[0] not in GIVEN or self.cue == STRONG or len(first) == 1:
            return False
        if self.cased and not self.text.opens_sentence(self.tokens[0]):
            return False
        addressed = self.following is not None and self.following.word in HONORIFICS
        return len(rest) > 1 or addressed or (rest[0] not in SURNAMES and names.may_be_inflected(first))

    def names_a_thing(self) -> bool:
        """`Yıldız Teknik Üniversitesi`, `Ahmet Yesevi Mahallesi`; but not `Ayşe Kaya kargo bekliyor`."""
        following = self.following
        if following is None or not names.institution(following.word) or self.cue == STRONG:
            return False
        if self.text.capital(following) and not self.text.shouted(following):
            return not (self.cue and len(self.words) > 1) and not name_cues.labels_a_value(self.text, following)
        return names.compound_head(following.word) and not (self.cue and len(self.words) > 1)

    def weigh(self) -> Match | None:
        last = self.tokens[-1]
        ending = len(last.word) - len(names.uninflected(last.word)) if self.text.after(last.end, 1) != "'" else 0
        if ending and (len(self.words) > 1 or last.word[:-ending] in PLAIN_GIVEN):
            self.words[-1] = last.word[:-ending]
        found = Match(self.tokens[0].start, last.start + len(self.words[-1]), "PERSON")
        title = self.following.word if self.following else ""
        addressed = title in HONORIFICS or (title in FAMILIAR and self.words[0] in GIVEN)
        sure = self._is_a_name(addressed, title in NAMING)
        if not sure and not self._could_be_one():
            return None
        after = self.text.after(last.end, 28)
        personal = bool(self.cue) or addressed or name_cues.personal(after)
        found.bare = not personal
        famous = self._famous(title) or name_cues.public(self.window, after)
        found.doubtful = not sure or (famous and not self._claimed(after))
        return found

    def _famous(self, title: str) -> bool:
        words = self.words
        spellings = (words, [*words, title], words if words[0] in GIVEN else words[1:])
        return any("_".join(spelling) in PUBLIC_FIGURES for spelling in spellings)

    def _claimed(self, after: str) -> bool:
        """Ordinary people share famous names."""
        return name_cues.personal(after) or name_cues.introduces(self.window)

    def _is_a_name(self, addressed: bool, named: bool) -> bool:
        words, first = self.words, self.words[0]
        if first not in GIVEN and names.everyday(first) and not self._outweighs_ending():
            return False
        if addressed:
            return self.capital or first in GIVEN or len(words) > 1
        if self.cue == STRONG:
            return len(first) > 1 or len(words) > 1
        if len(words) == 1:
            return self._is_a_lone_name()
        if self.cue or (named and name_cues.personal(self.text.after(self.tokens[-1].end, 28))):
            listed = any(word in LISTED or names.family_name(word) for word in words)
            return listed or (self.capital and not name_cues.may_label_a_thing(self.window))
        return self._is_an_uncued_name()

    def _outweighs_ending(self) -> bool:
        """A rare first name may end like an inflected word: `Dursune Özdemir`."""
        first = self.tokens[0]
        if names.listed_word(first.word) or not self.cased or len(self.words) < 2:
            return False
        return self.cue == STRONG or (names.family_name(self.words[1]) and not self.text.opens_sentence(first))

    def _is_a_lone_name(self) -> bool:
        word = self.words[0]
        if word in PLAIN_GIVEN:
            return bool(self.cue) or (self.cased and word not in PLACES)
        if self.following and self.text.capital(self.following) and self.following.word in NOUNS:
            return False
        if word in GIVEN and self.cue:
            return word not in PROVINCES and (self.cased or self._closes(self.tokens[0])) and word not in COMMON
        return self.cased and name_cues.fills_a_field(self.window) and word not in PLACES and self._fills_line()

    def _fills_line(self) -> bool:
        following = self.text.next(self.tokens[-1].end)
        return following is None or any(mark in following.gap for mark in '\n"|;')

    def _is_an_uncued_name(self) -> bool:
        first, rest = self.words[0], self.words[1:]
        if first in PLAIN_GIVEN:
            return True
        surname = any(names.family_name(word) for word in rest) or (first in GIVEN and names.surname_like(rest[-1]))
        capitals = self.cased and self.text.capital(self.tokens[-1])
        if first in GIVEN:
            if not capitals:
                return surname and not (self.cased and rest[-1] in GIVEN and len(rest) == 1)
            return surname or rest[-1] in LISTED or (rest[-1] not in PLACES and first not in PLACES)
        if not self.capital or first in PLACES or not self.text.capital(self.tokens[-1]):
            return False
        # `YILMAZ Ayşe`, or a rare first name.
        return (surname and (self.cased or len(first) == 1)) or (first in SURNAMES and rest[0] in GIVEN)

    def _could_be_one(self) -> bool:
        """Two or three capitalised words that are nothing else, as in a row of a customer table."""
        words = self.words
        if len(words) == 1:
            return words[0] in PLAIN_GIVEN
        if len(words) > 3 or names.everyday(words[0]) or PLACES.issuperset(words) or min(map(len, words)) < 2:
            return False
        return words[0] in GIVEN or all(self.text.capital(token) for token in self.tokens)
