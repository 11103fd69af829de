"""The feed: what is in it, in which order, and for whom."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from typing import Any

import pytest

from harness.feed import EVENTS, Reader
from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import URLS, assert_problem, create_many, edit, new_key, unique, visit


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch("[bucket api]\nrate = 1r/h\nburst = 9", domains="two.example.com",
                             shlink_api=True)


def soon(seconds: float) -> str:
    return datetime.fromtimestamp(time.time() + seconds, timezone.utc).isoformat()


def test_each_event_shows_the_link_as_it_was_then(site: Site) -> None:
    early = Reader(site, type="link.created,link.updated,link.deleted")
    late = Reader(site, **early.query)
    link = site.create("https://example.com/1", alias=unique())
    [created] = early.read()
    assert created["data"].items() > link.items() and created["data"]["by"].startswith("admin")

    edit(site, link, url="https://example.com/2")
    edit(site, link, url="https://example.com/3")
    site.delete(f"{URLS}/{link['id']}", key=site.admin)
    assert late.read() == early.read()
    assert [(event["type"], event["data"]["url"][-1], event["data"].get("previous"))
            for event in late.seen] == [
        ("link.created", "1", None), ("link.updated", "2", {"url": "https://example.com/1"}),
        ("link.updated", "3", {"url": "https://example.com/2"}), ("link.deleted", "3", None)]
    assert late.seen[0]["timestamp"] == link["createdAt"]


def test_what_was_refused_or_changed_nothing_has_no_event(site: Site) -> None:
    link = site.create(alias=unique(), title="same")
    reader = Reader(site)
    taken = {"url": "https://example.org/", "alias": link["id"]}
    assert site.post(URLS, taken, key=site.admin).status == 409
    assert site.patch(f"{URLS}/{link['id']}", {"url": "no"}, key=site.admin).status == 400
    edit(site, link, title="same")
    assert reader.of_links() == []


def test_a_reader_beside_writers_misses_nothing(site: Site) -> None:
    def write(_: int) -> str:
        return edit(site, site.create(alias=unique()), title="edited")["id"]

    reader, start = Reader(site, limit=7), Reader(site).cursor
    with ThreadPoolExecutor(6) as pool:
        writes = [pool.submit(write, number) for number in range(60)]
        while not all(each.done() for each in writes):
            reader.read()
    events = reader.of_links()
    assert len(events) == 120
    for code in (each.result() for each in writes):
        assert events.index(("created", code)) < events.index(("updated", code))
    ids = [event["id"] for event in reader.seen]
    assert ids == sorted(set(ids))
    assert Reader(site, after=start).of_links() == events


def test_every_way_of_writing_a_link_has_its_one_event(site: Site) -> None:
    name, renamed, further, host = unique(), unique(), unique(), f"{unique()}.example"
    early, late = Reader(site), Reader(site)

    def expect(*events: tuple[str, str]) -> None:
        early.seen = []
        assert early.of_links() == list(events)
        expected.extend(events)

    expected: list[tuple[str, str]] = []
    link = site.create(f"https://{host}/", alias=name, furtherCodes=[further], tags=[name])
    expect(("created", name))
    link = edit(site, link, rename=renamed)
    link = edit(site, link, furtherCodes=[name])
    expect(("updated", renamed), ("updated", renamed))
    site.post("/api/v1/edits", {"filter": {"tag": name}, "set": {"title": "x"}, "dryRun": False},
              key=site.admin)
    site.delete(f"/api/v1/tags/{name}", key=site.admin)
    expect(("updated", renamed), ("updated", renamed))
    site.delete(f"{URLS}/{renamed}", key=site.admin)
    expect(("deleted", renamed))

    for code in (renamed, further):
        site.create(f"https://{host}/{code}", alias=code)
    expect(("created", renamed), ("created", further))
    site.delete(f"{URLS}/{further}", key=site.admin)
    assert site.delete(f"{URLS}/{further}?free=true", key=site.admin).status == 204
    expect(("deleted", further))
    site.post("/api/v1/bans", {"host": host, "dryRun": False}, key=site.admin)
    expect(("updated", renamed))

    site.get(f"/yourls-api.php?signature={site.admin}&action=shorturl&keyword={further}"
             f"&url=https://example.com/{further}")
    expect(("created", further))
    for _ in range(2):
        made = site.post("/rest/v3/short-urls", {"longUrl": f"https://example.com/{name}",
                                                 "findIfExists": True},
                         headers={"X-Api-Key": site.admin})
    expect(("created", made.json["shortCode"]))
    assert late.of_links() == expected


def test_links_expire_and_are_used_up_once(site: Site) -> None:
    reader = Reader(site, type="link.expired,link.exhausted")
    edit(site, site.create(alias=unique(), expireAt=soon(900)), expireAt=soon(9000))
    expiring, limited = site.create(expireAt=soon(900)), site.create(maxVisits=2)
    assert [visit(site, limited).status for _ in range(3)] == [302, 302, 404]
    site.sql("UPDATE links SET expire_at = expire_at - 901000 WHERE expire_at IS NOT NULL")
    site.sql("UPDATE pending_events SET due_at = due_at - 901000 WHERE type = 3")
    until(lambda: len(reader.read()) >= 2)
    assert sorted(reader.of_links()) == [("exhausted", limited["id"]), ("expired", expiring["id"])]
    assert {event["data"]["state"] for event in reader.seen} == {"exhausted", "expired"}


def test_a_sync_exhausts_a_link_only_by_its_new_limit(site: Site, lab: Lab) -> None:
    reader, code = Reader(site, type="link.exhausted"), unique()
    file = lab.directory() / "links.csv"
    for visits, limit, count in [(8, 10, 0), (12, 20, 0), (20, 20, 1)]:
        file.write_text("code,url,visits,maxVisits\n"
                        f"{code},https://example.com/,{visits},{limit}\n")
        site.cli("import", file, "--sync")
        assert reader.of_links() == [("exhausted", code)] * count


def test_a_page_looks_at_a_bounded_number_of_events(site: Site) -> None:
    start = Reader(site).cursor
    with site.connect_sql() as writer:
        writer.begin()
        writer.query("UPDATE counter SET last_change = last_change + 43")
        writer.query("INSERT INTO events SELECT (last_change - 42) * 1000 + seq, 9, 1, NULL,"
                     " '', '', '', '', 0, '{}' FROM counter, seq_1_to_41000")
        writer.commit()
    link = site.create()
    page = site.get(f"{EVENTS}?after={start}&type=link.created", key=site.admin).json
    assert (page["items"], page["more"]) == ([], True)
    assert Reader(site, after=page["next"], type="link.created").of_links() == [
        ("created", link["id"])]


def test_visits_come_as_sums_and_an_author_is_given_only_their_own(site: Site) -> None:
    key = new_key(site, "author")["key"]
    own, other = site.create(key=key), site.create(alias=unique())
    admin, author = Reader(site, type="visits.counted"), Reader(site, key, type="visits.counted")
    for link in [own] * 20 + [other] * 5:
        visit(site, link)

    def counted(reader: Reader, link: dict[str, Any]) -> int:
        return sum(each["visits"] for event in reader.read() for each in event["data"]["links"]
                   if each["id"] == link["id"])

    until(lambda: (counted(admin, own), counted(admin, other)) == (20, 5))
    assert len(admin.seen) <= 4
    assert (counted(author, own), counted(author, other)) == (20, 0)
    assert sum(event["data"]["visits"] for event in author.seen) == 20


@pytest.mark.usefixtures("within_one_year")
def test_quotas_are_announced_to_admins(site: Site) -> None:
    site.put("/api/v1/plans/small", {"rate": "99r/s", "burst": 99, "quota": "10/year"},
             key=site.admin)
    site.put("/api/v1/buckets/assignments", {"rule": "api", "key": "acme", "plan": "small"},
             key=site.admin)
    admin = Reader(site, type="quota.warning,quota.exceeded")
    reader = Reader(site, site.key("reader"), **admin.query)
    for count, cost in enumerate([9, 1], 1):
        site.post("/leaky-bucket", {"bucket": "api", "key": "acme", "cost": cost}, key=site.admin)
        until(lambda: len(admin.read()) == count)
    assert [(event["type"], *map(event["data"].get, ["key", "plan", "used", "limit"]))
            for event in admin.seen] == [("quota.warning", "acme", "small", 9, 10),
                                         ("quota.exceeded", "acme", "small", 10, 10)]
    assert reader.read() == []


def test_a_caller_is_shown_what_its_role_may_see(site: Site) -> None:
    key = new_key(site, "author")["key"]
    confined = site.post("/api/v1/keys", {"owner": "x", "role": "admin",
                                          "domains": ["two.example.com"]}, key=site.admin).json
    author, reader, second = (Reader(site, each)
                              for each in (key, site.key("reader"), confined["key"]))
    own = edit(site, site.create("https://example.com/secret", key=key), key, password="word")
    other = edit(site, site.create(domain="two.example.com"), title="x")
    assert author.of_links() == [("created", own["id"]), ("updated", own["id"])]
    assert second.of_links() == [("created", other["id"]), ("updated", other["id"])]
    assert reader.of_links() == author.of_links() + second.of_links()
    assert "/secret" in str(author.seen) and "/secret" not in str(reader.seen)


def test_erasing_a_link_empties_its_events(site: Site) -> None:
    start = Reader(site).cursor
    link = edit(site, site.create("https://example.com/private", alias=unique()), notes="private")
    assert site.delete(f"{URLS}/{link['id']}?erase=true", key=site.admin).status == 204
    reader = Reader(site, after=start)
    assert [kind for kind, _ in reader.of_links()] == ["created", "updated", "deleted"]
    assert "private" not in str(reader.seen)


def test_a_team_is_told_that_its_link_was_erased(site: Site) -> None:
    team, name = unique(), unique()
    site.post("/api/v1/users", {"name": name, "role": "author", "teams": [team]}, key=site.admin)
    reader = Reader(site, new_key(site, "author", name)["key"])
    link = site.create(alias=unique(), team=team)
    site.delete(f"{URLS}/{link['id']}?erase=true", key=site.admin)
    assert reader.of_links() == [("created", link["id"]), ("deleted", link["id"])]


def test_an_import_is_in_the_feed_link_by_link_at_its_own_time(site: Site) -> None:
    reader, began = Reader(site, type="link.created", limit=500), soon(-1)[:19]
    rows = "".join(f"{unique()},https://example.com/,2015-01-01\n" for _ in range(600))
    site.post("/api/v1/import", body=f"code,url,created\n{rows}".encode(), key=site.admin)
    assert len(reader.read()) == 600
    assert all(event["timestamp"] >= began and event["data"]["createdAt"].startswith("2015")
               for event in reader.seen)


@pytest.mark.parametrize("query, field", [("after=12", "after"), ("type=link.made", "type"),
                                          ("limit=501", "limit"), ("cursor=x", "cursor")])
def test_bad_parameters_are_named(site: Site, query: str, field: str) -> None:
    assert_problem(site.get(f"{EVENTS}?{query}", key=site.admin), 400, field)


def test_the_command_prints_every_page(site: Site) -> None:
    reader = Reader(site, type="link.created")
    start = reader.cursor
    create_many(site, 130)
    printed = site.cli("events", "--after", start, "--type", "link.expired", "--type",
                       "link.created").stdout
    assert [json.loads(line) for line in printed.splitlines()] == reader.read()
    assert len(reader.seen) == 130


def test_a_cursor_that_would_skip_events_is_gone(lab: Lab) -> None:
    site = lab.launch()
    too_old = Reader(site).cursor
    edit(site, site.create(alias="old"), title="x")
    just_in_time = Reader(site).cursor
    site.sql("INSERT INTO event_marks SELECT UNIX_TIMESTAMP() DIV 3600 - 24 * 7 - 2,"
             " last_change * 1000 FROM counter")
    site.create(alias="new")
    site.restart()
    until(lambda: site.sql("SELECT COUNT(*) FROM events") == [(0,)])
    assert_problem(site.get(f"{EVENTS}?after={too_old}", key=site.admin), 410, "after")
    for cursor in ("", just_in_time):
        assert Reader(site, after=cursor).of_links() == [("created", "new")]

    site.cli("migrate", "--restored")
    assert_problem(site.get(f"{EVENTS}?after={just_in_time}", key=site.admin), 410, "after")
