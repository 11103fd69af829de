"""A redirect leads where the input would have led a browser, with Node's URL as the browser."""

import json
import random
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from harness.site import Site

SEED = 1
COUNT = 1000

READ_URLS = """
const read = (text) => { try { return new URL(text).href } catch { return null } }
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(read)))
"""

SLASHES = ["//"] * 6 + ["", "/", "///", "\\\\", "/\\"]
PORTS = [""] * 12 + [":", ":80", ":443", ":0080", ":65535", ":65536", ":-1", ":0", ":8a"]
PIECES = [*"ab/\\?#@:.%[]{}|^<>\"'` +&=;~-_0é文😀", "..", "%2e", "%2F", "%20", "%zz"]
NUMBERS = ["0", "1", "192", "255", "256", "0x", "0XC0", "08", "017", "65536", "4294967295", ""]
GROUPS = ["::", "::", ":", "1", "0:", "0:0", "ffff:", "DB8:", "00001", "192.0.2.1", "%eth0"]

# Whole labels. Browsers also take some international ones that no registry would, such as those
# that end in a hyphen, and they differ in which. Runnel refuses those.
LABELS = ["example", "COM", "a", "r3---sn", "-a", "a_b", "ex%41mple", "a%2eb", "1", "0x7f", "",
          "bücher", "BU\u0308CHER", "b%C3%BCcher", "faß", "ς", "☃", "文档", "ｅｘ", "１", "a\u00adb",
          "a。b", "xn--bcher-kva", "XN--N3H", "xn--a", "a b", "a%00", "a%ff", "a%", "a／b", "a|b"]


def some(rng: random.Random, choices: Sequence[str], most: int, joint: str = "") -> str:
    return joint.join(rng.choices(choices, k=rng.randint(1, most)))


def random_host(rng: random.Random) -> str:
    return rng.choices([some(rng, LABELS, 3, "."), some(rng, NUMBERS, 5, "."),
                        f"[{some(rng, GROUPS, 4)}]"], weights=[4, 1, 1])[0]


def random_url(rng: random.Random) -> str:
    userinfo = some(rng, [*"ab:@% é[", "%40"], 4) + "@" if rng.random() < 0.2 else ""
    rest = rng.choice("///?#\\") + some(rng, PIECES, 8) if rng.random() < 0.8 else ""
    return (rng.choice(["http:", "https:", " HTTPS:"]) + rng.choice(SLASHES) + userinfo
            + random_host(rng) + rng.choice(PORTS) + rest)


def as_a_browser_reads(urls: Sequence[str]) -> list[str | None]:
    result = subprocess.run(["node", "-e", READ_URLS], input=json.dumps(urls).encode(),
                            stdout=subprocess.PIPE, check=True)
    return json.loads(result.stdout)


def location_for(site: Site, url: str) -> str:
    """Empty if the URL is refused."""
    reply = site.post("/api/v1/urls", {"url": url})
    if reply.status == 400:
        return ""
    assert reply.status == 201, (url, reply)
    return site.head(f"/{reply.json['id']}").location


def test_redirects_and_refusals_agree_with_a_browser(stack: Site) -> None:
    rng = random.Random(SEED)
    urls = [random_url(rng) for _ in range(COUNT)]
    with ThreadPoolExecutor(4) as pool:
        locations = list(pool.map(lambda url: location_for(stack, url), urls))

    typed, followed = as_a_browser_reads(urls), as_a_browser_reads(locations)
    assert [(url, location) for url, location, wanted, reached
            in zip(urls, locations, typed, followed)
            if reached != wanted or bool(location) != bool(wanted)] == []
    assert COUNT / 4 < locations.count("") < COUNT * 3 / 4
