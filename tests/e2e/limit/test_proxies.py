"""How the client behind a trusted proxy is identified, and the warning when it cannot be."""

import pytest

from harness.lab import Lab
from harness.site import Site

ONCE = "[limit once]\npath = /robots.txt\nrate = 1r/h\nburst = 1\nnodelay = true"


def warnings(site: Site) -> list[str]:
    return [line for line in site.log().splitlines() if "event=client_address_missing" in line]


@pytest.mark.parametrize("header, form", [
    ("X-Real-IP", "{}"), ("cf-connecting-ip", "{}"),
    ("Forwarded", 'for=198.51.100.1, for="{}:4711";proto=https')])
def test_the_header_of_the_setting_names_the_client(lab: Lab, header: str, form: str) -> None:
    site = lab.launch(ONCE, trusted_proxies="127.0.0.1", client_address_header=header)
    statuses = [site.get("/robots.txt", headers={header: form.format(client),
                                                 "X-Forwarded-For": f"192.0.2.{n}"}).status
                for n, client in enumerate(["203.0.113.1", "203.0.113.2", "203.0.113.1"])]
    assert statuses == [200, 200, 429]

    for _ in range(110):
        site.get("/favicon.ico")
    assert warnings(site) == []


@pytest.mark.parametrize("header", ["X-Real-IP", "Forwarded"])
def test_a_proxy_that_sends_another_header_is_warned_of_once(lab: Lab, header: str) -> None:
    site = lab.launch(trusted_proxies="127.0.0.1")
    for _ in range(3):
        site.get("/favicon.ico", headers={header: "203.0.113.1"})
    [warning] = warnings(site)
    assert f"sends={header} " in warning and "client_address_header" in warning


def test_a_proxy_that_sends_none_is_warned_of_but_not_for_its_probes(lab: Lab) -> None:
    site = lab.launch(trusted_proxies="127.0.0.1")
    for path, count in ("/healthz", 0), ("/favicon.ico", 1):
        for _ in range(110):
            site.get(path)
        assert len(warnings(site)) == count
