"""A list of terms from `words/`, and their mentions in a text with whatever ending they take."""

import re
from importlib.resources import files

from recognizers_tr._announced.spot import spaced
from recognizers_tr._numbers import columns
from recognizers_tr._scan.folding import PLACEHOLDER, fold
from recognizers_tr._scan.text import Text, Token, Unsettled

OPENING = 4
"""A shorter word is a term only as it is, or with an apostrophe before its ending."""

# A noun's endings, folded: -li, plural, owner, case, and "to be".
ENDING = re.compile(
    r"(?:l[iu])?(?:l[ae]r)?(?:(?P<own>[iu]?m(?:[iu]z)?|[iu]?n[iu]z)|s?[iu])?"
    r"(?:[ny]?[aeiu](?:[dt][ae])?|(?:n?[dt][ae](?:n|ki)?|n?[iu]n|y?l[ae])?"
    r"(?:(?P<am>y?[iu][mz]|y?[dt][iu][mk]|y?m[iu]s[iu][mz]|s[iu]n[iu]z)|y?[dt][iu]r?|y?m[iu]s|y?ken|[dt][ae])?)"
)
_is_tensed = re.compile(r"[dt][iu]|yo|or|m[iu]s|c[ae][kg]|kt[ae]").search
_SOFT = {"k": "g", "p": "b", "t": "d"}
_CLAUSE = re.compile(r"(?:[^.!?\n]++|\.(?=[0-9]))*+")
# These two read the text backwards, since a search that must end at the term would try every start.
_THIS_CLAUSE = re.compile(r"\s*+(?:[^.!?\n]++|\.(?![a-z]{3}))*+")
_KEY = re.compile(r"[^:=.\n]{0,60}+[:=] ?[\"'*]*+([a-z_ /]{2,32})")
_APOSTROPHE = re.compile(r"'([a-z]+)")


class Mention:
    """A term in its sentence. `lead` and `rest` are the words before and after it, each with a space before it."""

    __slots__ = ("end", "ending", "kind", "label", "lead", "question", "rest", "start", "text")

    def __init__(self, text: Text, start: int, end: int, kind: str, ending: str) -> None:
        clause = _CLAUSE.match(text.low, end, end + 64)
        assert clause is not None
        if text.open and clause.end() + 2 > len(text.low):
            raise Unsettled
        after = clause[0]
        if not ending and (apart := _APOSTROPHE.match(after)):
            ending, after = apart[1], after[apart.end() :]
        self.text, self.start, self.end, self.kind, self.ending = text, start, end, kind, ending
        backwards = text.words_before(start, 96)[::-1]
        earlier = _THIS_CLAUSE.match(backwards)
        assert earlier is not None
        # Somebody whose name has been masked is still somebody.
        self.lead = spaced(earlier[0][::-1].replace(PLACEHOLDER, " bey "))
        self.rest = spaced(after)
        self.label = spaced(columns.name(text, start)) if text.tables.rows else ""
        """The header of its column, or the key of which it is the value."""
        if not self.label and (key := _KEY.match(backwards)):
            self.label = spaced(key[1][::-1])
        self.question = spaced(text.question) if text.answers(start) else ""

    @property
    def is_mine(self) -> bool:
        """Its ending gives it to the speaker or the listener: `astımım`, `hamileyim`, `diyabetiniz`."""
        return is_mine(self.ending)


def is_mine(ending: str) -> bool:
    found = ENDING.fullmatch(ending)
    return found is not None and bool(found["own"] or found["am"])


class Terms:
    """A file's lines are `kind: term, term`. A term's last word takes a noun's endings; after a hyphen, a verb's.

    A term of the kind `said` takes none, and is about the speaker in any sentence.
    """

    def __init__(self, name: str) -> None:
        self._words: dict[str, str] = {}
        self._verbs: dict[str, str] = {}
        self._beginnings: set[str] = set()
        self.lists: dict[str, set[str]] = {}
        """The kinds in brackets, whose words only accompany a term."""
        for line in files("recognizers_tr").joinpath("words", f"{name}.txt").read_text(encoding="utf-8").splitlines():
            kind, _, listed = line.partition(": ")
            for term in fold(listed).split(", ") if not line.startswith("#") else ():
                self._add(kind, term)
        terms = {*self._words, *self._verbs}
        self._stems: dict[str, tuple[str, ...]] = {}
        """By their first letters, the longest first."""
        for term in sorted(terms, key=len, reverse=True):
            key = term[: term.rfind(" ") + 3 if " " in term else OPENING]
            self._stems[key] = (*self._stems.get(key, ()), term)
        self.openings = frozenset(term for term in terms if len(term) >= OPENING and not re.search("[0-9]", term))
        self.triggers = frozenset(term.partition(" ")[0] for term in terms - self.openings)

    def _add(self, kind: str, term: str) -> None:
        if kind.startswith("("):
            self.lists.setdefault(kind.strip("()"), set()).add(term)
            return
        words = term.removesuffix("-").split()
        self._beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))
        if term.endswith("-"):
            self._verbs[term[:-1]] = kind
            return
        self._words[term] = kind
        if term[-1] in _SOFT and len(words[-1]) >= OPENING:
            self._words.setdefault(term[:-1] + _SOFT[term[-1]], kind)

    def find(self, text: Text, token: Token) -> tuple[int, str, str] | None:
        """The end, kind and ending of the longest term that begins at the token."""
        found, phrase, last = self._term("", token.word), token.word, token
        end = token.end
        while phrase in self._beginnings and (following := text.next(last.end)):
            if following.gap not in (" ", "-", ""):
                break
            if longer := self._term(f"{phrase} ", following.word):
                found, end = longer, following.end
            phrase, last = f"{phrase} {following.word}", following
        return (end, *found) if found else None

    def _term(self, beginning: str, word: str) -> tuple[str, str] | None:
        """Its kind and its ending."""
        phrase = beginning + word
        if kind := self._words.get(phrase):
            return kind, ""
        stems = self._stems.get(phrase[: len(beginning) + 2 if beginning else OPENING], ())
        for stem in stems if phrase.startswith(stems) else ():
            if phrase.startswith(stem):
                ending, kind = phrase[len(stem) :], self._words.get(stem)
                if kind and kind != "said" and len(stem) > len(beginning) + 2 and ENDING.fullmatch(ending):
                    return kind, ending
                if stem in self._verbs and (_is_tensed(ending) or ending.endswith("m")):
                    return self._verbs[stem], ending
        return None
