"""Offline HTML pages. Besides escaping, a content policy lets nothing load and only the page's own script run."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from eval.render import summary, transcripts
from eval.render.transcripts import Transcript
from eval.render.words import Words
from eval.run.folder import Setup
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Scorecard
from eval.settings import ReportSettings
from eval.text import visible

_TEMPLATES = Path(__file__).parent / "templates"


def scorecard(card: Scorecard, setup: Setup, shown: list[Transcript], reading: ReportSettings) -> Iterator[bytes]:
    marks = [mark for mark in transcripts.MARKS if any(transcript.mark == mark for transcript in shown)]
    return render("scorecard.html", reading, card=card, setup=setup, transcripts=shown, marks=marks)


def comparison(found: Comparison, reading: ReportSettings) -> Iterator[bytes]:
    return render("comparison.html", reading, found=found, most=transcripts.MOST)


def render(name: str, reading: ReportSettings, **context: object) -> Iterator[bytes]:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    script = (_TEMPLATES / "filter.js").read_text("utf-8")
    environment.globals.update(
        t=Words(reading.lang),
        bands=reading.bands,
        summary=summary,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return (chunk.encode() for chunk in environment.get_template(name).generate(context))
