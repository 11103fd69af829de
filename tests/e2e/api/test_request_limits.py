"""What a request may hold besides its bytes, and parameters that come twice."""

import hashlib
import time

import pytest

from harness.site import Site
from managing import URLS, assert_problem, unique

TARGET = "https://example.com/"


@pytest.mark.parametrize("method, path", [
    ("POST", "/leaky-bucket"), ("POST", URLS), ("PATCH", f"{URLS}/any"), ("POST", "/api/v1/bans"),
    ("POST", "/api/v1/keys")])
@pytest.mark.parametrize("item, cause", [({}, "10 JSON objects and arrays"),
                                         (0, "100 JSON values")])
def test_a_body_of_many_values_is_refused_unbuilt(stack: Site, method, path, item, cause) -> None:
    reply = stack.request(method, path, {"password": "x", "x": [item] * 10_000}, key=stack.admin)
    assert_problem(reply, 400, "body")
    assert reply.json["detail"] == f"body: has more than {cause}"


def test_a_batch_may_hold_a_thousand_full_links_but_no_junk(stack: Site) -> None:
    full = {"url": TARGET, "tags": [f"{n}" for n in range(32)], "title": "t", "disabled": True,
            "expireAt": None, "validFrom": None, "alias": None, "domain": None, "owner": unique(),
            "redirectStatus": 301, "maxVisits": 1, "forwardQuery": True, "reuse": False}
    items = stack.post(f"{URLS}/batch", {"items": [full] * 1000}, key=stack.admin).json["items"]
    assert [item["status"] for item in items] == [201] * 1000

    reply = stack.post(f"{URLS}/batch", [{}] * 200_000, key=stack.admin)
    assert reply.json["detail"] == "body: has more than 10000 JSON objects and arrays"


def test_a_form_of_many_fields_is_refused(stack: Site) -> None:
    for reply in (stack.get(f"{URLS}?{'limit=1&' * 101}", key=stack.admin),
                  stack.post("/yourls-api.php?action=version", body=b"&" * 60_000,
                             key=stack.admin)):
        assert reply.status == 400 and "more than 100 parameters" in reply.text, reply


def test_every_tag_of_a_search_must_hold(stack: Site) -> None:
    a, b = unique(), unique()
    *_, both = [stack.create(tags=tags)["id"] for tags in ([a], [b], [a, b])]
    for query in f"tag={a}&tag={b}", f"tag={b}&tag=&tag={a}&tag={b}":
        listed = stack.get(f"{URLS}?{query}", key=stack.admin).json["items"]
        assert [link["id"] for link in listed] == [both]
        assert stack.get(f"/api/v1/stats?{query}", key=stack.admin).json["links"] == 1
    tags = ["--tag", a, "--tag", b, "--json"]
    assert '"matched":1,' in stack.cli("link", "disable", *tags).stdout
    assert '"links":1,' in stack.cli("link", "stats", *tags).stdout
    assert stack.cli("link", "list", *tags).stdout.count('"id"') == 1


@pytest.mark.parametrize("path, name", [
    (f"{URLS}?q=a&q=b", "q"), (f"{URLS}?limit=1&%6cimit=2", "limit"),
    (f"{URLS}/any?domain=&domain=a.example", "domain"), ("/api/v1/buckets?key=a&key=b", "key"),
    ("/api/v1/export?format=csv&format=jsonl", "format")])
def test_another_parameter_with_two_values_is_refused_by_name(stack: Site, path, name) -> None:
    reply = stack.get(path, key=stack.admin)
    assert_problem(reply, 400, name)
    assert "twice" in reply.json["detail"]


def test_the_same_value_twice_is_no_fault(stack: Site) -> None:
    assert stack.get(f"{URLS}?q=a+b&q=a%20b", key=stack.admin).status == 200


def test_a_timestamp_may_not_be_padded(stack: Site) -> None:
    token = unique()
    stack.cli("key", "create", "--owner", unique(), "--yourls-token", token)
    for zeros, status in (0, 200), (5000, 403):
        stamp = "0" * zeros + str(int(time.time()))
        signature = hashlib.md5(f"{stamp}{token}".encode()).hexdigest()
        assert stack.post("/yourls-api.php?action=version",
                          body=f"timestamp={stamp}&signature={signature}".encode()).status == status
