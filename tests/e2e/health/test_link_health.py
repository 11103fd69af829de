"""What checks find, and where that shows."""

import json
from collections.abc import Iterator
from typing import Any

import pytest

from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import close_volumes, edit
from reporting import check_after, is_summarised, report
from targets import QUICK, URLS, Page, Target, checked, once, redirect, stored, titled


@pytest.fixture(scope="module")
def module_site(module_lab: Lab) -> Site:
    return module_lab.launch(check_links=True, fetch_titles=True, check_timeout="1s", **QUICK)


@pytest.fixture
def site(module_site: Site) -> Iterator[Site]:
    """A test's targets end with it, and so many silent hosts would look like an outage."""
    yield module_site
    module_site.sql("UPDATE links SET disabled = TRUE")


def listed(site: Site, tag: str, health: str) -> list[str]:
    page = site.get(f"{URLS}?tag={tag}&health={health}", key=site.admin).json
    return [link["id"] for link in page["items"]]


def events_of(site: Site, link: dict[str, Any]) -> list[dict[str, Any]]:
    events = map(json.loads, site.cli("events").stdout.splitlines())
    return [event for event in events
            if event["data"].get("id") == link["id"] and event["type"] != "link.updated"]


def index_of(site: Site) -> bytes:
    return b"".join(cell for row in site.sql("SELECT * FROM search_terms") for cell in row
                    if isinstance(cell, bytes))


def test_a_link_breaks_and_recovers_and_always_leads_to_its_target(site: Site,
                                                                   target: Target) -> None:
    link = site.create(f"{target.url}/page", tags=["life"])
    assert link["health"] is None
    once(site, link, health="ok")

    with site.counting() as grown:
        asked = len(target.requests)
        target.serve("/page", Page(404))
        broken = once(site, link, health="broken")
        assert len(target.requests) - asked >= 3
        assert (broken["brokenUrl"], broken["brokenStatus"]) == (link["url"], 404)
        assert site.get(f"/{link['id']}").location == link["url"]
        assert [listed(site, "life", health) for health in ("broken", "ok", "unknown")] == [
            [link["id"]], [], []]
        assert "active, broken" in site.cli("link", "list", "--health", "broken").stdout

        target.serve("/page", Page())
        mended = once(site, link, health="ok", brokenSince=None, brokenUrl=None)
        until(lambda: site.counters()["links_recovered_total"], "the count that follows a commit")
    assert (grown["links_broken_total"], grown["links_recovered_total"]) == (1, 1)
    assert (mended["version"], mended["updatedAt"]) == (link["version"], link["updatedAt"])
    assert [(event["type"], event["data"]["health"]) for event in events_of(site, link)] == [
        ("link.created", None), ("link.broken", "broken"), ("link.recovered", "ok")]


def test_being_turned_away_is_not_broken(site: Site, target: Target, lab: Lab) -> None:
    busy = Target(lab)
    limited = site.create(busy.serve("/", Page(429, headers={"Retry-After": "0"})))
    for status in (401, 403):
        link = site.create(target.serve(f"/{status}", Page(status)))
        once(site, link, health="ok", checkRemark=f"answered {status}")
    busy.wait_for("/", 6)

    assert stored(site, limited)["health"] is None


def test_a_body_that_stalls_or_breaks_off_is_no_failure(site: Site, target: Target,
                                                        lab: Lab) -> None:
    stream = site.create(Target(lab).serve("/", Page(body=titled("Live").body, stalls=True)))
    cut = site.create(target.serve("/", Page(403, b"No", {"Content-Length": "9"})))

    assert checked(site, cut)["checkRemark"] == "answered 403"
    assert checked(site, stream).items() >= {"health": "ok", "title": "Live"}.items()


def test_each_way_to_fail_has_its_reason(site: Site, target: Target, lab: Lab) -> None:
    links = {
        "connect": site.create(f"http://127.0.0.1:{lab.outermost.port()}/"),
        "timed out": site.create(Target(lab).serve("/", Page(hangs=True))),
        "too many times": site.create(Target(lab).serve("/", redirect("/"))),
        "answered 410": site.create(target.serve("/", redirect(target.serve("/gone", Page(410))))),
    }
    for reason, link in links.items():
        assert reason in once(site, link, health="broken")["brokenReason"]


def test_a_rules_target_counts_and_replacing_its_host_mends_it(site: Site, target: Target) -> None:
    gone = target.serve("/app", Page(404)).replace("127.0.0.1", "localhost")
    link = site.create(target.url, tags=["ruled"],
                       rules=[{"when": {"system": ["ios"]}, "url": gone}])
    once(site, link, health="broken", brokenUrl=gone)

    target.serve("/app", Page(hangs=True))
    site.cli("link", "edit-many", "--health", "broken", "--tag", "ruled",
             "--replace-host", "localhost=127.0.0.1", "--apply")
    assert listed(site, "ruled", "unknown") == [link["id"]]
    target.serve("/app", Page())
    once(site, link, health="ok")
    assert events_of(site, link)[-1]["type"] == "link.recovered"


def test_guarded_links_are_left_alone(site: Site, target: Target, lab: Lab) -> None:
    private = Target(lab)
    for guard in ({"password": "open sesame"}, {"maxVisits": 1}, {"access": "signed-in"},
                  {"confirm": True}, {"disabled": True}):
        site.create(private.url, rules=[{"when": {"system": ["ios"]}, "url": f"{private.url}/r"}],
                    **guard)
    one_time = site.create(private.url, maxVisits=1)
    indirect = site.create(target.serve("/", redirect(one_time["shortUrl"])))

    assert "own short links" in checked(site, indirect)["checkRemark"]
    assert private.connections == 0
    assert stored(site, one_time)["visitsLeft"] == 1


def test_a_password_ends_the_checks_and_what_they_found(site: Site, target: Target,
                                                        lab: Lab) -> None:
    link = site.create(target.serve("/", Page(500)))
    once(site, link, health="broken")
    locked = site.patch(f"{URLS}/{link['id']}", {"password": "open sesame"}, key=site.admin).json
    assert (locked["health"], locked["brokenUrl"], locked["checkedAt"]) == (None, None, None)

    clock = Target(lab)
    site.create(clock.serve("/", Page(500)))
    clock.wait_for("/", 1)
    asked = len(target.requests)
    clock.wait_for("/", 5)
    assert len(target.requests) == asked


def test_only_a_link_that_never_had_a_title_gets_one(site: Site, target: Target) -> None:
    page = target.serve("/page", titled("Fish &amp;\n chips"))
    named = site.create(page, title="Mine")
    failing = site.create(target.serve("/404", Page(404, titled("Not found").body)))
    link = site.create(target.serve("/", redirect(page)))

    assert link["title"] is None
    once(site, link, title="Fish & chips")
    assert site.get(f"{URLS}?q=chips", key=site.admin).json["items"][0]["id"] == link["id"]
    assert (checked(site, named)["title"], checked(site, failing)["title"]) == ("Mine", None)

    cleared = site.patch(f"{URLS}/{link['id']}", {"title": "", "url": page}, key=site.admin).json
    assert (cleared["checkedAt"], checked(site, link)["title"]) == (None, None)


def test_a_fetched_title_gives_way_to_the_sources(site: Site, target: Target) -> None:
    link, url = {"id": "synced"}, target.serve("/", titled("Fetched"))
    sheet = f"code,url,title\nsynced,{url},{{}}\n"
    site.cli("import", "-", input=sheet.format(""))
    once(site, link, title="Fetched")

    for options in ([], ["--verify"], ["--sync"]):
        site.cli("import", "-", *options, input=sheet.format(""))
    assert stored(site, link)["title"] == "Fetched"
    site.cli("import", "-", "--sync", input=sheet.format("Chosen"))
    assert stored(site, link)["title"] == "Chosen"


def test_a_backup_keeps_health(site: Site, target: Target, lab: Lab) -> None:
    link = once(site, site.create(target.serve("/", Page(404)), tags=["kept"]), health="broken")
    other = lab.launch()
    backup = site.cli("export", "--format", "jsonl").stdout
    other.cli("import", "-", input=backup)
    other.cli("import", "-", "--verify", input=backup)

    kept = ("health", "brokenSince", "brokenUrl", "brokenStatus", "brokenReason")
    assert [stored(other, link)[name] for name in kept] == [link[name] for name in kept]
    assert listed(other, "kept", "broken") == [link["id"]]


def test_an_expired_link_is_broken_no_longer(site: Site, target: Target) -> None:
    link = once(site, site.create(target.serve("/", Page(404))), health="broken")
    site.sql("UPDATE links SET expire_at = 1 WHERE code = %s", link["id"])

    once(site, link, state="expired", health=None)


def test_erasing_leaves_nothing_of_the_checks(site: Site, target: Target) -> None:
    link = site.create(target.serve("/secret", Page(404)), title="Zqxclassified")
    for status, health in (404, "broken"), (200, "ok"), (404, "broken"):
        target.serve("/secret", Page(status))
        once(site, link, health=health)
        close_volumes(site)
    [(link_id, last_change)] = site.sql("SELECT id, change_no FROM links WHERE code = %s",
                                        link["id"])
    site.create(target.url, disabled=True)
    close_volumes(site)
    assert b"classified" in index_of(site)
    site.cli("link", "delete", link["id"], "--erase")

    assert b"classified" not in index_of(site)
    [(job,)] = site.sql("SELECT input FROM jobs WHERE kind = 'erase'")
    assert max(json.loads(job)["changes"]) == last_change  # No later volume is built again.
    assert site.sql("SELECT broken_url FROM links WHERE id = %s", link_id) == [(None,)]
    assert not site.sql("SELECT 1 FROM check_changes WHERE link_id = %s", link_id)
    until(lambda: not site.sql("SELECT 1 FROM link_checks WHERE link_id = %s", link_id))
    assert "/secret" not in json.dumps(events_of(site, link))


def test_checks_rebuild_no_summary_and_hide_no_edit_from_one(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, fetch_titles=True, **QUICK)  # An erasure rebuilds one too.

    def built_at() -> list[tuple[int]]:
        until(lambda: is_summarised(site))
        return site.sql("SELECT built_at FROM link_summaries")

    def edit_and_be_checked() -> None:
        target.serve("/new", titled("New"))
        edit(site, link, url=f"{target.url}/new", tags=["moved"], title=None)
        once(site, link, health="ok", title="New")

    def assert_reported() -> None:
        assert report(site, None, None, tag="moved")["links"] == 1

    link = site.create(f"{target.url}/old")
    once(site, link, health="ok")
    before = built_at()
    target.serve("/old", Page(404))
    once(site, link, health="broken")
    assert built_at() == before

    check_after(site, edit_and_be_checked, assert_reported)


def test_the_filter_names_its_values(site: Site) -> None:
    reply = site.get(f"{URLS}?health=dead", key=site.admin)

    assert (reply.status, reply.json["detail"]) == (400, "health: must be ok, broken or unknown")
