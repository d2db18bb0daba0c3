"""What a folded word is by itself. The models of names and addresses see a word as its *kind*, six characters:

| Place | Says | Values |
|---|---|---|
| `LIST` | Which list has it | `G` given name, `W` one that is also a word, `S` surname, `V` one that is also a word, `B` both, `D` both and a word, `g` and `s` rare ones, `F` and `f` foreign ones, `P` place, `M` brand; `H`, `Z`, `Q`: a given name, surname or place with an ending |
| `FORM` | How Turkish builds it | `r` root, `c` root and a short ending, `d` derived, `k` two roots, `a` a verb as names have them (`Yılmaz`), `v` another verb, `p` plural or several endings, `e` English, `o` a proper noun |
| `FREQUENCY` | How common it is | `0` to `4` |
| `SPELLING` | How much its letters look like a name's | `0` to `7` |
| `CUE` | What it says of a name beside it | See `entities/person/cues.py` |
| `PART` | Which part of a name its letters suggest | `g` a given name, `s` a surname |

`-` is none of them.
"""  # noqa: E501

import re
import sys
from array import array
from bisect import bisect_right
from typing import Any

from recognizers_tr._scan.model import Weights, load

LIST, FORM, FREQUENCY, SPELLING, CUE, PART = range(6)
NOUN, VERB = 1, 2
INFLECTED = "vp"
"""The forms that few names have."""
NAME_LIKE = "3"
"""From this `SPELLING` up, a word may be a name whatever its form."""

_LONGEST = 24
_LONGEST_INFLECTED = {"v": 7, "p": 10}
"""A longer one is not worth a look at the spelling."""
_SLOTS = 1 << 16
_SPELLING_STEPS = (-450, -300, -175, -50, 75, 200, 350)
_PART_STEPS = (-100, 50)

_CASE = r"[yn]?[aeiu]|n?[dt][ae]n?|n?[iu]n|y?l[ae]"
_PERSON = r"y?[iu]?m|n|y?[iu]z|(?:s?[iu])?n[iu]z|s[iu]n|l[ae]r"
_COPULA = rf"(?:y?[dt][iu]k?|y?m[iu]s|y?s[ae]k?|y?ken|m[iu])?(?:{_PERSON})?(?:[dt][iu]r|[dt][ae]|ki|m[iu])?"
_INFLECTION = rf"(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:{_CASE})?(?:kin?(?:{_CASE})?)?{_COPULA}"
_DERIVATION = r"c[aeiu]|l[iu][kg]?|s[iu]z|s[ae]l|c[iu][kg]"
_after_a_noun = re.compile(
    rf"(?P<c>{_CASE}|s[iu]|[iu]?m|n)|(?P<d>(?:{_DERIVATION})(?:{_CASE})?)|(?P<p>(?:{_DERIVATION}){{0,2}}{_INFLECTION})"
).fullmatch
_after_a_verb = re.compile(
    rf"(?P<a>(?:m[ae]z|[aeiu]?r|y?[ae]n|[dt][iu]|m[iu]s|s[iu]n|m[ae]n?|y?[iu]c[iu]|[iu]?[ns]|s[ae]n?)(?:{_CASE})?)"
    r"|(?P<v>(?:[iu]?[ln]|[dt][iu]r|t){0,2}(?:y?[ae]bil|y?[ae]m[aeiu]|m[aeiu])?"
    r"(?:y?[aeiu]c[ae][kgz]?|[dt][iu][kg]?|m[iu]s|s[ae]k?|m[ae][kz]?|m[ae]l[iu]|[aeiu]?r|y?[ae]n|y?[iu]p|y?[iu]nc[ae]"
    rf"|y?[ae]r[ae]k|y?[ae][ly][iu]m?|y?[iu]n|s[iu]n|y?[iu]s|(?<=m[ae])[zm]?)(?:c[ae])?{_INFLECTION})"
).fullmatch
# These give away a verb or a plural even where its root is mistyped.
_surely_inflected = re.compile(
    r"[iu]yo(?:[rmnzsdl]|\Z)|[ae]c[ae]g[iu]|m[ae]kt[ae]|[ae]bil[imd]|[dt][iu]g[iu]|l[ae]r[iu](?<!gullari)|l[iu]g[iu]"
).search
_clashes = re.compile(r"a[^aeiou]*e(?<!ke)(?!n\Z)|e[^aeiou]*a|u[^aeiou]*i(?<!ki)").search
_of_a_family = re.compile(r"[a-z]{4,9}(?:c[iu]l[ae]r|gil[a-z]{0,3})").fullmatch
_AFTER_A_VOWEL = frozenset("ya ye yi yu nin nun da de dan den yla yle ydi ydu dir dur yim yum".split())
_AFTER_A_CONSONANT = frozenset("a e i u in un da de ta te dan den tan ten la le dir dur tir tur".split())
_WITH_AN_ENDING = {"G": "H", "W": "H", "B": "H", "D": "H", "S": "Z", "V": "Z", "P": "Q"}
_LAST_VOWEL = re.compile("[aeiou](?=[^aeiou]*$)").search


def looks(features: list[str], name: Weights, given: Weights) -> tuple[str, str]:
    """The `SPELLING` and `PART` of a word with these features."""
    spelling = "01234567"[bisect_right(_SPELLING_STEPS, name.score(features))]
    if spelling < NAME_LIKE:
        return spelling, "-"
    return spelling, "s-g"[bisect_right(_PART_STEPS, given.score(features))]


class Vocabulary:
    def __init__(self, model: dict[str, Any]) -> None:
        self.kinds: dict[str, str] = {}
        for kind, words in model["kinds"].items():
            self.kinds.update(dict.fromkeys(words.split(), sys.intern(kind)))
        self._roots = {root: int(classes) for classes, roots in model["roots"].items() for root in roots.split()}
        self._name, self._given = Weights(model["name"]), Weights(model["given"])
        self._slips = frozenset(model["slips"].split())
        # Of a word that was met, only its salted hash stays, in a table that never grows.
        self._hashes = array("q", bytes(8 * _SLOTS))
        self._met = [""] * _SLOTS

    def kind(self, word: str) -> str:
        return self.kinds.get(word) or self.unlisted(word)

    def unlisted(self, word: str) -> str:
        """The kind of a word that `kinds` lacks."""
        hashed = hash(word)
        slot = hashed % _SLOTS
        kind = self._met[slot]
        if self._hashes[slot] != hashed or not kind:
            kind = self._met[slot] = sys.intern(self._analysed(word))
            self._hashes[slot] = hashed
        return kind

    def _analysed(self, word: str) -> str:
        form = "p" if len(word) > _LONGEST else self.form(word)
        listed = "-" if form == "v" else self.inflected(word)[0]
        plain = form in INFLECTED and len(word) > _LONGEST_INFLECTED[form] and not _of_a_family(word)
        if (plain and listed == "-") or word in self._slips:
            return f"{listed}{form}00--"
        spelling, part = looks(self.features(word, form), self._name, self._given)
        return f"{listed}{form}0{spelling}-{part}"

    def features(self, word: str, form: str) -> list[str]:
        """What the spelling models see: runs of letters, the longest word that it opens with, and what is left."""
        edged = f"^{word}$"
        features = [f"{form}{len(word)}", edged[:5], edged[:6], edged[-3:], edged[-5:]]
        if form in INFLECTED:
            features += (edged[:4], edged[-4:])
        else:
            features += [edged[at : at + 4] for at in range(len(word) - 1)]
            features += [word[at : at + 3] for at in range(len(word) - 2)]
        listed = self.kinds.get
        for cut in range(len(word) - 1, 2, -1):
            if opening := listed(word[:cut]):
                rest, size = word[cut:], "0123456"[min(cut, 6)]
                sort = "!" if len(rest) < 3 else listed(rest, "?")[:SPELLING]
                return [
                    *features,
                    f"<{opening[:SPELLING]}{sort[0]}",
                    f"<{size}{opening[LIST]}{form}",
                    f">{sort}",
                    f"+{rest}",
                ]
        return features

    def form(self, word: str) -> str:
        roots = self._roots
        if word in roots:
            return "r"
        if _surely_inflected(word, 2):
            return "v"
        form = "-"
        for cut in range(len(word) - 1, 1, -1):
            if classes := roots.get(word[:cut]):
                ending = (classes & NOUN and _after_a_noun(word, cut)) or (classes & VERB and _after_a_verb(word, cut))
                if ending:
                    # Too many names would pass for a very short root with its endings, or for one out of harmony.
                    weak = (cut == 2 and len(word) < 7) or _clashes(word, max(cut - 3, 0))
                    return "a" if weak and ending.lastgroup in ("v", "p") else str(ending.lastgroup)
                if cut > 2 and len(word) - cut > 2 and word[cut:] in roots:
                    form = "k"
        return form

    def inflected(self, word: str) -> tuple[str, int]:
        """For a name or a place with an ending and no apostrophe: its `LIST` value, and where the name ends."""
        for cut in range(len(word) - 1, max(len(word) - 4, 2), -1) if word[-1:] in "aeiunrm" else ():
            name, ending = word[:cut], word[cut:]
            if ending in (_AFTER_A_VOWEL if name[-1] in "aeiou" else _AFTER_A_CONSONANT):
                listed = "Z" if name.endswith("oglu") else _WITH_AN_ENDING.get(self.kinds.get(name, "-")[LIST])
                if listed and (vowel := _LAST_VOWEL(name)) and {"a": "e", "e": "a"}.get(vowel[0], "-") not in ending:
                    return listed, cut
        return "-", len(word)


VOCABULARY = Vocabulary(load("words"))
