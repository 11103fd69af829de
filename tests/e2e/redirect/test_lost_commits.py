"""A write is committed, but MariaDB's answer is lost. The client gets 503, and tries again.

The keeper learns of the write within 200 ms, which could hide a fault, so each case runs in rounds.
"""

from collections.abc import Callable

import pytest

from harness.client import Reply
from harness.lab import Lab
from harness.relay import Relay
from harness.site import Site
from harness.wait import until
from managing import URLS, unique

OLD, NEW = "https://example.com/old", "https://example.com/new"

pytestmark = pytest.mark.parametrize("round_", range(3))


@pytest.fixture(scope="module")
def relay(module_lab: Lab) -> Relay:
    return module_lab.enter_context(Relay(module_lab, module_lab.shared_backends()[0].address))


@pytest.fixture(scope="module")
def site(module_lab: Lab, relay: Relay) -> Site:
    site = module_lab.launch(mariadb=module_lab.shared_backends()[0], database_host=relay.address)
    assert site.admin  # Made now, before any answer is lost.
    return site


@pytest.fixture
def lose(relay: Relay) -> Callable[[Callable[[], Reply]], None]:
    def send_in_vain(send: Callable[[], Reply]) -> None:
        with relay.losing(b"COMMIT", after=b"UPDATE counter"):
            assert send().status == 503
    return send_in_vain


def cached_link(site: Site, **fields: object) -> str:
    code = site.create(OLD, key=site.admin, **fields)["id"]
    assert site.get(f"/{code}").location == OLD
    return code


@pytest.mark.parametrize("way, status", [("key", 201), ("reuse", 200), ("alias", 409)])
def test_a_new_link_redirects(site, lose, way, status, round_) -> None:
    code = unique()
    assert site.get(f"/{code}").status == 404

    def send() -> Reply:
        return site.post(URLS, {"url": NEW, "alias": code, "reuse": way == "reuse"}, key=site.admin,
                         headers={"Idempotency-Key": code} if way == "key" else {})

    lose(send)
    assert send().status == status
    assert site.get(f"/{code}").location == NEW


@pytest.mark.parametrize("method, fields, status, location", [
    ("PATCH", {"url": NEW}, 200, NEW),
    ("PATCH", {"disabled": True}, 200, None),
    ("DELETE", None, 404, None),
])
def test_an_edit_holds(site, lose, method, fields, status, location, round_) -> None:
    code = cached_link(site)

    def send() -> Reply:
        return site.request(method, f"{URLS}/{code}", fields, key=site.admin)

    lose(send)
    assert send().status == status
    assert site.get(f"/{code}").location == location


@pytest.mark.parametrize("path", [URLS + "/{}", URLS + "?q={}"])
def test_an_edit_holds_once_it_has_been_read_back(site, lose, path, round_) -> None:
    code = cached_link(site)
    lose(lambda: site.patch(f"{URLS}/{code}", {"url": NEW}, key=site.admin))
    assert NEW in site.get(path.format(code), key=site.admin).text
    assert site.get(f"/{code}").location == NEW


@pytest.mark.parametrize("more, matched", [({}, 1), ({"state": "active"}, 0)])
def test_a_ban_holds(site, lose, more, matched, round_) -> None:
    code = cached_link(site, tags=[tag := unique()])

    def send() -> Reply:
        return site.post("/api/v1/bans", {"tag": tag, "dryRun": False, **more}, key=site.admin)

    lose(send)
    assert send().json["matched"] == matched
    assert site.get(f"/{code}").status == 404


def test_an_import_and_a_sync_hold(site, lose, round_) -> None:
    code = unique()
    for query, url in ("", OLD), ("?sync=true", NEW):
        def send() -> Reply:
            return site.post(f"/api/v1/import{query}", body=f"code,url\n{code},{url}\n".encode(),
                             key=site.admin)

        lose(send)
        assert send().json["summary"]["unchanged"] == 1
        assert site.get(f"/{code}").location == url


def test_a_visit_whose_commit_went_unanswered_is_delivered_once(site, relay, round_) -> None:
    code = site.create(OLD, maxVisits=2)["id"]
    with relay.losing(b"COMMIT", after=b"used_visits = used_visits + ("):
        assert site.get(f"/{code}").location == OLD
    assert [site.get(f"/{code}").status for _ in range(2)] == [302, 404]


def test_a_visit_is_given_back_if_mariadb_then_stays_away(site, relay, round_) -> None:
    code = site.create(OLD, maxVisits=1)["id"]
    with relay.losing(b"COMMIT", after=b"used_visits = used_visits + (", then_refusing=True):
        assert site.get(f"/{code}").status == 503
        assert site.sql("SELECT used_visits FROM links WHERE code = %s", code) == [(1,)]
    assert until(lambda: (status := site.get(f"/{code}").status) != 503 and status) == 302
    assert site.get(f"/{code}").status == 404
    site.settle()
