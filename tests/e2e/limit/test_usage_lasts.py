"""Quotas, durable buckets and usage through restarts, outages, lost commits and backups, and on two
hosts."""

import os
import signal
from pathlib import Path

import pytest
from bursts import new_client
from harness.lab import Lab
from harness.relay import Relay
from harness.site import LaunchedSite
from harness.wait import at_once, until
from managing import unique
from planning import ASSIGNMENTS, PLANS, USAGE, assign, charge, counter, put_plan, used

pytestmark = pytest.mark.usefixtures("within_one_year")

SECTIONS = """
[limit ip]
path = /ip
rate = 1r/h
burst = 9
nodelay = true
[bucket api]
rate = 1r/h
burst = 10
[bucket mail]
rate = 100000r/365d
burst = 100000
durable = true
[bucket open]
rate = 1r/h
burst = 10
durable = true
public = true
"""


@pytest.fixture(scope="module")
def relay(module_lab: Lab) -> Relay:
    return module_lab.enter_context(Relay(module_lab, module_lab.shared_backends()[0].address))


@pytest.fixture(scope="module")
def site(module_lab: Lab, relay: Relay) -> LaunchedSite:
    return module_lab.launch(SECTIONS, mariadb=module_lab.shared_backends()[0], cluster=True,
                             database_host=relay.address, bucket_table_size="128K")


def level(site: LaunchedSite, key: str) -> int:
    return counter(site, key, 0, "mail")["requestCount"]


def quota_used(site: LaunchedSite, key: str) -> int | None:
    return counter(site, key, 0).get("quota", {}).get("used")


def test_the_segment_grows_only_once_plans_are_used(lab: Lab) -> None:
    site = lab.launch(SECTIONS)
    segment = Path(site.status()["segment"])
    before = segment.stat().st_size
    assert charge(site, "k").status == 201
    assert segment.stat().st_size == before
    assign(site, "api", "k", "blocked")
    assert 0 < segment.stat().st_size - before < 2 << 20


def test_the_first_requests_after_a_cold_start_find_all_as_it_was(site: LaunchedSite) -> None:
    key, blocked = unique(), new_client()
    assign(site, "api", key, put_plan(site, quota="5/year"))
    assign(site, "ip", blocked, "blocked")
    assert charge(site, key, 5).status == charge(site, key, 90_000, "mail").status == 201
    assert charge(site, "a-visitor", 3, "open").status == 201

    segment = Path(site.status()["segment"])
    site.master.stop()
    segment.unlink()
    site.master.start()
    assert site.get("/ip", source=blocked).status == charge(site, key).status == 429
    assert (level(site, key), used(site, key)) == (90_000, 90_005)
    assert counter(site, "a-visitor", 0, "open")["requestCount"] == used(site, "a-visitor") == 0
    site.settle()


def test_a_flood_of_other_keys_evicts_neither(site: LaunchedSite) -> None:
    key = unique()
    assign(site, "api", key, put_plan(site, quota="1/year"))
    assert charge(site, key).status == charge(site, key, 1, "mail").status == 201
    before = site.status()["limiter"]["evictions"]
    until(lambda: at_once(8, lambda _: [charge(site, unique(), 5) for _ in range(40)])
          and site.status()["limiter"]["evictions"] > before + 100, "evictions")
    assert (charge(site, key).status, level(site, key)) == (429, 1)


def test_use_after_an_assignment_is_not_billed_under_its_plan(site: LaunchedSite) -> None:
    key = unique()
    assign(site, "mail", key, put_plan(site), label="Former")
    site.delete(f"{ASSIGNMENTS}?rule=mail&key={key}", key=site.admin)
    charge(site, key, 2, "mail")
    [row] = until(lambda: site.get(f"{USAGE}?from=2000-01-01&key={key}",
                                   key=site.admin).json["items"])
    assert (row["plan"], row["label"], row["used"]) == (None, None, 2)


def test_too_large_a_refund_swallows_no_later_charge(site: LaunchedSite) -> None:
    key = unique()
    for first, last in ((10, 7), (1, 4)):
        charge(site, key, first, "mail")
        site.post("/leaky-bucket", {"bucket": "mail", "key": key, "refund": 99}, key=site.admin)
        charge(site, key, last, "mail")
        until(lambda wanted=last: used(site, key) == wanted)


def test_a_lost_commit_and_a_killed_keeper_count_once(site: LaunchedSite, relay: Relay) -> None:
    key = unique()
    assign(site, "api", key, put_plan(site, quota="10/year"))
    with relay.losing(b"COMMIT", after=b"usage_counter", then_refusing=True):
        charge(site, key, 7)
        until(lambda: relay.lost)
        assert [charge(site, key, cost).status for cost in (2, 2)] == [201, 429]
        for worker in site.workers():
            os.kill(worker, signal.SIGKILL)
    site.settle()
    until(lambda: site.sql("SELECT 1 FROM client_usage WHERE shown_key = %s AND used <> 7", key))
    until(lambda: site.get(USAGE, key=site.admin).status == 200)
    assert (used(site, key), quota_used(site, key)) == (9, 9)


def test_hosts_share_a_quota_and_overshoot_only_by_what_is_in_flight(
        site: LaunchedSite, lab: Lab) -> None:
    other = lab.launch(SECTIONS, beside=site, cluster=True)
    other.keys = site.keys
    key, hosts = unique(), (site, other)
    assign(site, "api", key, put_plan(site, quota="100/year"))
    until(lambda: quota_used(other, key) == 0)
    assert charge(site, key, 50).status == charge(other, key, 40).status == 201
    until(lambda: [quota_used(host, key) for host in hosts] == [90, 90])

    # Each host knows of 10 that are left, and may admit them before it hears from the other.
    admitted = at_once(40, lambda n: charge(hosts[n % 2], key).status).count(201)
    assert 10 <= admitted <= 20
    until(lambda: [quota_used(host, key) for host in hosts] == [90 + admitted] * 2)
    assert used(site, key) == 90 + admitted
    assert [charge(host, key).status for host in hosts] == [429, 429]
    assert sorted(line.rpartition("percent")[2].strip('=":}') for host in hosts
                  for line in host.log().splitlines()
                  if "quota_used" in line and key in line) == ["100", "80"]

    site.delete(f"{ASSIGNMENTS}?rule=api&key={key}", key=site.admin)
    until(lambda: quota_used(other, key) is None)


def test_a_restored_database_replaces_the_assignments(site: LaunchedSite) -> None:
    kept, lost = unique(), unique()
    assign(site, "api", kept, "blocked")
    assign(site, "api", lost, "blocked")
    site.sql("DELETE FROM assignments WHERE shown_key = %s", lost)
    site.cli("migrate", "--restored")
    until(lambda: charge(site, lost).status == 201)
    assert charge(site, kept).status == 429


def test_migrate_brings_back_an_assignment_that_the_counter_forgot(lab: Lab) -> None:
    site, key = lab.launch(SECTIONS), unique()
    assign(site, "api", key, plan := put_plan(site))
    site.sql("UPDATE counter SET plans_change = 0")
    site.restart(cold=True)
    assert "plan" not in counter(site, key, 0)

    assert "repaired" in site.cli("migrate").stdout
    until(lambda: counter(site, key, 0).get("plan") == plan)


def test_a_backup_holds_it_all(site: LaunchedSite, lab: Lab) -> None:
    key = unique()
    assign(site, "api", key, put_plan(site, quota="9/year", timeZone="Asia/Tokyo"), label="Acme")
    confined = site.cli("key", "create", "--owner", "shop", "--bucket", "api").stdout.strip()
    assert charge(site, key, 4).status == charge(site, key, 500, "mail").status == 201
    until(lambda: used(site, key) == 504)
    backup = site.cli("export", "--format", "jsonl").stdout
    assert backup.startswith('{"type":"runnel-backup","version":4}')

    copy = lab.launch(SECTIONS)
    copy.keys = site.keys
    for _ in range(2):
        copy.cli("import", "-", input=backup)
    until(lambda: (quota_used(copy, key), level(copy, key)) == (4, 500))
    for path in (f"{ASSIGNMENTS}?key={key}", f"{USAGE}?from=2000-01-01", f"{PLANS}/"
                 + counter(site, key, 0)["plan"]):
        assert copy.get(path, key=copy.admin).json == site.get(path, key=site.admin).json
    assert copy.get("/api/v1/urls", key=confined).status == 403


def test_without_mariadb_a_cold_start_serves_but_guesses_no_level(
        site: LaunchedSite, relay: Relay) -> None:
    blocked = new_client()
    assign(site, "ip", blocked, "blocked")
    with relay.losing(b"FROM usage_counter, counter", then_refusing=True):
        until(lambda: relay.lost)
        assert site.get("/ip", source=blocked).status == 429
        segment = Path(site.status()["segment"])
        site.master.stop()
        segment.unlink()
        site.master.start()
        assert site.get("/healthz").status == 200
        assert site.post("/leaky-bucket", {"bucket": "open"}).status == 503
    until(lambda: site.status()["limiter"]["plansLoaded"])
    assert site.get("/ip", source=blocked).status == 429
    assert site.post("/leaky-bucket", {"bucket": "open"}).status == 201
