"""Broken links in the console. They come from a backup, so checks stay off."""

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import MARKUP, sign_in, stored
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site
from harness.visits import CREATED_AT, restore, visited_link


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch()
    for code, fault in [("gone", {"brokenStatus": 404}), ("silent", {"brokenReason": MARKUP})]:
        url = f"https://old.example/{code}"
        restore(site, visited_link(code, {}, url=url, health="broken", brokenUrl=url,
                                   brokenSince=CREATED_AT, **fault))
    site.create("https://old.example/fine", alias="fine")
    return site


def test_broken_links_are_listed_and_moved_to_another_host(page: Browser, site: Site) -> None:
    sign_in(page, site, "link?id=gone")
    page.see("The target answers with error 404.", ".notice")
    page.click("Links")
    page.click("Broken links")
    page.count(".row", 2)
    page.see(f"cannot be reached ({MARKUP})", ".row")
    page.see("Link checks are off", ".notice")

    page.click("Replace host in all…")
    assert page.field("Old host").get_property("value") == "old.example"
    page.type("New host", "new.example", Keys.ENTER)
    page.click("Change 2 links")
    page.see("No broken links")
    assert page.run("return document.activeElement.matches('.region')")
    assert [stored(site, code)["url"] for code in ("gone", "fine")] == [
        "https://new.example/gone", "https://old.example/fine"]


def test_causes_are_put_plainly(page: Browser, site: Site) -> None:
    causes = {
        "a.example: Operation timed out after 1000 milliseconds with 0 bytes received":
            "a.example did not answer in time",
        "redirects too many times": "it redirects too many times",
        "it answered 504: Operation timed out": "it answered 504: Operation timed out",
    }
    sign_in(page, site)
    assert page.run("return import(new URL('cause-words.js', location)).then("
                    "({ causeWords }) => arguments[0].map(causeWords))",
                    list(causes)) == list(causes.values())
