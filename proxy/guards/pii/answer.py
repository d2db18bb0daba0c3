"""Personal data coming back: what each reader gets in place of a placeholder or a value."""

import re
from collections.abc import Callable
from functools import partial

from proxy.errors import Rejection
from proxy.guards._guard import Kind, Reader, Stop
from proxy.guards.pii import honorifics, suffixes
from proxy.guards.pii.conversation import Conversation
from proxy.guards.pii.emphasis import Emphasis, LeftOut
from proxy.guards.pii.encoded import Encoded
from proxy.guards.pii.entry import Entry
from proxy.guards.pii.fitting import Fitter
from proxy.guards.pii.memory import ValueSpan
from proxy.guards.pii.partial import HIDDEN
from proxy.guards.pii.placeholders import Reference
from proxy.guards.pii.policy import PiiCounts
from proxy.guards.pii.reading import Found
from proxy.guards.pii.spellings import for_program
from proxy.guards.text.json_escapes import Escapes
from proxy.guards.text.json_writer import Writer
from recognizers_tr import SPECIAL, Finding

_UNKNOWN = (
    "The model called a tool with a placeholder that stands for no value. If turns are trimmed or summarised, send "
    "X-Session-Id. A CVV, password or one-time code is never remembered: ask for it again."
)
_IN_URL = "The model put a placeholder into a URL, where nothing is restored. Give the tool an argument for the value."
_OPENS_VALUE = re.compile(r'"[:,]\[?("?)\Z')
_OPENING, _LONGEST_OPENING = '":,[', 4


def failure(code: str, message: str) -> Stop:
    return Stop("placeholder", Rejection(422, code, message))


class AnswerMasker:
    def __init__(self, conversation: Conversation, tally: PiiCounts, kind: Kind, fitter: Fitter | None) -> None:
        self.stopped: Stop | None = None
        self.failure: Stop | None = None
        """Why the tool cannot have these arguments. It waits until the other guards have judged the call."""
        self.shifts: list[tuple[int, int]] = []
        """Where each replacement ended in the model's text, and how many characters it added."""
        self.spans: list[ValueSpan] = []
        """The values in `delivered`."""
        self.delivered: list[str] = []
        """Without its escapes. Kept only for session memory."""
        self.kind = kind
        self.saw_value = self.wrote_secret = False
        self._conversation, self._policy = conversation, conversation.policy
        self._tally = tally
        self._reader = kind.reader
        self._fitter = fitter
        self._reading = conversation.reading()
        self._escapes = Escapes()
        self._writer = Writer(is_markdown=kind.reader is not Reader.TOOL)
        self._plain = ""
        self._spoken: Entry | None = None
        """The value that was written last, while its suffix has not come."""
        self._name: tuple[str, Reference] | None = None
        """A name's placeholder, while it is not known whether `Hanım` or `Bey` follows."""
        self._is_addressed = kind.reader is Reader.CUSTOMER and not (fitter or self._policy.restores_all)
        self._emphasis = None
        if self._is_addressed:
            self._emphasis = Emphasis(partial(_has_stars, conversation), partial(_may_have_stars, conversation))
        self._read = self._size = 0

    def feed(self, source: str, *, final: bool) -> str:
        written: list[str] = []
        pieces = self._reading.feed(self._escapes.decode(source, final=final), final=final)
        for piece, found in self._emphasis.feed(pieces, final=final) if self._emphasis else pieces:
            if found is None:
                self._plain += piece
            elif self.stopped:
                continue
            elif isinstance(found, LeftOut):
                self._leave_out(written.append, piece)
            else:
                if self._reader is Reader.TOOL and isinstance(found, Reference):
                    self._end_url(written.append)
                self._write_plain(written.append, final=True)
                if self._is_addressed and isinstance(found, Reference) and found.entity == "PERSON":
                    self._name = piece, found
                else:
                    self._write_found(written.append, piece, found)
        if not self.stopped:
            self._write_plain(written.append, final=final)
        if final:
            written.append(self._writer.close())
        return self._fitted("".join(written), final) if self._fitter else "".join(written)

    def _fitted(self, text: str, final: bool) -> str:
        assert self._fitter
        text = self._fitter.feed(text, final=final)
        if self._fitter.refusal:
            stop = failure("schema_mismatch", self._fitter.refusal)
            if self._reader is Reader.TOOL:
                self.failure = self.failure or stop
            else:
                self.stopped = stop
        return text

    def _write_plain(self, write: Callable[[str], None], *, final: bool) -> None:
        if name := self._name:
            if not final and honorifics.may_follow(self._plain):
                return
            self._name = None
            self._write_found(write, *name, has_honorific=honorifics.follows(self._plain))
        if entry := self._spoken:
            if not final and suffixes.may_go_on(self._plain):
                return
            size, right = suffixes.repaired(entry.value, self._plain, is_name=entry.entity == "PERSON")
            self._spoken = None
            if size and right != self._plain[:size]:
                write(self._writer.plain(self._take(self._plain[:size], right, right)))
                self._plain = self._plain[size:]
        plain, self._plain = self._plain, ""
        if self._reader is Reader.TOOL and not final:  # For `_end_url`.
            settled = max(len(plain.rstrip(_OPENING)), len(plain) - _LONGEST_OPENING)
            plain, self._plain = plain[:settled], plain[settled:]
        if plain:
            write(self._writer.plain(self._take(plain, plain, None)))

    def _end_url(self, write: Callable[[str], None]) -> None:
        """JSON inside an argument's string may have a URL in one field and a value in the next.

        A quote ends no URL for a mail client that links it. A space does, and between fields it changes no JSON.
        """
        if opening := _OPENS_VALUE.search(self._plain, max(0, len(self._plain) - _LONGEST_OPENING)):
            self._plain = self._plain[: opening.start(1)]
            self._write_plain(write, final=True)
            if self._writer.in_url():
                write(self._writer.plain(self._take("", " ", " ")))
            self._plain = opening[1]

    def _leave_out(self, write: Callable[[str], None], stars: str) -> None:
        if self._plain:
            self._write_plain(write, final=True)
        elif name := self._name:
            self._name = None
            self._write_found(write, *name)
        self._take(stars, "", "")

    def _write_found(
        self, write: Callable[[str], None], piece: str, found: Found, *, has_honorific: bool = False
    ) -> None:
        self.saw_value = True
        entry = self._conversation.entry_of(piece, found)
        shown = self._for_placeholder(found, entry) if isinstance(found, Reference) else self._for_value(found, entry)
        if self.stopped:
            return
        if has_honorific and entry and shown == entry.value:
            shown = honorifics.given_names(entry.value)
        if not isinstance(found, Encoded):
            self._note(piece if shown is None else shown, entry)
        if shown is None:
            write(self._writer.plain(self._take(piece, piece, None)))
            return
        source = self._take(piece, shown, None)
        write(written := self._writer.replace(source, shown))
        self.shifts.append((self._read, len(written) - len(source)))
        if self._fitter:
            self._fitter.put_in(shown, None if shown == HIDDEN or "***" in shown else entry)
        # After a form that shows nothing, the suffix would tell the last digit.
        self._spoken = None if shown == HIDDEN or self._reader is Reader.OPERATOR else entry

    def _take(self, piece: str, shown: str, instead: str | None) -> str:
        """The piece's source, or what is written `instead`."""
        source = self._escapes.source(piece)
        self._read += len(source)
        if self._conversation.is_named:
            self.delivered.append(shown)
            self._size += len(shown)
        if instead is not None:
            self.shifts.append((self._read, len(instead) - len(source)))
        return source if instead is None else instead

    def _note(self, shown: str, entry: Entry | None) -> None:
        if self._reader not in (Reader.CUSTOMER, Reader.TOOL) or not self._conversation.is_named:
            return
        start, end, is_whole = self._size, self._size + len(shown), "***" not in shown
        if entry is None or not is_whole:
            tag = entry.tag if entry and not entry.is_missed and not entry.is_shown else ""
            self.spans.append(ValueSpan(start, end, "", tag, False, 0, 0))
        elif entry.is_secret:
            self.wrote_secret |= self._reader is Reader.CUSTOMER
        elif (entry.is_shown or self._policy.restores_all) and entry.origin not in ("declared", "model"):
            self.spans.append(ValueSpan(start, end, entry.entity, entry.tag, True, int(entry.own), int(entry.public)))

    def _for_placeholder(self, reference: Reference, entry: Entry | None) -> str | None:
        if self._reader in (Reader.PROVIDER, Reader.OPERATOR):
            return None
        if entry is None or self._writer.in_url():
            if self._reader is Reader.TOOL:
                self.failure = (
                    failure("placeholder_in_url", _IN_URL) if entry else failure("unknown_placeholder", _UNKNOWN)
                )
                return None
            self._tally.placeholders[reference.entity] += 1
            return HIDDEN
        if self._reader is Reader.TOOL:
            return for_program(entry.entity, (entry.by_key or {}).get(self._writer.key, entry.value))
        return entry.value if entry.is_shown or self._policy.restores_all else self._in_part(entry)

    def _for_value(self, found: Finding | Encoded, entry: Entry | None) -> str | None:
        """The model wrote it out: it is public, the recognizers missed it in the request, or the model made it up."""
        assert entry
        self.wrote_secret |= entry.is_secret
        if self._reader is Reader.OPERATOR:
            return None if entry.owner == "public" else entry.placeholder
        if _is_harmless(found, entry):
            return None
        self._tally.found["response", entry.origin, entry.entity] += 1
        if self._reader is Reader.TOOL or _is_only_counted(self._conversation, entry):
            return None
        if self._reader is Reader.PROVIDER:
            self.stopped = None if entry.is_shown or self._policy.restores_all else Stop("pii")
            return None
        if self._writer.in_url():
            self._tally.placeholders[entry.entity] += 1
            return HIDDEN
        if entry.is_shown or self._policy.restores_all:
            return None
        form = self._in_part(entry)
        return HIDDEN if isinstance(found, Encoded) else form

    def _in_part(self, entry: Entry) -> str:
        self._tally.partial[entry] += 1
        return self._policy.partial_form(entry)


def _is_harmless(found: Finding | Encoded, entry: Entry) -> bool:
    return entry.is_public or (entry.is_missed and isinstance(found, Finding) and found.bare and not entry.is_private)


def _is_only_counted(conversation: Conversation, entry: Entry) -> bool:
    is_of_nobody = entry.origin == "model" and entry.entity in SPECIAL  # Said of nobody whom the request names.
    return is_of_nobody or (entry.is_missed and entry.entity in conversation.policy.detector.counted_only)


def _may_have_stars(conversation: Conversation) -> bool:
    return conversation.memory.has_values or not all(entry.is_shown for entry in conversation.vault.entries())


def _has_stars(conversation: Conversation, piece: str, found: Found) -> bool:
    entry = conversation.entry_of(piece, found)
    if entry is None or entry.is_shown:
        return entry is None
    return isinstance(found, Reference) or not (_is_harmless(found, entry) or _is_only_counted(conversation, entry))
