"""A server on loopback that stands where a webhook's receiver would, and keeps what it is sent."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .lab import Lab
from .site import Site
from .wait import until

WEBHOOKS = "/api/v1/webhooks"


@dataclass
class Received:
    headers: dict[str, str]
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Receiver:
    """answer gives each request's status, or None to leave it hanging until the lab closes."""

    def __init__(self, lab: Lab, answer: Callable[[Received], int | None] = lambda _: 204) -> None:
        self.answer = answer
        self.reply_headers: dict[str, str] = {}
        self.requests: list[Received] = []
        closing, receiver = threading.Event(), self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self) -> None:
                request = Received({name.lower(): value for name, value in self.headers.items()},
                                   self.rfile.read(int(self.headers["Content-Length"])))
                status = receiver.answer(request)
                receiver.requests.append(request)
                if status is None:
                    closing.wait()
                    self.close_connection = True
                    return
                self.send_response(status)
                for name, value in ({"Content-Length": "0"} | receiver.reply_headers).items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_: None  # Runnel may be killed in the middle of a request.
        self.port = server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        lab.callback(server.server_close)
        lab.callback(server.shutdown)
        lab.callback(closing.set)

    def subscribe(self, site: Site, **members: Any) -> dict[str, Any]:
        """The site needs 127.0.0.1 in webhook_networks."""
        reply = site.post(WEBHOOKS, {"url": self.url, **members}, key=site.admin)
        assert reply.status == 201, reply
        return reply.json

    def wait_for(self, count: int) -> list[Received]:
        until(lambda: len(self.requests) >= count, f"{count} requests")
        return list(self.requests)

    def codes(self) -> list[str]:
        return [request.json["data"]["id"] for request in list(self.requests)]


def deliveries(site: Site, webhook: dict[str, Any]) -> list[dict[str, Any]]:
    """The newest first."""
    path = f"{WEBHOOKS}/{webhook['id']}/deliveries?limit=1000"
    return site.get(path, key=site.admin).json["items"]


def wait_for_states(site: Site, webhook: dict[str, Any], *states: str) -> list[dict[str, Any]]:
    def probe() -> list[dict[str, Any]] | None:
        found = deliveries(site, webhook)
        return found if tuple(each["state"] for each in found) == states else None

    return until(probe, f"deliveries that are {states}")
