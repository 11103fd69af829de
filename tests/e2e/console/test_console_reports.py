"""Reports of visits, unknown codes and QR options in a browser, three hours east of UTC."""

from datetime import timedelta
from urllib.parse import parse_qsl

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from browsing import MARKUP, scan, scan_screen, sign_in
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site
from harness.visits import days_ago, restore, seed_visits, visited_link
from harness.wait import until
from reporting import FIREFOX, count_as_released, report, visit

SECOND = "two.example.com"
RECENT, EARLIER, LAST_MONTH, LONG_AGO = map(days_ago, (3, 20, 40, 250))
NOON = {"time": "12:00"}
GERMAN_PHONES = NOON | {"referrer": "news.example", "country": "DE", "device": "phone"}

# Tests that add visits do so to links of their own, which lack this tag.
SHOP = "visits?tag=shop"
BOTH_SCREENS = pytest.mark.parametrize("screen", ["visits?tag=spring", "link?id=sale"])


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch(domains=SECOND, country_header="X-Country")
    restore(site, [
        *visited_link("sale", {
            RECENT: [GERMAN_PHONES | {"count": 8}, NOON | {"count": 1, "bot": True},
                     GERMAN_PHONES | {"count": 4, "device": "desktop"}],
            EARLIER: [NOON | {"count": 2, "country": "NZ", "device": "phone"},
                      GERMAN_PHONES | {"count": 1, "time": "18:15"}],
            LAST_MONTH: [GERMAN_PHONES | {"count": 10}],
            LONG_AGO: [GERMAN_PHONES | {"count": 100}],
        }, tags=["shop", "spring"], owner="ann"),
        *visited_link("sale", {RECENT: [NOON | {"count": 5}]}, tags=["shop"], domain=SECOND),
        *visited_link("crawled", {RECENT: [NOON | {"count": 7, "bot": True}]}, tags=["shop"]),
        *visited_link("outside", {RECENT: [NOON | {"count": 30}]}),
    ])
    return site


def see_visits(page: Browser, count: int) -> None:
    until(lambda: page.texts(".figures dd")[:1] == [str(count)], f"{count} visits")
    page.idle()


def rows(page: Browser, title: str) -> list[str]:
    texts = page.run("""return visible('.ranking li').filter((row) =>
        row.closest('.card').firstChild.textContent === arguments[0]).map((row) => row.innerText)
        """, title)
    return [" ".join(text.split()) for text in texts]


def click_row(page: Browser, label: str) -> None:
    """The first that says so and is not a filter yet."""
    page.retry(lambda: page.run("return visible('.ranking a:not([aria-current]) .label')"
                                ".find((node) => words(node) === arguments[0])", label),
               f"the row {label!r}").click()


def boxes(page: Browser, selector: str) -> list[dict[str, float]]:
    return page.run("return visible(arguments[0]).map((node) => "
                    "node.getBoundingClientRect().toJSON())", selector)


def focused(page: Browser) -> str:
    return page.run("return words(document.activeElement)")


def address(page: Browser) -> dict[str, str]:
    return dict(parse_qsl(page.driver.current_url.partition("?")[2]))


def reports_asked(page: Browser) -> int:
    return page.run("return performance.getEntriesByType('resource')"
                    ".filter(({ name }) => name.includes('/stats?')).length")


def test_the_default_screen_asks_for_one_report(page: Browser, site: Site) -> None:
    sign_in(page, site, "visits")
    assert reports_asked(page) == 1
    page.count(".plot > div", 30)
    page.see("By day, in Africa/Nairobi time", ".readout")


@BOTH_SCREENS
def test_rows_add_filters_that_live_in_the_address(page: Browser, site: Site, screen: str) -> None:
    sign_in(page, site, screen)
    assert rows(page, "Countries") == ["Germany 13 87%", "New Zealand 2 13%"]
    click_row(page, "Phone")
    see_visits(page, 11)
    click_row(page, "Germany")
    see_visits(page, 9)
    assert address(page).items() >= {"device": "phone", "country": "DE"}.items()

    page.driver.refresh()
    see_visits(page, 9)
    page.click("Remove Device: Phone")
    see_visits(page, 13)
    page.driver.back()
    see_visits(page, 9)
    page.click("Remove Country: Germany")
    click_row(page, "Direct")
    see_visits(page, 2)


@pytest.mark.parametrize("label, visits", [("Germany", 13), ("spring", 15)])
def test_a_chosen_row_keeps_its_place_and_undoes_itself(page: Browser, site: Site, label: str,
                                                        visits: int) -> None:
    sign_in(page, site, SHOP)
    titles = page.texts(".rankings h2")
    click_row(page, label)
    see_visits(page, visits)
    assert page.texts(".rankings h2") == titles
    assert focused(page).startswith(label)
    assert page.driver.switch_to.active_element.get_attribute("aria-current") == "true"
    page.press(Keys.ENTER)
    see_visits(page, 20)
    assert address(page) == {"tag": "shop"}


def test_a_removed_chip_passes_the_focus_on(page: Browser, site: Site) -> None:
    sign_in(page, site, "link?id=sale&country=DE&device=phone")
    page.click("Remove Country: Germany")
    assert focused(page) == "Remove Device: Phone"
    page.press(Keys.ENTER)
    see_visits(page, 15)
    assert focused(page).startswith("Visits over time")


def test_figures_that_a_filter_cannot_narrow_are_hidden(page: Browser, site: Site) -> None:
    sign_in(page, site, SHOP)
    assert page.texts(".figures dt") == ["Visits", "Bots", "Links"]
    click_row(page, "Phone")
    see_visits(page, 11)
    assert page.texts(".figures dt") == ["Visits"]


@pytest.mark.parametrize("width, days", [(1200, 4), (1200, 30), (375, 30)])
def test_the_axis_names_the_bar_above_each_label(page: Browser, site: Site, width: int,
                                                 days: int) -> None:
    page.emulate(width)
    shown = [RECENT - timedelta(age) for age in reversed(range(days))]
    sign_in(page, site, f"{SHOP}&from={shown[0]}&to={RECENT}")
    middles = [box["x"] + box["width"] / 2 for box in boxes(page, ".plot > div")]
    names = [f"{day:%b} {day.day}" for day in shown]
    labels = page.texts(".axis span")
    assert len(labels) >= 3
    for label, box in zip(labels, boxes(page, ".axis span")):
        assert box["x"] + box["width"] / 2 == pytest.approx(middles[names.index(label)], abs=1)


@BOTH_SCREENS
def test_a_bar_opens_its_day_by_the_hour(page: Browser, site: Site, screen: str) -> None:
    sign_in(page, site, screen)
    page.run("return visible('.plot > div:has(.bots)')[0]").click()
    see_visits(page, 12)
    assert address(page).items() >= {"from": str(RECENT), "to": str(RECENT)}.items()
    page.count(".plot > div", 24)

    ActionChains(page.driver).move_to_element(page.run("return visible('h1')[0]")).perform()
    page.press(Keys.HOME, *[Keys.ARROW_RIGHT] * 15)
    page.see("PM: 12 visits, 1 bot", ".readout")
    page.see("3:00", ".readout")
    page.run("return visible('.chip[aria-label^=\"Remove Days\"]')[0]").click()
    see_visits(page, 15)


@pytest.mark.parametrize("zone, visits", [("Asia/Kolkata", 3), ("Asia/Kathmandu", 2)])
def test_any_days_are_the_viewers(page: Browser, site: Site, zone: str, visits: int) -> None:
    page.set_time_zone(zone)
    sign_in(page, site, "link?id=sale")
    page.click("Dates…")
    page.choose("First day", str(RECENT))
    page.choose("Last day", str(EARLIER))
    page.click("Show")
    assert "must not be before" in page.error_beside("Last day")
    page.choose("First day", str(days_ago(25)))
    page.click("Show")
    see_visits(page, visits)
    page.see(f"in {zone} time", ".readout")


@BOTH_SCREENS
def test_a_period_is_compared_with_the_one_before(page: Browser, site: Site, screen: str) -> None:
    sign_in(page, site, screen)
    page.click("Compare")
    page.see("+50% from 10", ".figures")
    assert rows(page, "Countries") == ["Germany 13 87% +30%", "New Zealand 2 13% new"]
    assert len({box["right"] for box in boxes(page, ".rankings > :last-child .share")}) == 1
    page.see("Today is not over yet")
    page.count(".plot .before", 1)
    page.click("Compare")
    page.count(".plot .before", 0)


@BOTH_SCREENS
def test_all_time_has_a_chart(page: Browser, site: Site, screen: str) -> None:
    sign_in(page, site, screen)
    page.click("All")
    see_visits(page, 125)
    page.see("By month", ".readout")
    assert len(page.texts(".plot .people")) >= 3


def test_the_download_is_of_what_was_chosen(page: Browser, site: Site) -> None:
    sign_in(page, site, f"visits?from={EARLIER}&to={RECENT}&device=phone")
    page.type("Tag", "spring")
    page.click("Download")  # Leaving the box applies the tag.
    query = f"from={EARLIER}&to={RECENT}&device=phone&tag=spring&timeZone=Africa/Nairobi&format=csv"
    assert page.download(f"runnel-visits-{EARLIER}-{RECENT}.csv") == site.get(
        f"/api/v1/stats?{query}", key=site.admin).body
    assert page.run("return performance.getEntriesByType('resource')"
                    ".some(({ name }) => /tag=spring.*format=csv/.test(name))")


def test_top_links_tell_domains_and_bots_apart_and_keep_the_period(page: Browser,
                                                                   site: Site) -> None:
    sign_in(page, site, f"{SHOP}&days=7")
    assert rows(page, "Top links") == [
        "sale 127.0.0.1 12 71%", f"sale {SECOND} 5 29%", "crawled 127.0.0.1 only 7 bots"]
    click_row(page, f"sale{SECOND}")
    page.see(SECOND, "h1")
    see_visits(page, 5)
    page.count(".plot > div", 7)


def test_the_scope_is_narrowed_and_widened(page: Browser, site: Site) -> None:
    sign_in(page, site, SHOP)
    click_row(page, "spring")
    see_visits(page, 15)
    page.click("Remove Tag: spring")
    page.choose("Domain", SECOND)
    see_visits(page, 5)
    page.click("Remove all")
    page.type("Owner", "ann", Keys.ENTER)
    see_visits(page, 15)

    page.type("Tag", "nope", Keys.ENTER)
    page.see("No link has the tag “nope” and belongs to “ann”")
    if page.driver.name == "firefox":  # Its search boxes have no ×.
        page.type("Tag")
    else:
        box = page.field("Tag")
        ActionChains(page.driver).move_to_element_with_offset(
            box, box.size["width"] // 2 - 18, 0).click().perform()  # On its ×.
    see_visits(page, 15)
    assert address(page) == {"owner": "ann"}


def test_todays_numbers_move_and_leave_the_focus_alone(page: Browser, site: Site) -> None:
    seed_visits(site, "live", {RECENT: [GERMAN_PHONES | {"count": 1}]})
    sign_in(page, site, "link?id=live")
    page.run("visible('.ranking a')[0].focus()")
    for _ in range(2):
        visit(site, "live", Referer="https://other.example/")
    see_visits(page, 3)
    assert rows(page, "Referrers") == ["other.example 2 67%", "news.example 1 33%"]
    assert page.driver.switch_to.active_element.text.startswith("news.example")

    page.driver.get(f"{site.url}/admin/#/link?id=live&from={EARLIER}&to={RECENT}")
    see_visits(page, 1)
    assert page.texts(".live") == []


def test_visits_are_cleared_but_not_by_a_reader(page: Browser, site: Site) -> None:
    seed_visits(site, "tried", {RECENT: [NOON | {"count": 4}]})
    sign_in(page, site, "link?id=tried", site.key("reader"))
    see_visits(page, 4)
    assert "Clear visits…" not in page.texts("button")

    page.click("Sign out")
    sign_in(page, site, "link?id=tried")
    page.click("Clear visits…")
    page.click("Clear visits")
    page.see("No visits in this period")
    assert report(site, "tried")["allTime"]["visits"] == 0


def test_an_unknown_code_becomes_a_link(page: Browser, site: Site) -> None:
    typo = {"User-Agent": FIREFOX, "Host": SECOND}
    assert site.get("/sael", headers=typo).status == 404
    sign_in(page, site, "visits")
    assert rows(page, "Unknown codes") == [f"sael {SECOND} 1 time Make a link"]
    page.click(f"Make a link of {SECOND}/sael")
    with page.refused(400):
        page.press("nowhere", Keys.ENTER)
        assert "https://" in page.error_beside("Target URL")
    page.type("Target URL", "https://example.com/sale", Keys.ENTER)
    page.see(f"{SECOND}/sael is now a link", ".toast")
    assert site.head("/sael", headers=typo).location == "https://example.com/sale"
    page.see("Top links")
    page.idle()
    assert rows(page, "Unknown codes") == []


def test_what_a_report_lacks_is_put_into_words(page: Browser, lab: Lab) -> None:
    site = lab.launch(count_visits=False)
    seed_visits(site, "old", {})
    seed_visits(site, "moved", {}, visits=7)
    count_as_released(site, "old", RECENT, 2)
    site.cli("migrate", "--reindex")

    sign_in(page, site, "link?id=old")
    page.see("Counting is turned off", ".notice")
    page.see("no source of countries", ".rankings")
    page.driver.get(f"{site.url}/admin/#/visits?device=phone")
    page.see("No visits match these filters")
    last = RECENT + timedelta(1)  # RECENT is a day in UTC, which ends on the next day here.
    page.see(f"Up to {last:%b} {last.day}, {last.year}, some visits", ".notice")
    page.see("missed by the filters", ".notice")
    page.driver.get(f"{site.url}/admin/#/link?id=moved&days=Infinity")
    page.see("These visits have no dates")


def test_a_refused_address_is_explained_and_can_be_left(page: Browser, site: Site) -> None:
    sign_in(page, site)
    with page.refused(400):
        page.driver.get(f"{site.url}/admin/#/{SHOP}&domain=a|b&days=x&from=2040-02-30")
        page.see("That could not be loaded")
    page.click("Remove Domain: a|b")
    see_visits(page, 20)


def test_a_phone_has_wide_bars_and_users_text_stays_text(page: Browser, site: Site) -> None:
    seed_visits(site, "marked", {RECENT: [NOON | {"count": 1, "campaign": MARKUP}]}, tags=[MARKUP])
    page.emulate(375, 700, "dark")
    sign_in(page, site, "visits?days=90")
    assert page.run("return visible('.plot .people')[0].offsetWidth") >= 10
    for chips in (1, 2):
        click_row(page, MARKUP)
        page.count(".chip", chips)
        see_visits(page, 1)
    assert page.texts("main img") == []
    assert page.run("return document.documentElement.scrollWidth") == 375


def test_a_phone_shows_long_names_whole_and_wastes_no_line(page: Browser, site: Site) -> None:
    host = "newsletter.averylongcompanyname.example.com"
    seed_visits(site, "long", {RECENT: [NOON | {"count": 1, "referrer": host}]})
    page.emulate(375, 700)
    sign_in(page, site, "link?id=long")
    assert rows(page, "Referrers") == [f"{host} 1 100%"]
    assert page.run("const [name] = visible('.ranking bdi');"
                    "return name.scrollWidth <= name.parentNode.clientWidth")
    title, clear = boxes(page, "section > .heading > :is(h2, button)")
    assert clear["top"] < title["bottom"]


def test_a_qr_code_is_drawn_to_order_unless_it_would_not_scan(page: Browser, site: Site) -> None:
    site.create(alias="poster")
    sign_in(page, site, "link?id=poster")
    page.click("QR options…")
    assert scan_screen(page) == f"{site.url}/poster"
    with page.refused(400):
        page.choose("Colour", "#eeee00")
        assert "would not scan" in page.error_beside("Colour")
    assert page.texts("button:disabled") == ["PNG", "SVG"]

    for label, value in {"Colour": "#003366", "Background": "#ffffcc", "Margin": "6",
                         "Error correction": "H"}.items():
        page.choose(label, value)
    page.click("Count its scans apart from other visits")
    page.count("button:disabled", 0)
    page.click("PNG")
    png = page.download("poster.png")
    assert png == site.get("/api/v1/urls/poster/qr?format=png&size=1024&color=003366&margin=6"
                           "&background=ffffcc&errorCorrection=H&track=true", key=site.admin).body

    visit(site, scan(page, png).removeprefix(f"{site.url}/"))
    page.click("Close")
    until(lambda: rows(page, "Opened by") == ["QR code 1 100%"], "the scan")
