"""Managing webhooks, and what their receivers are sent."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from harness.lab import Lab
from harness.receiver import WEBHOOKS, Received, Receiver, deliveries, wait_for_states
from harness.site import Site
from harness.wait import until
from managing import FUTURE, assert_problem, create_many, edit, unique

HERE = Path(__file__).parent
VERIFY = """
    const { Webhook } = require("standardwebhooks");
    const { secret, body, headers } = JSON.parse(require("fs").readFileSync(0, "utf8"));
    try {
        new Webhook(secret).verify(body, headers);
        console.log("valid");
    } catch (error) {
        console.log(error.message);
    }
"""


def verify(secret: str, request: Received) -> str:
    """What the library of Standard Webhooks says of it."""
    if not (HERE / "node_modules" / "standardwebhooks").exists():
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=HERE,
                       check=True)
    given = {"secret": secret, "body": request.body.decode(), "headers": request.headers}
    return subprocess.run(["node", "-e", VERIFY], cwd=HERE, input=json.dumps(given), text=True,
                          capture_output=True, check=True).stdout.strip()


@pytest.fixture(scope="module")
def shared_site(module_lab: Lab) -> Site:
    return module_lab.launch(webhook_networks="127.0.0.1", webhook_rate=200)


@pytest.fixture
def site(shared_site: Site) -> Iterator[Site]:
    yield shared_site
    for webhook in shared_site.get(WEBHOOKS, key=shared_site.admin).json["items"]:
        shared_site.delete(f"{WEBHOOKS}/{webhook['id']}", key=shared_site.admin)


def change(site: Site, webhook: dict[str, Any], **members: Any) -> dict[str, Any]:
    return site.patch(f"{WEBHOOKS}/{webhook['id']}", members, key=site.admin).json


def test_deliveries_are_the_feed_s_events_signed(site: Site, lab: Lab) -> None:
    site.create()
    receiver = Receiver(lab)
    webhook = receiver.subscribe(site, events=["link.created", "link.deleted"])
    start = site.get("/api/v1/events?after=now", key=site.admin).json["next"]
    edit(site, site.create(title="Grüße \"✓\""), title="not wanted")
    create_many(site, 30)

    requests = receiver.wait_for(31)
    feed = site.get(f"/api/v1/events?after={start}&type=link.created", key=site.admin).json
    assert [request.json for request in requests] == feed["items"]
    first = requests[0]
    assert first.headers["webhook-id"] == first.json["id"]
    assert first.headers["content-type"] == "application/json"
    assert verify(webhook["secret"], first) == "valid"
    assert verify(webhook["secret"], Received(first.headers, first.body + b" ")) != "valid"
    assert webhook["secret"] not in str(site.get(WEBHOOKS, key=site.admin).json)

    renewed = site.post(f"{WEBHOOKS}/{webhook['id']}/secret", key=site.admin).json["secret"]
    site.create()
    last = receiver.wait_for(32)[-1]
    assert (verify(renewed, last), verify(webhook["secret"], last)) == (
        "valid", "No matching signature found")


def test_a_chat_is_sent_sentences_in_which_users_text_is_inert(site: Site, lab: Lab) -> None:
    receiver = Receiver(lab)
    receiver.subscribe(site, format="text")
    key = site.key("author", "<!channel> `@all")
    link = site.create("https://example.com/a", key=key)
    edit(site, link, url="https://example.com/secret", password="word")
    created, edited = (request.json for request in receiver.wait_for(2))
    assert list(created) == ["text"]
    assert created["text"].startswith(f"`{link['shortUrl']}` was created by `‹!channel› ’＠all")
    assert created["text"].endswith("It leads to `https://example.com/a`.")
    assert edited["text"].endswith("Changed: url, hasPassword.")


def test_the_commands_send_a_test_and_send_it_again(site: Site, lab: Lab) -> None:
    receiver = Receiver(lab, lambda _: 500)
    made = json.loads(site.cli("webhook", "create", receiver.url, "--event", "link.broken",
                               "--label", "Ops", "--json").stdout)
    failed = site.cli("webhook", "test", made["id"], check=False)
    assert (failed.returncode, "it answered 500" in failed.stderr) == (1, True)
    assert "it answered 500" in site.cli("webhook", "list").stdout

    receiver.answer = lambda _: 200
    [test] = deliveries(site, made)
    assert "it answered 200" in site.cli("webhook", "resend", made["id"], test["id"]).stdout
    assert [(request.headers["webhook-id"], request.json["type"])
            for request in receiver.requests] == [(test["eventId"], "webhook.test")] * 2
    assert "delivered" in site.cli("webhook", "deliveries", made["id"]).stdout

    edited = site.cli("webhook", "edit", made["id"], "--disabled", "--event", "", "--json")
    assert json.loads(edited.stdout).items() >= {"disabled": True, "events": []}.items()
    assert "enable it first" in site.cli("webhook", "test", made["id"], check=False).stderr
    assert "whsec_" in site.cli("webhook", "new-secret", made["id"]).stdout
    site.cli("webhook", "delete", made["id"])
    assert site.sql("SELECT * FROM webhook_deliveries") == []
    log = site.get("/api/v1/audit?kind=accounts&limit=4", key=site.admin).json["items"]
    assert [entry["action"] for entry in log] == [
        "webhook.delete", "webhook.secret", "webhook.edit", "webhook.create"]
    assert "/hook" not in str(log)


def test_410_disables_it_and_its_events_wait(site: Site, lab: Lab) -> None:
    receiver = Receiver(lab, lambda _: 410)
    webhook = receiver.subscribe(site)
    first = site.create()
    wait_for_states(site, webhook, "retrying")
    assert site.get(f"{WEBHOOKS}/{webhook['id']}", key=site.admin).json["disabled"]

    second = site.create()
    receiver.answer = lambda _: 200
    change(site, webhook, disabled=False)
    wait_for_states(site, webhook, "delivered", "delivered")
    assert sorted(receiver.codes()) == sorted([first["id"], first["id"], second["id"]])


def test_a_redirect_is_a_failure_and_is_not_followed(site: Site, lab: Lab) -> None:
    elsewhere, receiver = Receiver(lab), Receiver(lab, lambda _: 307)
    receiver.reply_headers = {"Location": elsewhere.url}
    webhook = receiver.subscribe(site)
    site.create()
    [delivery] = wait_for_states(site, webhook, "retrying")
    assert "redirects are not followed" in delivery["error"] and elsewhere.requests == []


def test_a_large_import_is_sent_as_sums(site: Site, lab: Lab) -> None:
    receiver = Receiver(lab)
    receiver.subscribe(site, events=["link.created", "links.imported"])
    for count in (2, 1500):
        rows = "".join(f"{unique()},https://example.com/\n" for _ in range(count))
        site.post("/api/v1/import", body=f"code,url\n{rows}".encode(), key=site.admin)
    site.sql("UPDATE pending_events SET due_at = 1 WHERE link_id IS NULL")  # Rather than wait.
    until(lambda: sum(each.json["data"].get("created", 0) for each in receiver.requests) == 1502)
    assert 2 <= [request.json["type"] for request in receiver.requests].count("link.created") <= 102


@pytest.mark.parametrize("members, field", [
    ({"url": None}, "url"), ({"url": "ftp://localhost/"}, "url"),
    ({"url": "http://localhost/" + "x" * 2000}, "url"), ({"events": "link.created"}, "events"),
    ({"events": ["link.made"]}, "events"), ({"events": [""]}, "events"),
    ({"format": "xml"}, "format"), ({"label": "a\nb"}, "label"), ({"secret": "x"}, "secret")])
def test_bad_members_are_named(site: Site, members: dict[str, Any], field: str) -> None:
    reply = site.post(WEBHOOKS, {"url": "http://localhost/"} | members, key=site.admin)
    assert_problem(reply, 400, field)


def test_a_key_that_expires_cannot_leave_a_webhook_behind(site: Site, lab: Lab) -> None:
    key = site.post("/api/v1/keys", {"owner": "x", "role": "admin", "expireAt": FUTURE},
                    key=site.admin).json["key"]
    assert site.post(WEBHOOKS, {"url": Receiver(lab).url}, key=key).status == 403
    assert site.get(WEBHOOKS, key=key).status == 403


def test_a_private_receiver_needs_webhook_networks(lab: Lab) -> None:
    site, receiver = lab.launch(outbound_networks="127.0.0.0/8"), Receiver(lab)
    refused = site.post(WEBHOOKS, {"url": receiver.url}, key=site.admin)
    assert_problem(refused, 400, "url")
    assert "webhook_networks" in refused.json["detail"]

    webhook = receiver.subscribe(site, url=f"http://localhost:{receiver.port}/")
    site.create()
    [delivery] = wait_for_states(site, webhook, "retrying")
    assert "webhook_networks" in delivery["error"] and receiver.requests == []


def test_a_backup_keeps_it_and_the_restore_is_not_sent(site: Site, lab: Lab) -> None:
    site.create()
    receiver = Receiver(lab)
    webhook = receiver.subscribe(site, label="kept", events=["link.updated", "link.created"])
    backup = lab.directory() / "backup.jsonl"
    backup.write_text(site.cli("export", "--format", "jsonl").stdout)

    restored = lab.launch(webhook_networks="127.0.0.1")
    for _ in range(2):
        restored.cli("import", backup)
    assert restored.get(WEBHOOKS, key=site.admin).json == site.get(WEBHOOKS, key=site.admin).json
    link = restored.create()
    [request] = receiver.wait_for(1)
    assert (request.json["data"]["id"], verify(webhook["secret"], request)) == (link["id"], "valid")


def test_finding_the_next_retry_reads_no_finished_deliveries(lab: Lab) -> None:
    site = lab.launch(mariadb=lab.mariadb(), webhook_networks="127.0.0.1")  # For its counters.
    hook = site.post(WEBHOOKS, {"url": f"http://127.0.0.1:{lab.port()}/"}, key=site.admin).json
    site.sql("INSERT INTO webhook_deliveries SELECT seq, %s, 0, 0, '', 1,"
             " IF(seq = 500, 1 << 50, NULL), 1, 1, 1, 200, '' FROM seq_1_to_1000", hook["id"])
    site.sql("SET GLOBAL userstat = ON")

    assert site.get(WEBHOOKS, key=site.admin).status == 200

    [(rows,)] = site.sql("SELECT rows_read FROM information_schema.index_statistics"
                         " WHERE table_name = 'webhook_deliveries' AND index_name = 'by_due'")
    assert 1 <= rows < 100
