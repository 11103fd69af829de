"""Others' redirects, password checks and creates, while one client does its worst on a route."""

import contextlib
import json
import math
import os
import random
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from harness.client import Client, Reply
from harness.site import Site
from harness.wait import until
from kit import TARGET, Bench, case
from search import WORDS, imported

LIMIT_TIMES, LIMIT_MS = 5, 50
URLS = "/api/v1/urls"
BANNED_TAG = WORDS[1]


class Flood(NamedTuple):
    method: str
    path: str
    role: str = ""  # Of its key, if it has one.
    body: object = b""
    connections: int = 32

    def body_bytes(self) -> bytes:
        return self.body if isinstance(self.body, bytes) else json.dumps(self.body).encode()


def wordy(number: int) -> dict[str, object]:
    """A link with as many search terms as one can have."""
    words = random.Random(number).sample(WORDS, 128)
    return {"url": TARGET + "/".join(word[:4] for word in words[:32]),
            "title": " ".join(word[:4] for word in words[32:96]),
            "tags": [word[:4] for word in words[96:]]}


FLOODS = {
    "searches whose filters never meet": Flood(
        "GET", f"{URLS}?q=example&state=exhausted&tag={WORDS[0]}", "reader"),
    "searches for common words": Flood("GET", f"{URLS}?q=a+b+c+d+e+f", "reader"),
    "pages of 1,000 links": Flood("GET", f"{URLS}?limit=1000", "reader"),
    "reports": Flood("GET", "/api/v1/stats", "reader"),
    "YOURLS's rankings": Flood("GET", "/yourls-api.php?action=stats&filter=rand&limit=9", "reader"),
    "QR codes": Flood("GET", f"{URLS}/hot/qr?format=png&size=2048", "reader"),
    "creates": Flood("POST", URLS, "author", {"url": TARGET + "@N@"}, 256),
    "wordy creates": Flood("POST", URLS, "author", wordy(0), 256),
    "creates with a password": Flood("POST", URLS, "author", {"url": TARGET, "password": "x"}),
    "batches with passwords": Flood(
        "POST", f"{URLS}/batch", "author", [{"url": TARGET, "password": "x"}] * 100, 8),
    "wordy batches": Flood("POST", f"{URLS}/batch", "author", [wordy(n) for n in range(1000)], 8),
    "edits": Flood("PATCH", f"{URLS}/edited", "admin", {**wordy(1), "url": TARGET + "@N@"}),
    "bans": Flood("POST", "/api/v1/bans", "admin", {"tag": BANNED_TAG, "dryRun": False}, 8),
    "imports": Flood("POST", "/api/v1/import", "admin", "".join(
        ["url,title\n", *(f"{TARGET}@N@,{wordy(n)['title']}\n" for n in range(2000))]).encode(), 4),
    "exports": Flood("GET", "/api/v1/export", "admin", connections=4),
    "metrics": Flood("GET", "/metrics", "admin"),
    "lists of buckets": Flood("GET", "/api/v1/buckets", "admin"),
    "JSON of empty objects": Flood("POST", "/leaky-bucket", "", {"x": [{}] * 16000}),
    "a form of ampersands": Flood("POST", "/yourls-api.php", "", b"&" * 65000),
    "bodies of 8 MiB": Flood("POST", "/api/v1/import", "", bytes(8 << 20), 16),
    "wrong keys": Flood("GET", "/api/v1/me", "wrong", connections=256),
    "the right password": Flood("POST", "/flooded", "", b"password=right"),
    "a limited link": Flood("GET", "/limited", connections=256),
    "reuse of a popular target": Flood(
        "POST", f"{URLS}/batch", "author",
        [{"url": TARGET, "reuse": True, "maxVisits": n + 1, "disabled": True} for n in range(1000)],
        8),
}


@contextlib.contextmanager
def flooding(site: Site, flood: Flood) -> Iterator[None]:
    (body := site.directory / "body").write_bytes(flood.body_bytes())
    key = {"": "", "wrong": "rnl_@N@"}.get(flood.role)
    with subprocess.Popen(
            ["wrk", "-t1", f"-c{flood.connections}", "-d600s", "--timeout=300s",
             "-s", Path(__file__).with_name("flood.lua"), site.origin, "--", flood.method,
             flood.path, site.key(flood.role, "greedy") if key is None else key, body],
            stdout=subprocess.DEVNULL) as wrk:
        try:
            until(lambda: site.status()["connections"] > 0, "the flood to begin")
            time.sleep(0.5)
            yield
            assert wrk.poll() is None
        finally:
            wrk.kill()

    # Bulk work that has begun to commit goes on to its end.
    def is_quiet() -> bool:
        with site.counting() as grew:
            time.sleep(0.5)
        return grew["commits_total"] == 0

    until(is_quiet, "the flood's work to end", 600)


def p99_ms(send: Callable[[], Reply], status: int, pause_s: float, seconds: int) -> float:
    """A wrong answer counts as one that never came."""
    with contextlib.suppress(PermissionError):  # This thread stands for another machine.
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), -15)
    times_ms, until_s = [], time.monotonic() + seconds
    while time.monotonic() < until_s:
        reply = send()
        times_ms.append(reply.elapsed_s * 1000 if reply.status == status else math.inf)
        time.sleep(pause_s)
    return sorted(times_ms)[math.ceil(len(times_ms) * 0.99) - 1]


def others(site: Site, codes: Iterator[str], seconds: int) -> dict[str, float]:
    """Each redirect is of a link that no cache holds. nginx refuses TRACE without asking Runnel."""
    client, key = Client(site.port), site.key("author", "modest")
    options = {"source": "127.0.0.2", "timeout_s": 120}
    probes = {
        "redirects": (lambda: client.get(f"/{next(codes)}", **options), 302, 0.02),
        "passwords": (lambda: client.post("/guarded", body=b"password=right", **options), 303, 0.1),
        "creates": (lambda: client.post(URLS, {"url": TARGET}, key=key, **options), 201, 0.02),
        "nginx alone": (lambda: client.request("TRACE", "/", **options), 405, 0.02),
    }
    with ThreadPoolExecutor() as pool:
        return dict(zip(probes, pool.map(lambda probe: p99_ms(*probe, seconds), probes.values())))


@case
def isolation(bench: Bench) -> None:
    site = imported(bench, bench.scaled(300_000))
    codes = (code.decode() for (code,) in site.sql(
        "SELECT code FROM links WHERE expire_at IS NULL AND NOT INSTR(tags, %s) ORDER BY RAND()",
        BANNED_TAG))
    for alias, fields in {"hot": {}, "edited": {}, "limited": {"maxVisits": 10**12},
                          "guarded": {"password": "right"},
                          "flooded": {"password": "right"}}.items():
        site.create(TARGET, alias=alias, **fields)

    seconds = 2 * bench.seconds
    idle = others(site, codes, seconds)
    bench.row("p99 of others' " + ", ".join(idle) + ": idle",
              ", ".join(f"{ms:.0f}" for ms in idle.values()) + " ms")
    for name, flood in FLOODS.items():
        with flooding(site, flood):
            busy = others(site, codes, seconds)
        bench.row(f"under {name}", ", ".join(f"{ms:.0f}" for ms in busy.values()) + " ms",
                  f"{LIMIT_TIMES} times idle, or {LIMIT_MS} ms",
                  all(busy[kind] <= max(LIMIT_TIMES * idle[kind], LIMIT_MS) for kind in idle
                      if kind != "nginx alone"))
