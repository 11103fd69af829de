"""Fixtures. Tests share a stack wherever they can, so none may assume that it is empty."""

import functools
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import contract
from harness.lab import SERVERS, Lab
from harness.site import Site, StackSite
from harness.wait import until


def watch_contract(site: Site) -> None:
    site.observers.append(lambda reply: contract.check(reply.method, reply.path, reply.status,
                                                       reply.headers, reply.body))


@pytest.fixture(scope="session")
def session_lab() -> Iterator[Lab]:
    with Lab(on_site=watch_contract) as lab:
        yield lab


@pytest.fixture(scope="module")
def module_lab(session_lab: Lab) -> Iterator[Lab]:
    """For servers that a file's tests share."""
    with Lab(session_lab) as lab:
        yield lab


@pytest.fixture
def lab(session_lab: Lab) -> Iterator[Lab]:
    """For servers that end with the test."""
    with Lab(session_lab) as lab:
        yield lab


@pytest.fixture(scope="session")
def stack_behind(session_lab: Lab) -> Callable[[str], StackSite]:
    """The session's runnel-stack for a web server, with default settings and no limits."""
    return functools.cache(lambda server: session_lab.stack(server=server))


@pytest.fixture(scope="session")
def stack(stack_behind: Callable[[str], StackSite]) -> StackSite:
    return stack_behind("nginx")


@pytest.fixture(params=SERVERS)
def any_stack(request: pytest.FixtureRequest,
              stack_behind: Callable[[str], StackSite]) -> StackSite:
    """Runs the test behind each web server."""
    return stack_behind(request.param)


@pytest.fixture
def within_one_year() -> None:
    """Waits out a New Year that would reset a yearly quota in the middle of the test."""
    margin = timedelta(seconds=90)

    def ends_soon(zone: str) -> bool:
        now = datetime.now(ZoneInfo(zone))
        return (now + margin).year > now.year

    until(lambda: not any(map(ends_soon, ("UTC", "Asia/Tokyo"))), "New Year", 2 * margin.seconds)
