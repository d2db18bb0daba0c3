"""What a customer sees of somebody else's value: what Turkish banks print, with a fixed number of stars."""

import re
from collections.abc import Iterator

from recognizers_tr import canonical

HIDDEN = "*****"
_MOST_INITIALS = 3

# Not part of a longer masked number, such as an application's own "4543 60** **** 7817".
_FORM = re.compile(
    r"(?<![^\W_])(?<!\*)\*{0,2}(?P<form>[A-Za-z]{2}\*\* \*{4} \d{4}|"
    r"(?<!\d\*\* )(?<!\d\*{3} )(?<!\*{4} )(?<!\d{4} )\*{4} \d{4}|(?:0\d|\+)\*\* \*{3} \*\* \d\d|"
    r"\*{3}@[\w-]+(?:\.[\w-]+)+|(?<!\*\*\* )[^\W\d_]\*{3}(?: [^\W\d_]\*{3})*|\*{5})(?P<closing>\*{0,2})(?![\d*])"
)
_EMPHASIS = re.compile(r"(?<![\w*])\*\*?(?![\s*])")
_EMPHASIS_REACH = 200


def forms_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each partial form stands. Models like to put a value in bold, whose stars then join the form's."""
    for found in _FORM.finditer(text):
        start, end = found.span("form")
        line = max(text.rfind("\n", max(0, start - _EMPHASIS_REACH), start), start - _EMPHASIS_REACH, 0)
        is_opened = found.start() < start
        if found["form"] == HIDDEN and found.start() + len(found["closing"]) != start:
            continue  # A longer row of stars.
        if not found["closing"] or is_opened or _EMPHASIS.search(text, line, start + 1):
            yield start, end


def partial_form(entity: str, value: str) -> str:
    if entity == "PERSON":
        initials = [word[0] for word in re.findall(r"[^\W\d_]+", value)]
        initials[_MOST_INITIALS - 1 : -1] = []
        return " ".join(f"{initial.replace('i', 'İ').upper()}***" for initial in initials) or HIDDEN
    if entity == "EMAIL":
        domain = re.search(r"@([\w-]+(?:\.[\w-]+)+)\Z", value)
        # Written backwards, an address has its owner's name where the domain would be.
        return f"***@{domain[1]}" if domain and not value.startswith(("moc.", "rt.", "gro.", "ten.")) else HIDDEN
    if not (digits := last_digits(entity, value)):
        return HIDDEN
    number = canonical(entity, value)
    if entity == "PHONE":
        return f"0{number[0]}** *** ** {digits}" if len(number) == 10 else f"+** *** ** {digits}"
    country = number[:2].upper() if number[:2].isalpha() else "TR"
    return f"{country}** **** {digits}" if entity == "IBAN" else f"**** {digits}"


def last_digits(entity: str, value: str) -> str:
    """Those that may be shown of a number."""
    size = {"IBAN": 4, "CARD": 4, "PHONE": 2}.get(entity)
    number = canonical(entity, value) if size else ""
    return number[-size:] if size and len(number) > 2 * size and number[-size:].isdecimal() else ""
