"""POST /api/v1/urls: what is accepted, what comes back, and how mistakes are explained."""

import json
import re
from typing import Any

import pytest

from harness.client import Reply
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once

URLS = "/api/v1/urls"
TARGET = "https://example.com/"
BODY = json.dumps({"url": TARGET}).encode()
KIB = 1024


def assert_refusal(reply: Reply, status: int, *words: str) -> None:
    assert reply.status == status, reply
    assert reply.headers.get_content_type() == "application/problem+json"
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.json["status"] == status and reply.json["code"]
    for word in words:
        assert word in reply.json["detail"]


def test_the_readmes_two_requests_work(any_stack: Site) -> None:
    created = any_stack.post(URLS, {"url": TARGET, "expireAt": "2040-07-11T09:20:41Z"})

    assert created.status == 201
    assert created.headers.get_content_type() == "application/json"
    assert created.headers["Cache-Control"] == "no-store"
    link = created.json
    assert link["shortUrl"] == f"{any_stack.url}/{link['id']}"
    assert (link["url"], link["expireAt"]) == (TARGET, "2040-07-11T09:20:41Z")

    followed = any_stack.get(f"/{link['id']}")
    assert (followed.status, followed.location) == (302, TARGET)


def test_ids_are_eleven_characters_even_when_they_need_padding(stack: Site) -> None:
    ids = [link["id"] for _ in range(20) for link in at_once(20, lambda _: stack.create())]

    assert len(set(ids)) == 400
    assert all(re.fullmatch("[0-9A-L][0-9A-Za-z]{10}", code) for code in ids)
    assert any(code.startswith("0") for code in ids)  # All 400 miss it once in 10**8 runs.


def test_short_ids_from_another_alphabet_are_retried_until_unique(lab: Lab) -> None:
    site = lab.launch(id_length=3, id_alphabet="abcd")

    ids = at_once(24, lambda n: site.create(f"{TARGET}{n}")["id"])

    assert all(re.fullmatch("[a-d]{3}", code) for code in ids)
    assert [site.get(f"/{code}").location for code in ids] == [f"{TARGET}{n}" for n in range(24)]


def test_a_link_without_expiry_never_expires(stack: Site) -> None:
    link = stack.create()

    assert link["expireAt"] is None
    assert stack.sql("SELECT expire_at FROM links WHERE code = %s", link["id"]) == [(None,)]


def test_an_offset_in_the_expiry_is_honoured(any_stack: Site) -> None:
    link = any_stack.create(expireAt="2040-06-01T12:00:00+03:00")

    assert link["expireAt"] == "2040-06-01T09:00:00Z"


@pytest.mark.parametrize("time", ["2040-06-01", "2040-06-01T12:00:00", "tomorrow", "", 2222222222])
def test_an_expiry_in_another_form_is_shown_the_form_wanted(stack: Site, time: Any) -> None:
    reply = stack.post(URLS, {"url": TARGET, "expireAt": time})

    assert_refusal(reply, 400, "expireAt")
    assert re.search(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", reply.json["detail"])


@pytest.mark.parametrize("fields, words", [
    ({}, ["url", "required"]),
    ({"url": None}, ["url", "required"]),
    ({"url": 7}, ["url", "string"]),
    ({"url": ""}, ["url", "empty"]),
    ({"url": TARGET, "expireAt": "2001-01-01T00:00:00Z"}, ["expireAt", "future"]),
    ({"url": TARGET, "expireAt": "2040-02-30T00:00:00Z"}, ["expireAt"]),
    ({"url": TARGET, "expiresAt": "2040-01-01T00:00:00Z"}, ["expiresAt"]),
    ({"url": TARGET, "alias": "api"}, ["alias", "reserved"]),
])
def test_a_wrong_field_is_named_and_nothing_is_stored(stack: Site, fields: dict[str, Any],
                                                      words: list[str]) -> None:
    before = stack.sql("SELECT COUNT(*) FROM links")

    assert_refusal(stack.post(URLS, fields, key=stack.admin), 400, *words)
    assert stack.sql("SELECT COUNT(*) FROM links") == before


@pytest.mark.parametrize("body", [
    b"", b"null", b"[]", b'"text"', BODY[:-1], BODY + b" x", BODY + b"\0x",
    b"url=https://example.com/", b'{"url": ' + b"[" * 9 + b"]" * 9 + b"}", b"[" * 60000,
], ids=lambda body: repr(body[:40]))
def test_a_body_that_is_not_one_json_object_is_refused(stack: Site, body: bytes) -> None:
    assert_refusal(stack.post(URLS, body=body), 400)


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_json_is_accepted_under_curls_default_type(any_stack: Site,
                                                   headers: dict[str, str]) -> None:
    assert any_stack.post(URLS, body=BODY, headers=headers).status == 201


def test_a_body_in_chunks_needs_no_length(any_stack: Site) -> None:
    reply = any_stack.post(URLS, body=iter([BODY[:9], BODY[9:]]))

    assert (reply.status, reply.json["url"]) == (201, TARGET)


def test_a_body_may_have_exactly_64_kib(any_stack: Site) -> None:
    assert any_stack.post(URLS, body=BODY.ljust(64 * KIB)).status == 201
    assert_refusal(any_stack.post(URLS, body=BODY.ljust(64 * KIB + 1)), 413, "64")


def test_runnel_itself_refuses_bodies_up_to_9_mib(any_stack: Site) -> None:
    assert_refusal(any_stack.post(URLS, body=BODY.ljust(9 * KIB * KIB)), 413)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_still_larger_body_is_413_too(any_stack: Site, chunked: bool) -> None:
    body = BODY.ljust(10 * KIB * KIB)

    assert any_stack.post(URLS, body=iter([body]) if chunked else body).status == 413


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
def test_a_wrong_method_gets_the_allowed_ones(any_stack: Site, method: str) -> None:
    reply = any_stack.request(method, URLS, {"url": TARGET})

    assert_refusal(reply, 405)
    allowed = reply.headers["Allow"].split(", ")
    assert "POST" in allowed and method not in allowed


def test_a_key_reaches_runnel(any_stack: Site) -> None:
    assert any_stack.create(key=any_stack.admin)["owner"] == "admin"
    assert_refusal(any_stack.post(URLS, {"url": TARGET}, key="wrong"), 401)


def test_without_anonymous_creation_a_key_is_needed(lab: Lab) -> None:
    site = lab.launch(anonymous_create=False)

    refused = site.post(URLS, {"url": TARGET})

    assert_refusal(refused, 401)
    assert refused.headers["WWW-Authenticate"].startswith("Bearer")
    assert site.get(f"/{site.create(key=site.key('author'))['id']}").status == 302


def test_of_two_requests_for_one_alias_one_wins(any_stack: Site) -> None:
    key = any_stack.admin

    replies = at_once(2, lambda n: any_stack.post(
        URLS, {"url": f"{TARGET}{n}", "alias": "contested-sale"}, key=key))

    winner, loser = sorted(replies, key=lambda reply: reply.status)
    assert winner.status == 201
    assert_refusal(loser, 409, "alias")
    assert any_stack.get("/contested-sale").location == winner.json["url"]
