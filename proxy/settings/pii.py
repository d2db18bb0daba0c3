"""The settings for personal data."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    StringConstraints,
    model_validator,
)

from proxy.settings._table import Table

EntityName = Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,31}$")]
EntityChoice = Annotated[str, StringConstraints(to_upper=True)]

Owner = Literal["customer", "public", "other"]


class Restore(Table):
    """For each origin, the entities whose values the client may see. `*` is all but the secrets."""

    declared: list[EntityChoice] = ["*"]
    user: list[EntityChoice] = ["*"]
    context: list[EntityChoice] = []
    system: list[EntityChoice] = []
    tool: list[EntityChoice] = []
    assistant: list[EntityChoice] = []
    other: list[EntityChoice] = []


class OwnRecognizer(Table):
    """A Presidio recognizer: a pattern, a deny list, or `module:name` of a recognizer or its class."""

    entity: EntityName | None = None
    pattern: str | None = None
    deny_list: list[str] = []
    load: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.load) == bool(self.entity and (self.pattern or self.deny_list)):
            raise ValueError("give `entity` with `pattern` or `deny_list`, or give `load`")
        return self


_TAGS = ("context", "doc", "source", "search_result", "retrieved", "ticket", "bağlam", "baglam", "belge", "kaynak")
_HEADINGS = ("Bağlam:", "Baglam:", "Belgeler:", "Kaynaklar:", "Context:", "Documents:", "Sources:")
_DELIMITERS = [(f"<{tag}", f"</{tag}") for tag in _TAGS] + [
    (heading, question) for heading in _HEADINGS for question in ("Soru:", "Question:", "Query:")
]


class PiiSettings(Table):
    entities: dict[EntityName, Literal["mask", "count", "off"]] = {}
    allow: list[str] = []
    restore: Restore = Restore()
    others: Literal["partial", "hidden"] = "partial"
    hints: bool = True
    special: Literal["count", "mask", "refuse"] = "count"
    typed_limit: int = Field(default=1000, ge=0)
    context_delimiters: list[tuple[str, str]] = _DELIMITERS
    recognizers: list[OwnRecognizer] = []
    min_score: float = Field(default=0.4, ge=0, le=1)
    spacy_model: str | None = None
    spacy_labels: dict[str, EntityName] = {"PERSON": "PERSON", "PER": "PERSON"}
    embeddings: Literal["mask", "pass"] = "mask"
    media: Literal["count", "refuse"] = "refuse"
    seeded_recall: bool = True


def _json_path(path: str) -> str:
    import jsonpath  # It is slow to import, and most settings have no path.

    try:
        if path.startswith("$") and isinstance(jsonpath.compile(path), jsonpath.JSONPath):
            return path
    except jsonpath.JSONPathError:
        pass
    raise ValueError('give one JSONPath, such as "$..branch" or "$.accounts[*].iban"')


class ToolSettings(Table):
    owner: Owner = "other"
    """Of the values in its result."""
    fields: dict[Annotated[str, AfterValidator(_json_path)], Owner] = {}
    may_send: Literal["any", "customer", "none"] = "customer"


class PiiTables(Table):
    """Each may be given at the top level and for an app."""

    pii: PiiSettings = PiiSettings()
    tools: dict[str, ToolSettings] = {}
    reader: Literal["customer", "application"] = "customer"
