"""What the bot asked, which says what the reply is."""

import re

from recognizers_tr._scan.folding import fold

_LONGEST = 200
_SENTENCE = re.compile(r"(?:[^.!?]|\.(?! |\n)|(?<=\b[a-z])\.|(?<=\bno)\.)+[.!?]?")
_asks = re.compile(
    r"[?:]\W*\Z|lutfen|rica|please|\b(?:yaz|gir|paylas|ilet|belirt|soyle)(?:in|iniz|yin|[a-z]+ m[iu]s)"
).search
# `Bir kod gönderdik. Lütfen buraya yazın.`
_names_nothing = re.compile(
    r"(?:(?:lutfen|simdi|buraya|asagiya|bana|bize|benimle|bizimle|onu|bunu|nedir|m[iu]s[iu]n[iu]z"
    r"|(?:yaz|gir|paylas|ilet|belirt|soyle)[a-z]*+)\W*+)++"
).fullmatch


def asked(message: str) -> str:
    """The sentences at the end of a message that ask for something, or else its last, folded."""
    sentences = _SENTENCE.findall(fold(message[-_LONGEST:]).strip())
    asking = "".join(list(filter(_asks, sentences)) or sentences[-1:]).strip()
    return "".join(sentences[-2:]).strip() if _names_nothing(asking) else asking
