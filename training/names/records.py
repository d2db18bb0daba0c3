"""JSON records and tables: of people, and of things that have a `name` too."""

import random

from training.names.templates import Templates

_FULL = (
    "ad_soyad adSoyad fullName full_name musteri_adi customerName accountHolder hasta alici musteri customer".split()
)
_FULL += "recipient doktor passenger_name cardHolderName sender owner contact teslim_alan yetkili hesap_sahibi".split()
_FULL += ["name", "name", "name", "name", "isim", "ad", "displayName", "Ad Soyad", "Müşteri", "Alıcı", "Hasta Adı"]
_SPLIT = [
    ("ad", "soyad"),
    ("first_name", "last_name"),
    ("givenName", "familyName"),
    ("name", "surname"),
    ("Adı", "Soyadı"),
]
_OF_PEOPLE = {"id": "$#", "tel": "$T", "phone": "$T", "tckn": "$T", "email": "$E", "sehir": "$L", "city": "$L"}
_OF_PEOPLE |= {
    "adres": "$A",
    "address": "$A",
    "tur": "$W",
    "durum": "[Aktif|Pasif|Beklemede|Teslim Edildi]",
    "bolum": "$U",
    "iban": "$T",
}
_THING = ["name"] * 8 + "ad isim urun urun_adi product title product_name Ürün label sube hesap_adi paket".split()
_OF_THINGS = {
    "id": "$#",
    "price": "$#",
    "fiyat": "$#",
    "stok": "$#",
    "sku": "AB$#",
    "marka": "$B",
    "type": "[TRY|Genel]",
}
_OF_THINGS |= {
    "kategori": "$P",
    "tur": "$W",
    "description": "$Q",
    "bakiye": "$#",
    "kat": "$#",
    "iban": "$T",
    "sehir": "$L",
}


def _fields(templates: Templates, rng: random.Random) -> list[tuple[str, str]]:
    luck = rng.random()
    if luck < 0.3:
        named = [(rng.choice(_FULL), "[$F|$F|$F|$F|$F|$F|$F|$F|$F|$G|$R]")]
    elif luck < 0.5:
        named = list(zip(rng.choice(_SPLIT), ("$G", "$S"), strict=True))
    else:
        named = [(rng.choice(_THING), "[$P|$P|$P|$P|$P|$D|$D|$M|$M|$U|$B|$I|$C|$W|$W|$L Şubesi]")]
    others = rng.sample(list((_OF_PEOPLE if luck < 0.5 else _OF_THINGS).items()), rng.choice((0, 0, 1, 2, 3)))
    if rng.random() < 0.35:
        key, value = (templates.filled("[$W|$W|$L|$B|$%|$%No|<thing>Id|<job>Kodu]") for _ in range(2))
        others.append((key if rng.random() < 0.4 else key.lower(), value if rng.random() < 0.5 else value.lower()))
    cut = rng.choice((0, 0, 1))
    return others[:cut] + named + others[cut:]


def record(templates: Templates, rng: random.Random) -> str:
    fields = _fields(templates, rng)
    keys = [key for key, _ in fields]
    rows = [[templates.filled(value).replace("\n", " ") for _, value in fields] for _ in range(2)]
    pairs, luck = list(zip(keys, rows[0], strict=True)), rng.random()
    if luck < 0.54:
        space = rng.choice(("", " ", " "))
        return "{" + f",{space}".join(f'"{key}":{space}"{value}"' for key, value in pairs) + "}"
    if luck < 0.64:
        return rng.choice(("\n", "\n", ", ", " | ")).join(f"{key}: {value}" for key, value in pairs)
    if luck < 0.72:
        return "VALUES (" + ",".join(f"'{value}'" for value in rows[0]) + ")"
    border, edge = rng.choice(((",", ""), (";", ""), (" | ", "|")))
    table = [keys] * (rng.random() < 0.45) + rows
    return "\n".join(f"{edge} {border.join(row)} {edge}".strip() for row in table)
