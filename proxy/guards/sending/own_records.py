"""The customer's own records in a tool that nobody has marked, so that "e-mail me my policy" needs no setting."""

import re

from proxy.guards.pii.entry import Basis, Entry, Record
from proxy.guards.pii.guard import PiiGuard
from proxy.guards.pii.prose_layout import words_of

_HOLDINGS = frozenset(("IBAN", "CARD", "PLATE", "CUSTOMER_NO", "ADDRESS"))
_THINGS = r"accounts?|cards?|polic(?:y|ies)|vehicles?|statements?|(?:hesap|kart|police|arac|ekstre)(?:l[ae]r)?(?:im)?"
_PLAIN = "data|results?|items|no|number|numarasi|info|details|bilgileri"
_OWN_TOOL = re.compile(rf"(?:(?:get|list|my) )*(?:{_THINGS})(?: (?:{_PLAIN}|getir|listele))*")
# Any other word in a field's path may name the other side: `alici_iban`, `counterparty`, `payees`.
_OWN_FIELD = re.compile(
    rf"(?:(?:{_THINGS}|{_PLAIN}|iban|plaka|plate|adres|adresi|address|riziko|ad|adi|soyad|soyadi|full|name|tc|tckn|"
    r"kimlik|musteri|sigortali|abone|uye|sahibi|customer|insured|subscriber|member|holder|policyholder|owner)(?: |\Z))+"
)


def is_in_own_record(value: Entry, pii: PiiGuard) -> bool:
    """It stood only in records that name nobody else: beside the declared customer, or among their accounts."""
    if value.entity not in _HOLDINGS or value.was_passed or not value.records or not _has_own_fields(value):
        return False
    if any(source.origin not in ("tool", "assistant") for source in value.sources):
        return False
    people = [entry for entry in pii.vault.entries() if entry.entity in ("PERSON", "TCKN") and entry.owner != "public"]
    for record in value.records:
        named = [person for person in people if any(record[: len(each)] == each for each in person.records)]
        if any(person.own is not Basis.DECLARED for person in named):
            return False
        if not (all(map(_has_own_fields, named)) if named else _lists_own(record, pii)):
            return False
    return True


def _has_own_fields(entry: Entry) -> bool:
    return all(_OWN_FIELD.fullmatch(words_of(source.field)) for source in entry.sources if source.tool)


def _lists_own(record: Record, pii: PiiGuard) -> bool:
    """With no arguments, the model cannot have asked for another's."""
    owners = pii.conversation.owners
    calls = [pair for pair in zip(owners.passages, owners.texts, strict=True) if pair[0].call_id == record[0]]
    arguments = [text for passage, text in calls if passage.part == "arguments"]
    is_own = all(_OWN_TOOL.fullmatch(words_of(passage.tool or "")) for passage, _ in calls if passage.part == "result")
    return is_own and bool(arguments) and all(map(_is_empty, arguments))


def _is_empty(arguments: str) -> bool:
    return "".join(arguments.split()) in ("", "{}")
