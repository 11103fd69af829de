"""Runnel and its gate learn the host that was asked for, however the protocol names it."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import BINARY
from harness.lab import SERVERS, Lab
from harness.site import LaunchedSite
from runnel_stack.instance import Instance
from runnel_stack.process import program, run
from runnel_stack.web import Apache, Nginx, load_modules

FIRST, SECOND = "first.example", "second.example"
RULES = f"""
[limit second]
traffic = gate
host = {SECOND}
rate = 1r/h
"""

# curl's options for each way of naming a host. In an absolute URI the host outranks the header.
WAYS = {
    "header": ["--http1.1"],
    "absolute URI": ["--http1.1", "--request-target", "{url}"],
    "absolute URI, no header": ["--http1.0", "--request-target", "{url}", "--header", "Host:"],
    "absolute URI, other header": ["--http1.1", "--request-target", "{url}",
                                   "--header", "Host: {other}"],
    "HTTP/2": ["--http2-prior-knowledge"],
    "HTTP/3": ["--http3-only", "--insecure"],
}


def has_http3() -> bool:
    built = subprocess.run([program("nginx"), "-V"], capture_output=True, text=True).stderr
    return "http_v3_module" in built and "HTTP3" in run("curl", "--version")


@dataclass
class Front:
    site: LaunchedSite
    ports: dict[str, int]  # For the ways that are not served on the site's own port.

    def ask(self, way: str, authority: str, path: str, *options: str) -> tuple[int, str]:
        """Returns the status and the Location."""
        url = f"{'https' if way == 'HTTP/3' else 'http'}://{authority}{path}"
        other = FIRST if SECOND in authority.lower() else SECOND
        version, status, location = run(
            "curl", "--disable", "--silent", "--show-error", "--noproxy", "*", "--max-time", "30",
            "--connect-to", f"::127.0.0.1:{self.ports.get(way, self.site.port)}",
            "--output", "/dev/null", "--write-out", "%{http_version} %{http_code} %{redirect_url}",
            *(word.format(url=url, other=other) for word in WAYS[way]), *options, url).split(" ")
        assert version[0] == {"HTTP/2": "2", "HTTP/3": "3"}.get(way, "1")
        return int(status), location


def offer_newer_protocols(lab: Lab, site: LaunchedSite) -> dict[str, int]:
    """lighttpd speaks HTTP/2 unasked."""
    ports, web = {}, site.web
    if isinstance(web, Nginx):
        ports["HTTP/2"] = lab.port()
        web.workers = "1"
        web.server_extra = f"listen 127.0.0.1:{ports['HTTP/2']} http2;"
        if has_http3():
            ports["HTTP/3"] = lab.port()
            pem = lab.directory() / "site.pem"
            run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                "-noenc", "-subj", f"/CN={FIRST}", "-keyout", pem, "-out", pem)
            web.server_extra += (f"listen 127.0.0.1:{ports['HTTP/3']} quic;"
                                 f"ssl_certificate {pem}; ssl_certificate_key {pem};")
    elif isinstance(web, Apache):
        plain_command = web.command

        def command() -> list[str | Path]:
            return [*plain_command(), "-C", load_modules("http2"), "-c", "Protocols h2c http/1.1"]

        web.command = command
    return ports


@pytest.fixture(scope="module", params=SERVERS)
def front(request: pytest.FixtureRequest, session_lab: Lab) -> Iterator[Front]:
    """Each domain has a link /same, and /guarded is a page behind the gate."""
    server = request.param
    with Lab(session_lab) as lab:
        plain = lab.prepare(server=server, base_url=f"http://{FIRST}:{{port}}", domains=SECOND)
        site = LaunchedSite(Instance(plain.directory, BINARY, server, plain.port,
                                     plain.instance.settings, RULES, "/guarded"), server)
        site.instance.write_config()
        ports = offer_newer_protocols(lab, site)
        lab.start(site)
        site.create("https://example.com/first", alias="same")
        site.create("https://example.com/second", alias="same", domain=SECOND)
        yield Front(site, ports)


@pytest.fixture(params=WAYS)
def way(request: pytest.FixtureRequest, front: Front) -> str:
    if request.param == "HTTP/3" and "HTTP/3" not in front.ports:
        pytest.skip("HTTP/3 needs an nginx and a curl that have it")
    return request.param


def is_refused(front: Front, way: str) -> bool:
    """lighttpd serves no request that names two hosts."""
    return (front.site.server, way) == ("lighttpd", "absolute URI, other header")


def test_a_link_is_of_the_domain_that_was_asked_for(front: Front, way: str) -> None:
    for authority, name in [(FIRST, "first"), (SECOND, "second"), (f"{SECOND}:8443", "second"),
                            (f"{SECOND.upper()}.:8443", "second"), ("unknown.example", "first"),
                            ("[::1]:8443", "first")]:
        expected = (400, "") if is_refused(front, way) else (302, f"https://example.com/{name}")
        assert front.ask(way, authority, "/same") == expected, authority


def test_the_gate_goes_by_the_host_that_was_asked_for(front: Front, way: str) -> None:
    front.site.cli("buckets", "--reset", "--all")
    statuses = [front.ask(way, authority, "/guarded")[0]
                for authority in (FIRST, FIRST, SECOND, f"{SECOND}:8443", FIRST)]
    assert statuses == ([400] * 5 if is_refused(front, way) else [200, 200, 200, 429, 200])


def test_a_body_and_a_key_arrive(front: Front, way: str) -> None:
    status, _ = front.ask(way, SECOND, "/api/v1/urls", "--oauth2-bearer", front.site.admin,
                          "--json", '{"url": "https://example.com/", "title": "Café"}')
    assert status == (400 if is_refused(front, way) else 201)
