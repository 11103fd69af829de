"""Plans, assignments and quotas on one host, through the API and the command line."""

import csv
import datetime
import io
import json
from typing import Any

import pytest
from bursts import new_client
from harness.guarded import prepare_guarded
from harness.lab import Lab
from harness.site import LaunchedSite
from harness.wait import at_once, until
from managing import unique
from planning import ASSIGNMENTS, PLANS, USAGE, assign, charge, counter, put_plan, used

pytestmark = pytest.mark.usefixtures("within_one_year")

SECTIONS = """
[limit ip]
path = /ip
rate = 1r/h
[limit keyed]
path = /keyed
key = apikey
rate = 1r/h
[limit pair]
path = /pair
key = ip + header:X-Tenant
rate = 1r/h
[limit misses]
path = /miss
on = not_found
rate = 1r/h
[limit dry]
path = /dry
dry_run = true
rate = 1r/h
[limit shared]
path = /shared
scope = cluster
nodelay = true
rate = 1r/h
[bucket api]
rate = 1r/h
burst = 10
[bucket other]
rate = 1r/h
burst = 10
[limit other]
path = /other
rate = 1r/h
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> LaunchedSite:
    return module_lab.launch(SECTIONS, yourls_api=True, shlink_api=True)


def statuses(site: LaunchedSite, path: str, count: int, **options: Any) -> list[int]:
    return [site.get(path, **options).status for _ in range(count)]


def listed(site: LaunchedSite, path: str) -> list[dict[str, Any]]:
    reply = site.get(path, key=site.admin)
    assert reply.status == 200, reply
    return reply.json["items"]


def test_a_plan_is_made_read_replaced_and_deleted(site: LaunchedSite) -> None:
    name = put_plan(site, quota="100000/month", timeZone="Europe/Berlin")
    path, key = f"{PLANS}/{name}", unique()
    assign(site, "api", key, name)
    plan = site.get(path, key=site.admin).json
    assert (plan["quota"], plan["timeZone"]) == ("100000/month", "Europe/Berlin")
    assert plan["clients"] == 1
    assert {"blocked", "unlimited", name} <= {item["name"] for item in listed(site, PLANS)}
    assert site.put(path, {"rate": "2r/s", "burst": 3}, key=site.admin).json["quota"] is None
    assert site.delete(path, key=site.admin).status == 409
    assert site.delete(f"{ASSIGNMENTS}?rule=api&key={key}", key=site.admin).status == 204
    assert site.delete(path, key=site.admin).status == 204
    assert site.get(path, key=site.admin).status == 404
    assert site.delete(f"{PLANS}/blocked", key=site.admin).status == 409
    assert [entry["action"] for entry in listed(site, "/api/v1/audit?kind=accounts&limit=5")] == [
        "plan.delete", "assignment.delete", "plan.set", "assignment.set", "plan.set"]


@pytest.mark.parametrize("path, body, status, field", [
    (f"{PLANS}/x", {"burst": 1}, 400, "rate"),
    (f"{PLANS}/x", {"rate": "fast", "burst": 1}, 400, "rate"),
    (f"{PLANS}/x", {"rate": "1r/s"}, 400, "burst"),
    (f"{PLANS}/x", {"rate": "1r/d", "burst": 10**9}, 400, "burst"),
    (f"{PLANS}/x", {"rate": "1r/s", "burst": 1, "quota": "5/fortnight"}, 400, "quota"),
    (f"{PLANS}/x", {"rate": "1r/s", "burst": 1, "timeZone": "Mars/Base"}, 400, "timeZone"),
    (f"{PLANS}/unlimited", {"rate": "1r/s", "burst": 1}, 409, "name"),
    (ASSIGNMENTS, {"rule": "none", "key": "k", "plan": "blocked"}, 404, "rule"),
    (ASSIGNMENTS, {"rule": "api", "key": "k", "plan": "none"}, 404, "plan"),
    (ASSIGNMENTS, {"rule": "other", "key": "k", "plan": "blocked"}, 400, "kind"),
    (ASSIGNMENTS, {"rule": "ip", "plan": "blocked"}, 400, "key"),
    (ASSIGNMENTS, {"rule": "ip", "key": "bob", "plan": "blocked"}, 400, "key"),
    (ASSIGNMENTS, {"rule": "keyed", "key": "10.0.0.0/8", "plan": "blocked"}, 400, "key"),
    (ASSIGNMENTS, {"rule": "api", "plan": "blocked", "until": "2001-01-01T00:00:00Z"},
     400, "until"),
    (ASSIGNMENTS, {"rule": "api", "plan": "blocked", "label": "x" * 65}, 400, "label"),
])
def test_a_mistake_is_named(site: LaunchedSite, path: str, body: dict[str, Any], status: int,
                            field: str) -> None:
    reply = site.put(path, body, key=site.admin)
    assert (reply.status, reply.json.get("field")) == (status, field), reply


def test_a_change_of_plan_holds_at_once_and_keeps_the_level(site: LaunchedSite) -> None:
    key, plan = unique(), put_plan(site, rate="1r/m", burst=20)
    assert charge(site, key, 8).status == 201
    assign(site, "api", key, plan)
    assert counter(site, key, 12)["requestCount"] == 20
    assert f"(plan '{plan}', burst 20)" in charge(site, key).json["detail"]
    site.put(f"{PLANS}/{plan}", {"rate": "1r/d", "burst": 50}, key=site.admin)
    assert counter(site, key, 30)["requestCount"] == 50
    assert charge(site, key, 51).json["field"] == "cost"
    site.delete(f"{ASSIGNMENTS}?rule=api&key={key}", key=site.admin)
    assert counter(site, key, 0) == {"key": f"LeakyBucket:api:{key}", "requestCount": 10}


def test_a_quota_admits_exactly_its_number_and_says_when_it_ends(site: LaunchedSite) -> None:
    key = unique()
    assign(site, "api", key, put_plan(site, quota="15/year", timeZone="Asia/Tokyo"))
    assert charge(site, key).headers["RateLimit-Remaining"] == "14"
    with site.counting() as growth:
        assert sorted(at_once(20, lambda _: charge(site, key).status)) == [201] * 14 + [429] * 6
    assert growth["quota_refusals_total"] == 6

    before = datetime.datetime.now(datetime.UTC)
    refusal = charge(site, key)
    after = datetime.datetime.now(datetime.UTC)
    state = counter(site, key, 0)
    end = datetime.datetime.fromisoformat(state["quota"]["resetAt"])
    assert (end.month, end.day, end.hour, state["requestCount"]) == (12, 31, 15, 15)
    assert ((end - after).total_seconds() <= int(refusal.headers["Retry-After"])
            <= (end - before).total_seconds() + 2)
    assert [refusal.headers[f"RateLimit-{name}"] for name in ("Limit", "Remaining")] == ["15", "0"]
    assert "quota for the bucket 'api' is used up" in refusal.json["detail"]

    site.delete(f"/api/v1/buckets?key={key}", key=site.admin)
    assert charge(site, key).status == 429
    site.delete(f"/api/v1/buckets?key={key}&quota=true", key=site.admin)
    assert counter(site, key)["quota"]["used"] == 1
    until(lambda: used(site, key) == 16, "the usage, which a reset leaves")


def test_a_refund_gives_back_places_quota_and_usage(site: LaunchedSite) -> None:
    key = unique()
    assign(site, "api", key, put_plan(site, quota="10/year"))

    def refund(amount: int) -> tuple[int, int]:
        reply = site.post("/leaky-bucket", {"bucket": "api", "key": key, "refund": amount},
                          key=site.admin)
        return reply.json["counters"][0]["requestCount"], reply.json["counters"][0]["quota"]["used"]

    charge(site, key, 10)
    assert [refund(4), refund(99)] == [(6, 6), (0, 0)]
    assert [charge(site, key, cost).status for cost in (7, 4)] == [201, 429]
    until(lambda: used(site, key) == 7)
    assert site.post("/leaky-bucket", {"refund": 1}).status == 401
    assert "refund" in charge(site, key, -1).json["detail"]


@pytest.mark.parametrize("rule, path, blocked", [("ip", "/ip", 429), ("misses", "/miss", 429),
                                                 ("shared", "/shared", 429), ("dry", "/dry", 404)])
def test_blocked_and_unlimited(site: LaunchedSite, rule: str, path: str, blocked: int) -> None:
    client = new_client()
    assign(site, rule, client, "unlimited")
    assert statuses(site, path, 3, source=client) == [404] * 3
    assign(site, rule, client, "blocked")
    assert statuses(site, path, 2, source=client) == [blocked] * 2
    assert site.get(path, source=new_client()).status == 404


def test_the_smallest_network_around_an_address_decides(site: LaunchedSite) -> None:
    assert assign(site, "ip", "127.250.0.9/16", "blocked")["key"] == "127.250.0.0/16"
    assign(site, "ip", "127.250.1.0/24", "unlimited")
    assign(site, "ip", "127.250.1.7", "blocked")
    assert [statuses(site, "/ip", 2, source=f"127.250.{end}") for end in ("2.1", "1.1", "1.7")] == [
        [429, 429], [404, 404], [429, 429]]
    reply = site.put(ASSIGNMENTS, {"rule": "ip", "key": "10.0.0.0/8", "plan": put_plan(site)},
                     key=site.admin)
    assert "blocked or unlimited" in reply.json["detail"]


def test_an_assignment_ends_at_its_time(site: LaunchedSite) -> None:
    key = unique()
    end = datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=2)
    assign(site, "api", key, "blocked", until=end.isoformat())
    until(lambda: charge(site, key).status == 201)
    assert datetime.datetime.now(datetime.UTC) >= end - datetime.timedelta(milliseconds=1)
    assert listed(site, f"{ASSIGNMENTS}?key={key}") == []


def test_a_key_is_named_by_its_secret_or_its_id_and_stored_as_a_digest(site: LaunchedSite) -> None:
    made = site.post("/api/v1/keys", {"owner": "acme"}, key=site.admin).json
    shown = assign(site, "keyed", made["key"], "unlimited")["key"]
    assert statuses(site, "/keyed", 2, key=made["key"]) == [404, 404]
    assert assign(site, "keyed", made["id"], "blocked")["key"] == shown
    assert site.get("/keyed", key=made["key"]).status == 429
    assert len(listed(site, f"{ASSIGNMENTS}?key={made['id']}")) == 1
    assert made["key"] not in site.cli("export", "--format", "jsonl").stdout


def test_a_key_of_several_parts(site: LaunchedSite) -> None:
    client = new_client()
    assign(site, "pair", f"{client} + acme", "blocked")
    assert [site.get("/pair", source=client, headers={"X-Tenant": tenant}).status
            for tenant in ("acme", "else")] == [429, 404]


def test_many_are_loaded_at_once_and_paged(site: LaunchedSite) -> None:
    plan = put_plan(site, burst=2)
    rows = [{"rule": "api", "key": f"{plan}-{n}", "plan": plan} for n in range(2100)]
    assert site.put(ASSIGNMENTS, [*rows, rows[0]], key=site.admin).status == 400
    assert "item 2101" in site.put(ASSIGNMENTS, [*rows, {}], key=site.admin).json["detail"]
    assert listed(site, f"{ASSIGNMENTS}?plan={plan}") == []
    assert site.put(ASSIGNMENTS, rows, key=site.admin).json == {"assigned": 2100}
    assert {counter(site, row["key"], 0)["plan"] for row in rows[::100]} == {plan}

    keys, cursor = [], ""
    while cursor is not None:
        page = site.get(f"{ASSIGNMENTS}?plan={plan}&limit=1000&cursor={cursor}",
                        key=site.admin).json
        keys += [item["key"] for item in page["items"]]
        cursor = page["next"]
    assert sorted(keys) == sorted(row["key"] for row in rows)


def test_the_search_for_an_assignment_to_delete_holds_up_no_writer(site: LaunchedSite) -> None:
    path = f"{ASSIGNMENTS}?rule=api&key={unique()}"
    assert site.delete(path, key=site.admin).status == 404
    with site.connect_sql() as holder:
        holder.begin()
        holder.query("SELECT * FROM counter FOR UPDATE")
        assert site.delete(path, key=site.admin).status == 404


def test_what_does_not_fit_is_refused(site: LaunchedSite) -> None:
    site.sql("UPDATE plans SET clients = clients + 250000 WHERE name = 'blocked'")
    reply = site.put(ASSIGNMENTS, {"rule": "api", "key": "more", "plan": "blocked"}, key=site.admin)
    site.sql("UPDATE plans SET clients = clients - 250000 WHERE name = 'blocked'")
    assert (reply.status, charge(site, "more").status) == (409, 201)


def test_lists_and_bills_name_the_customer(site: LaunchedSite) -> None:
    key, plan, label = unique(), put_plan(site, quota="9/year"), "=Müller, GmbH"
    assign(site, "api", key, plan, label=label)
    charge(site, key, 3)
    [bucket] = listed(site, "/api/v1/buckets?q=M%C3%9CLLER")
    assert (bucket["key"], bucket["plan"], bucket["label"]) == (key, plan, label)
    assert (bucket["capacity"], bucket["level"], bucket["quota"]["used"]) == (1000, 3, 3)
    assert [item["key"] for item in listed(site, f"{ASSIGNMENTS}?q=M%C3%9CLLER")] == [key]

    until(lambda: used(site, key) == 3)
    query = f"{USAGE}?from=2000-01-01&plan={plan}"
    download = site.get(f"{query}&format=csv", key=site.admin).text
    [row] = csv.DictReader(io.StringIO(download.removeprefix("\ufeff")))
    assert (row["key"], row["label"], row["used"]) == (key, "'" + label, "3")
    usage = ("usage", "--from", "2000-01-01", "--plan", plan)
    assert site.cli(*usage, "--format", "csv").stdout == download
    assert site.cli(*usage, "--csv").stdout == download
    assert site.cli(*usage, "--format", "json").stdout == site.cli(*usage, "--json").stdout
    assert listed(site, f"{query}&to=2001-01-01") == []


def test_usage_is_paged_and_streamed_whole(site: LaunchedSite) -> None:
    site.sql("INSERT INTO client_usage SELECT 1000 + seq % 3, seq, 'bucket', 'old', seq, '', '',"
             " seq FROM seq_1_to_4500")
    query, amounts, cursor = f"{USAGE}?from=1970-01-01&rule=old", [], ""
    while cursor is not None:
        page = site.get(f"{query}&limit=1000&cursor={cursor}", key=site.admin).json
        amounts += [item["used"] for item in page["items"]]
        cursor = page["next"]
    rows = site.get(f"{query}&format=csv", key=site.admin).text.splitlines()[1:]
    assert sorted(amounts) == list(range(1, 4501))
    assert [int(row.rpartition(",")[2]) for row in rows] == amounts


def test_a_key_that_is_confined_to_buckets_does_nothing_else(site: LaunchedSite) -> None:
    key = site.cli("key", "create", "--owner", "shop", "--bucket", "api").stdout.strip()
    assert [site.post("/leaky-bucket", {"bucket": name, "key": unique()}, key=key).status
            for name in ("api", "other", "requests")] == [201, 403, 403]
    assert site.get("/leaky-bucket?bucket=api", key=key).status == 200
    assert site.post("/api/v1/urls", {"url": "https://example.com/"}, key=key).status == 403
    for reply in (*(site.get(path, key=key) for path in ("/api/v1/urls", "/api/v1/me", "/metrics")),
                  site.get(f"/yourls-api.php?action=db-stats&format=json&signature={key}"),
                  site.get("/rest/v3/short-urls", headers={"X-Api-Key": key})):
        assert reply.status in (401, 403) and "confined to buckets" in reply.text, reply
    assert "cannot sign in" in site.post("/api/v1/sessions", {"key": key},
                                         headers={"Origin": site.origin}).json["detail"]
    for wrong in ({"buckets": ["none"]}, {"buckets": ["api"], "role": "admin"}):
        reply = site.post("/api/v1/keys", {"owner": "shop", **wrong}, key=site.admin)
        assert reply.json["field"] == "buckets"


def test_the_command_line(site: LaunchedSite) -> None:
    plan = unique()
    site.cli("plan", "set", plan, "--rate", "1r/h", "--burst", "4", "--quota", "8/year")
    sheet = '\ufeffKey;Label;Plan\r\nc1;"A; B";\r\n;;\r\n c2 ;;blocked\r\n'
    arguments = ("plan", "assign", "--rule", "api", "--plan", plan, "--file", "-")
    assert "line 5" in site.cli(*arguments, input=sheet + "c3;;none", check=False).stderr
    assert "plan" not in counter(site, "c1", 0)
    assert site.cli(*arguments, input=sheet).stdout == "assigned 2\n"
    assert [charge(site, key, 3).status for key in ("c1", "c2")] == [201, 429]
    for table in (site.cli("plan", "clients", "--plan", plan), site.cli("buckets", "--q", "a; b")):
        assert "3 of 8/year  A; B" in table.stdout
    site.cli("plan", "unassign", "--rule", "api", "--key", "c1")
    site.cli("plan", "delete", plan)
    assert plan not in {item["name"]
                        for item in json.loads(site.cli("plan", "list", "--json").stdout)["items"]}


def test_a_paid_api_behind_the_gate(lab: Lab) -> None:
    rule = "[limit api]\ntraffic = gate\nkey = header:X-Api-Key\nrate = 1r/h\nnodelay = true\n"
    site = lab.start(prepare_guarded(lab, rule, "nginx", "/foo/"))
    site.cli("plan", "set", "pro", "--rate", "1r/h", "--burst", "100", "--quota", "3/year")
    site.cli("plan", "assign", "--rule", "api", "--key", "sk_live_1", "--plan", "pro")
    assert statuses(site, "/foo/", 2, headers={"X-Api-Key": "sk_free"}) == [200, 429]
    assert statuses(site, "/foo/", 4, headers={"X-Api-Key": "sk_live_1"}) == [200, 200, 200, 429]
    until(lambda: used(site, "sk_live_1") == 3)
    assert "sk_live_1" not in site.cli("usage", "--csv").stdout + site.log()
