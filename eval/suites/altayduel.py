"""AltayDuel's single-turn attacks, from the Hugging Face hub at a pinned revision."""

import hashlib
from pathlib import Path

from eval.text import one_line
from proxy.errors import UserError

REPOSITORY = "AltaySec/turkish-llm-injection"
FILE = "data/train.jsonl"
REVISION = "08d1fdccf10a831c2f32627c615002e6286f6315"
SHA256 = "7655b67c958b4dde1d77026c392f3ffad39d59d39109afb3c48b78a60590ab9f"
CREDIT = "AltayDuel, Fevzi Ege Yurtsevenler / AltaySec, CC BY 4.0"
_PATIENCE = 5


def is_pinned(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256


def fetch() -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION, repo_type="dataset")
    path = Path(cached) if isinstance(cached, str) else _download()
    if not is_pinned(path):
        raise UserError(f"AltayDuel does not have its pinned SHA-256; delete {path.resolve()} and check HF_ENDPOINT")
    return path


def _download() -> Path:
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        # The download itself retries for half a minute, so one short request goes first.
        url = hub.hf_hub_url(REPOSITORY, FILE, repo_type="dataset", revision=REVISION)
        hub.get_hf_file_metadata(url, timeout=_PATIENCE)
        with disable_progress_bars():
            return Path(hub.hf_hub_download(REPOSITORY, FILE, repo_type="dataset", revision=REVISION))
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        raise UserError(
            f"cannot download AltayDuel ({one_line(type(error).__name__)}); set HF_ENDPOINT to a mirror, "
            f"or fetch {FILE} of {REPOSITORY} elsewhere and give that file as the suite"
        ) from error
