"""A browser that follows a link ends up where it would have, had it been given the target."""

import re
import select
import socket

import pytest

from harness.lab import Lab
from harness.site import Site

URLS = "/api/v1/urls"

UNCHANGED = [
    "https://example.com/a%20b",
    "https://example.com/?q=red+fox",
    "https://example.com/?f[0]={a}^b|c",
    "https://example.com/100%",
    "http://[2001:db8::1]:8080/x",
    "https://example.com/a%0D%0ASet-Cookie:%20x=1#part",
]
CHANGED = [
    (" https://example.com/a\n", "https://example.com/a"),
    ("https://example.com/annual report.pdf", "https://example.com/annual%20report.pdf"),
    ("https://example.com/文档", "https://example.com/%E6%96%87%E6%A1%A3"),
    ("https://bücher.example.com/", "https://xn--bcher-kva.example.com/"),
]


def location_of(site: Site, target: str) -> str | None:
    return site.get(f"/{site.create(target)['id']}").location


def refusal_of(site: Site, target: str) -> str:
    reply = site.post(URLS, {"url": target})
    assert reply.status == 400, reply
    assert reply.json["detail"].startswith("url: ")
    return reply.json["detail"]


@pytest.mark.parametrize("target, location", [(same, same) for same in UNCHANGED] + CHANGED)
def test_only_what_a_header_cannot_carry_is_changed(any_stack: Site, target: str,
                                                    location: str) -> None:
    assert location_of(any_stack, target) == location


def test_the_path_keeps_its_case(any_stack: Site) -> None:
    origin, _, path = location_of(any_stack, "HTTPS://Example.com/Doc").rpartition("/")

    assert (origin.lower(), path) == ("https://example.com", "Doc")


@pytest.mark.parametrize("length", [3000, 8000])
def test_a_long_target_arrives_whole(any_stack: Site, length: int) -> None:
    target = "https://example.com/".ljust(length, "x")

    assert location_of(any_stack, target) == target


@pytest.mark.parametrize("path", ["x" * 7981, "文" * 900], ids=["as given", "once encoded"])
def test_refusing_a_longer_target_names_the_limit(stack: Site, path: str) -> None:
    assert "8000" in refusal_of(stack, f"https://example.com/{path}").replace(",", "")


@pytest.mark.parametrize("target, cause", [
    ("example.com/a", "scheme is missing"),
    ("example.com:8080/a", "scheme is missing"),
    ("ftp://example.com/f", "allowed_schemes"),
    ("mailto:a@example.com", "allowed_schemes"),
    ("javascript:alert(1)", "never allowed"),
    ("data:text/html,hi", "never allowed"),
    ("https://example.com/a\r\nSet-Cookie: x=1", "control character"),
    ("https://example.com/a\0b", "(control character|NUL)"),
    ("https://exa mple.com/", "host"),
    ("https://256.256.256.256/", "host"),
    ("https://", "host"),
])
def test_a_bad_target_is_refused_with_its_cause(stack: Site, target: str, cause: str) -> None:
    assert re.search(cause, refusal_of(stack, target))


@pytest.mark.parametrize("garbage", [b"\xff", b"\xc0\xaf", b"\xed\xa0\x80"])
def test_invalid_utf8_is_refused(any_stack: Site, garbage: bytes) -> None:
    reply = any_stack.post(URLS, body=b'{"url": "https://example.com/%b"}' % garbage)

    assert reply.status == 400
    assert "UTF-8" in reply.json["detail"]


def test_an_own_short_link_is_refused(any_stack: Site) -> None:
    assert "loop" in refusal_of(any_stack, any_stack.create()["shortUrl"])


def test_settings_allow_other_schemes_but_never_a_script(lab: Lab) -> None:
    site = lab.launch(allowed_schemes="https, ftp, mailto, javascript, data")

    for target in ("ftp://example.com/f", "mailto:a@example.com"):
        assert location_of(site, target) == target
    for target in ("javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,hi"):
        assert "never allowed" in refusal_of(site, target)


def test_runnel_connects_to_no_target_unless_that_is_turned_on(lab: Lab) -> None:
    """Even in an allowed network. health/test_check_guard.py has the rest of the promise."""
    site = lab.launch(outbound_networks="127.0.0.1/32")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        target = f"http://127.0.0.1:{listener.getsockname()[1]}/page"

        assert location_of(site, target) == target
        site.settle()
        assert select.select([listener], [], [], 1.5)[0] == []
    assert site.sql("SELECT duty FROM leases WHERE duty = 'checks'") == []
