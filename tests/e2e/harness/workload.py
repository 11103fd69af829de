"""Clients that create, edit, delete and follow links, and hold every answer against the promises.

Each link is written by one client only, so its writes have an order. A write that fails is sent
again, as the manual advises, and until it is acknowledged may or may not have taken effect.
"""

import collections
import contextlib
import itertools
import math
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from .client import Client, Reply
from .site import Site
from .wait import until

TARGETS = "https://example.com/workload/"
UNAVAILABLE = (502, 503)
OTHER_HOSTS_LAG_S = 1.0
OUTAGE_MAX_S = 180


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
        self.workers_safe_since = 0.0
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
        return f"{TARGETS}{next(self.serials)}/{'x' * padding}"

    def insist(self, kind: str, send: Callable[[], Reply]) -> list[Reply]:
        """Sends until there is an answer, which is the last of the replies."""
        replies: list[Reply] = []

        def is_answered() -> bool:
            replies.append(send())
            return self.is_answer(kind, replies[-1])

        until(is_answered, f"one of the {kind} to succeed", OUTAGE_MAX_S)
        return replies

    def can_create(self, host: Client, padding: int = 0) -> bool:
        """Tries once."""
        reply = host.post("/api/v1/urls", {"url": self.new_target(padding)}, key=self.key)
        if self.is_answer("writes", reply):
            self.remember(host, reply)
        return reply.status == 201

    def remember(self, host: Client, created: Reply) -> Link:
        assert created.status == 201, created
        link = Link(created.json["id"], [Write(created.json["url"], host, time.monotonic())])
        self.links.append(link)
        return link

    def post(self, host: Client, **fields: object) -> Reply:
        target = self.new_target()
        *_, reply = self.insist("writes", lambda: host.post(
            "/api/v1/urls", {"url": target, **fields}, key=self.key,
            headers={"Idempotency-Key": target}))
        assert (reply.status, reply.json["url"]) == (201, target), reply
        return reply

    def change(self, host: Client, link: Link, target: str | None) -> None:
        write, path = Write(target, host), f"/api/v1/urls/{link.code}"
        link.writes.append(write)
        *failures, reply = self.insist("writes", lambda: (
            host.patch(path, {"url": target}, key=self.key) if target
            else host.delete(path, key=self.key)))
        # A deletion finds nothing if an earlier attempt, be it the web server's own, has worked.
        assert reply.status in ((200,) if target else (204, 404)), (failures, reply)
        assert reply.status != 404 or failures or self.workers_safe_since > 0, reply
        write.acknowledged_at = time.monotonic()

    def use_once(self, host: Client) -> None:
        """A link for one visit redirects once, unless a worker dies with that redirect in hand."""
        link, began = self.post(host, maxVisits=1).json, time.monotonic()
        first, second = (self.insist("limited visits", lambda: host.get(f"/{link['id']}"))[-1]
                         for _ in range(2))
        assert target_of(first) == link["url"] or self.workers_safe_since > began, (link, first)
        assert target_of(second) is None, (link, second)

    def follow(self, host: Client, link: Link) -> None:
        asked_at, lag_s = time.monotonic(), self.lag_s
        reply = host.get(f"/{link.code}")
        if self.is_answer("visits", reply):
            possible = link.possible_targets(host, asked_at, max(lag_s, self.lag_s))
            assert target_of(reply) in possible, (reply, reply.location, asked_at, link)

    def write(self, rng: random.Random, own: list[Link]) -> Link:
        host, roll = rng.choice(self.hosts), rng.random()
        if not own or roll < 0.5:
            own.append(link := self.remember(host, self.post(host)))
        elif roll < 0.95:
            self.change(host, link := rng.choice(own), self.new_target())
        else:
            self.change(host, link := own.pop(rng.randrange(len(own))), None)
        return link

    def run_client(self, seed: str, is_writer: bool) -> None:
        """A writer waits out an outage, so some clients only follow links."""
        rng = random.Random(seed)
        own: list[Link] = []
        while not self.stopping.wait(self.pause_s):
            roll = rng.random()
            if is_writer and roll > 0.9:
                self.use_once(rng.choice(self.hosts))
            elif is_writer and (not self.links or roll < 0.5):
                self.follow(rng.choice(self.hosts), self.write(rng, own))
            elif self.links:
                self.follow(rng.choice(self.hosts), rng.choice(self.links))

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

    @contextlib.contextmanager
    def workers_dying(self) -> Iterator[None]:
        self.workers_safe_since = math.inf
        yield
        self.progress()
        self.workers_safe_since = time.monotonic()

    def audit(self) -> None:
        """After exit: MariaDB holds every acknowledged write, and every host agrees with it."""
        rows = self.sites[0].sql("SELECT code, target, deleted FROM links")
        stored = {code.decode(): None if deleted else target.decode()
                  for code, target, deleted in rows}
        targets = [target for _, target, _ in rows if target.startswith(TARGETS.encode())]
        assert len(set(targets)) == len(targets), "a retry made a twin"
        for link in self.links:
            assert stored[link.code] in link.possible_targets(None, math.inf, 0), link
        for site, host in zip(self.sites, self.hosts):
            site.settle()
            for link in self.links:
                assert target_of(host.get(f"/{link.code}")) == stored[link.code], link

    def __enter__(self) -> Self:
        self.clients = [self.pool.submit(self.run_client, seed, index % 3 != 2)
                        for index, seed in enumerate(self.seeds)]
        return self

    def __exit__(self, *exception: object) -> None:
        self.stopping.set()
        self.pool.shutdown()
        self.check_clients()
