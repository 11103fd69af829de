"""A MariaDB whose disk can be filled."""

import contextlib
import errno
import resource
import subprocess
from collections.abc import Iterator

from runnel_stack.backends import MariaDB

from .lab import Lab


class CrampedMariaDB:
    """Lives on a tmpfs of its own. Where mounting is not allowed, a limit on the size of its files
    stands in for the full disk, and kills it at its next write."""

    def __init__(self, lab: Lab) -> None:
        directory = lab.directory()
        mount = ["mount", "-t", "tmpfs", "-o", "size=512m,mode=0700", "tmpfs", directory]
        self.is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
        if self.is_mounted:
            lab.callback(subprocess.run, ["umount", directory], check=True)
        self.server = lab.enter_context(MariaDB(directory))

    @property
    def method(self) -> str:
        return "a full tmpfs" if self.is_mounted else "a limit on file size"

    @contextlib.contextmanager
    def full(self) -> Iterator[None]:
        with self.ballast() if self.is_mounted else self.size_limit():
            yield

    @contextlib.contextmanager
    def ballast(self) -> Iterator[None]:
        path = self.server.directory / "ballast"
        with path.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(1 << 20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
        yield
        path.unlink()

    @contextlib.contextmanager
    def size_limit(self) -> Iterator[None]:
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (0, 0))
        yield
        self.server.kill()
        self.server.start()
