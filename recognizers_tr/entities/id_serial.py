"""The serial number of an identity card, `A12K48291`, or of the old nüfus cüzdanı, `V09 No 482113`."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import Label, Spot, names_another
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_SERIES = re.compile(r"(?:\A|[^a-z0-9]|no|su|seri|si|am)([a-z][ .-]?)\Z")
_NUMBER = re.compile(
    r"[0-9]{2}(?:(?P<card>[ .-]{0,3}[a-z][ .-]{0,3}[0-9](?: ?[0-9]){4})"
    r"|[ ,/-]{0,3}(?:(?:seri |sira )?(?:no|numara)[a-z]{0,2}[ .:]{0,3})?[0-9]{3} ?[0-9]{3})(?![0-9])"
)
_DOCUMENT = r"kimli[kg][a-z]*|nufus[a-z]*|cuzdan[a-z]*|tckk|ehliyet[a-z]*|id ?card|identity|national ?id"
LABEL = Label(
    rf"(?:{_DOCUMENT}|id)(?: (?:kart|belge|cuzdan)[a-z]*)? ?(?:seri(?:si|m|al|no[a-z]*)?|belge ?(?:no|numara)[a-z]*"
    r"|document ?n(?:o|umber))(?: ve)?(?: sira)?"
)
_SERIAL = Label(r"seri(?:si|m|al|no[a-z]*)?|(?:belge|document) ?(?:no|num)[a-z]*")
_names_a_document = re.compile(rf" (?:{_DOCUMENT}|uyru[kg])").search
_is_nobodys = re.compile(r"(?:\A| (?:[0-9]+|tc|ve|benim|merhaba|yeni|eski|tabii?|evet|ama|peki|tamam))\Z").search
_SERIAL_WORDS = re.compile(r" (?:seri|kayit|dogrulama|basvuru|islem)[a-z]*")


def _is_announced(spot: Spot, is_card: bool) -> bool:
    if LABEL.introduces(spot) or LABEL.is_asked(spot):
        return True
    if is_card and spot.question.startswith("seri") and spot.text.low[spot.start] == "a":
        return True
    before = _SERIAL.before(spot)
    if before is not None and (_is_nobodys(before) or (" soyad" in before and not names_another(before))):
        # A thing's serial number is named with the thing. Every card's so far begins with an A.
        asked_otherwise = spot.question and not _names_a_document(f" {spot.question}")
        plain = is_card and spot.text.low[spot.start] == "a" and not asked_otherwise
        return bool(_names_a_document(spot.around())) or (plain and not names_another(spot.rest.replace(" seri", "")))
    nearest = _SERIAL_WORDS.sub("", " " + " ".join(spot.lead.split()[-4:]))
    if names_another(nearest.replace(" tc", "")):
        return False
    return bool(_names_a_document(spot.around())) and (is_card or " seri" in spot.around() or " cuzdan" in spot.lead)


def announced(text: Text, token: Token) -> Match | None:
    series = _SERIES.search(text.before(token.start, 6))
    if series and (number := _NUMBER.match(text.after(token.start, 24))):
        start, end = token.start - len(series[1]), token.start + number.end()
        spot = Spot(text, start, end)
        # With nothing between its parts, the old form is a passport's.
        is_passport = not number["card"] and number[0].isdigit() and not LABEL.introduces(spot)
        if not is_passport and _is_announced(spot, bool(number["card"])):
            return Match(start, end, "ID_SERIAL")
    # Mistyped, or a driving licence's.
    if (code := codes.span(text, token)) and 6 <= len(code[2]) <= 10:
        spot = Spot(text, code[0], code[1])
        if LABEL.introduces(spot) or (LABEL.is_asked(spot) and not code[2].isdigit()):
            return Match(code[0], code[1], "ID_SERIAL")
    return None


ENTITY = Entity(
    name="ID_SERIAL",
    presidio_name="TR_ID_CARD_SERIAL",
    label="Kimlik seri no",
    normalise=lambda folded: letters_and_digits(re.sub(r"seri|sira|numara(?:si)?|no(?:su)?", " ", folded)),
    hints=("seri", "kimli", "nufus", "cuzdan", "tckk", "ehliyet", "belge", "document", "identity", "idcard", "id card"),
    heads=LABEL.heads,
    announced=announced,
)
