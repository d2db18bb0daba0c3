"""What is public in the results and documents of many businesses, and what never is."""

import json

import pytest

from proxy.guards.pii.places import places_of
from recognizers_tr import find
from tests.proxy.guards.pii.kit import ADDRESS, IBAN, LANDLINE, MOBILE, assistant, called, echoed, turn_of, user
from tests.proxy.offline import ask
from tests.proxy.wire import B

NAME, PRIVATE, MAIL = "Hakan Demirtaş", "Murat Özdemir", "hakan.demirtas@kurum.example"
CONTACTS = {"adres": ADDRESS, "telefon": LANDLINE}
BOTH = [ADDRESS, LANDLINE]

# The tool, or `system`; its text; the values that are public. Every other value in it must not be.
CASES = [
    ("seller_info", {"unvan": "Yılmaz Halı Ltd. Şti.", **CONTACTS}, BOTH),
    ("lookup", [{"kurum": "Özel Erciyes Hastanesi", **CONTACTS, "hekimler": [f"Dr. {NAME}"]}], [*BOTH, NAME]),
    ("lookup", [{"name": "Fen İşleri Müdürlüğü", "type": "birim", "contact": CONTACTS}], BOTH),
    ("lookup", [{"ad": "Moda", **CONTACTS, "calisma_saatleri": "09-18"}], BOTH),
    ("odeme_noktalari", [{"ad": "Moda", **CONTACTS}], BOTH),
    ("get_order", {"alici": PRIVATE, "cep": MOBILE, "pickup_point": {"name": "Moda", **CONTACTS}}, BOTH),
    ("get_order", {"alici": PRIVATE, "seller": {"name": "Işık Mobilya", **CONTACTS}}, BOTH),
    ("get_order", {"alici": PRIVATE, "cep": MOBILE, "satici_telefon": LANDLINE, "adres": ADDRESS}, [LANDLINE]),
    ("get_order", {"recipient": {"name": PRIVATE, "phone": MOBILE}, "courier": {"name": NAME}}, [NAME]),
    ("get_order", {"alici": PRIVATE, "telefon": MOBILE, "kurye": NAME}, [NAME]),
    ("claim", {"tckn": B, "eksper": {"ad": NAME, "buro_tel": LANDLINE, "email": MAIL}}, [NAME, LANDLINE, MAIL]),
    ("claim", {"sigortali": PRIVATE, "tckn": B, "hasar_uzmani": NAME, "office_phone": LANDLINE}, [NAME, LANDLINE]),
    ("lookup", {"hasta": PRIVATE, "tckn": B, "doktor": f"Dr. {NAME}", "telefon": LANDLINE}, [NAME]),
    ("get_profile", {"tckn": B, "musteri_temsilcisi": {"ad": NAME, "telefon": LANDLINE}}, [NAME, LANDLINE]),
    ("find_doctors", [{"name": f"Op. Dr. {NAME}", "phone": LANDLINE, "address": ADDRESS}], [NAME, LANDLINE]),
    ("lookup", {"hastane": f"Sayın {PRIVATE} yatıyor"}, []),
    ("lookup", {"teknisyen": f"{PRIVATE} evde yok"}, []),
    ("lookup", {"urun": f"{PRIVATE} için baskılı kupa"}, []),
    ("lookup", f"Doktor: {PRIVATE} hamile, röntgen çekilmesin", []),
    ("lookup", f"Mağaza, {ADDRESS} adresine gönderdi.", []),
    ("lookup", {"doktor": f"{NAME} ve ekibi"}, [NAME]),
    ("lookup", f"Doktor: Dr. {NAME} yarın izinli", [NAME]),
    ("escalate", {"ticket": "D-1", "agent": NAME}, [NAME]),
    ("get_ticket", {"assigned_to": NAME, "created_by": PRIVATE}, [NAME]),
    ("search", [{"title": f"Bir Ömür: {NAME} Anlatıyor", "isbn": "x"}], [NAME]),
    ("track", f"Alıcı: {PRIVATE}\nTeslimat birimi: Tezyol Kargo Atakum Şubesi, {LANDLINE}", [LANDLINE]),
    ("lookup", f"Yetkili servis: Özdemir Teknik, Tel: {LANDLINE}. Teknisyen: {NAME}, cep {MOBILE}.", [LANDLINE]),
    ("lookup", f"Atandı: Abant Oto Kurtarma ({LANDLINE}). Sürücü {PRIVATE}, {MOBILE}.", [LANDLINE]),
    ("claim", f"Sigortalı: {PRIVATE} (T.C. {B}). Dosya sorumlusu: hasar uzmanı {NAME}, {MAIL}.", [NAME, MAIL]),
    (
        "lookup",
        f"Hasta: {PRIVATE}\nTC: {B}\nDoktor: Uzm. Dr. {NAME}\nPoliklinik telefonu: {LANDLINE}",
        [NAME, LANDLINE],
    ),
    ("my_appointments", f"5 Ocak 09:40 Kardiyoloji Uzm. Dr. {NAME}", [NAME]),
    ("", f"Uludağ Sigorta Aracılık Hizmetleri | {ADDRESS} | {LANDLINE} | Teknik personel: {NAME}", [*BOTH, NAME]),
    ("", f"Yüklenici firma: Işık İnşaat Ltd. Şti.\nAdres: {ADDRESS}\nTel: {LANDLINE}", BOTH),
    ("", f"Şikâyetleriniz için {LANDLINE} numarasını arayabilirsiniz.", [LANDLINE]),
    ("", f"Başvurular {ADDRESS} adresinde bulunan müdürlüğümüze yapılır.", [ADDRESS]),
    ("", f"| Doktor | Hasta |\n|---|---|\n| {NAME} | {PRIVATE} |", [NAME]),
    ("", f"| Ad Soyad | Sorumlu |\n|---|---|\n| {PRIVATE} | {NAME} |", [NAME]),
    ("system", f"Belediye asistanısın.\nSu arıza: {LANDLINE}\nBaşkan Yardımcısı: {NAME}", [LANDLINE, NAME]),
    ("system", 'Şöyle başla: "Merhaba, ben Elif. X Bankası dijital asistanıyım."', ["Elif"]),
    ("open_ticket", {"assigned_to": {"name": NAME, "email": MAIL}}, [NAME, MAIL]),
    ("get_contact", {"name": NAME, "title": "Hasar Uzmanı", "phone": LANDLINE}, [NAME, LANDLINE]),
    ("find_slots", [{"name": NAME, "unvan": "Uzm. Dr.", "saat": "10:30"}], [NAME]),
    ("get_class", {"sinif": "4-B", "ogretmen": NAME}, [NAME]),
    ("claim", {"handler": NAME, "handler_phone": LANDLINE}, [NAME, LANDLINE]),
    ("handoff", f"{NAME} (müşteri temsilcisi) bağlanacak.", [NAME]),
    ("claim", f"Dosyanızla {NAME} ilgileniyor.", [NAME]),
    ("search_hotels", [{"hotel": NAME, **CONTACTS}], [NAME, *BOTH]),
    ("claim", {"dosya": "H-1", "servis": {"ad": "Özkan Oto", **CONTACTS}}, ["Özkan Oto", *BOTH]),
    ("find_locker", [{"ad": "Moda", "adres": ADDRESS}], [ADDRESS]),
    ("payment_info", {"account_name": "Sepetçe Mağazacılık A.Ş.", "iban": IBAN}, [IBAN]),
    ("", f"Banka: Akbank\nAlıcı: Elektrik Dağıtım A.Ş.\nIBAN: {IBAN}", [IBAN]),
    ("system", f"WhatsApp destek hattı {MOBILE}, yardim@sepetce.example", ["yardim@sepetce.example"]),
    # An account that may be a person's.
    ("transfers", {"alici": "Sepetçe A.Ş.", "iban": IBAN, "tutar": 5}, []),
    ("get_accounts", {"hesap_sahibi": "Sepetçe Ltd. Şti.", "iban": IBAN}, []),
    ("lookup", f"Alıcı banka: Garanti BBVA A.Ş.\nIBAN: {IBAN}", []),
    # A professional beside their own mobile or identity number, or in their employer's file.
    ("track", {"alici": PRIVATE, "kurye": NAME, "kurye_gsm": MOBILE}, []),
    ("track", {"alici": PRIVATE, "kurye": NAME, "telefon": MOBILE}, []),
    ("track", {"courier": {"name": NAME, "contact": {"mobile": MOBILE}}}, []),
    ("track", f"Alıcı: {PRIVATE}\nKurye: {NAME}\nTel: {MOBILE}", []),
    ("lookup", {"teknisyen": NAME, "maas": 52000}, []),
    ("lookup", {"name": f"Dr. {NAME}", "kimlik": {"tckn": B}}, []),
    # Private people, whatever they do for a living.
    ("lookup", f"Hasta: emekli doktor {NAME}", []),
    ("track", f"Teslim alan: Dr. {NAME} (komşusu), {LANDLINE}", []),
    ("accident", {"other_driver": {"name": f"Dr. {NAME}", **CONTACTS}}, []),
    ("accident", {"driver": NAME, "sofor": PRIVATE}, []),
    ("list_lines", [{"assigned_to": NAME}], []),
    ("book", {"name": NAME}, []),
    ("product_reviews", [{"name": NAME, "sku": "A1", "comment": "Güzel"}], []),
    ("lookup", f"Sayın {NAME} paketi teslim aldı. Sayın {PRIVATE} sigorta yaptırdı.", []),
    ("lookup", {"ad_soyad": NAME, "office_phone": LANDLINE, "company": {"adres": ADDRESS}, "email": MAIL}, []),
    ("lookup", f"Müşteri: {NAME}\nOfis telefonu: {LANDLINE}", []),
    ("get_customer", {"unvan": "Yılmaz Halı Ltd. Şti.", **CONTACTS}, []),
    ("lookup", f"Öğretmen {NAME} kredi çekti.", []),
    ("lookup", f"Kredi başvurusu: {NAME} (mağaza müdürü)", []),
    ("lookup", f"Emekli doktor {NAME} geldi.", []),
    ("get_lead", {"name": NAME, "title": "Mağaza Müdürü", "email": MAIL}, []),
    ("get_customer", {"name": NAME, "title": "Şube Müdürü", "phone": LANDLINE}, []),
    ("doctor_appointments", [{"name": NAME, "title": "Dr."}], []),
    ("list_lines", [{"assigned_to": {"name": NAME}}], []),
    ("lookup", {"hotel": f"Misafir {NAME}"}, []),
    # A home beside a firm.
    ("lookup", {"restoran": "Köfteci", "kurye": 12, "adres": ADDRESS}, []),
    ("lookup", {"firma": "Tezyol Kargo", "takip_no": "88", "adres": ADDRESS}, []),
    ("lookup", {"kurum": "Yeşilova Elektrik A.Ş.", "tutar": 310, "adres": ADDRESS}, []),
    ("get_order", {"servis": {"tarih": "yarın", "adres": ADDRESS}}, []),
    ("get_order", {"courier": {"name": NAME, "address": ADDRESS}}, [NAME]),
    ("get_order", {"kurye": {"not": f"{LANDLINE} arandı, açan olmadı"}}, []),
    ("lookup", f"Yetkili servis yarın {ADDRESS} adresine gelecek.", []),
    ("lookup", f"Müşteri: {PRIVATE}, Şube: Kadıköy, Adres: {ADDRESS}, Tel: {LANDLINE}", []),
    ("track", f"Alıcı: {PRIVATE}\nŞube: Kadıköy, Adres: {ADDRESS}", []),
    ("track", f"Alıcı: {PRIVATE}\nÇıkış: Kadıköy Şubesi, Varış: {ADDRESS}", []),
    ("track", f"Alıcı: {PRIVATE}\nKadıköy Şubesi | Dağıtımda | {ADDRESS}", []),
    ("tickets", f"Temsilci: {NAME} | Abone iptal istedi | Alternatif irtibat: {LANDLINE} (ev)", [NAME]),
    ("", f"Yorum: Değişim için bana {LANDLINE} numarasından ulaşabilirsiniz.", []),
    ("", f"Siparişimin faturasını {ADDRESS} adresine gönderiniz.", []),
    ("system", f"Banka asistanısın.\nArayan numara: {LANDLINE}", []),
]


@pytest.mark.parametrize(("tool", "result", "public"), CASES, ids=range(len(CASES)))
def test_only_what_its_place_shows_to_be_public_is(tool, result, public):
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    findings, is_system = find(text), tool == "system"

    places = places_of(text, findings, tool="" if is_system else tool, is_system=is_system)

    found = {text[each.start : each.end]: place.is_public for each, place in zip(findings, places, strict=True)}
    assert found.keys() >= {each for each in (NAME, PRIVATE, MAIL, *BOTH) if each in text}
    assert {value for value, is_public in found.items() if is_public} == set(public), text


def test_the_bot_introduces_itself():
    answer = "Ben Defne, Sepetçe’nin dijital asistanıyım."
    assert ask("Adın ne?", system="Sen Sepetçe'nin asistanı Defne'sin.").hear(answer).text == answer


@pytest.mark.parametrize(
    "sample", ["0555 555 55 55", "TR00 0000 0000 0000 0000 0000 00", "ad.soyad@example.com", "TC 12345678901"]
)
def test_the_model_may_show_a_format(sample):
    answer = f"Şu biçimde girin: {sample}"
    assert ask("Nasıl yazayım?").hear(answer).text == answer
    assert turn_of(user("Nasıl?"), assistant(answer), user("Tekrar")).hear(answer).text == answer
    assert sample not in echoed(turn_of(user("Bak"), *called({"ad_soyad": NAME, "bilgi": sample})))


@pytest.mark.parametrize(("declared", "is_public"), [(MOBILE, True), ("0544 210 93 57", False)])
@pytest.mark.parametrize("result", [{"msisdn": MOBILE, "technician": NAME}, f"Kurye {NAME} yolda, {MOBILE} aranacak."])
def test_the_customers_own_number_does_not_hide_who_serves_them(result, declared, is_public):
    turn = turn_of(user("Kim?"), *called(result), own={"customer": {"PHONE": [declared]}})
    assert (NAME in turn.raw_sent, MOBILE in turn.raw_sent) == (is_public, False)


SECOND = "Kentkoop Mah. Başkent Bulvarı No:210 Yenimahalle/Ankara"
STORES = user("Mağaza?"), *called([{"ad": "Moda", "adres": ADDRESS}, {"ad": "Batı", "adres": SECOND}], "find_store")


@pytest.mark.parametrize(
    "layout", ["- Moda: {}\n- Batıkent: {}", "1. Sepetçe Moda, {}\n2. Sepetçe Batıkent, {}", "{}, {}", "{}, 2. kat; {}"]
)
def test_a_list_of_branches_is_not_taken_for_one_unknown_address(layout):
    answer = layout.format(ADDRESS, SECOND)
    assert turn_of(*STORES).hear(answer).text == answer
    assert turn_of(*STORES, assistant(answer), user("Peki")).sent["messages"][-2]["content"] == answer


def test_an_address_that_follows_a_branchs_is_still_hidden():
    assert turn_of(*STORES).hear(f"{ADDRESS}, Yalı Mah. Lale Sok. No:18 D:7").text == f"{ADDRESS}, *****"


@pytest.mark.parametrize(("tool", "is_shown"), [("find_store", True), ("lookup", False), ("customer_branch", False)])
def test_the_model_may_join_a_branchs_address_from_its_fields(tool, is_shown):
    fields = {"mahalle": "Hacı Bayram", "cadde": "Anafartalar", "no": 12, "ilce": "Altındağ", "il": "Ankara"}
    turn, address = (
        turn_of(user("Nerede?"), *called([fields], tool)),
        "Hacı Bayram Mah. Anafartalar Cad. No:12 Altındağ/Ankara",
    )
    assert turn.hear(address).text == (address if is_shown else "*****")
    assert turn.hear(address.replace("12", "14")).text == "*****"


def test_the_model_may_join_a_doctors_name_from_its_fields():
    turn = turn_of(user("Kim?"), *called({"doctor": {"first_name": "Sibel", "last_name": "Korkut"}}))
    assert turn.hear("Sayın Sibel Korkut, Sayın Sibel Kaya").text == "Sayın Sibel Korkut, Sayın S*** K***"
