"""Reading the settings from flags, variables and a TOML file."""

import difflib
import functools
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import (
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsError,
)

from proxy.errors import UserError
from proxy.settings.gateway import PREFIX, Settings

_NOT_SETTINGS = ("TRSECEVAL_REPLAY_", "TRSECEVAL_API_KEY", "TRSECEVAL_JUDGE_API_KEY", "TRSECEVAL_CONFIG")
_SECRETS = ("secret", "previous_secrets", "admin_token", "upstream_key", "gateway_keys", "store.url")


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
        if name in _SECRETS or name.endswith((".upstream_key", ".gateway_keys")):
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
