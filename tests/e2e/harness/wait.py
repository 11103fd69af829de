"""Waiting for a condition, and doing things at the same moment."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

TIMEOUT_S = 30.0


def until(probe: Callable[[], T], what: str = "", timeout_s: float = TIMEOUT_S) -> T:
    """Returns the first true value that probe gives."""
    deadline = time.monotonic() + timeout_s
    pause_s = 0.01
    while not (value := probe()):
        assert time.monotonic() < deadline, f"waited {timeout_s} s for {what or probe}"
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.5, 0.2)
    return value


def at_once(count: int, action: Callable[[int], T]) -> list[T]:
    """Calls action(0) to action(count - 1), each in a thread, all released together."""
    gate = threading.Barrier(count)

    def act(index: int) -> T:
        gate.wait()
        return action(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(act, range(count)))
