import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_collection_finish():
    """The frameworks' modules are millions of objects, which every full collection would walk again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test reads the developer's settings or keys, or writes to their state folder."""
    for name in list(os.environ):
        if name.startswith(("TRSECEVAL_", "OTEL_", "OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TRSECEVAL_STATE_DIR", str(tmp_path / "state"))


def shared(path):
    """A file of the public data beside the checkout."""
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


def program(name):
    """The path of a program that a test needs. CI installs them all, so there a missing one fails."""
    found = shutil.which(name)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found
