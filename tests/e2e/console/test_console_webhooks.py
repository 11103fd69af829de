"""An admin makes a webhook, tests it and sends again."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from browsing import sign_in
from harness.browser import Browser
from harness.lab import Lab
from harness.receiver import WEBHOOKS, Receiver
from harness.site import Site


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(webhook_networks="127.0.0.1")


def test_the_life_of_a_webhook(page: Browser, site: Site, lab: Lab) -> None:
    receiver = Receiver(lab, lambda _: 500)
    sign_in(page, site, "webhooks")
    page.click("New webhook")
    page.type("URL", receiver.url)
    page.type("Label", "<b>CRM</b>")
    page.field("Link edited").click()
    page.click("Create")
    page.see("whsec_", "code")
    page.click("Close")
    page.see("<b>CRM</b>", "h1")
    [webhook] = site.get(WEBHOOKS, key=site.admin).json["items"]
    assert "link.created" in webhook["events"] and "link.updated" not in webhook["events"]

    page.click("Send a test")
    page.see("Cause: it answered 500")
    receiver.answer = lambda _: 200
    page.click(f"Send again: Test, {receiver.requests[0].json['id']}")
    page.see("2 attempts")
    site.create()
    page.see("Link created", ".rows")

    page.click("Disable")
    page.see("Its events wait")
    page.idle()
    assert page.driver.switch_to.active_element.text == "Enable"
    page.click("Delete")
    page.click("Cancel")
    page.see("Live", ".state")
    page.click("Delete")
    page.see("Delete this webhook?", "h2")
    assert page.driver.find_element(By.CSS_SELECTOR, ".state .badge").text == "Paused"
    page.click("Delete")
    page.see("No webhooks yet")


def test_a_colleague_edits_and_deletes_the_webhook(page: Browser, site: Site, lab: Lab) -> None:
    receiver = Receiver(lab)
    webhook = receiver.subscribe(site)
    path = f"{WEBHOOKS}/{webhook['id']}"
    sign_in(page, site, "audit")
    page.click("127.0.0.1")
    page.click("Edit")
    page.field("Label")
    site.patch(path, {"url": f"{receiver.url}/new"}, key=site.admin)
    page.type("Label", "Mine", Keys.ENTER)
    page.see("Mine", "h1")
    assert site.get(path, key=site.admin).json["url"] == f"{receiver.url}/new"

    with page.refused(404):
        site.delete(path, key=site.admin)
        page.see("There is no such webhook")
    assert page.texts("main button") == []
