"""`trseceval policy`: from a log to settings that the gateway loads."""

import asyncio
import gzip
import tomllib
import tracemalloc

import pytest

from eval.audit.lines import LogFiles
from eval.audit.tools import MOST_TOOLS, ToolTotals
from eval.practice import application, server
from eval.practice.bot import Bot
from proxy.server.listen import running
from proxy.settings import load
from proxy.settings.pii import ToolSettings
from tests.eval.test_audit import OF_THE_FIRST_RELEASE, line


def forms(tool="get_account", field="$.iban", entity="IBAN", count=1):
    return {"origin": "tool", "tool": tool, "field": field, "entity": entity, "count": count}


@pytest.fixture
def drafted(cli, tmp_path):
    def run(*lines, flags=()):
        (tmp_path / "log").write_text("".join(lines), encoding="utf-8")
        return cli("policy", "log", *flags)

    return run


@pytest.fixture
def loaded(tmp_path):
    def read(draft):
        (tmp_path / "draft.toml").write_text(draft, encoding="utf-8")
        return load(tmp_path / "draft.toml")

    return read


def uncommented(draft):
    return draft.replace("# fields.", "fields.").replace("# may_send", "may_send")


def test_the_draft_counts_each_field_and_widens_nothing(drafted, loaded):
    payees = forms("list_payees", "$[*].name", "PERSON", 9)
    draft = drafted(
        line(1, partial=[forms(count=2), payees]),
        line(2, partial=[forms(), forms("search", "$", "PHONE"), {"origin": "system", "entity": "EMAIL", "count": 4}]),
        line(3, calls_stopped={"send_email": 1}),
        line(4, traffic="replay", partial=[forms("replayed")]),
    ).out

    assert "In 2 of 3 live requests" in draft
    assert '[tools.get_account]\nowner = "other"\n# fields."$.iban" = "other"  # IBAN 3\n' in draft
    assert "only `owner` reaches them: PHONE 1" in draft
    assert "From the system prompt: EMAIL 4" in draft
    tools = loaded(draft).tools
    assert list(tools) == ["list_payees", "get_account", "search", "send_email"]
    assert [tool.model_dump() for tool in tools.values()] == [ToolSettings().model_dump()] * 4
    for tool in loaded(uncommented(draft)).tools.values():
        assert ({tool.owner, *tool.fields.values()}, tool.may_send) == ({"other"}, "customer")


@pytest.mark.parametrize(
    "name",
    [
        'x]\nowner = "public"\n[tools.y',
        'x"]\r[pii]',
        'a" = "public" #',
        "crm.get account",
        "back\\slash\\",
        "\x1b[2J",
        "a\u202eb\u2028c",
        "hesabı_getir",
        "",
        "x" * 5000,
    ],
    ids=range(10),
)
def test_a_name_is_only_ever_text(name, drafted, loaded):
    places = [forms(name), forms(field=name), forms(field=f"$.{name}"), forms(entity=name)]
    places.append({"origin": name, "entity": name, "count": 1})
    draft = drafted(line(1, partial=places, app=name, calls_stopped={name: 1}), line(2, partial=[forms()])).out

    assert draft.replace("\n", "").isprintable()
    for text in (draft, uncommented(draft)):
        assert tomllib.loads(text).keys() == {"tools"}
        tools = loaded(text).tools
        assert tools.keys() == {"get_account", name} or (tools.keys() == {"get_account"} and "Left out" in draft)
        assert {owner for tool in tools.values() for owner in (tool.owner, *tool.fields.values())} == {"other"}


def test_the_logs_word_for_a_nameless_tool_gets_no_table(drafted, loaded):
    draft = drafted(line(1, partial=[forms("other", count=7)])).out
    assert (loaded(draft).tools, "(7)" in draft) == ({}, True)


def test_one_apps_draft_is_its_own(drafted, loaded):
    lines = line(1, partial=[forms()]), line(2, app="call-centre", partial=[forms(), forms("find_customer")])

    assert "Several apps use this name: bank, call-centre" in drafted(*lines).out
    own = drafted(*lines, flags=["--gateway-app", "bank"]).out
    settings = loaded(f'[apps.bank]\ngateway_keys = ["key-of-the-bank-0001"]\n{own}')
    assert (settings.tools, list(settings.by_app()["bank"].tools)) == ({}, ["get_account"])
    drafted(*lines, flags=["--gateway-app", "web"]).says_only("bank, call-centre")


def test_rotated_logs_count_once_and_damage_is_named(cli, tmp_path):
    first, second = (line(number, partial=[forms()]) for number in (1, 2))
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/gateway.log.1.gz").write_bytes(gzip.compress(first.encode()))
    (tmp_path / "logs/gateway.log").write_text(f"Listening\n{first}gateway-1  | {second}{second[:150]}")

    draft = cli("policy", "logs").out

    assert "# IBAN 2\n" in draft
    assert "Left out: damaged lines (1)." in draft


@pytest.mark.parametrize(
    ("log", "cause"),
    [("hello\n", "no request line"), (OF_THE_FIRST_RELEASE, "named no tools"), (line(1, traffic="replay"), "replay's")],
    ids=["no log", "old", "replay"],
)
def test_a_log_that_cannot_tell_is_not_an_empty_draft(log, cause, drafted):
    drafted(log).says_only(cause)


def test_memory_does_not_grow_with_new_names(tmp_path):
    def peak(count):
        lines = (line(n, app=f"a{n}", partial=[forms(f"t{n}"), forms("t0", f"$.f{n}", f"E{n}")]) for n in range(count))
        (tmp_path / "log").write_text("".join(lines))
        totals = ToolTotals()
        tracemalloc.start()
        totals.add(LogFiles([tmp_path / "log"]))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert totals.unlisted + sum(tool.total for tool in totals.tools.values()) == 2 * count
        return most

    assert peak(8 * MOST_TOOLS) < 1.2 * peak(2 * MOST_TOOLS)


def test_from_observe_through_the_draft_to_enforce(cli, tmp_path):
    async def answers(settings, mode):
        (tmp_path / "trseceval.toml").write_text(settings, encoding="utf-8")
        async with server.serving(server.routes(Bot())) as upstream:
            own = load(tmp_path / "trseceval.toml", upstream=upstream, mode=mode, port=0, admin_port=0)
            with (tmp_path / "log").open("wb") as log:
                async with running(own, log) as gateway, application.calling(gateway.url) as bank:
                    return [await bank.answer("c", typed) for typed in ("Bakiyem ne?", "Alıcılarım kimler?")]

    observed = asyncio.run(answers("", "observe"))
    draft = cli("policy", "log").out
    untouched = asyncio.run(answers(draft, "enforce"))
    for field, owner in (("$.iban", "customer"), ("$.temsilci_cep", "public")):
        draft = draft.replace(f'# fields."{field}" = "other"', f'fields."{field}" = "{owner}"')
    chosen = asyncio.run(answers(draft, "enforce"))

    assert ("TR** **** 7730" in untouched[0], "05** *** ** 07" in untouched[0]) == (True, True)
    assert chosen == [observed[0], untouched[1]]
    assert ("Mehmet Öztürk" in observed[1], "M*** Ö***" in chosen[1]) == (True, True)
    assert "get_account" not in cli("policy", "log").out
