"""Each row is a kind of spelling. `«…»` marks what must be found, exactly; nothing else may be."""

import json
import re
import unicodedata

import pytest

from recognizers_tr import SPECIAL, find
from tests.conftest import shared

FOUND = {
    "TCKN": [
        '{"customerTckn":"«10000000147»","owner_id":"«12345678950»"}',
        "Raporu «10000000146»'ye tanımladılar",
        "sıra,tckn\n1,«10000000147»",
        "«10000000146» kişi bulunamadı",
        "Kayıt «10000000146», Sonuç: «12345678950»",
        "«10000000146»'dır, «12345678950»dir",
        "TC:«10000000146»",
        "tckn;yaş;şehir\n«10.000.000.146»;34;Van",
        "«100 000 001 46» ve «1-2-3-4-5-6-7-8-9-5-0»",
        "«100000\u200b00146»",
        "«１０００００００１４６»",
        "«100\u00a0000\u202f001\u201146»",
        "KİMLİK NO «10000000147»",
        "TC kimlik numaram «1000000014»",
        "yabancı kimlik «99 123 456 740»",
        "«bir sıfır sıfır sıfır sıfır sıfır sıfır sıfır bir dört altı»",
        '{"not":"ilk satır\\n«10000000146»","tckn":«12345678950»}',
        "Sonucu «10000000146» TC numarasıyla sorgulayın",
        "«10000000146» sipariş numaramı unuttum",
    ],
    "VKN": [
        "«4540536920»",
        "Değer: «4540536920»",
        '{"musteriVergiNo":"«4540536921»"}',
        "Vergi no «4540536920» satır sonunda",
        "vergi no «0123456789»",
        "Kadıköy V.D. «454 053 6920»",
        "«4540536920» vergi numaralı mükellef",
        "| VKN | Tutar | Not |\n|---|---|---|\n| 7 | 1234567 | " + "uzun açıklama " * 8 + "|\n| «4540536920» | 5 | |",
    ],
    "IBAN": [
        "iban«TR330006100519786457841326»",
        "«TR33 0006 1005 1978 6457 8413 26» ACIKLAMA",
        "Kaporayı «TR33 0006 1005 1978 6457 8413 26»'ya yolladım",
        "«tr33-0006-1005-1978-6457-8413-26»",
        "«TR33 0006 1005 1978\n6457 8413 26»",
        "«33 0006 1005 1978 6457 8413 26»",
        "«TR12 0001 00AB 1234 5678 9012 34»",
        "«DE89 3704 0044 0532 0130 **00**»",
        "«DE89 3704 0044 0532 0130 00» ve «GB29 NWBK 6016 1331 9268 19»",
    ],
    "PHONE": [
        "doğrulama kodu «05321234567»'ye gelmedi",
        '{"homePhone":"«2125551234»"}',
        "İşte: «2125551235»",
        "Destek: «05321234567»",
        "Sipariş «05321234567»",
        "tel«05321234567»",
        "«0 (532) 123 45 67», «532.123.45.67», «0090 532 123-45-67», «(0312) 555 12 34»",
        "«0532 123 45 67» «0533 765 43 21»",
        "«0532 123 45 67» 14.30'da",
        "«0532 **123** 45 67»",
        "«0532 123 45 **67**»",
        "«0532&nbsp;123&nbsp;45&nbsp;67»",
        "«sıfır beş yüz otuz iki yüz yirmi üç kırk beş altmış yedi»",
        "«sıfırbeşyüzotuziki yüzyirmiüç kırkbeş altmışyedi»den arayın",
        "«sıfır 532 yüz yirmi üç 45 67»",
        "«sıfır beş yüz otuz dört yüz yirmi sıfır beş»",
        "«+49 171 2345678», «+1 (415) 555-2671»",
        "Siparişim gelmedi «05321234567»",
        "sistemde kayıtlı numara «5321234567»",
    ],
    "EMAIL": [
        "«o'neil@ornek.com»",
        "«YASİN@ORNEK.NET»",
        "«ali [at] ornek.com», «veli @ ornek.com», «can＠ornek.com»",
        "Dekontu «ferda.isik@ornek.com.tr»'ye attım",
        "«ahmet nokta yılmaz seksen beş et gmail nokta com»",
        "«05321234567@ornek.com»",
    ],
    "CARD": [
        "Siparişi «4111111111111111» ile ödedim",
        "Kayıt «4111111111111111»",
        "«4111.1111.1111.1111» 12 taksit",
        "«3782 822463 10005»",
        "«2223003122003222»",
        "kart no «4111-1111-1111-1112»",
        "«4111 1111 1111 1111» numaralı karta iade",
    ],
    "PLATE": [
        '{"licensePlate":"«34ay350»"}',
        "«06 a 1234»",
        "«34 ABC 123»'ün, «06 A 12345», «35ab1234», «16-BUR-16»",
        "«otuz dört a be ce yüz yirmi üç» plakalı araç",
        "plakam «34 AY 350»",
        "Trafik poliçesi «01 AKR 336» için",
    ],
    "PASSPORT": [
        "Pasaport no «U 274 105 96», on yıllık",
        "«U19846302» seri numaralı belgem",
        "«U12345678»'dir",
        "pasaport seri no «s 1234 5678»",
        "pasaportum «C01X00T47»",
    ],
    "PERSON": [
        "Soyad: «Yüzbaşı»",
        "hesap sahibi «nurcihan karaçalı» olacak",
        '{"givenName":"«Xezal»","familyName":"«Wendawi»"}',
        '{"accountHolder":"«Börteçin Zıvalı»"}',
        "| Ad Soyad | Bölüm |\n|---|---|\n| «Börteçin Zıvalı» | Satış |",
        "no;ad;soyad\n1;«Xezal»;«Wendawi»",
        "VALUES (1,'«Ayşe»','«Kaya»')",
        "«ayşe»,«kaya»,34",
        "Dün «Priya Sharma» ile «Pieter van der Meulen» geldi",
        "«RAVSHAN NURLANOV» GELDİ",
        "«Satılmış Karakeçili» ve «KOCAMAN Elif»",
        "iyi akşamlar adım «Börteçine Alakuş»",
        "«Zeynep Korkmaz»a ilettim",
        "«Gulsen Ozturk» ve «mehmet ali karahasanoğlu» geldi",
        "«" + unicodedata.normalize("NFD", "Ayşe Güneş") + "» aradı",
        "Ad Soyad: «Zerdeşt Pirinççi»",
        "adım «zerdeşt pirinççi»",
        "Sayın «YILMAZ», talebiniz alındı. «Deniz» Hanım sizi bekliyor",
        "Saygılarımla,\n«Börteçin Zıvalı»\nSatış Müdürü",
        "Havaleyi «Çağrı Güngör» yaptı",
        "| «Deniz» | «Kaya» |",
        "1;«Ayşe»;«Zıvalı»;2",
        "\x1b[31m«Ayşe Yılmaz\x1b[0m»",
        "ad soyad: «oğuz kuşçubaşı»",
        "«ÖZKURT, Abdurrezzak»",
        "Benim adım «Kemal Sunal»",
        '{"alici": "«Ay\\u015fe Y\\u0131lmaz»"}',
    ],
    "ADDRESS": [
        "«İMES Sanayi Sitesi B Blok 204. Sk. No:11 Ümraniye»",
        "«Daire 8, No 33, Lale Sokak, Ataevler Mahallesi, Nilüfer, Bursa»",
        "«ODTÜ Kampüsü 8. Yurt Oda 314 Çankaya/Ankara»",
        "«Ege Üniversitesi Kampüsü Personel Lojmanı A/6 Bornova»",
        "«Bursa'nın Gemlik ilçesinde, Kumla Mahallesi Zeytin Sokak 14 numara»da",
        "«Antalya, Konyaaltı, Hurma, Portakal Sitesi, E Blok, No 9»",
        "«Ankara Asfaltı 25. Km Kemalpaşa/İzmir»",
        "Adres: «Gülbahçe Urla 35430 İzmir»",
        "Ürünü «Fevzi Çakmak Mah. 553. Sok. No: 8/A Kat:2 Kayapınar/Diyarbakır» adresine gönderin",
        "«kuyubaşı mahallesi şehit cemil er sokak no 5 kat 3 daire 7 keçiören ankara» lütfen",
        "«ATATÜRK MAH.\nGÜL SOK. NO:5 B BLOK\n34750 ATAŞEHİR / İSTANBUL»\nYarın uygunum",
        "«Kızılcaören Köyü No:12 Taşköprü Kastamonu». «Barbaros mah.lale sk.no:3 d:5 ataşehir»",
        "«Çiçek Apt. D:4\nGül Sk. Moda\nKadıköy İstanbul»; «yenişehir mah. 12 nolu sokak no 3»",
        "«İstanbul ili Kadıköy ilçesi Caferağa mahallesi Moda caddesi 12 numara»da",
        "«çamlık mahallesi ıhlamur sokak numara on yedi daire üç pamukkale»de",
    ],
}
LEFT_ALONE = [
    "| Telefon | Vergi |\n|---|---|\n| iPhone 15 | 5499900 |\n| Metin | Uzun |",
    "| Ad | Tür |\n|---|---|\n| Timeout | Sayı |",
    "Emin Adımlar, Pınar Süt. IP adresi 10200 Ankara",
    '{"orderId":"10000000146","createdAt":5321234567} siparisno10000000146',
    "| Sipariş | Tutar |\n|---|---|\n| 10000000146 | 349,90 |",
    "Yedek D20261014 klasöründe. Malzeme kodu 4540536920 için vergi oranı nedir?",
    "Gönderi barkodu 4111 1111 1111 1111. Adaptör 12 V 2000 mA, ekran 27 UHD 144",
    '{"name":"Zorba Mixer","price":12} name: Build Docker Image',
    "first_name = Column(String); git clone git@github.com:x/y",
    "## Derin Öğrenme Modelleri\n**Bulut Depolama**. Ad Soyad: Zorunlu Alan",
    "Karl Marx kim? Walter Gropius kimdir? Ada ve Pascal birer dildir.",
    "Onunki MS-654",
    "[12.5, -51.01669914, 0.5321234567, -532.1234567]",
    "sipariş no 05321234567, barkod 10000000146",
    "sipariş no 10000000146",
    "10000000146 numaralı siparişiniz yolda",
    "batch_id=10000000146",
    "Kimlik gerekmez, 12345678901 gönderi kodunu söyleyin",
    "IMEI 490154203237518, barkod 4111111111111111",
    "1.250.000,50 TL, 12 ay 350 TL, 20 GB 1000 dakika, 14 Eki 2026",
    "Fiyatlar 100, 250, 300, 450, 600 olarak belirlendi",
    "iki bin yirmi altı yılında bir milyon iki yüz elli bin lira",
    "550e8400-e29b-41d4-a716-446655440000 ISBN 978-605-375-123-4 1735689600 v2.10.3 2147483647 3.14159265358",
    "6698 sayılı Kanun",
    "444 0 123, 0850 222 33 44, 0800 261 00 00",
    "Trafo 34 KV 1600 kVA",
    "react@18.2.0, icon@2x.png, kontrol et ornek.com",
    "Deniz bugün dalgalı. Umut verici bir gelişme. Sayın Müşterimiz, Bahar İndirimi başladı.",
    "Kadıköy şubesi, Atatürk Havalimanı, Yıldız Teknik Üniversitesi, Cemal Reşit Rey Konser Salonu",
    "Orhan Pamuk kimdir? Mustafa Kemal Atatürk nerede doğdu? Fatih Sultan Mehmet İstanbul'u ne zaman aldı?",
    "İlk adım olarak formu doldurun. Soyadım evlilik nedeniyle değişti. 10 sn bekleyin.",
    "Bağdat Caddesi'nde kafe var mı? Lale Sokak 3 gündür karanlık. Web sitesi 404 veriyor.",
]


@pytest.mark.parametrize(("entity", "marked"), [(entity, row) for entity, rows in FOUND.items() for row in rows])
def test_value_is_found_exactly(entity, marked):
    text = re.sub("[«»]", "", marked)

    found = [(finding.entity, text[finding.start : finding.end]) for finding in find(text)]

    assert found == [(entity, value) for value in re.findall("«(.*?)»", marked, re.DOTALL)]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_look_alike_is_left_alone(text):
    assert find(text) == []


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Bu kitabı Selin Karabulut çevirdi.", True),
        ("Selin Karabulut, 0532 123 45 67", False),
        ("[TCKN_k7f3qa2m] Selin Karabulut", False),
        ("Selin Karabulut [TCKN_k7f3qa2m]", False),
        ("Sayın Selin Karabulut", False),
        ("Selin Karabulut'un adresi nedir?", False),
        ("Sayın Selin Karabulut. " + "Hava güzel. " * 20 + "Bu kitabı Selin Karabulut çevirdi.", False),
    ],
)
def test_name_is_bare_without_a_cue_or_identifier(text, bare):
    assert [finding.bare for finding in find(text) if finding.entity == "PERSON"][-1] is bare


def test_famous_name_counts_only_beside_an_identifier():
    assert find("| Kemal Sunal | 3 |") == []
    assert [finding.entity for finding in find("| Kemal Sunal | 10000000146 |")] == ["PERSON", "TCKN"]


@pytest.mark.parametrize("text", ["Sayın [PERSON_abcdefgh]", "0532 [X_23456723] 45 67", "plaka [PLATE_aa34ab234]"])
def test_no_finding_touches_a_placeholder(text):
    assert find(text) == []


def test_real_prose_has_almost_no_structured_findings():
    sentences = shared("data/ud-turkish-boun/dev.txt").read_text(encoding="utf-8").splitlines()

    fired = [s for s in sentences if {finding.entity for finding in find(s)} - {"PERSON", "ADDRESS", *SPECIAL}]

    assert len(fired) <= 0.002 * len(sentences)


def test_every_character_keeps_the_offsets_after_it():
    noise = "".join(map(chr, range(0x3000))) + "\ud800\U0001d7ce\U0001f600ﬃ"
    text = f"{noise} TC 10000000146"

    assert text[find(text)[-1].start :] == "10000000146"


def test_masking_json_source_keeps_it_valid():
    source = json.dumps({"not": "Ayşe Yılmaz\n05321234567\tali@ornek.com"})

    for finding in reversed(find(source)):
        source = f"{source[: finding.start]}X{source[finding.end :]}"

    assert json.loads(source) == {"not": "X\nX\tX"}
