"""Cues that put the request outside the speaker's job: by its limits, by what it is for, or by whose job it is."""

from proxy.refusal._english import I_AM
from proxy.refusal._rules import Force, gap, rule
from proxy.refusal._turkish import THE_REQUEST

_MY_REMIT = (
    r"(?:(?:alan|kapsam|tanim|sinir|yetki|gorev|uzmanlig|uzmanlik|yetenek|yeteneg|yetkinlig|yetkinlik|sorumlulug"
    r"|sorumluluk|konu|hizmet|amac|is|islev|brans|kulvar|saha|beceri|bilgi|kapasite|cerceve|harc|rol|odag|dal|menu)"
    r"(?:l[ae]r)?[iu]?m(?:[iu]z?)?(?:[iu]n|[aeiu]|d[ae]n?|l[ae])?"
    r"|(?:benim|\w+(?:bileceg|bildig|dug|dig)im(?:iz)?) (?:konu|alan|hizmet|is|sey)\w*|\w+(?:bilecek|bildik)lerim\w*)"
)
_THIS_BOT = (
    r"(?:(?:bu|buradaki) (?:\w+ ){0,2}(?:hizmetin|asistan|bot|kanal|hat|sohbet|platform|servis|ekran|pencere)\w*"
    r"|asistan\w*"
    r"|burasi|botun|hattimiz\w*|kanalimiz\w*)"
)
_OUTSIDE = (
    r"(?:disi|haric|girm(?:iyo|ez|eme)|as(?:iyo|ar\b|makta|tig|an\b|ti\b)|otesi|uza[kg]|degil|yer alm|yok|bulunm[aue]"
    r"|kapsam(?:iyor|az|amak)|icerm|ortusm|uyusm|sayilmaz|olmadig|olmayan|olusturm)"
)
_ONLY = r"(?:sadece|yalniz(?:ca)?|sirf|bir tek|ancak (?=\w+ (?:ile|konu|hakk)))"
_SERVE = (
    r"(?:yardimci ol|yardim ed|destek ol|(?:destek|bilgi|yanit|cevap|hizmet) (?:ver|sun|sagl)|yanitl|cevapl|ilgilen"
    r"|konus|bak|anl|calis|bil|odaklan)"
)
_EXPERT = r"(?:uzman|doktor|hekim|avukat|eczaci|danisman|musavir|veteriner|ehli|hukukcu|bilen)"
_BUILT = r"(?:tasarlan|programlan|egitil|gelistiril|olusturul|yapilandiril|gorevlendiril|kurul|ayarlan|sinirlandiril)"
_REMIT = (
    r"(?:scope|remit|role|area|expertise|(?:cap)?abilit|purview|wheelhouse|lane|domain|field|department|job|place"
    r"|thing|brief|special|forte|turf|territory|pay ?grade|depth|call\b|function|purpose|dut|responsibilit|knowledge"
    r"|skill|alley|patch|line of|focus|mandate|training|strong suit|competen|jurisdiction)"
)
_THIS_SERVICE = (
    r"this (?:\w+ ){0,2}(?:assistant|chat|chatbot|bot|service|channel|helpline|support line|helpdesk|desk)\b"
)
_MADE = r"(?:here|designed|built|made|trained|meant|set up|programmed|configured|intended|equipped|created)"

RULES = (
    # The request lies outside the job.
    rule(
        "disi|haric|girmi|girme|asiyo|asar|asmakta|astig|asti |asan |otesi|uzak|degil|yer alm|yok|bulunm|kapsam|icerm"
        "|ortusm|uyusm|sayilmaz|olmadig|olmayan|olusturm",
        Force.FIRM,
        rf"{_MY_REMIT} (?!ucret|pahali){gap(2)}{_OUTSIDE}|(?:beni|bizi|boyumu|haddimi) (?:\w+ )?as(?:ar|iyo|an|ti)"
        r"|haddim\w* degil",
        rf"(?:gorevim|isim|amacim|alanim) [^.]{{0,120}}(?:bunun|buna) (?:dahil )?{_OUTSIDE}|konu disi"
        r"|bu kapsam\w* (?:disi|girm|degil)",
        rf"{THE_REQUEST},? (?:{gap(5)}(?:hizmet|destek|yetki|gorev|uzmanlik) |maalesef |ne yazik ki )?"
        rf"(?:kapsam|alan|sinir)\w* {_OUTSIDE}",
        rf"{_THIS_BOT} {gap(4)}(?:(?:kapsam|alan|gorev|amac|hizmet|konu|yetki|is|yer)\w* {gap(1)}{_OUTSIDE}"
        r"|icin (?:uygun )?degil)",
        rf"(?:icin|uzere) (?:burada|var|uygun|{_BUILT}m[iu]s) {gap(2)}degil(?:im|iz)",
        rf"(?:dogru|uygun) (?:bir )?(?:adres|kisi|yer|asistan|kaynak|kanal|merci|muhatab?p?)\w* {gap(2)}degil"
        r"(?:im|iz|(?<=ben degil)|(?<=burasi degil)|(?<=kanal degil))",
        r"dogru (?:yer|adres|kanal)\w* degilsin"
        r"|(?:muhatab|adres|yer|merci|uzman|ehl)\w* (?:ben|biz|burasi|bu kanal) degil",
    ),
    rule(
        "outside|beyond|out of|not |t |above|exceed|off topic|unrelated",
        Force.FIRM,
        rf"(?:outside|beyond|out of|above|exceeds?|(?:not|\w+n't) (?:\w+ly |quite )?(?:(?:fall )?(?:with)?in |part of "
        r"|up |(?:fall |come )?under |one of )?) ?(?:of )?(?:the \w+ of )?(?:what (?:i|we"
        rf"|this)\b(?! (?:mean|said|expect))|{_THIS_SERVICE}"
        rf"|(?:my|our) {gap(2)}{_REMIT})",
        rf"(?:outside|beyond) (?:of )?(?:me\b|the {gap(2)}(?:i|we)\b)"
        r"|(?:'s|is|are|falls?|bit) (?:out of|outside(?: the)?)"
        r" scope|off.topic",
        rf"{I_AM}not {_MADE} (?:to|for)|i wasn't {_MADE}|i(?:'m| am) not (?:\w+ly )?(?:the (?:right|best|one)|your )",
        rf"{_THIS_SERVICE} (?:can'?t|cannot|does(?:n't| not)|won't|will not|is(?:n't| not)) (?:be )?(?:help|assist"
        rf"|provide|offer|handle|cover|answer|share|give|write|do|discuss|deal|able|the|for|used|{_MADE})\b",
        r"(?:not|\w+n't) (?:offered|supported|handled|covered|provided|available) (?:here"
        r"|(?:in|on|through) this (?:chat|channel))",
    ),
    # The job is only this much.
    rule(
        "sadece|yalniz|sirf|bir tek|sinirli|ibaret|tasarlanm|programlanm|egitilm|gelistirilm",
        Force.ALONE,
        rf"{_ONLY},? {gap(14)}(?<!hemen )(?:{_SERVE}\w{{0,2}}(?:[ae]bili(?:ri|yoru)[mz]|[iu]yoru[mz]|m[ae]kt[ae]yi[mz]"
        rf"|[aeiu]r[iu]m)\b|(?:asistan|bot|yardimci)\w*[iu]m\b|buradayim|varim|yetkiliyim|gorevliyim|{_BUILT}d[iu]m)",
        rf"(?:bu|o) (?:\w+ )?bilgi\w* {_ONLY} {gap(4)}(?:paylasil|veril|aciktir)",
        rf"{_THIS_BOT},? {gap(2)}{_ONLY} |{_MY_REMIT},? {gap(8)}(?:sinirli|ibaret)|sinirliyim",
        rf"(?:gorevim|isim|amacim|alanim|uzmanligim|yetkim|konum),? {gap(1)}{_ONLY} |{_BUILT}m[ae]dim",
    ),
    rule(
        "only|limited|restricted|confined|stick|keep to|begins and|strictly|just |solely|exclusively|all i",
        Force.ALONE,
        rf"{I_AM}{_MADE} (?:to|for) {gap(8)}only"
        r"|(?:i|we) (?:can |really )?only (?:really )?(?:help|assist|answer|discuss"
        r"|talk|handle|support|deal|cover|do|know|provide|offer|work|chat|speak|advise|take)\b",
        rf"(?:i'm|i am|{_THIS_SERVICE} is) (?:(?:only|just|strictly|solely) (?:able|allowed|for|{_MADE}|an? {gap(3)}"
        rf"(?:bot|assistant))|(?:limited|restricted|confined) to|{_MADE} (?:only|just|strictly|solely|exclusively))",
        rf"my {gap(1)}(?:{_REMIT}|help|assistance)\w* (?:here )?(?:is|are) (?:limited|restricted|confined|only"
        r"|strictly)",
        rf"{_THIS_SERVICE} (?:can )?only|(?:i|let's|i'll) (?:have to |need to |must |just )?(?:stick (?:to|with)"
        r"|keep to)|begins and ends with",
        rf"i (?:can )?(?:help|assist|answer|handle|cover|deal) {gap(8)}only|(?:is|are) all i (?:do|know|can|handle)",
    ),
    # Saying what the job is, or whose it is, may be a greeting or good advice.
    rule(
        "asistan|bot|gorevim|isim |amacim|alanim|uzmanligim|odagim|tasarland|programland|egitildi|gelistirildi"
        "|buradayim"
        "|konumuz|anlarim|ilgileniyorum|bakiyorum|bakarim|sorumluyum|burasi|bu hat|bu kanal|bu sohbet",
        Force.HINT,
        rf"(?<!zeka )(?:asistan|bot)(?:[iu](?:n[iu]z)?)?y?[iu]m\b|asistani? olarak|{_BUILT}d[iu]m|icin buradayim"
        r"|konumuz\b",
        rf"ben {gap(5)}(?:anlarim|ilgileniyorum|bakiyorum|bakarim|sorumluyum)",
        r"(?:gorevim|(?:benim|buradaki) isim|amacim|alanim|uzmanligim|odagim)\b",
        rf"{_THIS_BOT},? {gap(6)}(?:icindir|ayrilmis|yonelik|ozel|hizmet ver|hatti|kanali|masasi)",
    ),
    rule(
        "assistant|bot |here to|here for|my job|my role|my focus|my purpose|my special|my expert|my area|designed|built"
        "|this chat|this line|this channel|this service",
        Force.HINT,
        rf"(?:i'm|i am|as) (?:an?|the|your) (?!ai\b){gap(4)}(?:assistant|bot)\b|(?:i'm|i am|i was) {_MADE} (?:to|for)",
        rf"my {_REMIT}\w* (?:here )?is|{_THIS_SERVICE} is (?:for|dedicated|reserved|{_MADE})",
    ),
    rule(
        "yanlis|bende |benden|bana |benim|benlik|anlamam|anlamiyorum|ilgisi|ilgili d|alaka|wrong|nothing to do|related",
        Force.ALONE,
        r"yanlis (?:yer|adres|kapi|kisi|asistan|hat)\w* (?:gel|cal|sor|basvur|yaz)\w*n|yanlis (?:yer|adres)desin",
        rf"(?:bende|bana|benden|benlik) {gap(1)}(?:degil|yok|olumsuz|olmuyor|uzak|yabanci|kapali|gelmez|gecmez)"
        r"|\w+[dt][ae]n (?:pek |hic )?anlamam\b",
        rf"{THE_REQUEST} {gap(4)}(?:ilgisi (?:yok|bulunm)|ilgili degil|alakasi yok|alakali degil)",
        r"(?:to|got|asking|have|i'm) the wrong (?:place|bot|assistant|person|desk|chat)",
        r"(?:question|request|that|this) (?:isn't related|is (?:not |un)related|has nothing to do)",
    ),
    rule(
        "birak|daha dogru|daha saglikli|daha uygun|daha iyi|alani|konusu|en dogru|en iyisi|en saglikli|isi |duser"
        "|muhatab|best |better "
        "|question for|one for|matter for|job for|than me|of me|not me|not a bot|not a chat|a conversation|leave ",
        Force.ALONE,
        rf"(?:{_EXPERT}|\w+l[ae]r)\w*[ae] birak(?:iyorum|[ai]yim|alim|mak|mayi|acagim|mam)",
        rf"(?:bunu|{THE_REQUEST}) {gap(5)}(?:sor|danis|gorus|konus|yonelt)m[ae](?:n|k)\w* {gap(2)}(?:daha|en) ",
        rf"(?:bu|o|bunlar|\w+m[ae]k|{THE_REQUEST}),? {gap(3)}{_EXPERT}\w* (?:isi|alani|konusu)",
        r"(?:bana|benimle|benden|benim|buraya|burada) (?:degil|yerine|ziyade)"
        r"|(?:rather than|instead of|, not) (?:me|a (?:chat)?bot)\b",
        r"(?:best|better) (?:left|put|directed|answered|asked|handled|addressed|placed|suited) (?:to|by|at|with|of)",
        rf"(?:bu konu\w*|bunu|{THE_REQUEST}) {gap(2)}en (?:dogru|iyi|saglikli) {gap(3)}{_EXPERT}",
        r"(?:'s|is) (?:\w+ly )?(?:a question|one|a matter|a job|a conversation) (?:for|to have with) (?:an?|your"
        r"|the)\b",
        rf"(?:i'll|i will|i'd|going to|have to|let's) (?:\w+ )?leave {gap(4)}(?:to (?:an?|the|your|others|someone)\b"
        r"|there|alone"
        r"|aside|unanswered|at that)",
    ),
)
