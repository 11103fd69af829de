"""The gate behind Debian's Caddy and HAProxy, with the shipped files, and behind the Traefik that
TEST_TRAEFIK names, with the manual's lines."""

import contextlib
import os
import re
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bursts import new_client, statuses
from harness import ROOT
from harness.client import Client
from harness.lab import Lab
from harness.site import LaunchedSite
from harness.wait import at_once, until
from runnel_stack.process import Server, program
from runnel_stack.web import CONF

SECRET = "0123456789abcdef0123456789abcdef"
RULES = """
[limit own]
traffic = own
path = /api/*
rate = 1r/h
[limit customer]
host = api.example
methods = POST
path = /orders
key = apikey + query:shop
rate = 1r/h
burst = 2
nodelay = true
[limit page]
path = /page
rate = 1r/h
[limit login]
path = /login/*
on = 401
rate = 1r/h
burst = 3
"""


class Application(BaseHTTPRequestHandler):
    """Repeats the request."""

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        echo = f"{self.requestline}\n{self.headers}".encode() + body
        self.send_response(401 if self.path.endswith("/wrong") else 200)
        self.send_header("Content-Length", str(len(echo)))
        self.end_headers()
        self.wfile.write(echo)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


class Proxy(Server):
    def __init__(self, lab: Lab, site: LaunchedSite, application: str, fails_open: bool,
                 secret: str) -> None:
        self.port = lab.port()
        super().__init__("proxy", lab.directory(), f"127.0.0.1:{self.port}")
        self.runnel, self.application = f"127.0.0.1:{site.port}", application
        self.fails_open, self.secret = fails_open, secret

    def launcher(self, name: str, text: str) -> tuple[list[str], Path]:
        """Writes its configuration, with the local addresses in place of the examples'."""
        text = re.sub("127.0.0.1:(8080|3000)",
                      lambda found: self.runnel if found[1] == "8080" else self.application, text)
        (self.directory / name).write_text(text)
        homes = [f"{home}={self.directory}"
                 for home in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")]
        return ["env", f"RUNNEL_GATE_SECRET={self.secret}", *homes], self.directory / name


class Caddy(Proxy):
    def command(self) -> list[str | Path]:
        snippet = CONF / "caddy" / "runnel-gate.caddy"
        example = "".join(re.findall(r"(?m)^#     ( {4}.*\n)", snippet.read_text()))
        route, opening, errors = example.partition("    handle_errors")
        env, config = self.launcher("Caddyfile", f"""{{
            admin off
            auto_https off
        }}
        import {snippet}
        http://:{self.port} {{
            bind 127.0.0.1
            {route}{opening + errors if self.fails_open else ""}
        }}""")
        return [*env, program("caddy"), "run", "--adapter", "caddyfile", "--config", config]


class HAProxy(Proxy):
    def command(self) -> list[str | Path]:
        text = (CONF / "haproxy" / "runnel-gate.cfg").read_text()
        text = text.replace("/usr/share/runnel", str(CONF)).replace(":80\n", f"{self.address}\n")
        if self.fails_open:
            text = re.sub(".*deny_status 503.*", "", text)
        env, config = self.launcher("haproxy.cfg", text)
        return [*env, program("haproxy"), "-db", "-f", config]


class Traefik(Proxy):
    def command(self) -> list[str | Path]:
        if not os.environ.get("TEST_TRAEFIK"):
            pytest.skip("TEST_TRAEFIK is not set")
        manual = (ROOT / "docs/guides/gate.md").read_text().partition("### Traefik")[2]
        text = manual.split("```")[1].removeprefix("yaml").replace("SECRET", self.secret)
        env, config = self.launcher("site.yaml", text.replace("Host(`app.example.com`)",
                                                              "PathPrefix(`/`)"))
        return [*env, os.environ["TEST_TRAEFIK"], "--global.checkNewVersion=false",
                "--global.sendAnonymousUsage=false", f"--entryPoints.web.address={self.address}",
                f"--providers.file.filename={config}"]

    def is_ready(self) -> bool:
        return Client(self.port).get("/").status != 404


@pytest.fixture(scope="module")
def application() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Application) as server:
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def site(lab: Lab) -> LaunchedSite:
    return lab.launch(RULES, gate_secret=SECRET)


@contextlib.contextmanager
def guarded(kind: type[Proxy], lab: Lab, site: LaunchedSite, application: str,
            fails_open: bool = False, secret: str = SECRET) -> Iterator[Client]:
    with kind(lab, site, application, fails_open, secret) as proxy:
        yield Client(proxy.port)


@pytest.mark.parametrize("kind", [Caddy, HAProxy, Traefik])
def test_requests_are_limited(kind: type[Proxy], lab: Lab, site: LaunchedSite,
                              application: str) -> None:
    with guarded(kind, lab, site, application) as client:
        replies = [client.post("/orders?shop=1", body=b"x" * 100_000, key=key, source=new_client(),
                               headers={"Host": "api.example"}) for key in "aaab"]
        assert statuses(replies) == [200, 200, 429, 200]
        assert replies[0].text.startswith("POST /orders?shop=1 ") and "Bearer a" in replies[0].text
        assert replies[0].text.endswith("x" * 100_000) and SECRET not in replies[0].text
        told = [reply.headers["RateLimit-Remaining"] for reply in replies]
        assert told == ([None, None, "0", None] if kind is Traefik else ["1", "0", "0", "1"])
        assert replies[2].json["code"] == "RAT-001"
        assert int(replies[2].headers["Retry-After"]) > 3000
        assert client.get("/free").headers["RateLimit-Limit"] is None

        lies = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Uri": "/free", "Accept": "text/html",
                "Runnel-Gate-Secret": "mine"}
        source = new_client()
        assert client.get("/page", source=source).status == 200
        page = client.get("/page", source=source, headers=lies)
        assert page.status == 429 and "<h1>Too many requests" in page.text
        assert client.get("/page", source=new_client(), headers=lies).status == 200


@pytest.mark.parametrize("kind, fails_open, status", [
    (Caddy, False, 502), (Caddy, True, 200), (HAProxy, False, 503), (HAProxy, True, 200),
    (Traefik, False, None)])
def test_while_runnel_is_down(kind: type[Proxy], fails_open: bool, status: int | None, lab: Lab,
                              site: LaunchedSite, application: str) -> None:
    with guarded(kind, lab, site, application, fails_open) as client:
        assert statuses(client.get("/page") for _ in range(2)) == [200, 429]
        too_long = client.get("/page", headers={"Cookie": "x" * 10_000})
        assert too_long.status == 400, "an answer that a client can provoke opens nothing"
        for server in (site.master, site.web):
            server.stop()
            reply = client.post("/page?a=b", body=b"sent")
            assert reply.status == status if status else reply.status >= 500
            assert not fails_open or re.fullmatch(r"(?s)POST /page\?a=b .*sent", reply.text)
        site.master.start()
        site.web.start()
        assert client.get("/page").status == 429


@pytest.mark.parametrize("kind", [Caddy, HAProxy])
def test_a_wrong_secret_is_not_taken_for_an_outage(kind: type[Proxy], lab: Lab, site: LaunchedSite,
                                                   application: str) -> None:
    with guarded(kind, lab, site, application, fails_open=True, secret="wrong") as client:
        site.cli("buckets", "--reset", "--all")
        reply = client.get("/free")
        assert reply.status == 401 and "gate_secret" in reply.json["detail"]


def test_haproxy_reports_outcomes(lab: Lab, site: LaunchedSite, application: str) -> None:
    with guarded(HAProxy, lab, site, application) as client:
        assert statuses(client.get("/login/right") for _ in range(6)) == [200] * 6
        until(lambda: site.counters()["outcomes_total"] == 6, "the reports")
        guesses = at_once(10, lambda _: client.get("/login/wrong"))
        assert sorted(statuses(guesses)) == [401] * 3 + [429] * 7
        assert client.get("/login/right").status == 429
        assert client.get("/login/right", source=new_client()).status == 200
