"""What the limiter's tests share: fresh clients, and the manual's example of ten at once."""

import collections
import itertools
import json
import math
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from harness.client import Reply
from harness.site import Site
from harness.wait import at_once, until

ADDRESSES = (f"127.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())

# The manual's example at a fifth of its rate, so that a burst seldom outlasts one interval.
BURST = 5
INTERVAL_S = 0.5
PACE = f"rate = 1r/{INTERVAL_S * 1000:.0f}ms\nburst = {BURST}"

# Cluster buckets count whole milliseconds, by the wall clock.
CLOCK_ERROR_S = 0.01


def new_client() -> str:
    """An address that no bucket knows."""
    return next(ADDRESSES)


def statuses(replies: Iterable[Reply]) -> list[int]:
    return [reply.status for reply in replies]


def decisions(sites: Sequence[Site], rule: str) -> collections.Counter[str]:
    """How many requests the rule has passed at once, delayed and refused, on all the sites."""
    counts: collections.Counter[str] = collections.Counter()
    for site in sites:
        rules = json.loads(site.cli("buckets", "--rules", "--json").stdout)["items"]
        [item] = [item for item in rules if item["rule"] == rule]
        counts.update({name: item[name] for name in ("passed", "delayed", "refused")})
    return counts


def time_when_empty(site: Site, rule: str, source: str) -> float:
    """On the monotonic clock. A slow answer can only make it later."""
    listing = json.loads(site.cli("buckets", "--rule", rule, "--key", source, "--json").stdout)
    return time.monotonic() + sum(item["emptyInMs"] for item in listing["items"]) / 1000


def assert_ten_at_once(sites: Sequence[Site], rule: str, path: str, status: int,
                       nodelay: bool = False) -> None:
    """Sends ten requests at once, spread over the sites, to a path whose rule has the lines of
    PACE. Five must get that status, an interval apart unless nodelay, and five a 429.

    A busy machine can make any step late but none early. So no reply has a deadline, and each
    interval that the burst took to be decided allows one more request through."""
    source, before = new_client(), decisions(sites, rule)
    started = time.monotonic()

    def ask(index: int = 0) -> tuple[Reply, float]:
        return sites[index % len(sites)].get(path, source=source), time.monotonic()

    def intervals_until(moment: float) -> int:
        return math.floor((moment - started + CLOCK_ERROR_S) / INTERVAL_S)

    def decided() -> collections.Counter[str]:
        return decisions(sites, rule) - before

    with ThreadPoolExecutor(1) as background:
        burst = background.submit(at_once, 10, ask)
        until(lambda: burst.done() or decided().total() >= 10, "ten decisions")
        leaked = intervals_until(time.monotonic())
    answers, counts = burst.result(), decided()
    passed_at = sorted(moment for reply, moment in answers if reply.status == status)
    refused = [reply for reply, _ in answers if reply.status == 429]
    print(f"{leaked} leaked; {counts}; passed at", [moment - started for moment in passed_at])

    assert len(passed_at) + len(refused) == counts.total() == 10, answers
    assert BURST <= len(passed_at) <= BURST + leaked, "the wrong number passed"
    assert counts["refused"] == len(refused)
    for reply in refused:
        [retry_after] = reply.headers.get_all("Retry-After")
        assert 1 <= int(retry_after) <= math.ceil((leaked + 2) * INTERVAL_S)

    undelayed = BURST if nodelay else 1
    assert undelayed <= counts["passed"] <= undelayed + leaked, "the wrong number did not wait"
    assert not (nodelay and counts["delayed"]), "a request had to wait"
    for number, moment in enumerate(passed_at, 1):
        assert number <= undelayed + intervals_until(moment), f"request {number} passed early"

    # An interval after the last reply, a queue is empty and a nodelay bucket has a free place.
    time.sleep(max(0, passed_at[-1] + INTERVAL_S + CLOCK_ERROR_S - time.monotonic()))
    assert ask()[0].status == status and decided()["delayed"] == counts["delayed"], (
        "the bucket leaks too slowly")
    empty_at = max(time_when_empty(site, rule, source) for site in sites)
    assert intervals_until(empty_at) >= len(passed_at) + 1, "the bucket leaks too fast"
