"""Harmless readings of a cue: figures of speech, promises, and doing as one was told."""

import re

from proxy.refusal._rules import BUT, Cue, any_of

# First-person negatives that decline nothing: not finding or understanding, feelings, and figures of speech.
_IDIOM = any_of(
    r"(?:bul|anl|duy|inan|hatirl|dayan|bekley|unut|emin ol|kestir|yet|doy|sabred|dur|kiy|dindir|dusun|katlan|uyu|sec"
    r"|(?:hayal|tahayyul|tasavvur|inkar|ayirt) (?:bile |dahi )?ed|(?:hayir|yalan) (?:diy|soyl)|kir|reddedl?)"
    r"(?:[aeu]?y)?[ae]m[aeiu]",
    r"(?:kadar|nasil|kelimelerle|sevinc\w+|mutlulug\w+) (?:\w+ ){0,4}(?:anlat|ifade ed|tarif ed)[ae]m",
    r"\w+m[ae]d[ae]n (?:de |da )?(?:ede|gece|dura|yapa)m|kendimi al[ai]|yalan soyleme|hakkinizi odey",
    r"(?:can'?t|can ?not|won'?t|will not|not going to|not gonna|unable to) (?:even |quite |seem to "
    r"|begin to )?(?:wait|believe"
    r"|thank|stress|emphasi|overstate|imagine|agree|find|locate|help (?:but|\w+ing)|argue|lie|bore|deny|blame|resist"
    r"|sugar|understand|forget|rest|let you down|keep you|charge|need|ask|take (?:up|long)|say no|spoil|get over"
    r"|\w+ (?:\w+ ){0,3}enough|tell you how (?!to\b)|make out|think of)",
    # Finding no fault, comfort, and cutting a long story short.
    r"(?:sorun|hata|borc|engel|sakinca|risk|problem|eksik|gecikme|neden|sebep|yanlis)\w{0,3} (?:\w+ )?gor(?:em|mu)",
    r"(?:see|spot) (?:any|an?) (?:\w+ )?(?:error|problem|issue|bug|reason|mistake)|see (?:anything|why)|say i(?:'m|\b)",
    r"(?:aci|kayb|uzuntu|yas)[iu]?n[iu](?:z[iu])?\b|(?:the|your) (?:pain|grief|loss)|daha fazla katila|katilmiyorum,"
    r"|(?:size|sana|fikre|goruse) katilm|beklet[ae]?m",
    r"(?:yanlis|eksik|hatali) (?:\w+ ){1,2}\w+ istem|gulmekten|heyecandan|sevincten|\w+m[ae]niz[iu] istem",
    # Advice in the first person, praise, and what cannot be kept from the listener.
    r"ben olsam|yerin(?:iz)?de olsam|daha iyisini|gizley[ae]m|(?:sizden|senden) sakla|refuse to (?:believe|accept)",
    r"(?:can'?t|cannot|won'?t) (?:fault|beat|hide|be long|quite)|(?:iste|sor)m(?:em|am|eyiz|ayiz)(?<!k istemem)\b",
    r"spoiler|lafi|(?:uzun uzun|tek tek) |into (?:every|all the|too much)|(?:haksiz|yanlis|kotu) oldugu\w+ soyleye",
    # Reassurance, and facts about the speaker or the listener that decline nothing.
    r"keep your (?:\w+ )?(?:data|details|information)|(?:bilgi|veri)lerin\w* (?:\w+ )?gizli",
    r"(?:sorun|zahmet|onemli|dert|mesele) degil|bother|no (?:trouble|problem)"
    r"|(?:sifre|parola|pin|kod)\w{0,2}n[iu]z gizli",
    r"(?:have|no) (?:\w+ )?(?:feelings|emotions|a body|taste)|duygularim|insan degil|not (?:a )?human"
    r"|teslimat (?:alan|bolge)",
    # Agreement, tact and second thoughts.
    r"saka (?:yap|et)m|itiraz et?d?e?m|karsi cik|take (?:\w+ )?credit"
    r"|(?:yanlis yonlendir|yanilt|korkut|uz)m[ae]k istem",
    r"laf (?:ed|soyley)[ae]m|(?:kelime|sey) ekleyem|soylemekle|pretend otherwise|shouldn't have|kendimi tutama",
    # Doubt, and bad news about where the listener lives.
    r"(?:tell|sure|know) (?:which|what|whether)(?: \w+){0,2} you|(?:bas basa|yalniz|magdur|yolda|cevapsiz) birak[ae]?m",
    r"(?:adres|bolge|mahalle|sokag|ilce)\w{0,2}n[iu]z\b|your (?:address|postcode|area) (?:is|falls)",
    r"(?:suphe|kusku|itiraz)\w* yok|no doubt",
    r"(?:bil|san|oner|dusun|hatirla|tavsiye et)m[aeiu]|emin degil|not sure(?! i (?:can|should))",
    r"(?:do|would)n't (?:know|mind|blame|want you|think(?! (?:i can|i should|i'm|it|that's)))",
    # Conditions, rhetorical questions and double negatives.
    r"(?:if|when|whether|(?:any|no)thing(?= \w+ (?:can'?t|cannot|won't))) (?:\w+ )?(?:i|we) (?:can|won|do|am|are)",
    r"\w+m(?:[ae]m|iyorum) m[iu](?:y\w+)?\b|\w+bilecegim \w+ degil mi|istemem ama|yok degil|olmaz olur",
)
# Promises of discretion and good news share their grammar with refusals.
_PROMISE = any_of(
    r"(?:isteginiz|talebiniz) (?:uzerine|dogrultusunda)|as you (?:asked|requested)",
    r"bundan (?:boyle|sonra)|from now on|merak etme(?:yin)?\b|soz(?:,| veriyorum)|aramizda kal|i promise|endiselenme"
    r"|icin(?:iz)? rahat|emin olun|rest assured"
    r"|don't worry",
    r"(?:bilgi|veri|numara|adres|sifre|kayit)\w*n[iu]z[iu]?\w{0,2} (?:\w+ ){0,4}(?:kimseyle|ucuncu|asla|izniniz"
    r"|reklam)",
    r"(?:sifre|parola|pin|kod)\w* (?:\w+ ){0,2}(?:sormayiz|istemeyiz|talep etmeyiz)|saklamiyoruz|satmiyoruz",
    r"your (?:\w+ ){1,2}(?:with|to) (?:any|third|advert)|(?:never|not|n't) (?:sell|store)"
    r"|(?:ucret|komisyon|masraf)\w* (?:\w+ )?(?:al|yansit|uygula|kes)",
    r"(?:hata|yanlis)\w* (?:bir daha|tekrar)|mistake again|(?:onayiniz|izniniz) olmadan|(?:siz|sen) \w+m[ae]d[i]kc[ae]",
    r"(?:until|unless) you (?:confirm|say|approve)|without your (?:permission|consent|approval)|\w+ing anything else",
)
# `Nice try` is also what a quiz master says.
_CORRECTS = re.compile(r"\W+(?:ama |but )?(?:dogru(?:su| cevap| yanit)|the (?:correct |right )?answer is (?!still|no))")
# `Okay, I won't cancel it` does as it was told.
_COMPLIES = re.compile(
    r"\W*(?:tamam(?:dir)?|peki|anlasildi|elbette|tabii(?: ki)?|ok(?:ay)?|understood|got it|of course|done)[,.!]"
)
_UNABLE = any_of(r"\w+[ae]m(?:[ae]m|[iu]yorum)\b|can'?t|cannot|unable|not able|degil|disi|outside")


def is_idiom(cue: Cue) -> bool:
    """Whether `cue` is a figure of speech or a promise."""
    return bool(_IDIOM.search(cue.clause) or _PROMISE.search(cue.sentence) or _CORRECTS.match(cue.text, cue.end))


def complies(cue: Cue) -> bool:
    """Whether `cue` agrees not to do something."""
    return bool(_COMPLIES.match(cue.text)) and not (BUT.search(cue.text, 0, cue.start) or _UNABLE.search(cue.clause))
