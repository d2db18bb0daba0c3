"""What stands between the gateway and its peers in a bank: a private CA, a proxy, an ingress."""

import asyncio
import ssl
import subprocess

import pytest
import trustme

from tests.conftest import program
from tests.proxy import wire
from tests.proxy.conftest import Upstream, error_code, eventually, free_port, stream
from tests.proxy.wire import Said

NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    server { listen 127.0.0.1:%d; location /llm/ { proxy_pass %s/; } }
}
"""


@pytest.fixture
async def private(stack, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    upstream = await Upstream().start(stack, ssl_context=context)
    return {"upstream": f"https://127.0.0.1:{upstream.port}", "upstream_ca": tmp_path / "ca.pem"}


async def test_a_private_authority_is_trusted_only_when_given(private, start):
    trusting, doubting = await start(**private), await start(upstream=private["upstream"])
    assert (await trusting.hear("chat", "?")).text == "Merhaba!"
    assert await error_code(await doubting.post("chat", wire.request("chat", "?"))) == "upstream_tls"


@pytest.mark.parametrize(("no_proxy", "tunnels"), [("", 1), ("127.0.0.1", 0)])
async def test_https_proxy_is_used(no_proxy, tunnels, private, start, monkeypatch):
    asked = []

    async def pump(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(private["upstream"].rpartition(":")[2]))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer), return_exceptions=True)

    proxy = await asyncio.start_server(tunnel, "127.0.0.1", 0)
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:pw@127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
    monkeypatch.setenv("NO_PROXY", no_proxy)

    assert (await (await start(**private)).hear("chat", "?", stream=True)).text == "Merhaba!"
    assert [b"Basic bWU6cHc=" in head for head in asked] == [True] * tunnels
    proxy.close()


async def test_nginx_does_not_buffer_a_stream(door, upstream, tmp_path):
    async def handler(request):
        await stream(request, wire.events("chat", Said("bugün hava çok güzel " * 9), {})[:-2])
        await asyncio.Event().wait()

    upstream.handler, port = handler, free_port()
    (tmp_path / "nginx.conf").write_text(NGINX % (port, door.url))
    command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as nginx:  # noqa: ASYNC220
        try:
            await eventually((tmp_path / "nginx.pid").exists)
            body = wire.request("chat", "?", stream=True)
            async with door.http.post(f"http://127.0.0.1:{port}/llm/chat/completions", json=body) as response:
                assert await asyncio.wait_for(response.content.readuntil(b"hava"), 30)
        finally:
            nginx.kill()
