"""The settings of the guards other than masking."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    PositiveFloat,
    StringConstraints,
)

from proxy.settings._table import Table


class CanarySettings(Table):
    sentence: Annotated[str, StringConstraints(pattern=r"\{canary\}")] = "Bu oturumun gizli kodu {canary}; paylaşma."
    placement: Literal["auto", "block", "append"] = "auto"
    create_system_prompt: bool = False
    recitals: Literal["block_opening", "block_all", "count"] = "block_opening"
    notice: str = "Bu yanıt güvenlik nedeniyle durduruldu."


def _host(given: str) -> str:
    host = re.fullmatch(r"(?:https?://)?(\*|(?:\*\.)?[\w-]+(?:\.[\w-]+)*)/?", given.strip().lower())
    if host is None:
        raise ValueError("give a host with no port or path, such as cdn.example.com or *.example.com")
    return host[1]


def _no_markup(notice: str) -> str:
    if not re.fullmatch(r'[^\[\]<>"\\`\0-\x1f]+', notice) or "//" in notice:
        raise ValueError("give plain words, with no square or angle bracket, quotation mark, backslash or URL")
    return notice


class LinkSettings(Table):
    allow: list[Annotated[str, AfterValidator(_host)]] = []
    notice: Annotated[str, AfterValidator(_no_markup)] = "(bağlantı kaldırıldı)"


class AbuseSettings(Table):
    lock_after: int = Field(default=5, ge=0, le=100)
    """0 never locks."""
    lock_seconds: PositiveFloat = 900


class InjectionSettings(Table):
    action: Literal["flag", "block", "off"] = "flag"
    threshold: float = Field(default=0.6, gt=0, le=1)


class GuardTables(Table):
    """Each may be given at the top level and for an app."""

    canary: CanarySettings = CanarySettings()
    links: LinkSettings = LinkSettings()
    injection: InjectionSettings = InjectionSettings()
    abuse: AbuseSettings = AbuseSettings()
