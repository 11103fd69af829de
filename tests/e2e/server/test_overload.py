"""More work than a worker has room for, and workers that cannot finish theirs."""

import contextlib
import os
import resource
import signal
from collections import Counter

from harness.fastcgi import encode
from harness.lab import Lab
from harness.wait import until

BATCH = b'[{"url": "https://example.com/"}]'


def test_a_full_lane_sheds_at_once_and_holds_up_no_visitor(lab: Lab) -> None:
    site = lab.launch(workers=1)
    path, key = f"/{site.create()['id']}", site.admin
    assert site.get("/api/v1/me", key=key).status == 200
    batch = encode("POST", "/api/v1/urls/batch", BATCH, {"HTTP_AUTHORIZATION": f"Bearer {key}"})

    with contextlib.ExitStack() as stack, site.connect_sql() as holder:
        holder.begin()
        holder.query("SELECT * FROM counter FOR UPDATE")
        peers = [stack.enter_context(site.fastcgi()) for _ in range(80)]
        for peer in peers:
            peer.send(batch)
        until(lambda: site.counters()["shed_total"] >= 80 - 64 - 1, "all but a queue and a thread")
        assert site.get(path).status == 302
        holder.commit()
        replies = [peer.receive() for peer in peers]

    shed = site.counters()["shed_total"]
    assert shed <= 80 - 64
    assert Counter((reply.status, reply.headers["Retry-After"]) for reply in replies) == {
        (200, None): 80 - shed, (503, "1"): shed}
    assert site.sql("SELECT COUNT(*) FROM links") == [(1 + 80 - shed,)]


def test_a_worker_out_of_descriptors_serves_again_once_it_has_some(lab: Lab) -> None:
    site = lab.launch(workers=1)
    [worker] = site.workers()
    most = len(os.listdir(f"/proc/{worker}/fd")) + 5
    resource.prlimit(worker, resource.RLIMIT_NOFILE, (most, most))

    with contextlib.ExitStack() as stack:
        first, *_ = [stack.enter_context(site.fastcgi()) for _ in range(20)]
        until(lambda: "out_of_descriptors" in site.log())
        assert first.request("GET", "/healthz").status == 200
    assert site.get("/healthz").status == 200
    assert site.workers() == [worker]


def test_a_stuck_worker_is_replaced(lab: Lab) -> None:
    site = lab.launch(workers=1)
    [worker] = site.workers()
    os.kill(worker, signal.SIGSTOP)

    assert site.get("/healthz").status == 200
    assert "worker_stuck" in site.log() and worker not in site.workers()


def test_a_stop_does_not_wait_for_a_long_queue_to_drain(lab: Lab) -> None:
    site = lab.launch("[limit slow]\npath = /slow\nrate = 1r/h\nburst = 5")
    site.get("/slow")
    with site.fastcgi() as parked:
        parked.send(encode("GET", "/slow"))
        until(lambda: site.counters()["delayed_total"] == 1)
        site.master.signal(signal.SIGTERM)
        assert parked.input.read() == b""

    assert site.master.process.wait(30) == 0
    assert "worker_died" not in site.log()
