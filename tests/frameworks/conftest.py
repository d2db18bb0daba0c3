import os

import pytest

from tests.frameworks.model import ScriptedModel
from tests.proxy.conftest import door, http, stack, start

__all__ = ["door", "http", "stack", "start"]


@pytest.fixture(autouse=True)
def _no_tracing(monkeypatch):
    """A developer's own settings could have LangChain send its traces out."""
    for name in list(os.environ):
        if name.startswith(("LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


@pytest.fixture
async def upstream(stack):
    return await ScriptedModel().start(stack)
