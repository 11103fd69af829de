"""The limiter's screens, under a rule that would soon refuse anyone who polls."""

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import sign_in
from harness.browser import Browser
from harness.lab import Lab
from harness.site import Site
from harness.wait import until

SECTIONS = """
[bucket mail]
rate = 1r/h
burst = 100
[limit api]
path = /api/v1/urls
key = apikey
rate = 1r/h
burst = 10
nodelay = true
[limit polls]
path = /api/v1/buckets*, /api/v1/plans*
rate = 1r/h
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(SECTIONS)


def send_mail(site: Site, key: str, cost: int = 1) -> int:
    return site.post("/leaky-bucket", {"bucket": "mail", "key": key, "cost": cost},
                     key=site.admin).status


def test_buckets_are_paged_searched_and_blocked(page: Browser, site: Site) -> None:
    for number in range(1, 21):
        send_mail(site, f"user-{number}", number)
    made = site.post("/api/v1/keys", {"owner": "acme", "label": "CRM"}, key=site.admin).json
    site.get("/api/v1/urls", key=made["key"])
    sign_in(page, site, "buckets?rule=mail")

    page.count(".bucket", 15)
    assert page.texts(".bucket code")[0] == "user-20"
    page.click("Next")
    page.count(".bucket", 5)

    page.choose("Rule", "")
    page.type("Search clients", "acme")
    page.count(".bucket", 1)
    assert page.texts(".bucket .client > *") == ["acme", "CRM", made["id"]]
    page.click("Block")
    page.see(f"Blocked acme {made['id']} under api.", "body")
    page.see("blocked", ".bucket")
    assert site.get("/api/v1/urls", key=made["key"]).status == 429

    page.click("Plan…")
    page.choose("Plan", "")
    page.click("Save")
    page.count(".bucket .badge", 0)
    assert site.get("/api/v1/urls", key=made["key"]).status == 200


@pytest.mark.usefixtures("within_one_year")
def test_a_plan_is_made_used_billed_and_deleted(page: Browser, site: Site) -> None:
    sign_in(page, site, "plans")
    page.click("New plan")
    page.type("Name", "gold")
    page.type("Burst", "50")
    page.type("Quota", "1000")
    with page.refused(400):
        page.type("Rate", "fast", Keys.ENTER)
        assert "not a rate" in page.error_beside("Rate")
    page.type("Rate", "5r/s", Keys.ENTER)
    page.click("Edit gold")
    page.choose("Per", "year")
    page.click("Save")
    page.see("1,000/year")

    page.click("Clients")
    page.click("Add a client")
    page.type("Client", "shop")
    page.type("Label", "The shop", Keys.ENTER)
    page.see("shop is on the plan gold, under mail.", "body")
    page.see("0 of 1,000 this year")
    assert send_mail(site, "shop", 7) == 201
    until(lambda: site.get("/api/v1/buckets/usage?q=shop", key=site.admin).json["items"], "usage")

    page.click("Usage")
    page.type("Search clients", "shop")
    until(lambda: page.texts(".used") == ["7"], "the shop's day alone")
    page.click("Download CSV")
    assert b"The shop" in page.download("runnel-usage.csv")

    site.delete("/api/v1/buckets/assignments?rule=mail&key=shop", key=site.admin)
    page.click("Plans")
    page.click("Delete gold")
    page.click("Delete")
    page.count(".plans > li", 2)


def test_a_request_is_tried(page: Browser, site: Site) -> None:
    sign_in(page, site, "buckets")
    page.click("Try a request")
    page.type("URL or path", "/api/v1/urls", Keys.ENTER)
    page.see("Matches, costs 1", ".verdicts")
    page.see("It has no API key, so its address stands in.", ".verdicts")
    page.see("The path does not match /api/v1/buckets*", ".verdicts")


def test_it_says_live_only_while_it_hears_from_the_server(page: Browser, site: Site) -> None:
    sign_in(page, site, "buckets")
    page.see("Live", ".state")
    page.run("""window.realFetch = fetch;
                window.fetch = (url, { signal }) => new Promise((resolve, reject) =>
                    signal.addEventListener("abort", () => reject(signal.reason)));""")
    page.see("Last heard at", ".state")
    page.see("The server does not answer.")
    page.run("window.fetch = realFetch; document.dispatchEvent(new Event('visibilitychange'))")
    page.see("Live", ".state")


def test_a_key_is_confined_to_a_bucket(page: Browser, site: Site) -> None:
    sign_in(page, site, "keys")
    page.click("New key")
    page.type("Owner", "mailer")
    page.click("Only for filling buckets")
    page.click("mail")
    page.click("Create")
    [secret] = until(lambda: page.texts(".secret"))
    page.click("Close")
    page.see("Only for the buckets mail")
    assert site.post("/leaky-bucket", {"bucket": "mail"}, key=secret).status == 201
    assert site.get("/api/v1/urls", key=secret).status == 403
