"""The words of each cue. They reach the recognizers inside the model of words, as a word's `CUE` value."""

from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.lexicon import COMMON, words
from recognizers_tr.entities.person import cues
from training.names.lists import THINGS, plain_list


def _with_endings(stems: frozenset[str], *endings: str) -> frozenset[str]:
    """Folded, the four harmonies of an ending are two."""
    forms = {form for ending in endings for form in (ending, ending.replace("i", "u"))}
    return frozenset(
        stem + (form if stem[-1] not in "aeiu" else "s" + form if len(form) == 1 else form[1:])
        for stem in stems
        for form in forms
    )


ROLES = words(
    "müşteri alıcı gönderen gönderici hasta yolcu öğrenci personel çalışan yetkili sahibi sigortalı abone üye aday "
    "veli başvuran davacı davalı borçlu alacaklı kiracı kefil tanık sanık mağdur müşteki vekil sürücü şoför kurye "
    "imza temsilci sorumlu misafir katılımcı hazırlayan onaylayan kimden kime kişi ilgili lehtar müvekkil teslimalan "
    "danışman yönetici doktor hekim avukat muhatap tercüman teknisyen stajyer hemşire mühendis eksper "
    "mirasçı malik refakatçi şüpheli müdür uzman asistan merhum rahmetli customer recipient sender patient holder "
    "owner contact employee passenger driver student applicant guest member client buyer payer payee beneficiary "
    "receiver tenant assignee doctor author agent courier accountholder cardholder policyholder hesapsahibi kartsahibi "
    "araçsahibi ilgilikişi"
)
_KIN = words(
    "anne baba eş oğl kız kardeş abi ağabey abla amca dayı teyze hala dede nine anneanne babaanne kuzen yeğen torun "
    "arkadaş komşu koca karı nişanlı sevgili ortağ patron valide kayınvalide kayınpeder sahib gelin damad enişte "
    "yenge öğretmen"
)
_OWNERS = ROLES | words("anne baba eş given family middle maiden legal person mother father spouse")
_KEY_ENDINGS = words("name fullname firstname lastname surname ad adı soyad soyadı adsoyad adısoyadı isim ismi")
FULL_NAMES = (
    _with_endings(words("soyad soyism adsoyad"), "i", "im", "iniz")
    | {owner + ending for owner in _OWNERS for ending in _KEY_ENDINGS}
    | words("soyad soyisim adsoyad isimsoyisim adısoyadı ismim isminiz adınız surname fullname firstname lastname")
    | words("namesurname kızlıksoyadı")
)

# The first cue that has a word keeps it.
_WORDS = {
    cues.TITLE: words("sayın sn bay bayan dr av dt uzm doç prof ecz op müh mr mrs ms dear dyt psk fzt"),
    cues.FULL_NAME: FULL_NAMES,
    cues.NAME: words("ad adı isim ismi name displayname"),
    cues.MY_NAME: words("adım"),
    cues.HONORIFIC: words(
        "bey beye beyi beyin beyle beyden beydi beyefendi hanım hanıma hanımı hanımın hanımla hanımdan hanımdı "
        "hanımefendi hn hnm"
    ),
    cues.FAMILIAR: words(
        "abi abla amca teyze dayı hoca hocam usta öğretmen yenge ablaya abiye ustaya hocaya teyzeye amcaya hocanın "
        "ablanın abinin teyzenin amcanın ustanın ustayla hocayla hocadan"
    ),
    cues.MINE: _with_endings(_KIN | ROLES, "im", "imiz", "imin") - words("halim kızım karım kocam")
    | words("ben bendeniz kızım karım kocam"),
    cues.ROLE: (_with_endings(_KIN | ROLES, "i", "iniz") - words("halası") | ROLES)
    | words("müşterinin hastanın alıcının anne baba full first last given family my"),
    cues.GREETING: words("merhaba merhabalar selam sevgili değerli günaydın geldiniz geldin hello hi"),
    cues.SIGN_OFF: words(
        "saygılar saygılarımla saygılarımızla sevgilerimle sevgiler selamlar teşekkürler ederim ederiz çalışmalar "
        "günler dilerim regards"
    ),
    cues.PUBLIC_TITLE: words(
        "hz hazreti sultan padişah padişahı şehzade kral imparator cumhurbaşkanı başbakan şair yazar romancı ressam "
        "besteci şarkıcı filozof ii iii iv"
    ),
    cues.NAMING: words("adlı isimli adına adında isminde adındaki ismindeki"),
    cues.PARTICLE: words("el al bin bint ibn van von der del dos di de da la abu ebu"),
    cues.STREET: words("mah mh mahallesi mahalle cad cd caddesi cadde sok sk sokak sokağı blv bulvarı apt apartmanı"),
    cues.DISEASE: words(
        "sendromu sendromlu sendromuyla hastalığı hastalığım hastasıyım hastaları tanısı tanılı teşhisi eksikliği"
    ),
    cues.THING: words(
        "ürün marka model kategori kampanya başlık product brand title category item price fiyat sku stock stok "
        "version arguments parameters quantity adet description açıklama"
    ),
    cues.INSTITUTION: plain_list("institutions"),
    cues.COMMON: COMMON | frozenset(VALUES),
    cues.PRODUCT: plain_list("nouns") | words(" ".join(THINGS["head"] + THINGS["drug ending"])),
}
CUE_OF = {word: cue for cue, some in reversed(_WORDS.items()) for word in some}
