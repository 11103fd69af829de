"""MariaDB on a loopback port, alone or as a node of a Galera cluster."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import pymysql
from runnel_stack.backends import MariaDB
from runnel_stack.process import run

from .lab import UNSYNCED, Lab
from .site import connect_sql
from .wait import until

PROVIDER = "/usr/lib/galera/libgalera_smm.so"

# A joining node aborts if its donor is evicted, and a busy machine can silence a donor for seconds.
# So nodes are quick to evict only while a test means one of them to go.
PATIENT, IMPATIENT = "evs.suspect_timeout=PT60S", "evs.suspect_timeout=PT2S"
TUNING = (f"gcache.size=16M;{PATIENT};evs.inactive_timeout=PT60S;evs.inactive_check_period=PT0.2S;"
          "evs.keepalive_period=PT0.4S;pc.recovery=false")


class NetworkedMariaDB(MariaDB):
    def __init__(self, lab: Lab, options: Sequence[str] = ()) -> None:
        self.port = lab.port()
        self.host = f"127.0.0.1:{self.port}"
        super().__init__(lab.directory(), UNSYNCED)
        self.serving_options = ["--skip-networking=0", "--bind-address=127.0.0.1",
                                f"--port={self.port}", *options]

    def command(self) -> list[str | Path]:
        return [*super().command(), *self.serving_options]

    def sql(self, statement: str) -> list[tuple[str, ...]]:
        with connect_sql(self.address) as connection, connection.cursor() as cursor:
            cursor.execute(statement)
            return list(cursor.fetchall())

    def status(self, name: str) -> str:
        return self.sql(f"SHOW GLOBAL STATUS LIKE '{name}'")[0][1]


class Node(NetworkedMariaDB):
    def __init__(self, lab: Lab) -> None:
        self.group_address = f"127.0.0.1:{lab.port()}"
        self.peers: list[Node] = []
        super().__init__(lab, [
            "--wsrep-on", f"--wsrep-provider={PROVIDER}", "--binlog-format=ROW",
            "--innodb-autoinc-lock-mode=2", f"--wsrep-node-address={self.group_address}",
            "--loose-plugin-wsrep-provider=OFF",  # In MariaDB 11.8 it would forbid isolate().
            f"--wsrep-sst-receive-address=127.0.0.1:{lab.port()}",
            f"--wsrep-provider-options=gmcast.listen_addr=tcp://{self.group_address};"
            f"ist.recv_addr=127.0.0.1:{lab.port()};{TUNING}"])

    def command(self) -> list[str | Path]:
        """With no peer running, it founds the cluster. Only then does it make Runnel's account."""
        running = ",".join(peer.group_address for peer in self.peers if peer.is_running())
        return [*(word for word in super().command() if "--init-file" not in str(word)),
                f"--wsrep-cluster-address=gcomm://{running}"]

    def privileges(self) -> list[str]:
        """Started by root, the rsync that receives a state transfer could not write it."""
        if os.geteuid() != 0:
            return []
        self.directory.parent.chmod(0o711)
        run("chown", "-R", "nobody", self.directory)
        return ["--reuid=nobody", "--regid=nogroup", "--clear-groups"]

    def is_ready(self) -> bool:
        try:
            return super().is_ready() and self.status("wsrep_local_state_comment") == "Synced"
        except (OSError, pymysql.Error):
            return False

    def catch_up(self) -> None:
        """Returns once it has applied all that the other nodes have committed."""
        def position(node: Node) -> int:
            return int(node.status("wsrep_last_committed"))

        goal = max(position(peer) for peer in self.peers if peer.is_running())
        until(lambda: position(self) >= goal, "the node to catch up")

    def tune(self, option: str) -> None:
        self.sql(f"SET GLOBAL wsrep_provider_options = '{option}'")

    @contextlib.contextmanager
    def leaving(self) -> Iterator[None]:
        """Ends once the other nodes have gone on without it."""
        for node in (self, *self.peers):
            node.tune(IMPATIENT)
        yield
        until(lambda: not self.is_ready() and all(
            peer.status("wsrep_cluster_size") == str(len(self.peers)) for peer in self.peers),
            "the node to be evicted")
        for node in filter(Node.is_running, (self, *self.peers)):
            node.tune(PATIENT)

    def kill(self) -> None:
        with self.leaving():
            super().kill()

    def isolate(self) -> None:
        """Cuts it off from the other nodes, but not from its clients."""
        with self.leaving():
            self.tune("gmcast.isolate=1")

    def rejoin(self) -> None:
        self.tune("gmcast.isolate=0")
        until(lambda: self.is_ready() or not self.is_running(), "the node to rejoin", timeout_s=90)
        assert self.is_running(), self.log_file.read_text(errors="replace")[-5000:]


def start_galera(lab: Lab, size: int = 3) -> list[Node]:
    first, *others = nodes = [Node(lab) for _ in range(size)]
    first.install()
    for node in others:
        shutil.copytree(first.data, node.data)
    for node in nodes:
        node.peers = [peer for peer in nodes if peer is not node]
        lab.enter_context(node)
    for statement in (first.directory / "account.sql").read_text().splitlines():
        first.sql(statement)
    return nodes
