"""E-mail addresses, also disguised (`ali [at] ornek.com`) or spoken (`ali nokta can et gmail nokta com`)."""

import re

from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.lexicon import GIVEN, SURNAMES, words
from recognizers_tr._scan.lookback import earliest_start
from recognizers_tr._scan.text import LETTER, WORD, Text, Token, stem
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

TRIGGERS = words("at et kuyruklu")
SPELLED_MARKS = TRIGGERS | words("nokta dot tire alt çizgi alttire underscore işareti")
_ENDINGS = words(
    "com net org edu gov mil info biz io co me tr de uk nl fr eu at ch be us ru az dev app ai tv bel av gen web name "
    "online xyz site tech kom example test"
)
_PROVIDERS = words("gmail hotmail outlook yahoo yandex icloud mynet protonmail cimeyl hotmeyl")
# What stands before a host in a command.
_ACCOUNTS = words("git root ubuntu")
_MACHINES = ".gserviceaccount.com"
_FILES = words("png jpg jpeg gif svg webp js css")

_DOT = r"(?: ?[\[({<] ?(?:nokta|dot|\.) ?[\])}>] ?| (?:nokta|dot|\.) )"
_MARK = rf"(?:{_DOT}| (?:alt ?tire|alt cizgi|underscore|tire) )"
_AT = r" ?(?:[\[({<_-] ?(?:at|et|@) ?[\])}>_-]|@|(?<= )(?:at|et|kuyruklu a)(?: isareti)?(?= )) ?"
_ATOM = rf"(?:{LETTER}|[0-9])"
_LOCAL_REVERSED = re.compile(rf"(?:{_ATOM}|[._%+*-]){{1,64}}")
_AT_SIGN = re.compile(rf"[*`]{{0,2}}(?:{_AT})[*`]{{0,2}}")
_LAST_AT = re.compile("@(?!@)")
_MAILBOX = re.compile(r"[a-z0-9._-]{1,48}+@").match
_MAILBOX_REVERSED = re.compile(r"[a-z0-9._-]{1,48}+(?![a-z0-9._-])").match
_FIELD = re.compile(r"""([a-z0-9._-]++)@(?:[a-z0-9]{1,32}\.){1,3}(?:com|net|org|tr)(?=[;|"]|,(?!com))""").match
_ORDINARY = re.compile(r"[a-z0-9._+-]+@[a-z0-9.-]+").fullmatch
_DOT_COM = re.compile(r"(?:[. ]| nokta )com").match
_IRISH = re.compile(r"(?:\A|[^a-z0-9])[od]'\Z").search
_MARK_BEFORE = re.compile(rf"{_MARK}\Z")


def normal(folded: str) -> str:
    if _ORDINARY(folded):
        return folded
    address = re.sub(_DOT, ".", folded.strip())
    address = re.sub(r" (?:alt ?tire|alt cizgi|underscore) ", "_", address).replace(" tire ", "-")
    if "@" not in address or re.search(r"[\[({<]@", address):
        address = re.sub(_AT, "@", address, count=1)
    return re.sub(r"[\s*`]", "", address)


def _places(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    """Each at sign, and the first word of its mailbox: the names in that then need no look."""
    if text.low.find("@", start) < 0:
        return []
    spans = []
    for sign in _LAST_AT.finditer(text.low, start):
        spans.append(sign.span())
        mailbox = _MAILBOX_REVERSED(text.before(sign.start(), 64)[::-1])
        if mailbox and (word := WORD.match(text.letters, sign.start() - mailbox.end(), sign.start())):
            spans.append(word.span())
    return spans


def match(text: Text, token: Token) -> Match | None:
    if token.word != "@" and (mailbox := _MAILBOX(text.low, token.start)):
        return _in_a_field(text, token.start) or _around(text, Token(mailbox.end() - 1, mailbox.end(), "@", ""))
    if token.word == "@" or token.word in TRIGGERS:
        return _around(text, token)
    return _without_at_sign(text, token) if token.word in _PROVIDERS else None


def _in_a_field(text: Text, start: int) -> Match | None:
    """An ordinary address that fills a cell or a JSON string."""
    found = _FIELD(text.after(start, 80)) if text.before(start, 1) in (";", "|", ",", '"') else None
    if found is None or found[1] in _ACCOUNTS or found[0].endswith(_MACHINES):
        return None
    return Match(start, start + found.end(), "EMAIL")


def _around(text: Text, token: Token) -> Match | None:
    """An address whose at sign, or the word for it, is `token`."""
    position = token.end
    if token.word != "@" and (extra := text.next(position)) and extra.word in ("a", "isareti"):
        position = extra.end
    first = text.next(position)
    floor = earliest_start(text, token.start)
    last = text.previous(token.start, floor)
    if first is None or last is None or not _AT_SIGN.fullmatch(text.low, last.end, first.start):
        return None
    sign = text.low[last.end : first.start]
    # `at` and `et` are words too, and ` @ali.can` is a handle.
    wordy = sign.strip() in TRIGGERS or sign == " @"
    end = _domain_end(text, first, exact=sign.strip("*`") == "@", wordy=wordy)
    if end is None or (sign == " at " and first.word == "www"):
        return None
    start = _local_start(text, last.end, floor, sign != "@")
    if text.low[start : last.end] in _ACCOUNTS or text.low.endswith(_MACHINES, 0, end):
        return None
    if _IRISH(text.before(start, 3)) and start - 2 >= floor:
        start = _local_start(text, start - 1, floor, False)
    # `kontrol et ornek.com`, `look at ornek.com`
    plain_word = start == last.start and last.word.isalpha() and last.word not in GIVEN and last.word not in SURNAMES
    if wordy and plain_word and first.word not in _PROVIDERS and " " not in text.low[first.start : end]:
        return None
    return Match(start, end, "EMAIL")


def _without_at_sign(text: Text, provider: Token) -> Match | None:
    """`mailim ali84 gmail.com`: a mailbox that no sentence has as a word, or one that is announced."""
    floor = earliest_start(text, provider.start)
    last = text.previous(provider.start, floor)
    if last is None or last.gap != " " or not _DOT_COM(text.after(provider.end, 10)):
        return None
    start = _local_start(text, last.end, floor, False)
    mailbox = text.low[start : last.end]
    if len(mailbox) < 5 or mailbox.isdigit() or (mailbox.isalpha() and not _is_announced(text, start, mailbox)):
        return None
    return Match(start, _domain_end(text, provider, exact=False, wordy=True) or provider.end, "EMAIL")


def _is_announced(text: Text, start: int, mailbox: str) -> bool:
    named = re.search(r"(?:mail|posta|adres)[a-z]*:? \Z", text.before(start, 16)) is not None
    return named and len(mailbox) > 7 and not re.search("adres|hesa[bp]|olarak|sadece|yalniz|uzanti", mailbox)


def _labels(text: Text, first: Token) -> list[tuple[Token, bool]]:
    """The tokens of a domain, each with whether a dot comes before it."""
    labels = [(first, False)]
    while len(labels) < 16 and (token := text.next(labels[-1][0].end)):
        dotted = token.gap in (".", " . ", "[.]", "(.)", " .") or (token.gap in (". ", ",") and token.word == "com")
        if token.word in ("nokta", "dot", "tire") and token.gap not in ("", ".", "-"):
            dotted, token = token.word != "tire", text.next(token.end)
        elif token.gap == " " and (token.word == "com" or (token.word == "tr" and labels[-1][0].word == "com")):
            dotted = True
        elif not dotted and token.gap not in ("", "-", "_"):
            break
        if token is None:
            break
        labels.append((token, dotted))
    return labels


def _domain_end(text: Text, first: Token, *, exact: bool, wordy: bool) -> int | None:
    end, known = None, False
    for token, dotted in _labels(text, first):
        if not dotted:
            continue
        if ending := token.word if token.word in _ENDINGS else _inflected(token.word):
            end, known = token.start + len(ending), True
        elif token.word.isalpha() and len(token.word) > 1 and token.word not in _FILES and not wordy:
            # After a known ending, a capital begins the next sentence.
            if known and text.capital(token) and not text.shouted(token):
                break
            end = token.end if exact or len(token.word) < 4 else end
    return first.end if end is None and first.word.removesuffix("com") in _PROVIDERS else end


def _inflected(word: str) -> str | None:
    return "tr" if re.fullmatch("tr(?:ye|den|de|dir|yi)", word) else stem(word, frozenset(("com", "net", "org")))


def _local_start(text: Text, end: int, floor: int, spelled: bool) -> int:
    start = end
    while found := _LOCAL_REVERSED.match(text.low[floor:end][::-1]):
        part = found[0][::-1].lstrip("._%+*-")
        start = end - len(part)
        if mark := _MARK_BEFORE.search(text.low, max(floor, start - 12), start):
            end = mark.start()
        elif spelled and _continues(text.previous(start, floor), part):
            end = start - 1
        else:
            break
    return start


def _continues(earlier: Token | None, part: str) -> bool:
    """Whether a dictated address goes on across a space, as in `ali kaya seksen beş et …`."""
    if earlier is None or earlier.gap != " ":
        return False
    return part.isdigit() or part in VALUES or (earlier.word in GIVEN and (part in SURNAMES or part in GIVEN))


ENTITY = Entity(
    name="EMAIL",
    presidio_name="EMAIL_ADDRESS",
    label="E-posta",
    normalise=normal,
    triggers=TRIGGERS | _PROVIDERS,
    places=_places,
    match=match,
)
