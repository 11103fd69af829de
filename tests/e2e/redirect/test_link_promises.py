"""Two instances on one database: a new link is never missed, and an edit holds at once on its own
host and within a second on the other, whatever the caches are doing."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness.lab import Lab
from harness.site import LaunchedSite, Site
from harness.wait import at_once, until
from managing import URLS, Link, edit, new_key, unique, visit

Pair = tuple[LaunchedSite, LaunchedSite]
TARGET = "https://example.com/"
PROMISED_S = 1.0


def launch_pair(lab: Lab, **options: object) -> Pair:
    here = lab.launch(cluster=True, **options)
    return here, lab.launch(beside=here, cluster=True)


@pytest.fixture(scope="module")
def pair(module_lab: Lab) -> Pair:
    return launch_pair(module_lab)


def assert_within_a_second(holds: Callable[[], bool]) -> None:
    """Judges by when a request was sent, so a slow machine cannot fail it."""
    deadline = time.monotonic() + PROMISED_S
    while True:
        is_late = time.monotonic() > deadline
        if holds():
            return
        assert not is_late, "the old state outlived the promised second"
        time.sleep(0.02)


@contextlib.contextmanager
def meanwhile(*actions: Callable[[], object]) -> Iterator[None]:
    """Repeats each action in a thread of its own."""
    over = threading.Event()

    def repeat(action: Callable[[], object]) -> None:
        while not over.is_set():
            action()

    with ThreadPoolExecutor(len(actions)) as pool:
        runs = [pool.submit(repeat, action) for action in actions]
        try:
            yield
        finally:
            over.set()
        for run in runs:
            run.result()


def test_a_new_alias_is_found_where_it_was_just_missed(pair: Pair) -> None:
    here, there = pair
    for _ in range(10):
        alias = unique()
        assert [site.get(f"/{alias}").status for site in pair] == [404, 404]
        link = here.create(alias=alias)
        assert [visit(site, link).status for site in (there, here)] == [302, 302]


def test_a_code_that_is_taken_again_is_found_everywhere(pair: Pair) -> None:
    here, there = pair
    link = here.create(alias=unique())
    for number in range(3):
        here.delete(f"{URLS}/{link['id']}", key=here.admin)
        assert_within_a_second(lambda: visit(there, link).status == 404)
        here.create(f"{TARGET}{number}", alias=link["id"])
        assert visit(there, link).location == f"{TARGET}{number}"


@pytest.mark.parametrize("limit", [{"validFrom": "2040-01-01T00:00:00Z"}, {"maxVisits": 1}])
def test_a_dead_link_that_is_replaced_is_found_everywhere(pair: Pair, limit: dict) -> None:
    here, there = pair
    for _ in range(3):
        link = here.create(alias=unique(), **limit)
        assert [visit(there, link).status for _ in range(2)][-1] == 404
        here.delete(f"{URLS}/{link['id']}", key=here.admin)
        here.create(TARGET + "new", alias=link["id"])
        assert visit(there, link).location == TARGET + "new"


def test_an_edit_reaches_the_other_host(pair: Pair) -> None:
    here, there = pair
    link = here.create(TARGET)
    assert visit(there, link).location == TARGET

    for fields, location in [({"url": TARGET + "new"}, TARGET + "new"), ({"password": "x"}, None),
                             ({"password": None}, TARGET + "new"), ({"disabled": True}, None)]:
        edit(here, link, **fields)
        assert visit(here, link).location == location
        assert_within_a_second(lambda: visit(there, link).location == location)


def test_a_command_is_in_force_everywhere_when_it_returns(pair: Pair) -> None:
    here, there = pair
    link = here.create(TARGET)
    assert visit(there, link).location == TARGET
    here.cli("link", "edit", link["id"], "--url", TARGET + "new")
    assert [visit(site, link).location for site in (there, here)] == [TARGET + "new"] * 2


def test_revoking_a_key_reaches_the_other_host(pair: Pair) -> None:
    here, there = pair
    key = new_key(here, "reader")
    assert there.get("/api/v1/me", key=key["key"]).status == 200
    here.delete(f"/api/v1/keys/{key['id']}", key=here.admin)
    assert_within_a_second(lambda: there.get("/api/v1/me", key=key["key"]).status == 401)


def version_at(site: Site, link: Link) -> int:
    reply = visit(site, link)
    assert reply.status == 302, reply
    return int(reply.location.removeprefix(TARGET))


def test_edits_win_their_races_with_cache_fills(pair: Pair) -> None:
    here, there = pair
    link = here.create(TARGET + "0")
    edited_at = [time.monotonic()]

    def watch(site: Site, grace_s: float) -> None:
        due = time.monotonic() - grace_s
        least = max((version for version, at in enumerate(edited_at) if at <= due), default=0)
        assert version_at(site, link) >= least

    with meanwhile(here.flush_memcached, *[lambda: watch(here, 0)] * 2,
                   *[lambda: watch(there, PROMISED_S)] * 2):
        while len(edited_at) < 40 or time.monotonic() < edited_at[0] + 2 * PROMISED_S:
            edit(here, link, url=f"{TARGET}{len(edited_at)}")
            edited_at.append(time.monotonic())
            assert version_at(here, link) == len(edited_at) - 1
        assert_within_a_second(lambda: version_at(there, link) == len(edited_at) - 1)


def test_an_edit_holds_though_memcached_missed_it(lab: Lab) -> None:
    """The editing host is cut off from a memcached that stays up, and keeps the old values."""
    there = lab.launch(cluster=True, memcached=(memcached := lab.memcached()))
    path = lab.directory() / "memcached.sock"
    path.symlink_to(memcached.address)
    here = lab.launch(beside=there, cluster=True, memcached=str(path))
    moved, deleted = there.create(TARGET), there.create(TARGET)
    with here.counting() as growth:
        here.settle()
        assert [visit(site, link).location for site in (here, there)
                for link in (moved, deleted)] == [TARGET] * 4
    assert growth["memcached_hits_total"] > 0

    def is_current(site: Site) -> bool:
        return (visit(site, moved).location, visit(site, deleted).status) == (TARGET + "new", 404)

    path.unlink()
    here.restart()
    edit(here, moved, url=TARGET + "new")
    here.delete(f"{URLS}/{deleted['id']}", key=here.admin)
    path.symlink_to(memcached.address)

    # This one has only memcached's word, and the numbers of the changes, to go by.
    assert is_current(lab.launch(beside=there, cluster=True))
    assert is_current(here)
    assert_within_a_second(lambda: is_current(there))


def test_max_visits_is_exact_across_hosts_and_during_edits(pair: Pair) -> None:
    link = pair[0].create(maxVisits=50)
    with meanwhile(lambda: edit(pair[0], link, title=unique())):
        rounds = at_once(16, lambda i: [visit(pair[i % 2], link).status for _ in range(6)])
    statuses = [status for each in rounds for status in each]
    assert (statuses.count(302), statuses.count(404)) == (50, 46)


def test_a_link_made_by_a_leaving_worker_is_found_by_its_successors(lab: Lab) -> None:
    """The limiter holds the second creation while the shared memory is replaced."""
    site = lab.launch("[limit slow]\nmethods = POST\nrate = 1r/2s\nburst = 2\n")
    segment = Path(site.status()["segment"])
    site.create()
    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(site.create)
        until(lambda: held.done() or site.status()["parked"], "the request to be held")
        segment.unlink()
        assert visit(site, held.result()).status == 302
