"""One run of wrk."""

import json
import random
import subprocess
from pathlib import Path
from typing import NamedTuple


class Load(NamedTuple):
    rate: float
    p99_ms: float
    rates: tuple[float, ...] = ()  # If this is the median of several runs.


def wrk(origin: str, links: int, seconds: int, *, shape: str = "uniform", prefix: str = "/b",
        connections: int = 64, refused: bool = False) -> Load:
    """shape is uniform, zipf or each, over the links 1 to links, or create. A run in which any
    request fails, or with refused any succeeds, is no measurement."""
    report = subprocess.run(
        ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s",
         "-s", Path(__file__).with_name("paths.lua"), origin,
         "--", shape, str(links), prefix, str(random.getrandbits(30))],
        check=True, capture_output=True, text=True).stdout
    run = json.loads(report.splitlines()[-1])
    assert run["broken"] == 0 and run["refused"] == (run["requests"] if refused else 0), report
    return Load(run["requests"] / run["us"] * 1e6, run["p99_us"] / 1000)
