"""Where each value stands in a text that the application supplied, and what that says about whose it is."""

from collections.abc import Sequence
from typing import NamedTuple

from proxy import pacing
from proxy.guards.pii import cue_words, public
from proxy.guards.pii.json_layout import JsonLayout, Marks
from proxy.guards.pii.prose_layout import ProseLayout, words_of
from proxy.guards.pii.signed_in import signed_in
from proxy.guards.text.json_escapes import unescaped
from proxy.settings.pii import Owner
from recognizers_tr import Finding

_MOST_STAFF = 16
_LABEL_REACH = 40


class Place(NamedTuple):
    """It is cached across requests, so it holds no value."""

    field: str = "$"
    """As JSONPath, with `*` for whatever could be data."""
    record: tuple[int, ...] = ()
    is_whole: bool = False
    """The value is all of a JSON field."""
    marked: Owner | None = None
    """The owner that the operator gave this field."""
    is_public: bool = False
    is_private: bool = False
    """A name as the subject of a person's record, which is not the doctor or the brand of that name."""
    is_staff: bool = False
    """Named as staff, but beside an identifier. That leaves no doubt if the identifier is the declared customer's."""
    is_signed_in: bool = False
    """The system prompt labels it as the signed-in customer's."""


def places_of(
    source: str, findings: Sequence[Finding], *, tool: str = "", marks: Marks = (), is_system: bool = False
) -> tuple[Place, ...]:
    text = unescaped(source)
    values = [text[finding.start : finding.end] for finding in findings]
    json = JsonLayout(source, text, findings, tool, is_system=is_system)
    layout = json if json.holds_all else ProseLayout(text, findings, tool, is_system=is_system)
    for index, finding in enumerate(findings):
        if public.identifies(finding.entity, values[index]):
            if not (finding.entity == "PHONE" and _is_official_line(text, finding.start)):
                layout.identifiers.add(index)
        elif finding.entity not in ("PERSON", "PHONE", "EMAIL", "ADDRESS", "VKN"):
            layout.matters.add(index)
    own = signed_in(text, findings) if is_system else range(0)
    marked = json.marked(marks)
    places = [
        Place(json.field(i), json.record(i), json.is_whole(i), marked[i], is_signed_in=finding.start in own)
        for i, finding in enumerate(findings)
    ]
    staff: list[str] = []
    # Names go first: one that is not public makes the address beside it somebody's home.
    for index in sorted(range(len(findings)), key=lambda index: findings[index].entity != "PERSON"):
        entity = findings[index].entity
        if entity not in public.OPEN_ENTITIES or public.identifies(entity, values[index]):
            continue
        pacing.pause()
        near = layout.surroundings(index)
        is_closed = places[index].is_signed_in or layout.is_in_persons_record(index, near)
        is_staffs = (
            entity == "EMAIL"
            and not near.has_person
            and any(public.is_mailbox_of(values[index], name) for name in staff)
        )
        if not is_closed and (is_staffs or public.is_public(entity, values[index], near)):
            places[index] = places[index]._replace(is_public=True)
            if entity == "PERSON" and len(staff) < _MOST_STAFF and public.has_role(near):
                staff.append(values[index])
        elif entity == "PERSON" and not public.has_role(near):
            is_subject = public.is_subject(near) or ((is_closed or near.is_personal) and layout.is_subject(index, near))
            places[index] = places[index]._replace(is_private=is_subject)
            layout.people.add(index)
        elif entity == "PERSON" and not (is_system or json.is_under_person(index)) and public.is_staff(near):
            places[index] = places[index]._replace(is_staff=True)
    return tuple(places)


def _is_official_line(text: str, start: int) -> bool:
    label = text[max(0, start - _LABEL_REACH) : start]
    return "hatt" in label.lower() and cue_words.OFFICIAL_LINE.search(words_of(label)) is not None
