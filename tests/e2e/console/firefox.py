"""Headless Firefox in Chromium's place. It has no DevTools protocol, so what Browser asks of that
is done by scripts in the browser's own window, which geckodriver calls its chrome context."""

import shutil
from typing import Any

from selenium import webdriver
from selenium.webdriver.firefox.service import Service

from harness.browser import Browser
from harness.lab import Lab

PREFERENCES = {
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
    "dom.events.testing.asyncClipboard": True,
    "intl.accept_languages": "en-US",
}

# Collects what Chromium logs, and words a failed request as Chromium does.
KEEP_LOG = """
    const log = window.testLog = [], isOurs = (url) => /^http:..127[.]/.test(url);
    Services.console.registerListener((entry) => {
        if (entry instanceof Ci.nsIScriptError && isOurs(entry.sourceName)
            && !(entry.flags & (entry.warningFlag | entry.infoFlag))) log.push(entry.message);
    });
    Services.obs.addObserver((channel) => {
        const { URI, responseStatus } = channel.QueryInterface(Ci.nsIHttpChannel);
        if (isOurs(URI.spec) && responseStatus >= 400)
            log.push(`${URI.spec} - answered with a status of ${responseStatus}`);
    }, "http-on-examine-response");
"""


class Firefox(Browser):
    def __init__(self, lab: Lab, geckodriver: str) -> None:
        directory = lab.directory()
        self.downloads = directory / "downloads"
        self.downloads.mkdir()
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        for switch in ("--headless", "--width=1400", "--height=1700"):
            options.add_argument(switch)
        for name, value in (PREFERENCES | {"browser.download.dir": str(self.downloads)}).items():
            options.set_preference(name, value)
        service = Service(geckodriver, port=lab.port(), log_path=str(directory / "geckodriver.log"))
        # Selenium's own choice of this port is not held, and may be taken before Firefox is up.
        service.service_args = ["--allow-system-access", f"--websocket-port={lab.port()}"]
        self.driver = webdriver.Firefox(service=service, options=options)
        lab.callback(self.driver.quit)
        self.in_window(KEEP_LOG)
        self.emulate()

    def in_window(self, script: str, *arguments: object) -> Any:
        with self.driver.context(self.driver.CONTEXT_CHROME):
            return self.driver.execute_script(script, *arguments)

    def emulate(self, width: int = 1200, height: int = 900, scheme: str = "light") -> None:
        """A phone's scroll bars take no room."""
        self.in_window("""
            const [width, height, scheme] = arguments, { style } = gBrowser.selectedBrowser;
            style.width = style.minWidth = style.maxWidth = `${width}px`;
            style.height = style.minHeight = style.maxHeight = `${height}px`;
            Services.prefs.setIntPref("ui.useOverlayScrollbars", Number(width < 600));
            Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override",
                                      Number(scheme === "light"));
        """, width, height, scheme)

    def set_time_zone(self, zone: str) -> None:
        self.in_window("gBrowser.selectedBrowser.browsingContext.timezoneOverride = arguments[0]",
                       zone)

    def forget_cookies(self) -> None:
        self.in_window("Services.cookies.removeAll()")

    def log(self) -> list[str]:
        return self.in_window("return window.testLog.splice(0)")
