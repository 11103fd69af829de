"""A running Runnel as a test sees it: HTTP, the command line, its database and its counters."""

import collections
import contextlib
import functools
import json
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pymysql
from runnel_stack.instance import Instance
from runnel_stack.process import connect

from .cli import runnel
from .client import Client
from .fastcgi import FastCGI
from .wait import until


def as_setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def connect_sql(address: str | Path, database: str | None = None) -> pymysql.Connection:
    return pymysql.connect(unix_socket=str(address), user="root", database=database,
                           autocommit=True)


def children_of(pid: int) -> list[int]:
    listed = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True, text=True)
    return [int(line) for line in listed.stdout.split()]


class Site(Client):
    """Paths are relative to base_url's path. Requests carry no key unless they are given one."""

    def __init__(self, directory: Path, server: str, port: int) -> None:
        self.directory = directory
        self.server = server
        self.config = directory / "runnel.conf"
        super().__init__(port, urlsplit(self.setting("base_url")).path.rstrip("/"))
        self.database = self.setting("database_name", "runnel")
        self.mariadb_socket = self.setting("database_host")
        self.keys: dict[tuple[str, str], str] = {}

    def setting(self, name: str, default: str = "") -> str:
        """As the file has it."""
        lines = self.config.read_text().partition("\n[")[0].splitlines()
        return dict(line.split(" = ", 1) for line in lines if " = " in line).get(name, default)

    def cli(self, *arguments: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
        """Takes the options of harness.cli.runnel."""
        return runnel("--config", self.config, *arguments, **options)

    def key(self, role: str = "admin", owner: str = "") -> str:
        """The same secret for the same role and owner. The owner's default name is the role's."""
        owner = owner or role
        if (role, owner) not in self.keys:
            made = self.cli("key", "create", "--owner", owner, "--role", role)
            self.keys[role, owner] = made.stdout.strip()
        return self.keys[role, owner]

    @functools.cached_property
    def admin(self) -> str:
        return self.key("admin")

    def create(self, url: str = "https://example.com/", key: str | None = None,
               **fields: Any) -> dict[str, Any]:
        """Returns the new link. Without a key it is anonymous, if its fields allow that, or else
        the admin's."""
        if key is None and fields.keys() - {"expireAt"}:
            key = self.admin
        reply = self.post("/api/v1/urls", {"url": url, **fields}, key=key)
        assert reply.status == 201, reply
        return reply.json

    def connect_sql(self) -> pymysql.Connection:
        """As root, with autocommit."""
        return connect_sql(self.mariadb_socket, self.database)

    def sql(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        """%s marks a value. Runnel's text columns come back as bytes."""
        with self.connect_sql() as connection, connection.cursor() as cursor:
            cursor.execute(statement, values or None)
            return list(cursor.fetchall())

    def flush_memcached(self) -> None:
        """Empties it for every site that shares it."""
        with connect(self.setting("memcached")) as peer:
            peer.sendall(b"flush_all\r\n")
            assert peer.recv(16) == b"OK\r\n"

    def fastcgi(self) -> FastCGI:
        """A connection that bypasses the web server. There is none under mod_fcgid."""
        return FastCGI(self.setting("listen"))

    def status(self) -> dict[str, Any]:
        return json.loads(self.cli("status", "--json").stdout)

    def counters(self) -> dict[str, int]:
        return self.status()["counters"]

    @contextlib.contextmanager
    def counting(self) -> Iterator[dict[str, int]]:
        """After the block, the dictionary says by how much each counter grew during it."""
        before = collections.Counter(self.counters())
        growth: dict[str, int] = {}
        yield growth
        growth.update({name: count - before[name] for name, count in self.counters().items()})

    def settle(self) -> None:
        """Waits until the Bloom filter is built and every committed change has been applied."""
        [(last_change,)] = self.sql("SELECT last_change FROM counter")

        def is_settled() -> bool:
            status = json.loads(self.cli("status", "--json", check=False).stdout or "null")
            return bool(status and status["filter"]["built"] and status["follower"]["fresh"]
                        and status["follower"]["position"] >= last_change)

        until(is_settled, "the keeper to catch up")

    def pid(self, name: str = "runnel") -> int:
        """Of runnel (the master) or web; in a runnel-stack also of mariadb or memcached."""
        return int((self.directory / f"{name}.pid").read_text())

    def workers(self) -> list[int]:
        return children_of(self.pid())

    def log(self) -> str:
        name = "web.log" if self.server == "apache" else "runnel.log"
        return (self.directory / name).read_text(errors="replace")


class StackSite(Site):
    """One that runnel-stack runs."""

    process: subprocess.Popen[str]

    def stop(self, number: int = signal.SIGTERM) -> int:
        self.process.send_signal(number)
        return self.process.wait(120)


class LaunchedSite(Site):
    """One whose master and web server the test can stop, kill, freeze and start."""

    def __init__(self, instance: Instance, server: str) -> None:
        super().__init__(instance.config.parent, server, instance.web.mount.port)
        self.instance = instance
        self.master = instance.master
        self.web = instance.web

    def configure(self, sections: str | None = None, **settings: object) -> None:
        """Rewrites the file, for a reload or a restart to take up."""
        self.instance.settings.update({name: as_setting(value) for name, value in settings.items()})
        if sections is not None:
            self.instance.sections = sections
        self.instance.write_config()

    def restart(self, cold: bool = False) -> None:
        """Stops and starts the master. A cold start has lost the shared memory."""
        segment = Path(self.status()["segment"])
        self.master.stop()
        if cold:
            segment.unlink()
        self.master.start()
        self.settle()
