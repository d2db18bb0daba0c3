"""A scan of text that arrives in chunks. A whole text is a stream of one chunk."""

from operator import attrgetter

from recognizers_tr._scan.folding import Folder
from recognizers_tr._scan.known_values import MOST_REMEMBERED, KnownValueStage
from recognizers_tr._scan.neighbours import Neighbours
from recognizers_tr._scan.opaque import Blanker
from recognizers_tr._scan.question import asked
from recognizers_tr._scan.rules import CUES, Recognizers, RuleStage, is_telling
from recognizers_tr._scan.tables import Tables
from recognizers_tr._scan.text import LEFT_CONTEXT, Text
from recognizers_tr.allow import AllowList
from recognizers_tr.finding import Finding, Match
from recognizers_tr.known import Known

Piece = tuple[str, Finding | None]

# In characters: how close an identifier must be to confirm a doubtful name, and to make any name personal.
_BESIDE, _NEAR = 24, 56
_is_doubtful, _is_bare = attrgetter("doubtful"), attrgetter("bare")


class Stream:
    """Returns text as it settles, cut into plain pieces and whole findings, the same for any chunking.

    Each stage hands on its settled matches with a frontier, before which no later match can start. The text before
    the last stage's frontier is released.
    """

    def __init__(self, recognizers: Recognizers, allow: AllowList, known: Known | None, question: str) -> None:
        self._allow = allow
        self._folder = Folder()
        self._blanker = Blanker()
        self._text = text = Text(open=True, question=question and asked(question), tables=Tables(is_telling), cues=CUES)
        self._whole = Text(open=True)
        """With no token blanked, since a known value may be a random one."""
        self._recognition = RuleStage(text, recognizers)
        self._confirmation = Neighbours(text, _BESIDE, _is_doubtful)
        self._recollection = KnownValueStage(self._whole, known)
        self._company = Neighbours(text, _NEAR, _is_bare)
        self._personal: set[str] = set()
        self._held = ""
        self._unread = ""
        self._released = 0

    @property
    def candidates(self) -> int:
        """How many words and numbers have needed a closer look. The cost of a scan follows it."""
        return self._recognition.candidates

    def feed(self, text: str) -> list[Piece]:
        if not self._text.open:
            raise ValueError("the stream is closed")
        self._held += text
        self._unread += text
        # Little settles within a word or two, and waiting is always safe.
        if len(self._held) < (64 if text.isalpha() else 18) and not text.endswith(("\n", ". ")):
            return []
        self._read(final=False)
        matches, frontier = self._advance()
        pieces = self._release(self._findings(matches) if matches else [], self._folder.offset(frontier))
        if frontier - self._text.base > 2 * LEFT_CONTEXT:
            self._text.trim(frontier)
            self._whole.trim(frontier)
            self._text.tables.forget(self._text.base)
            self._folder.forget(frontier)
        return pieces

    def close(self) -> list[Piece]:
        return self._release(self.finish(""), self._released + len(self._held)) if self._text.open else []

    def finish(self, text: str) -> list[Finding]:
        """The findings that remain once `text` has ended the stream."""
        self._unread += text
        self._read(final=True)
        return self._findings(self._advance()[0])

    def _read(self, *, final: bool) -> None:
        folded = self._text.tables.push(self._folder.push(self._unread, final), final)
        whole, blanked = self._blanker.push(folded, final)
        self._unread = ""
        text = self._text
        is_same = whole == blanked and self._whole.cased == text.cased
        text.extend(blanked)
        if is_same:
            self._whole.share(text)
        else:
            self._whole.extend(whole)
        text.open = self._whole.open = not final

    def _advance(self) -> tuple[list[Match], int]:
        matches, frontier = self._recognition.advance()
        if matches or self._confirmation.queue:
            matches, frontier = self._confirmation.advance(self._not_allowed(matches), frontier)
        matches, frontier = self._recollection.advance(matches, frontier)
        if matches or self._company.queue:
            matches, frontier = self._company.advance(self._not_allowed(matches), frontier)
        return matches, frontier

    def _value(self, match: Match) -> str:
        text = self._whole
        return text.low[match.start - text.base : match.end - text.base]

    def _not_allowed(self, matches: list[Match]) -> list[Match]:
        if not self._allow:
            return matches
        return [match for match in matches if not self._allow.covers(match.entity, self._value(match))]

    def _findings(self, matches: list[Match]) -> list[Finding]:
        offset = self._folder.offset
        return [Finding(offset(m.start), offset(m.end), m.entity, self._stays_bare(m), m.aided) for m in matches]

    def _stays_bare(self, match: Match) -> bool:
        """A name that was personal once is personal for the rest of the text."""
        if match.entity != "PERSON":
            return False
        text = self._text
        name = text.letters[match.start - text.base : match.end - text.base].replace(" ", "")
        if not match.bare and len(self._personal) < MOST_REMEMBERED:
            self._personal.add(name)
        return match.bare and name not in self._personal

    def _release(self, findings: list[Finding], stop: int) -> list[Piece]:
        held, origin = self._held, self._released
        pieces: list[Piece] = []
        position = origin
        for finding in findings:
            if finding.start > position:
                pieces.append((held[position - origin : finding.start - origin], None))
            pieces.append((held[finding.start - origin : finding.end - origin], finding))
            position = finding.end
        if stop > position:
            pieces.append((held[position - origin : stop - origin], None))
            position = stop
        self._held, self._released = held[position - origin :], position
        return pieces
