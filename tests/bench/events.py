"""What webhooks and link checks cost redirects and creates, and what an import sends to others.
Every receiver and every target is a port of one nginx on loopback."""

import collections
import json
import os
import socket
import statistics
import time
from collections.abc import Callable

from harness.peer import NGINX, Daemon
from harness.receiver import WEBHOOKS
from harness.site import LaunchedSite
from kit import Bench, case, follow_each, timed
from load import CREATE, NUMBER, Load, wrk
from runnel_stack.process import program

LINKS, IMPORTED = 100_000, 1_000_000
RECEIVERS, TARGETS = 9, 10
NETWORKS = {"webhook_networks": "127.0.0.1", "outbound_networks": "127.0.0.1"}


class Others:
    """The receivers and the targets, with a log of when each was asked."""

    def __init__(self, bench: Bench) -> None:
        directory = bench.lab.directory()
        self.log = directory / "requests"
        self.receivers = [bench.lab.port() for _ in range(RECEIVERS)]
        self.targets = [bench.lab.port() for _ in range(TARGETS)]
        listens = " ".join(f"listen 127.0.0.1:{port};" for port in self.receivers + self.targets)
        (directory / "nginx.conf").write_text(NGINX.format(
            user="user root;" if os.geteuid() == 0 else "", servers=f"""
            log_format brief '$server_port $msec';
            server {{ {listens} access_log {self.log} brief; default_type text/html;
                      return 200 '<title>A page</title>'; }}"""))
        bench.lab.enter_context(Daemon(
            "nginx", directory, [program("nginx"), "-p", directory, "-c", "nginx.conf", "-e",
                                 "stderr"], f"127.0.0.1:{self.targets[0]}"))
        self.hanging = bench.lab.enter_context(socket.create_server(("127.0.0.1", 0), backlog=999))

    def per_second(self, ports: list[int]) -> collections.Counter[tuple[int, int]]:
        """By port and second."""
        lines = (line.split() for line in self.log.read_text().splitlines())
        return collections.Counter((int(port), int(float(at))) for port, at in lines
                                   if int(port) in ports)


def subscribe(site: LaunchedSite, port: int) -> None:
    reply = site.post(WEBHOOKS, {"url": f"http://127.0.0.1:{port}/"}, key=site.admin)
    assert reply.status == 201, reply


def switched(site: LaunchedSite, is_on: bool, run: Callable[[], Load],
             has_backlog: bool = False) -> Callable[[], Load]:
    """One site serves all contenders, so that the work of one never runs beside another. With a
    backlog, every webhook is sent all that webhook_rate allows."""
    def contender() -> Load:
        [(newest,)] = site.sql("SELECT GREATEST(last_event, last_change * 1000) FROM counter")
        for hook, in site.sql("SELECT id FROM webhooks"):  # Locking more at once could deadlock.
            site.sql("UPDATE webhooks SET disabled = %s, position = %s WHERE id = %s", not is_on,
                     0 if has_backlog else newest, hook)
        site.configure(check_links=is_on)
        site.restart()
        time.sleep(1)  # For what happens once: loading libcurl, and finding the busiest links.
        return run()

    return contender


def report_background_work(bench: Bench, others: Others) -> None:
    """Since the last report."""
    sent, asked = (others.per_second(ports) for ports in (others.receivers, others.targets))
    assert sent and asked, "the background work did not run"
    bench.row("meanwhile", f"{sent.total():,} deliveries, and {asked.total():,} checks")
    others.log.write_text("")


def cost(bench: Bench, others: Others) -> None:
    links, site = bench.scaled(LINKS), bench.prepare(0, check_host_rate=5, **NETWORKS)
    bench.fill(site, links)
    site.sql("UPDATE links SET target = CONCAT('http://127.0.0.1:', ELT(1 + id %% %s, "
             + ", ".join(map(str, others.targets)) + "), '/', id)", TARGETS)
    bench.start(site)
    for port in [*others.receivers, others.hanging.getsockname()[1]]:
        subscribe(site, port)
    what = "with ten webhooks, one of them hanging, and link checks"

    follow_each(site, links)
    follow = bench.wrk(site, links)
    got = bench.compare({"off": switched(site, False, follow), "on": switched(site, True, follow),
                         "behind": switched(site, True, follow, has_backlog=True)}, times=2)
    bench.ratio(f"warm redirects, {what}", got["on"], got["off"], "those without", 0.95)
    bench.ratio("the same, while every webhook works off a backlog", got["behind"], got["off"],
                "those without", 0.95)
    report_background_work(bench, others)

    target = f"http://127.0.0.1:{others.targets[0]}/{NUMBER}"
    post = CREATE._replace(body=json.dumps({"url": target}))

    def create() -> Load:
        load = wrk(site.origin, 10**9, bench.seconds, shape="create", post=post)
        site.cli("migrate")  # So that no indexing is left for the other contender's turn.
        return load

    got = bench.compare({"off": switched(site, False, create), "on": switched(site, True, create)},
                        times=2)
    bench.ratio(f"creates, {what}", got["on"], got["off"], "those without", 0.9)
    site.master.stop()
    report_background_work(bench, others)


def flood(bench: Bench, others: Others) -> None:
    links = bench.scaled(IMPORTED)
    site = bench.site(0, check_links=True, fetch_titles=True, **NETWORKS)
    subscribe(site, others.receivers[0])
    source = site.directory / "links.csv"
    source.write_text("code,url\n" + "".join(
        f"i{number},http://127.0.0.1:{others.targets[number % 2]}/{number}\n"
        for number in range(links)))
    others.log.write_text("")
    seconds = timed(lambda: site.cli("import", source, timeout_s=900))
    time.sleep(15)

    for what, ports, most in (("a receiver", others.receivers, 25), ("a host", others.targets, 2)):
        seen = others.per_second(ports)
        peak = max(seen.values())
        bench.row(f"requests to {what}, during an import of {links:,} links and for 15 s after",
                  f"{seen.total()} in {seconds + 15:.0f} s, and at most {peak} in a second",
                  f"at most {most} a second, give or take one", peak <= most + 1)


@case
def events(bench: Bench) -> None:
    others = Others(bench)
    cost(bench, others)
    flood(bench, others)


@case
def feed(bench: Bench) -> None:
    """Pages of the feed among ten times as many events."""
    times = collections.defaultdict(list)
    for links in (bench.scaled(100_000), bench.scaled(1_000_000)):
        site = bench.site(links)
        for what, query, key in (("100 events", "", site.admin),
                                 ("500 events", "limit=500", site.admin),
                                 ("an author who has no links", "", site.key("author")),
                                 ("a type that never comes", "type=link.broken", site.admin)):
            replies = [site.get(f"/api/v1/events?{query}", key=key) for _ in range(9)]
            assert {reply.status for reply in replies} == {200}, replies[0]
            times[what].append(statistics.median(reply.elapsed_s for reply in replies) * 1000)
    for what, (small_ms, large_ms) in times.items():
        bench.row(f"a page of the feed: {what}",
                  f"{small_ms:.1f} ms among 100,000 links, {large_ms:.1f} ms among a million",
                  "at most twice", large_ms <= max(2 * small_ms, 20))
