"""What the limiter's tests share: fresh clients, and the manual's example of ten at once."""

import itertools
from collections.abc import Callable, Iterable

from harness.client import Reply
from harness.wait import at_once, until

ADDRESSES = (f"127.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())
QUEUED_S = [0.0, 0.1, 0.2, 0.3, 0.4]
UNDELAYED_S = [0.0] * 5


def new_client() -> str:
    """An address that no bucket knows."""
    return next(ADDRESSES)


def statuses(replies: Iterable[Reply]) -> list[int]:
    return [reply.status for reply in replies]


def assert_ten_at_once(get: Callable[..., Reply], path: str, status: int,
                       times_s: list[float]) -> None:
    """Of ten requests, five get that status at those times and five a 429 at once. A busy machine
    can spoil a burst, so one is enough; none can come out right under a wrong rule."""
    def is_right() -> bool:
        source = new_client()
        replies = at_once(10, lambda _: get(path, source=source))
        assert set(statuses(replies)) <= {status, 429}, replies
        passed = sorted(reply.elapsed_s for reply in replies if reply.status == status)
        refused = [reply for reply in replies if reply.status == 429]
        assert all(reply.headers.get_all("Retry-After") == ["1"] for reply in refused)
        print("passed at", passed, "refused at", [reply.elapsed_s for reply in refused])
        return (len(passed) == 5 and all(reply.elapsed_s < 0.09 for reply in refused)
                and all(-0.04 < took - due < 0.06 for took, due in zip(passed, times_s)))

    until(is_right, "a burst that keeps time")
