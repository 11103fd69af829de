"""Many links: speed, the time to start, and memory."""

import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.wait import until
from kit import Bench, case, code, follow_each, timed
from load import wrk


def memory_mb(pid: int, *fields: str) -> float:
    rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return sum(int(re.search(rf"(?m)^{field}: +(\d+)", rollup)[1]) for field in fields) / 1024


@case
def million(bench: Bench) -> None:
    few, many = bench.scaled(100_000), bench.scaled(1_000_000)
    site = bench.site(many)
    time.sleep(1)

    # The segment counts whole, touched or not; libraries count by Runnel's share of them.
    segment_mb = Path(site.status()["segment"]).stat().st_size / 2**20
    own_mb = sum(memory_mb(pid, "Pss_Anon", "Pss_File") for pid in [site.pid(), *site.workers()])
    bench.row("memory, idle, 1 million links",
              f"{segment_mb + own_mb:.0f} MB, of which {segment_mb:.0f} shared", "under 64",
              segment_mb + own_mb < 64)

    warm = bench.site(few)
    follow_each(warm, few)
    contenders = {"warm": bench.wrk(warm, few), "uniform": bench.wrk(site, many)}
    with site.counting() as grew:
        got = bench.compare(contenders)
    share = grew["memcached_hits_total"] / grew["redirects_total"]
    bench.ratio(f"1 million links, uniform, {share:.0%} from memcached", got["uniform"],
                got["warm"], "warm", 0.35)


@case
def worker_memory(bench: Bench) -> None:
    """The keeper's worker is the largest, and is at its peak while it writes visits."""
    for links in 10_000, 1_000_000:
        site = bench.site(bench.scaled(links))
        workers, samples_mb = site.workers(), []
        with ThreadPoolExecutor(1) as pool:
            run = pool.submit(wrk, site.origin, bench.scaled(links), 2 * bench.seconds)
            while not run.done():
                samples_mb.append(max(memory_mb(pid, "Pss_Anon") for pid in workers))
                time.sleep(0.02)
            run.result()
        site.master.stop()
        bench.row(f"a worker's private memory, under load on {links:,} links",
                  f"{statistics.median(samples_mb):.1f} MB, {max(samples_mb):.1f} at its peak",
                  "under 8", max(samples_mb) < 8)


@case
def ten_million(bench: Bench) -> None:
    few, many = bench.scaled(100_000), bench.scaled(10_000_000)
    site = bench.site(many)
    got = bench.compare({"100,000": bench.wrk(bench.site(few), few, shape="zipf"),
                         "10 million": bench.wrk(site, many, shape="zipf")})
    bench.ratio("10 million links, Zipf", got["10 million"], got["100,000"], "100,000 links", 0.8)

    segment = Path(site.status()["segment"])
    site.master.stop()
    segment.unlink()
    first_s = timed(lambda: (site.master.start(),
                             until(lambda: site.get(f"/{code(many)}").status == 302, "a redirect")))
    built_s = timed(lambda: until(lambda: site.status()["filter"]["built"], "the filter", 600))
    bench.row("start, 10 million links",
              f"first redirect in {first_s:.2f} s, the filter {built_s:.0f} s later", "within 1 s",
              first_s < 1)
