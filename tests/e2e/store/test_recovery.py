"""An instance tells one kind of trouble from another, and outlasts each."""

import os
import signal
from pathlib import Path

import pytest

from harness.lab import Lab
from harness.site import LaunchedSite
from harness.wait import until


def launch_in_64_mib(lab: Lab) -> tuple[LaunchedSite, Path]:
    """With a /dev/shm of its own. Also returns the segment."""
    site = lab.prepare(user="root", hot_cache_size="20M")
    site.cli("migrate")
    serve = site.master.command()
    site.master.command = lambda: [
        "unshare", "--map-root-user", "--mount", "sh", "-c",
        'mount -t tmpfs -o size=64m tmpfs /dev/shm && exec "$@"', "sh", *serve]
    lab.enter_context(site.master)
    lab.enter_context(site.web)
    site.create()
    [segment] = Path(f"/proc/{site.pid()}/root/dev/shm").iterdir()
    return site, segment


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_a_segment_is_replaced_where_two_would_not_fit(lab: Lab, is_upgrade: bool) -> None:
    site, segment = launch_in_64_mib(lab)
    code, workers = site.create()["id"], set(site.workers())
    assert segment.stat().st_size > 32 << 20

    # A request that has only begun keeps its worker, and so the old segment, alive.
    with site.fastcgi() as peer:
        assert peer.request("GET", "/healthz").status == 200
        peer.send(b"\x01")
        if is_upgrade:
            site.configure(hot_cache_size="21M")
            site.master.signal(signal.SIGUSR2)
        else:
            segment.unlink()
        until(lambda: "segment_lost" in site.log(), "the master to find no room")
        site.master.signal(signal.SIGHUP)

    until(lambda: not workers & set(site.workers()), "the old workers to leave")
    assert site.get(f"/{code}").status == 302
    assert site.master.is_running() and site.log().count("segment_lost") == 1


def test_an_upgrade_to_a_segment_that_could_never_fit_is_refused(lab: Lab) -> None:
    site, segment = launch_in_64_mib(lab)
    workers = site.workers()
    site.configure(hot_cache_size="50M")

    site.master.signal(signal.SIGUSR2)

    until(lambda: "upgrade_refused" in site.log(), "the refusal")
    assert "lower hot_cache_size" in site.log()
    assert segment.exists() and site.workers() == workers
    site.create()


def test_a_master_without_room_takes_smaller_sizes_from_a_reload(lab: Lab) -> None:
    site, segment = launch_in_64_mib(lab)
    code, workers = site.create()["id"], set(site.workers())
    lab.enter_context(segment.open())  # Keeps the room taken.
    segment.unlink()
    until(lambda: "segment_lost" in site.log() and not workers & set(site.workers()))

    site.configure(hot_cache_size="1M", visit_buffer_size="1M")
    site.master.signal(signal.SIGHUP)

    assert site.get(f"/{code}").status == 302


def test_a_size_that_could_never_fit_is_found_out_and_harms_nothing(lab: Lab) -> None:
    space = os.statvfs("/dev/shm")
    if not 0 < space.f_blocks * space.f_frsize <= 96 << 30:
        pytest.skip("/dev/shm has room for the largest sizes")
    site = lab.launch()
    segment = Path(site.status()["segment"])
    inode = segment.stat().st_ino
    site.configure(hot_cache_size="64G", bucket_table_size="16G", visit_buffer_size="16G",
                   expected_links=20_000_000_000)
    assert "FAIL  shared memory" in site.cli("check", check=False).stdout

    site.master.stop()
    assert "lower hot_cache_size" in site.cli("serve", check=False, timeout_s=30).stderr
    assert segment.stat().st_ino == inode


def test_waiting_for_another_writer_is_no_outage(lab: Lab) -> None:
    site = lab.launch(database_timeout="4s")
    with site.connect_sql() as blocker:
        blocker.begin()
        blocker.cursor().execute("SELECT * FROM counter FOR UPDATE")
        assert site.post("/api/v1/urls", {"url": "https://example.com/"}).status == 503
    assert "max_statement_time exceeded" in site.log()
    site.create()


def test_the_schema_is_checked_when_the_database_comes_late(lab: Lab) -> None:
    mariadb = lab.mariadb()
    site = lab.prepare(mariadb=mariadb)
    site.cli("migrate")
    site.sql("INSERT INTO migrations VALUES (1000, 1000, 0)")
    mariadb.stop()
    lab.enter_context(site.instance.running())
    mariadb.start()

    until(lambda: "too old to serve" in site.log(), "the cause to be logged")
    assert site.post("/api/v1/urls", {"url": "https://example.com/"}).status == 503
    assert site.get("/readyz").status == 503
    site.sql("DELETE FROM migrations WHERE version = 1000")
    site.settle()
    site.create()


def test_bulk_work_does_not_wait_a_minute_for_a_hung_database(lab: Lab) -> None:
    mariadb = lab.mariadb()
    site = lab.launch(mariadb=mariadb, workers=1)
    batch = [{"url": "https://example.com/"}]
    for _ in range(5):
        assert site.post("/api/v1/urls/batch", batch, key=site.admin).status < 300
    with mariadb.frozen():
        assert site.post("/api/v1/urls/batch", batch, key=site.admin, timeout_s=20).status == 503


def test_a_database_that_goes_back_unannounced_voids_the_caches(lab: Lab) -> None:
    site = lab.launch()
    site.create(alias="kept")
    site.create(alias="lost")
    site.settle()
    assert site.get("/lost").status == 302
    [(epoch,)] = site.sql("SELECT epoch FROM counter")

    site.sql("DELETE FROM links WHERE code = 'lost'")
    site.sql("UPDATE counter SET last_change = last_change - 1")

    until(lambda: site.get("/lost").status == 404, "the lost link to leave the caches")
    assert site.get("/kept").status == 302
    assert site.sql("SELECT epoch > %s FROM counter", epoch) == [(1,)]
    assert "database_went_back" in site.log()


def test_migrate_repairs_a_counter_that_is_behind_the_links(lab: Lab) -> None:
    site = lab.launch()
    links = [site.create(f"https://example.com/{number}") for number in range(5)]
    assert "repaired" not in site.cli("migrate").stdout
    site.settle()  # The keeper can only see the counter go back from a number that it has reached.

    site.sql("UPDATE counter SET last_change = last_change - 3")
    until(lambda: "database_went_back" in site.log())
    assert site.post("/api/v1/urls", {"url": "https://example.com/"}).status == 503

    assert "repaired" in site.cli("migrate", "--reindex").stdout
    links.append(site.create("https://example.com/5"))
    site.settle()
    for link in links:
        assert site.get(f"/{link['id']}").location == link["url"]
    found = site.get("/api/v1/urls?q=example", key=site.admin).json["items"]
    assert [link["id"] for link in found] == [link["id"] for link in links[::-1]]
