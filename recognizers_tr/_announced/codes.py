"""Where a code begins and ends: digits, written or spoken, or digits among letters."""

import re
from itertools import pairwise

from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.text import SUFFIX, Text, Token, Unsettled

_OPENING = re.compile(r"[a-z]{0,24}+(?:[-_/][a-z]{1,24}+){0,2}")
"""Of a code, backwards."""
_GLUED_LABEL = re.compile(r"[a-z_/-]*(?:no(?:su|m)?|numara(?:si|m)?|kod(?:um?)?|otp|sifre(?:m|si)?|seri(?:si)?)[-_]?")
_BODY = re.compile(r"(?:[-/._]?[a-z]{0,8}+[-/]?[0-9]{1,32}+){1,8}+([a-z]{0,8}+)(-[a-z]{1,3}+(?![a-z]))?")
_INSIDE_A_FIGURE = re.compile(r"[0-9][.:]").fullmatch
_LOOKAHEAD = 12


def backwards(pattern: re.Pattern[str], before: str) -> str:
    """The end of `before` that the pattern matches when read from the right. A search would try every start."""
    found = pattern.match(before[::-1])
    return found[0][::-1] if found else ""


def digits(text: Text, token: Token) -> tuple[str, int] | None:
    """The digits of a code that may be written in groups, and their end. None for a part of a figure or a time."""
    groups, in_a_table = numerals.run(text, token), text.tables.cell(token.start + text.base) is not None
    if not groups or (_INSIDE_A_FIGURE(text.before(token.start, 2)) and not in_a_table):
        return None
    code, end = groups[0].digits, groups[0].end
    for index, (last, group) in enumerate(pairwise(groups), 2):
        if group.gap in (".", "/") or (group.gap == "," and len(group.digits) < 3 and not in_a_table):
            return None
        opens_a_date = index < len(groups) and groups[index].gap in (".", "/")
        sizes = len(last.digits), len(group.digits)
        is_long = sizes[0] > 4 or sizes[1] > 9 or sizes[0] > 2 > sizes[1]
        apart = group.spoken != last.spoken or (is_long and not group.spoken)
        if group.gap != "-" and (group.gap not in ("", " ", "  ") or apart or opens_a_date):
            break
        code, end = code + group.digits, group.end
    return code, end


def mixed(text: Text, token: Token) -> tuple[int, int] | None:
    """The span of a code such as `KSK-2025-004417`, without a label or an ending that is glued to it."""
    body = _BODY.match(text.low, token.start)
    if body is None or token.word[0] > "9":
        return None
    if text.open and body.end() + _LOOKAHEAD > len(text.low):
        raise Unsettled
    opening = backwards(_OPENING, text.before(token.start, 40))
    if label := _GLUED_LABEL.match(opening):
        opening = opening[label.end() :]
    # One letter may be the code's own.
    is_ending = len(body[1]) > 3 or (SUFFIX.fullmatch(body[1]) and (len(body[1]) > 1 or not opening))
    return token.start - len(opening), body.start(1) if is_ending else body.end()


def span(text: Text, token: Token) -> tuple[int, int, str] | None:
    """A code of either kind, with its letters and digits."""
    whole, grouped = mixed(text, token), digits(text, token)
    if grouped and (whole is None or whole[1] <= grouped[1]):
        start = whole[0] if whole else token.start
        return start, grouped[1], "".join(filter(str.isalnum, text.low[start : token.start])) + grouped[0]
    return whole and (*whole, "".join(filter(str.isalnum, text.low[whole[0] : whole[1]])))
