"""Durable creates, beside the plainest inserts that MariaDB can be given."""

import re
import subprocess

from harness.site import LaunchedSite
from kit import TARGET, Bench, case
from load import Load

INSERTS = 32_000


def slap(site: LaunchedSite) -> Load:
    report = subprocess.run(
        ["mariadb-slap", "--no-defaults", f"--socket={site.mariadb_socket}", "--user=root",
         f"--create-schema={site.database}", "--no-drop", "--concurrency=16",
         f"--number-of-queries={INSERTS}", f"--query=INSERT INTO plain (url) VALUES ('{TARGET}')"],
        check=True, capture_output=True, text=True).stdout
    return Load(INSERTS / float(re.search(r"Average .*: ([\d.]+) seconds", report)[1]), 0)


@case
def creates(bench: Bench) -> None:
    site = bench.site(0)
    site.sql("CREATE TABLE plain (id BIGINT AUTO_INCREMENT PRIMARY KEY, url TEXT) ENGINE = InnoDB")
    got = bench.compare({"inserts": lambda: slap(site),
                         "creates": bench.wrk(site, 10**9, shape="create")})
    bench.ratio("durable creates, 64 connections", got["creates"], got["inserts"],
                "16 `mariadb-slap` clients", 0.4)
