import pytest

from recognizers_tr import Scanner


@pytest.mark.parametrize(
    ("question", "reply", "found"),
    [
        ("Teşekkürler. Soyadınız?", "Yalçınkaya", [("PERSON", "Yalçınkaya")]),
        ("Sipariş numaranızı yazar mısınız?", "5321234567", []),
        ("Telefonunuz kayıtlı. Sipariş numaranız nedir?", "tabii 2123456789", []),
        ("Sipariş numaranız?", "bilmiyorum, cep 5321234567", [("PHONE", "5321234567")]),
        ("Sipariş numaranız?", "0532 123 45 67", [("PHONE", "0532 123 45 67")]),
        ("Sipariş numaranız?", "10000000146", [("TCKN", "10000000146")]),
        ("Lütfen T.C. kimlik numaranızı girin. Bekliyorum.", "10000000147", [("TCKN", "10000000147")]),
        ("Vergi numaranız?", "1234567891", [("VKN", "1234567891")]),
        ("Vergi numaranız?", "önce sipariş no 1234567891 gelsin", []),
        ("Pasaport numaranız nedir?", "AB1234567", [("PASSPORT", "AB1234567")]),
        ("Plakanız?", "34 ay 350", [("PLATE", "34 ay 350")]),
    ],
)
def test_the_question_says_what_the_reply_is(question, reply, found):
    stream = Scanner().stream(question=question)
    pieces = [piece for char in reply for piece in stream.feed(char)] + stream.close()

    assert [(f.entity, reply[f.start : f.end]) for f in Scanner().find(reply, question=question)] == found
    assert [(f.entity, piece) for piece, f in pieces if f] == found


@pytest.mark.parametrize("gap", [", ", " "])
def test_a_name_before_the_address_that_was_asked_for_is_a_value_of_its_own(gap):
    name, address = "Saadet Kılıçaslan", "yenidoğan mah. zambak sok. no 14 kat 2 merzifon amasya"
    reply = name + gap + address
    found = Scanner().find(reply, None, "Annenizin adını ve adresini yazar mısınız?")
    assert [reply[each.start : each.end] for each in found] == [name, address]
