"""Rules with scope = cluster, on two instances that share a memcached."""

from dataclasses import dataclass

import pytest
from bursts import PACE, assert_ten_at_once, new_client, statuses
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once, until
from runnel_stack.backends import Memcached

SECTIONS = f"""
[limit shared]
path = /shared
scope = cluster
rate = 1r/h
burst = 20
nodelay = true
[limit queue]
path = /queue
scope = cluster
{PACE}
[limit local]
path = /local
rate = 1r/h
[limit misses]
path = /miss
on = not_found
scope = cluster
rate = 1r/h
[bucket mail]
scope = cluster
public = true
rate = 1r/h
burst = 5
"""


@dataclass
class Pair:
    sites: list[Site]
    memcached: Memcached

    def passed(self, count: int, source: str) -> int:
        """Of that many requests at once, split between the hosts."""
        got = statuses(at_once(count, lambda n: self.sites[n % 2].get("/shared", source=source)))
        assert set(got) <= {404, 429}
        return got.count(404)


@pytest.fixture(scope="module")
def pair(module_lab: Lab) -> Pair:
    memcached = module_lab.memcached()
    settings = {"cluster": True, "memcached_timeout": "5s"}
    first = module_lab.launch(SECTIONS, memcached=memcached, **settings)
    return Pair([first, module_lab.launch(SECTIONS, beside=first, **settings)], memcached)


def test_two_hosts_admit_what_one_would(pair: Pair) -> None:
    assert pair.passed(60, new_client()) == 20


def test_two_hosts_keep_one_queue(pair: Pair) -> None:
    pair.sites[0].create(alias="queue")
    assert_ten_at_once(pair.sites, "queue", "/queue", 302)


def test_only_a_rule_that_says_so_is_shared(pair: Pair) -> None:
    source = new_client()
    assert statuses(site.get("/local", source=source) for site in pair.sites) == [404, 404]
    assert statuses(site.get("/miss", source=source) for site in pair.sites) == [404, 429]


def test_the_bucket_api_and_a_reset_reach_every_host(pair: Pair) -> None:
    first, second = pair.sites
    assert first.post("/leaky-bucket", {"bucket": "mail", "cost": 3}).status == 201
    assert second.post("/leaky-bucket", {"bucket": "mail", "cost": 3}).status == 429
    assert second.get("/leaky-bucket?bucket=mail").json[0]["requestCount"] == 3
    first.cli("buckets", "--reset", "--rule", "mail")
    assert second.post("/leaky-bucket", {"bucket": "mail", "cost": 5}).status == 201


def test_without_memcached_each_host_enforces_the_rule_and_says_so_once(pair: Pair) -> None:
    known = new_client()
    assert pair.passed(60, known) == 20
    assert pair.passed(2, known) == 0
    pair.memcached.kill()
    assert pair.passed(60, new_client()) == 40
    assert pair.passed(10, known) == 0
    assert [site.log().count("event=cluster_limits_local") for site in pair.sites] == [1, 1]

    pair.memcached.start()
    until(lambda: pair.passed(10, known) == 0
          and all("event=cluster_limits_shared" in site.log() for site in pair.sites))
    until(lambda: pair.passed(60, new_client()) == 20)
