"""A server that runs as a child of this program, and the directory that it keeps its files in."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

START_TIMEOUT_S = 120
STOP_TIMEOUT_S = 60


class StackError(Exception):
    """A failure whose message tells the user all that there is to know."""


def program(name: str) -> str:
    """Finds a program, also in the directories that only root has on its PATH."""
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not found:
        raise StackError(f"{name} is not installed")
    return found


def run(*command: str | Path) -> str:
    """Runs a command to its end, and returns what it printed."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise StackError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


def write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)


def connect(address: str | Path) -> socket.socket:
    """Connects to a socket's path, or to HOST:PORT."""
    if not str(address).startswith("/"):
        host, _, port = str(address).rpartition(":")
        return socket.create_connection((host.strip("[]"), int(port)), timeout=START_TIMEOUT_S)
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(str(address))
        peer.settimeout(START_TIMEOUT_S)
        return peer.dup()


@contextlib.contextmanager
def plain_name(directory: Path) -> Iterator[Path]:
    """A name for directory that fits a socket's address and needs quoting in no server's syntax."""
    if re.fullmatch(r"[\w./-]{1,70}", str(directory), re.ASCII):
        yield directory
        return
    with tempfile.TemporaryDirectory(prefix="runnel-", dir="/tmp") as parent:
        link = Path(parent, "stack")
        link.symlink_to(directory)
        yield link


class Server:
    """Keeps NAME.log and NAME.pid in its directory. It can be started again once it has ended,
    and is told to stop if the thread that started it ends first."""

    def __init__(self, name: str, directory: Path, address: str | Path) -> None:
        self.name = name
        self.directory = directory
        self.address = address
        self.log_file = directory / f"{name}.log"
        self.pid_file = directory / f"{name}.pid"
        self.process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str | Path]:
        """Prepares whatever the server needs, and returns its command line."""
        raise NotImplementedError

    def privileges(self) -> list[str]:
        """Options for setpriv."""
        return []

    def is_ready(self) -> bool:
        """May raise OSError instead of returning False."""
        connect(self.address).close()
        return True

    @property
    def pid(self) -> int:
        assert self.process
        return self.process.pid

    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def has_failed(self) -> bool:
        return self.process is not None and self.process.poll() not in (None, 0)

    def start(self) -> None:
        """Returns once the server answers."""
        command = ["setpriv", "--pdeathsig=TERM", *self.privileges(), "--", *self.command()]
        with self.log_file.open("ab") as log:
            # In a session of its own, a server is spared the terminal's Ctrl-C and stops in turn.
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log,
                                            stderr=log, start_new_session=True)
        self.pid_file.write_text(f"{self.pid}\n")

        deadline = time.monotonic() + START_TIMEOUT_S
        while self.is_running() and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if self.is_ready():
                    return
            time.sleep(0.02)
        self.stop()
        ending = self.log_file.read_text(errors="replace").splitlines()[-10:]
        raise StackError("\n".join([f"{self.name} did not start; {self.log_file} ends:", *ending]))

    def signal(self, number: int) -> None:
        if self.process:
            self.process.send_signal(number)

    def stop(self) -> None:
        """Returns once the server has ended, even if it was frozen."""
        if not self.process:
            return
        self.signal(signal.SIGTERM)
        self.signal(signal.SIGCONT)
        try:
            self.process.wait(STOP_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            os.killpg(self.pid, signal.SIGKILL)
            self.process.wait()
        self.pid_file.unlink(missing_ok=True)

    def kill(self) -> None:
        """Ends the server's first process without warning."""
        self.signal(signal.SIGKILL)
        self.stop()

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Meanwhile the server's first process accepts connections and answers nothing."""
        self.signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.pid, os.WSTOPPED)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
