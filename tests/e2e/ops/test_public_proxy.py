"""The proxy of docs/guides/docker.md, as it is written there, in front of docker/nginx.conf."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import ROOT
from harness.client import Client
from harness.lab import Lab
from harness.site import LaunchedSite

SECOND = "second.example"
RULES = """
[limit once]
path = /once
rate = 1r/h
"""


def replaced(text: str, replacements: dict[str, str | Path]) -> str:
    for old, new in replacements.items():
        assert text.count(old) == 1, old
        text = text.replace(old, str(new))
    return text


@pytest.fixture(scope="module")
def proxied(module_lab: Lab) -> Iterator[tuple[LaunchedSite, Client]]:
    """One nginx holds both server blocks, which have nothing in common but the upstream's name."""
    site = module_lab.prepare(RULES, domains=SECOND, trusted_proxies="127.0.0.1")
    public, published = module_lab.port(), module_lab.port()
    manual = (ROOT / "docs/guides/docker.md").read_text()
    [example] = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    site.web.http_extra = replaced(example, {
        "listen 80;": f"listen 127.0.0.1:{public};",
        "127.0.0.1:8080;": f"127.0.0.1:{published};",
    }) + replaced((ROOT / "docker/nginx.conf").read_text(), {
        "include snippets/runnel-upstream.conf;": "",
        "listen 80;": f"listen 127.0.0.1:{published};",
        "snippets/runnel.conf": site.web.snippet("nginx/runnel.conf"),
    })
    yield module_lab.start(site), Client(public)


@pytest.fixture
def site(proxied: tuple[LaunchedSite, Client]) -> LaunchedSite:
    return proxied[0]


@pytest.fixture
def proxy(proxied: tuple[LaunchedSite, Client]) -> Client:
    return proxied[1]


@pytest.mark.parametrize("length", [5000, 8000])
def test_a_long_target_is_followed(site: LaunchedSite, proxy: Client, length: int) -> None:
    url = "https://example.com/".ljust(length, "x")
    made = proxy.post("/api/v1/urls", {"url": url}, key=site.admin)
    assert made.status == 201
    reply = proxy.get(f"/{made.json['id']}")
    assert (reply.status, reply.location) == (302, url)


def test_the_largest_body_is_imported(site: LaunchedSite, proxy: Client) -> None:
    rows = "".join(f"big{n},https://example.com/{n}?".ljust(7999, "x") + "\n" for n in range(1048))
    body = f"code,url\n{rows}last,https://example.com/".ljust(8 << 20, "z").encode()
    sent = {"key": site.admin, "headers": {"Content-Type": "text/csv"}, "timeout_s": 120}

    refused = proxy.post("/api/v1/import", body=body + b"z", **sent)
    assert refused.status == 413 and refused.json["status"] == 413, "Runnel's refusal, not nginx's"
    assert proxy.post("/api/v1/import", body=body, **sent).status == 200
    assert proxy.get("/last").location == body.decode().rpartition(",")[2]


def test_each_domain_has_its_own_links(site: LaunchedSite, proxy: Client) -> None:
    site.create("https://example.com/first", alias="same")
    site.create("https://example.com/second", alias="same", domain=SECOND)
    assert proxy.get("/same").location == "https://example.com/first"
    assert proxy.get("/same", headers={"Host": SECOND}).location == "https://example.com/second"


def test_each_client_has_its_own_bucket(proxy: Client) -> None:
    statuses = [proxy.get("/once", source=f"127.0.0.{last}").status for last in (2, 3, 2)]
    assert statuses == [404, 404, 429]
