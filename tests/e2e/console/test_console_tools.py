"""The screens in the footer: the API reference and the bookmarklet."""

import json
import os
import subprocess
from urllib.parse import unquote

import pytest
from selenium.webdriver.common.keys import Keys

import contract
from browsing import MARKUP, add_person, sign_in, type_password
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site

OPERATIONS = [operation["operationId"] for item in contract.DOCUMENT["paths"].values()
              for operation in item.values()]

# Opens every operation, and two levels of folds within it. Gives their examples by summary.
UNFOLD = """
    const unfold = () => Promise.all([...document.querySelectorAll("details:not([open])")].map(
        (fold) => new Promise((done) => { fold.addEventListener("toggle", done);
                                          fold.open = true; })));
    return unfold().then(unfold).then(unfold).then(() => Object.fromEntries(
        [...document.querySelectorAll(".operation")].map((row) =>
            [row.querySelector(".muted").textContent, row.querySelector("pre").textContent])));
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(base_url="http://127.0.0.1:{port}/a/go")


def test_the_reference_shows_every_operation_with_an_example(page: Browser, site: Site) -> None:
    sign_in(page, site, "api?op=editLink")
    page.see("If-Match", ".members")
    page.see("Authors and admins.", ".operation")
    page.press(Keys.ENTER)
    page.count("pre", 0)

    page.type("Search", "PUT /plans")
    page.count(".operation", 1)
    page.press(Keys.TAB)
    page.press(Keys.ENTER)
    page.click("Copy a link to this")
    page.see("Copied", ".toast")
    assert page.clipboard() == f"{site.url}/admin/#/api?op=putPlan"
    page.type("Search")
    page.count(".operation", len(OPERATIONS))

    page.emulate(width=360)
    examples = page.run(UNFOLD)
    assert page.run("return document.documentElement.scrollWidth") <= page.run("return innerWidth")
    assert not page.run(r"return /undefined|\[object/.test(document.body.textContent)")

    def run(summary: str, **words: str) -> dict[str, object]:
        command = examples[summary]
        for word, value in words.items():
            command = command.replace(word, value)
        return json.loads(subprocess.check_output(
            ["bash", "-c", f"{command} -sS --fail-with-body"],
            env={"PATH": os.environ["PATH"], "KEY": site.admin}))

    assert run("Create a link")["id"] == "sale"
    assert run("Change a link", ID="sale")["url"] == "https://example.com/summer"
    assert run("Make or replace a plan", NAME="pro")["rate"] == "10r/s"


def test_the_bookmarklet_fills_the_form_and_waits(page: Browser, site: Site) -> None:
    add_person(site, "ann")
    site.create(alias="theirs", owner="bob", team="shop")
    site.patch("/api/v1/users/ann", {"teams": ["shop"]}, key=site.admin)
    sign_in(page, site)
    page.click("Bookmarklet")
    page.click("Shorten with Runnel")
    page.see("Drag it", ".toast")
    bookmark = page.run("return visible('main a')[0].href")
    page.click("Sign out")
    page.field("Name")

    address, title = f"{site.url}/?a=%26+b&c#d?e", f"Größe & 100% {MARKUP}"
    page.driver.get(address)
    page.run("document.title = arguments[0]; window.open = (url) => { window.opened = url; }",
             title)
    page.run(unquote(bookmark.removeprefix("javascript:")))
    page.driver.get(page.run("return window.opened"))
    type_password(page, "ann")
    page.see("by bob", ".row")
    assert page.field("Title").get_attribute("value") == title

    page.press(Keys.ENTER)
    page.idle()
    assert site.get("/api/v1/urls?owner=ann", key=site.admin).json["items"] == []
    page.click("Shorten")
    page.count(".row", 2)
    [link] = site.get("/api/v1/urls?owner=ann", key=site.admin).json["items"]
    assert (link["url"], link["title"]) == (address, title)
    assert page.texts(".row .owner") == ["by bob"] and "url=" not in page.driver.current_url
