#!/usr/bin/python3
"""Breaks one part of a busy instance after another, and checks that the promises hold.

A killed master, MariaDB or memcached is started again, as a service manager would. Nothing else is
done to help. The seed fixes the faults and each client's choices, though not their timing.
"""

import argparse
import collections
import contextlib
import os
import random
import re
import shutil
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import BINARY
from harness.disk import CrampedMariaDB
from harness.feed import Reader
from harness.lab import Lab
from harness.receiver import Receiver
from harness.relay import Relay
from harness.release import NEXT_VERSION, build_next_release
from harness.wait import until
from harness.workload import Workload
from runnel_stack.process import Server, run

WORKERS = 2


class Rig:
    """An instance that runs an installed copy of the program, with back ends of its own."""

    def __init__(self, lab: Lab, seed: int) -> None:
        self.rng = random.Random(seed)
        self.disk = CrampedMariaDB(lab)
        self.mariadb, self.memcached = self.disk.server, lab.memcached()
        self.relay = lab.enter_context(Relay(lab, self.mariadb.address))
        self.next_release = build_next_release(lab.directory())
        self.program = lab.directory() / "runnel"
        self.install(BINARY)

        # So small a hot cache sends visits to memcached and MariaDB as well.
        self.site = lab.prepare(mariadb=self.mariadb, memcached=self.memcached, workers=WORKERS,
                                hot_cache_size="64K", metrics_networks="127.0.0.1",
                                webhook_networks="127.0.0.1", webhook_rate=1000)
        self.site.master.mount.binary = self.program
        lab.start(self.site)
        self.workload = Workload([self.site], seed)
        self.receiver = Receiver(lab)
        self.receiver.subscribe(self.site)

    def install(self, release: Path) -> None:
        Path(shutil.copy(release, self.program.with_suffix(".new"))).rename(self.program)

    def reach_mariadb_at(self, address: str | Path) -> None:
        self.site.configure(database_host=address)
        self.site.cli("reload")

    def worker(self, is_keeper: bool) -> int:
        keeper = self.site.status()["keeper"]
        return next(pid for pid in self.site.workers() if (pid == keeper) == is_keeper)

    def endure(self, least_s: float = 0.2) -> None:
        time.sleep(least_s + self.rng.random() * 0.4)

    def recover(self) -> None:
        def is_whole() -> bool:
            self.workload.check_clients()
            metrics = self.site.get("/metrics").text
            return ('status="ready"' in metrics and f"\nrunnel_workers {WORKERS}\n" in metrics
                    and not re.search(r"^runnel_backend_up.* 0$", metrics, re.MULTILINE)
                    and len(workers := self.site.workers()) == WORKERS
                    and self.site.status()["keeper"] in workers)

        self.workload.progress()
        until(is_whole, "the instance to be whole again")

    @contextlib.contextmanager
    def telling_of_logs(self) -> Iterator[None]:
        """A rare failure must explain itself, since the logs go with the lab."""
        try:
            yield
        except AssertionError as failure:
            failure.add_note(f"Runnel's log ends:\n{self.site.log()[-3000:]}\n"
                             f"MariaDB is {'' if self.mariadb.is_running() else 'not '}running,"
                             f" and its log ends:\n{self.mariadb.log_file.read_text()[-3000:]}")
            raise

    @contextlib.contextmanager
    def unnoticed_by_visitors(self) -> Iterator[None]:
        before = self.workload.tally()
        yield
        self.workload.progress()
        assert (self.workload.tally() - before)["failed visits"] == 0

    def upgrade_to(self, release: Path, is_next: bool) -> None:
        old_workers = set(self.site.workers())
        self.install(release)
        self.site.master.signal(signal.SIGUSR2)
        until(lambda: not old_workers & set(self.site.workers()), "the old workers to leave")
        assert (f'version="{NEXT_VERSION}"' in self.site.get("/metrics").text) == is_next
        self.workload.progress()

    def audit_events(self) -> None:
        """The feed tells of each write that happened, once and in order, and of no other. The
        webhook is sent all of it."""
        events = Reader(self.site, after="", limit=500).seen
        told = collections.defaultdict(list)
        for event in events:
            if event["type"] in ("link.created", "link.updated", "link.deleted"):
                told[event["data"]["id"]].append(
                    None if event["type"] == "link.deleted" else event["data"]["url"])

        # A creation that failed and was not sent again may have happened. The table knows.
        written = {code.decode(): [target.decode()]
                   for code, target in self.site.sql("SELECT code, target FROM links")}
        written |= {link.code: [write.target for write in link.writes]
                    for link in self.workload.links}
        for code in written.keys() | told.keys():
            assert told[code] == written.get(code), code

        until(lambda: {each.headers["webhook-id"] for each in list(self.receiver.requests)}
              >= {event["id"] for event in events}, "the webhook to be sent every event", 120)


Fault = Callable[[Rig], None]
FAULTS: dict[str, Fault] = {}


def fault(function: Fault) -> Fault:
    FAULTS[function.__name__] = function
    return function


def kill_and_restart(rig: Rig, server: Server, least_s: float) -> None:
    server.kill()
    rig.endure(least_s)
    server.start()


def freeze_and_thaw(rig: Rig, pid: int, least_s: float) -> None:
    os.kill(pid, signal.SIGSTOP)
    rig.endure(least_s)
    os.kill(pid, signal.SIGCONT)


@fault
def kill_a_worker(rig: Rig) -> None:
    with rig.workload.workers_dying():
        os.kill(rig.worker(is_keeper=False), signal.SIGKILL)


@fault
def kill_the_keeper(rig: Rig) -> None:
    with rig.workload.workers_dying():
        os.kill(rig.worker(is_keeper=True), signal.SIGKILL)


@fault
def freeze_a_worker(rig: Rig) -> None:
    freeze_and_thaw(rig, rig.worker(is_keeper=False), 0.5)


@fault
def freeze_the_keeper(rig: Rig) -> None:
    freeze_and_thaw(rig, rig.worker(is_keeper=True), 1.2)


@fault
def freeze_the_keeper_for_good(rig: Rig) -> None:
    with rig.workload.workers_dying():
        os.kill(keeper := rig.worker(is_keeper=True), signal.SIGSTOP)
        until(lambda: keeper not in rig.site.workers(), "the master to replace it")


@fault
def kill_the_master(rig: Rig) -> None:
    kill_and_restart(rig, rig.site.master, 0)


@fault
def freeze_the_master(rig: Rig) -> None:
    with rig.site.master.frozen(), rig.unnoticed_by_visitors():
        rig.endure()


@fault
def kill_memcached(rig: Rig) -> None:
    with rig.unnoticed_by_visitors():
        rig.memcached.kill()
    rig.memcached.start()


@fault
def freeze_memcached(rig: Rig) -> None:
    """It wakes with the values that were edited meanwhile."""
    with rig.memcached.frozen(), rig.unnoticed_by_visitors():
        rig.endure()


@fault
def kill_mariadb(rig: Rig) -> None:
    kill_and_restart(rig, rig.mariadb, 0.5)


@fault
def freeze_mariadb(rig: Rig) -> None:
    """For longer than database_timeout, so that it wakes to writes that were given up on."""
    freeze_and_thaw(rig, rig.mariadb.pid, 2.5)


@fault
def lose_commit_answers(rig: Rig) -> None:
    rig.reach_mariadb_at(rig.relay.address)
    with rig.relay.losing(b"COMMIT", every=3):
        rig.workload.progress(30)
    rig.reach_mariadb_at(rig.mariadb.address)


@fault
def kill_connections(rig: Rig) -> None:
    for _ in range(10):
        rig.site.sql("KILL CONNECTION USER runnel")
        time.sleep(rig.rng.random() * 0.2)


@fault
def cause_deadlocks(rig: Rig) -> None:
    """A rival locks the place of new links, and then asks for the counter, which a writer holds
    while it waits for that place. InnoDB undoes the lighter transaction, which is the writer's."""
    def deadlocks() -> int:
        return int(rig.site.sql("SHOW GLOBAL STATUS LIKE 'Innodb_deadlocks'")[0][1])

    def cause_one() -> bool:
        rig.workload.check_clients()
        with rig.site.connect_sql() as rival:
            rival.begin()
            rival.query("INSERT INTO ballast SELECT seq FROM seq_1_to_3000")
            rival.query(f"SELECT id FROM links WHERE id > {1 << 60} FOR UPDATE")
            time.sleep(0.15)
            rival.query("SELECT * FROM counter FOR UPDATE")
            rival.rollback()
        return deadlocks() >= wanted

    rig.site.sql("CREATE TABLE IF NOT EXISTS ballast (n INT PRIMARY KEY)")
    wanted = deadlocks() + 3
    until(cause_one, "three deadlocks")


@fault
def fill_the_disk(rig: Rig) -> None:
    [host] = rig.workload.hosts
    with rig.disk.full():
        assert not all(rig.workload.can_create(host, padding=7000) for _ in range(20_000))
        rig.endure()

    # If a failed write makes MariaDB abort, it may take a while to exit.
    until(lambda: not rig.mariadb.is_running() or rig.workload.can_create(host),
          "MariaDB's fate", 60)
    if not rig.mariadb.is_running():
        print("(MariaDB died) ", end="")
        rig.mariadb.start()


@fault
def remove_the_segment(rig: Rig) -> None:
    segment = Path(rig.site.status()["segment"])
    with rig.unnoticed_by_visitors():
        segment.unlink()
        until(segment.exists, "a new segment")


@fault
def upgrade_and_roll_back(rig: Rig) -> None:
    with rig.unnoticed_by_visitors():
        run(rig.next_release, "--config", rig.site.config, "migrate")
        assert rig.site.sql("SHOW COLUMNS FROM links LIKE 'note'")
        rig.upgrade_to(rig.next_release, is_next=True)
        rig.upgrade_to(BINARY, is_next=False)


def storm(lab: Lab, seed: int, minutes: float = 0) -> None:
    """Every fault once, in the seed's order, and so again until the time is up."""
    rig, names = Rig(lab, seed), list(FAULTS)
    print(f"seed {seed}; the full disk is {rig.disk.method}", flush=True)
    ends_at = time.monotonic() + 60 * minutes
    with rig.workload:
        rig.recover()
        while True:
            for name in rig.rng.sample(names, len(names)):
                started, before = time.monotonic(), rig.workload.tally()
                print(f"{name:28}", end="", flush=True)
                with rig.telling_of_logs():
                    FAULTS[name](rig)
                    rig.recover()
                print(f"{time.monotonic() - started:5.1f} s", dict(rig.workload.tally() - before))
            if time.monotonic() > ends_at:
                break
    rig.workload.audit()
    with rig.telling_of_logs():
        rig.audit_events()
    assert not re.search(r"worker_died.* (exit=|signal=(?!9\b))", rig.site.log()), "one crashed"
    print(f"kept every promise to {len(rig.workload.links)} links:", dict(rig.workload.tally()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 32))
    options = parser.parse_args()
    with Lab() as lab:
        storm(lab, options.seed, options.minutes)


if __name__ == "__main__":
    main()
