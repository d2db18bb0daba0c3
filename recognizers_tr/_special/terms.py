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
_SOFT = {"k": "g", "p": "b", "t": "d"}
_CLAUSE = re.compile(r"(?:[^.!?\n]|\.(?=[0-9])){0,72}+")
_EARLIER_CLAUSES = re.compile(r".*(?:[!?\n]|[a-z]{3}\.)(?=\s*\S)|.*[!?]|.*[a-z]{3}\. ", re.DOTALL)
_APOSTROPHE = re.compile(r"'([a-z]+)")


class Mention:
    """A term in its sentence. `lead` and `rest` are the words before and after it, each with a space before it."""

    __slots__ = ("end", "ending", "kind", "label", "lead", "question", "rest", "start", "text")

    def __init__(self, text: Text, start: int, end: int, kind: str, ending: str) -> None:
        clause = _CLAUSE.match(text.low, end)
        assert clause is not None
        if text.open and clause.end() + 2 > len(text.low):
            raise Unsettled
        after = clause[0]
        if not ending and (apart := _APOSTROPHE.match(after)):
            ending, after = apart[1], after[apart.end() :]
        self.text, self.start, self.end, self.kind, self.ending = text, start, end, kind, ending
        before = text.words_before(start, 96)
        earlier = _EARLIER_CLAUSES.match(before)
        # Somebody whose name has been masked is still somebody.
        self.lead = spaced(before[earlier.end() if earlier else 0 :].replace(PLACEHOLDER, " bey "))
        self.rest = spaced(after)
        self.label = f" {columns.name(text, start)}" if text.tables.rows else ""
        """The header of its column, or the key of which it is the value."""
        if not self.label.strip() and (key := re.search(r"([a-z_ /]{2,32})[\"'*]* ?[:=][^:=.\n]{0,60}\Z", before)):
            self.label = spaced(key[1])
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
            kind, _, terms = line.partition(": ")
            for term in fold(terms).split(", ") if not line.startswith("#") else ():
                self._add(kind, term)
        firsts = {term.partition(" ")[0] for term in (*self._words, *self._verbs)}
        single = {term for term in (*self._words, *self._verbs) if " " not in term and len(term) >= OPENING}
        self.openings = frozenset(single)
        self.triggers = frozenset(firsts - single)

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
        while (
            phrase in self._beginnings and (following := text.next(last.end)) and following.gap in (" ", "-", "", "  ")
        ):
            if longer := self._term(f"{phrase} ", following.word):
                found, end = longer, following.end
            phrase, last = f"{phrase} {following.word}", following
        return (end, *found) if found else None

    def _term(self, beginning: str, word: str) -> tuple[str, str] | None:
        """Its kind and its ending."""
        shortest = min(len(word), 1 if beginning else OPENING)
        for cut in range(len(word), max(shortest - 1, len(word) - 16), -1):
            stem, ending = beginning + word[:cut], word[cut:]
            kind = self._words.get(stem)
            if kind and (not ending or (cut > 2 and kind != "said" and ENDING.fullmatch(ending))):
                return kind, ending
            if stem in self._verbs and ending:
                return self._verbs[stem], ending
        return None
