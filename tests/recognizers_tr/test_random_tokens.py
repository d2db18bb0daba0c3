"""Random tokens hold something like a plate, a door or a name by chance."""

import base64
import random
import string
import uuid

import pytest

from recognizers_tr import Known, Scanner, find


def text_of(alphabet, rng, length):
    return "".join(rng.choices(alphabet, k=length))


def url_safe(rng, size):
    return base64.urlsafe_b64encode(rng.randbytes(size)).decode().rstrip("=")


def presigned(rng):
    return (
        f"https://belge.s3.eu-central-1.amazonaws.com/{uuid.UUID(int=rng.getrandbits(128))}.pdf"
        f"?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=AKIA{text_of(string.ascii_uppercase + '234567', rng, 16)}"
        "%2F20260114%2Feu-central-1%2Fs3%2Faws4_request&X-Amz-Date=20260114T093000Z"
        f"&Expires={rng.randint(17 * 10**8, 22 * 10**8)}&X-Amz-Signature={rng.randbytes(32).hex()}"
    )


def tracking_link(rng):
    code = rng.choice((str(rng.randrange(10**9, 10 ** rng.randint(10, 16))), url_safe(rng, 18)))
    path = rng.choice(("takip?kod=", "gonderi-takip/", "track?id=", "Track/Verify?q="))
    return f"https://ornek.com.tr/{path}{code}"


TOKENS = {
    "uuid": lambda rng: rng.choice((str.lower, str.upper))(str(uuid.UUID(int=rng.getrandbits(128), version=4))),
    "hash": lambda rng: rng.choice((str.lower, str.upper))(rng.randbytes(rng.choice((12, 16, 20, 32))).hex()),
    "base64": lambda rng: base64.b64encode(rng.randbytes(rng.choice((24, 32, 48, 200)))).decode(),
    "base64url": lambda rng: url_safe(rng, rng.choice((24, 36, 64))),
    "base62": lambda rng: "call_" + text_of(string.ascii_letters + string.digits, rng, 24),
    "presigned": presigned,
    "tracking": tracking_link,
}
CARRIERS = ("{}", '{{"id": "{}"}}', "Buna bakar mısınız: {} teşekkürler", "Adres {}, plaka yok.")


def touched(kind, count):
    rng = random.Random(kind)
    texts = [rng.choice(CARRIERS).format(TOKENS[kind](rng)) for _ in range(count)]
    return [(text, text[f.start : f.end]) for text in texts for f in find(text)]


@pytest.mark.parametrize("kind", TOKENS)
def test_no_random_token_is_touched(kind):
    assert touched(kind, 1000) == []


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("https://ornek.com/takip?token=BmVJpBA7C6SK4yEoYN30FdRN&tc=", "10000000146", ""),
        ("https://ornek.com/takip?kod=12&q=", "05321234567", "&sig=BmVJpBA7C6SK4yEoYN30FdRN"),
        ("https://ornek.com/ara?q=", "10000000146", ""),
        ("https://ornek.com/musteri/", "10000000146", "/BmVJpBA7C6SK4yEoYN30FdRN.pdf"),
        ("https://ornek.com/7be41c02-5a1f-4c3e-9d10-8e21b4cd7730/", "34ABC123", ""),
        ("https://ornek.com/c?u=BmVJpBA7C6SK4yEoYN30FdRN&m=", "ayse%40ornek.com", ""),
        ("", "x8kq2w9zj4p7b1c5@privaterelay.appleid.com", ""),
        ("TC", "10000000146", "Tel"),
        ("iban", "TR330006100519786457841326", ""),
        ("", "DE89370400440532013000", ""),
        ("", "GB29NWBK60161331926819", ""),
        ("", "FR1420041010050500013M02606", ""),
        ("kart", "4111111111111111", "de"),
        ("BmVJpBA7C6SK4yEoYN30FdRN_", "Kerem_Yalcinkaya", ".pdf"),
    ],
)
def test_a_real_value_beside_or_like_a_token_is_found(before, value, after):
    text = before + value + after

    assert [text[f.start : f.end] for f in find(text)] == [value]


def test_a_known_value_is_found_though_it_is_random():
    known, value = Known(), "7be41c02-5a1f-4c3e-9d10-8e21b4cd7730"
    known.add("DEVICE", value)

    assert [(f.start, f.end, f.entity) for f in Scanner().find(f"id {value}.", known)] == [(3, 39, "DEVICE")]
