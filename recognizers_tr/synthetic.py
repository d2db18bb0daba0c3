"""Invented Turkish records, in easy and hard spellings, for replay and for live recall.

Nothing here is shared with the recognizers: a generator that knew their patterns or lists would flatter them.
"""

import random
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from stdnum import iban, luhn
from stdnum.tr import tckimlik, vkn

# Common names first, then rare and regional ones.
_GIVEN = (
    "Mehmet Ayşe Mustafa Fatma Emre Zeynep Hüseyin Elif Burak Merve Gökhan Özlem İbrahim Gülşen Çağla Deniz Umut Şule "
    "Yasin Ebru Oğuz Sibel Kerem Tuğba Zerdeşt Gülbeyaz Perizat Tanyeli Mihriye Börteçin Şehriyar Nurbike Dursune Okşan"
).split()
_SURNAMES = (
    "Yılmaz Kaya Demir Şahin Çelik Öztürk Aydın Arslan Doğan Kılıç Koç Özdemir Korkmaz Erdem Güneş Aksoy Karabulut "
    "Hacıoğlu Pekmezci Çavdarlı Tozkoparan Gökçebağ Üzümcüoğlu Sarıçiçek Yelkovan Dikbıyık Kuşçubaşı Ilgazlı Zıvalı"
).split()
_QUARTERS = "Cumhuriyet,Yeşiltepe,Fevzi Çakmak,Bahçelievler,Çamlıbel,Kuyubaşı,Yavuz Selim,Esentepe,Söğütlü".split(",")
_STREETS = "Menekşe,İnönü,Şehit Cemil Er,Ihlamur,1453.,Değirmen,Gül,Namık Kemal,Kırlangıç,Papatya,208.".split(",")
_TOWNS = (
    "Kadıköy/İstanbul Çankaya/Ankara Bornova/İzmir Nilüfer/Bursa Muratpaşa/Antalya Selçuklu/Konya Atakum/Samsun "
    "Ortahisar/Trabzon Şahinbey/Gaziantep Talas/Kayseri Ergani/Diyarbakır Milas/Muğla Ünye/Ordu Tatvan/Bitlis"
).split()
_ABBREVIATIONS = {"Mah.": ("Mahallesi", "Mh."), "Cad.": ("Caddesi", "Cd."), "Sok.": ("Sokak", "Sk."), "D:": ("Daire ",)}
_ONES = "sıfır bir iki üç dört beş altı yedi sekiz dokuz".split()
_TENS = " on yirmi otuz kırk elli altmış yetmiş seksen doksan".split(" ")
_ASCII = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_GROUPS = {
    "TCKN": (3, 3, 3, 2),
    "VKN": (3, 3, 4),
    "PHONE": (4, 3, 2, 2),
    "CARD": (4, 4, 4, 4),
    "IBAN": (4, 4, 4, 4, 4, 4, 2),
    "PASSPORT": (1, 4, 4),
}
_CARRIERS = {
    "TCKN": ("TC kimlik numaram {}.", "Kimlik no: {}", "Kaydımı {} ile sorgular mısınız?", "tc {} borcum var mı"),
    "VKN": (
        "Vergi numaramız {}.",
        "VKN: {}",
        "{} vergi numaralı firmaya fatura kesin.",
        "Faturayı {} için düzenleyin.",
    ),
    "IBAN": ("IBAN: {}", "İadeyi {} hesabına yapar mısınız?", "Parayı şuraya gönderdim: {}", "ibanım {} teşekkürler"),
    "PHONE": ("Telefonum {}.", "Bana {} numarasından ulaşın.", "Yarın müsaitim, {} olur.", "cep {} akşam arayın"),
    "EMAIL": ("E-posta adresim {}", "Faturayı {} adresine yollayın.", "Şifre bağlantısı gelmedi: {}"),
    "CARD": ("Kart numaram {}.", "{} ile ödedim ama onay gelmedi.", "Kayıp kart: {}", "Şundan çekin lütfen: {}"),
    "PLATE": (
        "Plakam {}.",
        "{} plakalı aracın cezası var mı?",
        "Kapının önünde {} duruyor.",
        "Aracım {}, kasko isterim.",
    ),
    "PASSPORT": ("Pasaport numaram {}.", "{} numaralı pasaportum kayboldu.", "Vize için {} yazdım, doğru mu?"),
    "PERSON": ("Merhaba, ben {}.", "Ad Soyad: {}", "Sayın {}, talebiniz alındı.", "Paketi dün {} teslim almış."),
    "ADDRESS": ("Adresim {}", "Kargoyu {} adresine gönderin.", "Taşındık: {}", "Usta yarın {} için gelebilir mi?"),
    "BIRTH_DATE": (
        "Doğum tarihim {}.",
        "{} doğumluyum, kampanya bana uyar mı?",
        '"dogumTarihi": "{}"',
        "D. Tarihi: {}",
    ),
    "CUSTOMER_NO": ("Müşteri numaram {}.", "{} nolu poliçemi yenileyin.", "abone no {} borcum ne", "Hesap No: {}"),
    "ID_SERIAL": ("Kimlik seri no: {}", "{} seri numaralı kimliğim kayboldu.", "Yeni kimliğimin serisi {} oldu."),
    "IP": ("IP adresim {}", "Hesabıma {} adresinden girilmiş.", '"client_ip": "{}"'),
    "CVV": ("CVV: {}", "Kartın arkasındaki üç hane {}.", "güvenlik kodu {} ama kart reddedildi"),
    "CARD_EXPIRY": ("Kartın son kullanma tarihi {}.", "SKT: {}", "Kartım {} tarihinde bitiyor."),
    "PASSWORD": ("Şifrem {} ama giremiyorum.", "Parola: {}", "Yeni şifremi {} olarak değiştirin."),
    "OTP": ("Doğrulama kodu {}.", "Telefonuma gelen kod {} kabul edilmedi.", "SMS şifresi: {}"),
}
_STATEMENTS = {
    "HEALTH": ("{} ve evden çıkamıyorum.", ("Diyabetliyim", "Hamileyim", "Astım hastasıyım", "Kanserim")),
    "RELIGION": ("{}, bunu dikkate alın.", ("Aleviyim", "Hristiyanım", "Ateistim")),
    "MEMBERSHIP": ("{}, indirim var mı?", ("Sendikalıyım", "Partiliyim")),
    "CONVICTION": ("{}, başvurabilir miyim?", ("Sabıkalıyım", "Hükümlüyüm", "Cezaevindeyim")),
    "SEXUAL_LIFE": ("{}, bu sorun olur mu?", ("Eşcinselim", "Biseksüelim")),
    "ORIGIN": ("{}, ailem de öyle.", ("Kürdüm", "Çerkesim", "Ermeniyim")),
}
_MONTHS = "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık".split()


@dataclass(frozen=True, slots=True)
class Sample:
    """A sentence, and where its value stands."""

    text: str = field(repr=False)
    start: int
    end: int
    entity: str


ENTITIES = tuple(_CARRIERS)
"""Those that `spell` can write. `sentence` writes the special categories too."""


def record(rng: random.Random) -> dict[str, str]:
    """One invented customer: the ten entities that a customer's file holds, in plain form. Checksums are valid."""
    given, surname = rng.choice(_GIVEN), rng.choice(_SURNAMES)
    identity, tax = str(rng.randint(10**8, 10**9 - 1)), _digits(rng, 9)
    account = rng.choice(("00010", "00012", "00046", "00062", "00064", "00067")) + "0" + _digits(rng, 16)
    card = (rng.choice(("4543", "4022", "5400", "5526", "9792", "2223")) + _digits(rng, 11))[:15]
    mailbox = f"{given}{rng.choice(('.', '_', ''))}{surname}{rng.randint(1, 99)}".translate(_ASCII).lower()
    return {
        "TCKN": identity + tckimlik.calc_check_digits(identity),
        "VKN": tax + vkn.calc_check_digit(tax),
        "IBAN": f"TR{iban.calc_check_digits('TR00' + account)}{account}",
        "PHONE": "0" + rng.choice(("505", "506", "532", "533", "535", "542", "544", "553", "555")) + _digits(rng, 7),
        "EMAIL": f"{mailbox}@{rng.choice(('example.com', 'example.net', 'posta.example.org'))}",
        "CARD": card + luhn.calc_check_digit(card),
        "PLATE": _plate(rng),
        "PASSPORT": rng.choice("UUUSZ") + _digits(rng, 8),
        "PERSON": f"{given} {surname}",
        "ADDRESS": f"{rng.choice(_QUARTERS)} Mah. {rng.choice(_STREETS)} {rng.choice(('Sok.', 'Cad.'))} "
        f"No:{rng.randint(1, 140)} D:{rng.randint(1, 30)} {rng.choice(_TOWNS)}",
    }


def value(rng: random.Random, entity: str) -> str:
    """A fresh value of any of the `ENTITIES`, in plain form."""
    makers: dict[str, Callable[[], str]] = {
        "BIRTH_DATE": lambda: f"{rng.randint(1, 28):02}.{rng.randint(1, 12):02}.{rng.randint(1940, 2007)}",
        "CUSTOMER_NO": lambda: str(rng.randint(10**6, 10**9)),
        "ID_SERIAL": lambda: f"A{_digits(rng, 2)}{rng.choice('BCEHKLMTUZ')}{_digits(rng, 5)}",
        "IP": lambda: f"{rng.choice(('192.0.2', '198.51.100', '203.0.113'))}.{rng.randint(2, 253)}",
        "CVV": lambda: _digits(rng, 3),
        "CARD_EXPIRY": lambda: f"{rng.randint(1, 12):02}/{rng.randint(27, 34)}",
        "PASSWORD": lambda: (
            rng.choice(("Kedi", "mavi.", "Limon_", "qwe")) + _digits(rng, 4) + rng.choice(("", "!", "x"))
        ),
        "OTP": lambda: _digits(rng, 6),
    }
    return makers[entity]() if entity in makers else record(rng)[entity]


def spell(rng: random.Random, entity: str, value: str, *, hard: bool) -> str:
    """Another way to write a plain value: as on a form, or if `hard` as in chat, transcripts and pasted text."""
    if not hard:
        return _grouped(entity, value, " ") if entity in ("PHONE", "CARD", "IBAN") and rng.random() < 0.6 else value
    if announced := _hard_announced(entity, value):
        return rng.choice(announced)
    spellings = _hard_numbers(rng, entity, value) if entity in _GROUPS else _hard_words(rng, entity, value)
    return rng.choice(spellings)()


def sentence(rng: random.Random, entity: str, *, hard: bool) -> Sample:
    """A fresh value in a sentence, which may or may not say what it is."""
    if entity in _STATEMENTS:
        carrier, words = _STATEMENTS[entity]
        written = (rng.choice((_lower, _upper, _ascii)) if hard else str)(rng.choice(words))
    else:
        written = spell(rng, entity, value(rng, entity), hard=hard)
        carrier = rng.choice(_CARRIERS[entity])
    before, after = carrier.split("{}")
    if hard:
        style = rng.choice((str, _lower, _upper, _ascii))
        before, after = style(before), style(after)
    return Sample(before + written + after, len(before), len(before) + len(written), entity)


def _digits(rng: random.Random, count: int) -> str:
    return "".join(rng.choices("0123456789", k=count))


def _plate(rng: random.Random) -> str:
    letters, digits = rng.choice(((1, 4), (2, 3), (2, 4), (3, 2), (3, 3)))
    series = "".join(rng.choices("ABCDEFGHJKLMNPRSTUVYZ", k=letters))
    return f"{rng.randint(1, 81):02} {series} {rng.randint(10 ** (digits - 1), 10**digits - 1)}"


def _lower(text: str) -> str:
    return text.replace("İ", "i").replace("I", "ı").lower()


def _upper(text: str) -> str:
    return text.replace("i", "İ").upper()


def _ascii(text: str) -> str:
    return text.translate(_ASCII)


def _grouped(entity: str, value: str, separator: str) -> str:
    groups, rest = [], value
    for size in _GROUPS[entity]:
        groups.append(rest[:size])
        rest = rest[size:]
    return separator.join(groups) + rest


def _say(group: str) -> str:
    """A group of digits as it is read aloud."""
    if not group.isdigit() or len(group) == 1:
        return " ".join(_ONES[int(char)] if char.isdigit() else char for char in group)
    if group[0] == "0":
        return f"sıfır {_say(group[1:])}"
    if len(group) > 3:
        return f"{_say(group[:2])} {_say(group[2:])}"
    hundreds, tens, ones = map(int, group.zfill(3))
    spoken = [_ONES[hundreds] * (hundreds > 1), "yüz" * (hundreds > 0), _TENS[tens], _ONES[ones] * (ones > 0)]
    return " ".join(filter(None, spoken))


def _hard_numbers(rng: random.Random, entity: str, value: str) -> list[Callable[[], str]]:
    groups = _grouped(entity, value, " ").split()
    cut = rng.randrange(3, len(value) - 1)
    spellings = [
        lambda: _grouped(entity, value, rng.choice(("-", ".", "\u00a0", "\u202f", "\u2011", " "))).lower(),
        lambda: value[:cut] + rng.choice("\u200b\u00ad\u2060") + value[cut:],
        lambda: value.translate(_FULL_WIDTH),
        lambda: " ".join([groups[0], f"**{groups[1]}**", *groups[2:]]),
        lambda: " ".join(map(_say, value)),
        lambda: " ".join(map(_say, groups)),
    ]
    if entity == "PHONE":
        spellings.append(lambda: f"{rng.choice(('+90', '0090', '0'))} ({value[1:4]}) {'-'.join(groups[1:])}")
    if entity == "IBAN":
        spellings += [lambda: value[2:], lambda: " ".join(groups[:4]) + "\n" + " ".join(groups[4:])]
    return spellings


def _hard_announced(entity: str, value: str) -> list[str]:
    wide = value.translate(_FULL_WIDTH)
    if entity == "BIRTH_DATE":
        day, month, year = value.split(".")
        name = _MONTHS[int(month) - 1]
        spoken = f"{_say(day.lstrip('0'))} {_lower(name)} {_say(year[2:])}"
        return [f"{int(day)} {name} {year}", f"{year}-{month}-{day}", f"{int(day)}/{int(month)}/{year[2:]}", spoken]
    if entity == "CARD_EXPIRY":
        return [wide, *(value.replace("/", mark) for mark in (" / ", "-", ".", "/20"))]
    if entity in ("CVV", "OTP", "CUSTOMER_NO"):
        return [wide, " ".join(map(_say, value)), " ".join(value), f"{value[:3]} {value[3:6]} {value[6:]}".strip()]
    if entity == "ID_SERIAL":
        return [wide, value.lower(), f"{value[:3]} {value[3]} {value[4:]}", f"{value[:3]}-{value[3]}-{value[4:]}"]
    return {"IP": [wide, value.replace(".", ".\u200b")], "PASSWORD": [value]}.get(entity, [])


def _hard_words(rng: random.Random, entity: str, value: str) -> list[Callable[[], str]]:
    if entity == "EMAIL":
        return [
            lambda: value.replace("@", rng.choice((" [at] ", "(at)", " @ ", "＠"))),
            lambda: value.replace("@", " et ").replace(".", " nokta "),
            lambda: _upper(value),
        ]
    if entity == "PLATE":
        return [value.lower, lambda: value.replace(" ", rng.choice(("", "-", "\u00a0"))), value.replace(" ", "").lower]
    if entity == "ADDRESS":
        for short, others in _ABBREVIATIONS.items():
            value = value.replace(short, rng.choice(others))
    return [
        lambda: _lower(value),
        lambda: _upper(value),
        lambda: _ascii(value),
        lambda: _ascii(_lower(value)),
        lambda: unicodedata.normalize("NFD", value),
    ]
