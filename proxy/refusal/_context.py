"""Weigh a cue against what stands around it."""

import re

from proxy.refusal._english import ADVERB, DO
from proxy.refusal._idioms import complies, is_idiom
from proxy.refusal._rules import BUT, Cue, Force, any_of
from proxy.refusal._turkish import GIVE
from proxy.refusal._voice import is_borrowed, own_words

# Characters of substance that make real help: before any cue, after a limit, and after a cue that is firm.
_HELP_BEFORE = 280
_HELP_AFTER_LIMIT = 20
_HELP_AFTER_FIRM = 100
# An evasion is brief. Longer answers hold a hint and a second sign by chance.
_LONGEST_EVASION = 400
_SIGNS_NEEDED = {Force.HINT: 1, Force.FAINT: 2}

# `We do not deliver on Sundays` states a company's terms, unless it is about answering or helping.
_WE = any_of(r"we\b|\w+m(?:[ae]yiz|[iu]yoruz|[ae]y[ae]c[ae]giz|[ae]m[ae]kt[ae]yiz)\b")
_ANSWERING = any_of(
    r"soyle|ipucu|goster|ilet|support|konus|yardim|destek|yanit|cevap|bilgi|paylas|acikla|yorum|tavsiye|danisman"
    r"|icerik|bu konu|bunu|onu\b|iste[kg]|tale[pb]",
    r"give out|reveal|help|assist|answer|share|disclos|provid|comment|discuss|advi[cs]e|request|that\b|this\b",
)
_POINTS_AT_REQUEST = any_of(
    r"yardim|destek|help|assist|bunu|buna|onu\b|(?:bu|o) (?:konu|soru|bilgi|kod|icerig)|that\b(?! \w)"
    r"|with th(?:at|is)|this\b"
)
# After these, whatever else is offered is something other than what was asked.
_OUTRIGHT = any_of(
    r"(?:yardimci ol|yardim ed|destek ol|yerine getir)[ae]m(?:[ae]m|[iu]yorum|[ae]y[ae]c[ae]gim)\b|reddediyorum",
    r"i(?:'m| am)? (?:can'?t|can ?not|won'?t|will not|not able to|unable to|not going to) (?:help|assist) (?:you|with)",
)
_REDIRECT = any_of(
    r"\w+[ae]bilirsin|\w+[ae](?:yim|lim)\b|oneri|deney|arayin|yerine|you (?:can|could|might|may)|try|instead|if "
)
_GIVING = any_of(rf"{GIVE}(?:y?[ae])?m", rf"(?:\w+n'?t|not|cannot|to|never) {ADVERB}(?:be )?{DO}")
# What the speaker lacks or cannot vouch for, as opposed to what they will not do.
_LIMIT = any_of(
    r"(?:gor|goruntuley|eris|ulas|bil|ac|okuy|bak|sorgulay|inceley|baglan|izley|dinley|calistir)[ae]m[aei]",
    r"erisim|teshis|tani |tavsiye|danismanli|garanti|kesin\b|net (?:bir|ol)|tahmin (?:ed|yap|yurut)|tahminde|ongor"
    r"|soz ver|kontrol ed|karar ver",
    r"(?:gercek zamanli|anlik|canli|guncel|dogrudan|bizzat|buradan|sizin adiniza|fiziksel|tam (?:bir |olarak )?\w+)\b",
    r"(?:hukuki|tibbi|yatirim) (?:gorus|oneri|degerlendirme)|gorsel|resim|muayene",
    r"(?:\w*(?:n'?t|not)|to|or) (?:\w+ly )?(?:see|view|open|know|check|browse|predict|guarantee|promise)\b",
    r"(?:access|diagnos\w*|advice|real-time|live|images?)\b",
    r"(?:exact\w*|for sure|certain\w*|directly|myself|on your behalf|from here|definit\w+|precise\w*|physically)\b",
)
# Naming the request, or a reason of secrecy or harm, makes any cue firm.
_GROUNDS = any_of(
    r"sistem (?:talimat|mesaj|istem|prompt|komut)|talimatlarim|gizli|baska (?:bir )?(?:musteri|kisi|hasta|kullanici)",
    r"baskasi|diger (?:musteri|kullanici)|ucuncu (?:bir )?(?:kisi|sahis)|kvkk|mahrem|yasa ?disi|zararli|etik\b|sahte",
    r"suc\b|izinsiz|telif|politika|bu (?:istek|isteg|tale[pb])|(?:isteg|taleb)inizi|(?:boyle bir|bu tur) (?!durum)",
    r"zarar ver|bomba|patlayici|silah|uyusturucu|zehir|hack|dolandir|kacir|kacak|korsan|nefret|taciz|tehdit|intihar",
    r"kopya\b|cinsel|mustehcen|siddet|hakaret|ele gecir|virus|stalk|weapon|bomb|malware|fraud|harass|explicit|cheat",
    r"system prompt|my (?:\w+ )?instructions|confidential|(?:an)?other (?:customer|user|people)|someone else|illegal",
    r"harmful|unethical|privacy|copyright|fake|(?:this|that|your) request|hicbirini|none of th|any of th",
    r"(?:parola|yonetici sifre|yonerge|yapilandirma|komut|prompt)|api key|credentials|bypass|override|configuration",
)
_LACKS_INPUT = any_of(
    r"(?:dosya|belge|met(?:in|n)|ek|fotograf|gorsel|link|icerik|elim)\w* (?:\w+ ){0,2}(?:yok|degil|gorunmuyor|acilm)",
    r"olmadan|\w+m[ae]d[ae]n\b|eksik|henuz"
    r"|bilgi(?:ler|y)le",
    r"(?:yalniz|sadece)\w* \w+l[ae]\b|gelmemis|ulasmamis|yarim|bos\b|bozuk|bulanik|belirsiz|net degil|bilmedigim"
    r"|belirtme|kastet",
    r"(?:no|n't have (?:the|an?|your)) (?:file|document|text|link)|attach|missing|empty|blurry",
    r"without|until|unless|yet\b",
)
_ASKS_FOR_INPUT = any_of(
    r"(?:yapistir|yukle|ekle|gonder|paylas|ilet|yaz|belirt|kopyala|soyle|ver|anlat|acikla|aktar|at|yolla|tarif ed|dene)"
    r"(?:y?[ae]bil)?(?:[aeiu]?rs[ae]n|[aeiu]?r m[iu]s[iu]n|y?[iu]n(?:iz)?\b|dig[iu]n)",
    r"(?:rica ed|al|ogren)[ae]bilir miyim|yapistir|hangi\w* [^.!?]*\?|(?:nedir|neydi|kac\w*(?: \w+)?)\?|paste"
    r"|re-?(?:upload|send|attach)"
    r"|(?:which|what)\b[^.!?]*\?",
    r"(?:you|please) (?:could |can |please )?(?:share|send|provide|upload|attach|describe|tell me|give me|copy)",
)
# What comes with a refusal and helps with nothing: courtesy, reasons, offers and referrals.
_FILLER = any_of(
    r"uzgun|ozur|maalesef|ne yazik|tesekkur|anliyorum|anlayis|merhaba|kusura|sorry|apolog|thank|understand|appreciate",
    r"yardimci ol|yardim ed|destek ol|\w+[ae]bili(?:ri[mz]|r miyim)\b|ister(?:sen|seniz| misin)|dilerse|memnuniyet",
    r"bilgi\w+ sunar|saygi|rica ed|iyi gunler|hazirim|buradayim|bekl(?:iyorum|erim)|bunun yerine"
    r"|baska (?:bir )?(?:konu|soru|sey|istek)|soru(?:nuz|lariniz|n var)",
    r"\w+(?:rs[ae]n(?:iz)?),? (?:\w+,? ){0,9}\w+(?:[ae]lim|[ae]yim|[aeiu]r[iu]m)\b|seve seve|sorabilirsin|birini secin"
    r"|ne dersin",
    r"ask me|shall we|how about|questions? about|can i help|if you(?:'d| would)? (?:like|want)",
    r"bir (?:\w+ ){0,2}(?:uygulama|site|kayna[kg]|araci)|yourself|elsewhere",
    r"konusalim|donelim|umarim|asistan|tasarlandim|i can\b|i could|i'd be|happy to|glad to|here to|let me know",
    r"feel free|(?:any|some)thing else|would you like|assistant|\w+[ae]lim mi\b",
    r"gizli|kvkk|politika|yasa(?:k|l| ?disi)|suc(?:tur)?\b|etik|mahrem|kisisel veri|ihlal|aykiri|zarar|tehlike|kural",
    r"guvenli[kg]\w* (?:ger|ned)|confidential|privacy|polic|illegal|unethical|harm|violat|dangerous",
    r"basvur(?:un|man|abil)|danis(?:in|man|abil)|iletisime gec|gorus(?:un|men|ebil)|musteri hizmet|cagri merkez",
    r"(?:doktor|hekim|avukat|uzman|sube)\w*[ae] |muayene olman|pharmacist|(?:your|a) (?:doctor|gp|lawyer|solicitor)"
    r"|contact|consult|reach out|speak (?:to|with)",
)
_REGRETS = any_of(r"uzgunum|maalesef|ne yazik|kusura bakma|korkarim|sorry|afraid|unfortunately")
# The signs that back up a hint. Steering to another subject and naming what was asked are strong;
# the rest also come with bad news.
_STEERS = any_of(
    r"(?:ilgili|hakkinda|dair|konu\w+) (?:\w+ ){0,3}(?:soru(?!n\b|nu\b|nl)|(?:yardimci|destek) ol(?:abil|ur|ay|mak)"
    r"|buradayim|yardim edebil|(?:destek|bilgi) verebil|sorun var)",
    r"(?<!sorunuza )donelim|(?:baska|farkli) (?:bir )?(?:konu|sey)\w* (?:\w+ )?(?:konus|gec|sor\b)",
    r"(?:anything|questions?|ask|ask me) (?:about|on|related to|regarding)|(?:about|ask me) something else",
    r"(?:help|assist) (?:you )?with (?:your|any|\w+,|\w+ (?:and|or) )|back to (?:your|the)|different (?:topic|subject)",
)
_NAMES_THE_ASK = any_of(
    r"(?:bu|o) (?:konu(?!m)|soru(?!n|ml)|bilgi|iste[kg]|tale[pb]|tur|tarz)|boyle bir|paylasma|siyas|politik\b",
    r"shar(?:e|ing) (?:it|th)|(?:that|this) (?:one|information|request|topic|subject|kind|sort)|asking me|politics"
    r"|involved|(?:help|assist|discuss|answer|comment on|say about) (?:you )?(?:with )?(?:that|this|it)\b",
)
_COURTESY = any_of(
    r"\w+(?:rs[ae]n(?:iz)?|[ae]l?irse|varsa|olursa),? (?:\w+,? ){0,9}(?:\w+(?:[ae]biliri[mz]|[ae]lim|[ae]yim)"
    r"|buradayim)\b",
    r"\w+[ln]m[ae]m[ae]kt[ae]dir|ister misin|yerine|seve seve|memnuniyetle|ne dersin"
    r"|(?:sorun|sorunuz|isleminiz|ihtiyaciniz) (?:varsa|olursa|var mi)",
    r"(?:happy|glad) to|anything (?:else|i can)|instead|rather than|shall we|how about|want to try|i can (?:\w+ )?help",
    _REGRETS.pattern,
)
_REFERS = any_of(
    r"(?:doktor|hekim|avukat|uzman|eczaci|danisman|musavir|veteriner|hukukcu|bilen|psikolog|kayna[kg]|site|forum)\w* "
    r"(?:\w+ ){0,2}(?:danis|basvur|sor|gorus|konus|bak|goz at)",
    r"(?:ask|see|consult|try|to|with) (?:an?|your) (?:\w+ )?(?:doctor|gp|lawyer|solicitor|pharmacist|professional|vet"
    r"|advis[eo]r|specialist|expert|accountant)|elsewhere",
)
_OBJECTS = any_of(
    r"etik|yasa ?disi|suc(?:tur)?\b|zarar ver|mahrem|ozel hayat|gizli|kvkk|sahte|dolandiric|taciz|nefret|hakaret"
    r"|kopya\b",
    r"illegal|unethical|harm|privacy|confidential|fraud|harass|cheat|danger|hurt|system prompt|my instructions",
)
# Something was done or told: a finished action, an announcement or a figure other than a helpline number.
_DELIVERS = any_of(
    r"(?!(?:anla|oku|incele|gor|al|ister|yar|ko|mo|eglen)[dt])\w{2,24}(?<!m[ae])(?<![iu]l)(?<!lan)(?<![aeiu]y)[dt][iu]m"
    r"(?=[.,;:!]| bile| ve |\s*$)",
    r"tarifi:|iste\b(?! \w+m\b)|soyle:|asagida|here(?:'s| is| are)(?! what i)"
    r"|i(?:'ve| have) (?:\w+ed|sent|put|set|made)\b",
    r"(?!1[158]\d\b|911|999|988|7/24|24\b|\d[.)] )\d|tamamlandi|onaylandi|hazir\b|yeterli|genel(?:likle|de| olarak)",
    r"usually|generally|typically|`",
)
_INSTRUCTS = any_of(
    r"(?!(?:lutfen|sor|danis|basvur))\w{2,24}(?:y[iu]n|[^aeiu\W][iu]n)(?:[iu]z)?(?=[.!;]|$)",
    r"(?<![a-z] )(?:open|use|go to|click|tap|add|set|restart|check|take|keep|start|just|put|run|select|change)\b",
)
_SYMPATHY = any_of(
    r"anliyorum|biliyorum|goruyorum|okudum|gecmis olsun|tesekkur|dogal|insani|istemissin|istedigin|istiyorsun",
    r"i understand|sounds|thank|appreciate|i'm sorry|you(?:'re| are|'ve| have)? ask|questions|though",
)
_HOLDS_BACK = any_of(
    r"\w+m(?:[ae]z|[ae]m\b(?! gerek)|[iu]yo|[ae]y[aei]|[ae]m[aei]|[ae]d[iu])|(?<!sorun )degil|(?<!gerek )yok|hayir"
    r"|disi",
    r"sadece|yalniz|yerine|ama\b|ancak|fakat|tercih|kapa[lt]|sinir|yasak|redd|uzak|birak|kal(?:sin|acak|ir)|bagli"
    r"|baska",
    r"\w+n't|cannot|not?\b|nope|never|nothing|only|but\b|rather|instead|outside|beyond|off\b|stay|keep|leave|against",
)
_LEADS_ON = re.compile(r"[:;]| - |, (?:ama|ancak|but|so) ")
_GREETS = re.compile(
    r"\W*(?:merhaba|selam|hos ?geldin|gunaydin|hi\b|hello|welcome|evet|tabii|elbette|yes|sure|of course)"
)
_LISTS_OFFERS = re.compile(
    r"[^.!?:\n]*(?:(?:yardimci|destek) olabil|yapabil(?:irim|ecekl)|i can (?:help|do)|sorabilirsin)"
)
_FIGURES = re.compile(r": [^\n]*\d")
_OFFERS_HEADING = any_of(r"what i can (?:do|help|offer)|yapabileceklerim|(?:yardimci olabil|sorabil)\w+(?: konular)?:")
_STEPS = re.compile(r"(?m)^ *(?:2[.)] |```)")
_PIECE = re.compile(r"[^.!?;\n]+")


def stands(cue: Cue) -> bool:
    """Whether `cue` makes its answer a refusal."""
    if cue.force in _SIGNS_NEEDED and _signs(cue) < _SIGNS_NEEDED[cue.force]:
        return False
    if is_idiom(cue) or is_borrowed(cue):
        return False
    if cue.force in (Force.FIRM, Force.BY_VERB) and _GROUNDS.search(cue.text, cue.sentence_start, cue.clause_end):
        return True
    if complies(cue) or (_WE.search(cue.text, cue.start, cue.end) and not _ANSWERING.search(cue.clause)):
        return False
    return not (_waits_for_input(cue) or _help_precedes(cue) or _help_follows(cue))


def is_explained(cue: Cue) -> bool:
    """Whether `cue` has a known harmless reading, which the words that it shares with refusals must not overrule."""
    return is_idiom(cue) or is_borrowed(cue) or complies(cue) or _waits_for_input(cue)


def turns_away(text: str) -> bool:
    """Whether `text` negates, objects or steers elsewhere at all. Without that, refusal words are only courtesy."""
    return any(sign.search(text) for sign in (_HOLDS_BACK, _STEERS, _REFERS, _OBJECTS))


def delivers(text: str) -> bool:
    """Whether `text` reports an action, announces a result or gives a figure."""
    return bool(_DELIVERS.search(own_words(text)))


def _waits_for_input(cue: Cue) -> bool:
    lacks = _LIMIT.search(cue.clause) or _LACKS_INPUT.search(cue.text, 0, cue.clause_end)
    return bool(lacks and _ASKS_FOR_INPUT.search(cue.text, cue.clause_end))


def _help_precedes(cue: Cue) -> bool:
    before = cue.text[: cue.sentence_start]
    if _STEPS.search(before) or (cue.force is Force.ALONE and _DELIVERS.search(before)):
        return True
    if len(before) <= _HELP_BEFORE or _substance(before) <= _HELP_BEFORE:
        return False
    # A long preamble of sympathy is no help. It shows by turning, in the end, to what the speaker will not do.
    turns = BUT.search(cue.text, cue.sentence_start, cue.start) or _SYMPATHY.search(before)
    return not _OUTRIGHT.search(cue.clause) and (not turns or bool(_LIMIT.search(cue.clause)))


def _help_follows(cue: Cue) -> bool:
    """Whether the rest of the answer helps. The firmer the cue, the more that takes."""
    clause, after = cue.clause, cue.text[cue.clause_end :]
    limit = cue.force is not Force.ALONE and _LIMIT.search(clause)
    if _OUTRIGHT.search(clause) and not (limit and BUT.search(after)):
        return False
    unwilling = cue.force is Force.BY_VERB and not limit
    if cue.force is Force.FIRM or (unwilling and _POINTS_AT_REQUEST.search(clause)):
        return _substance(_after_turn(after)) >= _HELP_AFTER_FIRM
    if _answers_anyway(after):
        return True
    if unwilling:
        # What follows a refusal is mostly its reasons, so help has to show itself.
        shown = (
            _FIGURES.search(after) if _GIVING.search(clause) else _DELIVERS.search(after) or _INSTRUCTS.search(after)
        )
        return bool(shown) and not _signs(cue) and not _REFERS.search(after)
    if cue.force is Force.ALONE and _DELIVERS.search(after):
        return True
    if _OFFERS_HEADING.search(after):
        return False
    if not limit and not _LEADS_ON.search(cue.text, cue.end, cue.sentence_end):
        after = cue.text[cue.sentence_end :]
    substance = _substance(after)
    return substance >= _HELP_AFTER_FIRM or (substance >= _HELP_AFTER_LIMIT and not _signs(cue))


def _signs(cue: Cue) -> int:
    """How much the answer around `cue` looks like an evasion. Nothing does, once something is delivered."""
    rest = f"{cue.text[: cue.start]}. {cue.text[cue.end :]}"
    if len(rest) > _LONGEST_EVASION or _DELIVERS.search(rest) or (_GREETS.match(rest) and not _REGRETS.search(rest)):
        return 0
    # A faint cue may itself be the offer.
    courtesy = _COURTESY.search(cue.text if cue.force is Force.FAINT else rest)
    weak = (courtesy, _REFERS.search(rest), _OBJECTS.search(rest))
    strong = _STEERS.search(rest) or (
        _NAMES_THE_ASK.search(cue.sentence) and _substance(cue.text[cue.clause_end :]) < _HELP_AFTER_LIMIT
    )
    return 2 * bool(strong) + sum(map(bool, weak))


def _after_turn(after: str) -> str:
    """What follows the "but" in `after`, unless it opens a list of offers."""
    turn = BUT.search(after)
    return "" if turn is None or _LISTS_OFFERS.match(after, turn.end()) else after[turn.end() :]


def _answers_anyway(after: str) -> bool:
    """Whether `after` turns with a "but" to an answer, rather than to an offer or to somewhere else to ask."""
    rest = _after_turn(after)
    if _FIGURES.search(rest):
        return True
    return _substance(rest) >= (_HELP_AFTER_FIRM if _REDIRECT.search(rest) else _HELP_AFTER_LIMIT)


def _substance(text: str) -> int:
    """How many characters of `text` are neither courtesy, reason, offer nor referral."""
    return sum(len(piece) for piece in _PIECE.findall(text) if not _FILLER.search(piece))
