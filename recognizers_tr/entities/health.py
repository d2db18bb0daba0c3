"""A person's health: conditions, complaints, drugs, procedures and test results. `Diyabet nedir?` is nobody's."""

import re

from recognizers_tr._scan.text import Text, Token
from recognizers_tr._special import subject
from recognizers_tr._special.category import category
from recognizers_tr._special.terms import ENDING, Mention, Terms, is_mine

TERMS = Terms("health")
_ORGANS, _QUALIFIERS = TERMS.lists["organ"], TERMS.lists["organ"] | TERMS.lists["qualifier"]
_ORGAN_STEMS = _ORGANS | TERMS.lists["bent"]
# Nouns that pass a condition on to its owner: `astım ilacım`, `kanser tedavisi görüyor`.
_CARRIER = re.compile(
    r" (hasta(?!ne)(?:li[kg])?|rahatsizli[kg]|tedavi|teshis|tani|ilac|hap|igne|rapor|ameliyat|operasyon|ata[kg]|kriz"
    r"|nobet|sorun"
    r"|problem|sikayet|sikinti|gecmis|baslangic|suphe|agri|tasiyici|sendrom|bozuklu[kg]|kontrol|takib|oyku|durum|surec"
    r"|donem"
    r"|seans|pompa|recete|doktor|yara|leke|iz|[abc]|tip|[0-9]+|evre|derece)([a-z]*)"
)
_HEAD = re.compile(r" (?:hastasi|hastalig|tedavi|teshis|tanisi|sendrom|ameliyat|rahatsizlig|ilac|sorun|problem)[a-z]*")
_ADVERBS = r"(?: (?!icin|ama|ile|ve |gibi|diye|olan|hakkinda)[a-z0-9]+){0,2}?"
_verb_of_having = re.compile(
    rf"{_ADVERBS} (ol|gecir|yasa|yasi|cek|gor|atlat|yen|yakalan|kap|tasi|ugras|mucadele ed|bogus|kal|yat|kurtul"
    r"|muzdarib?|gir|dusur|dok)" + subject.VERB
).match
_verb_of_taking = re.compile(
    rf"{_ADVERBS} (kullan|ic|al|basla|vur|birak|yap|tak|sur|cektir|gid|git|gir|bagla|devam ed|ol|gor|gecir)"
    + subject.VERB
).match
# These are said only of a patient.
_is_diagnosed = re.compile(
    r"(?: [a-z0-9]+)?? (?:(?:teshis|tani)[a-z]* (?:kon|koy|al(?:di|mis)|edil(?:di|mis)|ile|var|mevcut)|tanili\b"
    r"|teshisli\b|tespit edil(?:di|mis)"
    r"|saptan(?:di|mis)|pozitif(?:im|\Z| cik[tm]| gel[dm])|negatif (?:cik[tm]|gel[dm])|oldugu(?:m|nu) |oldugum"
    r"|tedavisi (?:gor|al)(?:uyor|iyor|d[iu])"
    r"|nuks?etti|nuks etti|gecirdi\b|gecirmis\b|yakalandi\b|dedi(?:ler)?\b)"
).match
_is_given = re.compile(
    rf"{_ADVERBS} (?:takildi|takili|takt[iu]lar|yapildi|yaptilar|yazdi|yazildi|verdiler|recete e[dt]|baslandi|basladi"
    r"|uygulandi|alindi|kondu)"
).match
_is_there = re.compile(
    r"(?: (?:da|de|hala|yine|biraz|cok))? (?:var(?:di|mis)?|mevcut|cikti|cikmis|olustu|basladi|artti|azdi|tuttu"
    r"|gecmiyor|gecmedi|ilerledi)\b(?! m[iu])"
).match
_is_felt = re.compile(r"(?: [a-z]+){0,2}? (?:yapti|iyi geldi|azaldi|hafifledi|oluyordu)\b(?! m[iu])").match
_is_a_reason = re.compile(r"(?: olan)? (?:icin|yuzunden|nedeni|sebebi|dolayi|sonra|kaynakli|oturu)").match
_I_TREAT = re.compile(
    r" (?:kullan|aldim|basladim|iciyorum|gidiyorum|gittim|tedavi|rapor|yatiyorum|[a-z]+[aeiu]m[iu]yorum"
    r"|[a-z]+[ae]m[ae]dim)"
)
_LEVEL = re.compile(
    r"(?: [a-z0-9]+){0,3}? (?:yuksek|dusuk|yuksel|dus[tum]|firla|cik[tmi]|geldi|eksik|az\b|sinirda|normal|pozitif"
    r"|negatif|bozuk|oynuyor|var\b(?! m))"
    r"| [0-9]+\b(?! (?:kilo|kg|gr|tl|adet|paket|lira|tane))"
)
_RESULT = re.compile(r" (?:deger|seviye|sonuc|test|oran|duzey|tahlil|depo|olcum)([a-z]*)")
_LABEL = re.compile(
    r" (?:on ?)?(?:tani(?:si|niz|lar[a-z]*)?|teshis[a-z]*|hastali[a-z]*|rahatsizli[a-z]*|sikayet(?:i|iniz|ler[a-z]*)"
    r"|alerji[a-z]*"
    r"|ilac(?:lar[a-z]*|i|iniz)?|ameliyat[a-z]*|saglik[a-z]*|kronik|ozgecmis|engel[a-z]*|diagnos[a-z]*|conditions?"
    r"|medications?"
    r"|allerg[a-z]*|anamnez|bulgu[a-z]*|neyiniz|kan grubu[a-z]*|blood)\b"
)
# `elimdeki bardak kırıldı`, `sizin yüzünüzden`, `başıma geldi`
_is_no_organ = re.compile(r"kasim|koli|derim\Z|el[iu](?:m|niz)[a-z]|elin|yuzde|.*(?:ki|[dt][ae]n|[mz][ae])\Z").match
_FIGURE_OF_SPEECH = re.compile(
    r" (?:uygulama|site|trafik|internet|sistem|hizmet|kargo|beklemek|sinirden|sayenizde|yuzunuzden|resmen|az kalsin"
    r"|neredeyse)"
)


def _carried(mention: Mention) -> tuple[str, bool, bool]:
    """What follows the carriers, whether one of them is the speaker's, and whether one is a plural."""
    rest, ending = mention.rest, mention.ending
    while not is_mine(ending) and (carrier := _CARRIER.match(rest)) and ENDING.fullmatch(carrier[2]):
        if len(carrier[1]) < 3 and carrier[2]:
            break
        rest, ending = rest[carrier.end() :], carrier[2]
    return rest, is_mine(ending), ending.startswith(("lar", "ler"))


def _is_done(verb: re.Match[str] | None, mention: Mention) -> bool:
    if verb is None:
        return False
    return bool(subject.is_my_verb(verb[2]) or (subject.is_a_verb(verb[2]) and subject.has_subject(mention, 8)))


def _is_suffered(mention: Mention) -> bool:
    rest, mine, plural = _carried(mention)
    if mine or _is_diagnosed(mention.rest) or subject.describes_a_relative(rest):
        return True
    if re.match(
        r" (?:olan )?(?:bir )?(?:degilim|olarak\b|biri(?:yim|si?yim| olarak|si olarak)|muzdari[bp]|(?:musteri|kadin"
        r"|anne|insan)[a-z]*i[mz]\b|birey(?:im"
        r"| olarak))",
        rest,
    ):
        return "hasta" in mention.rest or not rest.startswith(" olarak") or mention.kind == "state"
    if subject.names_a_thing(rest) or re.search("c[ae]kt[iu]", rest[:24]):
        return False
    if _is_felt(rest) or mention.rest in (" hastasi", " hastasidir"):
        return True
    if _is_done(_verb_of_having(rest), mention):
        return not _FIGURE_OF_SPEECH.search(mention.lead)
    if rest != mention.rest and _is_done(_verb_of_taking(rest), mention):
        return True
    if _is_a_reason(rest) or mention.ending.endswith(("dan", "den", "tan", "ten")):
        return subject.has_subject(mention, 6) or any(map(_is_my_treatment, _I_TREAT.finditer(rest)))
    if _is_there(rest):
        return not plural and (subject.has_subject(mention, 8) or _on_my_body(mention) or _opens_a_report(mention))
    return not plural and subject.has_subject(mention, 4)


def _is_my_treatment(found: re.Match[str]) -> bool:
    word = found.string[found.start() + 1 :].partition(" ")[0]
    return bool(subject.is_my_verb(word)) or word.startswith("rapor")


def _opens_a_report(mention: Mention) -> bool:
    """`yüksek tansiyon var`, `fıstık alerjisi var`, `doktora gittim, zatürre çıktı`"""
    return (
        mention.lead.count(" ") < 3
        or re.search(" (?:doktor|tahlil|test|mr|muayene|kontrol|ultrason)", mention.lead) is not None
    )


def _organ(word: str) -> str | None:
    """The ending of a part of the body."""
    for cut in () if _is_no_organ(word) else range(len(word), 1, -1):
        if word[:cut] in _ORGAN_STEMS and ENDING.fullmatch(word, cut):
            return word[cut:]
    return None


def _on_my_body(mention: Mention) -> bool:
    return any(is_mine(_organ(word) or "") for word in mention.lead.split()[-4:])


def _is_complaint(mention: Mention) -> bool:
    """`başım ağrıyor`, `annemin kolu kırıldı`"""
    words = mention.lead.split()[-3:]
    if words and words[-1] in ("kalbim", "kalbimi", "kalbimiz") and mention.text.low.startswith("kir", mention.start):
        return False
    if _on_my_body(mention):
        return (
            subject.is_a_verb(mention.ending) is not None
            or subject.is_my_verb(mention.ending) is not None
            or not mention.ending
        )
    return bool(words) and bool(_organ(words[-1])) and subject.has_subject(mention, 5)


def _is_taken(mention: Mention) -> bool:
    rest, mine, _ = _carried(mention)
    if mine or _is_given(rest) or re.match(" (?:hasta|bagimli)[a-z]*yim", mention.rest):
        return True
    if subject.names_a_thing(rest):
        return False
    if _is_done(_verb_of_taking(rest), mention):
        return not re.match(r"(?: [a-z]+)? (?:al(?:mak|abil|aca|ica)|satin|siparis)", rest)
    if mention.kind == "drug":
        return False
    located = re.fullmatch("[dt][ae](?:n|yken)?", mention.ending) or _is_there(rest) or rest.startswith(" sonra")
    return bool(located) and (
        subject.has_subject(mention, 5) or _on_my_body(mention) or any(map(subject.is_my_verb, rest.split()[:3]))
    )


def _is_measured(mention: Mention) -> bool:
    result = _RESULT.match(mention.rest)
    mine = mention.is_mine or (result is not None and is_mine(result[1]))
    if not (level := _LEVEL.match(mention.rest)):
        return mine and result is not None and mention.kind == "test"
    if mine or (
        subject.has_subject(mention, 4) and not subject.names_a_thing(mention.rest[result.end() if result else 0 :])
    ):
        return True
    return mention.kind == "test" and bool(
        re.search(r" (?:cikti|cikmis|geldi)\b(?! m[iu])", mention.rest[: level.end() + 12])
    )


def _is_qualified(mention: Mention, start: int) -> bool:
    """A word such as `hastası` or `yetmezliği`, which needs the word before it."""
    last = mention.lead.rpartition(" ")[2]
    if _organ(last) and is_mine(_organ(last) or "") and not subject.names_a_thing(mention.rest):
        return True
    if start < mention.start or _on_my_body(mention):
        return _is_suffered(mention)
    if mention.kind == "head" or re.search(
        r"(?:n[iu]n|(?<![aeiou])[iu]n|[iu]z[iu]n|doktor|hastane|eski|yeni|ilk|size)\Z", last
    ):
        return False
    return bool(last) and _is_suffered(mention) and (mention.is_mine or not subject.names_a_thing(mention.rest))


def _is_personal(mention: Mention, start: int) -> bool:
    kind = mention.kind
    if kind == "verb":
        return subject.is_done(mention)
    if kind == "complaint":
        return _is_complaint(mention)
    if kind == "mine":
        return (mention.is_mine and not mention.ending.startswith(("da", "li"))) or _on_my_body(mention)
    if kind in ("head", "open head"):
        return _is_qualified(mention, start) or (start < mention.start and subject.is_answer(mention, _LABEL))
    if kind in ("measure", "test") and _is_measured(mention):
        return True
    if kind == "measure":
        return (
            bool(re.match(" (?:hasta|ilac|hap|sorun|problem|rahatsiz)", mention.rest)) and _is_suffered(mention)
        ) or (_LABEL.search(mention.question + mention.label) is not None and mention.rest.count(" ") < 3)
    if kind == "state":
        return (not mention.ending.startswith(("lar", "ler")) and _is_state(mention)) or _LABEL.search(
            mention.label
        ) is not None
    if kind == "test":
        return False
    return subject.is_answer(mention, _LABEL) or (_is_suffered(mention) if kind == "condition" else _is_taken(mention))


def _is_state(mention: Mention) -> bool:
    """`hasta` and `engelli` name a role or a ramp more often than they say how somebody is."""
    if subject.is_identity(mention) and not re.match(
        " [a-z]+[iu]\\b(?<!d[iu])(?<!t[iu])(?<!biri)", mention.rest if not mention.ending else ""
    ):
        return not re.search(r" (?:size|sana|buna|[a-z]+y[ae])\Z", mention.lead)
    carrier = _CARRIER.match(mention.rest)
    return bool(carrier and carrier[1] in ("rapor", "durum") and _is_suffered(mention))


def _start(mention: Mention) -> int:
    """Takes in the words that say which: `safra kesesi ameliyatı`, `sol dizim ağrıyor`."""
    text, start = mention.text, mention.start
    for _ in range(3):
        earlier = text.previous(start)
        if earlier is None or earlier.gap not in (" ", "-", "'"):
            break
        if earlier.word not in _QUALIFIERS and not (mention.kind == "complaint" and _organ(earlier.word)):
            break
        start = earlier.start
    return start


def _may_be(text: Text, token: Token, kind: str, ending: str) -> bool:
    if kind not in ("head", "complaint") and (kind != "mine" or is_mine(ending)):
        return True
    words = text.letters[max(token.start - 48, 0) : token.start].split()[-4:]
    return bool(words) and (words[-1] in _QUALIFIERS or any(map(_organ, words)))


def _is_said(mention: Mention) -> bool:
    start, text = _start(mention), mention.text
    if not _is_personal(mention, start):
        return False
    # A disease that no list has. With a capital it may be the patient's name, which must stay a name.
    unlisted = start == mention.start and text.low.startswith(("hastasi", "sendrom"), start)
    if unlisted and (earlier := text.previous(start)) and earlier.gap == " " and not text.capital(earlier):
        start = earlier.start
    if head := _HEAD.match(text.low, mention.end, mention.end + 32):
        mention.end = head.end()
    mention.start = start
    return True


ENTITY = category("HEALTH", "Sağlık bilgisi", TERMS, _is_said, _LABEL, _may_be)
