"""Telling what the end user typed from what the application pasted into the same message. Doubt means pasted."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat

from proxy import pacing
from proxy.guards.text.letters import letters_only
from proxy.settings.pii import PiiSettings
from recognizers_tr._scan.folding import fold


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_LINE = r"^[ \t>*#=\[-]{0,8}"
_COLON = r"[ \t*=\]-]{0,8}(?::\**|\r?$)"
_ASKS = (
    r"(?:(?:user|customer|original|follow[ -]up|kullanıcı(?:nın)?|müşteri(?:nin)?)(?:'s)? )?"
    r"(?:soru(?:su|m)?|question|query(?: is as follows)?|sorgu(?:su)?)|(?:user|follow[ -]up) (?:message|input)"
    r"|(?:kullanıcı(?:nın)?|müşteri(?:nin)?) mesajı"
)
_QUESTION = _pattern(rf"{_LINE}(?:the )?(?:{_ASKS}){_COLON}|\b(?:soru|question|query)\**:\**|<(?:question|soru|query)>")
_CONTEXT = _pattern(
    rf"{_LINE}(?:(?:new|ilgili|ek|bulunan|getirilen|relevant|retrieved|related|additional) )?"
    r"(?:ba[ğg]lam(?: bilgisi| bilgileri)?|context|belge(?:ler)?|d[oö]k[uü]man(?:lar)?|documents?|kaynak(?:lar)?|"
    r"sources?|kayıtlar|records?|passages?|pasaj(?:lar)?|bilgi (?:bankası|tabanı)|knowledge(?: base)?|references?|"
    rf"arama sonu[çc](?:u|ları)|search results?)(?: #?\d+)?{_COLON}"
)
# Nothing after one of these is the user's, whatever labels it holds.
_MACHINE = _pattern(
    rf"{_LINE}(?:observation|gözlem|tool (?:result|output|response)|araç (?:sonucu|çıktısı|yanıtı)|function result|"
    rf"(?:konuşma|sohbet|görüşme)(?:n[ıi]n)? özeti|summary|current summary){_COLON}"
    r"|summary of (?:the|our|earlier|previous)|conversation summary|önceki (?:konuşma|sohbet|görüşme)\w* özeti"
)
_INSTRUCTION = _pattern(
    r"context information|(?:following|retrieved|provided|given|above|new|these|pieces of) (?:context|documents?|"
    r"sources?)|answer the (?:user's )?(?:question|query)|given the|(?:based on|use|using) the (?:following|"
    r"information)|summari[sz]e|(?:aşağıdaki|yukarıdaki|verilen|şu|bu) (?:bağlam|belge|d[oö]k[uü]man|kaynak|bilgi|"
    r"kayıt|met[in]|konuşma|içeri)[^\n]{0,80}(?:yanıtla|cevapla|cevap ver|yanıt ver|özetle|kullanarak|dayanarak)|"
    r"soruyu (?:yanıtla|cevapla)"
)
_STRUCTURE = _pattern(
    r"^[ \t]{0,8}(?:[-=_*~]{3,}[^\n]{0,60}$|#{1,6} \S|```|\"\"\"|\[\d{1,3}\] |\|.+\|)|"
    r"[{,]\s{0,40}[\"'][^\"'\n]{1,40}[\"'] ?:"
    rf"|{_LINE}(?:human|user|ai|assistant|asistan|system|kullanıcı|müşteri|temsilci|chat history|sohbet geçmişi|geçmiş|"
    rf"özet|"
    r"(?:helpful |refined |new )?answer|cevap|yanıt|sonuç|sonuçlar|results?|thought|action|page_content|file_path|"
    r"file_name|(?:müşteri|hasta|abone|üye) (?:kaydı|kayıtları|listesi)|(?:kayıt|bilet|talep|ticket|sonuç|"
    r"yorum) #?\d+)\**:"
)
_EMPTY_ANSWER = _pattern(
    rf"(?:{_LINE}(?:\w+ )?(?:answer|cevap|yanıt|question){_COLON}|</(?:question|soru|query)>)\s*\Z"
)
_NO_WRAPPER = r"(?!(?:p|br|b|i|u|a|em|strong|span|div|ul|ol|li|question|soru|query)\b)"
_OPENING_TAG = re.compile(rf"<{_NO_WRAPPER}[^\W\d][\w-]{{1,40}}(?:\s[^<>]{{0,200}})?>", re.IGNORECASE)
_CLOSING_TAG = re.compile(rf"</{_NO_WRAPPER}[\w-]{{2,41}}>", re.IGNORECASE)
# In LlamaIndex's prompts for refining an answer, that answer follows the question.
_REFINED = _pattern(r"^(?:original answer|we have provided an existing answer):")
_INSTRUCTION_WORDS = ("context", "document", "source", "the ", "summari", "ozetle", "kullanarak", "dayanarak")
_NEEDS = {
    _MACHINE: ("observation", "gozlem", "tool ", "arac ", "function", "ozet", "summary"),
    _INSTRUCTION: (*_INSTRUCTION_WORDS, "yanit", "cevap"),
    _QUESTION: ("soru", "sorgu", "question", "query", "message", "input", "mesaji"),
    _CONTEXT: (":", "\n"),
    _STRUCTURE: (":", "\n", "[", "|", "#", "`", '"""'),
}
"""A sign is searched for only in a text with one of these, folded. Most messages need no search."""
_INSIDE_A_LINE = {
    _MACHINE: ("summary", "ozeti"),
    _INSTRUCTION: (*_INSTRUCTION_WORDS, "yanitla", "yanit ver", "cevapla", "cevap ver"),
    _QUESTION: ("soru:", "soru*", "<soru", "question", "query", "</"),
    _CONTEXT: ("</",),
    _STRUCTURE: ('":', "':", '" :', "' :", "</"),
}
"""Without one of these either, a sign can only open a line."""
_LONGEST_LABEL = 64
_MOST_GUESSED = 200_000


class TypedText:
    def __init__(self, settings: PiiSettings) -> None:
        closers: dict[str, list[str]] = {}
        for opener, closer in settings.context_delimiters:
            closers.setdefault(opener, []).append(closer)
        self._signs = {next((sign for sign in opener if not sign.isalpha()), "") for opener in closers}
        self._delimiters = [
            (letters_only(opener), _any_of([opener]), _any_of(ends)) for opener, ends in closers.items()
        ]

    def guess(self, text: str) -> list[range]:
        """The stretches of a user message that were typed."""
        if len(text) > _MOST_GUESSED:
            return []
        wrapped = _tagged(text)
        # Blanked, so that a label inside a document is not taken for the template's.
        outside = text[: wrapped.start] + "\n" * len(wrapped) + text[wrapped.stop :] if wrapped else text
        typed = [_words_of_user(outside)]
        for pasted in (wrapped, *self._delimited(text)):
            typed = [part for stretch in typed for part in _without(stretch, pasted)]
        return typed

    def _delimited(self, text: str) -> list[range]:
        if not any(sign in text for sign in self._signs):
            return []
        letters = letters_only(text)  # A search that ignores case is slow, and most messages need none.
        stretches = []
        for word, opener, closer in self._delimiters:
            if word in letters and (opened := opener.search(text)):
                # To the last closer: a retrieved document may hold one of its own.
                ends = [match.start() for match in closer.finditer(text, opened.end())]
                # Where the question came first, any later "Soru:" is a document's own.
                is_closed = ends and not closer.search(text, 0, opened.start())
                stretches.append(range(opened.start(), ends[-1] if is_closed else len(text)))
        return stretches


def listed(messages: Sequence[str], typed: Sequence[str]) -> list[list[range]]:
    """Where the listed texts stand in each user message. In order, so that a later one changes no earlier turn."""
    stretches: list[list[range]] = [[] for _ in messages]
    following = 0
    for words in filter(None, map(str.strip, typed)):
        pacing.pause()
        order = (*range(following, len(messages)), *reversed(range(following)))
        if (index := next((index for index in order if words in messages[index]), None)) is not None:
            stretches[index] += _places(words, messages[index])
            following = max(following, index + 1)
    return stretches


def _places(words: str, text: str) -> Iterator[range]:
    """Without a pattern, which would stay in the cache of `re`."""
    end = 0
    while (start := text.find(words, end)) >= 0:
        end = start + len(words)
        yield range(start, end)


def _tagged(text: str) -> range:
    """From the first tag to the last closing one, or to the end if the first is never closed."""
    opened = _OPENING_TAG.search(text) if "<" in text else None
    closers = list(_CLOSING_TAG.finditer(text)) if "</" in text else []
    if opened is None:
        return range(closers[-1].end() if closers else 0)
    name = opened[0][1:-1].split()[0].lower()
    if not any(closer[0][2:-1].lower() == name for closer in closers) or _OPENING_TAG.search(text, closers[-1].end()):
        return range(opened.start(), len(text))
    return range(opened.start() if opened.start() < closers[0].start() else 0, closers[-1].end())


def _words_of_user(text: str) -> range:
    """All of it; but of a template, only what its question label or its opening shows to be the user's."""
    folded = fold(text)
    signs = [sign for sign, words in _NEEDS.items() if any(map(folded.__contains__, words))]
    if not signs:
        return range(len(text))
    lines = [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]
    signs = [
        sign
        for sign in signs
        if any(map(folded.__contains__, _INSIDE_A_LINE[sign])) or any(map(sign.match, repeat(text), lines))
    ]
    if _MACHINE in signs and _MACHINE.search(text):
        return range(0)

    def first_sign(start: int, end: int) -> int:
        found = (sign.search(text, start, end) for sign in (_CONTEXT, _STRUCTURE, _INSTRUCTION) if sign in signs)
        return min((each.start() for each in found if each), default=end)

    empty = _EMPTY_ANSWER.search(text, max(0, len(text.rstrip()) - _LONGEST_LABEL))
    end = empty.start() if empty else len(text)
    labels = list(_QUESTION.finditer(text, 0, end)) if _QUESTION in signs else []
    context = _CONTEXT.search(text) if _CONTEXT in signs else None
    if context and not (labels and labels[0].start() < context.start()):
        opening = text[: context.start()].strip()
        # After a question that came first, a label is a document's.
        if opening and first_sign(0, context.start()) == context.start() and (not labels or opening.endswith("?")):
            return range(context.start())
    if not labels:
        return range(end if not empty and first_sign(0, end) == end else 0)
    first, last = labels[0].end(), labels[-1].end()
    if context and first <= context.start():
        return range(first, context.start()) if first_sign(first, end) >= context.start() else range(0)
    if refined := _REFINED.search(text, first, end):
        asked = max(label.end() for label in labels if label.end() <= refined.start())
        return range(asked, refined.start() if first_sign(asked, refined.start()) == refined.start() else asked)
    return range(last, end if first_sign(last, end) == end else last)


def _without(stretch: range, pasted: range) -> list[range]:
    if not pasted:
        return [stretch] if stretch else []
    parts = range(stretch.start, min(stretch.stop, pasted.start)), range(max(stretch.start, pasted.stop), stretch.stop)
    return [part for part in parts if part]


def _any_of(delimiters: list[str]) -> re.Pattern[str]:
    # A heading may be in bold: `**Bağlam**:`.
    return re.compile("|".join(re.escape(d).replace(":", r"\*{0,2} ?:") for d in delimiters), re.IGNORECASE)


def is_summary(text: str) -> bool:
    return _MACHINE.search(text, 0, 200) is not None
