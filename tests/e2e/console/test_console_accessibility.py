"""axe-core finds no fault on any screen or in any dialog, light or dark."""

import subprocess
from collections.abc import Callable, Iterator

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import add_person, sign_in_as
from harness import ROOT
from harness.browser import Browser
from harness.lab import Lab
from harness.receiver import Receiver
from harness.site import Site
from harness.visits import days_ago, restore, visited_link
from harness.wait import until

TOOLS = ROOT / ".ci" / "console-tools"

# A screen's address, and what to click on it. Each click is followed by a check.
TOURS = {
    "links": ["More options", "Filters", "Edit", "Close", "Delete"],
    "links?q=sale": ["Disable all…"],
    "links?tag=shop": ["Select page", "Tag…", "Close", "Set owner…", "Close", "Set team…", "Close",
                       "Replace host…", "Close", "Enable…", "Close", "Disable…"],
    "links?health=broken": ["Replace host in all…"],
    "links?q=nothing": [],
    "link?id=sale": ["QR options…", "Close", "Compare", "Dates…"],
    "link?id=routed": ["Clear visits…"],
    "rules?id=routed": ["Add a rule"],
    "tags": ["Rename or merge shop", "Close", "Remove shop"],
    "visits": [],
    "keys": ["New key", "Close", "Revoke"],
    "account": ["Change the password"],
    "people": ["Add a person"],
    "person?name=bob": ["Edit", "Close", "New invitation", "Close", "Disable", "Close", "Delete"],
    "person?name=gone": [],
    "audit": [],
    "buckets": ["Try a request"],
    "clients": ["Add a client"],
    "plans": ["New plan"],
    "usage": [],
    "webhooks": ["New webhook", "Close", "chat", "Edit", "Close", "New secret", "Close", "Delete"],
    "transfer": ["Upload and preview"],
    "api?q=create+link&op=createLink": ["Members of rules"],
    "bookmarklet": [],
    "nowhere": [],
}

# A transition would have it measure colours that are on their way.
CHECK = """
    for (const animation of document.getAnimations()) animation.cancel();
    return axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) =>
        violations.flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) =>
            `${id} at ${target}: ${failureSummary}`)));
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch("[bucket slow]\nrate = 1r/h\nburst = 10", anonymous_create=True,
                             domains="two.example.com", webhook_networks="127.0.0.1")
    restore(site, visited_link("sale", {days_ago(3): [{"count": 8, "country": "DE"}]},
                               tags=["shop"], team="sales", health="broken", brokenStatus=404,
                               brokenUrl="https://example.com/"))
    site.create(alias="routed", rules=[{"when": {"system": ["ios"]}, "url": "https://a.example/"}])
    site.patch("/api/v1/urls/routed", {"title": "Routed", "disabled": True}, key=site.admin)
    site.post("/leaky-bucket", {"bucket": "slow", "key": "k"}, key=site.admin)
    webhook = Receiver(module_lab, lambda _: 500).subscribe(site, label="chat")
    site.post(f"/api/v1/webhooks/{webhook['id']}/test", key=site.admin)
    add_person(site, "root", role="admin")
    add_person(site, "bob", teams=["sales"], password=None)
    add_person(site, "gone", disabled=True)
    return site


@pytest.fixture(scope="module")
def axe() -> str:
    path = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
    if not TOOLS.exists():
        pytest.skip("a tarball lacks the list of the console's tools")
    if not path.exists():
        subprocess.run(["npm", "ci", "--prefix", TOOLS, "--ignore-scripts", "--no-audit",
                        "--no-fund"], check=True)
    return path.read_text()


@pytest.fixture
def check(page: Browser, axe: str) -> Iterator[Callable[[str], None]]:
    """Checks what is shown in both schemes. The test fails at its end, with every finding."""
    findings: dict[str, str] = {}

    def check(place: str) -> None:
        page.idle()
        if not page.run("return 'axe' in window"):
            page.driver.execute_script(axe)
        for scheme in ("dark", "light"):
            page.emulate(scheme=scheme)
            until(lambda: page.run("return matchMedia(arguments[0]).matches",
                                   f"(prefers-color-scheme: {scheme})"), f"{scheme} colours")
            for finding in page.run(CHECK):
                findings.setdefault(finding, f"{place}, {scheme}: {finding}")

    yield check
    assert not findings, "\n".join(findings.values())


def test_the_screens_and_their_dialogs(page: Browser, site: Site,
                                       check: Callable[[str], None]) -> None:
    sign_in_as(page, site, "root", "nowhere")
    for address, clicks in TOURS.items():
        page.run("location.hash = arguments[0]; return new Promise((done) => "
                 "addEventListener('hashchange', () => done()))", f"#/{address}")
        check(address)
        for words in clicks:
            page.click(words)
            if words != "Close":
                check(f"{address}, after {words}")


def test_a_colleagues_change(page: Browser, site: Site, check: Callable[[str], None]) -> None:
    site.create(alias="both", rules=[{"url": "https://old.example/"}])
    sign_in_as(page, site, "root", "link?id=both")
    for opener, label in [("Edit", "Target URL"), ("Rules", "Destination")]:
        page.click(opener)
        page.field(label)
        theirs = {"title": opener, "rules": [{"url": f"https://example.com/{opener}"}]}
        site.patch("/api/v1/urls/both", theirs, key=site.admin)
        with page.refused(412):
            page.type(label, "https://mine.example/", Keys.ENTER)
            page.see("A colleague has changed", ".conflict")
        check(f"a conflict under {opener}")
        page.click("Cancel")


def test_signing_in_and_shortening(page: Browser, site: Site, check: Callable[[str], None]) -> None:
    page.driver.get(f"{site.url}/admin/?next=sale")
    page.field("Name")
    check("signing in")
    page.click("Sign in with a key")
    check("signing in with a key")
    page.driver.get(add_person(site, "invited", password=None)["invitation"])
    page.field("New password")
    check("an invitation")
    page.driver.get(site.url)
    page.type("Shorten a long URL", "https://example.com/", Keys.ENTER)
    page.see("Copy", ".result")
    check("the simple form")
