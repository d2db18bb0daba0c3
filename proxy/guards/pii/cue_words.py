"""The words that say whose a value is, folded. `public.py` has the rules that read them."""

import re


def _any(words: str) -> str:
    """An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _words(stems: str, whole: str = "") -> re.Pattern[str]:
    """Words that begin with one of `stems`, or are one of `whole`."""
    return re.compile(rf"(?<![a-z])(?:{_any(stems)}|{_any(whole or stems)}(?![a-z]))")


def _last(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){pattern}\Z")


_ENDING = r"(?:s|(?:l[ae]r)?(?:s?[iu]|[iu]?[mn][iu]z)?)"
_NAME = r"(?: (?:adi?|ismi|soyadi?|full|first|last|surname|names?|unvani?|title|bilgi(?:si|leri)?|info|details))*"

# Private people

_PERSON = _any(
    "musteri hasta alici gonderen gonderici sigortali abone uye kullanici yakini yolcu ogrenci magdur surucu lehtar "
    "borclu alacakli basvuran sahibi veli refakatci kisi kiraci kefil tanik davaci davali ettiren karsi_taraf aday esi "
    "annesi babasi komsu(?:su|nuz)? teslim_alan mukellef vatandas malik misafir konuk arayan aranan sikayetci bagisci "
    "customer patient payee recipient sender counterparty insured subscriber member user passenger student beneficiary "
    "holder policyholder owner buyer client claimant applicant tenant reviewer guest spouse third_party other_party "
    "other_driver neighbou?r received_by signed_by receiver consignee taxpayer citizen caller donor muvekkil"
)
_SERVICE = _any(
    "hizmet iletisim_merkez iliskiler destek deneyim haklari kabul temsilci danisman memnuniyet hatti isleri merkezi "
    "service support care relation representative"
)
PERSON = re.compile(
    rf"(?<![a-z])(?<!ogr )(?<!ogretim ){_PERSON}(?:s|l[ae]r|n?[iu]n|l[ae]rin|[iu]?m[iu]z(?:d[iu]r)?|"
    rf"l[ae]rimiz)?(?![a-z])(?! {_SERVICE})"
)
PERSON_AFTER = re.compile(rf"(?:(?:adli|isimli|adindaki|ismindeki)(?: [a-z]+)? {_PERSON}|{_PERSON}[iu]?m[iu]z)")
FOR_SOMEBODY = re.compile(r"(?:icin|adina|yazili)\b")
NAME_GOES_ON = re.compile(r"(?:ve|veya|ya da|and|or|bey|hanim|tarafindan)\b")
WRITER = _words("numaram telefonum adresim kendisi", "bana beni ona onu")
PRIVATE_PLACE = _words(
    "teslimat_adres ikamet fatura_adres kayitli kurulum_adres riziko tesisat_adres delivery_address shipping ship_to "
    "billing_address residen (?<!yetkili_)(?<!anlasmali_)(?<!teknik_)(?<!oto_)servis_adres service_address",
    "ev evi evim home cep sahsi kisisel ozel_tel[a-z]* personal profile profil",
)
"""To a telecom, the service address is the subscriber's home."""
VISIT = re.compile(
    r"adres(?:in[ei]|inde|e)(?: [a-z]+){0,4} "
    r"(?:teslim e[dt](?!in|ebil|men)|gel(?:ecek|di|iyor)|gi(?:decek|tti|diyor)|"
    r"kurul|yonlendirildi|gonder(?:il)?di|yolla(?:n)?di|sevk|dagit|birak[it][il])"
)
"""What follows the address that a parcel or a technician goes to."""
PERSONAL_MATTER = _words(
    "siparis teslimat talep talebi basvuru sikayet ariza_kayd is_emri hareket havale transfer rehber yatis taburcu "
    "teshis tahlil borcu yorum order delivery ticket claim complaint transaction payment contacts diagnos admission "
    "review appointment randevusu randevular dogum birth",
    "eft tani tanisi",
)
"""A record about one of these names private people, whatever their titles."""
ACCOUNT_MATTER = _words(
    "fatura gonderi kargo takip sayac tesisat abonelik police tutar borc kurulum ariza randevu invoice shipment parcel "
    "track meter subscription policy polici amount install kurye courier sevk sinif",
    "bill bills eta",
)
"""A record about one of these names a firm beside its customer's address."""
STAFF_FILE = _words("maas bordro ozluk disiplin salary payroll")
REVIEW = re.compile("yorum|comment|review|mesaj|message")

# Professionals

_STAFF = _any(
    "doktor hekim bashekim cerrah noter eczaci diyetisyen psikolog psikiyatrist fizyoterapist terapist hemsire "
    "veteriner teknisyen tekniker eksper kurye dagitici temsilci danisman uzman gorevli koordinator egitmen "
    "(?:dosya|hasar|saha|ekip|bolge|birim)_sorumlu (?:sube|magaza)_mudur (?:portfoy|iliski)_yonetici "
    "ekip_(?:sef|lider) "
    "(?:teknik|ilgili|gorevli|saha|dagitim)_personel (?:cekici|dagitim|servis|transfer)_(?:surucu|sofor) "
    "doctor physician dentist surgeon nurse therapist pharmacist technician installer adjuster assessor surveyor "
    "courier representative advis[eo]r consultant specialist expert agent instructor (?:case|claims?)_handler "
    "(?:account|relationship|case|branch|store)_manager (?:delivery|tow)_driver field_engineer"
)
"""They serve the customer."""
_OFFICER = _any(
    "avukat mudur yonetici baskan (?:mudur|baskan|bashekim)_(?:yardimci|vekil) kurucu yetkili sorumlu amir muhtar "
    "cevirmen yonetmen sanatci tasarimci ceo manager director mayor founder artist designer"
)
_PROFESSION = f"(?:{_STAFF}|{_OFFICER})"
PROFESSION = re.compile(rf"(?<![a-z]){_PROFESSION}")
STAFF_LABEL = _last(f"{_STAFF}{_ENDING}{_NAME}")
_TRADE = _any(
    "ogretmen ogretim_(?:uye|gorevli) antrenor tur_rehber (?:montaj|servis|kurulum)_(?:usta|eleman) operator broker "
    "teacher lecturer tutor trainer coach (?:tour_)?guide engineer tech team_lead handler"
)
STAFF_KEY = re.compile(rf"(?:(?:sinif|ders|brans|saha|class|course|field|assigned) )?{_TRADE}{_ENDING}{_NAME}")
"""As all of a key or a label. In a sentence, `öğretmen` as often describes a customer."""
JOB_TITLE = re.compile(
    r"(?:[a-z]+ ){0,2}(?:sube|magaza|musteri|hasar|portfoy|gise|destek|dosya|saha|servis|cagri merkezi|branch|store|"
    r"customer|claims?|support)(?: [a-z]+)? (?:mudur|uzman|temsilci|yetkili|danisman|yonetici|sorumlu|teknisyen|eksper|"
    r"manager|specialist|representative|agent|advis[eo]r|adjuster|handler|lead)(?:s?[iu])?(?:m[iu]z)?|teknisyen|kurye|eksper"
)
"""Of one who serves the customer. A bare `Müdür` may be the customer's own."""
JOB_KEYS = frozenset(
    ("title", "job title", "unvan", "unvani", "role", "rol", "gorev", "gorevi", "pozisyon", "position")
)
ACQUAINTANCE = _words("company employer sirket firma isyeri isveren contacts rehber profil", "lead leads cv")
"""A job title in such a record is that of a customer, or of somebody whom they know."""
TEAM = _last(r"(?:saha|teknik|destek|hasar|servis|montaj|kurulum) ekib(?:in|imiz)den")
ATTENDS = re.compile(
    r"(?:dosya|talebi|sikayeti|basvuru|kaydi)n[iu]z(?:l[ae] , ilgilen(?:iyor|ecek|mekte)| , y?[ae] atan[dm])|"
    rf" , (?:adli|isimli) {_any('teknisyen kurye eksper temsilci')}"
)
"""A label, a comma in place of the name, and what follows it."""
FORMER = _words("emekli retired", "eski former meslek meslegi")
OCCUPATION = _last(_any("doktor hekim avukat noter eczaci hemsire teknisyen kurye uzman mudur yonetici danisman"))
"""With no possessive ending, it may only describe the person before it: `Hasta: emekli doktor …`."""
HANDLER = _last(_any("assigned(?:_to)? assignee handled_by handler atanan ilgilenen") + _NAME)
CASE = _words("ticket claim complaint talep dosya sikayet ariza basvuru incident fault kayit_ac", "case cases")
_TITLES = _any("dr prof doc uzm op opr dt av ecz dyt psk fzt vet ogr_uyesi ogr_gor yrd")
TITLE = _last(_TITLES)
COURTESY = re.compile(rf"(?:(?:\A| )(?:{_TITLES}|sayin|sn))+\Z")
DEPARTMENT = _last(
    _any(
        "[a-z]+oloji [a-z]+iyatri pediatri poliklinigi cerrahi(?:si)? hastaliklari dahiliye ortopedi kbb goz dogum "
        "yazan isteyen onaylayan raporlayan prescriber (?:prescribed|ordered|approved)_by"
    )
)
"""Before a title, it shows a doctor at work."""
AUTHOR = _last(rf"(?:yazar|author){_ENDING}{_NAME}")

# Organisations

_PREMISES = _any(
    "sube magaza acente acentelig bayi hastane klinik klinig poliklinik poliklinig eczane laboratuvar ofis buro "
    "mudurluk mudurlug baskanlig seflig amirlig vezne gise belediye noterlig otel terminal havalimani kutuphane tesis "
    "(?:hizmet|islem|saglik|tip|dagitim|aktarma|transfer|iade|kultur)_merkez (?:teslim|teslimat|odeme|hizmet|al)_nokta "
    "istasyon otogar sinema tiyatro muze konsoloslug konsolosluk (?:spor|kuafor|dugun)_salon "
    "station cinema theat(?:er|re) museum venue gym locker showroom "
    "(?:drop_?off|return|collection)_point "
    "branch branches store agency agencies dealer hospital clinic pharmacy pharmacies shop garage office hotel airport "
    "facility facilities headquarters (?:service|medical|health)_cent(?:er|re) (?:pickup|service|payment)_point"
)
"""Their address is open to visitors."""
_FIRM = _any(
    "servis satici firma sirket kurum birim restoran lokanta okul "
    "seller merchant vendor provider company carrier department restaurant school workshop warehouse"
)
"""An address beside one of these may be its customer's, or a private seller's."""
_WARES = _any("marka urun koleksiyon satici kitap brand product collection merchant seller")
# A bare name under one of these is as likely that of its subscriber, its addressee or its employee.
_LOOSE = _any("tarife paket kampanya bolum eser film plan tariff package campaign model book movie")
_NAME_END = (
    "a_s ltd sti sigorta holding bank bankasi vakfi dernegi universitesi lisesi okulu kargo lojistik otomotiv oto "
    "servis elektronik mobilya tekstil kuyumculuk kaporta giyim gida market optik aracilik ticaret teknik kurtarma "
    "ekspertiz nakliyat turizm hizmetleri ilkokulu ortaokulu koleji kirtasiye"
)
PREMISES_LABEL = _last(f"{_PREMISES}{_ENDING}{_NAME}")
FIRM_LABEL = _last(f"(?:{_FIRM}{_ENDING}{_NAME}|(?<=[a-z] ){_any(_NAME_END)})")
ROLE_LABEL = _last(f"(?:{_PROFESSION}|{_PREMISES}|{_FIRM}|{_WARES}|{_LOOSE}){_ENDING}{_NAME}")
WORKPLACE = re.compile(rf"(?:\A|{PERSON.pattern} )(?:ofis|buro|firma|sirket|kurum|office|company){_ENDING}\Z")
"""Beside a private person, it is where they work."""
_TRADE_NAME_END = _any(f"{_NAME_END} iletisim tarifesi paketi kampanyasi koleksiyonu konseri sahnesi kizilay yesilay")
COMPANY_WORD = re.compile(rf"(?:{_TRADE_NAME_END}|{_PREMISES}s?[iu])(?![a-z])")
"""With a capital, it makes the name before it a firm's or a product's."""
BRAND_WORD = re.compile(r"marka(?:li)?(?![a-z])")
LISTS_PEOPLE = _last(f"({_PROFESSION}){_ENDING}")
LISTS_THINGS = _last(rf"(?:({_PREMISES}|{_WARES}){_ENDING}|(tarife|paket|kampanya|servis|plan|book)(?:l[ae]r|s))")
LISTS_PREMISES = re.compile(rf"(?<![a-z])(?:{_PREMISES}|servis)(?:l[ae]r| liste)")
CATALOGUE_KEY = _words("author yazar publisher yayinevi director yonetmen", "isbn sku stok stock")
BUSINESS_KEY = _words("calisma_saat mesai acilis_saat mersis nobet opening_hours working_hours open_hours", "hours")
ORGANISATION = _words(
    "sube magaza bayi acente santral cagri_merkez iletisim_merkez genel_mudurl genel_merkez merkez ofis isletme "
    "mudurlu musteri_hizmet destek danisma(?!n) hastane poliklini klini eczane laboratuvar servis yol_yardim cekici "
    "hasar_ihbar asistans sirketimiz kurumsal iade_adres iade_depo depomuz adresimiz telefonumuz numaramiz hattimiz "
    "teslim_nokta teslimat_nokta gel_al faks bize_ulas komisyon bakanlig belediye baskanlig hakem_heyet sekreter "
    "posta_adresimiz resepsiyon showroom buro vezne zabita beyaz_masa kayip_esya branch store dealer agenc hospital "
    "clinic pharmac headquarter office call_cent customer_service support hotline helpline service_cent repair_shop "
    "anlasmali_firma anlasmali_kurum konsolosl "
    "return_address warehouse pickup_point our_address switchboard",
    "hatti kurumu birligi birimi departmani atm atms fax shop shops garage garages depo deposu desk",
)
NAMED_PREMISES = re.compile(r"[a-z ]{1,60}(?:iade merkezi|deposu|subesi|magazasi|genel mudurlugu),")
NAMED_COMPANY = re.compile(r"[a-z .]{1,60} (?:a\.s|sti)\.?,")
COMPANY_FORM = re.compile(r"(?!.*(?:bank|katilim|bbva)).* (?:a s|ltd sti|anonim sirketi)")
"""Not a bank's, which is named beside anybody's account."""
LEGAL_FORM = re.compile("a s|ltd sti")
PAYEE = re.compile(r"(?:alici|lehtar|payee|beneficiary|recipient)(?: (?:adi|unvani?|name))?(?![a-z])")
HOLDER = re.compile(r"(?:hesap (?:adi|sahibi)|unvan|account (?:name|holder)|holder)(?![a-z])")
TRANSFER_KEY = _words("tutar amount bakiye balance tarih date gonderen sender")
HOW_TO_PAY = _words(
    "odeme_bilgi havale_bilgi eft_bilgi banka_bilgi payment_info payment_instr payment_detail bank_detail"
)
OFFICIAL_LINE = re.compile(r"(?:whats ?app|destek|siparis|randevu|ihbar|danisma)(?: [a-z]+)? (?:hatti|hattimiz)\Z")
"""A mobile number with this label stays masked, but does not make the contacts beside it a person's."""
REFERRAL = _words(
    "yonlendir bize arayin arayabil aramasini aramalarini ulasabil ulasin yazabil yurt_?disi", "iletisim yazisma"
)
INVITATION = re.compile(
    r"(?<![a-z])(?:(?:aray|ulas|yaz|basvur|gonder|ilet|bildir|yap|gec|ugray|ed|al)"
    r"(?:[ae]bilir(?:siniz|ler)?|[iu]n(?:[iu]z)?)|(?:yapil|gonderil|iletil|alin)(?:[iu]r|m[ae]lidir|[ae]bilir))(?![a-z])"
)
"""The reader is told where to call or write."""
PAYABLE = _words(
    "bagis(?!ci) vakf vakif(?!bank|lar) derne kizilay ornek orneg hesabimiz hesaplarimiz iban_?imiz sirket_hesa "
    "sirket_iban sirketimiz firma_hesa kurumsal_hesa tahsilat_hesa prim_odeme odeme_hesa donat charit foundation "
    "belediye(?:si)?_(?:hesa|iban) example sample our_account company_account company_iban",
    "a_s ltd sti afad losev",
)
MAILBOX = _any(
    "destek evrak merhaba info bilgi iletisim randevu kvkk satis iade hasar sikayet musteri kurumsal muhasebe fatura "
    "siparis basvuru kariyer yardim hizmetleri hizmet teknik guvenlik hukuk basin pazarlama operasyon provizyon police "
    "abonelik iptal cagri merkezi iliskileri hasta haklari servis ik kargo magaza sube acente bayi cozum itiraz "
    "konut kasko trafik dask seyahat bireysel online toptan kep bilgilendirme "
    "tazminat tahsilat saglik rezervasyon bagaj ariza beyazmasa support help contact sales service billing claims "
    "returns privacy security hello no-?reply customer care"
)
ROLE_MAILBOX = re.compile(rf"{MAILBOX}(?:[._-]?{MAILBOX}){{0,2}}@")
FREE_MAIL = re.compile(
    r"@(?:gmail|googlemail|hotmail|outlook|live|msn|yahoo|yandex|icloud|mynet|proton|gmx|mail\.|e?posta\.)"
)
SAMPLE_MAILBOX = re.compile(
    r"(?:[._]?(?:ornek|example|test|ad|adiniz|isim|soyad|soyadiniz|soyisim|kullanici|user|name|e?mail|eposta)){1,2}"
    r"@(?:ornek|example|e?mail|eposta|domain|alanadi|sirket|firma|site)\.(?:com|org|net)(?:\.tr)?"
)

# The bot

PERSONA_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:asistani?|botu?|(?:senin )?(?:adin|ismin)|(?:asistanin|botun) (?:adi|ismi)|you are|your name is|"
    r"kendini|assistant(?: named| called)?)(?: olan)?|\Asen)\Z"
)
PERSONA_AFTER = re.compile(r"(?:s[iu]n|(?:adli|adinda|isimli|isminde)(?: [a-z]+){0,4} (?:asistan|bot)[a-z]*)\b")
INTRODUCTION = _last("(?:ben|adim|i am|i m)")
BOT = _words("asistaniyim yardimcinizim asistaniniz tanit")

# Fields

NAME_LABEL = re.compile(
    r"(?:(?<![a-z])(?:adi?|isim|ismi|soyadi?|adsoyad|full|first|last|surname|fullname|name|title|baslik|unvan) ?)+\Z"
)
FIELD = _words(
    "adres address telefon phone mobil email posta iban account hesa kart card number numara", "no id tc tckn tel"
)
_CONTACT = _any(
    "(?:adres|telefon|tel|numara|e?posta|e?mail)(?:s?[iu])? e no sabit hat dahili acik konum lokasyon iletisim irtibat "
    "bilgileri cep gsm kimlik address phone telephone landline number mobile location contacts? street line full "
    "identity"
)
CONTACT_WORDS = re.compile(rf"(?:(?:\A| ){_CONTACT}){{1,6}}\Z")
"""They say what kind of value follows, and not whose."""
TOOL_VERB = re.compile(
    r" (?:by|of|for|near) .*|(?: (?:ara|bul|getir|listele|sorgula|listesi|bilgisi|info|details?|search|list))+\Z"
)
