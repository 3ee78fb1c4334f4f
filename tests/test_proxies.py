"""Proxies and authorities from .env. 0.0.0.0 stands for the outside: it is this machine, but no loopback."""

import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest
import trustme

from heartbeat.clients.proxies import proxy_for
from tests.support.programs import Crontab
from tests.support.server import completion, free_port


def channel(kind, address):
    scheme = {"webhook": "http", "apprise": "json"}[kind]
    return f'[channel]\ntype = "{kind}"\nurl = "{scheme}://{address}/in"\n'


@pytest.fixture
def outside():
    return f"0.0.0.0:{free_port()}"


@pytest.fixture
def socks(webhook):
    """A SOCKS5 proxy that notes where it was asked to go, and goes to the webhook."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(64)
            self.request.sendall(b"\x05\x00")
            server.asked.append(self.request.recv(300))
            self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
            with socket.create_connection(webhook.server_address) as onward:
                threading.Thread(target=pump, args=(self.request, onward), daemon=True).start()
                pump(onward, self.request)

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.address = [], f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("kind", ["webhook", "apprise"])
@pytest.mark.parametrize("name", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_an_http_proxy_in_dotenv_carries_the_message(hb, serve, outside, kind, name):
    proxy = serve({"ok": True})
    hb.configure(f"{name}={proxy.url}\nno_proxy=::1,fc00::/7,[::1],*.lan\n", ".env")
    hb.configure(channel(kind, outside))
    assert hb.json("send", "Rain at five.", code=0)["receipt"] == "delivered"
    assert [request.headers["host"] for request in proxy.requests] == [outside]


@pytest.mark.parametrize("kind", ["webhook", "apprise"])
@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_carries_it_too(hb, webhook, socks, outside, kind, scheme):
    hb.configure(f"all_proxy={scheme}://{socks.address}\n", ".env")
    hb.configure(channel(kind, outside))
    hb("send", "Rain at five.", code=0)
    assert len(socks.asked) == 1 and b"Rain at five." in webhook.requests[0].body


def test_a_model_goes_through_the_proxy_while_a_loopback_channel_goes_direct(hb, serve, webhook, outside):
    proxy = serve(completion("A slow walk might be nice this week."))
    hb.configure(f"http_proxy={proxy.url.removeprefix('http://')}\n", ".env")
    hb.configure(f'[models.default]\nbase_url = "http://{outside}/v1"\nname = "far"\n{webhook.settings}')
    hb("run", "--force", code=0)
    assert len(proxy.requests) == 1 and webhook.texts() == ["A slow walk might be nice this week."]


def test_apprise_reaches_a_loopback_address_directly(hb, serve, webhook):
    proxy = serve({"ok": True})
    hb.configure(f"all_proxy={proxy.url}\n", ".env")
    hb.configure(channel("apprise", webhook.url.removeprefix("http://")))
    hb("send", "Rain at five.", code=0)
    assert (len(proxy.requests), len(webhook.requests)) == (0, 1)


@pytest.mark.parametrize("proxy", ["ftp://127.0.0.1:1", "http://127.0.0.1:{port}", "socks5://127.0.0.1:{port}"])
def test_a_proxy_that_cannot_be_used_is_named_and_nothing_counts_as_sent(hb, outside, proxy):
    hb.configure(f"all_proxy={proxy.format(port=free_port())}\n", ".env")
    hb.configure(channel("webhook", outside))
    assert "all_proxy" in hb("send", "Rain at five.", code=3).err
    assert hb.log("sent_content") == []


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [
        *((host, True) for host in ("localhost", "127.8.0.1", "::1", "192.168.3.4", "nas.lan", "qq.com", "a.qq.com")),
        *((host, False) for host in ("127.example.com", "192.169.0.1", "notqq.com")),
    ],
)
def test_which_hosts_go_direct(monkeypatch, host, is_direct):
    monkeypatch.setenv("https_proxy", "127.0.0.1:7890")
    monkeypatch.setenv("no_proxy", "192.168.0.0/16, *.lan,qq.com")
    assert (proxy_for("https", host) is None) == is_direct


@pytest.mark.parametrize("scheme", ["https", "jsons"])
def test_a_certificate_authority_in_dotenv_is_trusted(hb, serve, scheme):
    authority, context, server = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), serve({"ok": True})
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    kind = "webhook" if scheme == "https" else "apprise"
    hb.configure(f'[channel]\ntype = "{kind}"\nurl = "{server.url.replace("http", scheme)}/in"\n')
    hb("send", "Rain at five.", code=3)
    authority.cert_pem.write_to_path(hb.home / "ca.pem")
    hb.configure("SSL_CERT_FILE=ca.pem\n", ".env")
    hb("send", "Rain at five.", code=0)


def test_a_proxy_that_only_the_shell_has_is_noticed_and_the_doctor_does_without_it(hb, serve, outside):
    Crontab(hb)
    proxy = serve({"ok": True})
    shell = {"http_proxy": proxy.url}
    hb.configure(channel("webhook", outside))
    assert "Cron will not see http_proxy" in hb("cron", "install", env=shell, code=0).out
    checked = hb("doctor", "--send-test", env=shell, code=3).out
    assert "http_proxy is set in this shell" in checked and not proxy.requests
    hb.configure(f"HTTP_PROXY={proxy.url}\n", ".env")
    assert "http_proxy" not in hb("cron", "install", env=shell, code=0).out
    assert "http_proxy" not in hb("doctor", "--send-test", env=shell, code=0).out


def test_the_doctor_runs_a_command_without_the_shells_own_variables(hb):
    hb.configure('[models.default]\ncommand = ["sh", "-c", "echo $MODEL_WORD"]\n')
    assert "its answer was empty" in hb("doctor", env={"MODEL_WORD": "ready"}, code=3).out
    hb.configure("MODEL_WORD=ready\n", ".env")
    hb("doctor", code=0)
