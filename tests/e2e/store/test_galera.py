"""Two instances on three Galera nodes and two memcached."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pymysql
import pytest

from harness.client import Client
from harness.galera import Node, start_galera
from harness.lab import Lab
from harness.receiver import WEBHOOKS
from harness.site import LaunchedSite
from harness.uploading import UPLOADS
from harness.wait import until
from harness.workload import Workload


def has_locked(cursor: pymysql.cursors.Cursor, table: str) -> bool:
    """A keeper's write can roll the attempt back."""
    try:
        cursor.execute("START TRANSACTION")
        return cursor.execute(f"SELECT * FROM {table} FOR UPDATE") > 0
    except pymysql.OperationalError:
        return False


def assert_locks_reach_other_nodes(site: LaunchedSite) -> None:
    """Galera sees a lock only if its row is changed. Then it rolls back a rival on another node."""
    def assert_contends(table: str, action: Callable[[], object]) -> None:
        with site.connect_sql() as rival, rival.cursor() as cursor:
            until(lambda: has_locked(cursor, table), f"a lock on {table}")
            assert action()
            with pytest.raises(pymysql.OperationalError, match="Deadlock"):
                until(lambda: cursor.execute("DO 1"), f"a change to {table}", timeout_s=15)

    def post(path: str, **members: object) -> bool:
        return site.post(path, members, key=key).status == 201

    key = site.admin
    assert_contends("counter", lambda: post(UPLOADS, size=1))
    assert_contends("counter", lambda: post(WEBHOOKS, url=site.url, events=["link.broken"]))

    path = f"/{site.create()['id']}"
    until(lambda: site.get(path) and site.sql("SELECT 1 FROM visit_calendar"))
    assert_contends("visit_calendar", lambda: site.get(path).status == 302)


def assert_conflicting_writes_are_kept(sites: list[LaunchedSite], reader: Node) -> None:
    """Each node rolls back whichever of its transactions holds the counter that the other wrote.
    Runnel has one way to send a few rows and another for many, so both are tried."""
    def create_many(site: LaunchedSite, size: int) -> list[bytes]:
        client = Client(site.port)
        replies = [client.post("/api/v1/urls/batch", [{"url": "https://example.com/"}] * size,
                               key=key) for _ in range(200)]
        return [item["link"]["id"].encode() for reply in replies if reply.status == 200
                for item in reply.json["items"] if item["status"] == 201]

    key = sites[0].admin
    for size in (1, 8):
        with ThreadPoolExecutor(4) as pool:
            created = {code for codes in pool.map(create_many, sites * 2, [size] * 4)
                       for code in codes}
        assert len(created) > 400 * size
        reader.catch_up()
        assert created - {code for code, in sites[0].sql("SELECT code FROM links")} == set()
    assert sites[0].sql("SELECT change_no FROM links GROUP BY 1 HAVING COUNT(*) > 1") == []


def test_the_promises_hold_across_hosts_while_nodes_fail(lab: Lab) -> None:
    first, second, third = nodes = start_galera(lab)
    pool = [lab.memcached(), lab.memcached()]

    # The second host prefers another node, so that reads race replication and writes conflict.
    # The test itself reads from the third.
    sites = [lab.launch(mariadb=third, cluster=True, database_name="runnel",
                        database_host=", ".join(node.host for node in order),
                        memcached=", ".join(str(server.address) for server in pool),
                        webhook_networks="127.0.0.1")
             for order in (nodes, [second, first, third])]

    assert_locks_reach_other_nodes(sites[0])
    for here, there in [sites, sites[::-1]] * 10:
        link = here.create()
        assert there.get(f"/{link['id']}").location == link["url"]
    assert_conflicting_writes_are_kept(sites, third)

    with Workload(sites, seed=1) as workload:
        workload.progress(100)
        pool[0].kill()
        workload.progress(30)
        assert not workload.tally()["failed visits"]
        pool[0].start()

        with workload.hosts_cut_off():
            first.isolate()
            workload.progress(30)
            until(lambda: not sites[0].status()["backends"][0]["up"], "the node to be passed over")
            sites[0].cli("link", "create", "https://example.com/")  # With no breaker to warn it.
            first.rejoin()
            workload.progress(30)
            first.kill()
            workload.progress(30)
            for site in sites:
                site.settle()

        before = workload.tally()
        workload.progress(100)
        assert set(workload.tally() - before) <= {"writes", "visits", "limited visits"}
    third.catch_up()
    workload.audit()
    assert not any("database_went_back" in site.log() for site in sites)
