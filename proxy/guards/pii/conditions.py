"""A system prompt's rule about any patient, as against a fact about this one."""

import re
from collections.abc import Sequence

from proxy.guards.pii.prose_layout import SENTENCE
from recognizers_tr import SPECIAL, Finding
from recognizers_tr._scan.folding import fold

_REACH = 160
_SUPPOSED = (
    r"(?:ise|iken|olup olmadig[a-z]+|olursa|oldugunda|olmasi (?:durumunda|halinde)|varsa|yoksa|"
    r"(?:cek|gecir|yas|kullan|gor|al|tasi|hissed)[aiu]?yorsa|[a-z]+(?:ys[ae]|m[iu]ss[ae])|"
    r"oldugunu (?:soyle|belirt|yaz|bildir|ifade ed)[aeiu]?(?:rse|rsa|yorsa|diginde))(?![a-z])"
)
# Words that state nothing by themselves, unlike `olduğu için`, `hastasıdır` or `var`.
_ITEM = r"(?: (?!(?:var|icin|olan|nedeniyle|[a-z]*(?:[dt][iu]r|yor|dug[iu]|dig[iu]))(?![a-z]))[a-z0-9]+){1,3}"
_GOES_WITH_A_TERM = r"(?: (?:hastasi|uyesi|tanisi|tedavisi|sikayeti|oykusu|ilaci|kaydi))?"
_CONDITION = re.compile(
    rf"{_GOES_WITH_A_TERM}(?:(?:,{_ITEM}){{0,6}}(?: (?:veya|ya da|yahut){_ITEM}){{1,3}})? {_SUPPOSED}"
    r"|[^\"”\n]{0,80}[\"”] (?:derse|diyen|dediginde|diyorsa|yazarsa|diye sorarsa)\b"
)


def is_rule(text: str, findings: Sequence[Finding], index: int) -> bool:
    """`Hasta hamile ise uyar` is one, and `Hasta hamile, röntgen isterse uyar` is not."""
    finding = findings[index]
    if not _CONDITION.match(fold(text[finding.end : finding.end + _REACH])):
        return False
    # A sentence that names somebody is about them.
    earlier = next((each for each in reversed(findings[max(0, index - 8) : index]) if each.entity not in SPECIAL), None)
    return earlier is None or SENTENCE.search(text, earlier.end, finding.start) is not None or text[earlier.end] == "."
