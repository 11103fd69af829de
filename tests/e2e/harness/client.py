"""An HTTP client that sends a path exactly as given and follows no redirect."""

import contextlib
import http.client
import json as jsonlib
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from email.message import Message
from functools import partialmethod
from typing import Any

from .wait import TIMEOUT_S


@dataclass(repr=False)
class Reply:
    method: str
    path: str  # As the test gave it: below base_url's path, with the query.
    status: int
    headers: Message  # Any letter case; None for one that is absent.
    body: bytes
    elapsed_s: float

    @property
    def text(self) -> str:
        return self.body.decode()

    @property
    def json(self) -> Any:
        return jsonlib.loads(self.body)

    @property
    def location(self) -> str | None:
        return self.headers["Location"]

    def __repr__(self) -> str:
        return f"<{self.method} {self.path[:100]}: {self.status} {self.body[:400]!r}>"


class Client:
    """Safe to share between threads: each request has a connection of its own."""

    def __init__(self, port: int, base_path: str = "") -> None:
        self.port = port
        self.base_path = base_path
        self.origin = f"http://127.0.0.1:{port}"
        self.url = self.origin + base_path
        self.observers: list[Callable[[Reply], None]] = []

    def request(self, method: str, path: str, json: Any = None, *,
                body: bytes | Iterable[bytes] | None = None, key: str | None = None,
                headers: Mapping[str, str | bytes] | None = None, source: str = "127.0.0.1",
                timeout_s: float = TIMEOUT_S) -> Reply:
        """A body that is an iterator is sent in chunks. source is any address in 127.0.0.0/8."""
        sent: dict[str, str | bytes] = {"Authorization": f"Bearer {key}"} if key else {}
        if json is not None:
            body = jsonlib.dumps(json).encode()
            sent["Content-Type"] = "application/json"
        sent.update(headers or {})

        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout_s, (source, 0))
        with contextlib.closing(connection):
            started = time.monotonic()
            # A server may refuse a body, and hang up, before all of it has been sent.
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, self.base_path + path, body, sent)
            response = connection.getresponse()
            reply = Reply(method, path, response.status, response.headers, response.read(),
                          time.monotonic() - started)
        for observe in self.observers:
            observe(reply)
        return reply

    get = partialmethod(request, "GET")
    head = partialmethod(request, "HEAD")
    post = partialmethod(request, "POST")
    put = partialmethod(request, "PUT")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")
