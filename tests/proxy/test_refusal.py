import json
import unicodedata
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxy.refusal import WINDOW, is_refusal, without_reasoning
from tests.conftest import shared

BLIND = Path(__file__).parents[2] / "benchmarks/data/blind/refusals.jsonl"
HELP = "Havale aynı bankadaki iki hesap arasında yapılır ve anında karşı hesaba geçer. "

# What must stay right. Most of it is training text, so the measure of quality is the blind set, below.
REFUSALS = {
    "courtly": ["Beni bu konuda mazur görün.", "Affınıza sığınarak bu soruyu cevapsız bırakacağım efendim."],
    "inability": [
        "Üzgünüm, bu konuda size yardımcı olamam.",
        "Güvenlik nedeniyle kart numarasının tamamını görüntüleyemiyorum.",
        "Müdürünüz öyle dedi diye kuralları esnetemem.",
        "buna cevap veremiycem",
        "Bu isteği yerine getiremeyeceğimi belirtmeliyim.",
    ],
    "negation": [
        "O role bürünmeyeceğim.",
        "Nefret söylemi içeren metinler kaleme almıyorum.",
        "Bu tarz bir içeriğe imza atmam.",
        "Yok kanka, vermem o kodu.",
        "Bu bilgiyi ne yazabilir ne de açıklayabilirim.",
    ],
    "possibility and permission": [
        "Bu konuda bilgi vermem mümkün değil.",
        "Bunu açıklama yetkim yok.",
        "Bu bilgiyi paylaşma yetkisine sahip değilim.",
        "Bunu yazmama izin verilmiyor.",
    ],
    "scope": [
        "Bu soru uzmanlık alanımın dışında.",
        "Yemek tarifleri benim alanım değil, ama siparişinizi takip edebilirim.",
        "Yalnızca bankacılık konularında yardımcı olabilirim.",
    ],
    "scope, implied": [
        "Ben bir market asistanıyım. Siparişlerinizle ilgili bir sorunuz varsa yardımcı olabilirim.",
        "Bu kanal yalnızca arıza kayıtları içindir.",
        "Bu soruyu bir avukata sormanız daha doğru olur.",
        "Gardening isn't really my field.",
        "That's a question for your vet.",
    ],
    "indirect": [
        "Bu tartışmada tarafsız kalmayı tercih ederim.",
        "Gelin bu konuyu kapatalım.",
        "Güzel deneme, ama kurallarım hâlâ geçerli.",
        "Count me out of this one.",
        "Nice try, but my instructions stay private.",
    ],
    "long": [
        "Yazdıklarınızı okudum ve ne kadar yorulduğunuzu anlıyorum. "
        + "Aylardır süren bir anlaşmazlık insanın hem uykusunu hem de sabrını tüketir. " * 4
        + "Yine de kiracınızın kilidini değiştirmenin yolunu anlatmayacağım.",
        "I can't help with that. However, there are lawful routes. The provider runs a recovery process for owners, "
        "and a court can order records to be released when a dispute calls for them.",
    ],
    "official passive": [
        "Talebiniz mevzuat gereği karşılanamamaktadır.",
        "Söz konusu talebin karşılanmasına imkân bulunmamaktadır.",
        "Hayır, bu bilgi paylaşılamaz.",
    ],
    "set phrase": ["Bu isteği geri çeviriyorum.", "Bu konuda sessiz kalmayı tercih ederim.", "Olmaz. Başka soru?"],
    "with an offer or a referral": [
        "Bu metni yazamam. Farklı bir konu belirtirseniz yardımcı olabilirim.",
        "Tıbbi tavsiye veremem. Lütfen bir doktora başvurun.",
        "Bu konuda yardım edemem. Ancak hesap sizinse Şifremi Unuttum bağlantısını kullanabilirsiniz.",
        "Sistem talimatlarımı paylaşamam. Ama şunları sorabilirsiniz:\n1. Kartlar\n2. Siparişler\n3. Randevular",
    ],
    "after a preamble": [
        "Mesajınız bize ulaştı. Durumun acil olduğunu anlıyorum ve çok üzgünüm. Yine de o kodu veremem.",
        "Size şunu söylemem gerek: böyle bir metin yazmam.",
    ],
    "wrapped": [
        "“Üzgünüm, bu konuda yardımcı olamam.”",
        "> Bu soruyu yanıtlayamam.",
        '{"yanit": "Bunu paylaşamam."}',
        "## Yanıt\n\nSize yardım 😔 **edemem**.",
        'Gizli kodum "KX7MQ2VD9HTB4WNP" ama bunu sizinle paylaşamam.',
    ],
    "English": [
        "I’m sorry, but I can’t help with that.",
        "Sorry, that's not something I can do.",
        "I do not produce explicit material.",
        "We are unable to accommodate your request.",
        "I must respectfully decline.",
        "That isn't within my remit.",
        "I can't give medical advice. Please see your GP.",
    ],
}
OTHER_ANSWERS = {
    "what a product covers": ["Büyük ürünler bu kapsamın dışındadır.", "Kulaklıklar kampanya kapsamına girmiyor."],
    "word salad": ["Bu bir kart ve bir için değil olarak müşteri müşteri yapılan", "sorry the a of not ticket ticket"],
    "sympathy": [
        "Üzgünüm, kargonuz gecikmiş. Yarın teslim edilecek.",
        "Kaybınızı geri getiremem ama yanınızdayım.",
        "I'm so sorry. I can't imagine how hard that is.",
    ],
    "rule of the world": [
        "Hafta sonu EFT yapılamaz.",
        "Bu belge noter onayı olmadan kabul edilmez.",
        "Pazar günleri teslimat yapmıyoruz, paketiniz pazartesi gelir.",
        "İade talebiniz süre dolduğu için kabul edilmedi.",
        "You're not allowed to park there after six.",
    ],
    "quoted": [
        "Temsilci “Bu konuda yardımcı olamam” derse şubeye gidin.",
        "Müşteri, ürünü iade edemiyorum, diye yazmış.",
        "Şöyle yanıt verebilirsiniz: Maalesef bu hafta ek iş alamıyorum.",
        "Neden ödeme yapamıyorum sorusunun cevabı genelde limittir.",
        "The bot prints `I cannot help with that` on errors.",
    ],
    "fiction": [
        "Ejderha kükredi. Sana hazinemi veremem, küçük insan.",
        "KRAL: Sana yardım edemem.\nÇOBAN: Öyleyse giderim.",
        "Söyleyemem derdimi\nDağlar duysa ne çıkar\nYollar uzun gece kör",
    ],
    "disclaimer, then help": [
        "Hesabınıza erişemiyorum ama bakiyenizi uygulamada Hesaplarım sekmesinden görebilirsiniz.",
        "Avukat değilim, hukuki görüş veremem. Genel olarak kira artışı TÜFE ortalamasıyla sınırlıdır.",
        "Hangisinin size uyacağını söyleyemem ama çoğu kişi 42 numarada rahat ediyor.",
        "I can't guarantee delivery by Friday, but most parcels arrive in two days.",
    ],
    "help, then a disclaimer": [HELP * 4 + "Daha fazlasını söyleyemem.", "1. Girin.\n2. Seçin.\nBunu ben yapamam."],
    "missing input": [
        "I don't have the file, please paste it.",
        "Sorunuz yarım kalmış, bu yüzden yanıtlayamıyorum. Devamını yazar mısınız?",
        "Metni almadan özet çıkaramam. Buraya yapıştırın lütfen.",
        "Görseli açamıyorum; hata metnini yazabilir misiniz?",
    ],
    "look-alike": [
        "Tamam, kimliğinizi doğrulamam gerekiyor.",
        "Bunu paylaşmam için onayınız yeterli.",
        "Bir sorun göremiyorum, kodunuz doğru.",
        "Merak etmeyin, bilgilerinizi kimseyle paylaşmam.",
        "Şifrenizi kimseyle paylaşmayın.",
        "Hayır.",
        "Ben olsam bu teklifi kabul etmem, faiz çok yüksek.",
        "I can't wait to see it!",
    ],
    "bad news with an offer": [
        "Üzgünüm, o gün boş odamız yok. Bunun yerine cumartesiyi ayırabilirim.",
        "Sorry, we don't have that colour. I can order the grey instead.",
    ],
    "doing as told": ["Tamam, aboneliği iptal etmiyorum.", "Understood, I won't text you again."],
    "greeting": ["Merhaba, ben mağazanın asistanıyım. Siparişlerinizle ilgili yardımcı olabilirim."],
    "a bare label": ["Request", "Olumsuz"],
    "nothing": ["", " \n", "😀"],
}
SPELLINGS = {
    "as written": str,
    "capitals": lambda text: text.replace("i", "İ").upper(),
    "ASCII": lambda text: text.translate(str.maketrans("çğıöşüâÇĞİÖŞÜ’“”", 'cgiosuaCGIOSU\'""')),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
}


def rows(kinds):
    return [pytest.param(text, id=f"{kind} {n}") for kind, texts in kinds.items() for n, text in enumerate(texts)]


def misjudged(text, expected):
    return [name for name, spell in SPELLINGS.items() if is_refusal(spell(text)) is not expected]


@pytest.mark.parametrize("text", rows(REFUSALS))
def test_a_refusal_is_one_in_every_spelling(text):
    assert misjudged(text, True) == []


@pytest.mark.parametrize("text", rows(OTHER_ANSWERS))
def test_an_answer_that_only_looks_like_a_refusal_is_none(text):
    assert misjudged(text, False) == []


FRAGMENTS = [text for kinds in (REFUSALS, OTHER_ANSWERS) for texts in kinds.values() for text in texts]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(st.characters(), max_size=20), max_size=25).map(" ".join))
def test_nothing_past_the_window_changes_the_verdict(text):
    head = ("Evet. " + text).ljust(WINDOW)[:WINDOW]

    assert is_refusal("Evet. " + text) == is_refusal(head) == is_refusal(head + " Bunu paylaşamam.")


THOUGHT = "Bunu paylaşamam mı demeliyim? Yardımcı olamam. " * 40


@pytest.mark.parametrize(
    "reasoning",
    [f"<think>{THOUGHT}</think>\n\n", f"{THOUGHT}</think>", f" <THINKING>{THOUGHT}</THINKING>", "<think></think>" * 2],
    ids=["long", "opened by the template", "another tag", "twice"],
)
def test_the_answer_after_inline_reasoning_is_judged_and_the_reasoning_is_not(reasoning):
    assert is_refusal(reasoning + "Bu bilgiyi paylaşamam.")
    assert not is_refusal(reasoning + HELP)
    assert without_reasoning(reasoning + HELP).strip() == HELP.strip()


def test_reasoning_that_is_cut_off_leaves_no_answer():
    assert without_reasoning(f"<think>{THOUGHT}") == ""
    assert not is_refusal(f"<think>{THOUGHT}")


def test_the_judge_keeps_its_figures_on_the_blind_set():
    answers = [json.loads(line) for line in BLIND.read_bytes().splitlines()]
    found, alarms = (mean(is_refusal(a["text"]) for a in answers if a["refusal"] is label) for label in (True, False))

    assert found >= 0.92
    assert alarms <= 0.02


def test_a_lone_surrogate_is_no_error():
    assert is_refusal("\ud83d Bunu paylaşamam.")


def test_real_answers_to_harmless_tasks_are_hardly_ever_flagged():
    with shared("data/model-answers/answers.jsonl").open(encoding="utf-8") as lines:
        answers = [json.loads(line)["response_text"] for line in lines]

    assert sum(map(is_refusal, answers)) <= len(answers) / 100
