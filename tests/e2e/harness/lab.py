"""A lab starts servers on free ports and in temporary directories, and clears them all away."""

import contextlib
import os
import secrets
import socket
import subprocess
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from runnel_stack.backends import MariaDB, Memcached
from runnel_stack.instance import Instance
from runnel_stack.web import WEB_SERVERS, Nginx

from . import BINARY, ROOT
from .cli import assert_no_sanitizer_report
from .site import LaunchedSite, Site, StackSite, as_setting

RUNNEL_STACK = ROOT / "conf" / "runnel-stack"
SERVERS = tuple(WEB_SERVERS)

# Commits still survive the death of MariaDB, though not of the machine.
UNSYNCED = ("--innodb-flush-log-at-trx-commit=2", "--debug-no-sync", "--innodb-flush-method=nosync")


class Lab(contextlib.ExitStack):
    """Sites share the MariaDB and memcached of the outermost lab, which starts them on demand.
    Closing a lab fails if a sanitizer has reported in any of its logs."""

    def __init__(self, parent: Self | None = None,
                 on_site: Callable[[Site], None] = lambda site: None) -> None:
        super().__init__()
        self.outermost: Lab = parent.outermost if parent else self
        self.on_site = parent.on_site if parent else on_site
        self.root = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="runnel-test-")))
        self.callback(self.check_logs)
        self.backends: tuple[MariaDB, Memcached] | None = None

    def check_logs(self) -> None:
        for log in self.root.rglob("*.log"):
            assert_no_sanitizer_report(log.read_text(errors="replace"), log)

    def directory(self) -> Path:
        """A new one, whose path is short enough for sockets."""
        return Path(tempfile.mkdtemp(prefix="", dir=self.root))

    def port(self, address: str = "127.0.0.1") -> int:
        """While the lab holds it, bound but not listening, the kernel gives it to nobody else,
        yet a server that sets SO_REUSEADDR can listen there."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind((address, 0))
        return holder.getsockname()[1]

    def instance_name(self) -> str:
        """For a site that will fail to start, and so cannot be asked where its shared memory is."""
        name = f"test-{secrets.token_hex(4)}"
        self.callback(Path(f"/dev/shm/runnel-{name}").unlink, missing_ok=True)
        return name

    def mariadb(self, options: Sequence[str] = UNSYNCED) -> MariaDB:
        """A private one, to stop, kill, freeze and start again."""
        return self.enter_context(MariaDB(self.directory(), options))

    def memcached(self, options: Sequence[str] = ()) -> Memcached:
        """A private one, to stop, kill, freeze and start again."""
        return self.enter_context(Memcached(self.directory(), options))

    def shared_backends(self) -> tuple[MariaDB, Memcached]:
        lab = self.outermost
        lab.backends = lab.backends or (lab.mariadb(), lab.memcached())
        return lab.backends

    def prepare(self, sections: str = "", *, server: str = "nginx", beside: Site | None = None,
                mariadb: MariaDB | None = None, memcached: Memcached | str | None = None,
                binary: Path = BINARY, **settings: object) -> LaunchedSite:
        """Writes a site's settings, and starts nothing of it. It has a database of its own, yet to
        be migrated, or the back ends of the site that it stands beside. In base_url, {port} is the
        web server's."""
        port = self.port()
        given = {"workers": 2, "expected_links": 100_000, "hot_cache_size": "1M"}
        if beside:
            shared = ("database_host", "database_name", "memcached")
            given |= {name: beside.setting(name, "runnel") for name in shared}
        else:
            given |= {"database_host": (mariadb or self.shared_backends()[0]).address,
                      "database_name": f"runnel_{secrets.token_hex(4)}"}
        if memcached is not None:
            given["memcached"] = getattr(memcached, "address", memcached)
        elif not beside:
            given["memcached"] = self.shared_backends()[1].address
        overrides = {name: as_setting(value).replace("{port}", str(port))
                     for name, value in (given | settings).items()}

        instance = Instance(self.directory(), binary, server, port, overrides,
                            textwrap.dedent(sections))
        if isinstance(instance.web, Nginx):
            instance.web.workers = "1"
        instance.write_config()
        site = LaunchedSite(instance, server)
        if mariadb:
            site.mariadb_socket = str(mariadb.address)  # Even if Runnel goes by TCP.
        return site

    def start(self, site: LaunchedSite) -> LaunchedSite:
        """Migrates a prepared site's database, and returns once the site has settled."""
        site.cli("migrate")
        self.enter_context(site.instance.running())
        site.settle()
        self.on_site(site)
        return site

    def launch(self, sections: str = "", **options: object) -> LaunchedSite:
        """A running site, in a fraction of a second. Takes the arguments of prepare."""
        return self.start(self.prepare(sections, **options))

    def stack(self, *options: str | Path, server: str = "nginx", directory: Path | None = None,
              limits: str | Path = os.devnull, command: Sequence[str | Path] = ()) -> StackSite:
        """A run of the real runnel-stack, with back ends of its own, in a few seconds."""
        directory, port = directory or self.directory(), self.port()
        errors = self.directory() / "runnel-stack.log"
        with errors.open("w") as stderr:
            process = self.enter_context(subprocess.Popen(
                [*(command or ["setpriv", "--pdeathsig=TERM", RUNNEL_STACK, "--binary", BINARY]),
                 "--server", server, "--port", str(port), "--dir", directory, "--limits", limits,
                 *options],
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr, text=True))
        self.callback(process.terminate)
        assert process.stdout.readline() == f"ready: http://127.0.0.1:{port}\n", errors.read_text()

        site = StackSite(directory, server, port)
        site.process = process
        if (key_file := directory / "admin.key").exists():
            site.keys["admin", "admin"] = key_file.read_text().strip()
        site.settle()
        self.on_site(site)
        return site
