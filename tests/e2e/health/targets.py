"""Web servers for links to lead to. With checks on, no link may lead anywhere else."""

import http.server
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from harness.lab import Lab
from harness.site import Site
from harness.wait import until

URLS = "/api/v1/urls"

# A failure is tried again after a 24th of a second.
QUICK = {"outbound_networks": "127.0.0.1/32", "check_interval": "1s", "check_host_rate": 20,
         "check_rate": 200}


@dataclass
class Page:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "text/html"})
    hangs: bool = False
    stalls: bool = False  # After its body, which then never ends.


def titled(title: str) -> Page:
    return Page(body=f"<!doctype html><title>{title}</title>".encode())


def redirect(url: str) -> Page:
    return Page(302, headers={"Location": url})


class Handler(http.server.BaseHTTPRequestHandler):
    server: "Target"

    def do_GET(self) -> None:
        page = self.server.pages.get(self.path, Page())
        self.server.requests.append((time.monotonic(), self.path))
        if page.hangs:
            self.rfile.read()
            return
        self.send_response(page.status)
        for name, value in page.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(page.body)
        if page.stalls:
            self.rfile.read()

    def do_CONNECT(self) -> None:
        """As a proxy. It answers what comes through the tunnel itself, and passes nothing on."""
        self.server.requests.append((time.monotonic(), self.path))
        self.send_response(status := self.server.pages.get(self.path, Page()).status)
        self.end_headers()
        self.close_connection = status != 200

    def log_message(self, *_: object) -> None:
        pass


class Target(http.server.ThreadingHTTPServer):
    """Answers 200 for any path that is not among its pages. Its port is reserved for the whole
    session, since links to it may outlast it."""

    def __init__(self, lab: Lab, address: str = "127.0.0.1") -> None:
        port = lab.outermost.port(address)
        super().__init__((address, port), Handler)
        self.url = f"http://{address}:{port}"
        self.pages: dict[str, Page] = {}
        self.requests: list[tuple[float, str]] = []
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        lab.callback(self.server_close)
        lab.callback(self.shutdown)

    def verify_request(self, *_: object) -> bool:
        self.connections += 1
        return True

    def handle_error(self, *_: object) -> None:
        """The checker hangs up once it has read enough."""

    def serve(self, path: str, page: Page) -> str:
        self.pages[path] = page
        return self.url + path

    def paths(self) -> list[str]:
        return [path for _, path in self.requests]

    def wait_for(self, path: str, times: int) -> None:
        until(lambda: self.paths().count(path) >= times, f"{times} requests for {path}")


def stored(site: Site, link: dict[str, Any]) -> dict[str, Any]:
    return site.get(f"{URLS}/{link['id']}", key=site.admin).json


def once(site: Site, link: dict[str, Any], **wanted: object) -> dict[str, Any]:
    """The link, as soon as it has those values."""
    return until(lambda: (now := stored(site, link)).items() >= wanted.items() and now, str(wanted))


def checked(site: Site, link: dict[str, Any]) -> dict[str, Any]:
    return until(lambda: (now := stored(site, link))["checkedAt"] and now, "a check")
