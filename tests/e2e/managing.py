"""What the tests of link management share."""

import contextlib
import secrets
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from harness.client import Reply
from harness.site import Site

URLS = "/api/v1/urls"
FUTURE = "2040-06-01T09:00:00Z"
BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
           "Accept": "text/html,*/*"}

Link = dict[str, Any]


def unique() -> str:
    """Serves as an alias, a tag, an owner, a word or a label of a host name."""
    return "u" + secrets.token_hex(6)


def assert_problem(reply: Reply, status: int, field: str | None = None) -> None:
    assert (reply.status, reply.json.get("field") if field else None) == (status, field), reply


def new_key(site: Site, role: str, owner: str = "") -> dict[str, Any]:
    reply = site.post("/api/v1/keys", {"owner": owner or unique(), "role": role}, key=site.admin)
    assert reply.status == 201, reply
    return reply.json


def edit(site: Site, link: Link, key: str = "", **fields: Any) -> Link:
    reply = site.patch(f"{URLS}/{link['id']}?domain={link['domain']}", fields,
                       key=key or site.admin)
    assert reply.status == 200, reply
    return reply.json


def page(site: Site, key: str = "", **query: object) -> dict[str, Any]:
    reply = site.get(f"{URLS}?{urlencode(query)}", key=key or site.admin)
    assert reply.status == 200, reply
    return reply.json


def found(site: Site, key: str = "", **query: object) -> list[str]:
    """The codes on all pages."""
    pages = [page(site, key, **query)]
    while cursor := pages[-1]["next"]:
        pages.append(page(site, key, **query, cursor=cursor))
    return [link["id"] for each in pages for link in each["items"]]


def history(site: Site, link: Link, key: str = "") -> list[dict[str, Any]]:
    entries, query = [], ""
    while True:
        page = site.get(f"{URLS}/{link['id']}/history{query}", key=key or site.admin).json
        entries += page["items"]
        if not page["next"]:
            return entries
        query = f"?cursor={page['next']}"


def create_many(site: Site, count: int, **fields: Any) -> list[Link]:
    """Up to 1,000, the oldest first."""
    items = [{"url": f"https://example.com/{number}", **fields} for number in range(count)]
    reply = site.post(f"{URLS}/batch", items, key=site.admin)
    return [item["link"] for item in reply.json["items"]]


def show(site: Site, link: Link) -> Link:
    return site.get(f"{URLS}/{link['id']}?domain={link['domain']}", key=site.admin).json


def link_at(site: Site, code: str) -> Link:
    """By its code, which may be followed by ?domain=."""
    return site.get(f"{URLS}/{code}", key=site.admin).json


def visit(site: Site, link: Link, suffix: str = "") -> Reply:
    return site.get(f"/{link['id']}{suffix}", headers=BROWSER)


@contextlib.contextmanager
def indexing_stopped(site: Site) -> Iterator[None]:
    """As if another host were at it. Changes stay in the tail of the search index meanwhile."""
    with site.connect_sql() as holder:
        holder.query("BEGIN")
        holder.query("SELECT * FROM feed_cursors WHERE reader = 'search' FOR UPDATE")
        yield


def close_volumes(site: Site) -> None:
    """Indexes every link, and has the next start a new volume."""
    site.cli("migrate")
    site.sql("UPDATE search_volumes SET fullness = 65536")
