"""runnel-stack --demo."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest

from harness import ROOT
from harness.lab import Lab
from harness.site import LaunchedSite, Site
from harness.visits import days_ago
from harness.wait import until
from runnel_stack import demo, demo_data


def read(site: Site, path: str) -> Any:
    reply = site.get(f"/api/v1/{path}", key=site.admin)
    assert reply.status == 200, reply
    return reply.json


def stored(site: Site) -> list[dict[str, Any]]:
    return [json.loads(line) for line in site.cli("export", "--format=jsonl").stdout.splitlines()]


def interrupt_fill(site: LaunchedSite) -> None:
    """As by Ctrl-C, when the restore has stored only the first links."""
    run = site.instance.runnel

    def runnel(*arguments: str) -> str:
        if arguments[0] != "import":
            return run(*arguments)
        lines = Path(arguments[1]).read_text().splitlines(keepends=True)[:12]
        site.cli("import", "-", input="".join(lines) + '{"type": "end", "lines": 11}\n')
        raise SystemExit

    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(site.instance, "runnel", runnel)
        demo.fill(site.instance)
    assert 0 < len(demo.stored_links(site.instance)) < len(demo_data.LINKS)


def test_a_new_stack_is_filled_before_it_is_ready_and_only_once(lab: Lab) -> None:
    site = lab.stack("--demo")
    assert site.process.stdout.readline().startswith("sign in: ")

    links = read(site, "urls")["items"] + read(site, "urls?state=deleted")["items"]
    assert len(links) == 30
    assert {link["state"] for link in links} == {"active", "scheduled", "expired", "exhausted",
                                                 "disabled", "deleted"}
    assert all("demo" in link["tags"] and "Made up" in link["notes"] for link in links)
    assert not any(link["warnings"] for link in links)
    assert site.post("/press-kit", body=b"password=demo").location.endswith("/press.zip")

    assert [link["id"] for link in read(site, "urls?health=broken")["items"]] == ["warranty",
                                                                                  "shipping"]
    [webhook] = read(site, "webhooks")["items"]
    assert webhook["disabled"] and read(site, f"webhooks/{webhook['id']}/deliveries")["items"] == []
    settings = site.cli("settings").stdout.splitlines()
    assert {"check_links = false", "fetch_titles = false"} <= set(settings)

    report = read(site, f"stats?from={days_ago(200)}&interval=month")
    assert sum(step["visits"] > 0 for step in report["series"]) >= 5
    assert all(len(report[name]) > 1
               for name in ("referrers", "countries", "devices", "campaigns", "triggers"))
    assert report["visits"] > 3000 and report["botVisits"] > 100
    assert len(read(site, "urls/pricing/stats")["destinations"]) == 2
    assert len(read(site, "urls/deals/history")["items"]) == 3
    until(lambda: {miss["code"] for miss in read(site, "misses")["items"]} == set(demo.MISSES))
    assert {bucket["key"] for bucket in read(site, "buckets")["items"]} == set(demo.CLIENTS)
    assert len(read(site, f"buckets/usage?from={days_ago(9)}&to={days_ago(5)}")["items"]) == 15

    lines = stored(site)
    assert all(host.endswith(".example") for host in re.findall(r"://([^/]*)", str(lines)))
    assert [line["owner"] for line in lines if line["type"] == "key"] == ["admin"]
    people = [user for user in read(site, "users")["items"] if user["name"] != "admin"]
    assert len(people) == 5
    assert not any(user["hasPassword"] or user["invitationExpiresAt"] or user["role"] == "admin"
                   for user in people)

    assert site.stop() == 0
    again = lab.stack("--demo", directory=site.directory)
    assert len(read(again, "urls")["items"]) == 29
    said = "".join(log.read_text() for log in lab.root.rglob("runnel-stack.log"))
    assert said.count("added made-up links") == 1
    assert said.count("this stack holds links, so --demo adds nothing") == 1


def test_a_deleted_link_keeps_it_out(lab: Lab) -> None:
    site = lab.launch()
    site.cli("link", "delete", "--", site.create(alias="deals", tags=["demo"])["id"])
    before = stored(site)
    assert not demo.fill(site.instance)
    assert stored(site) == before


def test_an_interrupted_fill_is_finished_by_the_next(lab: Lab) -> None:
    site = lab.launch(base_url="http://127.0.0.1:{port}/go")
    interrupt_fill(site)

    assert demo.fill(site.instance)

    lines = stored(site)
    totals = [line.get("visits", 0) + line.get("botVisits", 0) for line in lines]
    assert sum(totals) == sum(group["count"] for line in lines for group in line.get("groups", []))
    assert len(demo.stored_links(site.instance)) == 30
    until(lambda: len(read(site, "misses")["items"]) == 3)
    assert not demo.fill(site.instance)


def test_but_not_once_someone_has_made_a_link(lab: Lab) -> None:
    site = lab.launch()
    interrupt_fill(site)
    site.create()
    before = stored(site)
    assert not demo.fill(site.instance)
    assert stored(site) == before


def test_the_data_follows_from_the_time_alone() -> None:
    now = datetime(2040, 2, 29, 23, 59, tzinfo=UTC)
    assert demo_data.backup(now, []) == demo_data.backup(now, [])


def test_it_leaves_free_the_codes_that_the_manual_makes() -> None:
    pages = [*(ROOT / "docs").rglob("*.md"), ROOT / "src/http/api/openapi.json"]
    making = r'(?:--alias |--further-code |--rename |"alias": "|\n(?=\w+,https:))([\w-]+)'
    made = {code for page in pages for code in re.findall(making, page.read_text())}
    assert {"sale", "help", "menu"} <= made
    for link in demo_data.LINKS:
        assert made.isdisjoint([link.code, *link.members.get("furtherCodes", [])])
