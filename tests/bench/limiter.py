"""The limiter: what a decision, a rule and a crowd of waiting requests cost, and how it compares
with nginx's limit_req."""

import contextlib
import resource
import select
import socket
import statistics
import subprocess
import time

from bursts import new_client
from harness.site import LaunchedSite
from harness.wait import until
from kit import Bench, case
from load import Load, wrk

LINKS = 10_000
PARKED = 2000
QUEUED_S = [0.0, 0.1, 0.2, 0.3, 0.4]  # When five requests pass a queue of 1r/100ms.
GENEROUS = "[limit all]\npath = /b*\nrate = 1000000r/s\nburst = 1000000\nnodelay = true\n"
SLOW_QUEUE = f"[limit slow]\npath = /slow\nrate = 1r/m\nburst = {PARKED + 1}\n"

# The same two rules for each. limit_req admits burst + 1, and does not run before a `return`.
OURS = """
[limit paced]
path = /paced
rate = 1r/100ms
burst = 5
[limit full]
path = /full*
rate = 1r/d
"""
THEIR_ZONES = """limit_req_zone $binary_remote_addr zone=paced:1m rate=10r/s;
    limit_req_zone $binary_remote_addr zone=full:1m rate=1r/m;
    limit_req_status 429;
    limit_req_log_level info;"""
# Its slowest rate lets one through each minute: a 404, which wrk counts with the refusals.
THEIRS = """location = /n/paced { limit_req zone=paced burst=4; empty_gif; }
        location ^~ /n/full { limit_req zone=full; try_files /none =404; }"""


@case
def decisions(bench: Bench) -> None:
    """The default table has room for a tenth of the keys, so most decisions also evict."""
    for size, what in (("6M", "the default table"), ("128M", "a table that holds them all")):
        config = bench.lab.directory() / "runnel.conf"
        config.write_text(f"bucket_table_size = {size}\n"
                          "[limit a]\nrate = 1r/m\nburst = 1000\nnodelay = true\n")
        rounds = subprocess.run([bench.build / "tests/bench/decide", config], check=True,
                                capture_output=True, text=True).stdout.split()
        took_ns = statistics.median(map(float, rounds))
        bench.row(f"a decision among a million keys, {what}", f"{took_ns:.0f} ns", "under 200 ns",
                  took_ns < 200)


@case
def matching_rule(bench: Bench) -> None:
    links = bench.scaled(LINKS)
    sites = {"no rule": bench.site(links, ""), "one rule": bench.site(links, GENEROUS)}
    got = bench.compare({name: bench.wrk(site, links, 1) for name, site in sites.items()}, times=6)
    bench.ratio("redirects under a matching rule", got["one rule"], got["no rule"],
                "those under none", 0.97)


def connect(site: LaunchedSite, peers: contextlib.ExitStack, source: str) -> socket.socket:
    return peers.enter_context(socket.create_connection(("127.0.0.1", site.port), 30, (source, 0)))


def send(peer: socket.socket, path: str) -> None:
    peer.sendall(f"GET {path} HTTP/1.1\r\nHost: bench\r\n\r\n".encode())


@case
def parked(bench: Bench) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    links = bench.scaled(LINKS)
    site = bench.site(links, SLOW_QUEUE, workers=2)

    def idle() -> Load:
        return wrk(site.origin, links, bench.seconds)

    def crowded() -> Load:
        source, delayed = new_client(), site.counters()["delayed_total"]
        with contextlib.ExitStack() as peers:
            for _ in range(PARKED + 1):
                send(connect(site, peers, source), "/slow")
            until(lambda: site.counters()["delayed_total"] == delayed + PARKED)
            return idle()

    got = bench.compare({"crowded": crowded, "idle": idle})
    bench.ratio(f"redirects while {PARKED:,} requests wait, two workers", got["crowded"],
                got["idle"], "those with none waiting", 0.7)


def pacing_error_ms(site: LaunchedSite, path: str) -> float:
    """How far the worst of five paced replies is from its time, when ten are asked for at once."""
    source, passed_s = new_client(), []
    with contextlib.ExitStack() as peers:
        waiting = [connect(site, peers, source) for _ in range(10)]
        started = time.perf_counter()
        for peer in waiting:
            send(peer, path)
        while waiting:
            [peer, *_], _, _ = select.select(waiting, [], [], 30)
            waiting.remove(peer)
            if not peer.recv(4096).startswith(b"HTTP/1.1 429"):
                passed_s.append(time.perf_counter() - started)
    return max(abs(took - due) for took, due in zip(passed_s, QUEUED_S, strict=True)) * 1000


@case
def limit_req(bench: Bench) -> None:
    site = bench.prepare(0, OURS)
    site.web.http_extra, site.web.server_extra = THEIR_ZONES, THEIRS
    bench.start(site)

    errors = bench.interleave({"ours": lambda: pacing_error_ms(site, "/paced"),
                               "theirs": lambda: pacing_error_ms(site, "/n/paced")})
    ours_ms, theirs_ms = (statistics.median(errors[name]) for name in ("ours", "theirs"))
    bench.row("worst error in pacing five requests 100 ms apart",
              f"{ours_ms:.1f} ms; `limit_req` {theirs_ms:.1f} ms")

    site.get("/full")
    site.get("/n/full")
    got = bench.compare({"ours": bench.wrk(site, 1, 2, prefix="/full", refused=True),
                         "theirs": bench.wrk(site, 1, 2, prefix="/n/full", refused=True)})
    ours, theirs = got["ours"].rate, got["theirs"].rate
    bench.row("refusals", f"{ours:,.0f}/s, {ours / theirs:.2f} of `limit_req` ({theirs:,.0f}/s)")
