"""What the tests of visits and their reports share."""

import contextlib
import datetime
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from harness.client import Reply
from harness.site import Site
from harness.visits import Group, Line
from harness.wait import until

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0"
IPHONE = ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15"
          " (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1")

# By the name of each detail's filter.
BREAKDOWNS = {"referrer": "referrers", "browser": "browsers", "system": "systems",
              "device": "devices", "country": "countries", "campaign": "campaigns",
              "source": "sources", "medium": "mediums", "trigger": "triggers",
              "destination": "destinations"}

# As visit_hourly_days, for tests with fixed dates.
FOR_EVER = 36500

Report = dict[str, Any]
Day = datetime.date | str


def ask(site: Site, code: str | None = None, days: tuple[Day, Day] | None = None, key: str = "",
        **query: object) -> Reply:
    """For a link's report, or without a code for that of all links."""
    period = dict(zip(("from", "to"), days or ()))
    path = f"/api/v1/urls/{code}/stats" if code else "/api/v1/stats"
    return site.get(f"{path}?{urlencode(period | query, doseq=True)}", key=key or site.admin)


def report(*arguments: Any, **query: Any) -> Report:
    """Takes the arguments of ask."""
    reply = ask(*arguments, **query)
    assert reply.status == 200, reply
    return reply.json


def report_at(site: Site, code: str, visits: int, **query: object) -> Report:
    """The link's report, once it shows that many visits or more."""
    def probe() -> Report | None:
        shown = report(site, code, **query)
        return shown if shown["visits"] + shown["botVisits"] >= visits else None

    return until(probe, f"{visits} visits")


def counts(items: list[dict[str, Any]]) -> list[int]:
    return [item["visits"] for item in items]


def by_name(items: list[dict[str, Any]]) -> dict[str | None, int]:
    return {item["name"]: item["visits"] for item in items}


def top_links(shown: Report) -> list[tuple[str, int]]:
    return [(top["link"]["id"], top["visits"]) for top in shown["topLinks"]]


def visit(site: Site, code: str, agent: str = FIREFOX, source: str = "127.0.0.1",
          **headers: str) -> Reply:
    """The code may have a query."""
    sent = {name.replace("_", "-"): value for name, value in headers.items()}
    reply = site.get(f"/{code}", headers={"User-Agent": agent, **sent}, source=source)
    assert reply.status == 302, reply
    return reply


def backup_of(site: Site) -> str:
    return site.cli("export", "--format", "jsonl").stdout


def day_lines(backup: str) -> list[Line]:
    return [line for line in map(json.loads, backup.splitlines()) if line["type"] == "day"]


def groups_in(backup: str) -> list[Group]:
    return [group for line in day_lines(backup) for group in line.get("groups", [])]


def count_as_released(site: Site, code: str, day: Day, visits: int, bots: int = 0) -> None:
    """Writes what the first release does, for visits from news.example in the hour from 09:00.
    The keeper takes it up in its own time, and `runnel migrate --reindex` at once."""
    number = (datetime.date.fromisoformat(str(day)) - datetime.date(1970, 1, 1)).days
    [(link_id,)] = site.sql("SELECT id FROM links WHERE code = %s", code)
    site.sql("INSERT INTO link_visits VALUES (%s, %s, %s) ON DUPLICATE KEY UPDATE"
             " visits = visits + VALUE(visits), bot_visits = bot_visits + VALUE(bot_visits)",
             link_id, visits, bots)
    for earlier in site.sql("SELECT visits, bot_visits FROM visit_days"
                            " WHERE link_id = %s AND day = %s", link_id, number):
        visits, bots = visits + earlier[0], bots + earlier[1]
    site.sql("INSERT INTO visit_days VALUES (%s, %s, %s, %s, TRUE, %s, %s) ON DUPLICATE KEY UPDATE"
             " visits = VALUE(visits), bot_visits = VALUE(bot_visits), hours = VALUE(hours),"
             " breakdowns = VALUE(breakdowns)", link_id, number, visits, bots,
             f"hour\t09\t{visits}\n" + (f"botHour\t09\t{bots}\n" if bots else ""),
             f"referrer\tnews.example\t{visits}\ncountry\t\t{visits}\n")


def is_summarised(site: Site) -> bool:
    return bool(site.sql("SELECT 1 FROM feed_cursors, counter"
                         " WHERE reader = 'summaries' AND position = last_change"))


def check_after(site: Site, change: Callable[[], object], check: Callable[[], None]) -> None:
    """Checks while the summaries predate the change, as if another host were stuck at building
    them, and again once they have caught up."""
    until(lambda: is_summarised(site))
    with contextlib.closing(site.connect_sql()) as holder:
        holder.query("BEGIN")
        holder.query("SELECT * FROM feed_cursors WHERE reader = 'summaries' FOR UPDATE")
        change()
        check()
        assert not is_summarised(site)
    until(lambda: is_summarised(site))
    check()
