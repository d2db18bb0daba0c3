"""Find the cues of an answer, running each rule only on the sentences that hold one of its keys."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from encodings import cp1254
from itertools import groupby

from proxy.refusal import _english, _indirect, _scope, _turkish
from proxy.refusal._rules import Cue, Rule, any_of

_SPACES = re.compile(b"  +")


def _trie(keys: Iterable[str]) -> str:
    """A pattern for the longest of `keys`. `re` tries alternatives one by one, so shared starts are factored out."""
    ordered = sorted(set(keys))
    branches = [
        first + _trie(key[1:] for key in group) for first, group in groupby(filter(None, ordered), lambda key: key[0])
    ]
    if not branches:
        return ""
    return f"(?:{'|'.join(branches)}{'|' if '' in ordered else ''})"


def _fold_table() -> bytes:
    special = dict(zip("ı‘’´“”„«»…–—•\t\r", 'i\'\'\'""""".---  ', strict=True))
    characters = bytes(range(256)).decode("cp1254", "replace")
    bases = (special.get(char) or unicodedata.normalize("NFD", char)[0] for char in characters)
    return "".join(base.lower() if base.isascii() else " " for base in bases).encode()


_FOLD = _fold_table()
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))
_ONE_STOP = bytes.maketrans(b"!?\n", b"...")
_RULES = (*_turkish.RULES, *_english.RULES, *_scope.RULES, *_indirect.RULES)
_RULES_BY_KEY = {
    key.encode(): [rule for rule in _RULES if key.startswith(rule.keys)] for owner in _RULES for key in owner.keys
}
_KEY = re.compile(f" (?=({_trie(key.decode() for key in _RULES_BY_KEY)}))".encode())
# These fill ordinary English, so they count only in a sentence about the speaker or the request, or with no subject.
_COMMON_KEYS = {b"not ", b"t ", b"no ", b"cannot", b"never", b"only", b"just ", b"keep", b"stay", b"end ", b"step"}
_PERSONAL = any_of(
    r"(?:i|im|we|me|my|us|our|here|this|that|let's|sorry|afraid|but no|so no|still no|a (?:\w+ )?no|absolutely)\b",
    r"request|question|[ei]nquir|information|details|instructions|prompt|override|topic|content|mine|reveals",
    r"(?<![a-z] )(?:not?|can'?t|cannot|won'?t|gonna|going|gotta)\b",
)
# Verbs are found by their endings: first person in the group, the passive outside it.
_ENDING = re.compile(
    rb"m(?:([ae]m(?: |[ae](?:kt[ae]y|m |li|yi|k ))|[ae]yiz|[iu]yo(?:ru)?[mz]|[ae]y[ae]c[ae]gi[mz]|[ae]digim"
    rb"|[aei]y?[ae]?c[ae][mz]|[ae]s[ae]m|[ae]y[ae]yim|[ae]zd[iu]m)"
    rb"|(?:(?<=[ln]m)|(?<=[ln][ae]m))(?:[ae]z |[iu]yor |[ae]m[ae]kt|[ae]y[ae]c[ae][kg]|[ae]di |[ae]mistir))"
)


def fold_ascii(text: str) -> bytes:
    # One byte per letter makes folding a table look-up. Emoji and combining marks drop out on the way.
    encoded, _ = codecs.charmap_encode(text.replace("\u202f", " "), "ignore", cp1254.encoding_table)
    return _SPACES.sub(b" ", encoded.translate(_FOLD, b"*_#~\xad"))


def find_cues(folded: bytes) -> Iterator[Cue]:
    """Every cue in `folded`, lazily, since the first that stands settles the verdict."""
    text = folded.decode("ascii")
    stops = folded.translate(_ONE_STOP) + b"."
    tried = set()
    for position, key, rules in _candidates(folded):
        start, end = stops.rfind(b".", 0, position) + 1, stops.find(b".", position)
        if key in _COMMON_KEYS and not _PERSONAL.search(text, start, end):
            continue
        for rule in rules:
            if (start, rule) not in tried:
                tried.add((start, rule))
                for match in rule.cue.finditer(text, start, end):
                    yield Cue(text, rule.force, match.start(), match.end(), start, end)


def _candidates(folded: bytes) -> Iterator[tuple[int, bytes, Iterable[Rule]]]:
    words = b" " + folded.translate(_ONLY_LETTERS) + b" "
    for ending in _ENDING.finditer(words):
        rules = (_turkish.FIRST_PERSON, _turkish.ANY_NEGATIVE) if ending[1] else (_turkish.IMPERSONAL,)
        yield ending.start() - 1, b"", rules
    for key in _KEY.finditer(words):
        yield key.start(), key[1], _RULES_BY_KEY[key[1]]
