"""Import and export, beside what LOAD DATA takes to fill the table of links alone."""

import itertools
import random
import string
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY
from harness.site import LaunchedSite
from kit import Bench, case, timed

LINKS = 1_000_000
WORDS = 20_000


@dataclass
class Run:
    seconds: float
    megabytes: float


def write_source(path: Path, links: int) -> None:
    """A YOURLS table: random codes, and five words a link that are as uneven as a language's."""
    draw = random.Random(1)
    words = ["".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 9)))
             for _ in range(WORDS)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, WORDS + 1)))
    with path.open("w") as file:
        file.write("keyword,url,title,timestamp,clicks\n")
        for number in range(links):
            code = "".join(draw.choices(string.ascii_letters + string.digits, k=10))
            host, page, *title = draw.choices(words, cum_weights=weights, k=5)
            created = time.strftime("%F %T", time.gmtime(1_500_000_000 + 60 * number))
            file.write(f"{code},https://{host}.example.com/{page}/{number},{' '.join(title)},"
                       f"{created},{draw.randint(0, 50)}\n")


def measure(site: LaunchedSite, *arguments: str | Path) -> Run:
    """Through time(1): a child of this process would be charged with its parent's memory."""
    figures = site.directory / "time.txt"
    subprocess.run(["/usr/bin/time", "--format=%e %M", f"--output={figures}",
                    BINARY, "--config", site.config, *arguments],
                   stdout=subprocess.DEVNULL, check=True)
    seconds, kibibytes = map(float, figures.read_text().split())
    return Run(seconds, kibibytes * 1024 / 1e6)


def load_data(site: LaunchedSite, dump: Path) -> Run:
    site.sql("SELECT * FROM links ORDER BY id INTO OUTFILE %s", str(dump))
    site.sql("CREATE TABLE loaded LIKE links")
    seconds = timed(lambda: site.sql("LOAD DATA INFILE %s INTO TABLE loaded", str(dump)))
    dump.unlink()
    return Run(seconds, 0)


def one_round(bench: Bench, source: Path, links: int) -> dict[str, Run]:
    site, copy, backup = bench.prepare(0), bench.prepare(0), source.with_name("backup.jsonl")
    runs = {"import": measure(site, "import", source),
            "LOAD DATA": load_data(site, source.with_name("dump")),
            "export as CSV": measure(site, "export", source.with_name("export.csv")),
            "export as a backup": measure(site, "export", backup),
            "restore": measure(copy, "import", backup)}
    for each in site, copy:
        assert each.sql("SELECT COUNT(*) FROM links") == [(links,)]
        each.sql(f"DROP DATABASE {each.database}")
    return runs


@case
def transfer(bench: Bench) -> None:
    links, source = bench.scaled(LINKS), bench.lab.directory() / "source.csv"
    write_source(source, links)
    runs = one_round(bench, source, links)

    floor = runs["LOAD DATA"].seconds
    for name in "import", "restore", "export as CSV", "export as a backup":
        seconds, megabytes = runs[name].seconds, runs[name].megabytes
        bench.row(f"{name}, {links:,} links",
                  f"{seconds:.1f} s, {seconds / floor:.2f} times `LOAD DATA` ({floor:.1f} s);"
                  f" {megabytes:.0f} MB", "at most 3 times, under 64 MB",
                  seconds <= 3 * floor and megabytes < 64)
