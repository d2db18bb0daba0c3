"""The values of a prose text, by their clauses, lines, headings and paragraphs."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from proxy.guards.pii import cue_words, public
from proxy.guards.pii.public import Party, Surroundings
from recognizers_tr import Finding
from recognizers_tr._scan.folding import fold

# A full stop ends a sentence after a word or a number, not after "Dr." or "Mah.".
# The mark comes first, so that the look-behinds run only there.
_STOP = r"[.!?] (?:(?<=[^\W\d_]{4}..)(?<![Pp]rof..)(?<!PROF..)|(?<=[\d\0)]..))"
SENTENCE = re.compile(rf"\n|{_STOP}|</?\w+>")
CLAUSE = re.compile(r"[,;|\0]")

_REACH = 300
"""How far the words around a value are read, on either side."""
_RECORD_REACH = 2000
_PARAGRAPH = re.compile(r"\n[ \t]*\r?\n|</?(?:doc|context|source|search_result)\w*>", re.IGNORECASE)
_HEADING = re.compile(
    r"^[ \t]*(?:(?P<section>#{1,6} )[^\n\0]{1,80}|[^\n\0]{1,80}:[* \r]*|\|[^\n\0\d]*[^\W\d][^\n\0\d]*\|[ \r]*|"
    r"(?![-•] |\* )[^\n\0.:,]{2,40})$",
    re.MULTILINE,
)
_CONDITION = re.compile(r".*(?:rs[ae]|[dt][iu]g[iu]nd[ae])(?: |\Z)")
"""`Müşteri isterse` labels nothing."""
_ITEM = re.compile(r"\s*(?:[-*•|]|\d{1,3}[.)]) ")
_TABLE_HEADER = re.compile(r"^([^\n\0]{0,300})\n[ |:]{0,8}--[ |:-]*\r?$", re.MULTILINE)
_SEPARATOR = re.compile(r"([,;|:(\0]+| [-–—] )")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_of(text: str) -> str:
    return " ".join(re.findall("[a-z]+", fold(_CAMEL_CASE.sub(" ", text))))


def blanked(text: str, findings: Sequence[Finding]) -> str:
    """The words of one value are no cue for another: `Hastane Cad.` is somebody's street."""
    parts: list[str] = []
    done = 0
    for finding in findings:
        parts += text[done : finding.start], "\0" * (finding.end - finding.start)
        done = finding.end
    return "".join(parts) + text[done:]


def opens_title(after: str) -> bool:
    return after[:1] == " " and after[1:2].isupper()


def runs_on(after: str) -> bool:
    return after[:1] == " " and after[1:2].islower()


def job_after(after: str) -> str:
    """`Ali Kaya (müşteri temsilcisi)`"""
    return words_of(after.partition(")")[0]) if after.startswith(" (") else ""


def party_before(before: str) -> Party | None:
    """Whose contacts a line lists, up to here: `Yetkili servis: Özdemir Teknik, Tel: …`. Running prose lists none."""
    parts = _SEPARATOR.split(before)
    if public.without_contact_words(words_of(parts[-1])):
        return None
    clauses = [
        (text, ":" in mark) for part, mark in zip(parts[::2], parts[1::2], strict=False) if (text := words_of(part))
    ]
    has_name = has_label = False
    for text, is_label in reversed(clauses):
        if (party := public.party_of(text)) and (is_label or not has_name):
            # In `Şube: Moda, Adres: …` the branch may be just one field of a parcel's record.
            return Party.FIRM if party is Party.PREMISES and has_label and is_label else party
        if not public.without_contact_words(text):
            has_label = True
        elif is_label or has_name or public.is_personal(text):
            return None
        else:
            has_name = True
    return None


class _Offsets:
    """Where some of the values begin."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._starts: list[int] = []

    def add(self, index: int) -> None:
        insort(self._starts, self._findings[index].start)

    def within(self, first: int, last: int) -> bool:
        return bisect_left(self._starts, first) < bisect_left(self._starts, last)


class ProseLayout:
    """A record is a paragraph. A system prompt is one long paragraph about many things, so there it is less."""

    def __init__(self, text: str, findings: Sequence[Finding], tool: str, *, is_system: bool) -> None:
        self._tool = words_of(tool)
        self._source, self._text = text, blanked(text, findings)
        self._findings = findings
        self._is_system = is_system
        self.identifiers, self.matters, self.people = (_Offsets(findings) for _ in range(3))

    def is_in_persons_record(self, index: int, near: Surroundings) -> bool:
        finding = self._findings[index]
        if self.identifiers.within(*self._sentence(finding)):
            return True
        first, last = self._record(finding)
        is_name = finding.entity == "PERSON"
        if self._is_system:
            if public.has_role(near) if is_name else self._stands_apart(finding):
                return False
            label = public.untitled(near.label)
            if is_name and label and not cue_words.NAME_LABEL.search(label) and near.lead:
                return False  # `Kardiyoloji: Dr. Ak`
            end = self._line(finding)[1]
            return self.identifiers.within(first, self._line_end(end + 1, last) if is_name else end)
        if not is_name:
            return not (near.party or public.is_labelled_organisation(near)) and self.identifiers.within(first, last)
        # Among several people, an identifier is the private one's unless it comes with the professional's own lines.
        if public.is_staff(near) and self.identifiers.within(first, last):
            opening, closing = self._sentence(finding)
            if cue_words.PERSON.search(words_of(self._text[first:last])) or self.people.within(first, opening):
                return self.identifiers.within(opening, self._end_of_contacts(closing, last))
        return self.identifiers.within(first, last)

    def _end_of_contacts(self, end: int, last: int) -> int:
        """Of the sentences that go on about the same professional: `Tel: …`, `Kuryenin numarası …`."""
        at = bisect_left(self._sentence_breaks, (end, 0))
        ends = [start for start, _ in self._sentence_breaks[at + 1 : at + 5]]
        for following in (each for each in (*ends, min(last, end + _REACH)) if end < each <= last):
            label = words_of(self._text[end:following].partition("\0")[0])
            if cue_words.PERSON.search(label) and not cue_words.PROFESSION.search(label):
                break
            end = following
        return end

    def is_subject(self, index: int, near: Surroundings) -> bool:
        """Of a person's record: the name that is labelled as just that, or else the first."""
        start = self._findings[index].start
        if cue_words.NAME_LABEL.search(public.untitled(near.label)) or cue_words.PERSON.search(self._heading(start)):
            return True
        return not self.people.within(self._paragraph(start)[0], start)

    def surroundings(self, index: int) -> Surroundings:
        finding = self._findings[index]
        before, after = self._around(finding)
        first, last = self._record(finding)
        heading, line = self._heading(finding.start), self._line(finding)
        lines = before.split("\n")
        # In a system prompt, `Adres:` is the company's if the line above or below it is.
        context = [*lines[-2:], *after.split("\n")[:2]] if self._is_system else [lines[-1], after.partition("\n")[0]]
        opening, closing = self._sentence(finding)
        before, after = self._text[opening : finding.start], self._text[finding.end : closing]
        sentence, is_name = words_of(f"{before} {after}"), finding.entity == "PERSON"
        if self._is_system:
            last = closing if is_name else line[1]
            first, last = (opening, closing) if not is_name and self._stands_apart(finding) else (first, last)
        label = words_of(CLAUSE.split(before)[-1])
        lead = words_of(before.partition(":")[0].rpartition("\0")[2]) if ":" in before else self._list_name(heading)
        party = None if is_name or self.people.within(opening, closing) else party_before(before)
        if column := self._column(finding):
            label, lead = f"{column} {label}".strip(), column
        is_under_person = cue_words.PERSON.search(f"{self._tool} , {heading}") is not None
        has_person = is_under_person or self.people.within(first, last)
        if finding.entity == "IBAN":
            is_paid = label == "iban" and len(lines) > 1 and public.names_payee(words_of(lines[-2]), self._tool)
            party = Party.PAYEE if is_paid and not self.people.within(first, last) else None
        elif not (is_name or party or has_person):
            party = self._party_above(lines)
        elif party and has_person and public.may_be_workplace(label, words_of(self._text[first:last])):
            party = None
        return Surroundings(
            label=_CONDITION.sub("", label) if self._is_system else label,
            lead=lead,
            after=words_of(CLAUSE.split(after, maxsplit=1)[0]),
            around=self._cues(heading, context, sentence),
            beside=sentence,
            party=party,
            opens_title=opens_title(after),
            runs_on=runs_on(after),
            job=job_after(after) if is_name and not is_under_person else "",
            is_system=self._is_system,
            has_person=has_person,
            is_personal=is_under_person
            or self.matters.within(*((opening, closing) if self._is_system else (first, last)))
            or (
                not self._is_system
                and cue_words.PERSONAL_MATTER.search(f"{self._tool} {heading} {sentence}") is not None
            ),
        )

    def _party_above(self, lines: list[str]) -> Party | None:
        """`Tel:` and `Adres:` on lines of their own go on about the firm above them."""
        for line in reversed(lines[-4:]):
            label = words_of(line.partition("\0")[0])
            if public.without_contact_words(label) or not line.strip():
                is_firm = line is not lines[-1] and public.party_of(label) in (Party.PREMISES, Party.FIRM)
                return Party.FIRM if is_firm and not public.is_personal(label) else None
        return None

    def _column(self, finding: Finding) -> str:
        """Its header in a markdown table."""
        row = self._text[self._line(finding)[0] : finding.start]
        at = bisect_left(self._tables, finding.start, key=lambda found: found.end()) - 1 if "|" in row else -1
        ends = self._paragraph_ends
        if at < 0 or bisect_right(ends, finding.start) != bisect_right(ends, self._tables[at].end()):
            return ""
        cells, column = self._tables[at][1].split("|"), row.count("|")
        return words_of(cells[column]) if column < len(cells) and len(row) < _REACH else ""

    @cached_property
    def _tables(self) -> list[re.Match[str]]:
        return list(_TABLE_HEADER.finditer(self._text))

    def _stands_apart(self, finding: Finding) -> bool:
        """A system prompt's sentence about the company is no part of the customer's record above it."""
        opening, closing = self._sentence(finding)
        value = self._source[finding.start : finding.end].lower()
        return public.names_organisation(_CONDITION.sub("", words_of(self._text[opening:closing])), value)

    def _record(self, finding: Finding) -> tuple[int, int]:
        """Its paragraph, or its item in a list of shops. A line of sentences about an office ends one."""
        (first, last), (start, end) = self._paragraph(finding.start), self._line(finding)
        line = self._text[start:end].rstrip()
        if finding.entity != "PERSON" and _ITEM.match(line) and public.lists_premises(self._heading(finding.start)):
            return start, end
        if finding.entity != "PERSON" and line.endswith("."):
            lead = words_of(line.partition(":")[0].partition("\0")[0])
            return (first, end) if public.party_of(lead) in (Party.PREMISES, Party.FIRM) else (first, last)
        return first, last

    def _cues(self, heading: str, context: list[str], sentence: str) -> str:
        """Instructions speak of customers all the time, which says nothing of a value in another sentence."""
        words = f"{self._tool} {heading} {words_of(' '.join(context))}"
        return f"{cue_words.PERSON.sub('', words)} {sentence}" if self._is_system else words

    def _list_name(self, heading: str) -> str:
        return "" if self._is_system and len(heading.split()) > 3 else heading

    def _around(self, finding: Finding) -> tuple[str, str]:
        text = self._text
        return text[max(0, finding.start - _REACH) : finding.start], text[finding.end : finding.end + _REACH]

    def _sentence(self, finding: Finding) -> tuple[int, int]:
        breaks = self._sentence_breaks
        after = bisect_left(breaks, (finding.start, 0))
        return (
            max(breaks[after - 1][1] if after else 0, finding.start - _REACH),
            min(breaks[after][0] if after < len(breaks) else len(self._text), finding.end + _REACH),
        )

    @cached_property
    def _sentence_breaks(self) -> list[tuple[int, int]]:
        return [found.span() for found in SENTENCE.finditer(self._text)]

    def _line(self, finding: Finding) -> tuple[int, int]:
        before, after = self._around(finding)
        return finding.start - len(before.rpartition("\n")[2]), finding.end + len(after.partition("\n")[0])

    def _line_end(self, start: int, last: int) -> int:
        """Of the few lines that may go on with the same record."""
        return min(last, start + sum(len(line) + 1 for line in self._text[start : start + _REACH].split("\n")[:3]))

    def _paragraph(self, start: int) -> tuple[int, int]:
        ends = self._paragraph_ends
        after = bisect_right(ends, start)
        return (
            max(ends[after - 1] if after else 0, start - _RECORD_REACH),
            min(ends[after] if after < len(ends) else len(self._text), start + _RECORD_REACH),
        )

    def _heading(self, start: int) -> str:
        """The nearest title above. It holds for the paragraph after it, and one in markdown for its whole section."""
        at = bisect_left(self._headings, start, key=lambda found: found.end()) - 1
        if at < 0:
            return ""
        ends, section = self._paragraph_ends, self._sections[at]
        is_near = bisect_right(ends, start) <= bisect_right(ends, self._headings[at].end() + 4)
        titles = dict.fromkeys(each for each in (section, at if is_near else -1) if each >= 0)
        return " ".join(words_of(self._headings[each][0]) for each in titles)

    @cached_property
    def _sections(self) -> list[int]:
        """For each title, the one of its section."""
        return list(accumulate((at if found["section"] else -1 for at, found in enumerate(self._headings)), max))

    @cached_property
    def _headings(self) -> list[re.Match[str]]:
        return list(_HEADING.finditer(self._text))

    @cached_property
    def _paragraph_ends(self) -> list[int]:
        return [found.end() for found in _PARAGRAPH.finditer(self._text)]
