"""The made-up people, links, visits and usage of --demo, as the lines of a backup.

Every host is under .example, which no name server knows. Nobody has a password or is an admin.
The codes differ from those in the manual's examples, so that these work beside the demo."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar

T = TypeVar("T")
Line = dict[str, Any]

TAG = "demo"
NOTE = "Made up for the demo, as are its visits."
LOCKED_CODE, LOCKED_PASSWORD = "press-kit", "demo"
DAYS = 150
GROUPS_PER_LINE = 24

MARKETER, SUPPORTER, DEVELOPER = "demo-marketer", "demo-supporter", "demo-developer"
LEAVER, ANALYST = "demo-leaver", "demo-analyst"
TEAMS = {MARKETER: "marketing", LEAVER: "marketing", SUPPORTER: "support", DEVELOPER: "product"}
SHARED_TAGS = {"campaign", "internal"}  # These links belong to their owner's team as well.

# Each of these gives values with their weights.
REFERRERS = {"": 36, "search.example": 22, "social.example": 17, "mail.example": 12,
             "news.example": 7, "forum.example": 4, "blog.example": 2}
COUNTRIES = {"US": 28, "DE": 17, "GB": 12, "IN": 10, "FR": 8, "BR": 7, "JP": 6, "CA": 5, "NZ": 2}
AGENTS = {("Safari", "iOS", "phone"): 27, ("Chrome", "Android", "phone"): 25,
          ("Chrome", "Windows", "desktop"): 19, ("Safari", "macOS", "desktop"): 9,
          ("Edge", "Windows", "desktop"): 7, ("Firefox", "Linux", "desktop"): 6,
          ("Chrome", "Android", "tablet"): 4}
HOURS = {hour: 1 + max(0, 8 - abs(hour - 14)) for hour in range(24)}
CAMPAIGNS = {"mail.example": {"campaign": "monthly", "source": "newsletter", "medium": "email"},
             "social.example": {"campaign": "launch", "source": "social", "medium": "post"}}


@dataclass(frozen=True)
class Link:
    code: str
    target: str  # Without https://.
    title: str
    tag: str
    owner: str
    age_days: int
    daily_visits: float
    members: Line = field(default_factory=dict)  # As in a backup. A timedelta counts from now.
    edits: Sequence[tuple[int, str, Line]] = ()  # Days ago, the action, and the previous values.


APP_RULES = [{"when": {"system": ["iOS"]}, "url": "https://apps.example/ios/acme"},
             {"when": {"system": ["Android"]}, "url": "https://apps.example/android/acme"}]
SPLIT_RULES = [{"split": [{"url": "https://shop.example/pricing-a", "weight": 70},
                          {"url": "https://shop.example/pricing-b", "weight": 30}]}]


def broken(target: str) -> Line:
    """As if checks had found it so. None is made, since check_links is off by default."""
    return {"health": "broken", "brokenUrl": f"https://{target}", "brokenStatus": 404,
            "brokenReason": "made up for the demo", "brokenSince": timedelta(-3)}


LINKS = [
    Link("docs", "docs.example/", "Documentation", "help", DEVELOPER, 150, 7,
         {"forwardPath": True, "furtherCodes": ["manual"]}),
    Link("status", "status.example/", "Service status", "help", DEVELOPER, 147, 2),
    Link("careers", "shop.example/careers", "Open positions", "company", LEAVER, 143, 1),
    Link("returns", "help.example/returns", "How to return an item", "help", SUPPORTER, 139, 2,
         edits=[(60, "edit", {"url": "https://old-help.example/rma", "title": "Returns"})]),
    Link("contact", "help.example/contact", "Contact us", "help", SUPPORTER, 134, 1),
    Link("catalogue", "shop.example/catalogue.pdf", "Catalogue", "print", MARKETER, 128, 2,
         edits=[(70, "edit", {"url": "https://shop.example/catalogue-1.pdf"}),
                (12, "edit", {"url": "https://shop.example/catalogue-2.pdf"})]),
    Link("fair", "events.example/fair", "Trade fair stand", "print", LEAVER, 121, 3,
         {"expireAt": timedelta(-80)}),
    Link("ticket", "tracker.example/browse/{path}", "Ticket by number", "internal", DEVELOPER,
         115, 1, {"forwardPath": True, "access": "signed-in"}),
    Link("old-shop", "old-shop.example/", "The old shop", "company", LEAVER, 110, 1,
         {"deleted": True}, [(45, "delete", {"deleted": False})]),
    Link("newsletter", "shop.example/newsletter", "Newsletter sign-up", "social", MARKETER, 104, 2),
    Link("shipping", "old-help.example/shipping", "Shipping times", "help", SUPPORTER, 97, 1,
         broken("old-help.example/shipping")),
    Link("handbook", "wiki.example/handbook", "Staff handbook", "internal", SUPPORTER, 90, 1,
         {"access": "signed-in"}),
    Link("x7Kq2mPd9Ta", "blog.example/how-we-pack", "How we pack", "social", MARKETER, 84, 1),
    Link("prize", "prizes.example/win", "Reported as spam", "social", LEAVER, 78, 1,
         {"disabled": True, "banned": True}, [(71, "ban", {"disabled": False, "banned": False})]),
    Link("changelog", "docs.example/changes", "What is new", "product", DEVELOPER, 72, 1,
         {"redirectStatus": 301}),
    Link("survey", "forms.example/survey", "Customer survey", "help", SUPPORTER, 66, 2,
         {"disabled": True}, [(20, "edit", {"disabled": False})]),
    Link("podcast", "audio.example/acme", "Podcast", "social", MARKETER, 60, 2),
    Link("café", "shop.example/cafe/menu", "Café menu", "print", MARKETER, 55, 3),
    Link("beta", "shop.example/beta", "The first 50 testers", "product", DEVELOPER, 50, 4,
         {"maxVisits": 50}),
    Link("warranty", "old-help.example/warranty", "Warranty card", "print", SUPPORTER, 47, 1,
         broken("old-help.example/warranty")),
    Link("deals", "shop.example/sale", "Seasonal sale", "campaign", MARKETER, 44, 24,
         {"forwardQuery": True, "furtherCodes": ["offers"]},
         [(30, "edit", {"title": "Sale"}), (9, "edit", {"url": "https://shop.example/preview"})]),
    Link("get-app", "shop.example/app", "Get the app", "product", DEVELOPER, 40, 12,
         {"rules": APP_RULES}),
    Link(LOCKED_CODE, "files.example/press.zip", "Press kit", "company", MARKETER, 33, 1,
         {"notes": f'{NOTE} Its password is "{LOCKED_PASSWORD}".'}),
    Link("webinar", "events.example/webinar", "Webinar seats", "campaign", MARKETER, 27, 4,
         {"maxVisits": 500, "confirm": True}),
    Link("pricing", "shop.example/pricing", "Pricing, in two versions", "product", MARKETER, 23, 9,
         {"rules": SPLIT_RULES}),
    Link("flash", "shop.example/flash", "Weekend offer", "campaign", MARKETER, 18, 11,
         {"expireAt": timedelta(-13)}),
    Link("setup", "help.example/setup", "Setup video", "help", SUPPORTER, 14, 5),
    Link("poster", "shop.example/visit-us", "Station poster", "print", MARKETER, 10, 8,
         {"expireAt": timedelta(60)}),
    Link("launch", "blog.example/launch", "Launch announcement", "social", MARKETER, 6, 18),
    Link("preorder", "shop.example/preorder", "Pre-orders", "campaign", MARKETER, 2, 0,
         {"validFrom": timedelta(14)}),
]


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"


def midnight(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0, second=0, microsecond=0)


def pick(dice: random.Random, weights: Mapping[T, int]) -> T:
    return dice.choices(list(weights), list(weights.values()))[0]


def user_lines(now: datetime) -> Iterator[Line]:
    for name in [*TEAMS, ANALYST]:
        yield {"type": "user", "name": name, "role": "author" if name in TEAMS else "reader",
               "teams": [TEAMS[name]] if name in TEAMS else [], "disabled": name == LEAVER,
               "createdAt": stamp(now - timedelta(DAYS + 1))}


def visit_times(dice: random.Random, link: Link, now: datetime) -> list[datetime]:
    """While the link worked: more in its first days, fewer at weekends and by night."""
    start = now - timedelta(link.age_days)
    end = now + min(link.members.get("expireAt", timedelta()), timedelta())
    if link.members.get("disabled") or link.members.get("deleted"):
        end = now - timedelta(link.edits[-1][0])
    times = []
    for age in range(link.age_days + 1):
        day = midnight(start) + timedelta(age)
        mean = link.daily_visits * (1 + 1.5 * 0.7 ** age) * (0.6 if day.weekday() >= 5 else 1)
        times += [day + timedelta(hours=pick(dice, HOURS), minutes=15 * dice.randrange(4))
                  for _ in range(round(mean * dice.uniform(0.5, 1.5)))]
    return sorted(time for time in times if start <= time < end)[:link.members.get("maxVisits")]


def destination(dice: random.Random, link: Link, system: str) -> str:
    for rule in link.members["rules"]:
        if "split" in rule:
            return pick(dice, {side["url"]: side["weight"] for side in rule["split"]})
        if system in rule["when"]["system"]:
            return str(rule["url"])
    return f"https://{link.target}"


def visitor(dice: random.Random, link: Link) -> Line:
    """A link with a visit limit gets no bots, so that its total is also what it has used."""
    if "maxVisits" not in link.members and dice.random() < 0.08:
        return {"bot": True}
    browser, system, device = pick(dice, AGENTS)
    is_scan = link.tag == "print" and device == "phone"
    referrer = "" if is_scan else pick(dice, REFERRERS)
    return {"browser": browser, "system": system, "device": device, "referrer": referrer,
            "country": pick(dice, COUNTRIES), "trigger": "qr" if is_scan else "link",
            **CAMPAIGNS.get(referrer, {}),
            **({"destination": destination(dice, link, system)} if "rules" in link.members else {})}


def day_lines(name: Line, visits: list[tuple[datetime, Line]]) -> Iterator[Line]:
    days: dict[datetime, list[Line]] = {}
    for time, details in visits:
        days.setdefault(midnight(time), []).append({"count": 1, "time": f"{time:%H:%M}", **details})
    for day, groups in days.items():
        for before in range(0, len(groups), GROUPS_PER_LINE):
            yield {"type": "day", **name, "day": stamp(day), "before": before,
                   "groups": groups[before:before + GROUPS_PER_LINE]}


def link_lines(dice: random.Random, link: Link, now: datetime) -> Iterator[Line]:
    """The link, its history and its days."""
    name = {"code": link.code, "createdAt": stamp(now - timedelta(link.age_days))}
    visits = [(time, visitor(dice, link)) for time in visit_times(dice, link, now)]
    bots = sum("bot" in details for _, details in visits)
    yield {"type": "link", **name, "url": f"https://{link.target}", "title": link.title,
           "updatedAt": stamp(now - timedelta(link.edits[-1][0] if link.edits else link.age_days)),
           "tags": [TAG, link.tag], "notes": NOTE, "owner": link.owner, "createdBy": link.owner,
           "team": TEAMS[link.owner] if link.tag in SHARED_TAGS else None,
           "visits": len(visits) - bots, "botVisits": bots,
           "usedVisits": len(visits) if "maxVisits" in link.members else None,
           **{member: stamp(now + value) if isinstance(value, timedelta) else value
              for member, value in link.members.items()}}
    for number, (days_ago, action, previous) in enumerate(link.edits, 1):
        yield {"type": "edit", **name, "number": number, "at": stamp(now - timedelta(days_ago)),
               "by": "admin" if action == "ban" else link.owner, "action": action,
               "previous": json.dumps(previous)}
    yield from day_lines(name, visits)


def usage_lines(dice: random.Random, assignment: Line, now: datetime) -> Iterator[Line]:
    client = {name: assignment[name] for name in ("client", "kind", "rule", "key", "label", "plan")}
    for days_ago in range(45, 0, -1):
        yield {"type": "usage", "day": stamp(midnight(now) - timedelta(days_ago)), **client,
               "used": dice.randrange(20, 100)}


def backup(now: datetime, assignments: Sequence[Line]) -> str:
    """The same for the same time, which is in UTC. The assignments, as lines of another backup,
    are those that get usage."""
    dice = random.Random(1)
    lines = [*user_lines(now),
             *(line for link in LINKS for line in link_lines(dice, link, now)),
             *(line for assignment in assignments for line in usage_lines(dice, assignment, now))]
    order = ["user", "link", "edit", "day", "usage"]
    lines.sort(key=lambda line: order.index(line["type"]))
    start, end = {"type": "runnel-backup", "version": 3}, {"type": "end", "lines": len(lines)}
    return "".join(f"{json.dumps(line)}\n" for line in (start, *lines, end))
