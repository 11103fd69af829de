"""The five things that keep lookups away from MariaDB, each seen through the counters."""

import contextlib
import os
import random
import re
import signal
import string
import time
from collections.abc import Iterator
from pathlib import Path

from harness.fastcgi import encode
from harness.lab import Lab
from harness.rows import insert_link, insert_links
from harness.site import Site
from harness.wait import until
from runnel_stack.backends import Memcached
from runnel_stack.process import connect

TARGET = "https://example.com/"
DAY_S = 86400


def lifetimes_in(memcached: Memcached) -> list[float]:
    with connect(memcached.address) as peer, peer.makefile("r") as lines:
        peer.sendall(b"lru_crawler metadump hash\r\n")
        return [int(re.search(r" exp=(-?\d+)", line)[1]) - time.time()
                for line in iter(lines.readline, "END\n")]


def statuses_of(site: Site, paths: list[str]) -> set[int]:
    """Asks for 32 at a time, past the web server."""
    statuses = set()
    with contextlib.ExitStack() as cleanup:
        peers = [cleanup.enter_context(site.fastcgi()) for _ in range(32)]
        for start in range(0, len(paths), len(peers)):
            asked = list(zip(peers, paths[start:start + len(peers)]))
            for peer, path in asked:
                peer.send(encode("GET", path))
            statuses |= {int(peer.receive_output().split(None, 2)[1]) for peer, _ in asked}
    return statuses


@contextlib.contextmanager
def lookups_held(site: Site) -> Iterator[None]:
    """MariaDB answers no lookup until the block ends."""
    with site.connect_sql() as connection, connection.cursor() as cursor:
        cursor.execute("LOCK TABLES links WRITE")
        yield


def await_held_lookup(site: Site, code: str) -> None:
    until(lambda: site.sql(
        "SELECT 1 FROM information_schema.processlist WHERE db = %s AND state LIKE %s "
        "AND (info LIKE %s OR info LIKE %s)", site.database, "Waiting for table%", f"%{code}%",
        f"%{code.encode().hex()}%"), "the lookup to reach MariaDB")


def test_the_hot_cache_serves_every_worker(lab: Lab) -> None:
    site = lab.launch(memcached="")
    insert_link(site, "hot", TARGET)

    with site.counting() as grew:
        assert site.get("/hot").status == 302
        assert statuses_of(site, ["/hot"] * 200) == {302}

    assert (grew["link_queries_total"], grew["hot_hits_total"]) == (1, 200)


def test_the_hot_cache_is_bounded_and_memcached_stands_behind_it(lab: Lab) -> None:
    site = lab.launch(hot_cache_size="64K")
    insert_links(site, "many", 2000)
    paths = [f"/many{n}" for n in range(1, 2001)]
    segment = Path(site.status()["segment"])
    size = segment.stat().st_size
    assert statuses_of(site, paths) == {302}

    with site.counting() as grew:
        assert statuses_of(site, paths) == {302}

    assert grew["memcached_hits_total"] > 1000
    assert grew["link_queries_total"] < 100
    assert segment.stat().st_size == size


def test_creating_fills_memcached_for_about_a_day_with_jitter(lab: Lab) -> None:
    memcached = lab.memcached()
    site = lab.launch(memcached=memcached, cluster=True)
    other = lab.launch(beside=site, cluster=True)
    paths = [f"/{site.create()['id']}" for _ in range(40)]
    other.settle()

    with other.counting() as grew:
        assert statuses_of(other, paths) == {302}

    assert (grew["memcached_hits_total"], grew["link_queries_total"]) == (40, 0)
    lifetimes = lifetimes_in(memcached)
    assert len(lifetimes) == 40
    assert 0.85 * DAY_S < min(lifetimes) and max(lifetimes) < 1.15 * DAY_S
    assert max(lifetimes) - min(lifetimes) > 3600


def test_several_memcached_share_the_links_and_the_loss_of_one_costs_its_share(lab: Lab) -> None:
    kept, lost = lab.memcached(), lab.memcached()
    site = lab.launch(memcached=f"{kept.address}, {lost.address}")
    paths = [f"/{site.create()['id']}" for _ in range(40)]
    shares = len(lifetimes_in(kept)), len(lifetimes_in(lost))
    assert sum(shares) == 40 and min(shares) > 0

    lost.stop()
    site.restart(cold=True)
    with site.counting() as grew:
        assert statuses_of(site, paths) == {302}

    assert (grew["memcached_hits_total"], grew["link_queries_total"]) == shares


def test_200_requests_on_two_instances_for_one_cold_link_cause_one_query(lab: Lab) -> None:
    first = lab.launch(cluster=True)
    second = lab.launch(beside=first, cluster=True)
    insert_link(first, "stampede", TARGET)
    second.settle()
    peers = [lab.enter_context(site.fastcgi()) for site in [first, second] * 100]

    with lookups_held(first):
        for peer in peers:
            peer.send(encode("GET", "/stampede"))
        await_held_lookup(first, "stampede")

    assert {peer.receive().location for peer in peers} == {TARGET}
    counters = [first.counters(), second.counters()]
    assert sum(each["link_queries_total"] for each in counters) == 1
    assert sum(each["lock_waits_total"] for each in counters) > 0


def test_a_dead_lock_holder_delays_the_others_and_fails_none(lab: Lab) -> None:
    doomed = lab.launch(cluster=True, workers=1)
    survivor = lab.launch(beside=doomed, cluster=True)
    insert_link(doomed, "orphaned", TARGET)
    survivor.settle()
    [holder] = doomed.workers()

    with doomed.fastcgi() as peer, lookups_held(doomed):
        peer.send(encode("GET", "/orphaned"))
        await_held_lookup(doomed, "orphaned")
        os.kill(holder, signal.SIGKILL)

    assert statuses_of(survivor, ["/orphaned"] * 32) == {302}
    assert survivor.counters()["lock_waits_total"] > 0


def overfilled(lab: Lab, **settings: object) -> Site:
    """Its Bloom filter takes every code for a possible one."""
    site = lab.launch(expected_links=1000, **settings)
    insert_links(site, "filler", 30000)
    return site


def test_an_absence_is_cached_until_that_link_is_created(lab: Lab) -> None:
    site = overfilled(lab, absence_ttl="1h", cluster=True)
    other = lab.launch(beside=site, expected_links=1000, cluster=True)

    with site.counting() as grew:
        assert [site.get("/soon").status for _ in range(10)] == [404] * 10
    assert (grew["link_queries_total"], grew["absence_hits_total"]) == (1, 9)
    with other.counting() as grew:
        assert other.get("/soon").status == 404
    assert (grew["link_queries_total"], grew["absence_hits_total"]) == (0, 1)

    site.create(TARGET, alias="soon")
    assert other.get("/soon").location == site.get("/soon").location == TARGET


def test_an_absence_is_cached_briefly_and_an_overfull_bloom_filter_only_slows(lab: Lab) -> None:
    site = overfilled(lab, absence_ttl="2s")

    until(lambda: site.get("/never").status == 404 and site.counters()["link_queries_total"] > 1)

    assert site.get("/filler30000").location == f"{TARGET}30000"
    assert "expected_links" in site.cli("check", check=False).stdout


def test_a_full_bloom_filter_stops_99_in_100_guesses_and_hides_no_link(lab: Lab) -> None:
    site = lab.launch(expected_links=5000)
    insert_links(site, "real", 5000)
    site.restart(cold=True)
    chance = random.Random(2)
    guesses = ["/" + "".join(chance.choices(string.ascii_letters, k=11)) for _ in range(100_000)]

    with site.counting() as grew:
        assert statuses_of(site, guesses) == {404}

    assert grew["link_queries_total"] <= 1000
    assert grew["filter_rejects_total"] >= 99_000
    assert statuses_of(site, [f"/real{n}" for n in range(1, 5001)]) == {302}
