"""The event loop's side of FastCGI: many connections, odd timing, and peers that misbehave."""

import contextlib
import socket
import struct
import time

import pytest

from harness.fastcgi import BEGIN_REQUEST, PARAMS, RESPONDER, STDIN, encode, record, stream
from harness.lab import Lab
from harness.site import Site

TARGET = "https://example.com/"
BODY = b'{"url": "https://example.com/"}'
BEGIN = record(BEGIN_REQUEST, struct.pack("!HB5x", RESPONDER, True))


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    """One worker, so that whatever blocked it would block everyone."""
    return module_lab.launch(workers=1)


@pytest.fixture(scope="module")
def path(site: Site) -> str:
    return f"/{site.create()['id']}"


def test_a_kept_connection_survives_bodies_that_nobody_wanted(site: Site, path: str) -> None:
    with site.fastcgi() as peer:
        assert peer.request("GET", path, b"unread").location == TARGET
        assert peer.request("DELETE", path, b"x" * 30000).status == 405
        assert peer.request("POST", "/api/v1/urls", b"x" * 300000).status == 413
        assert peer.request("POST", "/api/v1/urls", BODY).status == 201
        assert peer.request("GET", path).location == TARGET


def test_a_connection_that_is_not_kept_is_closed_after_the_reply(site: Site, path: str) -> None:
    with site.fastcgi() as peer:
        peer.send(encode("GET", path, keep=False))

        assert peer.receive_output().startswith(b"Status: 302 Found\r\n")
        assert peer.input.read() == b""


def test_one_worker_holds_hundreds_of_connections(site: Site, path: str) -> None:
    with contextlib.ExitStack() as cleanup:
        peers = [cleanup.enter_context(site.fastcgi()) for _ in range(500)]

        for peer in reversed(peers):
            assert peer.request("GET", path).location == TARGET


def test_a_request_may_arrive_a_few_bytes_at_a_time(site: Site) -> None:
    request = encode("POST", "/api/v1/urls", BODY)

    with site.fastcgi() as peer:
        for start in range(0, len(request), 3):
            peer.send(request[start:start + 3])
            time.sleep(0.001)
        assert peer.receive().status == 201


def test_large_headers_are_read(site: Site, path: str) -> None:
    cookies = {f"HTTP_X_COOKIE_{n}": "c" * 7000 for n in range(4)}

    with site.fastcgi() as peer:
        assert peer.request("GET", path, params=cookies).location == TARGET


def test_peers_that_stall_hold_up_nobody(site: Site, path: str) -> None:
    request = encode("POST", "/api/v1/urls", BODY)

    with contextlib.ExitStack() as cleanup:
        cuts = range(1, len(request), 7)
        stalled = [(cleanup.enter_context(site.fastcgi()), cut) for cut in cuts]
        for peer, cut in stalled:
            peer.send(request[:cut])

        assert site.get(path).location == TARGET
        assert site.get(f"/{site.create()['id']}").location == TARGET

        for peer, cut in stalled:
            peer.send(request[cut:])
        assert {peer.receive().status for peer, _ in stalled} == {201}


def test_a_body_that_is_cut_off_creates_nothing(site: Site) -> None:
    before = site.counters()["links_created_total"]

    with site.fastcgi() as peer:
        peer.send(encode("POST", "/api/v1/urls", BODY).removesuffix(record(STDIN)))
        peer.socket.shutdown(socket.SHUT_WR)
        with pytest.raises(ConnectionResetError):
            peer.receive()

    assert site.counters()["links_created_total"] == before


def test_peers_that_leave_before_their_reply_do_no_harm(site: Site, path: str) -> None:
    for request in [encode("GET", path), encode("POST", "/api/v1/urls", BODY)] * 20:
        with site.fastcgi() as peer:
            peer.send(request)

    assert site.get(f"/{site.create()['id']}").location == TARGET
    assert site.counters()["worker_deaths_total"] == 0


@pytest.mark.parametrize("nonsense", [
    b"GET / HTTP/1.1\r\nHost: example.com\r\n\r\n",
    BEGIN + stream(PARAMS, b"\x05\x7fshort") + record(STDIN),
    BEGIN + stream(PARAMS, b"\xff" * 8 + b"x" * 100) + record(STDIN),
], ids=["http", "a value that is cut off", "lengths that overflow"])
def test_nonsense_costs_only_its_connection(site: Site, path: str, nonsense: bytes) -> None:
    with site.counting() as grew, site.fastcgi() as peer:
        peer.send(nonsense)
        with pytest.raises(ConnectionResetError):
            peer.receive()
        assert site.get(path).location == TARGET

    assert (grew["bad_peers_total"], grew["worker_deaths_total"]) == (1, 0)


def test_a_request_without_parameters_gets_an_error(site: Site) -> None:
    with site.fastcgi() as peer:
        peer.send(BEGIN + record(PARAMS) + record(STDIN))

        assert peer.receive().status >= 400
