"""The numbers by which a company knows a person: customer, account, subscriber, policy and protocol numbers."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import Label, Spot
from recognizers_tr._numbers import context
from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities import card, iban, tckn
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_PEOPLE = "musteri|abone|uye|hasta|cari|ogrenci|personel|yatirimci|sigortali|calisan"
_OWN = r"hesa[pb]|police|protokol|tesisat|aboneli[kg]|uyeli[kg]|sozlesme|sgk|ssk|bag ?kur|portfoy|mevduat"
_NUMBER = r"(?:no(?:su|m|muz|nuz|yu|mu)?|nr|num(?:a?r[a-z]*)?|nmr[a-z]*)"
_OF = r"(?:s?[iu]|[iu]?m|[iu]?n[iu]z)?(?:n?[iu]n)?"
LABEL = Label(
    rf"(?:{_PEOPLE}|{_OWN}|must?|mst|hsp|prot|hizmet|sigorta|tuketici|kullanici|sayac|emeklilik|bes|kredi"
    r"|(?:uye|uyelik|sadakat|musteri) kart|smiles"
    r"|(?<!ticaret )sicil"
    rf"|(?:hasta|hastane) (?:dosya|kayit|kabul)){_OF} ?{_NUMBER}"
    rf"|(?:{_PEOPLE}|uyeli[kg]|aboneli[kg]){_OF} ?(?:kod[a-z]*|id(?:si|m)?)|(?:dosya|okul) ?(?:numaram|nom)"
    r"|(?:customer|cust|account|acct|policy|subscriber|member(?:ship)?|patient|protocol) ?(?:no|nr|num(?:ber)?|id|code)"
    r"|client ?(?:no|number)|mrn|cif"
)
_BARE_LABEL = Label(rf"(?:musteri|abone|policy|{_OWN})(?:[iu]?m|u)?(?: var)?")
_WHICH = Label(rf"hangi (?:{_OWN})[a-z]*")
_is_owned = re.compile(r" (?:police|abonelig|uyelig|sozlesme)i?m").match
_named_after = re.compile(
    rf" (?:no ?lu|numarali)(?: [a-z]+){{0,2}}? (?:musteri(?! hiz| tem)|abone|uye|hasta(?!ne)|{_OWN})"
    rf"|(?: bu| benim| [dt][ae]| olan)* (?:{_PEOPLE}|{_OWN}|hizmet) ?(?:numara|no)(?:m|si|su|li|lu"
    r"|miz)[a-z]*\b(?! [0-9])|(?: bu| benim)* (?:musteri|abone|uye|police) ?no\Z"
).match
_is_corporate = re.compile(r"444[0-9]{4}|08[05]0[0-9]{7}").fullmatch
_is_mobile = re.compile(r"(?:90|0)5[0-9]{9}").fullmatch
_is_figure = re.compile(
    r"[0-9]{1,3}(?:\.[0-9]{3})*\.000|[0-9]{1,2}[./-][0-9]{1,2}[./-](?:19|20)[0-9]{2}|20[0-9]{2}(?:-[0-9]{2}-[0-9]{2})?"
).fullmatch
_LONGEST = 21
"""A longer one is an IBAN."""


def _is_announced(spot: Spot, code: str) -> bool:
    if LABEL.introduces(spot) or (LABEL.is_asked(spot) and not spot.is_of_a_thing()):
        return True
    if (named := _named_after(spot.rest)) and not context.about_things(re.sub(_OWN, "", named[0])):
        return len(code) > 4 and not (spot.is_labelled_otherwise() and "nolu" not in named[0].replace(" ", ""))
    if len(code) < 6 or code.endswith("000") or spot.is_of_a_thing():
        return False
    if LABEL.between(spot, 4 if spot.rest else 7) is not None and not _is_mobile("0" + code):
        return True
    is_long = sum(map(str.isdigit, code)) > (5 if " protokol" in spot.lead else 6)
    return is_long and (_BARE_LABEL.introduces(spot) or _WHICH.is_asked(spot) or _is_owned(spot.rest) is not None)


def _is_another_entity(text: Text, token: Token, code: str) -> bool:
    """People give their IBAN, or their identity, card or mobile number, as the number of their account."""
    run = "".join([group.digits for group in numerals.run(text, token)])
    if len(run) > 20 and (iban.opening(text, token.start, token.end) < token.start or iban.valid(run)):
        return True
    wholes = (code, run) if len(run) <= 16 else (code,)
    valid = code.isdigit() and any(tckn.valid(each) or card.valid(each) or _is_mobile(each) for each in wholes)
    return valid and not context.Lead(text, token.start, len(code)).vetoed


def announced(text: Text, token: Token) -> Match | None:
    if (found := codes.span(text, token)) is None:
        return None
    start, end, code = found
    if (
        sum(map(str.isdigit, code)) < 4
        or len(code) > _LONGEST
        or _is_corporate(code)
        or _is_figure(text.low[start:end])
    ):
        return None
    spot = Spot(text, start, end)
    if not _is_announced(spot, code) or _is_another_entity(text, token, code):
        return None
    has_kurus = re.match(",[0-9]{2}(?![0-9])", spot.after) and not spot.header
    # `… puanlarım silinmiş` begins another clause.
    is_a_count = spot.is_a_count() and not (LABEL.introduces(spot) and re.match(" [a-z]+l[ae]r", spot.rest))
    return None if has_kurus or is_a_count else Match(start, end, "CUSTOMER_NO")


ENTITY = Entity(
    name="CUSTOMER_NO",
    presidio_name="CUSTOMER_NUMBER",
    label="Müşteri no",
    hints=(
        *"abone uye hasta cari ogrenci personel yatirimci sigorta calisan hesa hsp polic prot tesisat sozlesme".split(),
        *"sgk ssk bagkur portfoy mevduat hizmet tuketici emeklilik sicil sayac cust account acct subscriber".split(),
        *(
            "muster",
            "kullanici",
            " mus ",
            " must ",
            " mst",
            "bag kur",
            " bes n",
            "kredi n",
            "dosya n",
            "member",
            "patient",
        ),
        *("client", " mrn", " cif", "okul n", "sadakat", "smiles"),
    ),
    heads=LABEL.heads,
    announced=announced,
)
