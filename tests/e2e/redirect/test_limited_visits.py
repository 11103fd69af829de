"""A visit to a link with maxVisits is spent only if a visitor gets the redirect."""

import re
from urllib.parse import urlencode

import pytest
from selenium.webdriver.common.keys import Keys

from harness.browser import Browser
from harness.client import Reply
from harness.fastcgi import encode
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once, until
from managing import BROWSER, URLS, Link, edit, visit

SECRET = "https://example.com/confidential"
IPHONE = ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15"
          " (KHTML, like Gecko) Mobile/15E148")
PREFETCHES = [{"Sec-Purpose": "prefetch"}, {"Sec-Purpose": "prefetch;prerender"},
              {"Sec-Purpose": "prefetch;anonymous-client-ip"}, {"Purpose": "prefetch"},
              {"X-Purpose": "preview"}, {"X-Moz": "prefetch"}]


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(database_timeout="1s", workers=1)


def stored(site: Site, link: Link) -> Link:
    return site.get(f"{URLS}/{link['id']}", key=site.admin).json


def waits_for_a_row(site: Site) -> bool:
    return bool(site.sql("SELECT 1 FROM information_schema.processlist WHERE db = DATABASE()"
                         " AND info LIKE 'UPDATE links%'"))


def filled_form(site: Site, link: Link) -> bytes:
    [hidden] = re.findall(r"type=hidden name=(\w+) value=(\w+)", visit(site, link).text)
    return urlencode([hidden, ("password", "right")]).encode()


def submit(site: Site, link: Link, form: bytes) -> Reply:
    return site.post(f"/{link['id']}", body=form, headers=BROWSER)


def test_a_visit_that_timed_out_on_a_locked_row_is_not_spent(site: Site) -> None:
    link = site.create(SECRET, maxVisits=1)
    with site.connect_sql() as holder:
        holder.begin()
        holder.query(f"SELECT * FROM links WHERE code = '{link['id']}' FOR UPDATE")
        assert visit(site, link).status == 503
    assert [visit(site, link).status for _ in range(2)] == [302, 404]


def test_a_visit_whose_client_hung_up_is_given_back(site: Site) -> None:
    link = site.create(SECRET, maxVisits=1)
    with site.connect_sql() as holder:
        holder.begin()
        holder.query(f"SELECT * FROM links WHERE code = '{link['id']}' FOR UPDATE")
        with site.fastcgi() as peer:
            peer.send(encode("GET", f"/{link['id']}"))
            until(lambda: waits_for_a_row(site))
    until(lambda: not waits_for_a_row(site) and stored(site, link)["visitsLeft"] == 1)
    until(lambda: visit(site, link).location == SECRET)
    assert visit(site, link).status == 404


@pytest.mark.parametrize("together", [False, True])
def test_a_form_that_is_sent_twice_is_one_visit(site: Site, together: bool) -> None:
    link = site.create(SECRET, maxVisits=2, password="right")
    first, second, third = (filled_form(site, link) for _ in range(3))
    replies = (at_once(2, lambda _: submit(site, link, first)) if together
               else [submit(site, link, first) for _ in range(2)])
    assert [reply.location for reply in replies] == [SECRET] * 2
    assert submit(site, link, first.replace(b"right", b"wrong")).status == 401
    assert [submit(site, link, form).status for form in (second, third)] == [303, 404]
    until(lambda: site.status()["visitBacklog"] == 0)
    assert stored(site, link)["visits"] == 2


def test_an_old_form_is_a_new_visit_and_claims_are_forgotten(site: Site) -> None:
    link = site.create(SECRET, maxVisits=2, password="right")
    form = filled_form(site, link)
    for status in 303, 303, 404:
        assert submit(site, link, form).status == status
        site.sql("UPDATE visit_claims SET claimed_at = claimed_at - 31000")
    site.sql("UPDATE visit_claims SET claimed_at = claimed_at - 600000")
    until(lambda: not site.sql("SELECT 1 FROM visit_claims"))


def test_the_right_password_of_a_client_that_hung_up_is_no_failed_attempt(lab: Lab) -> None:
    site = lab.launch(password_attempts=1, workers=1)
    link = site.create(SECRET, maxVisits=1, password="right")
    with site.connect_sql() as holder:
        holder.begin()
        holder.query(f"SELECT * FROM links WHERE code = '{link['id']}' FOR UPDATE")
        with site.fastcgi() as peer:
            peer.send(encode("POST", f"/{link['id']}", b"password=right"))
            until(lambda: waits_for_a_row(site))
    until(lambda: submit(site, link, b"password=right").location == SECRET, timeout_s=10)


def test_a_double_click_on_continue_arrives(lab: Lab) -> None:
    """The target answers its second request only after the second click has cancelled the first."""
    site = lab.launch("[limit slow]\npath = /robots.txt\nrate = 30r/m\nburst = 9")
    link = site.create(f"{site.origin}/robots.txt", maxVisits=1, password="right")
    browser = Browser(lab)
    browser.driver.get(link["shortUrl"])
    browser.type("Enter its password to go on.", "right", Keys.NULL)
    site.get("/robots.txt")
    browser.run("const [button] = visible('button');"
                " button.click(); setTimeout(() => button.click(), 700)")
    browser.see("Disallow", "body")
    assert {"method": "POST", "route": "/*", "status": 303, "count": 2} in site.status()["requests"]
    assert visit(site, link).status == 404


@pytest.mark.parametrize("headers", PREFETCHES, ids=str)
def test_a_prefetch_of_a_limited_link_is_refused_and_the_click_is_not(site, headers) -> None:
    link = site.create(SECRET, maxVisits=1)
    refused = site.get(f"/{link['id']}", headers=BROWSER | headers)
    assert (refused.status, refused.headers["Cache-Control"]) == (403, "no-store")
    assert "confidential" not in f"{refused.headers}{refused.text}"
    assert visit(site, link).location == SECRET


def test_no_prefetch_is_counted(site: Site) -> None:
    link = site.create(SECRET)
    for headers in PREFETCHES:
        assert site.get(f"/{link['id']}", headers=BROWSER | headers).location == SECRET
    visit(site, link)
    until(lambda: site.status()["visitBacklog"] == 0)
    assert (stored(site, link)["visits"], stored(site, link)["botVisits"]) == (1, 0)


def test_an_apps_preloader_uses_no_visit_up(site: Site) -> None:
    path = f"/{site.create(SECRET, maxVisits=1)['id']}"
    assert site.get(path, headers={"User-Agent": f"{IPHONE} thirdLandingPageFeInfra"}).status == 200
    assert site.get(path, headers={"User-Agent": IPHONE}).location == SECRET


def test_a_limit_that_is_set_anew_starts_at_nothing_but_a_changed_one_does_not(site: Site) -> None:
    link = site.create(SECRET, maxVisits=1)
    visit(site, link)
    assert edit(site, link, maxVisits=3)["visitsLeft"] == 2
    edit(site, link, maxVisits=None)
    assert edit(site, link, maxVisits=1)["visitsLeft"] == 1
    assert [visit(site, link).status for _ in range(2)] == [302, 404]
