"""Lists and searches among a million links, beside the same among 100,000."""

import csv
import functools
import itertools
import random
import statistics
import string
from datetime import datetime, timezone
from pathlib import Path
from urllib.parse import urlencode

from harness.client import Reply
from harness.site import Site
from kit import Bench, case

REQUESTS = 3
LIMIT_MS, LIMIT_GROWTH = 20, 2
START_S, SPAN_S, FAR_S = 1_500_000_000, 200_000_000, 4_000_000_000
RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices(string.ascii_lowercase, k=7)) for _ in range(50_000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

# Even the rare ones fill a page of 20 among 100,000 links, so both sizes answer as much.
QUERIES: dict[str, dict[str, str]] = {
    "the first page": {},
    "a page halfway down": {"cursor": f"{(START_S + SPAN_S // 2) * 1000}_0"},
    "a common tag": {"tag": WORDS[0]},
    "a rare tag": {"tag": WORDS[200]},
    "a tag that only the oldest links have": {"tag": "archive"},
    "that tag and a word": {"tag": "archive", "q": WORDS[10]},
    "a word in every link": {"q": "example"},
    "a word in 1% of links": {"q": WORDS[40]},
    "the same, halfway down": {"q": WORDS[40], "cursor": f"{(START_S + SPAN_S // 2) * 1000}_0"},
    "a rare word": {"q": WORDS[1000]},
    "one letter": {"q": "k"},
    "the start of a code": {"q": "7"},
    "two words": {"q": f"{WORDS[2]} {WORDS[10]}"},
    "a host": {"host": f"{WORDS[30]}.example.com"},
    "an owner and a word": {"owner": "user7", "q": WORDS[10]},
    "expired links": {"state": "expired"},
    "active links with a rare word": {"state": "active", "q": WORDS[1000]},
    "by visits": {"sort": "visits"},
    "by visits, among the unvisited": {"sort": "visits", "cursor": "v0_50000"},
}

FRUITLESS: dict[str, dict[str, str]] = {
    "a word in no link": {"q": "absentword"},
    "two common words that never meet": {"q": "evenword oddword"},
    "a common tag and a common word that never meet": {"tag": "even", "q": "oddword"},
    "an owner and a word that never meet": {"owner": "user0", "q": "oddword"},
    "expired links with a word that none has": {"state": "expired", "q": "oddword"},
    "scheduled links, of which there are none": {"state": "scheduled"},
    "exhausted links: none, but 1% have a limit": {"state": "exhausted"},
}

# The time of these grows with the number of links.
SWEEPS = {
    "by visits, a tag of half the links": "/api/v1/urls?sort=visits&tag=even",
    "by visits, a rare tag": f"/api/v1/urls?sort=visits&tag={WORDS[200]}",
    "by visits, a word in no link": "/api/v1/urls?sort=visits&q=absentword",
    "by visits, an owner of 5%": "/api/v1/urls?sort=visits&owner=user7",
    "by visits, a tag of 10%, none of them visited": "/api/v1/urls?sort=visits&tag=archive",
    "tags": "/api/v1/tags",
    "tags that start with two letters": "/api/v1/tags?q=ab",
    "an owner's tags": "/api/v1/tags?owner=user7",
    "CSV of all links": "/api/v1/urls?format=csv",
    "CSV of all links, by visits": "/api/v1/urls?format=csv&sort=visits",
}
SWEEP_GROWTH = 15


def stamp(unix_s: int) -> str:
    return datetime.fromtimestamp(unix_s, timezone.utc).isoformat()


def write_links(path: Path, count: int) -> None:
    """Words, hosts, tags and visits follow Zipf's law. Codes are left to Runnel."""
    rng = random.Random(count)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["url", "title", "tags", "owner", "createdAt", "expireAt", "maxVisits",
                         "visits"])
        for number in range(count):
            host, tag, page, *title = rng.choices(WORDS, cum_weights=ZIPF, k=6)
            created_s = START_S + SPAN_S * number // count
            parity = "odd" if number % 2 else "even"
            expires = "" if number % 4 else stamp(created_s + 1 if number % 500 == 0 else FAR_S)
            writer.writerow([f"https://{host}.example.com/{page}/{number}",
                             " ".join([*title, f"{parity}word"]),
                             f"{'archive' if number < count // 10 else tag}|{parity}",
                             f"user{2 * rng.randrange(10) + number % 2}", stamp(created_s), expires,
                             "" if number % 100 else 10**9,
                             int(rng.paretovariate(1)) - 1 if number >= count // 10 else 0])


def imported(bench: Bench, count: int) -> Site:
    site = bench.prepare(0)
    write_links(path := site.directory / "links.csv", count)
    site.cli("import", path, timeout_s=3600)
    return bench.start(site)


def ask(site: Site, query: dict[str, str]) -> Reply:
    reply = site.get(f"/api/v1/urls?{urlencode({**query, 'limit': 20})}", key=site.admin)
    assert reply.status == 200, reply
    return reply


def latency_ms(site: Site, query: dict[str, str]) -> float:
    return statistics.median(ask(site, query).elapsed_s for _ in range(REQUESTS)) * 1000


def sweep_ms(site: Site, path: str) -> float:
    reply = site.get(path, key=site.admin, timeout_s=600)
    assert reply.status == 200, reply
    return reply.elapsed_s * 1000


@case
def search(bench: Bench) -> None:
    sites = {"few": imported(bench, bench.scaled(100_000)),
             "many": imported(bench, bench.scaled(1_000_000))}
    for name, query in (QUERIES | FRUITLESS).items():
        runs = bench.interleave({size: functools.partial(latency_ms, site, query)
                                 for size, site in sites.items()})
        few_ms, many_ms = (statistics.median(runs[size]) for size in sites)
        count = len(ask(sites["many"], query).json["items"])
        assert (count == 0) == (name in FRUITLESS), f"{name}: {count} links"
        bench.row(f"list, 1 million links: {name}",
                  f"{count} links in {many_ms:.1f} ms, {many_ms / few_ms:.1f} times 100,000's",
                  f"under {LIMIT_MS} ms, or at most {LIMIT_GROWTH} times",
                  many_ms < LIMIT_MS or many_ms <= LIMIT_GROWTH * few_ms)
    for name, path in SWEEPS.items():
        few_ms, many_ms = (sweep_ms(site, path) for site in sites.values())
        bench.row(f"list, 1 million links: {name}",
                  f"{many_ms:,.0f} ms, {many_ms / few_ms:.1f} times 100,000's",
                  f"at most {SWEEP_GROWTH} times", many_ms <= SWEEP_GROWTH * few_ms)
