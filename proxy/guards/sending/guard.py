"""Stops a tool call that would send personal values to somebody who may not have them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote_plus

from proxy.guards._guard import Guard, GuardSetup, RequestContext, Stop, ToolCall
from proxy.guards.links.urls import is_on
from proxy.guards.pii.entry import Basis, Entry, Record
from proxy.guards.pii.guard import PiiGuard
from proxy.guards.pii.prose_layout import words_of
from proxy.guards.report import BLOCKED, Metric
from proxy.guards.sending.destinations import CallShape, Destination
from proxy.guards.sending.own_records import is_in_own_record
from proxy.settings import Settings
from proxy.settings.pii import ToolSettings

STOPPED = Metric("tool_calls_stopped", "Tool calls that would have sent personal data to a foreign destination")
_UNLISTED = ToolSettings()
_MAIL_HEADER = re.compile(r"\b(?:from|sender|to|b?cc|gonderen|gonderici|kimden|kime)\b")
_SIGNATURE = ("PERSON", "EMAIL")


class SendingGuard(Guard):
    name = "sending"

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context)
        self._stopped: Counter[str] = Counter()

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        return GuardSetup(cls, {STOPPED: ()})

    def on_tool_call(self, call: ToolCall) -> Stop | None:
        may_send = self.context.settings.tools.get(call.name, _UNLISTED).may_send
        label = None if may_send == "any" else next(self._faults(call, sends_none=may_send == "none"), None)
        if label is None:
            return None
        self.context.report.count(STOPPED)
        self._stopped[self._pii.policy.tool_name(call.name)] += 1
        self.context.report.log["calls_stopped"] = self._stopped
        self.detect(label.lower(), "model", BLOCKED)
        return Stop("sending")

    @property
    def _pii(self) -> PiiGuard:
        return self.context.guard(PiiGuard)

    def _faults(self, call: ToolCall, *, sends_none: bool) -> Iterator[str]:
        """The kind of each destination that may not have what the call carries."""
        shape = CallShape(call.name, call.arguments)
        destinations = shape.destinations(self._holds_text)
        for url in shape.urls():
            if (values := self._personal(unquote_plus(url))) and (sends_none or not self._may_have(url, values)):
                yield "URL"
        if not (destinations or sends_none):
            return
        carried = self._personal(call.written) | (
            self._personal(unquote_plus(call.written)) if "%" in call.written else set()
        )
        addressed = {each: self._pii.entry_for(each.entity, each.value) for each in destinations}
        recipients = {entry for each, entry in addressed.items() if each.is_recipient}
        for destination, entry in addressed.items():
            values = _without(carried, [entry]) | self._inside(destination, entry)
            if entry.whole_in and entry.owner != "customer":  # Those who get one message see each other.
                values = _without(values, recipients)
            if values and (sends_none or not self._may_have(destination.value, values, entry)):
                yield destination.entity
        if sends_none and not destinations and carried:
            yield "tool"

    def _may_have(self, address: str, values: set[Entry], entry: Entry | None = None) -> bool:
        entry = entry or self._pii.entry_for("URL", address)
        # An inferred `public` does not count: anyone can plant a `destek@`.
        is_trusted = entry.owner == "customer" or entry.basis >= Basis.MARKED or bool(entry.whole_in)
        if not (is_trusted or (entry.entity == "URL" and is_on(self.context.settings.links.allow, address))):
            return False
        # An address that was only typed may be anybody's.
        is_declared = entry.own is Basis.MARKED or any(source.origin == "declared" for source in entry.sources)
        is_correspondent = entry.owner != "customer" and entry.basis < Basis.MARKED and _only_in_mail_headers(entry)
        return all(
            (value.owner == "customer" and (not is_correspondent or value.is_typed or value.entity in _SIGNATURE))
            or any(_belongs(one, own) for one in value.records for own in entry.whole_in)
            or (is_declared and is_in_own_record(value, self._pii))
            for value in values
        )

    def _inside(self, destination: Destination, entry: Entry) -> set[Entry]:
        """An address that the model made up can itself be the message: `10000000146@evil.example`."""
        if destination.entity != "EMAIL" or entry.origin != "model":
            return set()
        return self._personal(destination.value.replace("@", " ").replace(".", " "))

    def _personal(self, text: str) -> set[Entry]:
        return {entry for entry in self._pii.values_in(text) if entry.owner != "public"}

    def _holds_text(self, field: str) -> bool:
        """A value among other words, where a field of its own would hold it alone."""
        values = self._personal(field)
        return len(values) > 1 or any(
            len(field.split()) > len(entry.value.split()) and field.replace(" ", "") != entry.value for entry in values
        )


def _only_in_mail_headers(address: Entry) -> bool:
    """Whoever sends the customer a message writes these fields, and the text that gives the model orders."""
    fields = [words_of(source.field) for source in address.sources if source.tool]
    return bool(fields) and all(map(_MAIL_HEADER.search, fields))


def _without(values: set[Entry], addresses: Iterable[Entry]) -> set[Entry]:
    tags = {address.placeholder for address in addresses}
    return {value for value in values if value.placeholder not in tags}


def _belongs(record: Record, own: Record) -> bool:
    """It lies within the destination's record, or around it, as a person does around their `contact` object."""
    if record[: len(own)] == own:
        return True
    # A key is a negative number, and an index is not.
    is_in_list = any(isinstance(step, int) and step >= 0 for step in own[len(record) :])
    return own[: len(record)] == record and not is_in_list
