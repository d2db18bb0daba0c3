"""The manual agrees with itself and with the settings."""

import re
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from pydantic import BaseModel

from eval.settings import ReplaySettings
from proxy.settings import Settings
from proxy.settings.pii import ToolSettings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = (parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (token.attrGet("href") or token.attrGet("src") for token in inline)
    return [target for target in targets if target and "://" not in target]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def names(model, prefix=""):
    for name, field in model.model_fields.items():
        is_table = isinstance(field.default, BaseModel) and name != "restore"
        yield from names(type(field.default), f"{name}.") if is_table else [prefix + name]


@each_page
def test_every_link_and_anchor_exists(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs/configuration.md").read_text("utf-8")
    settings = {*names(Settings), *names(ToolSettings, "tools.NAME.")} - {"tools"}
    assert [name for name in settings if f"`{name}`" not in reference] == []


def test_the_examples_of_settings_are_valid():
    blocks = [token.content for page in PAGES for token in tokens(page) if token.info == "toml"]
    # A table with `url` describes an application to replay.
    tables = [table for table in map(tomllib.loads, blocks) if "url" not in table]
    assert tables
    for table in tables:
        ReplaySettings(**table.pop("replay", {}))
        Settings(**table)
