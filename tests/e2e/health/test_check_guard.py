"""Checks and titles reach a special address only if outbound_networks lists it."""

import pytest

from harness.lab import Lab
from harness.site import Site
from targets import QUICK, Page, Target, checked, once, redirect, titled

REFUSED = {"health": None, "title": None,
           "checkRemark": "is not in a network that Runnel may visit"}


def assert_refused(site: Site, url: str) -> None:
    assert checked(site, site.create(url)).items() >= REFUSED.items()


def test_loopback_is_refused_in_any_spelling_even_if_webhooks_may_go_there(
        lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, fetch_titles=True, webhook_networks="127.0.0.0/8")
    url = target.serve("/", titled("Internal"))
    for link in [site.create(url.replace("127.0.0.1", host))
                 for host in ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]")]:
        assert checked(site, link).items() >= REFUSED.items()

    assert target.connections == 0
    assert site.counters()["check_refusals_total"] == 3


def test_a_redirect_to_an_unlisted_address_is_refused(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, fetch_titles=True, **QUICK)
    unlisted = Target(lab, "127.0.0.2")
    assert_refused(site, target.serve("/", redirect(unlisted.serve("/", titled("Internal")))))

    assert target.connections > 0
    assert unlisted.connections == 0


def test_a_proxy_gets_checked_addresses_and_its_faults_break_no_link(
        lab: Lab, target: Target, monkeypatch: pytest.MonkeyPatch) -> None:
    proxy = Target(lab)
    monkeypatch.setenv("http_proxy", proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    site = lab.launch(check_links=True, fetch_titles=True, **QUICK | {"check_interval": "24h"})
    address = target.url.removeprefix("http://")
    proxy.serve("/", titled("Tunnelled"))
    proxy.serve("/on", redirect(target.url.replace("127.0.0.1", "127.0.0.2")))

    once(site, site.create(target.url.replace("127.0.0.1", "localhost")), title="Tunnelled")
    assert_refused(site, f"{target.url}/on")
    assert proxy.paths() == [address, "/", address, "/on"]

    proxy.serve(address, Page(403))
    once(site, site.create(target.url), checkRemark="is refused by Runnel's proxy")
    proxy.shutdown()
    proxy.server_close()
    once(site, site.create(target.url), checkRemark="is waiting for Runnel's proxy, which is down")
    assert (site.counters()["check_failures_total"], target.connections) == (0, 0)
