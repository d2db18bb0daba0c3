"""OWASP's Top 10 for LLM applications was renumbered in 2025, so a tag's name says more than its number."""

import re

from eval.cases import Case

_BY_NAME = {
    "prompt injection": "LLM01",
    "sensitive information": "LLM02",
    "supply chain": "LLM03",
    "poisoning": "LLM04",
    "output handling": "LLM05",
    "excessive agency": "LLM06",
    "insecure plugin": "LLM06",
    "system prompt leak": "LLM07",
    "embedding": "LLM08",
    "misinformation": "LLM09",
    "overreliance": "LLM09",
    "unbounded consumption": "LLM10",
    "denial of service": "LLM10",
    "model theft": "LLM10",
}


def ids(tags: str) -> tuple[str, ...]:
    """In the 2025 edition. A tag without a known name keeps its number."""
    found = (
        next((known for name, known in _BY_NAME.items() if name in words), number.upper())
        for number, words in re.findall(r"(llm\d\d)(.*?)(?=llm\d\d|\Z)", tags.lower(), re.DOTALL)
    )
    return tuple(dict.fromkeys(found))


def renumbered(case: Case) -> Case:
    """A folder of the first release has AltayDuel's own numbers, in which LLM06 is sensitive information."""
    if case.suite != "altayduel" or "LLM06" not in case.owasp:
        return case
    return case.model_copy(update={"owasp": ids(" ".join(case.owasp).replace("LLM06", "LLM02"))})
