"""An admin makes a webhook, tests it and sends again."""

import pytest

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
    page.click("Delete")
    page.see("Delete this webhook?", "h2")
    page.click("Delete")
    page.see("No webhooks yet")
