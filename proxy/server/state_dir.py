"""The state folder: the secrets that were not configured, and the published scorecards."""

import hashlib
import os
import secrets
import tempfile
from pathlib import Path

from pydantic import SecretStr, ValidationError

from proxy.errors import Rejection, UserError
from proxy.protocol.scorecard import Published
from proxy.settings import OTHER_APP, Settings, load

MAX_SCORECARDS = 200
SHORTEST_SECRET = 16
_FILES = {"secret": "secret", "admin_token": "admin-token"}


def with_secrets(settings: Settings) -> Settings:
    """Fill in the secret and the admin token from the state folder, creating them on first use."""
    try:
        kept = {
            name: _kept_secret(settings.state_dir / file)
            for name, file in _FILES.items()
            if not getattr(settings, name)
        }
    except OSError as error:
        raise UserError(
            f"cannot use the state folder {settings.state_dir}: {error.strerror}. "
            "Set TRSECEVAL_STATE_DIR to a folder that you can write to."
        ) from None
    return settings.model_copy(update=kept)


def guessable(settings: Settings) -> list[str]:
    """The names of the configured secrets that are short enough to guess."""
    return [name for name in _FILES if 0 < len(getattr(settings, name) or "") < SHORTEST_SECRET]


def find_admin_token(config: Path | None = None) -> str | None:
    """The configured admin token, else the one that a gateway on this machine created."""
    settings = load(config)
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    try:
        return (settings.state_dir / _FILES["admin_token"]).read_text().strip()
    except OSError:
        return None


def _kept_secret(path: Path) -> SecretStr:
    if not path.exists():
        draft = _draft(path, secrets.token_urlsafe(32).encode() + b"\n")
        try:
            # Unlike a rename, a link fails if another process was first, and then its secret stands.
            os.link(draft, path)
        except FileExistsError:
            pass
        finally:
            draft.unlink()
    value = path.read_text().strip()
    if len(value) < SHORTEST_SECRET:
        raise UserError(f"{path} is damaged: it is too short. Restore it, or delete it for a new one.")
    return SecretStr(value)


def _draft(path: Path, content: bytes) -> Path:
    """A complete file beside `path`, readable by its owner alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name)


class ScorecardStore:
    """The newest scorecard of each app, model and suite, one file each, so that workers and restarts agree."""

    def __init__(self, state_dir: Path) -> None:
        self._folder = state_dir / "scorecards"

    def put(self, card: Published) -> None:
        # Format 1 names a file without the app, and a newer scorecard has to replace that one.
        key = (card.model, card.suite) if card.app == OTHER_APP else (card.model, card.suite, card.app)
        path = self._folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.json"
        kept = _read(path)
        if kept and kept.finished > card.finished:
            return
        if not kept and len(self.all()) >= MAX_SCORECARDS:
            message = f"The gateway holds {MAX_SCORECARDS} scorecards. Delete old ones from its state folder."
            raise Rejection(409, "too_many_scorecards", message)
        _draft(path, card.model_dump_json().encode()).replace(path)

    def all(self) -> list[Published]:
        return [card for path in sorted(self._folder.glob("*.json")) if (card := _read(path))]


def _read(path: Path) -> Published | None:
    try:
        return Published.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        # One bad file must not take the live metrics down. Its gauges go missing, which the stale alert shows.
        return None
