"""Two instances on three Galera nodes and two memcached."""

from harness.galera import start_galera
from harness.lab import Lab
from harness.wait import until
from harness.workload import Workload


def test_the_promises_hold_across_hosts_while_nodes_fail(lab: Lab) -> None:
    first, second, third = nodes = start_galera(lab)
    pool = [lab.memcached(), lab.memcached()]

    # The second host prefers another node, so that reads race replication and writes conflict.
    sites = [lab.launch(mariadb=third, cluster=True, database_name="runnel",
                        database_host=", ".join(node.host for node in order),
                        memcached=", ".join(str(server.address) for server in pool))
             for order in (nodes, [second, first, third])]

    for here, there in [sites, sites[::-1]] * 10:
        link = here.create()
        assert there.get(f"/{link['id']}").location == link["url"]

    with Workload(sites, seed=1) as workload:
        workload.progress(100)
        pool[0].kill()
        workload.progress(30)
        assert not workload.tally()["failed visits"]
        pool[0].start()

        with workload.hosts_cut_off():
            first.isolate(True)
            workload.progress(30)
            until(lambda: not sites[0].status()["backends"][0]["up"], "the node to be passed over")
            sites[0].cli("link", "create", "https://example.com/")  # With no breaker to warn it.
            first.isolate(False)
            workload.progress(30)
            first.kill()
            workload.progress(30)
            for site in sites:
                site.settle()

        before = workload.tally()
        workload.progress(100)
        assert set(workload.tally() - before) <= {"writes", "visits", "limited visits"}
    workload.audit()
    assert not any("database_went_back" in site.log() for site in sites)
