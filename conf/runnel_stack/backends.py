"""MariaDB and memcached, each on a unix socket that only this user can reach."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .process import Server, connect, program, run

# Runnel's account has the rights that an operator would give it, and no more.
ACCOUNT = """\
CREATE USER IF NOT EXISTS runnel@localhost;
GRANT ALL ON `runnel%`.* TO runnel@localhost;
"""


def consent_to_root() -> list[str]:
    return ["--user=root"] if os.geteuid() == 0 else []


class MariaDB(Server):
    """Neither root nor runnel has a password."""

    def __init__(self, directory: Path, options: Sequence[str] = ()) -> None:
        super().__init__("mariadb", directory, directory / "mariadb.sock")
        self.data = directory / "mariadb"
        # At its start MariaDB clears out temporary tables, in a shared /tmp those of others too.
        self.options = [f"--tmpdir={directory}", "--innodb-log-file-size=64M", *consent_to_root(),
                        *options]

    def install(self) -> None:
        """Builds the data directory aside, so that an interrupted first start leaves none."""
        draft = self.directory / "mariadb.new"
        shutil.rmtree(draft, ignore_errors=True)
        run(program("mariadb-install-db"), "--no-defaults", f"--datadir={draft}", "--skip-test-db",
            "--auth-root-authentication-method=normal", "--skip-name-resolve",
            "--force",  # Or it insists on looking up the machine's name.
            *self.options)
        draft.rename(self.data)

    def command(self) -> list[str | Path]:
        if not self.data.exists():
            self.install()
        account = self.directory / "account.sql"
        account.write_text(ACCOUNT)
        return [program("mariadbd"), "--no-defaults", f"--datadir={self.data}",
                f"--socket={self.address}", "--skip-networking", f"--init-file={account}",
                "--max-connections=1000", *self.options]

    def is_ready(self) -> bool:
        os.chmod(self.address, 0o600)
        with connect(self.address) as peer:
            return peer.recv(1) != b""  # It listens well before it greets.


class Memcached(Server):
    def __init__(self, directory: Path, options: Sequence[str] = ()) -> None:
        super().__init__("memcached", directory, directory / "memcached.sock")
        self.options = [*consent_to_root(), *options]

    def command(self) -> list[str | Path]:
        return [program("memcached"), f"--unix-socket={self.address}", "--memory-limit=256",
                *self.options]
