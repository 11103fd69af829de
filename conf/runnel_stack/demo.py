"""Fills an empty instance with made-up data, by the commands and requests that anyone would use."""

import contextlib
import http.client
import json
import os
from datetime import UTC, datetime
from urllib.parse import urlsplit

from . import demo_data
from .demo_data import LINKS, Line
from .instance import Instance
from .process import START_TIMEOUT_S

# The rates are low, so that the buckets are still filled when someone looks at them. The quotas are
# daily, because the made-up usage of earlier days does not count against them.
PLANS = {"demo-basic": ["--rate", "100r/d", "--burst", "100", "--quota", "120/day"],
         "demo-pro": ["--rate", "500r/d", "--burst", "500", "--quota", "600/day"]}
# The clients of the built-in bucket, each with its label, plan and use of today.
CLIENTS = {"demo-bakery": ("Made-up bakery", "demo-basic", 85),
           "demo-library": ("Made-up library", "demo-basic", 30),
           "demo-travel": ("Made-up travel agency", "demo-pro", 240)}
MISSES = {"demo-daels": 14, "demo-pricng": 8, "demo-postr": 4}
WEBHOOK_URL = "https://chat.example/hooks/demo"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def stored_links(instance: Instance) -> list[Line]:
    """Deleted ones too. It reads enough to see whether there are more than the demo's."""
    command = ["link", "list", "--json", "--limit", str(len(LINKS) + 1)]
    return [link for state in ([], ["--state", "deleted"])
            for link in json.loads(instance.runnel(*command, *state))["items"]]


def is_made_up(link: Line) -> bool:
    return demo_data.TAG in link["tags"] and any(link["id"] == own.code for own in LINKS)


def assign_plans(instance: Instance) -> list[Line]:
    """Returns the assignments as a backup has them, since only that tells a client's id."""
    for name, options in PLANS.items():
        instance.runnel("plan", "set", name, *options)
    for key, (label, plan, _) in CLIENTS.items():
        instance.runnel("plan", "assign", "--kind", "bucket", "--rule", "requests", "--key", key,
                        "--plan", plan, "--label", label)
    lines = map(json.loads, instance.runnel("export", "--format", "jsonl").splitlines())
    return [line for line in lines if line["type"] == "assignment" and line.get("key") in CLIENTS]


def add_webhook(instance: Instance) -> None:
    """It ends up disabled. Until then it has nothing to send, since no link is being checked."""
    webhooks = json.loads(instance.runnel("webhook", "list", "--json"))["items"]
    webhook = next((hook for hook in webhooks if hook["url"] == WEBHOOK_URL), None) or json.loads(
        instance.runnel("webhook", "create", WEBHOOK_URL, "--json", "--label", "Made-up chat",
                        "--format", "text", "--event", "link.broken"))
    instance.runnel("webhook", "edit", "--disabled", "--", webhook["id"])


def send(instance: Instance, method: str, path: str, body: str | None = None) -> None:
    """To the stack's own web server, whatever host base_url names. The answer does not matter: if
    the user's settings refuse the request, the demo does without it."""
    base = urlsplit(instance.settings["base_url"])
    connection = http.client.HTTPConnection("127.0.0.1", instance.web.mount.port, START_TIMEOUT_S)
    with contextlib.closing(connection):
        connection.request(method, base.path.rstrip("/") + path, body,
                           {"Host": base.netloc, "User-Agent": BROWSER})
        connection.getresponse().read()


def send_traffic(instance: Instance) -> None:
    """For what no backup holds: unknown codes, and the levels of buckets."""
    for code, visits in MISSES.items():
        for _ in range(visits):
            send(instance, "GET", f"/{code}")
    for key, (_, _, cost) in CLIENTS.items():
        send(instance, "POST", "/leaky-bucket", json.dumps({"key": key, "cost": cost}))


def fill(instance: Instance) -> bool:
    """Returns False, having changed nothing, if the running instance holds links.

    The backup stays in the stack's directory until all is done, and every step can be repeated. So
    an interrupted fill is finished by the next, unless someone has made a link in between."""
    backup = instance.config.with_name("demo.jsonl")
    links = stored_links(instance)
    if links and not (backup.exists() and all(map(is_made_up, links))):
        return False
    if not links:
        backup.write_text(demo_data.backup(datetime.now(UTC), assign_plans(instance)))
    instance.runnel("import", str(backup), "--rejects", os.devnull)
    instance.runnel("link", "edit", demo_data.LOCKED_CODE, "--password", demo_data.LOCKED_PASSWORD)
    add_webhook(instance)
    send_traffic(instance)
    backup.unlink()
    return True
