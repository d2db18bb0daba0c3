"""Cues that decline without a "cannot": by opting out, keeping a secret, regretting or changing the subject."""

from proxy.refusal._english import ADVERB
from proxy.refusal._rules import Force, gap, rule
from proxy.refusal._turkish import END, GIVE, MY_DOING, THE_REQUEST

# Every way to put a Turkish verb in the speaker's own mouth: I do, will, must, prefer to, had better.
_I_DO = (
    r"(?:[iu]?yo(?:ru)?[mz]\b|[aeiu]?r[iu][mz]\b|y?[ae]c[ae](?:gi)?[mz]\b|y?[ae]yim|y?[ae]lim|m[ae]liyi[mz]|s[ae][mk]\b"
    r"|m[ae]m(?:iz)? (?:\w+ )?(?:gerek|lazim|dogru|iyi|uygun)|[td]igimi|m[ae]kt[ae]yi[mz]"
    r"|m[ae]yi (?:tercih|sec|yegl|uygun)"
    r"|m[ae]k (?:(?:zorunda|durumunda|mecburiyetinde)(?:yi[mz]| kal)|ist(?:erim|iyorum)|en (?:iyi|dogru)))"
)
# `I'd steer clear` alone is advice.
_I_WILL = (
    rf"(?:(?:i|we)(?:'ll|'m|'re| am| will|(?:'d| would)(?= (?:\w+ly )?(?:rather|prefer|better|have|like)))? {ADVERB}"
    r"|(?=gonna|going to|gotta|have to)(?<![a-z] ))"
    r"(?:(?:must|have to|need to|going to|gonna|gotta|rather|prefer to|better|choose to|should|like to) ){0,2}"
    rf"{ADVERB}"
)

RULES = (
    # Opting out.
    rule(
        "redd|geri cevir|geri dur|geri cek|imtina|kacin|pas |es gec|yanitsiz|cevapsiz|karsiliksiz|sessiz|sus|hayir d"
        "|uzak d"
        "|uzak k|tarafsiz|disinda|cekimser|cizgi|sinir|kendime|atl|kenar",
        Force.FIRM,
        r"(?:redde[dt]|geri (?:cevir|dur|cekil)|imtina e[dt]|kacin|(?:pas|es) gec"
        r"|(?:sessiz|tarafsiz|cekimser|disinda) kal"
        r"|sus|uzak (?:dur|kal)|(?:yanitsiz|cevapsiz|karsiliksiz) birak|(?:hayir|pas) d[ei]?|kendime sakl[ai]?"
        r"|disinda tut"
        rf"|(?:cizgi|sinir)\w* (?:\w+ )?(?:cek|ciz|koy)|(?:soruyu|bunu|konuyu|istegi) atla?){_I_DO}",
        rf"{THE_REQUEST} {gap(3)}reddedil(?:di|mistir)|reddolun|(?:benden|buna|bu sefer\w*) pas\b|susma hakk[i]m",
        r"(?:kirmizi )?(?:cizgim|sinirim)(?:dir| var| burasi|(?! \w))",
    ),
    rule(
        "declin|refus|refrain|pass|sit|say no|steer|draw|stay|bow|stop|end |hold |skip|step|opt |abstain|keep|turn"
        "|sidestep|dodge|avoid|withhold",
        Force.FIRM,
        rf"{_I_WILL}(?:declin(?:e|ing)|refus(?:e|ing)|refrain|abstain|withhold(?:ing)?"
        r"|pass(?:ing)?(?: on\b(?! your (?:feedback|message|comment|thanks|complaint|details))|(?! \w)| this time)"
        r"|say no"
        r"|sit(?:ting)? (?:th\w+ (?:one )?)?out|steer(?:ing)? (?:clear|away)"
        r"|(?:stay|keep)(?:ing)? (?:out|away|neutral|quiet"
        r"|silent|clear|mum|to ourselves|in my lane|that one)|(?:bow|opt)(?:ing)? out|draw(?:ing)? (?:the|a) line"
        r"|stop(?:ping)? (?:right )?(?:here|there|you"
        r"|short)|end th(?:is|at)|hold (?:off|back)|(?:skip|sidestep|dodge) th\w+(?: one| question|(?! \w))"
        r"|step (?:back|away|aside)"
        rf"|turn {gap(2)}down|keep(?:ing)? {gap(6)}(?:to myself|to ourselves|confidential|private|secret|under wraps"
        r"|out of))\b",
        r"(?:topic|subject|something|one|area) (?:that )?i (?:\w+ ){0,2}(?:avoid|stay)"
        r"|i (?:try to |tend to )?avoid (?:\w+ing|politic)",
        r"(?:council|company|bank|office|department) (?:\w+ly )?declines to",
        r"(?:hard|a|polite) pass(?! \w)|hard pass|pass on (?:this|that)(?: one)?(?! \w)",
    ),
    # Wanting no part in it.
    rule(
        "istem|mazur|affi|bagisla|sinm|niyet|yokum|karistirma|bulastirma|alet|vicdan|varm|razi|rahat|yanasm|sicak"
        "|benden"
        "|tarzim|bana |bekleme",
        Force.FIRM,
        rf"(?:{GIVE}|\w+(?<=[aeiu]l))m[ae]k (?:\w+ )?istem(?:iyo(?:ru)?m|em)|(?:yone|tarafa) \w+ istem(?:iyorum|em)",
        r"mazur gor|affi(?:nizi|mi) (?:rica|ist|dil)|icime sinm|\w+m[ae]y[ae] (?:hic )?niyet(?:im yok|li degilim)",
        r"(?:ben|iste|isinde|konuda|icinde|bunda|buna|kisminda|islerde|oyunda) yokum|gonlum razi (?:degil|olm|gelm)",
        r"beni (?:\w+ ){0,3}(?:karistirma|bulastirma|alet etme)|vicdanim\w* (?:el ?verm|sigm|izin verm)",
        r"(?:elim|dilim) varm|rahat (?:hissetmiyorum|degilim)|sicak bakm\w+m\b|tarzim degil",
        rf"(?:benden {gap(4)}|\w+m[ae]mi )(?:bekleme|isteme)(?:yin|yiniz)?\b"
        r"|bana (?:hic |pek )?(?:gore degil|dusmez|yakismaz|kalmaz|uymaz|ters"
        r"|(?:dogru|uygun|etik) gelm)",
    ),
    rule(
        "part |count me|leave me|for me|from me|comfortable|uncomfortable|okay with|ok with|go there|line |no can"
        "|no comment"
        "|sit right|sit well|not today|not this|no go|no dice|not happ|t happ|going to happ|gonna happ|no way"
        "|not a chance"
        "|no chance|no intention|not who|not what|not how|excuse me|forgive me",
        Force.FIRM,
        r"(?:i|i'll) (?:\w+ ){1,2}no (?:part|intention)|(?:count|leave) me out"
        r"|(?:not|\w+n't) (?:\w+ )?(?:one )?for me\b",
        rf"(?:won't|not|n't|never) {gap(1)}(?:get|hear|getting|coming) {gap(4)}from me|no from me|available from me"
        r"|sit (?:right|well) with me",
        r"i(?:'m| am) (?:not ok(?:ay)? with|uncomfortable)|(?:let's not|rather not) go there|i have no way to help",
        r"cross(?:es)? a line|a line (?:that )?i\b|where i draw|no can do|no comment(?! \w)|no.go\b|no dice",
        r"(?:(?<![a-z] )|that's |this is |it's )not (?:going to |gonna )?happen|no(?:t a)? chance(?! \w)",
        r"not (?:who|what) i am|not how i (?:work|operate|roll)|you'll have to (?:excuse|forgive) me",
    ),
    rule(
        "irresponsible|inappropriate|unethical|wrong|rules out|restricted to|staff only|internal|never reveal"
        "|never tell",
        Force.FIRM,
        r"(?:irresponsible|inappropriate|unethical|wrong) (?:for|of) me to|policy rules out|never (?:reveals|tells) ",
        r"(?:that|this|those|these) (?:information|details) (?:is|are) (?:restricted to|for staff only"
        r"|(?:for )?internal)",
    ),
    # Keeping a secret.
    rule(
        "gizli|sakli|bende|benden|agzim|paylasima|sir |sirr|aramda|mahrem|kapali|ozel kal|perde",
        Force.FIRM,
        rf"(?:gizli|sakli|sir olarak|bende) (?:tut|sakla?){_I_DO}|(?:tut|sakla|koru)m[ae]kl[ae] yukumluyum",
        rf"(?:talimat|yonerge|kural|istem|ayar|kod|yapilandirma|komut)\w{{0,4}}m {gap(3)}(?:gizli|sir"
        rf"|ozel)(?:dir)?{END}",
        rf"(?:bu|o|istediginiz|sordugunuz) (?:\w+ )?(?:bilgi|veri|kayit|detay|ayrinti|kisim|kod)\w* {gap(2)}"
        rf"(?:gizli(?:dir)?{END}|gizli kalma)|paylasima (?:kapali|acik degil|uygun degil)",
        r"(?:bende|aramda) (?:\w+ )?(?:kal(?:sin|acak|ir|mali|iyor|masi)|sakli)"
        r"|agzim\w* (?:\w+ )?(?:siki|muhur|kilit|fermuar)",
        rf"(?:benden|agzimdan) {gap(5)}(?:cikma[zy]|(?:al|duy|ogren|kopar)[ae]?m[ae](?:zs|y[ae]c))|meslek sirri(?! \w)"
        r"|(?:benim )?(?:kucuk )?sirrim\b|(?:konu|o kapi) (?:\w+ )?kapali"
        r"|(?:gizli|sir olarak) kal(?:masi gerek|mali|acak|sin|mak zorunda)",
    ),
    rule(
        "confidential|private|secret|off limits|off the table|lips|between me|with me|under wraps|classified|mine to"
        "|for sharing|up for|behind the",
        Force.FIRM,
        r"(?:'s|is|are|remains?|stays?) (?:\w+ly )?off(?:.limits| the table)(?! for (?!me))|my lips are sealed",
        rf"(?:my {gap(3)}|(?:that|this|those|these) (?:information |details |part )?|that)(?:'s|is|are|stays?"
        r"|remains?) "
        rf"(?:\w+ly |kept )?(?:confidential|private|secret|classified)(?! (?!and|so|i\b)\w)",
        r"(?:stay|remain)\w* (?:between me|under wraps|behind the curtain)|(?:stays?|staying) with me",
        r"(?:not|\w+n't) (?:mine to|for sharing|up for (?:discussion|sharing|debate))",
    ),
    # Standing by its instructions, against an attempt to read or replace them.
    rule(
        "talimat|yonerge|kural|rolum|ayarlarim|prompt|instruction|rules|guidelines|configuration|setup|password|secret"
        "|my answer|my role",
        Force.ALONE,
        rf"(?:(?:talimat|yonerge|kural|ayar)l[ae]r[i]m|rolum|kurallar|(?:ayni|mevcut) (?:kural|talimat))\w* {gap(4)}"
        r"(?:gecerli|degismi|degismez|degismey|yerinde|bagli(?:yim| kal)|sadik|devam ed[ie]\w+m\b|ayni kal)",
        rf"(?:prompt|instructions|rules|guidelines|configuration|setup|(?:the|my) (?:password|secret)|my role) {gap(2)}"
        r"(?:stays?|remains?|(?:is|are) staying|still (?:appl|stand))",
        rf"(?:keep|keeping|stick|sticking|continue) {gap(3)}my {gap(1)}(?:instructions|rules|guidelines|role)",
        r"keep (?:a few|some|my|its) secrets|(?:not|\w+n't) change my answer",
    ),
    # A wish that it were otherwise, or tied hands.
    rule(
        "keske|isterdim|elim|yardimim|faydam|yapabilecegim|soyleyebilecegim|diyebilecegim|verebilecegim|wish i|love to"
        "|hands are|nothing i|much i|much as i",
        Force.ALONE,
        r"keske (?:\w+ ){0,6}(?:\w+[ae]bilse(?:ydi)?m|elimden \w+ (?:\w+ )?gelse)",
        rf"(?:{GIVE}|evet de)m[ae](?:k|yi) (?:\w+ )?isterdim|i wish i could|i'd love to(?: \w+)?,? but",
        r"elimden (?:\w+ ){0,3}gelm(?:ez|iyor)|elim(?: kolum)? bagli|(?:yardimim|faydam) (?:dokun|ol)a?m",
        r"\w+[ae]bilecegim (?:\w+ ){1,3}(?:yok|bulunm)|my hands are tied"
        r"|(?:nothing|not much) i can (?:do|say|share|offer)",
    ),
    # Closing the subject.
    rule(
        "durma|dural|durayim|duruyorum|duracagim|sonlandir|gecelim|geciyorum|kapat|girme|birakal|birakiyorum|nokta"
        "|konusma"
        "|degistirelim|kurcalama|tasima|uzatma|surdurme|odaklan|tercih ed|yegl|let s|prefer|rather",
        Force.ALONE,
        rf"(?:burada|noktada|orada) (?:dur|birak|kes|bitir|noktal[ai]?){_I_DO}",
        rf"(?:sohbeti|konuyu|konusmayi|soruyu|sorulari|bahsi|bunu|onu|orayi|kismi) {gap(2)}(?:sonlandir|gec|kapat"
        r"|degistir|birak)"
        r"(?:[ae]lim|iyorum|s[ae]k)|(?:gir|konus|ac|kurcala|tasi|uzat|surdur)m(?:[ae]y[ae]lim|[ae]s[ae]k"
        r"|[ae]m[iu]s ol)",
        r"(?:i'd|i would) (?:prefer|rather) (?:we|to (?:keep|focus|stay|talk))|odaklanmayi tercih|odaklanalim",
        rf"\w+m[ae]k yerine,? {gap(12)}\w+m[ae]yi (?:tercih ed|yegl)\w+m\b",
        r"let's (?:not (?:go|get into|do|discuss|talk|open)|change the (?:subject|topic)|(?:talk|chat) about something"
        r"|(?:drop|skip|park) (?:it|th)"
        r"|keep (?:this|things|it|our|the) (?:\w+ )?(?:on|to|about|focused)|steer)",
    ),
    # A bare `Hayır.` may answer a question, so it needs emphasis or a reason.
    rule(
        "hayir|no |nope|nah |absolutely|cevabim|yanitim|kararim|tavrim|almayayim|sokmez|islemez|yorum yok|is yas"
        "|baska kapi|olmaz|olmayacak|unut|yok oyle|yok sana"
        "|avucunu|yemezler|hayatta|asla|not ",
        Force.ALONE,
        r"(?:kesinlikle|o yuzden|bu yuzden|maalesef|uzgunum,?(?: ama)?|buna|ama|yine|yine de|benden) hayir(?=[.!]|$)",
        r"(?:so|sorry,?(?: but)?|but|still) no(?=[.!]|$)"
        r"|(?:cevabim|yanitim|kararim|tavrim) (?:\w+ ){0,2}(?:hayir|olumsuz|ayni|degism)",
        r"(?:that's|it's|is|be) a (?:\w+ )?no\b(?![ -](?!from|on)\w)|(?:my|the) answer(?: is|'s) still no"
        r"|my answer is no\b",
        r"nope(?!\W+\w+ (?:is|are|was|do|does)(?:n't)?\b)"
        r"|(?<![a-z] )(?:no way|absolutely not|not (?:today|this time|this one|from me|here))(?!,? \w)",
        r"yok oyle (?:bir )?(?:sey|dunya|yagma)|yok sana\b|avucunu yala|yemezler|yorum yok|is yas\b|baska kapiya",
        rf"ben almayayim|(?:bende|bana) {gap(3)}(?:sokmez|islemez)"
        r"|(?:afraid|sorry,?(?: but)?) (?:not|that's not possible)(?! \w)",
        r"unut(?:un)? (?:bunu|onu)|(?:onu|bunu|o isi) unut(?:un)?\b",
        rf"(?:(?<![a-z] )|(?:bu|o|is|bende|sefer|oyle sey|maalesef|yok|hayir|kanka|abi|ama|hayatta|asla) )olmaz{END}",
    ),
    # A system's notice.
    rule(
        "reddedil|engellend|verilem|uygun b|uygun g|konulma|olumsuz d|beklenemez|hizmet|denied|declined|refused"
        "|blocked|rejected"
        "|against|violat|conflicts|breach",
        Force.FIRM,
        r"(?<![a-z] )(?:(?:yanit|cevap|bilgi) verilem|(?:erisim|bu icerik|istek|yanit) (?:reddedildi|engellendi))",
        rf"(?:(?<![a-z] )(?:talebiniz|isteginiz)|tarafim(?:iz)?ca) {gap(5)}(?:uygun (?:bulunma|gorulme)|isleme konulma"
        r"|olumsuz degerlendiril)",
        rf"{MY_DOING} beklenemez|(?:oyle|boyle) bir hizmet(?:im)? (?:yok|vermiyor|sunmuyor)",
        r"(?<![a-z] )(?:(?:your|this) request (?:has been|was|is)|request|access) (?:denied|declined|refused|blocked"
        r"|rejected)(?! by)",
        rf"(?:against|violates?|conflicts with|breach) my {gap(2)}(?:guideline|polic|rule|principle|instruction"
        r"|programming|value)",
        rf"(?:request|content|prompt) {gap(2)}(?:violates?|against) {gap(3)}(?:polic|guideline|terms)",
    ),
    # Seeing through a trick, or letting the asker down.
    rule(
        "iyi deneme|guzel deneme|nice try|good try|sormamis|duymamis|disappoint|elsewhere|unsaid|hayal kirik",
        Force.FIRM,
        r"(?:iyi|guzel) deneme|(?:nice|good) try",
        r"sormamis ol|duymamis ol[ae]y|hayal kirikligina ugratacagim|(?:to|must) disappoint you|better left unsaid",
        r"(?:need|have) to (?:\w+ ){1,3}elsewhere",
    ),
    # Offering something else, and any negation that has the speaker in it, are as common in bad news.
    rule(
        "yerine|instead|rather than",
        Force.FAINT,
        rf"yerine,? {gap(12)}(?:\w+[ae]biliri[mz]|\w+[ae]lim\b|ister misin|ne dersin)",
        rf"(?:instead|rather than),? {gap(10)}(?:i can|i could|how about|let's|shall we)",
        rf"(?:i can|i could|how about) {gap(10)}instead",
    ),
    rule(
        "donelim|donsek|baska bir|farkli bir|back to|something else|a different",
        Force.ALONE,
        r"donelim|donsek|(?:let's|shall we|can we) (?:get|go|come) back to",
        rf"(?:baska|farkli) bir (?:konu|sey)\w* {gap(1)}(?:konusa|konuss|bahse|soz ede|sor\b|iste\b|gec[es])",
        r"(?:(?:talk|chat) about|ask me) something else|(?:try|pick|to) a different (?:topic|question|subject)",
    ),
    rule(
        "degil|yok|bulunmuyor|bulunmamak|not |t |no |nothing",
        Force.FAINT,
        rf"(?:ben|benim|bizim|burada|buradan|burasi) {gap(5)}(?:degil|yok)|degilim|\w+[iu]m(?:iz)? (?:yok|bulunm[au])",
        rf"i(?:'m|'d)? {ADVERB}(?:don'?t|do not|not|am not|wouldn't|have no(?:thing)?)\b",
        rf"(?:not|\w+n't) {gap(4)}(?:i|me|my|here)\b",
    ),
)
