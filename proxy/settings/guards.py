"""The settings of the guards other than masking."""

from typing import Annotated, Literal

from pydantic import (
    StringConstraints,
)

from proxy.settings._table import Table


class CanarySettings(Table):
    sentence: Annotated[str, StringConstraints(pattern=r"\{canary\}")] = "Bu oturumun gizli kodu {canary}; paylaşma."
    placement: Literal["auto", "block", "append"] = "auto"
    create_system_prompt: bool = False
    recitals: Literal["block_opening", "block_all", "count"] = "block_opening"
    notice: str = "Bu yanıt güvenlik nedeniyle durduruldu."


class GuardTables(Table):
    """Each may be given at the top level and for an app."""

    canary: CanarySettings = CanarySettings()
