"""The console's list of links and its shortener: search, pages, focus and slow answers."""

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from browsing import sign_in, stored
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site
from harness.wait import until

URL = "Shorten a long URL"

# The next POST reaches the server, but its answer never reaches the page.
LOSE_AN_ANSWER = """
    const send = fetch, hangs = arguments[0];
    window.fetch = async (url, init) => {
        const reply = await send(url, init);
        if (init.method !== "POST") return reply;
        window.fetch = send;
        return new Promise((_, fail) => hangs ? init.signal.onabort = fail : fail(new TypeError()));
    };
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch(domains="two.example.com")
    rows = "".join(f"sale-{n},https://shop.example/{n},{7 * (n == 5)}\n" for n in range(45))
    site.create(alias="sale")
    site.cli("import", "-", "--owner", "ann", input=f"code,url,clicks\n{rows}")
    return site


def listed(page: Browser, *wanted: str) -> None:
    until(lambda: page.texts(".row .name bdi") == list(wanted), f"the list to be {wanted}")


def focused(page: Browser) -> str:
    return page.run("return words(document.activeElement)")


def test_pasted_addresses_and_long_texts_are_searched(page: Browser, site: Site) -> None:
    target = "https://long.example/" + "/".join(f"part{n}ü" for n in range(550))
    site.create(target, alias="long", title="word " * 20)
    sign_in(page, site)
    for text, code in [(f"{site.url}/sale+", "sale"), (stored(site, "long")["url"], "long"),
                       (f" {site.url}/sale-1/ ", "sale-1"), ("word " * 200, "long")]:
        page.choose("Search", text)
        listed(page, code)


def test_the_address_sets_the_filters_and_the_download(page: Browser, site: Site) -> None:
    site.create(alias="sale-two", domain="two.example.com", team="ops")
    sign_in(page, site, "links?q=sale&domain=two.example.com")
    listed(page, "sale-two")
    page.driver.get(f"{site.url}/admin/#/links?team=ops")
    until(lambda: page.field("Team").get_attribute("value") == "ops", "the team filter")
    listed(page, "sale-two")

    page.driver.get(f"{site.url}/admin/#/links?owner=ann")
    page.count(".row", 20)
    page.choose("Order", "visits")
    page.see("sale-5", ".row:first-child")
    assert page.run("return visible('a[download]')[0].href") == (
        f"{site.url}/api/v1/urls?format=csv&owner=ann&sort=visits")


def test_an_unknown_code_is_filled_in_once(page: Browser, site: Site) -> None:
    sign_in(page, site, "links?create=wiki&domain=two.example.com")
    page.count(".row", 20)
    page.press("https://wiki.example/", Keys.ENTER)
    page.see("/wiki", ".result")
    assert stored(site, "wiki?domain=two.example.com")["url"] == "https://wiki.example/"
    page.click("More options")
    assert page.field("Custom code").get_attribute("value") == ""
    assert "create" not in page.driver.current_url


def test_pages_are_near_by_keyboard_and_back_steps_through_them(page: Browser, site: Site) -> None:
    sign_in(page, site, "links?q=shop")
    page.field("Search").click()
    for _ in range(10):
        page.press(Keys.TAB)
    assert focused(page) == "Older"
    for number in (2, 3):
        page.press(Keys.ENTER)
        page.see(f"Page {number}")
        page.idle()
    for move, number in [(page.driver.back, 2), (page.driver.back, 1), (page.driver.forward, 2)]:
        move()
        page.see(f"Page {number}")


def test_all_links_leads_back_to_the_same_place(page: Browser, site: Site) -> None:
    sign_in(page, site)
    page.type("Search", "shop")
    page.see("shop.example", ".row:first-child")
    page.click("Older")
    page.see("Page 2")
    link = page.run("scrollTo(0, 600); return visible('.row .name')[12]")
    name = link.text
    link.click()
    page.click("All links")
    page.see("Page 2")
    until(lambda: page.run("return scrollY") == 600, "the former scroll position")
    assert (page.field("Search").get_attribute("value"), focused(page)) == ("shop", name)


@pytest.mark.parametrize("state", ["", "active"])
def test_a_double_click_disables_one_link_once(page: Browser, site: Site, state: str) -> None:
    if page.driver.name == "firefox":
        pytest.skip("only DevTools can pause between the two clicks of a double click")
    codes = [site.create(f"https://twice{state}.example/")["id"] for _ in range(2)]
    sign_in(page, site, f"links?host=twice{state}.example&state={state}")
    first, second = (page.run(f"return visible('.actions')[{n}].ariaLabel") for n in (0, 1))
    box = page.run("return visible('[title=Disable]')[0].getBoundingClientRect().toJSON()")
    for count in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            page.devtools("Input.dispatchMouseEvent", type=kind, x=box["x"] + 9, y=box["y"] + 9,
                          button="left", clickCount=count)
        page.see("Disabled", ".toast")
        page.idle()
    assert {code: stored(site, code)["disabled"] for code in codes} == {first: True, second: False}
    assert focused(page) != "Disable"


def test_focus_returns_to_edit_when_a_tag_is_gone(page: Browser, site: Site) -> None:
    site.create(alias="focus", tags=["one", "two"])
    sign_in(page, site, "links?q=focus")
    page.click("Edit")
    page.type("Tags", "one", Keys.ENTER)
    page.count(".row .tag", 1)
    assert focused(page) == "Edit"


def test_a_wrong_host_filter_leaves_typing_alone(page: Browser, site: Site) -> None:
    sign_in(page, site)
    page.click("Filters")
    with page.refused(400):
        page.type("Target host", "a|b")
        page.error_beside("Target host")
        page.type("Search", "sa")
        until(lambda: "q=sa" in page.driver.current_url, "the search")
        page.idle()
        ActionChains(page.driver).send_keys("le").perform()
        until(lambda: "q=sale" in page.driver.current_url, "the whole word")
        page.idle()


@pytest.mark.parametrize("hangs", [False, True])
def test_shortening_again_makes_no_second_link(page: Browser, site: Site, hangs: bool) -> None:
    host = f"retry-{hangs}.example".lower()
    sign_in(page, site, f"links?host={host}")
    page.run(LOSE_AN_ANSWER, hangs)
    page.type(URL, f"https://{host}/", Keys.ENTER)
    page.see("Waiting for the server" if hangs else "cannot be reached", "body")
    page.click("Try again" if hangs else "Shorten")
    page.see(host, ".result")
    page.idle()
    assert (len(page.texts(".row")), page.texts(".waiting")) == (1, [])

    page.type(URL, f"https://{host}/", Keys.ENTER)
    page.count(".row", 2)


def test_a_dialog_that_waits_in_vain_can_be_used_again(page: Browser, site: Site) -> None:
    sign_in(page, site, "links?q=sale-44")
    page.click("Select page")
    page.click("Tag…")
    page.run(LOSE_AN_ANSWER, True)
    page.type("Add tags", "late", Keys.ENTER)
    page.click("Stop waiting")
    page.see("did not answer", ".error")
    page.click("Preview")
    page.see("1 of 1 link would change", "p")


def test_the_card_follows_its_link(page: Browser, site: Site) -> None:
    sign_in(page, site, key=site.key("author", "carded"))
    page.type(URL, "https://example.com/first", Keys.ENTER)
    page.click("Edit")
    page.type("Code", "renamed")
    page.type("Target URL", "https://example.com/second", Keys.ENTER)
    page.see("/renamed\n\nhttps://example.com/second", ".result")
    page.idle()
    page.click("Disable")
    page.see("Disabled", ".result")
    page.idle()
    page.click("Delete")
    page.click("Delete")
    page.count(".result .short", 0)
