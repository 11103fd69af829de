"""Warm redirects beside two ceilings: the web server's own redirect, and the floor, which is
Runnel's event loop with nothing behind it."""

from harness.site import LaunchedSite
from kit import TARGET, Bench, case, follow_each

LINKS = 100_000
BUILT_IN = f"location ^~ /r/ {{ return 302 {TARGET}12345; }}"
REFUSE_ALL = "[limit all]\npath = /b*\nrate = 1r/d\nburst = 1\nnodelay = true\n"


def floor(bench: Bench, server: str) -> LaunchedSite:
    site = bench.prepare(0, server=server)
    site.web.mount.binary = bench.build / "tests/bench/floor"
    return bench.start(site)


def with_built_in(bench: Bench, links: int) -> LaunchedSite:
    site = bench.prepare(links)
    site.web.server_extra = BUILT_IN
    return bench.start(site)


@case
def nginx(bench: Bench) -> None:
    links = bench.scaled(LINKS)
    site, refusing = with_built_in(bench, links), bench.site(0, REFUSE_ALL)
    refusing.get("/b")
    follow_each(site, links)
    got = bench.compare({
        "return 302": bench.wrk(site, links, prefix="/r/b"),
        "floor": bench.wrk(floor(bench, "nginx"), links),
        "unknown": bench.wrk(site, 10**9, prefix="/u", refused=True),
        "refused": bench.wrk(refusing, links, refused=True),
        "10,000": bench.wrk(site, links // 10),
        "warm": bench.wrk(site, links),
    }, times=3)
    warm, built_in = got["warm"], got["return 302"]
    bench.ratio("warm redirects, 100,000 links, nginx", warm, got["floor"], "the floor", 0.9)
    bench.ratio("the same", warm, built_in, "`return 302`", 0.55)
    bench.ratio("the same, 10,000 links", got["10,000"], built_in, "`return 302`", 0.5)
    bench.row("p99 at 64 connections, nginx",
              f"{warm.p99_ms:.2f} ms, {warm.p99_ms / built_in.p99_ms:.1f} times that of "
              "`return 302`", "at most 3", warm.p99_ms <= 3 * built_in.p99_ms)
    bench.ratio("unknown ids", got["unknown"], warm, "warm", 1)
    bench.ratio("refusals", got["refused"], warm, "warm", 1)


def beside_floor(bench: Bench, server: str, name: str, connections: int) -> None:
    links = bench.scaled(LINKS)
    sites = {"floor": floor(bench, server), "warm": bench.site(links, server=server)}

    follow_each(sites["warm"], links, connections)
    got = bench.compare({name: bench.wrk(site, links, connections=connections)
                         for name, site in sites.items()}, times=2)
    bench.ratio(f"warm redirects, {name}", got["warm"], got["floor"], "the floor", 0.9)


@case
def lighttpd(bench: Bench) -> None:
    beside_floor(bench, "lighttpd", "lighttpd", 64)


@case
def fcgid(bench: Bench) -> None:
    """With more connections than warm processes, mod_fcgid's own sleeps would be measured."""
    beside_floor(bench, "apache", "mod_fcgid, 12 connections", 12)
