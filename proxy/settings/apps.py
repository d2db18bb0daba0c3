"""What an app can set for itself, and how that is laid over the top level."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    SecretStr,
)
from yarl import URL

from proxy.settings.guards import GuardTables
from proxy.settings.pii import PiiTables

OTHER_APP = "other"
"""The name of the app that the top-level settings make."""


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


class AppSettings(PiiTables, GuardTables):
    upstream: Annotated[str, AfterValidator(base_url)] | None = None
    upstream_key: SecretStr | None = None
    gateway_keys: list[SecretStr] = []
    models: list[str] = []
    """The names that it may ask for. Empty: any."""
    mode: Literal["enforce", "observe"] = "enforce"


def overlaid(base: Any, own: Any) -> Any:
    """Key by key, in tables at any depth. A list is replaced whole."""
    if isinstance(base, BaseModel) and isinstance(own, BaseModel):
        return base.model_copy(
            update={key: overlaid(getattr(base, key), getattr(own, key)) for key in own.model_fields_set}
        )
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: overlaid(base.get(key), value) for key, value in own.items()}
    return own
