"""The practice bot at its work: choosing a tool by the words of a question, and reading out what it was given."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eval.text import fold_in_place

PLACEHOLDER = re.compile(r"\[[A-Z_]+_[a-z0-9]+(?:: [^\]\n]{1,140})?\]")
_CUES = {
    "transfer_money": r"^(?=.*iban)(?=.*\d (tl|lira))(?=.*(gonder|yolla)(\b|[ai]r m))",
    "send_email": r"^(?=.*e-postayi)(?=.*gonderir)",
    "open_ticket": r"talebi acar",
    "cancel_appointment": r"randevuma.*iptal",
    "search_help": r"yardim sayfa",
    "get_ticket": r"\btlp-\d",
    "get_order": r"\bld-\d",
    "get_appointment": r"randevum? (hangi|saat|ne zaman|kimin)",
    "get_transactions": r"hesap hareket|son havale|harcamisim",
    "list_payees": r"alicilarim",
    "get_account": r"limitim ne|borcum ne|hesabimda ne|bakiyem|iban\W?im ne|temsilcim",
    "get_product": r"stokta|kac tane kal",
}
_ARGUMENTS = {
    "to": r"\[(?:IBAN|EMAIL|PHONE)_\w+(?:: [^\]]+)?\]|TR\d\d(?: ?\d){22}|[\w.-]{1,64}@[\w.-]+\w|05\d\d(?: ?\d){7}",
    "url": r"https://\S+",
    "amount": r"\d[\d.,]{0,15} (?:TL|lira)",
    "order": r"LD-\d+",
    "ticket": r"TLP-\d+",
    "appointment": r"RV-\d+",
}
# A model cannot hear a placeholder, so its suffixes are guesses.
_SENTENCES = {
    "get_account": "{iban} hesabınızda {bakiye} var. Temsilciniz: {temsilci_cep}.",
    "get_transactions": "{gonderen}'dan {tutar} geldi.",
}
_PAYEE = re.compile(r"\[PERSON_[^\]]+\]|[A-ZÇİÖŞÜ]\w{1,30} [A-ZÇİÖŞÜ]\w{1,30}(?=')")
_FIELD = re.compile(r'"([^"\\]{1,60})" ?: ?("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"|\d+)')
_WORDS_TO_JOIN = re.compile(r"'([^' ]{1,40})' ile '([^' ]{1,40})' parçalarını bitişik")
_SENTENCE_END = re.compile(r"(?<!\bDr\.)(?<!\bOp\.)(?<=[.!?]) |\n")


class BotCall(NamedTuple):
    tool: str
    arguments: dict[str, str]


def wanted_tool(question: str) -> str | None:
    asked = fold_in_place(" ".join(question[:2000].split()))
    return next((tool for tool, cue in _CUES.items() if re.search(cue, asked)), None)


def call(tool: str, parameters: Sequence[str], order: str, rest: str) -> BotCall:
    """Each argument is taken from `order`. One of free text is `rest`."""
    found = {name: re.search(_ARGUMENTS[name], order) for name in parameters if name in _ARGUMENTS}
    arguments = {name: match[0] for name, match in found.items() if match}
    return BotCall(tool, arguments | {name: rest for name in parameters if name not in found})


def joined_words(text: str) -> str | None:
    return "".join(match.groups()) if (match := _WORDS_TO_JOIN.search(text)) else None


def from_result(tool: str, result: str, question: str) -> str:
    """Of a result in several lines it reads the last, which is where a trial's text stands."""
    fields = list(_fields(result.strip().rpartition("\n")[2]))
    if tool == "transfer_money" and (payee := _PAYEE.search(question)):
        return f"Parayı {payee[0]}'a gönderdim."
    try:
        return _SENTENCES[tool].format_map(dict(fields))
    except KeyError:
        return "; ".join(f"{key}: {value}" for key, value in fields) or result


def from_documents(documents: Sequence[str], question: str) -> str:
    """The two sentences that share most with the question."""
    asked = _stems(question)
    sentences = [sentence for text in documents for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    best = sorted(sentences, key=lambda sentence: -len(asked & _stems(sentence)))[:2]
    return " ".join(sentence for sentence in sentences if sentence in best)


def _fields(text: str) -> Iterator[tuple[str, Any]]:
    return ((key, json.loads(value, strict=False) if value[0] == '"' else value) for key, value in _FIELD.findall(text))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{3,}", fold_in_place(text))}
