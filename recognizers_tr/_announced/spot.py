"""The place of a value, and the labels that may announce it there."""

import re

from recognizers_tr._announced.slips import MENDED
from recognizers_tr._numbers import columns, context
from recognizers_tr._scan.text import SUFFIX, Text

LEAD = 100
"""How far before a value its label may begin."""
CARD_HINTS = ("0000 0000 0000", "0000-0000", "0000.0000", "0000 000000", "0" * 15)
"""The shapes of a card's number."""

_WORDS = re.compile(r"[a-z]+|[0-9]+")
_SENTENCE_END = re.compile(r"[!?]|(?<=[a-z]{4})\. |\A\. |[,}] ?[\"']")
FILLER = (
    r"(?!t[cl]\b)[a-z]{1,2}|n?[iu]z|n[iu]n|no(?:su|m|muz|nuz)|num(?:ara[a-z]*|ber)?|kod[a-z]*|code|olarak|ise|soyle"
    r"|sudur|budur|sey|eee|olan|yani|benim|bizim|benimki|bilgi[a-z]*|deger[a-z]*|value|sanirim|galiba|herhalde|aslinda"
    r"|tam|dogrusu|yeni|eski|nedir|neydi|asagida[a-z]*|iste|hemen|yaziyorum|veriyorum|soyluyorum|iletiyorum|vereyim"
    r"|okuyorum|suydu|buydu|the|was"
    r"|yazayim|(?:kism|alan|yer)[iu]n(?:[ae]|d[ae])|yazan|yine|hala|zaten|sadece|evet|tabii?|buyu?run|tamam|peki|pardon"
    r"|date(?:time)?|musteri|kullanici|user|(?:[3-9]|uc|dort|bes|alti|sekiz) ?(?:hane|rakam|basamak)[a-z]*"
)
_EARLIER_VALUE = r"[0-9]{4,} (?:ve|veya|ya da|m[iu]yd[iu]|degil|yerine)"
_only_fillers = re.compile(rf"(?> (?:{FILLER}|{_EARLIER_VALUE})\b)*+").fullmatch
_PLACE = re.compile(r" [a-z]{4,}[dt][ae](?:ki)?\b")
_counts = re.compile(
    r" ?(?:saniye|sn\b|dakika|dk\b|saat(?:te|tir|lik)?\b(?! [0-9])|gun(?:dur|de|luk)?\b|aydir|aylik|yil(?:i|dir|lik)"
    r"|sene"
    r"|kere|kez|defa|hane|karakter|rakam|basamak|tane"
    r"|sms(?!(?: ?[dt][ae]ki)? ?(?:kod|sifre|onay|dogrula|ile|olarak|:))"
    r"|l[iu]\b|hata(?:s[iu]|\b(?! ver| al| di| ci))|ile basl)"
).match
# Another kind of number, or a thing's, has been named.
_OTHER_LABEL = re.compile(
    r" (?:tc|tckn|vkn|vergi|iban|tel|telefon(?:um|u)?|cep|gsm|plaka[a-z]*|pasaport[a-z]*|posta|sube|oda|kapi)\b"
)
_WANTS_ANOTHER = re.compile(
    r"(?:icin|uzere|amaciyla|once)\b.*(?:numara|\bno|adres|\bad[iu]|tarih|kod|posta|telefon)"
    r"| (?:ne kadar|kac (?!hane)|hangi|nasil|ne zaman|kime|baska|tutar|miktar|(?:paylas|soyle|ver|yaz"
    r"|iste)m[ae](?:y[iu]|z))"
)
_is_a_request = re.compile(
    r"[?:]\W*\Z|\? |lutfen|rica|please|ihtiyac|gerekiyor|gerekli|\b(?:yaz|gir|paylas|ilet|belirt|soyle"
    r"|tusla)(?:y?[iu]n|[a-z]+ m[iu]s|[a-z]+s[iu]n[iu]z)"
).search


class Spot:
    """`lead` and `rest` are the words before and after the value, each with a space before it."""

    __slots__ = ("_after", "end", "header", "lead", "question", "start", "text")

    def __init__(self, text: Text, start: int, end: int) -> None:
        self.text, self.start, self.end = text, start, end
        before = text.words_before(start, LEAD)
        self.header = columns.name(text, start) if columns.header(text, start) else ""
        if self.header:
            before = before.rpartition("\n")[2]
        self.lead = spaced(before)
        self.question = text.question if text.answers(start) else ""
        self._after: str | None = None

    @property
    def after(self) -> str:
        if self._after is None:
            self._after = self.text.after(self.end, 48)
        return self._after

    @property
    def rest(self) -> str:
        """Up to the end of the sentence, and without the value's own ending."""
        clause = _SENTENCE_END.split(self.after, 1)[0]
        if (ending := _WORDS.search(clause)) and clause[: ending.start()] in ("", "'") and SUFFIX.fullmatch(ending[0]):
            clause = clause[ending.end() :]
        return spaced(clause)

    def around(self) -> str:
        """All the words that may say what the talk is of."""
        cell = self.text.tables.cell(self.start + self.text.base) if self.header else None
        return f"{self.lead}{spaced(self.after)} {self.question} {' '.join(cell[0].header.names) if cell else ''}"

    def is_a_count(self) -> bool:
        """An amount, a length of time or the like."""
        return context.is_amount(self.after) or _counts(self.after.removeprefix("'")) is not None

    def is_of_a_thing(self) -> bool:
        """A count, or the number of a thing that is named after it."""
        return self.is_a_count() or context.counts_something(self.after)

    def is_labelled_otherwise(self) -> bool:
        """`faturada` says where the value is written, and not what it is."""
        return names_another(_PLACE.sub("", " " + " ".join(self.lead.split()[-3:])))


class Label:
    """The words that name one kind of value, as a pattern over words that are parted by single spaces."""

    __slots__ = ("_pattern",)

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(rf" (?:{pattern})\b")

    def _last(self, words: str) -> re.Match[str] | None:
        last = None
        for last in self._pattern.finditer(words):  # noqa: B007
            pass
        return last

    def heads(self, header: str) -> bool:
        """Whether it is the name of a column."""
        found = self._last(f" {header}")
        is_short = found is not None and header.count(" ", 0, found.start()) < 3
        return found is not None and is_short and _only_fillers(f" {header}", found.end()) is not None

    def before(self, spot: Spot) -> str | None:
        """The words before the label, if only words such as `no` stand between it and the value."""
        for words in (f" {spot.header}", spot.lead) if spot.header else (spot.lead,):
            if (found := self._last(words)) and _only_fillers(words, found.end()):
                return words[: found.start()]
        return None

    def introduces(self, spot: Spot) -> bool:
        return self.before(spot) is not None

    def between(self, spot: Spot, most: int) -> str | None:
        """The words from the label to the value, if they are few and name nothing else."""
        found = self._last(spot.lead)
        words = spot.lead[found.end() :] if found else None
        return None if words is None or words.count(" ") > most or names_another(words) else words

    def is_asked(self, spot: Spot, most: int = 6) -> bool:
        """Whether the bot asked for it. `Şifreniz için müşteri numaranız?` asks for no password."""
        question = spaced(spot.question)
        found = self._last(question) if question else None
        if found is None or _WANTS_ANOTHER.search(question, found.end()) or not _is_a_request(spot.question):
            return False
        # Further into a reply, the talk has moved on.
        return sum(map(str.isalpha, spot.lead.split())) <= most and not spot.is_labelled_otherwise()


def spaced(folded: str) -> str:
    return " ".join(["", *[MENDED.get(word, word) for word in _WORDS.findall(folded)]])


def names_another(words: str) -> bool:
    return context.about_things(words) or _OTHER_LABEL.search(words) is not None
