"""What the words around a value show about whose it is. All text here is folded, and doubt means somebody's."""

import re
from dataclasses import dataclass

from recognizers_tr import canonical
from recognizers_tr._scan.folding import fold

OPEN_ENTITIES = ("PERSON", "PHONE", "EMAIL", "ADDRESS", "IBAN")
"""No other is ever inferred to be public."""
_IDENTIFIERS = ("TCKN", "PASSPORT", "ID_SERIAL", "CARD")


def _any(words: str) -> str:
    """An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _words(stems: str, whole: str) -> re.Pattern[str]:
    """Words that begin with one of `stems`, or are one of `whole`."""
    return re.compile(rf"(?<![a-z])(?:{_any(stems)}|{_any(whole)}(?![a-z]))")


_PERSON = _any(
    "musteri hasta alici gonderen gonderici sigortali abone uye kullanici yakini yolcu ogrenci magdur surucu lehtar "
    "borclu alacakli basvuran sahibi veli refakatci kisi kiraci kefil tanik davaci davali ettiren karsi_taraf aday esi "
    "annesi babasi customer patient payee recipient sender counterparty insured subscriber member user passenger "
    "student beneficiary holder policyholder owner buyer client claimant applicant tenant reviewer guest spouse "
    "third_party"
)
_SERVICE = _any(
    "hizmet iletisim_merkez iliskiler destek deneyim haklari kabul temsilci danisman memnuniyet hatti "
    "service support care relation representative"
)
PERSON_KEY = re.compile(
    rf"(?<![a-z])(?<!ogr )(?<!ogretim ){_PERSON}(?:s|l[ae]r|n?[iu]n|l[ae]rin|[iu]?m[iu]z(?:d[iu]r)?|"
    rf"l[ae]rimiz)?(?![a-z])(?! {_SERVICE})"
)
_PRIVATE_PLACE = _words(
    "teslimat_adres ikamet fatura_adres kayitli kurulum_adres riziko delivery_address shipping billing_address residen",
    "ev evi evim home cep sahsi kisisel ozel_tel[a-z]* personal profile profil",
)
PERSONAL_MATTER = _words(
    "siparis teslimat talep talebi basvuru sikayet ariza_kayd is_emri hareket havale transfer rehber yatis taburcu "
    "teshis tahlil borcu yorum order delivery ticket claim complaint transaction payment contacts diagnos admission "
    "review appointment randevusu randevular dogum birth",
    "eft tani tanisi",
)
"""A record about one of these names private people, whatever their titles."""
_ORGANISATION = _words(
    "sube magaza bayi acente santral cagri_merkez iletisim_merkez genel_mudurl genel_merkez merkez ofis isletme "
    "mudurlu musteri_hizmet destek danisma(?!n) hastane poliklini klini eczane laboratuvar servis yol_yardim cekici "
    "hasar_ihbar asistans sirketimiz kurumsal iade_adres iade_depo depomuz adresimiz telefonumuz numaramiz hattimiz "
    "teslim_nokta teslimat_nokta gel_al faks bize_ulas komisyon bakanlig belediye baskanlig hakem_heyet sekreter "
    "posta_adresimiz resepsiyon showroom branch store dealer agenc hospital clinic pharmac headquarter office "
    "call_cent customer_service support hotline helpline service_cent repair_shop return_address warehouse "
    "pickup_point our_address",
    "hatti kurumu birligi birimi departmani atm atms fax shop shops garage garages depo deposu",
)
_OBLIQUE = re.compile(r"(?:[iu]?m[iu]z|s[iu]n)?(?:y?[ae]|[dt][ae]n?)\b")
"""In `şubeye bildirdiği adres`, the address is not the branch's."""
_SERVED_PLACE = re.compile(r"(?<!yetkili )(?<!anlasmali )(?<!teknik )(?<!oto )servis adres")
"""To a telecom, that is the subscriber's home."""
_NUMBERED = re.compile(r"(?:numarali|nolu|no lu|adresindeki)(?: [a-z]+){1,3}")
_NAMED_PREMISES = re.compile(r"[a-z ]{1,60}(?:iade merkezi|deposu|subesi|magazasi|genel mudurlugu),")
_REFERRAL = _words(
    "yonlendir bize arayin arayabil aramasini aramalarini ulasabil ulasin yazabil yurt_?disi", "iletisim yazisma"
)
_PAYABLE = _words(
    "bagis(?!ci) vakf vakif(?!bank|lar) derne kizilay ornek orneg hesabimiz hesaplarimiz iban_?imiz sirket_hesa "
    "sirket_iban sirketimiz firma_hesa kurumsal_hesa tahsilat_hesa prim_odeme odeme_hesa donat charit foundation "
    "example sample our_account company_account company_iban",
    "a_s ltd sti afad losev",
)
_FIELD = _words(
    "adres address telefon phone mobil email posta iban account hesa kart card number numara", "no id tc tckn tel"
)
_MAILBOX = _any(
    "destek evrak merhaba info bilgi iletisim randevu kvkk satis iade hasar sikayet musteri kurumsal muhasebe fatura "
    "siparis basvuru kariyer yardim hizmetleri hizmet teknik guvenlik hukuk basin pazarlama operasyon provizyon police "
    "abonelik iptal cagri merkezi iliskileri hasta haklari servis ik kargo magaza sube acente bayi cozum itiraz "
    "tazminat tahsilat saglik support help contact sales service billing claims returns privacy security hello "
    "no-?reply customer care"
)
_ROLE_MAILBOX = re.compile(rf"{_MAILBOX}(?:[._-]?{_MAILBOX}){{0,2}}@")
_FREE_MAIL = re.compile(
    r"@(?:gmail|googlemail|hotmail|outlook|live|msn|yahoo|yandex|icloud|mynet|proton|gmx|mail\.|e?posta\.)"
)

_TITLES = _any("dr prof doc uzm op opr dt av ecz dyt psk fzt vet ogr_uyesi ogr_gor yrd")
_TITLE = re.compile(rf"(?<![a-z]){_TITLES}\Z")
_COURTESY = re.compile(rf"(?:(?:\A| )(?:{_TITLES}|sayin|sn))+\Z")
_ENDING = r"(?:s|(?:l[ae]r)?(?:s?[iu]|[iu]?[mn][iu]z)?)"
_NAME = r"(?: (?:ad|adi|ismi|soyad|soyadi|full|name|names|unvani))*"
_PROFESSION = _any(
    "doktor hekim bashekim cerrah avukat noter eczaci diyetisyen psikolog fizyoterapist hemsire teknisyen tekniker "
    "eksper kurye temsilci danisman mudur yonetici baskan kurucu yetkili sorumlu cevirmen yonetmen sanatci tasarimci "
    "ceo doctor physician dentist surgeon technician adjuster courier representative advisor manager founder artist "
    "designer"
)
_PREMISES = _any(
    "sube magaza acente bayi hastane klinik eczane ofis branch branches store agency agencies dealer hospital clinic "
    "pharmacy pharmacies shop garage office"
)
_WARES = _any("marka urun koleksiyon satici brand product collection merchant seller")
# A bare name under one of these is as likely that of its subscriber, its addressee or its employee.
_LOOSE = _any(
    "tarife paket kampanya bolum firma sirket kurum servis plan tariff package campaign department company carrier "
    "model"
)
ROLE_LABEL = re.compile(rf"(?<![a-z])(?:{_PROFESSION}|{_PREMISES}|{_WARES}|{_LOOSE}){_ENDING}{_NAME}\Z")
PREMISES_LABEL = re.compile(rf"(?<![a-z])(?:{_PREMISES}|servis){_ENDING}{_NAME}\Z")
_LISTS_PEOPLE = re.compile(rf"(?<![a-z])({_PROFESSION}){_ENDING}\Z")
_LISTS_THINGS = re.compile(
    rf"(?<![a-z])(?:({_PREMISES}|{_WARES}){_ENDING}|(tarife|paket|kampanya|servis|plan)(?:l[ae]r|s))\Z"
)
_AUTHOR = re.compile(rf"(?<![a-z])(?:yazar|author){_ENDING}{_NAME}\Z")
REVIEW = re.compile("yorum|comment|review|mesaj|message")
NAME_LABEL = re.compile(
    r"(?:(?<![a-z])(?:ad|adi|isim|ismi|soyad|soyadi|adsoyad|full|fullname|name|title|baslik|unvan) ?)+\Z"
)
_COMPANY_AFTER = re.compile(
    _any(
        "a_s ltd sigorta holding bank bankasi hastanesi klinigi eczanesi vakfi dernegi universitesi magazasi subesi "
        "kargo lojistik otomotiv oto_servis elektronik mobilya tekstil kuyumculuk tarifesi paketi kampanyasi marka "
        "markali kizilay yesilay oto kaporta giyim gida market optik acentesi aracilik iletisim ticaret koleksiyonu"
    )
    + r"(?![a-z])"
)
_PERSON_AFTER = re.compile(rf"(?:(?:adli|isimli|adindaki|ismindeki)(?: [a-z]+)? {_PERSON}|{_PERSON}[iu]?m[iu]z)")
_PERSONA_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:asistani?|botu?|(?:senin )?(?:adin|ismin)|(?:asistanin|botun) (?:adi|ismi)|you are|your name is|"
    r"kendini|assistant(?: named| called)?)(?: olan)?|\Asen)\Z"
)
_PERSONA_AFTER = re.compile(r"(?:s[iu]n|(?:adli|adinda|isimli|isminde)(?: [a-z]+){0,4} (?:asistan|bot)[a-z]*)\b")


@dataclass(frozen=True, slots=True, repr=False)
class Surroundings:
    """Words with one space between them."""

    label: str
    """Right before the value: its key, or its clause so far."""
    lead: str
    """What the whole line or list is called, as in `Hekimler: A, B`."""
    after: str
    """The rest of its clause."""
    around: str
    """Its line and heading, or the keys above it, the name of its record and the tool's."""
    is_system: bool
    has_person: bool
    """Its record names somebody who is not public."""
    is_personal: bool
    """Its record has something that only a private matter has, such as a birth date, or an order's key."""


def identifies(entity: str, value: str) -> bool:
    """Such a value is never public by inference, and makes its record a person's."""
    if entity == "PHONE":
        number = canonical(entity, value)
        return number.startswith("5") or len(number) > 10  # Of a foreign number, nobody can tell.
    return entity in _IDENTIFIERS


def is_public_anywhere(entity: str, value: str) -> bool:
    """Only an organisation can have such a number."""
    return entity == "PHONE" and canonical(entity, value).startswith(("800", "850", "444"))


def is_public(entity: str, value: str, near: Surroundings) -> bool:
    if entity == "PERSON":
        is_company = _COMPANY_AFTER.fullmatch(fold(value).rpartition(" ")[2]) is not None and not is_subject(near)
        if near.is_system and _PERSONA_BEFORE.search(fold(value).partition(" ")[0]) and not near.label:
            return True  # `Adın Deniz` may be found as one name.
        if is_company and _PAYABLE.search(near.label):  # The IBAN beside it does not make it a payee.
            return True
        return has_role(near) or ((has_title(near) or is_company) and not near.is_personal)
    if entity in ("PHONE", "ADDRESS") and is_labelled_organisation(near):
        return True
    if is_labelled_personal(near.label):
        return False
    if entity == "IBAN":
        return not near.has_person and _has_cue(_PAYABLE, near)
    if entity == "EMAIL":
        return _is_public_mailbox(canonical(entity, value), near)
    if is_public_anywhere(entity, value):
        return True
    if near.has_person or near.is_personal or _SERVED_PLACE.search(near.label):
        return False
    # `İade Merkezi, Orhanlı Mah. …` may be found as one address.
    if entity == "ADDRESS" and _NAMED_PREMISES.match(fold(value)):
        return not is_labelled_personal(near.around)
    return _has_cue(_ORGANISATION, near) or (near.is_system and _has_cue(_REFERRAL, near))


def has_role(near: Surroundings) -> bool:
    """Labelled as a professional's, a brand's or the bot's. A title alone is less: a patient may have one."""
    if is_subject(near):
        return False
    if near.is_system and (_PERSONA_BEFORE.search(near.label) or _PERSONA_AFTER.match(near.after)):
        return True
    label = near.lead if untitled(near.label) in ("", "ve") else untitled(near.label)
    if _AUTHOR.search(label):  # Of a book, and not of a review.
        return not near.is_personal
    return bool(ROLE_LABEL.search(label) or _COMPANY_AFTER.match(near.after))


def lists_premises(heading: str) -> bool:
    is_personal = PERSON_KEY.search(heading) or PERSONAL_MATTER.search(heading)
    return not is_personal and re.search(rf"(?<![a-z])(?:{_PREMISES}|servis)l[ae]r", heading) is not None


def lists_roles(holder: str, key: str, keys: str) -> bool:
    """Whether a bare name `key`, beside these `keys`, is that of what the key above it or the tool is named for."""
    is_personal = "soyad" in key or "full" in key
    role = _LISTS_PEOPLE.search(holder) or (None if is_personal else _LISTS_THINGS.search(holder))
    return role is not None and not re.search(rf"(?<![a-z]){role[role.lastindex or 0]}{_NAME}(?: ,|\Z)", keys)


def has_title(near: Surroundings) -> bool:
    return _TITLE.search(near.label) is not None and not is_subject(near)


def is_subject(near: Surroundings) -> bool:
    """The name is labelled as a customer's, a patient's or the like."""
    label = untitled(near.label)
    if _PERSON_AFTER.match(near.after):
        return True
    if ROLE_LABEL.search(label):
        return False
    return bool(PERSON_KEY.search(" ".join(label.split()[-4:])) or PERSON_KEY.search(near.lead))


def untitled(label: str) -> str:
    return _COURTESY.sub("", label)


def is_labelled_organisation(near: Surroundings) -> bool:
    """By its own words, which count even in a record that names a person."""
    if (after := _NUMBERED.match(near.after)) and _ORGANISATION.search(after[0]):
        return not _PRIVATE_PLACE.search(near.label)
    label = " ".join(near.label.split()[-4:])
    cues = [cue for cue in _ORGANISATION.finditer(label) if not _OBLIQUE.match(label, cue.end())]
    if not cues or PERSONAL_MATTER.search(label, cues[-1].end()) or _SERVED_PLACE.search(label):
        return False
    return not is_labelled_personal(near.label)


def names_organisation(words: str, value: str = "") -> bool:
    """And no person. A role mailbox names one by itself."""
    is_named = _ORGANISATION.search(words) or _PAYABLE.search(words) or _ROLE_MAILBOX.match(value)
    return bool(is_named) and not (PERSON_KEY.search(words) or _PRIVATE_PLACE.search(words))


def is_labelled_personal(words: str) -> bool:
    """`Hastanın telefonu` is, and `müşteri isterse şubenin telefonu` is not: the later word decides."""
    personal = [found.end() for cue in (PERSON_KEY, _PRIVATE_PLACE) for found in cue.finditer(words)]
    return bool(personal) and not any(cue.search(words, max(personal)) for cue in (_ORGANISATION, _PAYABLE))


def _has_cue(cue: re.Pattern[str], near: Surroundings) -> bool:
    if cue.search(near.label):
        return True
    if _PRIVATE_PLACE.search(near.after) or is_labelled_personal(near.around):
        return False
    return bool(cue.search(near.around) or cue.search(near.after))


def _is_public_mailbox(address: str, near: Surroundings) -> bool:
    if _FREE_MAIL.search(address):
        return False
    if _ROLE_MAILBOX.match(address):
        return near.is_system or not near.has_person or is_labelled_organisation(near)
    # `Bagaj: bagaj@…`, or a branch's own. Names are blanked in the surroundings, so no person's mailbox matches.
    local = address.partition("@")[0]
    if local.isalpha() and not near.has_person and is_labelled_organisation(near):
        return True
    if near.has_person or near.is_personal or not (near.is_system or _has_cue(_ORGANISATION, near)):
        return False
    words = {word for word in f"{near.around} {near.label}".split() if len(word) > 2}
    rest = re.sub("|".join(sorted(words, key=len, reverse=True)[:200]), "", local) if words else local
    return rest != local and re.fullmatch(rf"(?:{_MAILBOX}|[._-]){{0,4}}", rest) is not None


def names_a_field(key: str) -> bool:
    """It has a word that keys are made of, so it is no person's name."""
    return any(cue.search(key) for cue in (PERSON_KEY, ROLE_LABEL, NAME_LABEL, _ORGANISATION, PERSONAL_MATTER, _FIELD))
