"""A FastCGI client, for what no web server would send and for requests by the thousand."""

import email
import struct
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from runnel_stack.process import connect

from .client import Reply
from .wait import TIMEOUT_S

BEGIN_REQUEST, ABORT_REQUEST, END_REQUEST, PARAMS, STDIN, STDOUT = range(1, 7)
RESPONDER, AUTHORIZER = 1, 2
HEADER = struct.Struct("!BBHHBx")
RECORD_MAX_BYTES = 65535


def record(kind: int, content: bytes = b"", request_id: int = 1) -> bytes:
    return HEADER.pack(1, kind, request_id, len(content), 0) + content


def stream(kind: int, content: bytes) -> bytes:
    starts = range(0, len(content), RECORD_MAX_BYTES)
    return b"".join(record(kind, content[i:i + RECORD_MAX_BYTES]) for i in starts) + record(kind)


def pairs(params: Iterable[tuple[str, str]]) -> bytes:
    def length(text: bytes) -> bytes:
        return bytes([len(text)]) if len(text) < 128 else struct.pack("!I", len(text) | 1 << 31)

    encoded = [[text.encode(errors="surrogateescape") for text in pair] for pair in params]
    return b"".join(length(name) + length(value) + name + value for name, value in encoded)


def encode(method: str, uri: str, body: bytes = b"", params: Mapping[str, str] | None = None,
           role: int = RESPONDER, keep: bool = True) -> bytes:
    """A whole request. params add to or replace the three that Runnel needs."""
    given = {"REQUEST_METHOD": method, "REQUEST_URI": uri, "REMOTE_ADDR": "127.0.0.1",
             **(params or {})}
    return (record(BEGIN_REQUEST, struct.pack("!HB5x", role, keep))
            + stream(PARAMS, pairs(given.items()))
            + (stream(STDIN, body) if role == RESPONDER else b""))


class FastCGI:
    """One connection, to a socket's path or to HOST:PORT."""

    def __init__(self, address: str | Path) -> None:
        self.socket = connect(address)
        self.socket.settimeout(TIMEOUT_S)
        self.input = self.socket.makefile("rb")
        self.sent_at = time.monotonic()

    def send(self, data: bytes) -> None:
        self.sent_at = time.monotonic()
        self.socket.sendall(data)

    def read(self, count: int) -> bytes:
        data = self.input.read(count)
        if len(data) < count:
            raise ConnectionResetError("the connection was closed")
        return data

    def receive_output(self) -> bytes:
        """Raises ConnectionResetError if the connection ends before the reply does."""
        output, kind = bytearray(), 0
        while kind != END_REQUEST:
            _, kind, _, length, padding = HEADER.unpack(self.read(HEADER.size))
            content = self.read(length + padding)[:length]
            output += content if kind == STDOUT else b""
        return bytes(output)

    def receive(self, method: str = "", uri: str = "") -> Reply:
        head, _, body = self.receive_output().partition(b"\r\n\r\n")
        headers = email.message_from_bytes(head)
        return Reply(method, uri, int(headers["Status"][:3]), headers, body,
                     time.monotonic() - self.sent_at)

    def request(self, method: str, uri: str, body: bytes = b"",
                params: Mapping[str, str] | None = None, role: int = RESPONDER) -> Reply:
        self.send(encode(method, uri, body, params, role))
        return self.receive(method, uri)

    def close(self) -> None:
        self.input.close()
        self.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
