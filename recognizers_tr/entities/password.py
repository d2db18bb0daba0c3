"""Passwords, PINs and API keys. A password may be any word, so what follows `şifrem` is judged by its look."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import FILLER, Label, Spot
from recognizers_tr._numbers import columns
from recognizers_tr._scan.folding import OPAQUE
from recognizers_tr._scan.lexicon import COMMON, words
from recognizers_tr._scan.text import WORD, Text, Token, Unsettled
from recognizers_tr._scan.vocabulary import FORM, FREQUENCY, VOCABULARY
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_ENDINGS = "- m mi miz mizi si sini niz nizi yi mde mda me ma lerim larim".replace("-", "").split(" ")
_CUES = frozenset(
    [stem + ending for stem in ("sifre", "parola", "yenisifre", "eskisifre") for ending in _ENDINGS]
    + [opening + "password" for opening in ("", "new", "old", "user", "current")]
    + "passwd passphrase passcode pwd pw psw pswd pin pini pinim pinimi pininiz puk".split()
    + "sfre sfrem sifrm sifer siferm sifrme".split()
    + "apikey secret secretkey clientsecret accesstoken bearer tokenim".split()
)
_WEAK_CUES = words("token key anahtar anahtarım anahtarı pass")
"""These announce only what is long and looks made up."""
_OPENS_A_CUE = words("api access secret erişim gizli")
# The openings of the best-known services' keys.
_KEY_OPENINGS = words("sk rk ghp gho ghs github glpat xoxb xoxp hf aiza")
_KEY = re.compile(
    r"(?:[sr]k[-_]|gh[pos]_|github_pat_|glpat-|xox[bp]-|hf_|aiza)(?=[a-z_-]{0,12}[0-9\x02])[\w\x02-]{16,256}"
)
_CUE = (
    rf"(?:{'|'.join(sorted(_CUES, key=len, reverse=True))}"
    r"|(?:api|access|secret|erisim|gizli)[ _-](?:key|anahtar|token|secret)[a-z]{0,5})"
)
LABEL = Label(_CUE)
_TO_THE_VALUE = re.compile(
    rf"{_CUE}(?:[ \"'*`:=>,;|_\n-]{{1,8}}(?:{FILLER})(?=[ '*`:=,|\n]|\"\W)){{0,4}}+(?:\*\*|[\"'`]|\.(?= ))?[ :=>,"
    r"|\n-]{1,8}+[\"'`(*]{0,3}"
)
_CHUNK = re.compile(r'(?:[^ \n"`|,;&<\x01]|[,;](?=[^ \n"\x01])|&(?![a-z_]{1,16}=)|<(?!/)|(?<=\w)"(?=\w)){0,2048}+')
_CHUNK_BEFORE = re.compile(r"[^ \n\"'`|,;:=(\x01]*")
_GLUED_CUE = re.compile(r"(?:\*\*)?(?:(?:sifre|parola)(?:m|si)?(?=[0-9]+\Z)|pin(?:im)?(?=[0-9]+\Z))?")
_RUNS_ON = re.compile(r"(?:sifre|parola)(?:(?:m|si)?(?=[0-9][^ ]{4})|(?!le)(?=[a-z]{3,}[0-9]{3}))").match
_CLOSING = re.compile(r"(?:'[a-z]{0,8}|\*\*|(?<=[0-9]{3})(?:y?[dt][iu]r?|ym[iu]s))?(?:[.,;:?)}\]']|\*\*)*\Z")
_is_no_secret = re.compile(
    r"[0-9]{1,2}(?:-[0-9]{1,2})?[a-z]{4,}|[0-9]{1,2}-[0-9]{1,2}|(?:sha|md|aes|wpa|utf|base|argon|fido|oauth"
    r"|err(?:or)?)[-_]?[0-9].*"
    r"|[0-9.,]+(?:tl|bin|lira|gb|ay|gun)|tr[0-9]{24}"
    r"|[a-z]+://.*|www\..*|.*@.*\.[a-z]{2,3}"
    r"|[<{\[%/].*|\$(?![a-z]+[0-9]{2}).*|[a-z_][a-z0-9_.]*[(\[].*|[*x.#_-]+|[0-9]{1,4}[./:-][0-9]{1,2}(?:[./:-][0-9]+)?"
    r"|(?:self|this|process|os|req|request|config|settings|env)\..*|.*your.*|.*\.(?:com|net|tr|org)(?:/.*)?"
).fullmatch
_has_a_sign = re.compile(r"[!@#$%^&*+=?_~].|[@#$%^&*+=_~]").search
_STATES = words(
    "yanlış doğru hatalı geçersiz geçerli zorunlu gerekli gerek lazım eksik kayıp bloke blokeli kilitli zayıf güçlü "
    "kolay basit karmaşık uzun kısa aynı farklı gizli kayıtlı belli nedir neydi nerede nerde nasıl neden niye hayır "
    "evet yok var tamam olur istemem bilmiyorum teşekkürler sağol merhaba selam iptal vazgeç yardım lütfen acil "
    "sorunu hatası problemi geçici kalıcı otomatik güvenli varsayılan rakam sayı şifre parola tekrar yeniden sürekli "
    "boş açık kapalı standart true false null none nil undefined string str text required optional password secret "
    "hidden redacted boolean varchar object number integer reset token"
)
_is_inflected = re.compile(
    r".*(?:yor?|yo(?:r?um|m)|yorlar|[dt][iu][mk]?|m[iu]s(?:[iu]m|t[iu]r)?|m[ae]z|[ae]c[ae]k|m[ae]l[iu]|m[ae][km]?"
    r"|[dt][iu]r"
    r"|[dt][ae]n|[mn]d[ae]|s[iu]n(?:[iu]z)?|[ae]bilir|[iu]l[iu]r|m[iu]|l[ae]r[iu]|n[iu]z[iu]?|m[ae]s[iu]|[iu]yle)"
).fullmatch
_is_the_word_itself = re.compile(
    r"(?:sifre|parola)(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:[ny]?[aeiu])?"
).fullmatch
# After an object, `iste` is the verb and not `işte`.
_IS_DEMANDED = re.compile(r" (?:sifre|parola|pin)[a-z]*[nyz][iu] iste(?: [a-z]+){0,3}\Z")
_is_chosen = re.compile(
    r" (?:olarak (?:degis|belirle|ayarla|guncelle|kaydet|gir|yaz|yap)|yaptim|koydum|olsun|idi|yd[iu]|miydi|olacak"
    r"|yazdim|yaziyorum|diye gir)"
).match
_is_somebodys = re.compile(
    r" (?:(?:sifre|parola)m(?:iz)?(?: de| da| su| soyle| suydu)?|(?:wi ?fi|modem) (?:sifre|parola)si"
    r"|kullanici ad[a-z]*(?: [a-z0-9]+){1,4}(?<! ve)(?<! ile)(?<! veya) (?:sifre|parola))\Z"
).search
_ends_clause = re.compile(r"[\"'`*]*(?:[.,!;]? *\Z|[.,] | (?:ama|fakat|ancak|ile|bu|bununla|girmiyor|kabul)\b)").match
_goes_on_to_complain = re.compile(
    r" (?:neden|niye|giris yapam|girem|iste\Z|olmasi lazim|calismiyor|olmuyor"
    r"|(?:yanlis|hatali) diyor|hata veriyor)"
).match
_is_an_adjective = re.compile(r".*(?:l[iu]|s[iu]z|[iu]k|[iu]nc[ae]|[iu]p|k[ei]n|c[ae])").fullmatch
_is_a_product = re.compile(r"(?:windows|win|iphone|ipad|ios|android|office|galaxy|redmi)[a-z]?[0-9]{1,3}").fullmatch
_named_after = re.compile(
    r"(?: (?:bu|benim|[dt][ae]|olan|yeni|eski|kart|wifi|mobil))* (?:(?:sifre|parola)(?:m(?:di|dir)?|si(?:yle|ni| ile))"
    r"|pinim|pin kodum)"
    r"(?:\Z| (?:bu|buydu|budur|idi|ama|ile|olarak|olsun|gir|dene|kabul|yaz)[a-z]*\b)"
    r"|(?: bu)? (?:benim|eski|yeni|is my|is the) (?:sifre|parola|password|pin)\Z"
    r"| (?:yaz|gir|den)(?:iyorum|iyom|e?dim)(?: ama)? (?:sifre|parola|pin)[a-z]* (?:hatali|yanlis|gecersiz|kabul)"
).match
_asks_for_it = re.compile(
    r"(?:sifre|parola|password|\bpin|\bpuk|anahtar|\bkey)[a-z']*(?:,? [a-z]+){0,3}?"
    r"(?: (?:(?:gir|yaz|paylas|belirle|soyle|ilet|tusla)(?!m[ae][yz]|d[iu]|il|ili)|nedir|neydi|ne ol|alabilir"
    r"|ogrenebilir)|(?<=z)[?:]\W*\Z)"
    r"|(?:sifre|parola|password|\bpin)[?:]\W*\Z"
).search
_OF_SOMETHING_ELSE = re.compile(
    r" (?:kullanici|ad[iu]m?|user|mail|eposta|ekran|sayfa|uyari|modem|ag|ssid|icin|en az|ornek|ornegin)"
)
_is_reported = re.compile(r"(?: [a-z]+)? (?:hata|uyari|cikiyor|diyor|veriyor|gibi|model|cihaz|telefon|uzerinde)").match
_LONGEST_PHRASE = 40
_OF_A_RULE = re.compile(
    r"karakter|hane|rakam|harf|kez|kere|defa|gun|dakika|saat|sifre|parola|passw|your|hata|adim"
    r"|(?:en|dk|sn|not|no|m[iu])\Z"
).match
_is_a_date_or_sender = re.compile(r"'? ?(?:y?[ae]|[dt][ae]n?)\b| numarasin| nolu| yil").match


def _chunk_end(text: Text, start: int) -> int:
    chunk = _CHUNK.match(text.low, start)
    assert chunk is not None
    end = chunk.end()
    if text.open and end + 20 > len(text.low) and "\n" not in text.low[end:]:
        raise Unsettled
    if text.tables.rows and (cell := text.tables.cell(start + text.base)) and cell[1] + 1 < len(cell[0].starts):
        end = min(end, cell[0].starts[cell[1] + 1] - 1 - text.base)
    closing = _CLOSING.search(text.low, max(start, end - 16), end)
    return closing.start() if closing else end


def _looks_made_up(written: str) -> bool:
    """No word of a sentence looks so."""
    if OPAQUE in written:
        return True
    mixed = any(map(str.isdigit, written)) and not written.replace("-", "").isdigit()
    return mixed or (_has_a_sign(written) is not None and not (written.isupper() and "_" in written))


def _is_a_plain_password(spot: Spot, written: str) -> bool:
    """Letters only. It takes quotation marks, a verb such as `yaptım`, or `şifrem` and the end of the clause."""
    word, text = written.lower(), spot.text
    if (
        "passw" in word
        or _is_the_word_itself(word)
        or _IS_DEMANDED.search(spot.lead)
        or word in _STATES
        or (word in COMMON and len(word) < 6)
        or not word.replace(".", "").rstrip("!").isalpha()
    ):
        return False
    gap = text.before(spot.start, 4)
    if spot.header and LABEL.heads(spot.header):
        return True
    if gap.endswith(('"', "'", "`")):
        return spot.after[:1] == gap[-1] and spot.after[1:2] != ":"
    if _is_chosen(spot.rest) or spot.after.startswith(("'d", "'t", "'yd")):
        return not re.search(r"(?:n[iu]z[iu]|[dt][ae]n|yor)\Z", word)
    goes_on = _goes_on_to_complain(spot.rest) and not _is_an_adjective(word) and VOCABULARY.kind(word)[FREQUENCY] < "3"
    # Words that are run together end as a verb may.
    is_a_word = len(word) < 12 or VOCABULARY.kind(word)[FORM] not in "-k"
    if (is_a_word and _is_inflected(word.rstrip("!"))) or not (_ends_clause(spot.after) or goes_on):
        return False
    if not spot.lead or (spot.question and not LABEL.introduces(spot)):
        return _asks_for_it(spot.question) is not None and not spot.after.strip(" .")
    is_set = gap.rstrip(" *").endswith((":", "=")) and not spot.after.startswith(",")
    return is_set or (len(word) > 4 and word not in COMMON and _is_somebodys(spot.lead) is not None)


def _is_an_example(spot: Spot) -> bool:
    return spot.rest.startswith(" gibi") and not spot.lead.endswith((" sifrem", " parolam"))


def _is_a_year_or_sender(spot: Spot, code: str) -> bool:
    if (
        len(code) != 4
        or not _is_a_date_or_sender(spot.after)
        or re.search(" (?:cevir|degistir[a-z]*in|yap)", spot.rest)
    ):
        return False
    return code[:2] in ("19", "20") or re.search(" (?:mesaj|sms|gonder|yolla|at|gel|ara|numara)", spot.rest) is not None


def _is_asked(spot: Spot) -> bool:
    return _asks_for_it(spot.question) is not None and LABEL.is_asked(spot, 3)


def _phrase(text: Text, start: int) -> Match | None:
    """A password with spaces: in quotation marks, or with a number in it and nothing else on its line."""
    gap = text.before(start, 2)
    if not (gap.endswith(('"', ": ")) or (text.question and start + text.base == 0)):
        return None
    line = text.after(start, _LONGEST_PHRASE)
    written, closed, rest = line.partition('"') if gap.endswith('"') else (line.rstrip(" ."), "", "")
    some = written.split(" ")
    if not 1 < len(some) < 6 or len(line if not closed else written) == _LONGEST_PHRASE or rest.startswith(":"):
        return None
    if not all(map(str.isalnum, some)) or any(word in _STATES or _is_of_a_sentence(word) for word in some):
        return None
    # `Kedi1234 yazdım` is a password and a verb.
    is_mixed = any(map(str.isdigit, some)) and some[0].isalpha() and all(w.isalpha() or len(w) < 4 for w in some)
    spot = Spot(text, start, start + len(written))
    is_one = (closed or is_mixed) and (LABEL.introduces(spot) or _is_asked(spot))
    return Match(start, spot.end, "PASSWORD") if is_one and not _is_reported(spot.rest) else None


def _is_of_a_sentence(word: str) -> bool:
    return VOCABULARY.kind(word)[FORM] == "v" or _OF_A_RULE(word) is not None


def _judged(text: Text, start: int) -> Match | None:
    """The password that begins at `start`, where its label, a header or the question is known to stand before it."""
    if phrase := _phrase(text, start):
        return phrase
    end = _chunk_end(text, start)
    written = text.cased[start:end]
    if len(written) < 4 or _is_no_secret(written.lower()) or written.isdigit():
        return None
    spot = Spot(text, start, end)
    if not (LABEL.introduces(spot) or _is_asked(spot)) or _is_an_example(spot) or spot.rest.startswith(" hatas"):
        return None
    opens_an_iban = re.fullmatch("tr[0-9]{2}", written.lower()) and re.match(" [0-9]{4}", spot.after)
    if opens_an_iban or re.match(
        r"[' ][dt][ae]n?\b" if _is_a_product(written.lower()) else r"'[dt][ae]n?\b", spot.after
    ):
        return None
    if _looks_made_up(written) or _is_a_plain_password(spot, written):
        return Match(start, end, "PASSWORD")
    return None


def _after_a_weak_cue(text: Text, token: Token) -> Match | None:
    """In prose only: in JSON or a URL, a token or a key is mostly a page's or a cache's."""
    is_a_key = token.word == "pass" and text.before(token.start, 1) == '"'
    gap = re.match(r'": ?"' if is_a_key else r":? (?=[a-z0-9\x02])|:", text.after(token.end, 3 + is_a_key))
    if gap is None or not (is_a_key or text.before(token.start, 1) in ("", " ", "\n")):
        return None
    start = token.end + gap.end()
    end = _chunk_end(text, start)
    written = text.low[start:end]
    is_long = len(written) >= (6 if token.word == "pass" else 12)
    is_one = is_long and re.search("[0-9\x02]", written) and not written.isdigit() and not _is_no_secret(written)
    return Match(start, end, "PASSWORD") if is_one else None


def _places(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    """The first word of a reply, and of each cell in a column of passwords."""
    if not (text.question or text.tables.rows):
        return []
    starts = [0] if text.question and text.base == 0 and _asks_for_it(text.question) else []
    header, wanted = None, [0]
    for row in text.tables.rows_from(start + text.base) if text.tables.rows else ():
        if row.header is not header:
            header, wanted = row.header, [i for i, name in enumerate(row.header.names) if LABEL.heads(name)]
        starts += [row.starts[column] - text.base for column in wanted if column < len(row.starts)]
    found = [WORD.search(text.low, position, min(position + 52, stop)) for position in starts if position >= 0]
    return [word.span() for word in found if word and word.start() >= start and word[0].isalpha()]


def match(text: Text, token: Token) -> Match | None:
    if token.word in _KEY_OPENINGS:
        is_long = re.search("[0-9\x02]", text.after(token.start, 24)) is not None
        key = _KEY.match(text.low, token.start, _chunk_end(text, token.start)) if is_long else None
        return Match(token.start, key.end(), "PASSWORD") if key else None
    if token.word in _WEAK_CUES:
        return _after_a_weak_cue(text, token)
    if token.word in _CUES or token.word in _OPENS_A_CUE:
        if token.word in _OPENS_A_CUE and token.word != "secret" and not re.match(_CUE, text.after(token.start, 20)):
            return None
        lead = _TO_THE_VALUE.match(text.low, token.start)
        if text.open and (lead.end() if lead else token.end) + 24 > len(text.low):
            raise Unsettled
        return _judged(text, lead.end()) if lead and not text.low[lead.end() : lead.end() + 1].isdigit() else None
    if text.tables.rows and token.word.isalpha() and columns.header(text, token.start):
        return _judged(text, token.start) if LABEL.heads(columns.name(text, token.start)) else None
    if text.question and token.word.isalpha() and token.start + text.base < 4 and _asks_for_it(text.question):
        return None if text.letters[: token.start].strip() else _judged(text, token.start)
    return None


def _numeric(text: Text, token: Token) -> Match | None:
    found = codes.digits(text, token)
    if found is None or not 4 <= len(found[0]) <= 16 or re.fullmatch("0[58][0-9]{9}|444[0-9]{4}", found[0]):
        return None
    spot = Spot(text, token.start, found[1])
    if spot.is_a_count() or _is_a_year_or_sender(spot, found[0]) or _is_an_example(spot):
        return None
    if LABEL.introduces(spot) or (_is_asked(spot) and len(found[0]) < 10) or _named_after(spot.rest):
        return Match(token.start, found[1], "PASSWORD")
    between = LABEL.between(spot, 4)
    near = between is not None and not _OF_SOMETHING_ELSE.search(between) and len(found[0]) in (4, 6)
    return Match(token.start, found[1], "PASSWORD") if near and _is_tried(spot) else None


def _is_tried(spot: Spot) -> bool:
    ends = not spot.rest and not spot.lead.endswith(("limiti", "ucreti", "sayisi", "suresi"))
    return bool(
        ends
        or spot.lead.endswith((" soyledim", " verdim", " paylastim"))
        or _is_chosen(spot.rest)
        or re.match(r" (?:gir[dim]|yaz[dim]|dene|olma(?:si|li)|olabilir)", spot.rest)
    )


def announced(text: Text, token: Token) -> Match | None:
    """A password with a digit in it, which may stand further from its label, or before it."""
    start = token.start - len(codes.backwards(_CHUNK_BEFORE, text.before(token.start, 64)))
    end = _chunk_end(text, token.start)
    glued = _GLUED_CUE.match(text.low, start, end)
    start = glued.end() if glued else start
    written = text.low[start:end]
    if token.word[0] > "9" or written.replace("-", "").isdigit():
        return _numeric(text, token)
    if found := _judged(text, start):
        return found
    if (cue := _RUNS_ON(written)) and not _is_no_secret(written[cue.end() :]):
        return Match(start + cue.end(), end, "PASSWORD")
    if len(written) < 6 or _is_no_secret(written) or _is_a_product(written) or not re.search("[a-z]", written):
        return None
    spot = Spot(text, start, end)
    between = LABEL.between(spot, 6)
    near = between is not None and not _OF_SOMETHING_ELSE.search(between) and not _is_reported(spot.rest)
    near = (
        near and not _is_a_date_or_sender(spot.after) and not (text.cased[start:end].isupper() and not _is_tried(spot))
    )
    return Match(start, end, "PASSWORD") if near or _named_after(spot.rest) else None


def keys(normal: str) -> list[str]:
    """A PIN, or a password that is a word, would turn up by chance. Hiding each `istanbul` would give it away, too."""
    key = normal.replace(" ", "")
    return [key] if len(key) >= (12 if key.isalpha() else 6) and len(set(key)) > 3 else []


ENTITY = Entity(
    name="PASSWORD",
    presidio_name="PASSWORD",
    label="Şifre",
    secret=True,
    exact=True,
    normalise=lambda folded: re.sub("[^a-z0-9 ]", "", folded),
    keys=keys,
    triggers=_CUES | _WEAK_CUES | _OPENS_A_CUE | _KEY_OPENINGS,
    places=_places,
    match=match,
    hints=(
        "sifr",
        "sfre",
        "sifer",
        "parola",
        "pass",
        "pw",
        "psw",
        " pin",
        "puk",
        "secret",
        "key",
        "anahtar",
        "token",
        "bearer",
    ),
    heads=LABEL.heads,
    announced=announced,
)
