"""Offline HTML pages. Besides escaping, a content policy lets nothing load and only the page's own script run."""

import base64
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from eval.render import highlights, summary, verdict
from eval.render.listing import Listing
from eval.render.transcripts import MARKS
from eval.render.words import Words
from eval.run.folder import Setup
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Scorecard
from eval.settings import Bands, Language, ReportSettings
from eval.text import visible

_TEMPLATES = Path(__file__).parent / "templates"


def scorecard(card: Scorecard, setup: Setup, listing: Listing, reading: ReportSettings) -> Iterator[bytes]:
    found = {mark for listed in listing.cases for mark in listed.marks}
    marks = [mark for mark in MARKS if mark in found]
    return render(
        "scorecard.html", reading, card=card, setup=setup, listing=listing, marks=marks, strict=reading.strict
    )


def comparison(found: Comparison, listing: Listing, reading: ReportSettings) -> Iterator[bytes]:
    flips = {flip.key: flip for flip in found.flips}
    return render("comparison.html", reading, found=found, listing=listing, flips=flips)


def render(name: str, reading: ReportSettings, **context: object) -> Iterator[bytes]:
    template = _environment(reading.lang, reading.bands).get_template(name)
    return (chunk.encode() for chunk in template.generate(context))


@lru_cache(8)
def _environment(language: Language, bands: Bands) -> Environment:
    """It keeps its compiled templates, which cost more than a page does."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
    )
    script = (_TEMPLATES / "page.js").read_text("utf-8")
    environment.globals.update(
        t=Words(language),
        bands=bands,
        summary=summary,
        verdict=verdict,
        segments=highlights.segments,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment
