"""Invents addresses, from the post office's form to what is typed in a hurry."""

import random

from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.lexicon import PROVINCE_OF
from training.names.lists import THINGS, shipped, zemberek
from training.names.people import People
from training.names.spelling import mistyped

_ONES = " bir iki üç dört beş altı yedi sekiz dokuz".split(" ")
_TENS = " on yirmi otuz kırk elli altmış yetmiş seksen doksan".split(" ")
_ORDINALS = "birinci ikinci üçüncü dördüncü beşinci".split()


class Addresses:
    def __init__(self, people: People, rng: random.Random) -> None:
        self._people, self._rng = people, rng
        self._villages = [name for name, _ in zemberek("locations-tr")]
        self._provinces = {fold(name): name for name in shipped("provinces")}
        self._towns = shipped("districts")

    def _pick(self, choices: str) -> str:
        return self._rng.choice(choices.split("|"))

    def _maybe(self, chance: float, *parts: str) -> list[str]:
        return list(parts) if self._rng.random() < chance else []

    def _name(self, kind: str) -> str:
        rng, luck = self._rng, self._rng.random()
        if luck < 0.45:
            return rng.choice(THINGS[kind])
        if luck < 0.62:
            title = self._pick("||||Şehit |Şht. |Dr. |Prof. Dr. |Gazi |Hacı |Şehit Er |Vali |Şair ")
            surname = self._people.surname()
            return f"{title}{self._people.given()} {rng.choice((surname, surname, 'Paşa', 'Bey'))}"
        if luck < 0.65:
            return f"{rng.choice(self._villages)} {rng.choice(THINGS['quarter'])}"
        if luck < 0.69:
            return f"{rng.choice(THINGS['street'])} {self._pick('1|2|3|1.|2.|Yolu|Tepe|Evler|Bahçe|Park')}"
        return rng.choice(self._villages if luck < 0.88 else self._towns) if luck < 0.94 else self._people.surname()

    def _number(self, most: int, spoken: bool = False) -> str:
        number = self._rng.randint(1, self._rng.choice((min(9, most), most)))
        return f"{_TENS[number // 10 % 10]} {_ONES[number % 10]}".strip() or "yüz" if spoken else str(number)

    def _named(self, name: str, kinds: str) -> str:
        kind, luck = self._pick(kinds), self._rng.random()
        return name + ("" if luck < 0.02 else " ") + (mistyped(kind, self._rng) if luck > 0.98 else kind)

    def quarter(self) -> str:
        return self._named(
            self._name("quarter"), "Mah.|Mah.|Mah|mah|mah.|Mh.|mh|Mahallesi|Mahallesi|mahallesi|mahalle|Mahellesi"
        )

    def avenue(self) -> str:
        return self._named(self._name("street"), "Cad.|Cad|cad|Cd.|cd|Caddesi|Caddesi|caddesi|cadde|Bulvarı|Blv.|Bulv.")

    def lane(self) -> str:
        number = self._number(self._rng.choice((99, 999, 9999, 9999, 89999)))
        numbered = number + self._pick(f"|||.|.|.|/{self._number(30)}| nolu| / {self._number(9)}")
        name = numbered if self._rng.random() < 0.33 else self._name("street")
        return self._named(name, "Sok.|Sok|sok|Sk.|sk|sk|Sokak|Sokak|sokak|sokak|Sokağı|Çıkmazı")

    def _house(self) -> list[str]:
        name = self._rng.choice((self._name("street"), self._people.surname(), self._rng.choice(THINGS["line"])))
        kinds = (
            "Apt.|Apt|apt|Apartmanı|apartmanı|Ap.|apartman|Sitesi|Sitesi|sitesi|Sit.|Konutları|Evleri|Rezidans|Plaza"
        )
        house = self._named(name, f"{kinds}|İş Merkezi|İş Hanı|Lojmanları|Toki|Park Sitesi|Residence|Konakları|Han")
        letter = self._pick("A|B|C|D|E|F|G") + self._pick(f"|||{self._number(20)}|-{self._number(9)}")
        block = self._pick(
            f"{letter} Blok|{letter} Blok|{letter} blok|Blok {letter}|{letter} Bl.|{self._number(9)}. Blok"
        )
        stage = self._maybe(0.08, f"{self._number(5)}. {self._pick('Etap|Kısım')}")
        return [house, *stage, *self._maybe(0.4, block)]

    def _door(self, spoken: bool) -> str:
        number = self._number(180, spoken)
        if spoken:
            return self._pick(
                f"no {number}|numara {number}|{number} numara|numara {number} taksim {self._number(9, True)}"
            )
        number += self._pick(f"||||||/{self._number(30)}|/{self._number(30)}|/A|/B|A|-C| B|-{self._number(20)}")
        label = self._pick(
            "No:|No:|No: |no |no |No |no:|no|No.|No : |Numara |numara |N:|Kapı No |Bina No:|Dış Kapı No:|||"
        )
        return number + self._pick(" numara| nolu bina") if self._rng.random() < 0.04 else label + number

    def _flat(self, spoken: bool) -> list[str]:
        floor, flat = self._number(14, spoken), self._number(48, spoken)
        if spoken:
            return [*self._maybe(0.5, self._pick(f"kat {floor}|{self._rng.choice(_ORDINALS)} kat")), f"daire {flat}"]
        floors = f"Kat:{floor}|Kat {floor}|kat {floor}|K:{floor}|k{floor}|K.{floor}"
        floors += f"|{floor}. kat|kat{floor}|zemin kat|giriş kat"
        labels = "Daire:|Daire |daire |daire |D:|D:|d|d |D.|Daire No:|İç Kapı No:|iç kapı "
        labels += "|İçkapıno:|dr |Dk:|da |daire B|Ofis "
        parts = [*self._maybe(0.45, self._pick(floors)), *self._maybe(0.85, self._pick(labels) + flat)]
        return parts[::-1] if self._rng.random() < 0.06 else parts

    def town(self) -> tuple[str, str]:
        town = self._rng.choice(self._towns)
        province = self._provinces.get(PROVINCE_OF.get(fold(town), ""), self._pick("İstanbul|Ankara|İzmir"))
        luck = self._rng.random()
        if luck < 0.08:
            town = self._rng.choice((mistyped(town, self._rng), self._rng.choice(self._villages)))
        return "Merkez" if luck > 0.9 else town, province

    def _towns_part(self) -> list[str]:
        town, province = self.town()
        both = town + self._pick("/|/| / | | | |, |-| - ") + self._pick(f"{province}|{province}|{province.upper()}")
        where = self._pick(
            f"{both}|{both}|{both}|{both}|{both}|{town}|{town}|{province}|{province} {town}|{province}/{town}"
        )
        code = f"{self._rng.randint(1, 81):02}{self._rng.randint(0, 99):02}0"
        semt = self._maybe(0.1, self._rng.choice(self._rng.choice((self._towns, self._villages))))
        return [*semt, *self._maybe(0.14, code), where, *self._maybe(0.03, self._pick(f"{code}|Türkiye|PK {code}"))]

    def _streets(self, spoken: bool) -> list[str]:
        rng, luck = self._rng, self._rng.random()
        village = rng.choice(self._villages)
        if luck < 0.06:
            place = self._pick(
                f"Küme Evleri|{self._name('street')} Mevkii|{rng.choice(self._villages)} Mezrası|Köy İçi"
            )
            return [
                f"{village} {self._pick('Köyü|köyü|Beldesi')}",
                *self._maybe(0.5, place),
                *self._maybe(0.8, self._door(spoken)),
            ]
        if luck < 0.13:
            owner = self._pick(f"{village} |{self.town()[1]} |İMES |İTÜ |KTÜ |{self._name('street')} ")
            site = self._pick(
                f"Organize Sanayi Bölgesi|OSB|Sanayi Sitesi|Üniversitesi {village} Kampüsü|Kampüsü|Yerleşkesi|Meydanı"
                f"|Üniversitesi Rektörlüğü {village} Yerleşkesi|Yolu {self._number(30)}. Km|Yolu Üzeri"
                f"|Asfaltı {self._number(30)}. Km"
            )
            within = self._pick(
                f"{self.lane()}|{self.avenue()}|{self._number(9)}. Yurt Oda {self._number(400)}|Personel Lojmanı A/6"
            )
            return [
                *self._maybe(0.3, self.quarter()),
                owner + site,
                *self._maybe(0.6, within),
                *self._maybe(0.5, self._door(spoken)),
            ]
        start = self._maybe(0.82, self.quarter()) or self._maybe(0.35, self._name("quarter"))
        streets = rng.choices(([self.lane()], [self.avenue()], [self.avenue(), self.lane()], []), (50, 24, 18, 8))[0]
        house, door = self._maybe(0.35 if streets else 0.8, *self._house()), self._maybe(0.9, self._door(spoken))
        if not streets and not house:
            start, door = start or [self._name("quarter")], [f"No:{self._number(99)}"]
        if house and rng.random() < 0.08:
            house = [
                self._pick("cami|okul|market|park|PTT|sağlık ocağı") + self._pick(" yanı| karşısı| arkası"),
                *house,
            ]
        middle = house + door if rng.random() < 0.65 else door + house
        return start + streets + middle + self._maybe(0.62, *self._flat(spoken))

    def address(self) -> str:
        rng, luck = self._rng, self._rng.random()
        streets, towns = self._streets(spoken=rng.random() < 0.04), self._towns_part()
        town, province = self.town()
        if luck < 0.1:
            first = self._pick(
                f"{province} {town}|{town}|{province}, {town}|{town} {province},|{province} ili {town} ilçesi"
                f"|{province}, {town}, {self._name('quarter')},"
            )
            parts = [self._pick(f"{first}|{first}|{first}|{province}'nın {town} ilçesinde,"), *streets]
        elif luck < 0.13:
            parts = streets[::-1] + towns
        elif luck < 0.14:
            parts = [rng.choice(self._villages), town, f"{rng.randint(10, 81)}{rng.randint(100, 990)}", province]
        else:
            parts = streets + (towns if luck < 0.84 or len(streets) < 2 else [])
        gaps = rng.choices(([" "], [" ", " ", ", "], [", "], [" ", " ", "\n"]), (70, 17, 7, 6))[0]
        text = "".join(part + rng.choice(gaps) for part in parts).rstrip(" ,.\n")
        return text.replace(". ", ".") if rng.random() < 0.07 else text.replace(".", "") if rng.random() < 0.1 else text

    def mention(self) -> str:
        """A street or a quarter with no door, which is nobody's address."""
        name = self._name(self._pick("street|quarter"))
        kinds = "Caddesi|Caddesi|Sokak|Sokağı|Mahallesi|Mahallesi|Bulvarı|Meydanı|Köyü|Sitesi|Kampüsü|Yolu|Cad.|Mah."
        return f"{name} {self._pick(kinds)}"
