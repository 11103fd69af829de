"""Signing in, people, one's own account and keys, and the audit log, in a browser."""

from urllib.parse import quote

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import MARKUP, PASSWORD, add_person, sign_in, sign_in_as, stored, type_password
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site
from harness.wait import until

BASE = "http://127.0.0.1:{port}/go"


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch(base_url=BASE, domains="two.example.com", anonymous_create=True)
    add_person(site, "root", role="admin")
    add_person(site, "bob", teams=["sales"])
    return site


def arrive(page: Browser, url: str) -> None:
    until(lambda: page.driver.current_url == url, f"the address {url}")


def choose_password(page: Browser, password: str, again: str = "") -> None:
    page.type("New password", password)
    page.type("New password again", again or password, Keys.ENTER)


def test_an_ended_session_returns_to_its_screen(page: Browser, site: Site) -> None:
    page.driver.get(f"{site.url}/admin/#/visits")
    with page.refused(401):
        type_password(page, "bob", "not the password")
        page.see("The name or the password is wrong.")
    type_password(page, "bob")
    page.see("To the links of bob")
    assert page.texts(".bar nav a") == ["Links", "Visits", "Keys"]
    page.idle()

    for session in site.get("/api/v1/sessions?name=bob", key=site.admin).json["items"]:
        site.delete(f"/api/v1/sessions/{session['id']}", key=site.admin)
    with page.refused(401):
        page.click("Keys")
        page.see("Your session has ended")
    type_password(page, "bob")
    page.see("Keys", "h1")


def test_tabs_follow_each_other(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "bob")
    with page.second_tab():
        page.driver.get(f"{site.url}/admin/")
        page.click("Sign out")
        type_password(page, "root")
        page.see("root", ".user")
    page.see("root", ".user")
    with page.second_tab():
        page.driver.get(f"{site.url}/admin/")
        page.click("Sign out")
        page.see("Sign in to Runnel")
    page.see("You signed out in another tab")


def test_a_tab_that_was_not_told_does_not_act_as_someone_else(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "bob")
    page.run("return fetch('../api/v1/sessions', { method: 'POST', body: JSON.stringify({ key: "
             "arguments[0] }), headers: { 'Content-Type': 'application/json' } }).then(() => 0)",
             site.admin)
    with page.refused(401):
        page.type("Shorten a long URL", "https://example.com/as-whom", Keys.ENTER)
        page.see("You are now signed in as admin", ".toast")
    assert site.get("/api/v1/urls?q=as-whom", key=site.admin).json["items"] == []


def test_the_simple_form_sends_no_cookie(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "bob")
    page.driver.get(f"{site.url}/")
    page.type("Shorten a long URL", "https://example.com/nobody", Keys.ENTER)
    page.see("Copy", ".result")
    assert stored(site, page.texts(".result .short bdi")[0])["owner"] is None


def test_a_signed_in_link_leads_through_signing_in(page: Browser, site: Site) -> None:
    target = f"http://localhost:{site.port}/go/"
    site.create(target, alias="wiki", access="signed-in", forwardQuery=True)
    page.driver.get(f"{site.url}/wiki?a=b%26c#part")
    page.see("only for people who are signed in")
    type_password(page, "bob")
    arrive(page, f"{target}?a=b%26c#part")


def test_a_link_that_sends_the_visitor_back_is_no_loop(page: Browser, site: Site) -> None:
    site.create(f"{site.url}/admin/?next=loop", alias="loop")
    sign_in_as(page, site, "bob")
    page.driver.get(f"{site.url}/loop")
    page.see("does not see that you are signed in")


def test_next_never_leaves_the_base(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "bob")
    for path in ("../outside", "%2e%2e/outside", "..\\outside"):
        page.driver.get(f"{site.url}/admin/?next={quote(path, safe='')}")
        page.see("bob", ".user")
    for path in ("//localhost/../admin/", "http://localhost/../../../admin/"):
        page.run("sessionStorage.clear()")
        page.driver.get(f"{site.url}/admin/?next={quote(path, safe='')}")
        arrive(page, f"{site.url}/admin/#/links")


def test_single_sign_on_is_told_where_to_return(page: Browser, lab: Lab) -> None:
    site = lab.launch(base_url=BASE, oidc_issuer=f"http://127.0.0.1:{lab.port()}",
                      oidc_client_id="runnel", oidc_client_secret="secret")
    for start, wanted in {"#/keys": "admin/#/keys", "?next=wiki": "wiki"}.items():
        page.driver.get(f"{site.url}/admin/{start}")
        page.click("Sign in with single sign-on")
        arrive(page, f"{site.url}/admin/sso?next={quote(wanted, safe='')}")
    page.driver.get(f"{site.url}/admin/")
    page.complaints()  # No provider is there to answer.


def test_someone_whom_a_proxy_signed_in_cannot_sign_out(page: Browser, lab: Lab) -> None:
    # A header that the browser sends of itself stands in for the proxy's.
    site = lab.launch(user_header="Sec-Fetch-Site", user_header_proxies="127.0.0.1")
    add_person(site, "same-origin")
    page.driver.get(f"{site.url}/admin/")
    page.see("same-origin", ".user")
    assert page.texts(".bar button") == []


def test_a_person_is_invited_and_chooses_a_password(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "root", "people")
    page.click("Add a person")
    with page.refused(409):
        page.type("Name", "bob", Keys.ENTER)
        assert page.error_beside("Name") == "Someone has this name."
    page.type("Teams", "sales, press")
    page.type("Name", "Zoë/%", Keys.ENTER)
    page.see("Send this invitation to Zoë/%", "h2")
    [invitation] = page.texts(".secret")
    page.press(Keys.ESCAPE)
    page.type("Search", "press")
    page.count(".row", 1)
    page.see("Invited", ".row")

    page.driver.get(invitation)
    assert page.field("Name").get_attribute("value") == "Zoë/%"
    choose_password(page, "long enough", "but different")
    assert "differ" in page.error_beside("New password again")
    assert "invitation" not in page.driver.current_url
    choose_password(page, "long enough")
    page.see("Zoë/%", ".user")
    page.driver.get(f"{site.url}/admin/#/account")
    page.see("sales, press", ".details")
    assert page.texts(".reminder") == []

    with page.refused(401):
        page.driver.get(invitation)
        page.see("has been used or has expired")


def test_a_newcomer_is_welcomed_and_sets_a_password(page: Browser, site: Site) -> None:
    welcome = add_person(site, "new", password=None)["invitation"].replace("invitation", "welcome")
    page.driver.get(welcome)
    page.see("You have no password yet", ".reminder")
    page.click("Later")
    page.count(".reminder", 0)
    page.driver.refresh()
    page.see("You have no password yet", ".reminder")
    arrive(page, f"{site.url}/admin/#/links")
    page.click("newauthor")
    page.click("Set a password")
    choose_password(page, PASSWORD)
    page.see("Change the password")
    assert page.texts(".reminder") == []

    page.click("Sign out")
    page.see("Sign in to Runnel")
    with page.refused(401):
        page.driver.get(welcome)
        page.see("has been used or has expired")
    type_password(page, "new")
    page.see("new", ".user")


def test_a_person_ends_a_session_and_changes_the_password(page: Browser, site: Site) -> None:
    add_person(site, "cy")
    site.post("/api/v1/sessions", {"name": "cy", "password": PASSWORD})
    sign_in_as(page, site, "cy", "account")
    page.count(".sessions .row", 2)
    page.click("End")
    page.count(".sessions .row", 1)

    page.click("Change the password")
    with page.refused(401):
        page.type("Current password", "a guess")
        choose_password(page, "a better one")
        assert page.error_beside("Current password") == "This is not your password."
    page.type("Current password", PASSWORD, Keys.ENTER)
    page.see("Your password is saved", ".toast")
    assert site.post("/api/v1/sessions", {"name": "cy", "password": "a better one"}).status == 201


def test_a_leaver_is_edited_disabled_and_deleted(page: Browser, site: Site) -> None:
    add_person(site, MARKUP)
    site.create(alias="left", owner=MARKUP)
    page.emulate(360, 700)
    sign_in_as(page, site, "root", "people")
    page.click(MARKUP)
    page.click("Edit")
    page.choose("Role", "reader")
    site.patch(f"/api/v1/users/{quote(MARKUP)}", {"teams": ["meanwhile"]}, key=site.admin)
    page.type("Email", "leaver@example.com", Keys.ENTER)
    page.see("leaver@example.com", ".details")
    page.see("meanwhile", ".details")
    page.click("Disable")
    page.click("Disable")
    page.click("Enable")
    page.click("New invitation")
    page.see("#/invitation/", ".secret")
    page.click("Close")
    page.idle()
    page.click("Delete")
    page.click("Delete")
    page.see("was deleted", ".notice")
    page.click("Their links")
    page.see("left", ".row")

    page.click("Admin")
    page.click("Audit log")
    page.choose("Show", "accounts")
    until(lambda: page.texts(".row p:first-child")[:5] == [f"root {verb} {MARKUP}" for verb in (
        "deleted", "made an invitation for", "enabled", "disabled", "changed")], "the sentences")
    page.see("Role: reader · Email: leaver@example.com")
    assert page.texts("main img") == []
    assert page.run("return document.documentElement.scrollWidth") == 360


def test_the_last_admin_stays(page: Browser, site: Site) -> None:
    sign_in(page, site, "person?name=root")
    with page.refused(409):
        page.click("Disable")
        page.click("Disable")
        page.see("the only admin who can sign in", ".error")


def test_a_person_makes_a_key_with_limits(page: Browser, site: Site) -> None:
    sign_in_as(page, site, "bob", "keys")
    page.click("New key")
    assert [option.text[:6] for option in page.run("return [...arguments[0].options]",
                                                   page.field("Role"))] == ["Author"]
    page.choose("Expires", "2040-06-01T12:00")
    page.click("two.example.com")
    page.type("Label", "deploys", Keys.ENTER)
    page.see("Copy the new key now", "h2")
    page.press(Keys.ESCAPE)
    page.see("Expires Jun 1, 2040 · Only for two.example.com", ".row")


@pytest.mark.parametrize("limit, tabs", [
    ({"domains": ["two.example.com"]}, []),
    ({"expireAt": "2040-01-01T00:00:00Z"}, ["Admin", "Audit log", "Buckets", "Import/export"])])
def test_an_admin_key_with_limits_sees_less(page: Browser, site: Site, limit: dict[str, object],
                                            tabs: list[str]) -> None:
    key = site.post("/api/v1/keys", {"owner": "ci", "role": "admin", **limit}, key=site.admin)
    sign_in(page, site, "transfer", key.json["key"])
    assert page.texts(".bar nav a") == ["Links", "Visits", *tabs]
    assert "Full backup" not in page.texts("button")
    page.click("Visits")
    page.see("Visits", "h1")
    page.idle()


def test_the_audit_log_is_paged(page: Browser, site: Site) -> None:
    site.cli("import", "-", input="code,url\n" + "".join(
        f"n{n},https://example.com/{n}\n" for n in range(50)))
    site.patch("/api/v1/urls/n1", {"url": "https://example.com/new"}, key=site.admin)
    sign_in(page, site, "audit?kind=links")
    page.see("Changed: target", ".row")
    page.click("Older")
    page.see("Newest", ".pager")
    page.driver.back()
    page.see("Changed: target", ".row")
