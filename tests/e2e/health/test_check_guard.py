"""Checks and titles reach a special address only if outbound_networks lists it."""

import pytest

from harness.lab import Lab
from harness.site import Site
from targets import QUICK, Target, checked, redirect, titled

REFUSED = {"health": None, "title": None,
           "checkRemark": "is not in a network that Runnel may visit"}


def assert_refused(site: Site, url: str) -> None:
    assert checked(site, site.create(url)).items() >= REFUSED.items()


@pytest.mark.parametrize("settings", [{}, {"webhook_networks": "127.0.0.0/8"}],
                         ids=["by default", "with webhook_networks"])
def test_loopback_is_refused_in_any_spelling(lab: Lab, target: Target,
                                             settings: dict[str, str]) -> None:
    site = lab.launch(check_links=True, fetch_titles=True, **settings)
    url = target.serve("/", titled("Internal"))
    for host in ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]"):
        assert_refused(site, url.replace("127.0.0.1", host))

    assert target.connections == 0
    assert site.counters()["check_refusals_total"] == 3


def test_a_redirect_to_an_unlisted_address_is_refused(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, fetch_titles=True, **QUICK)
    unlisted = Target(lab, "127.0.0.2")
    assert_refused(site, target.serve("/", redirect(unlisted.serve("/", titled("Internal")))))

    assert target.connections > 0
    assert unlisted.connections == 0
