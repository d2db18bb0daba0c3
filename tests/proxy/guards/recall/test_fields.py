import pytest

from proxy.guards.recall.fields import labelled


@pytest.mark.parametrize(
    ("entity", "keys"),
    [
        ("PERSON", "ad_soyad adSoyad adsoyad full_name musteri_adi alıcı hasta_adi customerName soyad recipient_name"),
        ("PHONE", "telefon cep_telefonu phoneNumber gsm tel_no callback_phone"),
        ("EMAIL", "email e_posta eposta email_address mail_adresi"),
        ("TCKN", "tckn tc tc_kimlik_no TCKimlikNo kimlik_numarasi national_id"),
        ("VKN", "vkn vergi_no vergi_kimlik_no sirket_vergi_no"),
        ("IBAN", "iban alici_iban toIBAN"),
        ("ADDRESS", "adres teslimat_adresi shipping_address"),
        ("IP", "ip_address"),
        (None, "name ad query urun_adi file_name sube_adresi doktor_adi hastane_adi bank_name username customer_id"),
    ],
)
def test_a_fields_name_says_what_it_holds(entity, keys):
    assert {key: dict(labelled({key: "x"}, None)) for key in keys.split()} == {
        key: {entity: "x"} if entity else {} for key in keys.split()
    }


def test_the_schema_says_it_where_the_name_does_not():
    who = {"properties": {"a": {"description": "Müşterinin adı ve soyadı"}, "b": {"anyOf": [{"format": "email"}]}}}
    schema = {"properties": {"rows": {"items": {"$ref": "#/$defs/Who"}}}, "$defs": {"Who": who}}
    assert list(labelled({"rows": [{"a": "x", "b": "y", "c": "z"}]}, schema)) == [("PERSON", "x"), ("EMAIL", "y")]


@pytest.mark.parametrize(
    ("document", "values"),
    [
        ({"ad": "Ayşe", "soyad": "Kaya"}, [("PERSON", "Ayşe Kaya")]),
        ({"name": "Ayşe", "phone": 5}, [("PERSON", "Ayşe"), ("PHONE", "5")]),
        ({"yolcular": [{"name": "A"}, {"name": "B"}]}, [("PERSON", "A"), ("PERSON", "B")]),
        ({"sube": {"name": "A", "phone": "5"}}, []),
        ({"address": {"street": "Gül Sok.", "no": 5, "city": "Van"}}, [("ADDRESS", "Gül Sok. 5 Van")]),
        ({"telefon": None, "email": True, "iban": ""}, []),
    ],
)
def test_a_value_in_several_fields_is_one(document, values):
    assert list(labelled(document, None)) == values


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"properties": 5}, {"anyOf": {}}, {"properties": {"tel": [1]}}])
def test_a_strange_schema_breaks_nothing(schema):
    assert list(labelled({"tel": "x"}, schema)) == [("PHONE", "x")]
