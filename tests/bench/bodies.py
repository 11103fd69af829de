"""What a body costs the event loop beside a plain one of its size, and what a burst leaves held."""

import contextlib
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from harness.fastcgi import encode
from harness.site import Site
from isolation import URLS, Flood, wordy
from kit import TARGET, Bench, case

SIZES = (600, 7_900, 64_000)
LIMIT_TIMES, LIMIT_MB = 3, 16
REQUESTS = 100

# What comes first, what is repeated to fill the size, and what comes last. The first is plain.
Shape = tuple[str, str, str]
JUNK: dict[str, Shape] = {
    "objects": ('{"x":[', "{},", "{}]}"),
    "arrays": ('{"x":[', "[],", "[]]}"),
    "numbers": ('{"x":[', "1.5e9,", "1]}"),
    "members": ("{", '"@N@":0,', '"x":0}'),
    "digits": ('{"x":', "9", "}"),
    "white space": ("{", " \n", "}"),
    "escapes": ('{"x":"', "\\n", '"}'),
    "surrogates": ('{"x":"', "\\ud83d\\ude00", '"}'),
    "accents": ('{"x":"', "é", '"}'),
}
ROUTES: dict[str, dict[str, Shape]] = {
    "/leaky-bucket": {"plain": ('{"key":"', "a", '"}'), **JUNK},
    URLS: {
        "plain": (f'{{"url":"{TARGET}', "a", '"}'),
        **JUNK,
        "tags": (f'{{"url":"{TARGET}","tags":[', '"tag@N@",', '"a"]}'),
        "a path to encode": (f'{{"url":"{TARGET}', "é", '"}'),
        "labels": ('{"url":"https://', "a.", 'example/"}'),
        "international labels": ('{"url":"https://', "é.", 'example/"}'),
        "one international label": ('{"url":"https://', "é", '.example/"}'),
        "dot segments": ('{"url":"@ORIGIN@/', "%2e/", '"}'),
    },
    "/yourls-api.php": {
        "plain": (f"action=shorturl&url={TARGET}", "a", ""),
        "ampersands": ("action=shorturl", "&", ""),
        "fields": ("action=shorturl", "&%61@N@=", ""),
        "plus signs": (f"action=shorturl&url={TARGET}", "+", "a"),
        "escapes": (f"action=shorturl&url={TARGET}", "%41", ""),
        "parts": ("--x\r\n", "\r\n\r\n\r\n--x", ""),
        "parameters of a part": ("--x\r\n", ";", "\r\n\r\n"),
    },
}


def filled(site: Site, shape: Shape, size: int) -> bytes:
    head, unit, tail = (text.replace("@ORIGIN@", site.origin).encode() for text in shape)
    body = bytearray(head)
    while len(body) + len(unit) + len(tail) <= size:
        body += unit.replace(b"@N@", b"%d" % len(body))
    return bytes(body + tail)


def loop_us(site: Site, path: str, body: bytes) -> Callable[[], float]:
    """The processor time of the worker's first thread, which is its event loop."""
    [worker] = site.workers()
    clock = Path(f"/proc/{worker}/task/{worker}/schedstat")
    request = encode("POST", path, body, {"HTTP_AUTHORIZATION": f"Bearer {site.admin}"})

    def measure() -> float:
        with site.fastcgi() as peer:
            before_ns = int(clock.read_text().split()[0])
            for _ in range(REQUESTS):
                peer.send(request)
                assert peer.receive().status < 500
            return (int(clock.read_text().split()[0]) - before_ns) / REQUESTS / 1000

    return measure


@case
def bodies(bench: Bench) -> None:
    site = bench.site(0, workers=1)
    for path, shapes in ROUTES.items():
        for size in SIZES:
            runs = bench.interleave({name: loop_us(site, path, filled(site, shape, size))
                                     for name, shape in shapes.items()})
            ratios = {name: statistics.median(a / b for a, b in zip(times, runs["plain"]))
                      for name, times in runs.items()}
            worst = max(ratios, key=ratios.__getitem__)
            bench.row(f"loop time, {path}, {size:,} bytes",
                      f"{statistics.median(runs['plain']):.0f} µs if plain;"
                      f" {ratios[worst]:.1f} times that for {worst}",
                      f"at most {LIMIT_TIMES} times", ratios[worst] <= LIMIT_TIMES)


def private_mb(worker: int) -> float:
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[1]) / 1024


BURSTS: dict[str, tuple[int, str, str, object]] = {
    "creates with junk and a password": (
        100, "POST", URLS, {"url": TARGET, "password": "x", "x": [{}] * 15_000}),
    "creates with a password": (100, "POST", URLS, {"url": TARGET, "password": "x"}),
    "long creates": (4000, "POST", URLS, {"url": TARGET + "a" * 7000, "title": "t" * 4000}),
    "batches of empty objects": (60, "POST", f"{URLS}/batch", [{}] * 250_000),
    "wordy batches": (8, "POST", f"{URLS}/batch", [wordy(n) for n in range(1000)]),
    "pages of 1,000 links": (60, "GET", f"{URLS}?limit=1000", b""),
    "imports of 8 MB of rejected rows": (
        6, "POST", "/api/v1/import", b"code,url\n" + b"a,javascript:0000000000000\n" * 300_000),
    "exports": (4, "GET", "/api/v1/export", b""),
}


@case
def bursts(bench: Bench) -> None:
    site = bench.site(0, workers=1)
    [worker] = site.workers()
    site.create(TARGET, key=site.admin)
    idle_mb = private_mb(worker)
    for name, (count, method, path, body) in BURSTS.items():
        request = encode(method, path, Flood(method, path, body=body).body_bytes(),
                         {"HTTP_AUTHORIZATION": f"Bearer {site.admin}"})
        peak_mb = 0.0
        with contextlib.ExitStack() as stack:
            peers = [stack.enter_context(site.fastcgi()) for _ in range(count)]
            for peer in peers:
                peer.send(request)
            for peer in peers:
                peak_mb = max(peak_mb, private_mb(worker))
                peer.receive()
            time.sleep(2)  # The connections stay open, as a web server would keep them.
            held_mb = private_mb(worker) - idle_mb
        bench.row(f"a worker's memory after {count:,} {name}",
                  f"{held_mb:.1f} MB above idle, from {peak_mb - idle_mb:.0f} or more",
                  f"at most {LIMIT_MB} MB", held_mb <= LIMIT_MB)
