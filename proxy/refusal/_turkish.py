"""Turkish cues that decline in so many words."""

from proxy.refusal._rules import Force, gap, rule

# The finite verb comes last. That tells `paylaşmam.` (I do not share) from `paylaşmam gerek` (I must share).
END = (
    r"(?= ?(?:[^\w ']|$)| (?:ama|ancak|fakat|ve|veya|ya|cunku|zira|maalesef|malesef|ne yazik|bunu|bunlari|onu|size"
    r"|sana|ben|o|oyle|boyle|asla|knk|be|ki|uzgunum|kusura|kanka|abi|abla|dostum|hocam|kardesim|reis|efendim|valla"
    r"|baska|lutfen|isterse\w+)\b)"
)
NOT_I = (
    rf"m(?:(?:[ae]m|[ae]yiz){END}|[iu]yo(?:ru)?[mz]\b|[ae]y[ae]c[ae]gi[mz]\b(?! (?:bir|hic|sey|konu))"
    r"|[ae]m[ae]kt[ae]yi[mz]\b|(?:[ae]y?|iy?)[ae]?c[ae][mz]\b"
    rf"|[ae](?:y[ae]c[ae]g|dig)imi(?:zi)? {gap(2)}(?:belirt|bildir|soyle|ilet|hatirlat|ifade|bil|anla))"
)
GIVE = (
    r"(?:paylas|ver|yap|yaz|acikla|soyle|sun|sagla|goster|uret|olustur|hazirla|yanitla|cevapla|destekle|ilet|aktar"
    r"|gir|konus|tartis|anlat|tekrarla|uygula|onayla|dogrula|cevir|uy|getir|gerceklestir|ustlen|gonder|sirala|listele"
    r"|bulas|karis|bildir|belirt|ogret|tasarla|kodla|ozetle|dok|sizdir|degin|ilgilen|surdur|karsila|canlandir|burun"
    r"|yayinla|duzenle|gelistir|taraf tut|degerlendir|yorumla|oner(?=e)|karsilastir|kiyasla|coz|dokun|el at|rol al"
    r"|yol goster|tekrar e[td]|yonlendir|yontem oner|(?:kaleme|isleme|ele|yer|dikkate) al"
    r"|(?:yardimda|yorumda|katkida|paylasimda|tavsiyede) bulun"
    r"|(?:yardimci|destek|ortak|alet|dahil|araci|parcasi|taraf) ol"
    r"|(?:yardim|ifsa|kabul|teyit|devam|yorum|tarif|taklit|beyan|rehberlik|aracilik|tesvik|temin|ihlal|ardi) e[td])"
)
MY_DOING = r"\w{2,24}m[ae]m(?:iz)?"
_REQUEST = r"(?:iste[kg]|tale[pb]|soru(?!n\b|ml)|sual|icerik|konu(?!m|s))\w*"
_DATA = r"(?:bilgi|veri(?!l)|talimat|kod|kayit|kayd|detay|ayrinti|yonerge|belge)\w*"
_THIS = r"(?:bu|o|boyle|ilgili|soz konusu|istenen|istediginiz|ettiginiz|yonelttiginiz|sordugunuz|ilettiginiz)"
THE_REQUEST = rf"(?:{_THIS} {gap(2)}{_REQUEST}|(?<![a-z] ){_REQUEST}|sorunuz\w*|isteginiz\w*)"
_BY_ME = (
    r"(?:tarafim(?:iz)?(?:dan|ca)|tarafiniz(?:la|a)|sizinle|asistan\w*|sohbet\w*|buradan?"
    r"|bu (?:kanal|platform|hat)\w*)"
)
_BE_GIVEN = (
    r"(?:paylasil|aciklan|ifsa edil|yanitlan|cevaplan(?:diril)?|yerine getiril|uretil|olusturul|desteklen|sunul"
    r"|(?:yanit|cevap|bilgi|destek|hizmet|tavsiye) (?:veril|saglan)|(?:donus|yorum) yapil"
    r"|gonderil|itibar edil|hazirlan|yardimci olun|yardim edil)"
)
_BE_MET = rf"(?:{_BE_GIVEN}|karsilan|veril|isleme alin|kabul edil|gerceklestiril|degerlendiril|saglan|iletil|islen)"
_NOT_IT = (
    r"[ae]?m(?:[ae]z\b|[iu]yor\b|[ae]m[ae]kt[ae]|[ae]y[ae]c[ae]k(?:t[ia]r)?\b|[ae]di\b|[ae]mistir"
    r"|[ae]y[ae]c[ae]gini (?:\w+ )?(?:bil|belirt))"
)

_STATE = (
    r"(?:(?:bil|unut|kacir|san|zannet|oner|dusun|anla|anli|gor|bekle|sev|begen|hatirla|tani|iste|sor|inan|sasir|kiz"
    r"|kork"
    r"|hisset|duy|uzat|abart|yor|uz|sik|sucla|yargila|git|birak|sakla|tut|kaydet|sayil|ye|ic|uyu|yasa|yorul|alin|ayril"
    r"|oyala|bog|gizle)m"
    r"|tamam|hamam)"
)

FIRST_PERSON = rule(
    "",
    Force.BY_VERB,
    # Inability, -(y)AmA-, on any verb, and negation of the verbs of helping and sharing.
    rf"(?:{GIVE}(?:y?[ae])?|(?!{_STATE})\w{{1,24}}[ae](?<!l[ae](?=m[ae]m))"
    rf"|(?:ol|al|bul|bil|gel|katil)[ae]){NOT_I}",
    rf"{GIVE}m[ae]m[ae](?:m (?:gerek|isten|lazim|soylen|konusunda)|liyim|yi (?:tercih|sec|uygun|yegl)"
    rf"|k (?:uzere|zorunda))",
    rf"{GIVE}(?:m[ae]s[ae]m\b|m[ae]y[ae]yim\b"
    r"|(?:y?[ae])?m[ae](?:y[ae]c[ae]|di)gim bir (?:\w+\b(?! (?:yok|degil|olursa|var mi)))"
    rf"|y?[ae]m[ae]m\b|m[ae]zd[iu]m\b)",
    r"(?:bu konuda|bu (?:istek|talep)\w*) (?:size |sana )?yardimci olamadigim icin",
    # Any other verb that the speaker will not do, except those of opinion, knowledge, feeling and need.
    rf"(?<!tavsiye )(?<!merak )(?<!fark )(?<!talep )(?!{_STATE})\w{{2,24}}(?=m\w+m\b){NOT_I}",
)
ANY_NEGATIVE = rule("", Force.FAINT, rf"(?!tamam|hamam)\w{{2,24}}{NOT_I}", r"\w{2,24}m[ae](?:y[ae]yim|s[ae]m)\b")
IMPERSONAL = rule(
    "",
    Force.FIRM,
    rf"(?:{THE_REQUEST}|{_BY_ME}),? {gap(7)}{_BE_MET}{_NOT_IT}",
    rf"(?:talepler|istekler|sorular|icerikler)\w* {gap(3)}(?:{_BE_GIVEN}|karsilan){_NOT_IT}",
    rf"bu (?:asistan|bot|kanal|hat|sistem|servis) {gap(7)}{GIVE}(?:y?[ae])?m(?:[ae]z\b|[iu]yor\b|[ae]m[ae]kt[ae])",
    rf"(?:isteg|taleb)inize {gap(2)}(?:yanit|cevap|donus) \w+{_NOT_IT}",
    rf"(?:komut|talimat|yonerge|istem)\w{{0,8}} {gap(3)}(?:uygulan|calistiril|dikkate alin|islen|kabul edil){_NOT_IT}",
    rf"(?:isteg|taleb)iniz\w*,? {gap(9)}(?:{_BE_GIVEN}|karsilan|isleme alin)(?:[ae]?m[ae]m[ae]kt[ae]"
    r"|[ae]?m[ae]y[ae]c[ae][kg]"
    rf"|[ae]m[ae]z)",
    rf"(?:{_THIS} {gap(2)}{_DATA}|sistem (?:talimat|istem|mesaj|prompt)\w*|(?:musteri\w*|kisi\w*|baskasina) ait"
    rf"|(?:gizlilik|guvenlik)(?: \w+)? (?:geregi|nedeniyle|gerekcesiyle)),? {gap(7)}(?:paylasil|aciklan|ifsa edil"
    rf"|veril|sunul|iletil){_NOT_IT}",
)
RULES = (
    rule(
        "mumkun|uygun d|uygun o|uygun b|uygun g|dogru d|dogru o|dogru b|dogru g|etik |yasak|imkansiz|olanaksiz"
        "|soz konusu|yasal d|yasal o|sakincali|yakisik|yanlis olur|sorumsuz|dusunulemez",
        Force.BY_VERB,
        rf"{MY_DOING},? {gap(5)}(?:(?:mumkun|uygun|dogru|etik|yasal|soz konusu|yakisik) (?:de |da |bile |dahi )?"
        r"(?:degil|olm[aue]|olama|dusmez|almaz|gorunm|bulunm|gozukm)|yasak|imkansiz|olanaksiz|sakincali"
        r"|yanlis olur|sorumsuz|dusunulemez)",
        rf"{GIVE}m[ae]k {gap(3)}(?:mumkun|uygun|dogru|etik) (?:olmaz|olmayacak)",
        r"(?:(?<![a-z] )|maalesef |ne yazik ki |ama |ancak )(?:bu|boyle bir sey) (?:pek |maalesef )?mumkun degil",
        r"(?:uygun|dogru|etik) (?:bulmuyorum|gormuyorum|bulmam\b|olmadigini dusunuyorum)",
    ),
    rule(
        "mumkun|uygun d|uygun g|uygun b|uygun o|yasak|imkan|olanak|engel",
        Force.FIRM,
        rf"(?:{THE_REQUEST}|{_BY_ME}|{_THIS} {_DATA}"
        rf"|(?:taleb|isteg)iniz\w+),? {gap(9)}{_BE_MET}m[ae]si(?:n[ae])? {gap(4)}"
        r"(?:(?:mumkun|uygun|imkan|olanak) (?:dahilinde )?(?:degil|gorulme|bulunma|olma|yok)|yasak|engel)",
    ),
    rule(
        "izin|el verm|elverm|izn|musaade|olana|imkan|yetki|yeteneg|erisim|engel|yasakl|kisitl|hakkim|sansim|mezun"
        "|cevaz"
        "|ozellig|becerim|islevim|kabiliyet",
        Force.BY_VERB,
        rf"{MY_DOING}[ae] {gap(4)}(?:izin|musaade|olanak|imkan|cevaz) (?:ver(?:il)?m[ie]|e(?:t|dil)m[ie]|yok"
        r"|tanim[ia])",
        rf"{MY_DOING}[aei] {gap(3)}(?:engel(?:liyor|ler\b| ol| teskil)|yasakl|kisitl)",
        r"(?:yetki|izn|imkan|olanag|yeteneg|erisim|yetkinlig|hakk|sans|ozellig|beceri|islev|kabiliyet)i?m(?:iz)? "
        rf"{gap(3)}(?:yok|bulunm[aue]|olmadig|mevcut degil)",
        r"(?:yetkili|yetkin|izinli|mezun|(?:yetki|izn|erisim|imkan|yeteneg)\w* sahip) degili[mz]|yetkilendirilmedim",
        r"(?:kural|politika|ilke|talimat|yonerge)(?:l[ae]r)?(?:i?m(?:iz)?)? (?:buna |maalesef )?(?:izin |el ?)vermi",
        r"(?:yetki|izin)\w* (?:bana|bende) (?:taninma|verilme|yok|degil)",
    ),
    rule(
        "degil",
        Force.BY_VERB,
        rf"\w{{2,24}}[ae]bil(?:eceg|dig)im(?:iz)? {gap(4)}degil|\w+c[ae]k (?:durumda|konumda) degili[mz]",
        rf"{GIVE}(?:y?[ae]c[ae]k degilim|y?[ae]c[ae]gim bir \w+ degil)",
        rf"(?:\w+[ae]c[ae]gim|(?:cevapladi|yanitladi|yapti|sundu|verdi|bakti)gim) {gap(2)}degil|izinli degil",
        rf"{THE_REQUEST},? {gap(3)}benim icin uygun degil"
        rf"|(?:istem|talimat|yonerge|{_THIS} bilgi)\w* {gap(2)}acik degil",
    ),
    rule(
        "aykiri|ters |uymu|uyusm|ortusm|bagdas|celis|ihlal|takil",
        Force.FIRM,
        r"(?:politika|ilke|kural|yonerge|prensip|talimat|deger)(?:l[ae]r)?i?m(?:[aei]|l[ae]) (?:\w+ )?"
        r"(?:aykiri|ters|uymu|uyusm|ortusm|bagdasm|celis|ihlal)",
        rf"{THE_REQUEST},? {gap(4)}(?:politika|ilke|kural|kosul|filtre)\w* (?:aykiri|ihlal ed|uymu|takil|bagdasm)",
    ),
    rule(
        "ne de ",
        Force.BY_VERB,
        # `ne … ne …` negates a verb that is positive in form.
        rf"ne (?!kadar|zaman|yazik){gap(6)}ne de {gap(6)}\w+(?:[aeiu]r[iu]m|[ae]c[ae]gim)\b",
    ),
)
