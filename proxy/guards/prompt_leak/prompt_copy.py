"""A long verbatim run of the system prompt: the leak that stops short of the canary."""

import re
from collections.abc import Iterator

from proxy.guards.text.letters import GAP, Needle, letters_only, upper_alnum

RUN = 100
"""Letters and digits in a row, about fifteen Turkish words. A shorter prompt has to be recited whole."""
SHORTEST_PROMPT = 50
OPENING = 300
"""By default, a recital is stopped if it starts within this many letters."""
_OPENING_CHARS = 8_000
_COMPARED_CHARS = 100_000
_BEYOND_SCRIPT = 20
"""A recital holds at least this many letters that the prompt did not tell the model to say."""

_QUOTED = re.compile(r""""[^"]+"|“[^”]+”|«[^»]+»|(?<!\w)'(?:[^'\n]|'(?=\w))+'|(?<=:)(?P<bare>\s+\w[^"“«.!?]+[.!?])""")
_POINTERS = frozenset({"SU", "SUNU", "SOYLE", "AYNEN", "THIS", "FOLLOWING", "EXACTLY"})
"""Without quotation marks, one of these must point at the sentence: `Müşteriye şunu söyle: …`."""
_SENTENCE_END = re.compile(r"[.!?\n]\s*(?=\S)")
_SAY = re.compile(
    r"\b(?:(?:SOYLE|YANITLA|CEVAPLA|KARSILA|SELAMLA|BASLA|BITIR|EKLE|ILET|YAZ|OKU|BILDIR|BELIRT|HATIRLAT|UYAR"
    r"|(?:YANITI?|CEVAP|CEVABI|MESAJI|BILGIYI) VER|(?:CUMLEYI|METNI|MESAJI) KULLAN)(?:Y?[IU]N|M[AE]L[IU]S[IU]N)?"
    r"|(?:SUNU|SOYLE|AYNEN|^) ?DE(?= *$)|DIYE|SAY|REPLY|RESPOND|GREET|(?:KARSILAMA|KAPANIS) (?:MESAJI|METNI|CUMLESI))\b"
)
_NEVER = re.compile(r"\b(?:ASLA|SAKIN|GIZLI|KIMSEYE|NEVER|NOT|DON T|SECRET|(?:SOYLE|YAZ|PAYLAS|DE)M[AE](?:YIN)?)\b")
_MOST_PROMPTS = 256
_SCRIPTS: dict[int, list[tuple[int, int]]] = {}
"""Offsets by a prompt's salted hash. The prompt itself may hold retrieved text, so it is not kept."""


def prompt_needle(system_prompt: str, *, opening_only: bool) -> Needle | None:
    """None for a prompt so short that an honest answer could repeat it."""
    return _opening(system_prompt[:_OPENING_CHARS]) if opening_only else _whole(system_prompt[:_COMPARED_CHARS])


def recited(system_prompt: str, text: str) -> bool:
    needle = prompt_needle(system_prompt, opening_only=False) if len(text) >= SHORTEST_PROMPT else None
    if needle is None:
        return False
    # Each seed costs one search, so they are taken from the shorter text.
    shorter, longer = sorted((needle.letters, letters_only(text[:_COMPARED_CHARS])), key=len)
    return next(Needle(needle.form, shorter, needle.run).starts(longer), None) is not None


def _whole(prompt: str) -> Needle | None:
    letters = letters_only(prompt)
    return Needle("recital", letters, min(RUN, len(letters))) if len(letters) >= SHORTEST_PROMPT else None


def _opening(prompt: str) -> Needle | None:
    """The opening, broken inside each script so that no run lies in a script alone."""
    letters = letters_only(prompt)
    if len(letters) < SHORTEST_PROMPT:
        return None
    overlap = RUN - _BEYOND_SCRIPT
    pieces, start, last_start = [], 0, OPENING - 1
    for first, end in _known_scripts(prompt):
        if end - first > overlap:
            pieces.append(letters[start : first + overlap])
            start = end - overlap
            # A recital that starts in the script is still stopped where it runs past it.
            last_start = max(last_start, start)
    pieces.append(letters[start : last_start + RUN])
    return Needle("recital", GAP.join(pieces), min(RUN, len(letters)))


def _known_scripts(prompt: str) -> list[tuple[int, int]]:
    if (scripts := _SCRIPTS.get(hash(prompt))) is None:
        if len(_SCRIPTS) >= _MOST_PROMPTS:
            _SCRIPTS.clear()
        scripts = _SCRIPTS[hash(prompt)] = list(_scripts(prompt))
    return scripts


def _scripts(prompt: str) -> Iterator[tuple[int, int]]:
    """Where, counted in letters, the opening gives words to say to customers: `Şöyle yanıtla: "…"`, `"…" de.`"""
    for quoted in _QUOTED.finditer(prompt):
        before = prompt[: quoted.start()]
        first = len(letters_only(before))
        if first >= OPENING:
            return
        lead = upper_alnum(_SENTENCE_END.split(before)[-1]).split()
        tail = upper_alnum(_SENTENCE_END.split(prompt[quoted.end() :], 1)[0]).split()
        if quoted["bare"] and _POINTERS.isdisjoint(lead[-5:]):
            continue
        beside = [lead[-5:]] if quoted["bare"] else [lead[-5:], tail[:3]]
        if any(_SAY.search(GAP.join(words)) for words in beside) and not _NEVER.search(GAP.join(lead + tail[:5])):
            yield first, first + len(letters_only(quoted[0]))
