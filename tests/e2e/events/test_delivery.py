"""At least once: through failing receivers, kills and several hosts."""

import os
import signal
import time

from harness.lab import Lab
from harness.receiver import WEBHOOKS, Receiver, deliveries, wait_for_states
from harness.wait import until
from managing import create_many

SETTINGS = {"webhook_networks": "127.0.0.1", "webhook_rate": 50, "webhook_timeout": "60s"}


def test_a_failure_is_retried_soon_and_holds_up_nobody_else(lab: Lab) -> None:
    site = lab.launch(**SETTINGS)
    hanging, healthy = Receiver(lab, lambda _: None), Receiver(lab)
    flaky = Receiver(lab, lambda _: 200 if flaky.requests else 503)
    _, _, webhook = (each.subscribe(site) for each in (hanging, healthy, flaky))
    codes = [link["id"] for link in create_many(site, 5)]

    requests = flaky.wait_for(6)
    assert flaky.codes() == codes + codes[:1]
    assert (requests[5].body, requests[5].headers["webhook-id"]) == (
        requests[0].body, requests[0].headers["webhook-id"])
    assert (healthy.codes(), hanging.codes()) == (codes, codes[:1])

    found = wait_for_states(site, webhook, *["delivered"] * 5)
    assert [delivery["attempts"] for delivery in found] == [1, 1, 1, 1, 2]
    assert [delivery["shortUrl"].rpartition("/")[2] for delivery in found] == codes[::-1]
    assert site.counters()["webhook_failures_total"] == 1


def test_a_receiver_that_is_down_is_spared_and_catches_up(lab: Lab) -> None:
    site, receiver = lab.launch(**SETTINGS), Receiver(lab, lambda _: 500)
    webhook = receiver.subscribe(site)
    codes = [link["id"] for link in create_many(site, 40)]
    requests = receiver.wait_for(7)
    assert requests[6].at - requests[4].at > 0.5
    shown = site.get(f"{WEBHOOKS}/{webhook['id']}", key=site.admin).json
    assert shown["failures"] >= 5 and shown["retrying"] >= 5 and shown["waitingSince"]

    site.sql("UPDATE webhook_deliveries SET due_at = due_at + 3600000")
    receiver.answer = lambda _: 200
    wait_for_states(site, webhook, *["delivered"] * 40)
    assert set(receiver.codes()) == set(codes)
    assert "webhook_failing" in site.log() and "webhook_recovered" in site.log()


def test_it_gives_up_after_two_days(lab: Lab) -> None:
    site, receiver = lab.launch(**SETTINGS), Receiver(lab, lambda _: 500)
    webhook = receiver.subscribe(site)
    site.create()
    wait_for_states(site, webhook, "retrying")
    site.sql("UPDATE webhook_deliveries SET attempts = 20, created_at = created_at - 172800000,"
             " due_at = 2")
    wait_for_states(site, webhook, "failed")
    assert "webhook_gave_up" in site.log()


def test_nothing_is_lost_through_kills_and_restarts(lab: Lab) -> None:
    site = lab.launch(**SETTINGS)
    receiver = Receiver(lab, lambda _: None if len(receiver.requests) in (10, 30) else 200)
    receiver.subscribe(site)
    codes = [link["id"] for link in create_many(site, 50)]

    receiver.wait_for(11)
    for pid in site.workers():
        os.kill(pid, signal.SIGKILL)
    receiver.wait_for(31)
    site.restart(cold=True)
    until(lambda: {code for place, code in enumerate(receiver.codes()) if place not in (10, 30)}
          == set(codes))


def test_one_host_sends_and_another_takes_over(lab: Lab) -> None:
    first, receiver = lab.launch(cluster=True, **SETTINGS), Receiver(lab)
    webhook = receiver.subscribe(first)
    codes = [first.create()["id"]]
    receiver.wait_for(1)

    second = lab.launch(beside=first, cluster=True, **SETTINGS)
    codes += [link["id"] for link in create_many(second, 20)]
    until(lambda: len(deliveries(second, webhook)) == 21)
    assert second.counters()["webhook_deliveries_total"] == 0

    first.master.stop()
    codes += [link["id"] for link in create_many(second, 5)]
    receiver.wait_for(26)
    assert receiver.codes() == codes


def test_a_receiver_is_sent_no_more_than_the_rate_also_under_mod_fcgid(lab: Lab) -> None:
    site, receiver = lab.launch(server="apache", **SETTINGS), Receiver(lab)
    receiver.subscribe(site)
    began = time.monotonic()
    create_many(site, 52)
    assert receiver.wait_for(52)[-1].at - began >= 1


def test_only_recent_deliveries_are_kept(lab: Lab) -> None:
    """The receiver takes longer than a round, so the first that is saved has no delivery."""
    site, receiver = lab.launch(**SETTINGS), Receiver(lab, lambda _: time.sleep(0.6) or 200)
    webhook = receiver.subscribe(site)
    site.sql("INSERT INTO webhook_deliveries SELECT NULL, %s, 0, -1, '', 1,"
             " IF(seq = 1, 9e12, NULL), 1, 1, 0, 200, '' FROM seq_1_to_1200", webhook["id"])
    site.create()
    until(lambda: site.sql("SELECT COUNT(*), COUNT(due_at) FROM webhook_deliveries") == [(1001, 1)])
    assert deliveries(site, webhook)[0]["type"] == "link.created"


def test_first_retries_are_on_time_behind_any_backlog(lab: Lab) -> None:
    """One receiver fails at once. The other leaves the older events hanging, in every slot."""
    site = lab.launch(**SETTINGS)
    old = [link["id"] for link in create_many(site, 30)]
    failing = Receiver(lab, lambda _: 500)
    hanging = Receiver(lab, lambda request: None if request.json["data"]["id"] in old else 500)
    for receiver in (failing, hanging):
        receiver.subscribe(site)
    site.sql("INSERT INTO webhook_deliveries SELECT NULL, w.id, l.id * 1000, 0, '', 9e12,"
             " UNIX_TIMESTAMP() * 1000 + 600000, 3, 1, 0, 500, 'failed' FROM webhooks w, links l")
    codes = [link["id"] for link in create_many(site, 5)]
    until(lambda: site.sql("SELECT COUNT(*) FROM webhook_deliveries") == [(70,)])
    site.sql("UPDATE webhook_deliveries SET due_at = 2 WHERE attempts = 3")
    until(lambda: all(set(old) & set(each.codes()) for each in (failing, hanging)))
    site.sql("UPDATE webhook_deliveries SET due_at = 3 WHERE attempts = 1")

    until(lambda: all(each.codes().count(code) >= 2
                      for each in (failing, hanging) for code in codes))
    assert len(set(old) & set(failing.codes())) < len(old)
    assert len(set(old) & set(hanging.codes())) <= 4


def test_events_that_are_always_refused_keep_to_their_times(lab: Lab) -> None:
    site = lab.launch(**SETTINGS)
    receiver = Receiver(lab, lambda request: 200 if request.json["data"]["title"] else 400)
    webhook = receiver.subscribe(site)
    create_many(site, 5)
    wait_for_states(site, webhook, *["retrying"] * 5)
    site.create(title="accepted")
    until(lambda: site.sql("SELECT COUNT(*) FROM webhook_deliveries WHERE attempts > 1") == [(5,)])

    site.sql("UPDATE webhook_deliveries SET due_at = 9e12 WHERE due_at IS NOT NULL")
    site.sql("UPDATE webhooks SET failures = 5")
    site.create(title="accepted")
    wait_for_states(site, webhook, *["delivered"] * 2, *["retrying"] * 5)
    assert site.sql("SELECT COUNT(*) FROM webhook_deliveries WHERE due_at = 9e12") == [(5,)]
