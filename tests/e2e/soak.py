#!/usr/bin/python3
"""Keeps an instance busy, and fails if its processes' memory or descriptors keep growing.

Use a build without sanitizers, which hold on to freed memory.
"""

import argparse
import re
import secrets
import sys
import time
from pathlib import Path
from typing import NamedTuple

from harness.fastcgi import encode
from harness.lab import Lab
from harness.site import Site
from harness.workload import Workload

SAMPLES = 10

# Threads start on demand, each with a stack and two connections.
SLACK_KIB, SLACK_DESCRIPTORS = 512, 8


class Usage(NamedTuple):
    private_kib: int  # Without the shared memory, whose size is fixed.
    descriptors: int


def usage_of(pids: list[int]) -> Usage:
    processes = [Path(f"/proc/{pid}") for pid in pids]
    statuses = "".join((process / "status").read_text() for process in processes)
    return Usage(sum(map(int, re.findall(r"RssAnon:\s*(\d+)", statuses))),
                 sum(len(list((process / "fd").iterdir())) for process in processes))


def stray_from_the_main_road(site: Site, code: str) -> None:
    """Leaks hide in refusals, rare routes and peers that leave."""
    for path in ("/metrics", "/api/v1/urls?q=example", f"/api/v1/urls/{code}/history"):
        assert site.get(path, key=site.admin).status == 200
    assert site.get(f"/{secrets.token_hex(5)}").status == 404
    assert site.get("/api/v1/urls", key=secrets.token_hex(20)).status == 401
    assert site.post("/api/v1/urls", body=b"[" * 50_000).status == 400
    with site.fastcgi() as peer:
        peer.send(encode("POST", "/api/v1/urls", b"{}")[:-12])


def soak(minutes: float) -> list[Usage]:
    usages = []
    with Lab() as lab:
        site = lab.launch()
        code, pids = site.create()["id"], [site.pid(), *site.workers()]
        print("minute  private KiB  descriptors  requests", flush=True)
        with Workload([site], seed=1) as workload:
            started = time.monotonic()
            for sample in range(1, SAMPLES + 1):
                while time.monotonic() < started + 60 * minutes * sample / SAMPLES:
                    stray_from_the_main_road(site, code)
                    workload.progress()
                site.cli("reload")
                usages.append(usage := usage_of(pids))
                print(f"{minutes * sample / SAMPLES:6.1f} {usage.private_kib:12} "
                      f"{usage.descriptors:12} {site.status()['latency']['count']:9}", flush=True)
        workload.audit()
        print(dict(workload.tally()))
    return usages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    usages = soak(parser.parse_args().minutes)

    early, late = (Usage(*map(max, zip(*half)))
                   for half in (usages[:SAMPLES // 2], usages[SAMPLES // 2:]))
    if (late.private_kib > early.private_kib + SLACK_KIB
            or late.descriptors > early.descriptors + SLACK_DESCRIPTORS):
        sys.exit(f"grew from {early} in the first half to {late} in the second")
    print("flat")


if __name__ == "__main__":
    main()
