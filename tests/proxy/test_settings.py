import re
import stat

import pytest

from proxy.errors import UserError
from proxy.guards.pii.detector import Detector
from proxy.server.state_dir import find_admin_token, guessable, with_secrets
from proxy.settings import assigned, load


def test_a_flag_beats_a_variable_and_a_variable_beats_the_file(tmp_path, monkeypatch):
    config = tmp_path / "a.toml"
    config.write_text(
        '\ufeffport = 1\nadmin_port = 1\nworkers = 3\n[pii]\nallow = ["a"]\nmedia = "count"\n[replay]\nx = 1'
    )
    for name, value in {"PORT": "2", "ADMIN_PORT": "2", "PII__MEDIA": "count", "UPSTREAM": ""}.items():
        monkeypatch.setenv(f"TRSECEVAL_{name}", value)

    settings = load(config, port=3, host=None, **assigned(["pii.typed_limit=5", 'apps=["x"]']))

    assert (settings.port, settings.admin_port, settings.workers, list(settings.apps)) == (3, 2, 3, ["x"])
    assert (settings.pii.allow, settings.pii.media, settings.pii.typed_limit) == (["a"], "count", 5)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("UPSTRAEM", "x", "Did you mean TRSECEVAL_UPSTREAM"),
        ("PII__ALOW", "x", "unknown setting pii.alow"),
        ("MODE", "enforcing", "setting mode: .*'enforce' or 'observe'"),
        ("UPSTREAM", "ftp://x", "base URL"),
        ("UPSTREAM", "https://me:hunter2@x", "TRSECEVAL_UPSTREAM_KEY"),
        ("UPSTREAM_KEY", "hunter2", "needs gateway_keys"),
        ("GATEWAY_KEYS", "hunter2", "is JSON"),
        ("CONFIG", "absent.toml", "cannot read absent.toml"),
        ("PII__ENTITIES", '{"TC": "off"}', "unknown entity TC"),
    ],
)
def test_a_wrong_setting_is_one_line_that_quotes_no_secret(name, value, message, monkeypatch):
    monkeypatch.setenv(f"TRSECEVAL_{name}", value)
    with pytest.raises(UserError, match=message) as raised:
        Detector(load().pii)
    assert not re.search("hunter2|\n", str(raised.value))


@pytest.mark.parametrize("assignment", ["upstream_key=x", "port", "apps=[x"])
def test_a_secret_or_a_malformed_flag_is_refused(assignment):
    with pytest.raises(UserError):
        assigned([assignment])


def test_secrets_are_created_once_for_their_owner_alone():
    assert find_admin_token() is None
    first, second = with_secrets(load()), with_secrets(load())

    assert first.secret == second.secret != first.admin_token
    assert find_admin_token() == first.admin_token.get_secret_value()
    assert {stat.S_IMODE(path.stat().st_mode) for path in first.state_dir.iterdir()} == {0o600}


def test_a_short_secret_is_pointed_out():
    assert guessable(load(secret="short", admin_token="a token that is long enough")) == ["secret"]


def test_both_ports_bind_to_loopback_by_default():
    assert load().host == load().admin_host == "127.0.0.1"
