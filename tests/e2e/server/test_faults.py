"""The short run of faults.py, and failures that need exact timing or have a procedure."""

import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import faults
from harness.fastcgi import encode
from harness.lab import Lab
from harness.wait import until


def test_the_promises_hold_through_every_fault(lab: Lab) -> None:
    faults.storm(lab, seed=1)


def test_a_write_that_outlasts_its_segment_holds_at_once(lab: Lab) -> None:
    site = lab.launch(database_timeout="30s")
    segment, key = Path(site.status()["segment"]), site.admin
    with site.connect_sql() as blocker, ThreadPoolExecutor() as pool:
        blocker.begin()
        blocker.cursor().execute("SELECT * FROM counter FOR UPDATE")
        created = pool.submit(site.create, "https://example.com/late", key)
        until(lambda: site.sql("SELECT 1 FROM information_schema.processlist WHERE db = DATABASE()"
                               " AND info LIKE '% FOR UPDATE'"), "the write to wait")
        segment.unlink()
        site.settle()
        blocker.commit()
        assert site.get(f"/{created.result()['id']}").location == "https://example.com/late"


def test_an_upgrade_that_could_not_start_is_refused(lab: Lab) -> None:
    site = lab.launch()
    code, workers = site.create()["id"], site.workers()
    site.sql("INSERT INTO migrations VALUES (1000, 1000, 0)")
    site.master.signal(signal.SIGUSR2)
    until(lambda: "upgrade_refused" in site.log(), "the refusal")
    assert "too old to serve" in site.log()
    assert (site.workers(), site.get(f"/{code}").status) == (workers, 302)


def test_peers_that_stall_or_never_read_hold_up_nobody(lab: Lab) -> None:
    site = lab.launch(workers=1)
    [code, *_] = [site.create(f"https://example.com/{'x' * 7900}")["id"] for _ in range(100)]
    request = encode("POST", "/api/v1/urls", b'{"url": "https://example.com/"}')
    with ExitStack() as peers:
        stalled = {cut: peers.enter_context(site.fastcgi()) for cut in range(len(request))}
        for cut, peer in stalled.items():
            peer.send(request[:cut])

        deaf = [peers.enter_context(site.fastcgi()) for _ in range(10)]
        for peer in deaf:
            peer.send(encode("GET", "/api/v1/urls?limit=100",
                             params={"HTTP_AUTHORIZATION": f"Bearer {site.admin}"}))
            assert peer.socket.recv(1, socket.MSG_PEEK)

        assert site.get(f"/{code}", timeout_s=10).status == 302
        assert site.post("/api/v1/urls", {"url": "https://example.com/"},
                         timeout_s=10).status == 201
        for cut, peer in stalled.items():
            peer.send(request[cut:])
            assert peer.receive().status == 201
        for peer in deaf:
            assert len(peer.receive().body) > 790_000  # Far more than a socket holds.


def test_after_a_restore_every_answer_matches_the_database(lab: Lab) -> None:
    site = lab.launch(cluster=True)
    hosts = [site, lab.launch(beside=site, cluster=True)]
    client = ["--no-defaults", f"--socket={site.mariadb_socket}", "--user=root", site.database]

    def answers(*codes: str) -> list[list[str | None]]:
        return [[host.get(f"/{code}").location for code in codes] for host in hosts]

    for code in ("kept", "edited", "deleted"):
        site.create(f"https://example.com/{code}", alias=code)
    dump = subprocess.check_output(["mariadb-dump", *client, "--single-transaction", "--hex-blob"])

    site.patch("/api/v1/urls/edited", {"url": "https://example.com/new"}, key=site.admin)
    site.delete("/api/v1/urls/deleted", key=site.admin)
    site.create("https://example.com/later", alias="later")
    later_key = site.key("reader")
    hosts[1].settle()
    assert answers("edited", "deleted", "later") == [
        ["https://example.com/new", None, "https://example.com/later"]] * 2
    assert [host.get("/api/v1/me", key=later_key).status for host in hosts] == [200] * 2

    for host in hosts:
        host.master.stop()
    subprocess.run(["mariadb", *client], input=dump, check=True)
    site.cli("migrate", "--restored")

    # These take the counter past where it was, so that only the epoch tells of the restore.
    for number in range(6):
        site.cli("link", "create", f"https://example.com/{number}")
    for host in hosts:
        host.master.start()
        host.settle()
    assert answers("kept", "edited", "deleted", "later") == [
        [*(f"https://example.com/{code}" for code in ("kept", "edited", "deleted")), None]] * 2
    assert [host.get("/api/v1/me", key=later_key).status for host in hosts] == [401] * 2
