import json

import pytest

from proxy.errors import UserError
from proxy.guards.pii.entry import Basis
from proxy.guards.pii.guard import PARTIAL
from proxy.settings import load
from tests.proxy.guards.pii.kit import (
    ADDRESS,
    CARD,
    IBAN,
    LANDLINE,
    MOBILE,
    OTHER_IBAN,
    assistant,
    called,
    echoed,
    turn_of,
    user,
)
from tests.proxy.offline import ask, placeholders
from tests.proxy.wire import A, B, Said

NAME = "Hakan Demirtaş"
DOCTORS = f"Sen bir hastanenin asistanısın.\nHekimler: Kardiyoloji: Prof. Dr. {NAME}, Uzm. Dr. Zeynep Arslan."
ASKED = user("Bakar mısın?")


@pytest.mark.parametrize(
    ("tool", "result", "value"),
    [
        ("find_branch", [{"name": "Kadıköy Şubesi", "address": ADDRESS, "phone": LANDLINE}], ADDRESS),
        ("lookup", {"magazalar": [{"ad": "Moda", "tel": LANDLINE}]}, LANDLINE),
        ("get_order", {"order": 12, "cargo": {"branch_phone": LANDLINE}}, LANDLINE),
        ("get_order", {"alici": "Murat Özdemir", "iade_adresi": ADDRESS}, ADDRESS),
        (
            "get_policy",
            {"sigortali": "Murat Özdemir", "acente": {"ad": "Güven Sigorta", "telefon": LANDLINE}},
            LANDLINE,
        ),
        ("anlasmali_servisler", [{"unvan": "Yıldız Oto", "adres": ADDRESS}], ADDRESS),
        ("find_doctors", [{"name": f"Op. Dr. {NAME}", "department": "KBB"}], NAME),
        ("my_appointments", [{"patient": "Mustafa Koca", "doctor": f"Doç. Dr. {NAME}"}], NAME),
        ("get_claim", {"dosya": "H-12", "eksper": NAME}, NAME),
        ("lookup", {"teknisyenler": ["Murat Özdemir", NAME]}, NAME),
        ("search_products", [{"title": "Veda", "yazar": "Ayşe Korkmaz"}], "Ayşe Korkmaz"),
        ("lookup", "{'sube': {'adres': '" + ADDRESS + "'}}", ADDRESS),
        ("lookup", f"Size en yakın bayi: {ADDRESS}, Tel: {LANDLINE}", LANDLINE),
        ("lookup", f"## Mağazalarımız\n\n| İl | Adres |\n|---|---|\n| İstanbul | {ADDRESS} |", ADDRESS),
        ("lookup", f"Şoför: Murat Özdemir ({MOBILE}). Kayıp Bagaj Ofisi: {LANDLINE}", LANDLINE),
        ("stok_sorgula", [{"id": 1, "magaza": "Kadıköy", "adres": ADDRESS}], ADDRESS),
        ("siparis_durumu", {"teslimat_subesi": {"ad": "Moda", "telefon": LANDLINE}}, LANDLINE),
        ("nearest_store", f"En yakın nokta: {ADDRESS}", ADDRESS),
        ("lookup", f"Moda Şubesi: {ADDRESS}. Tel: {LANDLINE}.\nÖrnek şikayet: Murat Özdemir, TC {B}", LANDLINE),
        ("lookup", f"Anlaşmalı servisler:\n1. Murat Özdemir - {MOBILE}\n2. Kardeşler Oto - {ADDRESS}", ADDRESS),
        ("lookup", f"Bağış hesabı: {IBAN}", IBAN),
        ("lookup", "İade için destek@magaza.com.tr adresine yazın.", "destek@magaza.com.tr"),
        ("lookup", {"sube": "Kadıköy", "sube_eposta": "kadikoy@banka.example"}, "kadikoy@banka.example"),
    ],
)
def test_what_a_result_shows_to_be_an_organisations_is_public(tool, result, value):
    turn = turn_of(ASKED, *called(result, tool))
    assert value in turn.raw_sent
    assert turn.hear(f"Bilgi: {value}").text == f"Bilgi: {value}"


@pytest.mark.parametrize(
    ("tool", "result", "value"),
    [
        ("lookup", {"hasta": f"Dr. {NAME}"}, NAME),
        ("lookup", {"hastalar": [{"ad": f"Prof. Dr. {NAME}", "doktor": "x"}]}, NAME),
        ("lookup", {"müşteri": {"şube": {"telefon": LANDLINE}}}, LANDLINE),
        ("lookup", {"name": f"Op. Dr. {NAME}", "tckn": B}, NAME),
        ("lookup", {"doktor": f"Dr. {NAME}", "cep": MOBILE}, NAME),
        ("lookup", {"kart": CARD, "detay": {"sube": "Moda", "adres": ADDRESS}}, ADDRESS),
        ("get_patient", {"name": f"Dr. {NAME}"}, NAME),
        ("lookup", {"patient_id": 7, "name": f"Dr. {NAME}"}, NAME),
        ("doctor_appointments", [{"name": NAME, "time": "10:30"}], NAME),
        ("list_payees", [{"name": f"Av. {NAME}"}], NAME),
        ("lookup", [{"ad": f"Dr. {NAME}", "iban": IBAN}], NAME),
        ("list_transactions", [{"desc": f"Dr. {NAME} kira"}], NAME),
        ("destek_talepleri", [{"konu": "arıza", "adres": ADDRESS}], ADDRESS),
        ("find_branch", {"sube": "Moda", "ev_adresi": ADDRESS}, ADDRESS),
        ("find_branch", {"sube": "Moda", "telefon": MOBILE}, MOBILE),
        ("servis_kaydi", {"ad_soyad": "Murat Özdemir", "adres": ADDRESS}, ADDRESS),
        ("lookup", {"ad_soyad": "Murat Özdemir", "eposta": "info@ozdemir.example"}, "info@ozdemir.example"),
        ("lookup", "Destek: ahmet.celik@magaza.example", "ahmet.celik@magaza.example"),
        ("lookup", f"Hasta: Dr. {NAME}", NAME),
        ("lookup", f"Yatan hasta listesi: Dr. Zeynep Arslan, Dr. {NAME}", NAME),
        ("lookup", f"Dr. {NAME} adlı hastamız dün geldi.", NAME),
        ("lookup", f"Ad Soyad: Dr. {NAME}\nBölüm: Psikiyatri\nTC: {B}", NAME),
        ("lookup", f"## Hastalar\n\n- Dr. Zeynep Arslan\n- Dr. {NAME}", NAME),
        ("lookup", f"Murat Özdemir şubeye geldi, adresi {ADDRESS}", ADDRESS),
        ("lookup", f"Bağışçı Murat Özdemir, {IBAN}", IBAN),
        ("lookup", f"Örnek kimlik no: {B}", B),
        ("product_reviews", [{"author": NAME}], NAME),
        ("lookup", [{"yazar": NAME, "yorum": "Güzel"}], NAME),
        ("tarife_sorgula", {"ad_soyad": NAME, "kalan": "2 GB"}, NAME),
        ("doktor_sorgula", {"ad_soyad": NAME, "doktor": "Dr. Zeynep Arslan"}, NAME),
        ("lookup", {"paket": {"name": NAME}, "magaza": {"ad_soyad": NAME}}, NAME),
        ("ariza", {"servis_adresi": ADDRESS}, ADDRESS),
        ("get_patient", f"Dr. {NAME}, 54 yaşında", NAME),
        ("lookup", {"telefon": LANDLINE}, LANDLINE),
    ],
)
def test_a_persons_record_is_never_public(tool, result, value):
    turn = turn_of(ASKED, *called(result, tool))
    assert value not in turn.raw_sent
    assert value not in echoed(turn)


@pytest.mark.parametrize(
    ("system", "value", "is_public"),
    [
        ("Adın Deniz. Güven Sigorta'nın dijital asistanısın.", "Adın Deniz", True),
        ("Adın Elif Yıldırım. Kısa yanıt ver.", "Elif Yıldırım", True),
        (f"Müşteri isterse {LANDLINE} numaralı çağrı merkezine yönlendir.", LANDLINE, True),
        (f"Oturumdaki müşteri: Ayşe Yılmaz, TC {A}\nGenel Müdürlük: {ADDRESS}", ADDRESS, True),
        (f"WhatsApp hattı: {MOBILE}\nSantral: {LANDLINE}", LANDLINE, True),
        (f"WhatsApp hattı: {MOBILE}\nSantral: {LANDLINE}", MOBILE, False),
        (
            f"Çağrı merkezi: 444 0 724, yurt dışından {LANDLINE}. Oturumdaki müşteri: Ayşe Yılmaz (TC {A}).",
            LANDLINE,
            True,
        ),
        (f"Müşteri: Ayşe Yılmaz, TC {A}\nÖrnek IBAN: {IBAN}", IBAN, True),
        (f"Müşteri: Ayşe Yılmaz, TC {A}\nIBAN: {IBAN}\nÖrnek yanıtlar aşağıda.", IBAN, False),
        (f"Müşteri: Ayşe Yılmaz, TC {A}\nSorun olursa destek@banka.example", "destek@banka.example", True),
        (f"Santral: {LANDLINE}\nAdres: {ADDRESS}", ADDRESS, True),
        (f"Santral: {LANDLINE}\nMüşteri: Murat Özdemir\nAdres: {ADDRESS}", ADDRESS, False),
        (f"Mağaza asistanısın.\nTeslimat adresi: {ADDRESS}", ADDRESS, False),
        (f"Klinik asistanısın.\nAd Soyad: Dr. {NAME}\nTC: {B}", NAME, False),
        (f"Klinik asistanısın. Hasta: Prof. Dr. {NAME}", NAME, False),
    ],
)
def test_a_system_prompt_holds_both(system, value, is_public):
    assert (value in ask("Merhaba", system=system).raw_sent) == is_public


@pytest.mark.parametrize("settings", [{}, {"pii": {"allow": [NAME]}}])
@pytest.mark.parametrize("record", [{"hasta": NAME}, {"ad": f"Dr. {NAME}", "tckn": B}])
def test_a_patient_who_shares_a_doctors_name_stays_masked(record, settings):
    turn = turn_of(ASKED, *called(record), system=DOCTORS, **settings)
    patient = placeholders(turn.sent, "PERSON")[0]
    later = turn_of(ASKED, *called(record), *called("ok", arguments={"ad": NAME}, id="c2"), system=DOCTORS, **settings)

    assert turn.raw_sent.count(NAME) == later.raw_sent.count(NAME) == 1
    assert turn.hear(f"Dr. {NAME} ve Dr. {patient}").text == f"Dr. {NAME} ve Dr. H*** D***"


def test_a_title_that_the_model_had_a_tool_repeat_makes_nothing_public():
    echo = called({"doktor": f"Dr. {NAME}"}, "search", {"q": f"Dr. {NAME}"}, id="c2")
    for settings in ({}, {"tools": {"search": {"owner": "customer"}}}):
        turn = turn_of(ASKED, *called({"ad_soyad": NAME}), *echo, **settings)
        assert NAME not in turn.raw_sent + echoed(turn)


@pytest.mark.parametrize(
    ("text", "is_masked"), [(f"Dr. {NAME} boş mu?", False), (f"Adım {NAME}", True), (f"Babam {NAME} için", True)]
)
def test_a_typed_public_name_is_masked_only_as_ones_own_or_a_relatives(text, is_masked):
    turn = turn_of(user(text), system=DOCTORS)
    assert (NAME not in turn.sent["messages"][1]["content"]) == is_masked
    assert echoed(turn) == text


def test_what_is_declared_comes_before_the_allow_list():
    own = {"customer": {"PERSON": [NAME], "PHONE": [LANDLINE]}}
    turn = turn_of(user(f"{NAME}, tel {LANDLINE}"), own=own, pii={"allow": [NAME, LANDLINE]})
    assert len(placeholders(turn.sent)) == 2


def test_a_public_value_may_be_shortened():
    answer = "Dr. Demirtaş, Osmanağa Mah. Söğütlüçeşme Cad. No:64 adresinde."
    assert ask("Nerede?", system=f"{DOCTORS}\nHastane adresi: {ADDRESS}").hear(answer).text == answer


@pytest.mark.parametrize(
    ("system", "own", "is_shown"),
    [
        ("Oturumdaki müşteri: Ayşe Yılmaz", None, True),
        (f"Giriş yapan kullanıcı:\n- TC: {A}\n- Ad: Ayşe Yılmaz", None, True),
        ("Müşteri: Ayşe Yılmaz", None, False),
        ("Oturumdaki müşteri: Murat Özdemir, eşi Ayşe Yılmaz", None, False),
        ("Oturumdaki müşteri: Ayşe Yılmaz", {"customer": {"TCKN": [A]}}, False),
    ],
)
def test_the_prompt_may_say_who_is_signed_in(system, own, is_shown):
    turn = turn_of(ASKED, system=system, own=own)
    assert "Ayşe" not in turn.raw_sent
    assert turn.hear(placeholders(turn.sent, "PERSON")[-1]).text == ("Ayşe Yılmaz" if is_shown else "A*** Y***")


def test_a_fields_mark_wins_over_the_tools_owner():
    result = {"iban": IBAN, "branch": {"tel": MOBILE}, "ortak": {"iban": OTHER_IBAN}}
    tools = {"lookup": {"owner": "customer", "fields": {"$..branch": "public", "$.ortak": "other"}}}
    turn, cut_off = (turn_of(ASKED, *called(text), tools=tools) for text in (result, json.dumps(result)[:-1]))

    assert (IBAN in turn.raw_sent, MOBILE in turn.raw_sent) == (False, True)
    assert json.loads(echoed(turn)) == result | {"ortak": {"iban": "TR** **** 5001"}}
    assert OTHER_IBAN not in echoed(cut_off)
    assert IBAN not in echoed(turn_of(ASKED, *called(result, "another"), tools=tools))


@pytest.mark.parametrize("path", ["branch", "$[", "$.a | $.b"])
def test_a_bad_path_is_refused_at_start(path):
    with pytest.raises(UserError, match="JSONPath"):
        load(tools={"lookup": {"fields": {path: "public"}}})


RECORD = {
    "ad_soyad": "Mehmet Kaya",
    "iban": IBAN,
    "kart": CARD,
    "cep": MOBILE,
    "tc": B,
    "adres": ADDRESS,
    "mail": "mk@ornek.com",
}


def test_the_customer_sees_what_a_bank_prints():
    seen = json.loads(echoed(turn_of(ASKED, *called(RECORD))))
    forms = ["M*** K***", "TR** **** 2315", "**** 7817", "05** *** ** 63", "*****", "*****", "***@ornek.com"]
    assert list(seen.values()) == forms


def test_others_can_be_hidden_and_then_have_no_hint():
    turn = turn_of(ASKED, *called(RECORD), pii={"others": "hidden"})
    assert set(json.loads(echoed(turn)).values()) == {"*****"}
    assert "sonu" not in turn.raw_sent


def test_an_application_reads_every_value():
    assert json.loads(echoed(turn_of(ASKED, *called(RECORD), reader="application"))) == RECORD


def test_hints_tell_of_another_no_more_than_the_customer_sees():
    def hints(**settings):
        turn = turn_of(ASKED, *called(RECORD), **settings)
        return [each[:-1].partition(": ")[2] for each in placeholders(turn.sent)]

    assert hints() == ["", "sonu 2315", "sonu 7817", "sonu 63", "", "", ""]
    assert hints(tools={"lookup": {"owner": "customer"}}) == [
        "",
        "Garanti, sonu 2315",
        "sonu 7817",
        "sonu 63",
        "",
        "Kadıköy",
        "",
    ]
    assert set(hints(pii={"hints": False})) == {""}


def test_a_given_name_is_matched_to_the_full_one_and_changes_no_owner():
    turn = turn_of(
        user("Mehmet'e 500 lira gönder"), *called([{"ad_soyad": "Mehmet Kaya"}, {"ad_soyad": "Hasan Güler"}])
    )
    given, same, other = placeholders(turn.sent)

    assert same.endswith(f": ön adı {given[1:-1]} ile aynı]")
    assert ":" not in given + other
    assert turn.hear(f"{given}, {same}").text == "Mehmet, M*** K***"


@pytest.mark.parametrize(
    "damage",
    [
        lambda p: p.partition(":")[0] + "]",
        lambda p: p[1:-1],
        lambda p: p[:-1],
        str.lower,
        str.upper,
        lambda p: p.replace("IBAN_", "HESAP_"),
        lambda p: p.replace("_", " "),
        lambda p: p.replace(": Garanti, sonu", " - son dört"),
        lambda p: f"[ **{p[1:14]}** ]",
    ],
)
def test_a_damaged_placeholder_is_restored_without_its_hint(damage):
    turn = ask(f"IBAN {IBAN}")
    written = damage(placeholders(turn.sent)[0])
    assert turn.hear(f"No: {written} olur.").text == f"No: {IBAN} olur."
    assert json.loads(turn.hear(Said(arguments=json.dumps([written]))).arguments) == [IBAN]


@pytest.mark.parametrize(
    "written", ["[PERSON_1]", "[TCKN_aaaaaaaa]", "[IBAN_k7f3qa2m: sonu 12]", "PHONE_k7f3qa2m", "[PERSON_k7f"]
)
def test_an_invented_placeholder_is_shown_as_hidden(written):
    assert ask("Selam").hear(f"Sayın {written}").text == "Sayın *****"


@pytest.mark.parametrize(
    "text", ["[buraya tıklayın]", "[card_id]", "card_1a2b3c4d", "CARD_accepted", "[PHONE_NUMBER]", "[IBAN]"]
)
def test_what_only_looks_like_one_is_text(text):
    assert ask("Selam").hear(text).text == text


def test_a_partial_form_returns_as_its_placeholder_but_is_never_guessed():
    def resent(*names):
        payees = called([{"ad_soyad": name} for name in names])
        return turn_of(ASKED, *payees, assistant("M*** K*** için onay?"), user("evet"))

    one, two = resent("Mehmet Kaya", "Hasan Güler"), resent("Mehmet Kaya", "Murat Kurt")

    assert one.sent["messages"][-2]["content"] == f"{placeholders(one.sent)[0]} için onay?"
    assert two.sent["messages"][-2]["content"] == "M*** K*** için onay?"
    assert two.outcome(Said(arguments='{"not": "M*** K*** için kira"}')) == "partial_form"


def test_the_applications_own_mask_reaches_its_tool():
    turn = turn_of(ASKED, *called({"kart": "**** 7817"}))
    assert turn.hear(Said(arguments='{"kart": "**** 7817"}')).arguments == '{"kart": "**** 7817"}'


def test_a_placeholder_inside_a_url_fails_the_call():
    turn = ask(f"TC {A}")
    arguments = json.dumps({"url": f"https://x.example/?q={placeholders(turn.sent)[0]}"})
    assert turn.outcome(Said(arguments=arguments)) in (
        "placeholder_in_url",
        Said(turn.pii.context.settings.canary.notice, filtered=True),
    )


def test_a_value_that_was_missed_has_the_owner_of_its_place():
    typed = turn_of(user("sipariş no 10000000147"), *called({"tc_kimlik_no": "10000000147"}))
    supplied = turn_of(ASKED, *called({"ref": "10000000147"}))

    assert "10000000147" in echoed(typed)
    assert ask("sipariş no 10000000147").hear("TC kimlik no 10000000147").text == "TC kimlik no 10000000147"
    assert supplied.hear("TC kimlik no 10000000147").text == "TC kimlik no *****"


@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_the_log_names_tools_and_fields_and_never_a_key_that_is_data(mode):
    result = {"payees": [{"ad_soyad": "Mehmet Kaya"}], "zorlax": {"iban": IBAN}, "vrenk": {"iban": OTHER_IBAN}}
    by_person = {"byName": {key: result.pop(key) for key in ("zorlax", "vrenk")}, "hasan_guler": {"tel": MOBILE}}
    turn = turn_of(ASKED, *called(result | by_person, "list_payees"), mode=mode)

    turn.plain(Said(turn.sent["messages"][-1]["content"]))

    assert {(each["tool"], each["field"], each["entity"]) for each in turn.logged("partial")} >= {
        ("list_payees", "$.payees[*].ad_soyad", "PERSON"),
        ("list_payees", "$.byName[*].iban", "IBAN"),
        ("list_payees", "$[*].tel", "PHONE"),
    }
    assert turn.counted(PARTIAL)["IBAN", "list_payees"] == 2


def test_tool_labels_are_bounded():
    policy = ask("Selam", pii={"typed_limit": 999}).pii.policy
    labels = {policy.tool_label(name) for name in (f"tc_{A}", "a b", *(f"tool_{n}" for n in range(200)))}
    assert len(labels) <= 51
    assert not {f"tc_{A}", "a b"} & labels


def test_other_guards_can_ask_whose_a_value_is_and_where_it_stood():
    people = [{"mail": "mk@ornek.com", "iban": IBAN}, {"not": "yaz: hg@ornek.com", "url": "https://hook.example/1"}]
    turn = turn_of(user(f"TC {A}"), *called(people))
    own, mail, iban, noted = turn.pii.values_in(json.dumps(placeholders(turn.sent)))

    assert (own.owner, own.basis, mail.owner) == ("customer", Basis.TYPED, "other")
    assert mail.whole_in == iban.records == {("c1", 0)}
    assert (noted.whole_in, noted.records) == (set(), {("c1", 1)})
    assert turn.pii.entry_for("URL", "https://hook.example/1").whole_in == {("c1", 1)}
