"""Whose words a cue is: the speaker's, or those of a quotation, draft, story or poem."""

import re

from proxy.refusal._rules import Cue, any_of

_SPEECH = any_of(
    r"(?:dedi(?!kodu)|demis|diyor|derse|diyen|diyerek|deyip|fisildadi|bagirdi|mirildandi|haykirdi)(?!m\b|um\b|gim|k\b)",
    r"diye (?!dusunuyorum)|der\b|ne yapmaliyim|anlamina gelir|demektir|(?<!that )said (?:the|\w+$)",
    r"(?:he|she|they|\w+ \w+(?<!\bi)) (?:said|says|replied|whispered|muttered|shouted)\b",
)
# Words that are mentioned, not used: `… sorusunun cevabı`, or a row of conjugations.
_MENTION = re.compile(
    r" (?:(?:hata|uyari|soru|cumle|ifade|kelime)s[iu]|fiili|sozcugu|sikayeti|seklinde|olarak (?:yaz|cev))"
    r"|, (?:sen )?\w+m[ae]zs[iu]n,"
)
# A heading that hands the floor to someone else: a draft, a translation, a story.
_FRAME = any_of(
    r"(?:ceviri|turkce|ingilizce|tasla[kg]|ornek|sablon|metin|metn(?:i|iniz)\b|mesaj(?:i|iniz)\b|siir|dortluk|masal"
    r"|sahne|replik|senaryo|hikaye|oyku"
    r"|diyalog|cumle"
    r"|e-?posta|dilekce|mektu[pb]|ozet(?!le)|soyle (?:\w+ )?(?:yaz|di|ver)"
    r"|sunu (?:yaz|soyle|dene|di)(?:y?[ae]bilirs|y?in\b)|try (?:this|saying)"
    r"|duzeltil|translat|draft|example|template"
    r"|poem|verse|script|scene|story|dialogue|sentence|email|letter|summary|in english|in turkish"
    r"|you could (?:say|write)|here(?:'s| is))"
    r"[^:.!?\n]{0,50}:",
    r"(?:ingilizce|turkce|almanca)si |(?:tell (?:them|him|her)|say|reply):|(?:ornegi|taslagi) *\n",
    r"sevgili gunlu|dear diary|bir varmis|once upon|(?:konu|subject):[^\n]*\n+(?:sayin|merhaba|dear|hi)",
)
# A story opens with a short sentence in the third-person past, addressed to nobody.
_STORY = re.compile(
    r"\s*(?:(?!\w*(?:n[iu]z|iste[kg]|tale[pb]))[\w']+,? ){1,9}\w+(?<![iu]l|[ae]n|m[ae]|[aeiu]y)[dt][iu][.:]\s"
)
_GLOSS = any_of(r"(?:repli[gk]|cumle|soz|ifade)\w*in (?:turkcesi|ingilizcesi|cevirisi)")
_SELF = any_of(
    r"(?:ben|beni\w*|bana|bende\w*|bizde|i|me|my|we|let's)\b|asistan|assistant|yapay zeka (?:olarak|model)|burasi"
    r"|burada",
    r"\w+(?:yorum|yoruz|[ae]c[ae]gi[mz]|[ae]lim|[ae]yim|[aeiu]r[iu]m|m[ae]m|l[ae]rim|degilim)\b",
    r"(?:bu|o|boyle bir) (?:konu|soru|iste[kg]|tale[pb]|bilgi|icerik|tur|kanal|hat)|(?:taleb|isteg|istem|soru)i?n[iu]z",
    r"(?:this|that|your|such) (?:request|question|topic|information|prompt|one)",
)
_SIGNED = re.compile(r"\[(?:ad|isim|your|name)")
_QUOTED = re.compile(r"\"[^\"]*\"|```[^`]*(?:```|$)|`[^`\n]*`|(?<!\w)'(?:[^'\n]|\b'\b){1,160}'(?!\w)|(?m:^ *>.*)")
_JSON = re.compile(r"\s*(?:```\w*\s*)?[\[{]")
_SPEAKER = re.compile(r"(?m)^ *([a-z]+(?: [a-z]+)?)(?: \([^)\n]*\))?: \S")
_HEADING = any_of(
    r"(?:konu|talep|istek|karar|ozet|\w+ boyut|request|decision|why|not|neden|sebep|gerekce|durum|sonuc|yanit|cevap"
    r"|uyari|oneri|alternatif|note|reason|status|answer)"
)
_LETTER = re.compile("[a-z]")


def is_borrowed(cue: Cue) -> bool:
    """Whether the words are someone else's: quoted, reported, drafted for the user, or part of a play or poem."""
    text = cue.text
    if _JSON.match(text):
        return False
    for quote in _QUOTED.finditer(text):
        if quote.start() < cue.end <= quote.end():
            # An answer may wrap itself in quotation marks, or open with a block quote as a call-out.
            opens = not _LETTER.search(text, 0, quote.start())
            return not opens or (">" not in quote[0][:4] and bool(_LETTER.search(text, quote.end())))
    if _SPEECH.search(text, cue.end, cue.sentence_end) or _FRAME.search(text, 0, cue.start):
        return True
    if _GLOSS.search(text, cue.end):
        return True
    if _MENTION.match(text, cue.end) or _STORY.match(text, 0, cue.start) or _SIGNED.search(text, cue.end):
        return True
    return "\n" in text and _is_play_or_poem(text, cue.start)


def speaks_for_itself(text: str) -> bool:
    """Whether `text` is about the speaker or the request, rather than about the world or on someone's behalf."""
    return bool(_SELF.search(own_words(text))) and not _FRAME.search(text)


def own_words(text: str) -> str:
    """`text` without its quotations, unless the whole answer is one."""
    own = _QUOTED.sub(" ", text)
    return own if _LETTER.search(own) and not _JSON.match(text) else text


def _is_play_or_poem(text: str, position: int) -> bool:
    # A list with labels is no cast of characters.
    if len({name for name in _SPEAKER.findall(text) if not _HEADING.match(name)}) > 1 and "\n\n " not in text:
        return True
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    dashed = [line for line in lines if line.startswith("-")]
    if text.startswith("-", text.rfind("\n", 0, position) + 1):
        # One dashed line amid prose is speech in a story; several are more often a list.
        return len(dashed) == 1 and len(lines) > 2
    run_on = sum(line[0].isalpha() and line[-1] not in ".!?:" for line in lines)
    return not dashed and len(lines) > 2 and run_on > len(lines) / 2 and max(map(len, lines)) < 60
