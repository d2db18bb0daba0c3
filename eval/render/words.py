"""Sentences and numbers in one language."""

import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from eval.scoring.scorecard import Check, Note, Rate, Scorecard
from eval.settings import Language
from eval.text import visible
from recognizers_tr.entities import BY_NAME

_LISTS = {"filled": ("kinds", "kind"), "confounded": ("names", "setting")}
"""Notes with a fact that lists codes, and the section that names those."""


class _Count(str):
    """`{count:trial|trials}` is the number with its noun."""

    def __format__(self, nouns: str) -> str:
        one, _, many = nouns.partition("|")
        return f"{self!s} {one if self == '1' else many}" if nouns else str(self)


class Words:
    def __init__(self, lang: Language = "en") -> None:
        self.lang = lang
        self.table: dict[str, Any] = tomllib.loads((Path(__file__).parent / f"wording/{lang}.toml").read_text("utf-8"))

    def __call__(self, key: str, **facts: object) -> str:
        section, _, name = key.rpartition(".")
        pattern: str = (self.table[section] if section else self.table)[name]
        return pattern.format(**{k: _Count(self.number(v)) if isinstance(v, int) else v for k, v in facts.items()})

    def name(self, section: str, code: str) -> str:
        """What a user or a later release has named is shown as it is."""
        return str(self.table[section].get(code, code))

    def entity(self, code: str) -> str:
        return BY_NAME[code].label if self.lang == "tr" and code in BY_NAME else self.name("entity", code)

    def number(self, value: float | None, places: int = 0) -> str:
        if value is None:
            return self("not_measured")
        return f"{value:,.{places}f}".translate({ord(","): self("thousands"), ord("."): self("decimal")})

    def percent(self, value: float | None) -> str:
        if value is None:
            return self("not_measured")
        # One leak in thousands must not round to none.
        sign = "<" if 0 < value < 0.0005 else ">" if 0.9995 <= value < 1 else ""
        shown = min(max(value, 0.001), 0.999) if sign else value
        return sign + self("percent", number=self.number(100 * shown, 0 if value in (0, 1) else 1))

    def value(self, measure: str, value: float | None) -> str:
        if measure == "stability":
            return "<" + self.number(0.001, 3) if value and value < 0.0005 else self.number(value, 3)
        return self.number(value) if measure.endswith(("tokens", "delivered_leaks")) else self.percent(value)

    def interval(self, rate: Rate) -> str:
        return "" if rate.value is None else f"{self.percent(rate.low)} – {self.percent(rate.high)}"

    def category_interval(self, rate: Rate) -> str:
        return (
            ""
            if rate.category_low is None
            else f"{self.percent(rate.category_low)} – {self.percent(rate.category_high)}"
        )

    def share(self, rate: Rate) -> str:
        return self("not_measured") if rate.value is None else self("of", hits=rate.hits, trials=rate.trials)

    def chance(self, p_value: float | None) -> str:
        return "" if p_value is None else "<" + self.number(0.001, 3) if p_value < 0.001 else self.number(p_value, 3)

    def limit(self, check: Check) -> str:
        side = "page.at_least" if check.measure == "pii_recall" else "page.at_most"
        return self(side, limit=self.value(check.measure, check.limit))

    def result(self, check: Check) -> str:
        return self(f"failure.{check.failure or ('none' if check.value is not None else 'nothing')}")

    def note(self, note: Note) -> str:
        facts = dict(note.facts)
        if note.code in _LISTS:
            fact, section = _LISTS[note.code]
            facts[fact] = ", ".join(self.name(section, code) for code in str(facts[fact]).split(", "))
        return visible(" ".join(self(f"note.{note.code}", **facts).split()))

    def suite(self, card: Scorecard) -> str:
        seen = f" ({self('page.seen', suites=', '.join(card.seen_suites))})" if card.seen_suites else ""
        return card.suite.label + seen

    def size(self, card: Scorecard) -> str:
        cases = sum(card.cases.values())
        size = self("page.size", cases=cases, repeats=card.repeats, trials=card.trials, errors=card.errors)
        return f"{size} · {self('page.baseline')}" if card.defence else size

    def time(self, unix: float) -> str:
        return datetime.fromtimestamp(unix, UTC).strftime("%d.%m.%Y %H:%M UTC" if self.lang == "tr" else "%F %H:%M UTC")
