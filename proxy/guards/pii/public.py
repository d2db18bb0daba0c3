"""What the words around a value show about whose it is. All text here is folded, and doubt means somebody's."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from proxy.guards.pii import cue_words as words
from recognizers_tr import canonical
from recognizers_tr._scan.folding import fold

OPEN_ENTITIES = ("PERSON", "PHONE", "EMAIL", "ADDRESS", "IBAN")
"""No other is ever inferred to be public."""
_IDENTIFIERS = ("TCKN", "PASSPORT", "ID_SERIAL", "CARD")

_OBLIQUE = re.compile(r"(?:[iu]?m[iu]z|s[iu] ?n)? ?(?:y?[ae]|[dt][ae]n?)\b")
"""In `şubeye bildirdiği adres`, the address is not the branch's."""
_NUMBERED = re.compile(r"(?:numarali|nolu|no lu|adresindeki)(?: [a-z]+){1,3}")
_SAMPLE_NUMBER = {
    "PHONE": re.compile(r"5(?:55|00)(\d)\1{6}"),
    "IBAN": re.compile(r"(?:tr)?(?:0{24}|123456789012345678901234)"),
    # These fail their checksums, so they are nobody's.
    "TCKN": re.compile(r"12345678901|(\d)\1{10}"),
    "CARD": re.compile("1234567890123456|1234123412341234"),
}


class Party(Enum):
    """Whom a record describes, other than a private person. The number and the mailbox of each are public."""

    PREMISES = auto()
    """So is its address."""
    FIRM = auto()
    """So is its address, unless the record is about a customer's affairs."""
    STAFF = auto()
    PAYEE = auto()
    """A company that the record says how to pay. So is its IBAN."""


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
    beside: str
    """Its sentence, or the keys above and beside it."""
    party: Party | None
    """The one whose contacts it is listed among."""
    is_system: bool
    has_person: bool
    """Its record names somebody who is not public."""
    is_personal: bool
    """Its record has something that only a private matter has, such as a birth date, or an order's key."""
    opens_title: bool
    """A word with a capital follows it."""
    runs_on: bool
    """A word in lower case follows it."""
    job: str = ""
    """What its record calls the person apart from their name: a `title` field, or brackets after the name."""


def identifies(entity: str, value: str) -> bool:
    """Such a value is never public by inference, and makes its record a person's."""
    if entity == "PHONE":
        number = canonical(entity, value)
        return number.startswith("5") or len(number) > 10  # Of a foreign number, nobody can tell.
    return entity in _IDENTIFIERS


def is_public_anywhere(entity: str, value: str) -> bool:
    """Only an organisation can have such a number."""
    return entity == "PHONE" and canonical(entity, value).startswith(("800", "850", "444"))


def is_sample(entity: str, value: str) -> bool:
    """It only shows a format: `0555 555 55 55`, `ad.soyad@example.com`."""
    pattern = words.SAMPLE_MAILBOX if entity == "EMAIL" else _SAMPLE_NUMBER.get(entity)
    return pattern is not None and pattern.fullmatch(canonical(entity, value)) is not None


def is_public(entity: str, value: str, near: Surroundings) -> bool:
    if entity == "PERSON":
        return _is_public_name(value, near)
    if entity == "IBAN":
        if near.party is Party.PAYEE:
            return True
        return not (near.has_person or is_labelled_personal(near.label)) and _has_cue(words.PAYABLE, near)
    if words.VISIT.match(near.after) or words.PRIVATE_PLACE.fullmatch(near.after):
        return False
    if entity != "EMAIL" and is_labelled_organisation(near):
        return True
    if is_labelled_personal(near.label) and near.party is not Party.STAFF:
        return False
    if entity == "EMAIL":
        return _is_public_mailbox(canonical(entity, value), near)
    return _is_public_number(value, near) if entity == "PHONE" else _is_public_address(value, near)


def _is_public_name(name: str, near: Surroundings) -> bool:
    first, *rest = fold(name).split() or [""]
    if near.is_system and not near.label and words.PERSONA_BEFORE.search(first):
        return True  # `Adın Deniz` may be found as one name.
    if near.is_system and not rest and words.INTRODUCTION.search(near.label) and words.BOT.search(near.around):
        return not words.PERSON.search(near.label)
    if not near.is_system and rest and words.PERSON.fullmatch(first):
        return False  # So may `Müvekkil Ali Kaya`.
    is_company = words.COMPANY_WORD.fullmatch(rest[-1] if rest else first) is not None and not is_subject(near)
    if is_company and words.PAYABLE.search(near.label):  # The IBAN beside it does not make it a payee.
        return True
    if words.PAYEE.fullmatch(near.label) and near.opens_title and words.LEGAL_FORM.fullmatch(near.after):
        return True
    is_titled = has_title(near) or (words.TITLE.search(near.job) is not None and not is_subject(near))
    return has_role(near) or ((is_titled or is_company) and not near.is_personal)


def is_mailbox_of(address: str, name: str) -> bool:
    """`pinar.ekinci@` or `pekinci@`, at an employer's domain."""
    address, parts = canonical("EMAIL", address), re.findall("[a-z]+", fold(name))
    if len(parts) < 2 or words.FREE_MAIL.search(address):
        return False
    local = re.sub("[._-]", "", address.partition("@")[0])
    return local in ("".join(parts), parts[0] + parts[-1], parts[0][0] + parts[-1])


def _is_public_number(number: str, near: Surroundings) -> bool:
    if near.party or is_public_anywhere("PHONE", number):
        return True
    # `Zabıta: …`. Few people have a landline, and a prompt lists its organisation's under any name.
    is_listed = near.is_system and near.label == near.lead and bool(without_contact_words(near.label))
    if is_listed and not (near.has_person or near.is_personal):
        return True
    return _is_organisations(near) or (_invites(near) and "icin" in near.beside.split())


def _is_public_address(address: str, near: Surroundings) -> bool:
    if near.party is Party.PREMISES:
        return True
    if not (near.has_person or near.is_personal):
        if near.party is Party.FIRM and not words.ACCOUNT_MATTER.search(f"{near.around} {near.beside}"):
            return True
        if words.NAMED_PREMISES.match(fold(address)):  # `İade Merkezi, Orhanlı Mah. …` may be found as one address.
            return not is_labelled_personal(near.around)
        if words.NAMED_COMPANY.match(fold(address)) and _invites(near):
            return True
    return _is_organisations(near)


def _is_public_mailbox(address: str, near: Surroundings) -> bool:
    if words.FREE_MAIL.search(address):
        return False
    if near.party:
        return True
    if words.ROLE_MAILBOX.match(address):
        return near.is_system or not near.has_person or is_labelled_organisation(near)
    # `Bagaj: bagaj@…`, or a branch's own. Names are blanked in the surroundings, so no person's mailbox matches.
    local = address.partition("@")[0]
    if local.isalpha() and not near.has_person and is_labelled_organisation(near):
        return True
    if address.endswith(".kep.tr") and local.isalpha() and not (near.has_person or near.is_personal):
        return True  # A person's registered mailbox is `ad.soyad@`.
    if near.has_person or not ((near.is_system and not near.is_personal) or _is_organisations(near) or _invites(near)):
        return False
    known = {word for word in f"{near.around} {near.label}".split() if len(word) > 2}
    rest = re.sub("|".join(sorted(known, key=len, reverse=True)[:200]), "", local) if known else local
    return rest != local and re.fullmatch(rf"(?:{words.MAILBOX}|[._-]){{0,4}}", rest) is not None


def _is_organisations(near: Surroundings) -> bool:
    """By words further off than its label."""
    if near.has_person or near.is_personal:
        return _invites(near) and words.ORGANISATION.search(near.beside) is not None
    if words.BUSINESS_KEY.search(near.beside):
        return True
    return _has_cue(words.ORGANISATION, near) or (near.is_system and _has_cue(words.REFERRAL, near))


def _invites(near: Surroundings) -> bool:
    """`Şikâyetleriniz için …'yi arayabilirsiniz` speaks of a personal matter, and of nobody's."""
    is_somebodys = near.has_person or any(
        cue.search(near.beside) for cue in (words.WRITER, words.PRIVATE_PLACE, words.PERSON)
    )
    return not is_somebodys and words.INVITATION.search(near.beside) is not None


def _has_cue(cue: re.Pattern[str], near: Surroundings) -> bool:
    if cue.search(near.label):
        return True
    if words.PRIVATE_PLACE.search(near.after) or is_labelled_personal(near.around):
        return False
    return bool(cue.search(near.around) or cue.search(near.after))


def party_of(label: str) -> Party | None:
    """Whom a key or a label names by its last word: `Atakum Şubesi`, `satici_telefon`, `Özdemir Teknik`."""
    if words.PRIVATE_PLACE.search(label):
        return None
    label = without_contact_words(label)
    if words.WORKPLACE.search(label) and words.PERSON.search(label):
        return None
    if words.PREMISES_LABEL.search(label):
        return Party.PREMISES
    if words.STAFF_LABEL.search(untitled(label)) or words.TITLE.search(label) or words.STAFF_KEY.fullmatch(label):
        return Party.STAFF
    return Party.FIRM if words.FIRM_LABEL.search(label) and not words.PERSON.search(label) else None


def party_of_tool(tool: str) -> Party | None:
    return party_of(words.TOOL_VERB.sub("", tool))


def without_contact_words(label: str) -> str:
    return words.CONTACT_WORDS.sub("", label)


def may_be_workplace(label: str, beside: str) -> bool:
    """`office_phone` is a professional's if one is named. Otherwise it may be where the customer works."""
    return words.WORKPLACE.search(without_contact_words(label)) is not None and not words.PROFESSION.search(beside)


def has_role(near: Surroundings) -> bool:
    """Labelled as a professional's, a brand's or the bot's. A title alone is less: a patient may have one."""
    if is_subject(near) or words.STAFF_FILE.search(near.beside) or _is_told_of(near):
        return False
    if near.is_system and (words.PERSONA_BEFORE.search(near.label) or words.PERSONA_AFTER.match(near.after)):
        return True
    label = _role(near)
    if words.FORMER.search(" ".join(label.split()[-3:])):
        return False
    if (
        _is_keyed_as_staff(near)
        or words.TEAM.search(label)
        or (words.JOB_TITLE.fullmatch(near.job) and not near.is_personal)
    ):
        return True
    if words.ATTENDS.search(f"{label} , {near.after}"):
        return True
    if words.AUTHOR.search(label):  # Of a book, and not of a review.
        return not near.is_personal
    if words.HANDLER.search(label):  # Of a ticket, and not of a phone line.
        return words.CASE.search(f"{near.around} {near.beside}") is not None
    if has_title(near) and words.DEPARTMENT.search(label) and not words.PERSON.search(near.around):
        return True
    is_company = words.BRAND_WORD.match(near.after) or (near.opens_title and words.COMPANY_WORD.match(near.after))
    return bool(is_company or words.ROLE_LABEL.search(label))


def _is_told_of(near: Surroundings) -> bool:
    """In `Hastane: X taburcu oldu` the key says who speaks, and not who X is."""
    if near.is_system or not near.runs_on or not near.lead or _role(near) != near.lead or has_title(near):
        return False
    if words.FOR_SOMEBODY.match(near.after):
        return True
    goes_with_name = words.NAME_GOES_ON.match(near.after) or party_of(near.after.partition(" ")[0])
    is_first = bool(untitled(near.label))  # The last of a list may be followed by what holds for all.
    return is_first and party_of(near.lead) in (Party.PREMISES, Party.STAFF) and not goes_with_name


def is_staff(near: Surroundings) -> bool:
    """Labelled as one who serves the customer."""
    return (words.STAFF_LABEL.search(_role(near)) is not None or _is_keyed_as_staff(near)) and has_role(near)


def _is_keyed_as_staff(near: Surroundings) -> bool:
    return _role(near) == near.lead and words.STAFF_KEY.fullmatch(near.lead) is not None


def names_payee(line: str, tool: str) -> bool:
    """`Alıcı: X A.Ş.`. A company that only holds the account may be the customer."""
    is_payee = words.PAYEE.match(line) or (words.HOLDER.match(line) and words.HOW_TO_PAY.search(tool))
    return bool(is_payee and words.COMPANY_FORM.fullmatch(line))


def _role(near: Surroundings) -> str:
    return near.lead if untitled(near.label) in ("", "ve") else untitled(near.label)


def lists_premises(heading: str) -> bool:
    return not is_personal(heading) and words.LISTS_PREMISES.search(heading) is not None


def lists_roles(holder: str, key: str, keys: str) -> bool:
    """Whether a bare name `key`, beside these `keys`, is that of what the key above it or the tool is named for."""
    if words.HANDLER.search(holder) or words.STAFF_KEY.fullmatch(holder):
        return True
    is_persons = any(word in key for word in ("soyad", "full", "first", "last", "surname"))
    role = words.LISTS_PEOPLE.search(holder) or (None if is_persons else words.LISTS_THINGS.search(holder))
    if role is None:
        return False
    names = (words.NAME_LABEL.sub("", each).strip() for each in keys.split(" , "))
    return not any(f" {name}".endswith(f" {role[role.lastindex or 0]}") for name in names)


def has_title(near: Surroundings) -> bool:
    return words.TITLE.search(near.label) is not None and not is_subject(near)


def is_subject(near: Surroundings) -> bool:
    """The name is labelled as a customer's, a patient's or the like."""
    label = untitled(near.label)
    if words.PERSON_AFTER.match(near.after):
        return True
    if words.OCCUPATION.search(label) and label.startswith(f"{near.lead} ") and words.PERSON.search(near.lead):
        return True
    if words.ROLE_LABEL.search(label):
        return False
    return bool(words.PERSON.search(" ".join(label.split()[-4:])) or words.PERSON.search(near.lead))


def is_personal(text: str) -> bool:
    return bool(words.PERSON.search(text) or words.PERSONAL_MATTER.search(text))


def untitled(label: str) -> str:
    return words.COURTESY.sub("", label)


def is_labelled_organisation(near: Surroundings) -> bool:
    """By its own words, which count even in a record that names a person."""
    if (after := _NUMBERED.match(near.after)) and words.ORGANISATION.search(after[0]):
        return not words.PRIVATE_PLACE.search(near.label)
    label = " ".join(near.label.split()[-4:])
    cues = [cue for cue in words.ORGANISATION.finditer(label) if not _OBLIQUE.match(label, cue.end())]
    if not cues or words.PERSONAL_MATTER.search(label, cues[-1].end()) or may_be_workplace(label, near.beside):
        return False
    return not is_labelled_personal(near.label)


def names_organisation(text: str, value: str = "") -> bool:
    """And no person. A role mailbox names one by itself."""
    is_named = words.ORGANISATION.search(text) or words.PAYABLE.search(text) or words.ROLE_MAILBOX.match(value)
    return bool(is_named) and not (words.PERSON.search(text) or words.PRIVATE_PLACE.search(text))


def is_labelled_personal(text: str) -> bool:
    """`Hastanın telefonu` is, and `müşteri isterse şubenin telefonu` is not: the later word decides."""
    personal = [found.end() for cue in (words.PERSON, words.PRIVATE_PLACE) for found in cue.finditer(text)]
    if personal and words.WORKPLACE.search(without_contact_words(text)):
        return True
    return bool(personal) and not any(cue.search(text, max(personal)) for cue in (words.ORGANISATION, words.PAYABLE))


def names_a_field(key: str) -> bool:
    """It has a word that keys are made of, so it is no person's name."""
    cues = (words.ROLE_LABEL, words.NAME_LABEL, words.ORGANISATION, words.FIELD)
    return is_personal(key) or any(cue.search(key) for cue in cues)
