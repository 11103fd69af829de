"""Every route of the API against every role. Who may call what is stated here a second time, so
that a slip in the route table fails."""

from collections import defaultdict
from typing import Any

import pytest

from harness.cli import runnel
from harness.lab import Lab
from harness.site import Site
from managing import URLS, new_key, unique

ROLES = ANYONE = ("anonymous", "reader", "author", "admin")
KEYED, WRITERS, ADMINS = ROLES[1:], ROLES[2:], ROLES[3:]
NEW = {"url": "https://example.com/"}

# The request, its body, who may send it, and what they are answered.
CALLS: list[tuple[str, Any, tuple[str, ...], int]] = [
    (f"POST {URLS}", NEW, WRITERS, 201),
    (f"POST {URLS}/batch", [NEW], WRITERS, 200),
    (f"GET {URLS}", None, KEYED, 200),
    (f"GET {URLS}?format=csv", None, KEYED, 200),
    ("GET /api/v1/tags", None, KEYED, 200),
    (f"GET {URLS}/{{id}}", None, KEYED, 200),
    (f"PATCH {URLS}/{{id}}", {"title": "x"}, WRITERS, 200),
    (f"DELETE {URLS}/{{id}}", None, WRITERS, 204),
    (f"DELETE {URLS}/{{id}}?free=true", None, ADMINS, 204),
    (f"DELETE {URLS}/{{id}}?erase=true", None, ADMINS, 204),
    (f"GET {URLS}/{{id}}/history", None, KEYED, 200),
    (f"GET {URLS}/{{id}}/stats", None, KEYED, 200),
    (f"GET {URLS}/{{id}}/qr", None, KEYED, 200),
    (f"DELETE {URLS}/{{id}}/stats", None, WRITERS, 204),
    ("GET /api/v1/qr?url=no-short-url", None, WRITERS, 400),
    ("GET /api/v1/stats", None, KEYED, 200),
    ("GET /api/v1/misses", None, ADMINS, 200),
    ("POST /api/v1/rules/try", {"rules": []}, KEYED, 200),
    ("POST /api/v1/bans", {"tag": "spam"}, ADMINS, 200),
    ("POST /api/v1/edits", {"filter": {"tag": "spam"}, "addTags": ["x"]}, WRITERS, 200),
    ("PATCH /api/v1/tags/{name}", {"name": "x"}, WRITERS, 200),
    ("DELETE /api/v1/tags/{name}", None, WRITERS, 200),
    ("GET /api/v1/jobs/{id}", None, KEYED, 404),
    ("GET /api/v1/keys", None, ADMINS, 200),
    ("POST /api/v1/keys", {"owner": "author", "role": "admin"}, ADMINS, 201),
    ("DELETE /api/v1/keys/{id}", None, ADMINS, 204),
    ("GET /api/v1/users", None, ADMINS, 200),
    ("POST /api/v1/users", {"name": "newcomer"}, ADMINS, 201),
    ("GET /api/v1/users/{name}", None, ADMINS, 200),
    ("PATCH /api/v1/users/{name}", {"role": "reader"}, ADMINS, 200),
    ("DELETE /api/v1/users/{name}", None, ADMINS, 204),
    ("POST /api/v1/users/{name}/invitation", None, ADMINS, 201),
    ("GET /api/v1/sessions", None, KEYED, 200),
    ("GET /api/v1/sessions?name=another", None, ADMINS, 200),
    ("POST /api/v1/invitations/check", {}, ANYONE, 400),
    ("POST /api/v1/sessions", {}, ANYONE, 400),
    ("DELETE /api/v1/sessions/{id}", None, KEYED, 404),
    ("GET /api/v1/sign-in-methods", None, ANYONE, 200),
    ("GET /api/v1/audit", None, ADMINS, 200),
    ("GET /api/v1/events", None, KEYED, 200),
    ("GET /api/v1/webhooks", None, ADMINS, 200),
    ("POST /api/v1/webhooks", {}, ADMINS, 400),
    ("GET /api/v1/webhooks/{id}", None, ADMINS, 404),
    ("PATCH /api/v1/webhooks/{id}", {}, ADMINS, 404),
    ("DELETE /api/v1/webhooks/{id}", None, ADMINS, 404),
    ("POST /api/v1/webhooks/{id}/secret", None, ADMINS, 404),
    ("POST /api/v1/webhooks/{id}/test", None, ADMINS, 404),
    ("GET /api/v1/webhooks/{id}/deliveries", None, ADMINS, 404),
    ("POST /api/v1/webhooks/{id}/deliveries/{delivery}/resend", None, ADMINS, 404),
    ("GET /api/v1/me", None, KEYED, 200),
    ("POST /api/v1/import", b"url\nhttps://example.com/\n", ADMINS, 200),
    ("POST /api/v1/uploads", {"size": 1}, ADMINS, 201),
    ("GET /api/v1/uploads", None, ADMINS, 200),
    ("GET /api/v1/uploads/{id}", None, ADMINS, 404),
    ("DELETE /api/v1/uploads/{id}", None, ADMINS, 404),
    ("PUT /api/v1/uploads/{id}/pieces/{number}", b"x", ADMINS, 404),
    ("GET /api/v1/uploads/{id}/preview", None, ADMINS, 404),
    ("POST /api/v1/uploads/{id}/import", None, ADMINS, 404),
    ("GET /api/v1/imports", None, ADMINS, 200),
    ("GET /api/v1/imports/{id}/rejected", None, ADMINS, 404),
    ("GET /api/v1/export", None, KEYED, 200),
    ("GET /api/v1/export?format=jsonl", None, ADMINS, 200),
    ("GET /api/v1/buckets", None, ADMINS, 200),
    ("POST /api/v1/limits/try", {"url": "/"}, ADMINS, 200),
    ("GET /api/v1/buckets/rules", None, ADMINS, 200),
    ("DELETE /api/v1/buckets?all=true", None, ADMINS, 200),
    ("GET /api/v1/plans", None, ADMINS, 200),
    ("GET /api/v1/plans/{name}", None, ADMINS, 404),
    ("PUT /api/v1/plans/{name}", {"rate": "1r/s", "burst": 5}, ADMINS, 200),
    ("DELETE /api/v1/plans/{name}", None, ADMINS, 404),
    ("GET /api/v1/buckets/assignments", None, ADMINS, 200),
    ("PUT /api/v1/buckets/assignments", {"rule": "private", "key": "k", "plan": "blocked"},
     ADMINS, 200),
    ("DELETE /api/v1/buckets/assignments?rule=private&key=other", None, ADMINS, 404),
    ("GET /api/v1/buckets/usage", None, ADMINS, 200),
    ("POST /leaky-bucket", {"refund": 1}, WRITERS, 200),
    ("GET /api/v1/gate", None, ANYONE, 403),  # No key stands in for gate_secret.
    ("POST /api/v1/outcomes", b"", ANYONE, 403),
    ("GET /metrics", None, ADMINS, 200),
    ("GET /leaky-bucket", None, ANYONE, 200),
    ("POST /leaky-bucket", None, ANYONE, 201),
    ("POST /leaky-bucket", {"bucket": "private"}, WRITERS, 201),
    ("GET /leaky-bucket?bucket=private", None, ADMINS, 200),
    ("GET /api/v1/openapi.json", None, ANYONE, 200),
]


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch("[bucket private]\nrate = 1r/s\nburst = 9\n", anonymous_create=False)


def test_no_route_is_left_out() -> None:
    rows = [line.split() for line in runnel("routes").stdout.splitlines()]
    needed = {f"{method} {path}" for method, path, access in rows
              if access != "public" or path.startswith("/api/")}
    assert {call.partition("?")[0] for call, *_ in CALLS} == needed


@pytest.mark.parametrize("call, body, allowed, status", CALLS, ids=[row[0] for row in CALLS])
def test_who_may_call(site: Site, call: str, body: Any, allowed: tuple[str, ...],
                      status: int) -> None:
    method, path = call.split()
    content = {"body" if isinstance(body, bytes) else "json": body}
    got, expected = {}, {}
    for role in ROLES:
        subject = (new_key(site, "reader") if "/keys/" in path
                   else site.post("/api/v1/users", {"name": unique()}, key=site.admin).json
                   if "/users/" in path
                   else site.create(key=site.key("author"), alias=unique()))
        key = None if role == "anonymous" else site.key(role)
        filled = path.format_map(defaultdict(unique, subject))
        got[role] = site.request(method, filled, key=key, **content).status
        expected[role] = status if role in allowed else 403 if key else 401
    assert got == expected


def test_anonymous_creation_opens_nothing_else(stack: Site) -> None:
    assert stack.post(URLS, NEW).status == 201
    assert stack.post(f"{URLS}/batch", [NEW]).status == 401
    assert stack.post(URLS, NEW, key=stack.key("reader")).status == 403
