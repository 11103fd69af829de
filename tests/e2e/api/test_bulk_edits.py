"""Editing many links at once, and renaming tags."""

import json
from typing import Any
from urllib.parse import quote

import pytest

from harness.lab import Lab
from harness.site import Site
from managing import (FUTURE, URLS, assert_problem, create_many, found, history, new_key, show,
                      unique, visit)

EDITS, TAGS = "/api/v1/edits", "/api/v1/tags"


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(domains="second.test", blocked_hosts="blocked.example")


def apply(site: Site, key: str = "", **members: Any) -> dict[str, Any]:
    reply = site.post(EDITS, {"dryRun": False, **members}, key=key or site.admin)
    assert reply.status == 200, reply
    return reply.json


def counts(result: dict[str, Any]) -> tuple[int, int, int]:
    return result["matched"], result["changed"], result["failed"]


def test_it_is_a_dry_run_unless_told_otherwise_and_counts_real_changes(site: Site) -> None:
    a, b = unique(), unique()
    links = create_many(site, 40, tags=[a, b, "old"])
    done = site.create(tags=[a, b, "new"], title="T", expireAt=FUTURE)
    spared = site.create(tags=[a])
    request = {"filter": {"tag": [a, b]}, "set": {"title": "T", "expireAt": FUTURE},
               "addTags": ["new"], "removeTags": ["old"]}

    trial = site.post(EDITS, request, key=site.admin).json
    assert (counts(trial), trial["dryRun"]) == ((41, 40, 0), True)
    assert trial["sample"] == [done, *links[:-20:-1]] and show(site, links[0]) == links[0]

    assert counts(apply(site, **request)) == (41, 40, 0)
    assert counts(apply(site, **request)) == (41, 0, 0)
    assert [show(site, link) for link in (done, spared)] == [done, spared]
    entry, _ = history(site, links[0])
    assert entry["action"] == "edit" and entry["by"].startswith("admin")
    assert entry["previous"] == {"title": None, "tags": [a, b, "old"], "expireAt": None}
    assert entry["current"] == {"title": "T", "tags": [a, b, "new"], "expireAt": FUTURE}


def test_ids_may_be_any_code_or_a_short_url(site: Site) -> None:
    code, further = unique(), unique()
    here = site.create(alias=code, furtherCodes=[further])
    there = site.create(alias=code, domain="second.test")

    result = apply(site, ids=[code, further, "absent"], addTags=["a"])
    assert counts(result) == (1, 1, 1)
    assert result["failures"] == [{"id": "absent", "shortUrl": None, "field": None,
                                   "detail": "there is no such link"}]
    apply(site, filter={"ids": [code], "domain": "second.test"}, addTags=["b"])
    apply(site, filter={"ids": [here["shortUrl"], there["shortUrl"]]}, addTags=["c"])
    assert [show(site, link)["tags"] for link in (here, there)] == [["a", "c"], ["b", "c"]]


def test_a_thousand_ids_are_taken_and_few_failures_listed(site: Site) -> None:
    result = apply(site, ids=[f"absent{number}" for number in range(1000)], addTags=["a"])
    assert (counts(result), len(result["failures"])) == ((0, 0, 1000), 20)


def test_a_link_that_cannot_be_changed_stops_no_other(site: Site) -> None:
    tag = unique()
    fine, full = site.create(tags=[tag]), site.create(tags=[tag, *map(str, range(31))])
    result = apply(site, filter={"tag": tag}, addTags=["more"], set={"title": "T"})
    [failure] = result["failures"]
    assert counts(result) == (2, 1, 1) and "32 tags" in failure["detail"]
    assert (failure["shortUrl"], failure["field"]) == (full["shortUrl"], "tags")
    assert (show(site, full), show(site, fine)["title"]) == (full, "T")


def test_a_host_is_replaced_in_targets_and_rules(site: Site) -> None:
    old = f"{unique()}.example"

    def rules(host: str) -> list[Any]:
        return [{"when": {"system": ["iOS"]}, "url": f"https://{host}/ios"},
                {"when": {"system": ["Android"]},
                 "split": [{"url": f"https://{host}/a", "weight": 1},
                           {"url": "https://example.com/b", "weight": 2}]}]

    plain = site.create(f"https://ann@{old.upper()}.:8443/{old}?to={old}#top")
    routed, below = site.create(rules=rules(old)), site.create(f"https://www.{old}/")
    assert visit(site, plain).location == plain["url"]

    refused = apply(site, filter={"host": old}, replaceHost={"from": old, "to": "blocked.example"})
    assert counts(refused) == (3, 0, 2)
    assert [(each["field"], "blocked" in each["detail"]) for each in refused["failures"]] == [
        ("rules", True), ("url", True)]

    moved = apply(site, filter={"host": old}, replaceHost={"from": old, "to": "New.example"})
    assert counts(moved) == (3, 2, 0)
    assert visit(site, plain).location == f"https://ann@new.example:8443/{old}?to={old}#top"
    assert (show(site, routed)["rules"], show(site, below)) == (rules("new.example"), below)


def test_an_author_changes_only_its_own_and_only_an_admin_lifts_bans(site: Site) -> None:
    author, tag = new_key(site, "author"), unique()
    key = author["key"]
    own, other = site.create(key=key, tags=[tag]), site.create(tags=[tag])

    assert counts(apply(site, key, filter={"tag": tag}, set={"title": "T"})) == (1, 1, 0)
    hidden = apply(site, key, ids=[other["id"]], set={"title": "T"})
    assert (counts(hidden), hidden["sample"], show(site, other)) == ((0, 0, 1), [], other)
    assert_problem(site.post(EDITS, {"filter": {"owner": "admin"}, "addTags": ["a"]}, key=key), 403)
    assert_problem(site.post(EDITS, {"ids": [own["id"]], "set": {"owner": "x"}}, key=key), 403)

    bans = [site.post("/api/v1/bans", {"tag": tag, "dryRun": False}, key=site.admin).json
            for _ in range(2)]
    assert [counts(ban) for ban in bans] == [(2, 2, 0), (2, 0, 0)]
    lifting = {"filter": {"tag": tag}, "set": {"disabled": False}}
    assert counts(apply(site, key, **lifting)) == (1, 0, 1) and visit(site, own).status == 404
    assert counts(apply(site, **lifting)) == (2, 2, 0) and visit(site, own).status == 302
    assert show(site, own)["banned"] is False

    site.delete(f"{URLS}/{own['id']}", key=key)
    assert counts(apply(site, key, filter={"state": "deleted"}, addTags=["a"])) == (1, 0, 1)


ADD, SOME = {"addTags": ["a"]}, {"filter": {"tag": "a"}}


@pytest.mark.parametrize("members, cause", [
    (ADD, "filter: must be an object"),
    (ADD | {"filter": {}}, "at least one"),
    (ADD | {"filter": {"tag": []}}, "tag: is empty"),
    (ADD | {"filter": {"tag": "a", "q": " "}}, "q: is empty"),
    (ADD | {"filter": {"owner": None}}, "owner: must be a string"),
    (ADD | {"filter": {"hots": "a"}}, "hots: unknown"),
    (ADD | {"ids": []}, "1 to 1000"),
    (ADD | {"ids": ["a"] * 1001}, "1 to 1000"),
    (ADD | {"ids": [7]}, "ids: each"),
    (ADD | {"filter": {"ids": ["a"], "tag": "a"}}, "only with domain"),
    (ADD | SOME | {"ids": ["a"]}, "cannot be combined"),
    (ADD | SOME | {"domain": "second.test"}, "belongs in the filter"),
    (ADD | SOME | {"removeTags": ["a"]}, "removed as well"),
    (SOME | {"set": {}, "addTags": []}, "name something to change"),
    (SOME | {"set": []}, "set: expected a JSON object"),
    (SOME | {"set": {"rename": "b"}}, "one link at a time"),
    (SOME | {"set": {"password": "b"}}, "one link at a time"),
    (SOME | {"set": {"expireAt": "2001-01-01T00:00:00Z"}}, "in the future"),
    (SOME | {"replaceHost": {"from": "a.example"}}, "to: must be a host"),
    (SOME | {"replaceHost": {"from": "a.example", "to": "b.example/x"}}, "to: must be a host"),
])
def test_an_unclear_request_is_refused(site: Site, members: dict[str, Any], cause: str) -> None:
    reply = site.post(EDITS, members, key=site.admin)
    assert reply.status == 400 and cause in reply.json["detail"], reply


def test_a_tag_is_renamed_merged_and_removed_where_the_caller_may(site: Site) -> None:
    old, new, key = f"{unique()}/ä b", f"{unique()}/x", site.key("author")
    only, both = site.create(key=key, tags=[old]), site.create(key=key, tags=[new, "z", old])
    other = site.create(tags=[old])
    path = f"{TAGS}/{quote(old, safe='')}"

    assert counts(site.patch(path, {"name": new}, key=key).json) == (2, 2, 0)
    assert counts(site.delete(f"{path}?dryRun=true", key=site.admin).json) == (1, 1, 0)
    assert [show(site, link)["tags"] for link in (only, both, other)] == [[new], [new, "z"], [old]]
    assert counts(site.delete(path, key=site.admin).json) == (1, 1, 0)
    assert found(site, tag=old) == [] and history(site, other)[0]["previous"] == {"tags": [old]}
    for body in {}, {"name": old}, {"name": "x" * 101}:
        assert_problem(site.patch(path, body, key=key), 400, "name")


def test_the_commands(site: Site) -> None:
    tag, added, renamed = unique(), unique(), unique()
    link = site.create("https://old.example/a", tags=[tag, "old"])
    command = ["link", "edit-many", "--tag", tag, "--set", "owner=bob", "--set", "max-visits=3",
               "--set", "forwardQuery=true", "--add-tag", added, "--remove-tag", "old",
               "--replace-host", "old.example=new.example"]

    assert "would change 1 link." in site.cli(*command).stdout and show(site, link) == link
    assert site.cli(*command, "--apply").stdout == "Changed 1 link.\n"
    assert site.cli(*command, "--apply").stdout == "Changed 0 links, of 1 that matched.\n"
    assert json.loads(site.cli("tag", "rename", tag, renamed, "--json").stdout)["changed"] == 1
    assert site.cli("tag", "remove", added).stdout == "Changed 1 link.\n"
    assert show(site, link).items() >= {"owner": "bob", "maxVisits": 3, "forwardQuery": True,
                                        "url": "https://new.example/a", "tags": [renamed]}.items()

    named = site.cli("link", "edit-many", link["id"], "absent", "--set", "maxVisits=", "--apply",
                     check=False)
    assert named.returncode == 1 and "absent: there is no such link" in named.stderr
    assert show(site, link)["maxVisits"] is None
    wrong = site.cli("link", "edit-many", link["id"], "--set", "title", check=False)
    assert wrong.returncode == 2 and "--set: 'title' is not" in wrong.stderr


def test_a_confined_key_sets_fields_on_its_own_domain(site: Site) -> None:
    key = site.post("/api/v1/keys", {"owner": unique(), "role": "admin",
                                     "domains": ["second.test"]}, key=site.admin).json["key"]
    tag = unique()
    here, there = site.create(tags=[tag]), site.create(tags=[tag], domain="second.test")
    assert counts(apply(site, key, filter={"tag": tag}, set={"forwardPath": True})) == (1, 1, 0)
    assert [show(site, link)["forwardPath"] for link in (here, there)] == [False, True]


def test_a_failed_write_is_not_taken_for_the_refusal_of_the_next_link(lab: Lab) -> None:
    """The first link's history is sent with the query on whether the second may be stored."""
    site = lab.launch()
    key = site.admin
    links = [site.create(tags=["x"], confirm=True), site.create(tags=["x"])]
    site.sql("INSERT INTO link_history (link_id, change_no, changed_at, changed_by, action,"
             " previous) SELECT l.id, c.last_change + 1, 0, '', 'edit', '{}'"
             " FROM links l, counter c WHERE NOT l.confirm")
    reply = site.post(EDITS, {"filter": {"tag": "x"}, "set": {"title": "T"}, "dryRun": False},
                      key=key)
    assert [show(site, link)["title"] for link in links] == [None, None]
    assert reply.status == 409 and "Duplicate entry" in reply.json["detail"], reply
