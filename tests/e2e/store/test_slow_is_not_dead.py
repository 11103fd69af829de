"""Neighbours that are slow, read-only or stalled, which is not the same as down."""

import contextlib
import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness import BINARY
from harness.fastcgi import encode
from harness.lab import Lab
from harness.rows import insert_link
from harness.site import Site, connect_sql
from harness.wait import at_once, until
from runnel_stack.backends import MariaDB

TARGET = "https://example.com/"


def set_read_only(server: MariaDB, is_on: bool) -> None:
    with connect_sql(server.address) as connection:
        connection.query(f"SET GLOBAL read_only = {int(is_on)}")


def strict_readiness(site: Site) -> int:
    return site.get("/readyz?strict=true").status


def test_a_locked_row_fails_its_own_requests_and_no_others(lab: Lab) -> None:
    site = lab.launch(database_timeout="1s", workers=1)
    site.create(TARGET, alias="locked", maxVisits=100)
    other = site.create(TARGET, maxVisits=1)["id"]
    insert_link(site, "cold", TARGET)
    with site.connect_sql() as holder, contextlib.ExitStack() as stack:
        holder.begin()
        holder.query("SELECT * FROM links WHERE code = 'locked' FOR UPDATE")
        peers = [stack.enter_context(site.fastcgi()) for _ in range(20)]
        for peer in peers:
            peer.send(encode("GET", "/locked"))
        assert [site.get(f"/{code}").status for code in ("cold", other)] == [302] * 2
        assert {peer.receive().status for peer in peers} == {503}
        assert site.patch("/api/v1/urls/locked", {"title": "t"}, key=site.admin).status == 503
    assert "backend_down" not in site.log() and "no answer within" not in site.log()
    assert "event=unavailable route=/* caller=anonymous" in site.log()
    assert site.get("/api/v1/urls/locked", key=site.admin).json["visitsLeft"] == 100


def test_a_read_only_host_is_passed_over(lab: Lab) -> None:
    servers = [lab.mariadb(), lab.mariadb()]
    site = lab.launch(mariadb=servers[0], database_host=", ".join(f"{s.address}" for s in servers))
    before = site.create(TARGET)["id"]

    # A switchover: the first stops taking writes, and the second has all that it had.
    client = [["--no-defaults", f"--socket={server.address}", "--user=root"] for server in servers]
    dump = subprocess.check_output(["mariadb-dump", *client[0], "--hex-blob", "-B", site.database])
    subprocess.run(["mariadb", *client[1]], input=dump, check=True)
    set_read_only(servers[0], True)

    after = at_once(10, lambda _: site.create(TARGET)["id"])
    site.mariadb_socket = str(servers[1].address)
    assert site.sql("SELECT COUNT(*) FROM links") == [(11,)]
    site.settle()
    assert {site.get(f"/{code}").status for code in (before, *after)} == {302}
    assert strict_readiness(site) == 200
    assert f"warn  MariaDB: {servers[0].address} is read-only" in site.cli("check").stdout


def test_with_only_a_read_only_host_links_redirect_and_the_checks_say_so(lab: Lab) -> None:
    site = lab.launch(mariadb=(server := lab.mariadb()))
    insert_link(site, "cold", TARGET)
    set_read_only(server, True)

    until(lambda: strict_readiness(site) == 503)
    assert "read-only" in site.get("/readyz").json["reason"] and site.status()["readOnly"]
    assert site.get("/cold").location == TARGET
    assert site.post("/api/v1/urls", {"url": TARGET}).status == 503
    checked = site.cli("check", check=False)
    assert checked.returncode == 1 and "FAIL  MariaDB: the server is read-only" in checked.stdout
    assert site.log().count("event=backend_read_only") == 1

    set_read_only(server, False)
    site.create(TARGET)
    until(lambda: strict_readiness(site) == 200)


@pytest.mark.parametrize("sink", ["pipe", "socket"])
def test_a_log_that_nobody_reads_loses_lines_and_stops_nothing(lab: Lab, sink: str) -> None:
    site = lab.prepare(log_requests=True)
    site.cli("migrate")
    ends = os.pipe() if sink == "pipe" else [end.detach() for end in socket.socketpair()]
    for end in ends:
        lab.callback(os.close, end)
    master = lab.enter_context(subprocess.Popen([BINARY, "--config", site.config, "serve"],
                                                stderr=ends[1]))
    lab.callback(master.kill)
    site.settle()
    lab.callback(Path(site.status()["segment"]).unlink)

    with site.fastcgi() as peer:
        assert {peer.request("GET", "/healthz").status for _ in range(3000)} == {200}
    until(lambda: site.counters()["log_lines_dropped_total"] > 2000)
    master.terminate()
    assert master.wait(30) == 0


def test_under_mod_fcgid_a_frozen_keeper_is_replaced(lab: Lab) -> None:
    site = lab.launch(server="apache")
    site.web.warm_up()
    frozen = site.status()["keeper"]
    os.kill(frozen, signal.SIGSTOP)
    try:
        until(lambda: site.status()["keeper"] not in (frozen, None))
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(frozen, signal.SIGCONT)
    site.settle()
    assert f"event=worker_stuck worker={frozen}" in site.log()
