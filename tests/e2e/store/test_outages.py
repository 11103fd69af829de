"""What still works while memcached or MariaDB is stopped or hung, and that it all comes back."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness.lab import Lab
from harness.rows import insert_link, insert_links
from harness.site import Site
from harness.wait import at_once, until
from runnel_stack.backends import MariaDB
from runnel_stack.process import Server

TARGET = "https://example.com/"
OUTAGES = ["stopped", "killed", "hung"]


@contextlib.contextmanager
def outage(server: Server, kind: str) -> Iterator[None]:
    if kind == "hung":
        with server.frozen():
            yield
        return
    (server.kill if kind == "killed" else server.stop)()
    try:
        yield
    finally:
        server.start()


@pytest.fixture(scope="module")
def mariadb(module_lab: Lab) -> MariaDB:
    return module_lab.mariadb()


def try_to_create(site: Site) -> int:
    return site.post("/api/v1/urls", {"url": TARGET}).status


@pytest.mark.parametrize("kind", ["killed", "hung"])
def test_without_memcached_everything_works(lab: Lab, kind: str) -> None:
    memcached = lab.memcached()
    site = lab.launch(memcached=memcached, cluster=True)
    insert_links(site, "cold", 100)
    assert site.get("/cold100").status == 302

    with site.counting() as grew, outage(memcached, kind):
        for n in range(1, 100):
            assert site.get(f"/cold{n}").location == f"{TARGET}{n}"
        assert site.get(f"/{site.create()['id']}").location == TARGET
        assert site.get("/unknown").status == 404

    # Most requests did not even wait for it.
    assert 0 < grew["memcached_errors_total"] < 50

    def is_used_again() -> bool:
        path = f"/{site.create()['id']}"
        return other.get(path).status == 302 and other.counters()["memcached_hits_total"] > 0

    other = lab.launch(beside=site, cluster=True)
    until(is_used_again)


@pytest.mark.parametrize("kind", OUTAGES)
def test_without_mariadb_cached_links_work_and_the_rest_is_503(lab: Lab, mariadb: MariaDB,
                                                               kind: str) -> None:
    site = lab.launch(mariadb=mariadb, database_timeout="1s")
    in_memcached = f"/{site.create()['id']}"
    site.restart(cold=True)
    hot = f"/{site.create()['id']}"
    assert site.get(hot).status == 302
    insert_link(site, "cold", TARGET)

    with outage(mariadb, kind):
        # More than there are threads to block, while the cached link is asked for throughout.
        replies = at_once(40, lambda n: site.get("/cold" if n % 2 else hot))
        assert [reply.status for reply in replies] == [302, 503] * 20
        until(lambda: not site.status()["follower"]["fresh"])

        with site.counting() as grew:
            assert {site.get(hot).status for _ in range(50)} == {302}
        assert (grew["hot_hits_total"], grew["link_queries_total"]) == (50, 0)
        assert site.get(in_memcached).status == 302

        unknown = site.get("/unknown")
        assert (unknown.status, unknown.headers["Cache-Control"]) == (503, "no-store")
        assert str(mariadb.address) not in unknown.text
        assert try_to_create(site) == 503
        assert site.get("/" + "x" * 300).status == 404
        assert site.get("/healthz").status == 200

        # Had each waited out the timeout, these would take 20 s.
        assert sum(site.get("/cold").elapsed_s for _ in range(20)) < 10

    until(lambda: site.get("/cold").status == 302 and try_to_create(site) == 201)
    until(lambda: site.get("/unknown").status == 404)
    assert site.counters()["worker_deaths_total"] == 0


def test_a_restart_of_mariadb_between_two_requests_fails_neither(lab: Lab,
                                                                 mariadb: MariaDB) -> None:
    site = lab.launch(mariadb=mariadb)
    paths = at_once(20, lambda _: f"/{site.create()['id']}")

    mariadb.kill()
    mariadb.start()
    site.settle()

    assert at_once(20, lambda _: try_to_create(site)) == [201] * 20
    site.flush_memcached()
    site.restart(cold=True)
    assert {site.get(path).status for path in paths} == {302}


def test_runnel_starts_before_mariadb_and_waits_for_it(lab: Lab, mariadb: MariaDB) -> None:
    site = lab.launch(mariadb=mariadb)
    path = f"/{site.create()['id']}"
    segment = Path(site.status()["segment"])
    site.master.stop()
    segment.unlink()

    with outage(mariadb, "stopped"):
        site.master.start()
        assert site.get(path).status == 503

    until(lambda: site.get(path).status == 302)


@pytest.mark.parametrize("path", ["/api/v1/urls", "/api/v1/urls?q=example"])
def test_a_slow_search_is_ended_by_the_server_and_is_no_outage(lab: Lab, path: str) -> None:
    site = lab.launch()
    key = site.admin
    site.create(TARGET)
    assert site.get(path, key=key).status == 200
    with site.connect_sql() as holder, holder.cursor() as cursor:
        cursor.execute("LOCK TABLES links WRITE")
        assert site.get(path, key=key).status == 503
    assert "max_statement_time exceeded" in site.log()
    assert site.get(path, key=key).status == 200
