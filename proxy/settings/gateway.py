"""The top-level settings."""

import os
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    SettingsConfigDict,
)

from proxy.settings._table import Table
from proxy.settings.apps import OTHER_APP, AppSettings, overlaid

PREFIX = "TRSECEVAL_"
MIB = 1 << 20
Port = Annotated[int, Field(ge=0, le=65535)]


def _default_state_dir() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "trseceval"


class Limits(Table):
    body_bytes: PositiveInt = 32 * MIB
    text_chars: PositiveInt = 8_000_000
    file_bytes: PositiveInt = 10 * MIB
    pdf_pages: PositiveInt = 100
    pdf_seconds: PositiveFloat = 10
    scan_seconds: PositiveFloat = 2
    json_values: PositiveInt = 2_000_000
    values: PositiveInt = 50_000
    nesting: int = Field(default=100, ge=8, le=200)
    event_bytes: PositiveInt = 16 * MIB
    answer_bytes: PositiveInt = 64 * MIB
    in_flight: PositiveInt = 2048
    in_flight_bytes: PositiveInt = 256 * MIB
    models: PositiveInt = 50


class Timeouts(Table):
    connect: PositiveFloat = 10
    idle: PositiveFloat = 600
    client: PositiveFloat = 60
    drain: PositiveFloat = 120


class StoreSettings(Table):
    url: SecretStr | None = None
    ttl: PositiveInt = 7 * 24 * 3600
    memory_bytes: PositiveInt = 32 * MIB


class TokenSettings(Table):
    ask_stream_usage: bool = True
    download_vocabulary: bool = False


class Price(Table):
    """Per million tokens. Cache reads and writes cost as much as other input unless they are given."""

    input: NonNegativeFloat
    output: NonNegativeFloat = 0
    cached: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    currency: str = Field(min_length=1, max_length=16)


class Settings(BaseSettings, AppSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    host: str = "127.0.0.1"
    port: Port = 8080
    admin_host: str = "127.0.0.1"
    admin_port: Port = 9464
    workers: PositiveInt = 1
    state_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(default_factory=_default_state_dir)
    secret: SecretStr | None = None
    previous_secrets: list[SecretStr] = []
    admin_token: SecretStr | None = None
    upstream_ca: Path | None = None
    pass_through: list[Annotated[str, StringConstraints(pattern=r"^([A-Z]+ )?/\S*$")]] = []
    apps: dict[str, AppSettings] = {}
    limits: Limits = Limits()
    timeouts: Timeouts = Timeouts()
    store: StoreSettings = StoreSettings()
    tokens: TokenSettings = TokenSettings()
    prices: dict[str, Price] = {}

    def by_app(self) -> dict[str, "Settings"]:
        """Each app's settings in full. Once an app has keys, the top level is an app only if it has keys too."""
        top = self.model_copy(update={"apps": {}})
        apps = {name: _for_app(top, own) for name, own in self.apps.items()}
        has_callers = top.gateway_keys or not any(app.gateway_keys for app in apps.values())
        return ({OTHER_APP: top} if has_callers else {}) | apps

    @field_validator("apps", mode="before")
    @classmethod
    def _names_are_empty_tables(cls, apps: Any) -> Any:
        return {str(name): {} for name in apps} if isinstance(apps, list) else apps

    @model_validator(mode="after")
    def _keeps_apps_apart(self) -> Self:
        if OTHER_APP in self.apps and self.apps[OTHER_APP].model_fields_set:
            raise ValueError(f"{OTHER_APP} is the name of the top level. Give [apps.{OTHER_APP}] another")
        apps = self.by_app()
        has_keys = any(app.gateway_keys for app in apps.values())
        for name, app in apps.items():
            where = "" if name == OTHER_APP else f"apps.{name}."
            if not all(app.gateway_keys):
                raise ValueError(f"{where}gateway_keys holds an empty key")
            if not app.gateway_keys and (has_keys or app != apps[OTHER_APP]):
                raise ValueError(f"the app {name} needs gateway_keys: a header cannot choose between policies")
            if app.upstream_key and not app.gateway_keys:
                raise ValueError("upstream_key needs gateway_keys, or anyone who reaches the gateway could spend it")
        for (name, app), (other_name, other) in combinations(apps.items(), 2):
            if app != other and not set(app.gateway_keys).isdisjoint(other.gateway_keys):
                raise ValueError(f"the apps {name} and {other_name} share a key. Give each gateway_keys of its own")
        return self


def _for_app(top: Settings, own: AppSettings) -> Settings:
    if not own.model_fields_set:
        return top
    # Neither key may open, or be sent to, what it was not meant for.
    moved = own.upstream is not None and own.upstream != top.upstream
    base = top.model_copy(update={"gateway_keys": [], "upstream_key": None if moved else top.upstream_key})
    app: Settings = overlaid(base, own)
    return app
