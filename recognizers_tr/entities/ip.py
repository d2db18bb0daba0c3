"""IP addresses. A public one counts unless it is called a version, and a local one if it is called somebody's."""

import ipaddress
import re

from recognizers_tr._announced.spot import Label, Spot
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_OCTET = r"(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_VERSION_4 = re.compile(rf"{_OCTET}(?:\.{_OCTET}){{3}}(?![0-9]|[.,][0-9]{{1,2}}(?![0-9.])|\.[0-9])")
_DOT = re.compile(r" ?[.,] ?")
_SPELLED_OUT = re.compile(rf"{_OCTET}(?:(?:{_DOT.pattern}){_OCTET}){{3}}(?![0-9])")
_VERSION_6 = re.compile(r"[23][0-9a-f]{3}(?:::?[0-9a-f]{1,4}){1,7}(?:::)?")
_INSIDE_A_NAME = re.compile(r"(?:[0-9]\.|\bv\.?|[a-z](?<!ip)[-_]|(?<!ip)(?<!im)(?<!si)(?<=[a-z])|==|\^)\Z").search
_LOCAL = [ipaddress.ip_network(block) for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16")]
# A support bot gives these to everybody.
_is_nobodys = re.compile(
    r"(?:0|127|22[4-9]|2[3-5][0-9])\..*|.*\.0\.0|8\.8\.(?:8\.8|4\.4)|1\.[01]\.[01]\.[1-3]|9\.9\.9\.9|4\.2\.2\.[1-6]"
    r"|208\.67\.22[02]\.22[02]|149\.112\.112\.112|94\.140\.1[45]\.1[45]|2001:4860:4860:.*|2606:4700:4700:.*"
).fullmatch
LABEL = Label(
    r"ip(?:m|si|im|miz|niz| ?v ?[46])?(?: ?ad(?:res[a-z]*|dr(?:ess)?))?|[a-z]*ip ?adres[a-z]*|(?:remote )?addr|host"
)
_OWN_LABEL = Label(r"ip ?(?:m|im|miz|adresi(?:m|miz)[a-z]*)|(?:benim|client|user|remote|login|musteri|kullanici) ?ip")
_NUMBERING = Label(
    r"(?:surum|versiyon|version|firmware|yazilim|guncelleme|madde|bolum|fikra|bent|baslik|paragraf|uygulama|model|kural"
    r"|beden|olcu|surucu|standart|standard)[a-z]*|ver|v|fw|build|release|update|patch|yama|app|chrome|android|ios|windows|bios"
    r"|driver"
    r"|section|oid|gtip|sut|ek"
)
_numbered_after = re.compile(
    r"(?: (?:no ?lu|numarali))? (?:surum|versiyon|version|firmware|yazilim|guncelle|madde|bolum|fikra|bend|baslik)"
).match
_of_a_network = re.compile(
    r"\bip|adres|giris|baglan|oturum|sunucu|eris|modem|engel|login|dns|ping|vpn|\bban|kara liste|port\b"
).search


def _is_somebodys(spot: Spot) -> bool:
    """`ip adresim`, `oğlumun bilgisayarının ip adresi`"""
    return _OWN_LABEL.introduces(spot) or re.search(r"[a-z]{3}m[iu]n\b", LABEL.before(spot) or "") is not None


def _spelled_out(text: Text, token: Token) -> Match | None:
    """With other signs between its numbers, it takes a label."""
    if "ip " not in text.before(token.start, 20) or not (found := _SPELLED_OUT.match(text.after(token.start, 40))):
        return None
    spot = Spot(text, token.start, token.start + found.end())
    is_one = LABEL.introduces(spot) and not _is_nobodys(value := _DOT.sub(".", found[0])) and _version_4(spot, value)
    return Match(spot.start, spot.end, "IP") if is_one else None


def _version_4(spot: Spot, value: str) -> bool:
    octets = [int(octet) for octet in value.split(".")]
    address = ipaddress.IPv4Address(bytes(octets))
    if any(address in block for block in _LOCAL):
        return octets[3] not in (0, 1, 254, 255) and (_is_somebodys(spot) or LABEL.is_asked(spot))
    if LABEL.introduces(spot) or LABEL.is_asked(spot):
        return True
    if _NUMBERING.introduces(spot) or _NUMBERING.is_asked(spot) or _numbered_after(spot.rest) or spot.is_a_count():
        return False
    # Padded groups are an amount's or a telephone's.
    if value != str(address) or _INSIDE_A_NAME(spot.text.before(spot.start, 4)):
        return False
    # A version's numbers are mostly small.
    plain = (octets[0] > 30 and sum(octet > 30 for octet in octets) > 1) or sum(octet > 30 for octet in octets) > 2
    return (plain and octets[1] + octets[2] > 0) or (
        _of_a_network(spot.around()) is not None and _NUMBERING.between(spot, 3) is None and max(octets) > 20
    )


def match(text: Text, token: Token) -> Match | None:
    if len(token.word) > 4:
        return None
    if text.after(token.end, 1) not in tuple(".:abcdef"):
        return _spelled_out(text, token)
    ahead = text.after(token.start, 20)
    if found := _VERSION_4.match(ahead):
        end = token.start + found.end()
        if not _is_nobodys(found[0]) and _version_4(Spot(text, token.start, end), found[0]):
            return Match(token.start, end, "IP")
    elif ahead[4:5] == ":" and (found := _VERSION_6.match(text.after(token.start, 42))):
        is_one = ":" in normal(found[0]) and not _is_nobodys(found[0])
        return Match(token.start, token.start + found.end(), "IP") if is_one else None
    return None


def normal(folded: str) -> str:
    try:
        return str(ipaddress.ip_address(_DOT.sub(".", folded.strip())))
    except ValueError:
        return letters_and_digits(folded)


ENTITY = Entity(
    name="IP",
    presidio_name="IP_ADDRESS",
    label="IP adresi",
    normalise=normal,
    keys=lambda normal: ["".join(filter(str.isalnum, normal))],
    from_digits=match,
)
