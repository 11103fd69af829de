"""What a link's fields and the settings of domains do to a visitor."""

import html
import time
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any
from urllib.parse import urlencode

import pytest

from harness.client import Reply
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once, until
from managing import BROWSER, URLS, Link, assert_problem, edit, found, unique, visit

SECRET = "https://example.com/confidential"
OTHER = "go.example.org"


def enter(site: Site, link: Link, password: str, suffix: str = "", **options: Any) -> Reply:
    form = {**BROWSER, "Content-Type": "application/x-www-form-urlencoded"}
    return site.post(f"/{link['id']}{suffix}", body=urlencode({"password": password}).encode(),
                     headers=form, **options)


def gives_away(reply: Reply) -> bool:
    return "confidential" in f"{reply.headers}{reply.text}"


def test_a_password_guards_the_target(any_stack: Site) -> None:
    password = "sésame & 100% +"
    link = any_stack.create(SECRET, password=password, redirectStatus=308)
    form = visit(any_stack, link)
    assert "type=password" in form.text
    for reply in (form, visit(any_stack, link, "+"), any_stack.head(f"/{link['id']}"),
                  visit(any_stack, link, "?" + urlencode({"password": password})),
                  enter(any_stack, link, "wrong"), enter(any_stack, link, "")):
        assert not gives_away(reply), reply

    # After a 307 or 308, the browser would post the password to the target.
    admitted = enter(any_stack, link, password)
    assert (admitted.status, admitted.location) == (303, SECRET)
    assert admitted.headers["Cache-Control"] == "no-store"
    assert not gives_away(visit(any_stack, link))


def test_a_password_is_stored_as_argon2id_and_can_be_changed(stack: Site) -> None:
    link = stack.create(SECRET, key=stack.admin)
    assert visit(stack, link).location == SECRET
    edit(stack, link, password="first")
    assert not gives_away(visit(stack, link))
    edit(stack, link, password="second")
    assert not gives_away(enter(stack, link, "first"))
    assert enter(stack, link, "second").location == SECRET

    [(stored,)] = stack.sql("SELECT password_hash FROM links WHERE code = %s", link["id"])
    assert stored.startswith(b"$argon2id$")
    assert "argon2" not in stack.get(f"{URLS}/{link['id']}/history", key=stack.admin).text
    edit(stack, link, disabled=True)
    assert enter(stack, link, "second").status == 404


def test_guessing_a_password_is_limited(lab: Lab) -> None:
    site = lab.launch(password_attempts=2)
    link = site.create(SECRET, password="right")
    replies = at_once(6, lambda i: enter(site, link, f"guess {i}"))
    assert [reply.status for reply in replies].count(429) == 4

    refused = enter(site, link, "right")
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
    assert enter(site, link, "right", source="127.0.0.2").location == SECRET


def test_only_a_real_visit_uses_up_a_link(any_stack: Site) -> None:
    link = any_stack.create(SECRET, maxVisits=1, redirectStatus=301)
    path = f"/{link['id']}"
    bots = ("Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)", "WhatsApp/2.23.20.0",
            "facebookexternalhit/1.1", "TelegramBot (like TwitterBot)")
    for reply in (any_stack.head(path, headers=BROWSER), visit(any_stack, link, "+"),
                  *(any_stack.get(path, headers={"User-Agent": bot}) for bot in bots)):
        assert reply.status == 200 and not gives_away(reply), reply

    only = any_stack.get(path, headers={"User-Agent": "curl/7.88.1"})
    assert (only.location, only.headers["Cache-Control"]) == (SECRET, "no-store")
    assert visit(any_stack, link).status == any_stack.head(path).status == 404
    shown = any_stack.get(URLS + path, key=any_stack.admin).json
    assert (shown["state"], shown["visitsLeft"]) == ("exhausted", 0)

    assert edit(any_stack, link, maxVisits=2)["visitsLeft"] == 1
    assert [visit(any_stack, link).status for _ in range(2)] == [301, 404]


def test_a_wrong_password_uses_up_no_visit(stack: Site) -> None:
    link = stack.create(SECRET, maxVisits=1, password="right")
    visit(stack, link)
    assert [gives_away(enter(stack, link, password))
            for password in ("wrong", "right", "right")] == [False, True, False]


def test_a_link_starts_at_valid_from(stack: Site) -> None:
    start = time.time() + 0.5
    link = stack.create(validFrom=datetime.fromtimestamp(start, timezone.utc).isoformat())
    until(lambda: visit(stack, link).status == 302, "the link to start")
    assert time.time() >= start - 0.001


@pytest.mark.parametrize("target, query, expected", [
    ("/p", "", "/p"),
    ("/p", "?a=1&b=%2f+x", "/p?a=1&b=%2f+x"),
    ("/p?x=%7e&y[]=1+2", "?x=2", "/p?x=%7e&y[]=1+2&x=2"),
    ("/p#top?not-a-query", "?a=1", "/p?a=1#top?not-a-query"),
])
def test_the_visitors_query_is_forwarded(any_stack: Site, target: str, query: str,
                                         expected: str) -> None:
    origin = "https://example.com"
    link = any_stack.create(origin + target, forwardQuery=True)
    assert visit(any_stack, link, query).location == origin + expected
    edit(any_stack, link, forwardQuery=False)
    assert visit(any_stack, link, query).location == origin + target


def test_a_forwarded_query_cannot_add_a_header(stack: Site) -> None:
    link, query = stack.create(forwardQuery=True), "?a=%0d%0aSet-Cookie:x"
    reply = visit(stack, link, query)
    assert (reply.location, reply.headers["Set-Cookie"]) == (link["url"] + query, None)


def test_a_long_query_on_a_long_target_is_no_server_error(any_stack: Site) -> None:
    link = any_stack.create("https://example.com/" + "x" * 7900, forwardQuery=True)
    assert visit(any_stack, link, "?" + "y" * 4000).status in (302, 400, 413, 414)


def test_the_preview_shows_the_destination_as_text(any_stack: Site) -> None:
    link = any_stack.create("https://example.com/?a='1'&copy=<script>", title="<script>x</script>")
    preview = visit(any_stack, link, "+")
    assert (preview.status, preview.location) == (200, None)
    assert link["url"] in html.unescape(preview.text) and "<script>" not in preview.text

    edit(any_stack, link, disabled=True)
    assert visit(any_stack, link, "+").status == any_stack.get(f"/{unique()}+").status == 404


def test_robots_and_favicon_are_not_misses(lab: Lab) -> None:
    site = lab.launch("""
        [limit misses]
        on = not_found
        rate = 1r/d
        burst = 1
        nodelay = true
        """)
    for _ in range(3):
        assert site.get("/robots.txt").text.startswith("User-agent:")
        assert site.get("/favicon.ico").status in (200, 204)
    assert [site.get(f"/{unique()}").status for _ in range(2)] == [404, 429]


@pytest.fixture(scope="module", params=["nginx", "apache", "lighttpd"])
def domains(request: pytest.FixtureRequest, session_lab: Lab) -> Iterator[Site]:
    with Lab(session_lab) as lab:
        yield lab.launch(f"""
            [domain {OTHER}]
            root_url = https://example.org/home
            not_found_url = https://example.org/lost
            expired_url = https://example.org/over
            """, server=request.param, domains=OTHER, root_url="https://example.com/home")


def test_each_domain_has_its_own_aliases(domains: Site) -> None:
    alias, key = unique(), domains.admin
    domains.create("https://example.com/default", alias=alias)
    other = domains.create("https://example.com/other", alias=alias, domain=OTHER.upper())
    assert other["shortUrl"] == f"http://{OTHER}:{domains.port}/{alias}"

    for host, expected in [("127.0.0.1", "default"), ("unknown.example", "default"),
                           (OTHER, "other"), (f"{OTHER.upper()}:8080", "other")]:
        reply = domains.get(f"/{alias}", headers={"Host": host})
        assert reply.location == f"https://example.com/{expected}"
    assert found(domains, q=alias) == [alias, alias]
    assert found(domains, q=alias, domain=OTHER) == [alias]
    assert domains.get(f"{URLS}/{alias}?domain={OTHER}", key=key).json["url"] == other["url"]
    assert_problem(domains.get(f"{URLS}/{alias}?domain=unknown.example", key=key), 400, "domain")
    assert_problem(domains.post(URLS, {"url": other["shortUrl"]}), 400, "url")

    domains.delete(f"{URLS}/{alias}?domain={OTHER}", key=key)
    assert visit(domains, other).location == "https://example.com/default"


def test_an_unknown_host_is_never_echoed(domains: Site) -> None:
    headers = {**BROWSER, "Host": "unknown.example"}
    made = domains.post(URLS, {"url": "https://example.com/"}, headers=headers)
    locked = domains.create(password="x")
    paths = (f"/{made.json['id']}+", f"/{locked['id']}", f"/{unique()}", "/api/v1/openapi.json")
    for reply in (made, *(domains.get(path, headers=headers) for path in paths)):
        assert "unknown.example" not in f"{reply.headers}{reply.text}"


def test_each_domain_sends_lost_visitors_somewhere(domains: Site) -> None:
    def lead(path: str) -> str | None:
        return domains.get(path, headers={"Host": OTHER}).location

    used, expiring = domains.create(domain=OTHER, maxVisits=1), domains.create(domain=OTHER)
    assert [lead(f"/{used['id']}") for _ in range(2)] == [used["url"], "https://example.org/over"]
    assert lead("/") == "https://example.org/home"
    assert lead(f"/{unique()}") == "https://example.org/lost"
    assert lead("/api/v1/unknown") is None
    assert domains.get("/").location == "https://example.com/home"
    assert domains.get(f"/{unique()}").status == 404

    soon = datetime.fromtimestamp(time.time() + 1, timezone.utc).isoformat()
    edit(domains, expiring, expireAt=soon)
    until(lambda: lead(f"/{expiring['id']}") == "https://example.org/over", "the link to expire")


def test_blocking_a_host_stops_its_existing_links(lab: Lab) -> None:
    site = lab.launch()
    blocked = [site.create(f"https://{host}/confidential")
               for host in ("bad.example", "www.BAD.example.")]
    locked = site.create("https://bad.example/confidential", password="x")
    spared = site.create("https://notbad.example/")
    assert {visit(site, link).status for link in blocked} == {302}

    site.configure(blocked_hosts="bad.example")
    site.restart()
    assert {visit(site, link, end).status for link in blocked for end in ("", "+")} == {404}
    assert not gives_away(enter(site, locked, "x"))
    assert visit(site, spared).status == 302
    members = {"url": "https://a.b.bad.example/"}
    assert_problem(site.post(URLS, members), 400, "url")
    assert_problem(site.patch(f"{URLS}/{spared['id']}", members, key=site.admin), 400, "url")
