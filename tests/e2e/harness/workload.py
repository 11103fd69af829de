"""Clients that create, edit, delete and follow links, and hold every answer against the promises.

Each link is written by one client only, so its writes have an order. One that was not
acknowledged may or may not have taken effect, until a later one is acknowledged.
"""

import collections
import contextlib
import itertools
import math
import random
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from .client import Client, Reply
from .site import Site
from .wait import until

UNAVAILABLE = (502, 503)
OTHER_HOSTS_LAG_S = 1.0


@dataclass
class Write:
    target: str | None  # None deletes the link.
    host: Client
    acknowledged_at: float = math.inf


@dataclass
class Link:
    code: str
    writes: list[Write] = field(default_factory=list)

    def possible_targets(self, host: Client | None, asked_at: float,
                         lag_s: float) -> list[str | None]:
        """What the last write that host was bound to know of, or any after it, asked for."""
        targets = []
        for write in self.writes[::-1]:
            targets.append(write.target)
            if write.acknowledged_at + (0 if write.host is host else lag_s) < asked_at:
                break
        return targets


def target_of(reply: Reply) -> str | None:
    assert reply.status in (302, 404), reply
    return reply.location


class Workload:
    """Runs from entry to exit. A broken promise is raised by the next progress(), or at exit."""

    def __init__(self, sites: Sequence[Site], seed: int, clients: int = 6,
                 pause_s: float = 0.03) -> None:
        self.sites = sites
        self.hosts = [Client(site.port) for site in sites]
        self.key = sites[0].admin
        self.seeds = [f"{seed}/{index}" for index in range(clients)]
        self.pause_s = pause_s
        self.lag_s = OTHER_HOSTS_LAG_S
        self.serials = itertools.count()
        self.links: list[Link] = []
        self.outcomes: collections.Counter[str] = collections.Counter()
        self.mutex = threading.Lock()
        self.stopping = threading.Event()
        self.pool = ThreadPoolExecutor(clients)
        self.clients: list[Future[None]] = []

    def is_answer(self, kind: str, reply: Reply) -> bool:
        answered = reply.status not in UNAVAILABLE
        with self.mutex:
            self.outcomes[kind if answered else f"failed {kind}"] += 1
        return answered

    def tally(self) -> collections.Counter[str]:
        with self.mutex:
            return self.outcomes.copy()

    def new_target(self, padding: int = 0) -> str:
        return f"https://example.com/{next(self.serials)}/{'x' * padding}"

    def create(self, host: Client, padding: int = 0) -> Link | None:
        target = self.new_target(padding)
        reply = host.post("/api/v1/urls", {"url": target}, key=self.key)
        if not self.is_answer("writes", reply):
            return None
        assert reply.status == 201, reply
        link = Link(reply.json["id"], [Write(target, host, time.monotonic())])
        self.links.append(link)
        return link

    def change(self, host: Client, link: Link, target: str | None) -> None:
        write, path = Write(target, host), f"/api/v1/urls/{link.code}"
        link.writes.append(write)
        reply = (host.patch(path, {"url": target}, key=self.key) if target
                 else host.delete(path, key=self.key))
        if self.is_answer("writes", reply):
            assert reply.status == (200 if target else 204), reply
            write.acknowledged_at = time.monotonic()

    def follow(self, host: Client, link: Link) -> None:
        asked_at, lag_s = time.monotonic(), self.lag_s
        reply = host.get(f"/{link.code}")
        if self.is_answer("visits", reply):
            possible = link.possible_targets(host, asked_at, max(lag_s, self.lag_s))
            assert target_of(reply) in possible, (reply, reply.location, asked_at, link)

    def write(self, rng: random.Random, own: list[Link]) -> Link | None:
        host, roll = rng.choice(self.hosts), rng.random()
        if not own or roll < 0.5:
            link = self.create(host)
            own += [link] if link else []
        elif roll < 0.95:
            self.change(host, link := rng.choice(own), self.new_target())
        else:
            self.change(host, link := own.pop(rng.randrange(len(own))), None)
        return link

    def run_client(self, seed: str) -> None:
        rng = random.Random(seed)
        own: list[Link] = []
        while not self.stopping.wait(self.pause_s):
            if not self.links or rng.random() < 0.3:
                link = self.write(rng, own)
            else:
                link = rng.choice(self.links)
            if link:
                self.follow(rng.choice(self.hosts), link)

    def check_clients(self) -> None:
        for client in self.clients:
            if client.done():
                client.result()

    def progress(self, count: int = 10) -> None:
        """Returns once so many further writes and visits have succeeded."""
        before = self.tally()

        def has_progressed() -> bool:
            self.check_clients()
            grown = self.tally() - before
            return min(grown["writes"], grown["visits"]) >= count

        until(has_progressed, "writes and visits to succeed", timeout_s=60)

    @contextlib.contextmanager
    def hosts_cut_off(self) -> Iterator[None]:
        """Meanwhile a host may be unable to reach MariaDB, and so to learn of another's edits."""
        self.lag_s = math.inf
        yield
        self.lag_s = OTHER_HOSTS_LAG_S

    def audit(self) -> None:
        """After exit: MariaDB holds every acknowledged write, and every host agrees with it."""
        rows = self.sites[0].sql("SELECT code, target, deleted FROM links")
        stored = {code.decode(): None if deleted else target.decode()
                  for code, target, deleted in rows}
        for link in self.links:
            assert stored[link.code] in link.possible_targets(None, math.inf, 0), link
        for site, host in zip(self.sites, self.hosts):
            site.settle()
            for link in self.links:
                assert target_of(host.get(f"/{link.code}")) == stored[link.code], link

    def __enter__(self) -> Self:
        self.clients = [self.pool.submit(self.run_client, seed) for seed in self.seeds]
        return self

    def __exit__(self, *exception: object) -> None:
        self.stopping.set()
        self.pool.shutdown()
        self.check_clients()
