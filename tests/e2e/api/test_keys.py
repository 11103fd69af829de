"""API keys: issuing, presenting and revoking them, and where they may be used from."""

import json

import pytest

from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import FUTURE, URLS, assert_problem, edit, found, new_key, unique

KEYS = "/api/v1/keys"


def test_a_key_works_until_it_is_revoked(any_stack: Site) -> None:
    key = new_key(any_stack, "author")
    me = any_stack.get("/api/v1/me", key=key["key"]).json
    assert me == {"role": "author", "owner": key["owner"], "baseUrl": any_stack.url,
                  "domains": ["127.0.0.1"], "countsVisits": True, "knowsCountries": False,
                  "teams": [], "isPerson": False, "isConfined": False, "managesAccounts": False,
                  "session": None, "checksLinks": False}

    assert any_stack.delete(f"{KEYS}/{key['id']}", key=any_stack.admin).status == 204
    for _ in range(8):
        refusal = any_stack.get("/api/v1/me", key=key["key"])
        assert_problem(refusal, 401)
        assert refusal.headers["WWW-Authenticate"].startswith("Bearer")


def test_a_secret_is_shown_once_and_never_stored(stack: Site) -> None:
    key = new_key(stack, "reader")
    secret = key.pop("key")

    listing = stack.get(KEYS, key=stack.admin)
    assert key in listing.json["items"]
    assert secret not in listing.text + stack.cli("key", "list").stdout + stack.log()
    assert secret[-16:] not in repr(stack.sql("SELECT * FROM api_keys"))


def test_checking_a_key_costs_no_query(lab: Lab) -> None:
    site = lab.launch()
    key = site.admin
    site.settle()
    with site.counting() as growth:
        assert {site.get("/api/v1/me", key=key).status for _ in range(50)} == {200}
    assert 1 <= growth["key_queries_total"] <= 5


def test_rotating_a_key_orphans_nothing(stack: Site) -> None:
    old = new_key(stack, "author")
    link = stack.create(key=old["key"])
    new = new_key(stack, "author", old["owner"])
    stack.cli("key", "revoke", old["id"])

    assert_problem(stack.get(URLS, key=old["key"]), 401)
    assert found(stack, new["key"]) == [link["id"]]
    assert edit(stack, link, new["key"], title="Mine")["title"] == "Mine"


@pytest.mark.parametrize("header", ["Bearer", "Bearer nonsense", "Bearer " + "x" * 3000,
                                    "Basic YTpi"])
def test_a_wrong_key_is_refused(stack: Site, header: str) -> None:
    assert_problem(stack.get(URLS, headers={"Authorization": header}), 401)


def test_a_wrong_key_is_not_taken_for_an_anonymous_caller(stack: Site) -> None:
    assert_problem(stack.post(URLS, {"url": "https://example.com/"}, key="nonsense"), 401)


def test_the_scheme_may_have_any_case(stack: Site) -> None:
    assert stack.get(URLS, headers={"Authorization": f"bearer  {stack.admin}"}).status == 200


@pytest.mark.parametrize("members, field", [
    ({"role": "admin"}, "owner"),
    ({"owner": "", "role": "admin"}, "owner"),
    ({"owner": "x" * 65, "role": "admin"}, "owner"),
    ({"owner": "a\nb", "role": "admin"}, "owner"),
    ({"owner": "a", "role": "root"}, "role"),
    ({"owner": "a", "role": "anonymous"}, "role"),
    ({"owner": "a", "role": "reader", "label": "x" * 256}, "label"),
    ({"owner": "a", "role": "reader", "name": "x"}, "name"),
])
def test_a_bad_request_for_a_key_names_the_field(stack: Site, members: object, field: str) -> None:
    assert_problem(stack.post(KEYS, members, key=stack.admin), 400, field)


def test_revoking_an_unknown_key_fails(stack: Site) -> None:
    assert_problem(stack.delete(f"{KEYS}/unknown", key=stack.admin), 404)
    assert stack.cli("key", "revoke", "unknown", check=False).returncode == 1


def test_the_commands_issue_and_list_keys(stack: Site) -> None:
    owner = unique()
    key = json.loads(stack.cli("key", "create", "--owner", owner, "--role", "reader",
                               "--label", "wall display", "--json").stdout)
    assert stack.get("/api/v1/me", key=key["key"]).json["owner"] == owner

    heading, *rows = stack.cli("key", "list").stdout.splitlines()
    [row] = [row for row in rows if owner in row]
    assert row.split()[:3] == [key["id"], owner, "reader"]
    assert row[heading.index("LABEL"):] == "wall display"
    listed = json.loads(stack.cli("key", "list", "--json").stdout)
    assert listed == stack.get(KEYS, key=stack.admin).json


@pytest.mark.parametrize("field, value", [
    ("alias", "mine"), ("title", "x"), ("tags", ["x"]), ("validFrom", FUTURE), ("disabled", True),
    ("redirectStatus", 301), ("maxVisits", 1), ("password", "x"), ("forwardQuery", True),
    ("domain", "127.0.0.1"), ("owner", "admin"), ("reuse", True),
])
def test_anonymous_callers_send_only_url_and_expiry(stack: Site, field: str, value: object) -> None:
    reply = stack.post(URLS, {"url": "https://example.com/", "expireAt": FUTURE, field: value})
    assert_problem(reply, 401, field)


def test_management_can_be_confined_to_networks(lab: Lab) -> None:
    site = lab.launch(management_networks="127.0.0.1, 127.0.1.0/24")
    link, members = site.create(), {"url": "https://example.com/"}

    assert site.get(URLS, key=site.admin, source="127.0.1.9").status == 200
    outside = {"source": "127.0.2.9", "headers": {"X-Forwarded-For": "127.0.0.1"}}
    assert_problem(site.get(URLS, key=site.admin, **outside), 403)
    assert_problem(site.get(URLS, key="nonsense", **outside), 403)
    assert_problem(site.post(URLS, members, key=site.admin, **outside), 403)
    assert site.post(URLS, members, **outside).status == 201
    assert site.get(f"/{link['id']}", **outside).status == 302


def test_only_listed_origins_may_call_the_api(lab: Lab) -> None:
    friend, allow = "https://app.example.com", "Access-Control-Allow-"
    site = lab.launch(cors_origins=friend)
    asking = {"Access-Control-Request-Method": "PATCH",
              "Access-Control-Request-Headers": "authorization, content-type"}

    preflight = site.request("OPTIONS", f"{URLS}/abc", headers={"Origin": friend, **asking})
    assert (preflight.status, preflight.headers[allow + "Origin"]) == (204, friend)
    assert "PATCH" in preflight.headers[allow + "Methods"]
    for header in ("authorization", "content-type", "idempotency-key"):
        assert header in preflight.headers[allow + "Headers"].lower()
    for key in (site.admin, "nonsense"):
        reply = site.get(URLS, key=key, headers={"Origin": friend})
        assert reply.headers[allow + "Origin"] == friend
    for stranger in ("https://example.com", friend + ".example.net", "null"):
        for method in ("OPTIONS", "GET"):
            reply = site.request(method, URLS, headers={"Origin": stranger, **asking})
            assert reply.headers[allow + "Origin"] is None


def test_key_routes_refuse_parameters_that_they_would_ignore(stack: Site) -> None:
    key = new_key(stack, "reader")
    for reply in (stack.get("/api/v1/keys?role=admin", key=stack.admin),
                  stack.get("/api/v1/me?role=admin", key=stack.admin),
                  stack.post("/api/v1/keys?role=reader", {"owner": "alice"}, key=stack.admin),
                  stack.delete(f"/api/v1/keys/{key['id']}?role=admin", key=stack.admin)):
        assert_problem(reply, 400, "role")


def test_a_cached_key_is_believed_for_as_long_as_mariadb_is_away(lab: Lab) -> None:
    mariadb = lab.mariadb()
    site = lab.launch(mariadb=mariadb)
    unused, used = site.key("admin", "unused"), site.key("admin", "used")
    site.settle()
    assert site.get("/metrics", key=used).status == 200

    mariadb.kill()
    until(lambda: "only cached links" in site.get("/readyz").text, "the outage to show")

    assert [site.get("/metrics", key=key).status for key in (used, unused)] == [200, 503]
