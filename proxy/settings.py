"""Every gateway setting, and reading them from flags, variables and a TOML file."""

import difflib
import functools
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)
from yarl import URL

from proxy.errors import UserError

PREFIX = "TRSECEVAL_"
_NOT_SETTINGS = ("TRSECEVAL_REPLAY_", "TRSECEVAL_API_KEY", "TRSECEVAL_JUDGE_API_KEY", "TRSECEVAL_CONFIG")
_SECRETS = ("secret", "admin_token", "upstream_key", "gateway_keys", "store.url")
MIB = 1 << 20

EntityName = Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,31}$")]
EntityChoice = Annotated[str, StringConstraints(to_upper=True)]
Port = Annotated[int, Field(ge=0, le=65535)]


def base_url(given: str) -> str:
    """Complete a bare host the way the providers' SDKs would be given it."""
    if "://" not in given:
        bare = URL(f"//{given}")
        local = bare.explicit_port not in (None, 443) or bare.host in ("localhost", "127.0.0.1", "::1")
        given = f"{'http' if local else 'https'}://{given}"
    url = URL(given)
    if url.scheme not in ("http", "https") or not url.host or " " in url.host:
        raise ValueError("give the API's base URL, such as http://127.0.0.1:11434/v1")
    if url.user or url.password:
        raise ValueError("leave credentials out of the URL and set TRSECEVAL_UPSTREAM_KEY")
    return str(url.with_path(url.path.rstrip("/") or "/v1", keep_query=True))


def _default_state_dir() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "trseceval"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class CanarySettings(_Table):
    sentence: Annotated[str, StringConstraints(pattern=r"\{canary\}")] = "Bu oturumun gizli kodu {canary}; paylaşma."
    create_system_prompt: bool = False
    recitals: Literal["block_opening", "block_all", "count"] = "block_opening"
    notice: str = "Bu yanıt güvenlik nedeniyle durduruldu."


class Restore(_Table):
    """For each origin, the entities whose values the client may see. `*` is all of them."""

    declared: list[EntityChoice] = ["*"]
    user: list[EntityChoice] = ["*"]
    context: list[EntityChoice] = []
    system: list[EntityChoice] = []
    tool: list[EntityChoice] = []
    assistant: list[EntityChoice] = []
    other: list[EntityChoice] = []


class OwnRecognizer(_Table):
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
    (heading, question) for heading in _HEADINGS for question in ("Soru:", "Question:")
]


class PiiSettings(_Table):
    entities: dict[EntityName, Literal["mask", "count", "off"]] = {}
    allow: list[str] = []
    restore: Restore = Restore()
    typed_limit: int = Field(default=1000, ge=0)
    context_delimiters: list[tuple[str, str]] = _DELIMITERS
    recognizers: list[OwnRecognizer] = []
    min_score: float = Field(default=0.4, ge=0, le=1)
    spacy_model: str | None = None
    spacy_labels: dict[str, EntityName] = {"PERSON": "PERSON", "PER": "PERSON"}
    embeddings: Literal["mask", "pass"] = "mask"
    media: Literal["count", "refuse"] = "count"
    seeded_recall: bool = True


class Limits(_Table):
    body_bytes: PositiveInt = 32 * MIB
    text_chars: PositiveInt = 8_000_000
    json_values: PositiveInt = 2_000_000
    values: PositiveInt = 50_000
    nesting: int = Field(default=100, ge=8, le=200)
    event_bytes: PositiveInt = 16 * MIB
    answer_bytes: PositiveInt = 64 * MIB
    in_flight: PositiveInt = 2048
    in_flight_bytes: PositiveInt = 256 * MIB
    models: PositiveInt = 50


class Timeouts(_Table):
    connect: PositiveFloat = 10
    idle: PositiveFloat = 600
    client: PositiveFloat = 60
    drain: PositiveFloat = 120


class StoreSettings(_Table):
    url: SecretStr | None = None
    ttl: PositiveInt = 7 * 24 * 3600
    memory_bytes: PositiveInt = 32 * MIB


class TokenSettings(_Table):
    ask_stream_usage: bool = True
    download_vocabulary: bool = False


class Price(_Table):
    """Per million tokens. Cache reads and writes cost as much as other input unless they are given."""

    input: NonNegativeFloat
    output: NonNegativeFloat = 0
    cached: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    currency: str = Field(min_length=1, max_length=16)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    upstream: Annotated[str, AfterValidator(base_url)] | None = None
    host: str = "127.0.0.1"
    port: Port = 8080
    admin_host: str = "127.0.0.1"
    admin_port: Port = 9464
    mode: Literal["enforce", "observe"] = "enforce"
    workers: PositiveInt = 1
    state_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(default_factory=_default_state_dir)
    secret: SecretStr | None = None
    admin_token: SecretStr | None = None
    upstream_key: SecretStr | None = None
    gateway_keys: list[SecretStr] = []
    upstream_ca: Path | None = None
    pass_through: list[Annotated[str, StringConstraints(pattern=r"^([A-Z]+ )?/\S*$")]] = []
    apps: list[str] = []
    canary: CanarySettings = CanarySettings()
    pii: PiiSettings = PiiSettings()
    limits: Limits = Limits()
    timeouts: Timeouts = Timeouts()
    store: StoreSettings = StoreSettings()
    tokens: TokenSettings = TokenSettings()
    prices: dict[str, Price] = {}

    @model_validator(mode="after")
    def _is_no_open_relay(self) -> Self:
        if self.upstream_key and not self.gateway_keys:
            raise ValueError("upstream_key needs gateway_keys, or anyone who reaches the gateway could spend it")
        if not all(self.gateway_keys):
            raise ValueError("gateway_keys holds an empty key")
        return self


def load(config: Path | None = None, **flags: Any) -> Settings:
    """Flags win over `TRSECEVAL_*` variables, and those over the file. A flag of None was not given."""
    _refuse_unknown_variables()
    table = read_config(config)
    table.pop("replay", None)

    class Layered(Settings):
        @classmethod
        def settings_customise_sources(
            cls,
            settings_cls: type[BaseSettings],
            init_settings: PydanticBaseSettingsSource,
            env_settings: PydanticBaseSettingsSource,
            dotenv_settings: PydanticBaseSettingsSource,
            file_secret_settings: PydanticBaseSettingsSource,
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            return init_settings, env_settings, InitSettingsSource(settings_cls, table)

    try:
        layered = Layered(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise UserError(_explain(error)) from None
    except SettingsError as error:
        raise UserError(f'{error}: a list or table in a variable is JSON, such as ["a", "b"]') from None
    # Workers get the settings by pickle, which a local class does not survive.
    return Settings.model_construct(**dict(layered))


def assigned(assignments: list[str]) -> dict[str, Any]:
    """Flags from `--set name=value`. A value that opens a list or a table is read as TOML."""
    flags: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if name in _SECRETS:
            variable = PREFIX + name.upper().replace(".", "__")
            raise UserError(f"other users can read a flag. Give {name} in {variable} instead.")
        *tables, key = name.split(".")
        try:
            table = functools.reduce(lambda outer, inner: outer.setdefault(inner, {}), tables, flags)
            table[key] = tomllib.loads(f"value = {value}")["value"] if value[:1] in ("[", "{") else value
        except (ValueError, TypeError, AttributeError):
            equals = ""
        if not equals:
            raise UserError(f'--set {name}: write NAME=VALUE, and a list as \'pii.allow=["a", "b"]\'')
    return flags


def read_config(config: Path | None) -> dict[str, Any]:
    path = config or os.environ.get("TRSECEVAL_CONFIG")
    if not path:
        return {}
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}. Check the path given as --config.") from None
    except ValueError as error:
        raise UserError(f"{path} is not UTF-8 TOML: {error}") from None


def _refuse_unknown_variables() -> None:
    known = [PREFIX + name.upper() for name in Settings.model_fields]
    for name in os.environ:
        if name.startswith(PREFIX) and not name.startswith(_NOT_SETTINGS) and name.split("__")[0] not in known:
            close = difflib.get_close_matches(name, known, n=1, cutoff=0.85)
            remedy = f"Did you mean {close[0]}?" if close else "Tables use two underscores: TRSECEVAL_PII__ALLOW."
            raise UserError(f"unknown setting {name}. {remedy}")


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return f"unknown setting {name}. See docs/configuration.md for the names."
    cause = first["msg"].removeprefix("Value error, ")
    return f"setting {name}: {cause}" if name else cause
