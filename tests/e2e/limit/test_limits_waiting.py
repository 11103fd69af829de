"""Parked requests, and rules that change while requests are under way."""

import contextlib
import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from bursts import new_client, statuses
from harness.fastcgi import FastCGI, encode
from harness.lab import Lab
from harness.site import LaunchedSite, Site
from harness.wait import until

SLOW_QUEUE = "[limit slow]\npath = /slow\nrate = 1r/h\nburst = 5000"


def park(site: Site, peers: contextlib.ExitStack, count: int) -> list[FastCGI]:
    delayed = site.counters()["delayed_total"]
    parked = [peers.enter_context(site.fastcgi()) for _ in range(count)]
    for peer in parked:
        peer.send(encode("GET", "/slow"))
    until(lambda: site.counters()["delayed_total"] == delayed + count)
    return parked


def descriptors(site: Site) -> int:
    return sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in site.workers())


def level(site: Site, rule: str) -> int:
    [bucket] = json.loads(site.cli("buckets", "--rule", rule, "--json").stdout)["items"]
    return bucket["level"]


def test_waiting_holds_up_nobody_and_ends_when_the_client_hangs_up(lab: Lab) -> None:
    site = lab.launch(SLOW_QUEUE)
    link = site.create()["id"]
    site.get("/slow")
    with contextlib.ExitStack() as peers:
        park(site, peers, 500)
        assert site.get(f"/{link}").status == 302
        assert descriptors(site) > 500
    until(lambda: descriptors(site) < 100)


def test_past_max_parked_a_request_is_refused_and_not_charged(lab: Lab) -> None:
    site = lab.launch(SLOW_QUEUE, workers=1, max_parked=3)
    site.get("/slow")
    with contextlib.ExitStack() as peers:
        park(site, peers, 3)
        assert site.get("/slow").status == 429
        assert level(site, "slow") == 4
        assert site.get("/slow", source=new_client()).status == 404, "it need not wait"
        held = descriptors(site)
    until(lambda: descriptors(site) <= held - 3)
    with contextlib.ExitStack() as peers:
        park(site, peers, 3)


def test_an_oversized_body_is_refused_rather_than_held(lab: Lab) -> None:
    site = lab.launch(SLOW_QUEUE)
    assert statuses(site.post("/slow", body=b"x" * 100_000) for _ in range(2)) == [413, 429]


def rule(rate: str, burst: int) -> str:
    return f"[limit a]\npath = /a\nnodelay = true\nrate = {rate}\nburst = {burst}\n"


def await_capacity(site: Site, burst: int) -> None:
    """Until several requests in a row, so most likely every worker's, have met that rule."""
    def capacity() -> int:
        return site.get("/api/v1/buckets/rules", key=site.admin).json["items"][0]["capacity"]

    until(lambda: all(capacity() == burst for _ in range(10)))


def reload(site: LaunchedSite, how: str) -> None:
    if how == "SIGHUP":
        site.master.signal(signal.SIGHUP)
    else:
        site.cli("reload")


@pytest.mark.parametrize("server, how", [("nginx", "SIGHUP"), ("nginx", "command"),
                                         ("apache", "command")])
def test_a_reload_keeps_levels_and_fails_no_request(lab: Lab, server: str, how: str) -> None:
    site = lab.launch(rule("1r/h", 3), server=server)
    link = site.create()["id"]
    assert statuses(site.get("/a") for _ in range(4)) == [404, 404, 404, 429]

    done = threading.Event()

    def visit() -> set[int]:
        seen = {site.get(f"/{link}").status}
        while not done.is_set():
            seen.add(site.get(f"/{link}").status)
        return seen

    with ThreadPoolExecutor() as pool, contextlib.ExitStack() as stop:
        stop.callback(done.set)
        visitor = pool.submit(visit)
        for burst in (7, 6, 5):
            site.configure(rule("1r/d", burst))
            reload(site, how)
            await_capacity(site, burst)
    assert visitor.result() == {302}
    assert statuses(site.get("/a") for _ in range(3)) == [404, 404, 429]


def test_a_request_that_waits_through_a_reload_is_answered(lab: Lab) -> None:
    site = lab.launch("[limit slow]\npath = /slow\nrate = 1r/s\nburst = 9")
    with contextlib.ExitStack() as peers:
        waiting = [peers.enter_context(site.fastcgi()) for _ in range(3)]
        for peer in waiting:
            peer.send(encode("GET", "/slow"))
        site.configure("")
        site.cli("reload")
        assert statuses(peer.receive() for peer in waiting) == [404] * 3


def test_a_bad_file_changes_nothing(lab: Lab) -> None:
    site = lab.launch(rule("1r/h", 1))
    site.get("/a")
    site.configure(rule("fast", 9))
    refused = site.cli("reload", check=False)
    assert refused.returncode != 0 and "'fast' is not a rate" in refused.stderr
    site.master.signal(signal.SIGHUP)
    until(lambda: "'fast' is not a rate" in site.log())
    assert site.get("/a").status == 429


def test_levels_outlive_the_workers(lab: Lab) -> None:
    site = lab.launch(rule("1r/h", 1))
    site.get("/a")
    for pid in site.workers():
        os.kill(pid, signal.SIGKILL)
    assert until(lambda: (status := site.get("/a").status) != 502 and status) == 429


def test_max_parked_holds_for_requests_that_arrive_in_one_turn(lab: Lab) -> None:
    site = lab.launch(SLOW_QUEUE, workers=1, max_parked=3)
    [worker] = site.workers()
    site.get("/slow")
    with contextlib.ExitStack() as stack, site.counting() as grew:
        peers = [stack.enter_context(site.fastcgi()) for _ in range(10)]
        assert all(peer.request("GET", "/healthz").status == 200 for peer in peers)
        os.kill(worker, signal.SIGSTOP)
        for peer in peers:
            peer.send(encode("GET", "/slow"))
        os.kill(worker, signal.SIGCONT)
        until(lambda: sum(map(site.counters().get, ("delayed_total", "limited_total"))) == 10)
        assert level(site, "slow") == 4
    assert (grew["delayed_total"], grew["limited_total"], grew["shed_total"]) == (3, 7, 0)


def test_large_bodies_wait_only_while_a_worker_has_room_for_them(lab: Lab) -> None:
    site = lab.launch("[limit slow]\npath = /api/v1/import\nrate = 1r/h\nburst = 99", workers=1)
    large = encode("POST", "/api/v1/import", bytes(8 << 20))
    assert site.post("/api/v1/import").status == 401
    with contextlib.ExitStack() as peers:
        for count in range(1, 9):
            peers.enter_context(site.fastcgi()).send(large)
            until(lambda: site.counters()["delayed_total"] == count)
        with site.fastcgi() as peer:
            peer.send(large)
            assert peer.receive().status == 429
        assert site.create()["id"]
        held = descriptors(site)
    until(lambda: descriptors(site) <= held - 8)
    with site.fastcgi() as peer:
        peer.send(large)
        until(lambda: site.counters()["delayed_total"] == 9)
