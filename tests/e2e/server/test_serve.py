"""The master and its workers: sockets, users, deaths, draining, and life without a master."""

import os
import pwd
import signal
import socket
import stat
import subprocess
import time
from pathlib import Path

import pytest

from harness import BINARY
from harness.fastcgi import FastCGI, encode
from harness.lab import SERVERS, Lab
from harness.site import LaunchedSite, Site
from harness.wait import TIMEOUT_S, until

TARGET = "https://example.com/"
BODY = b'{"url": "https://example.com/"}'

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change its user")


def proc_status(pid: int, name: str) -> list[str]:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return dict(line.split(":", 1) for line in lines)[name].split()


def has_ended(pid: int) -> bool:
    try:
        return proc_status(pid, "State")[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def await_workers(site: Site, count: int) -> list[int]:
    return until(lambda: len(pids := site.workers()) == count and pids, f"{count} workers")


def test_the_default_is_a_worker_per_core(stack: Site) -> None:
    assert len(stack.workers()) == len(os.sched_getaffinity(0))


def test_killed_workers_are_replaced_and_the_keeper_moves(lab: Lab) -> None:
    site = lab.launch(workers=3)
    path = f"/{site.create()['id']}"
    victims = await_workers(site, 3)
    assert site.status()["keeper"] in victims

    for pid in victims:
        os.kill(pid, signal.SIGKILL)

    until(lambda: len(set(site.workers()) - set(victims)) == 3)
    until(lambda: site.status()["keeper"] in set(site.workers()) - set(victims))
    site.settle()
    assert site.get(path).location == TARGET
    assert site.counters()["worker_deaths_total"] == 3


def test_a_worker_that_keeps_dying_is_replaced_ever_more_slowly(lab: Lab) -> None:
    site = lab.launch(workers=1)
    [worker] = site.workers()

    def replacement_delay_s() -> float:
        nonlocal worker
        killed_at = time.monotonic()
        os.kill(worker, signal.SIGKILL)
        [worker] = until(lambda: [pid for pid in site.workers() if pid != worker])
        return time.monotonic() - killed_at

    assert any(replacement_delay_s() > 0.75 for _ in range(10))
    assert site.get("/healthz").status == 200


def test_sigterm_lets_a_request_finish(lab: Lab) -> None:
    site = lab.launch(database_timeout="30s")
    workers = await_workers(site, 2)
    idle = lab.enter_context(site.fastcgi())
    assert idle.request("GET", "/healthz").status == 200

    with site.fastcgi() as busy, site.connect_sql() as holder:
        holder.begin()
        holder.query("SELECT * FROM counter FOR UPDATE")
        busy.send(encode("POST", "/api/v1/urls", BODY))
        until(lambda: site.sql("SELECT 1 FROM information_schema.processlist WHERE db = %s "
                               "AND info LIKE '%%counter%%UPDATE' AND id != CONNECTION_ID()",
                               site.database), "the request to reach MariaDB")
        site.master.signal(signal.SIGTERM)
        assert idle.input.read() == b""
        holder.commit()
        assert busy.receive().status == 201

    assert site.master.process.wait(30) == 0
    assert all(has_ended(pid) for pid in workers)


def test_workers_do_not_outlive_a_killed_master_and_it_can_start_again(lab: Lab) -> None:
    site = lab.launch()
    path = f"/{site.create()['id']}"
    workers = await_workers(site, 2)

    site.master.kill()

    until(lambda: all(has_ended(pid) for pid in workers))
    site.master.start()
    assert site.get(path).location == TARGET


def test_a_reload_leaves_out_and_names_what_needs_a_restart(lab: Lab) -> None:
    site = lab.launch(instance=f"test-{os.getpid()}")
    site.configure(hot_cache_size="2M", listen_mode="0660")
    assert site.cli("reload").stdout.endswith("needs a restart: listen_mode, hot_cache_size\n")
    site.configure(hot_cache_size="1M", listen_mode="0600")
    assert site.cli("reload").stdout == "reloaded\n"

    site.configure(database_name=f"{site.database}_other", redirect_status=307)
    assert "needs a restart" in site.cli("reload", check=False).stderr
    site.master.signal(signal.SIGHUP)
    until(lambda: site.log().count("needs_restart=database_name") >= 3, "every process to reload")
    code = site.create()["id"]
    until(lambda: site.get(f"/{code}").status == 307, "the other change to hold")
    assert site.sql("SELECT code FROM links") == [(code.encode(),)]


def test_a_reload_is_acknowledged_by_every_worker_or_fails(lab: Lab) -> None:
    site = lab.prepare()
    site.cli("migrate")
    secret = lab.directory() / "password"
    secret.touch()
    spawn_on_descriptor_0(lab, site)
    spawn_on_descriptor_0(lab, site, RUNNEL_DATABASE_PASSWORD_FILE=str(secret))
    site.settle()
    lab.callback(os.unlink, site.status()["segment"])
    until(lambda: site.status()["workers"] == 2, "both workers")

    site.cli("reload")
    assert site.counters()["reloads_total"] == 2
    secret.unlink()
    assert "not every worker" in site.cli("reload", check=False).stderr


def test_a_second_master_leaves_the_first_its_socket(stack: Site) -> None:
    second = stack.cli("serve", check=False, timeout_s=30)

    assert second.returncode != 0
    assert stack.setting("listen") in second.stderr
    with stack.fastcgi() as peer:
        assert peer.request("GET", "/healthz").status == 200


def test_two_instances_on_a_host_share_nothing(lab: Lab) -> None:
    one, other = lab.launch(), lab.launch()

    assert other.get(f"/{one.create()['id']}").status == 404
    assert [site.counters()["links_created_total"] for site in (one, other)] == [1, 0]
    assert stat.S_IMODE(os.stat(one.status()["segment"]).st_mode) == 0o600


def test_the_pid_file_names_the_master_while_it_runs(lab: Lab) -> None:
    pid_file = lab.directory() / "master.pid"
    site = lab.launch(pid_file=pid_file)

    assert int(pid_file.read_text()) == site.master.pid
    site.master.stop()
    assert not pid_file.exists()


def test_a_failed_start_leaves_no_pid_file(lab: Lab) -> None:
    pid_file = lab.directory() / "master.pid"
    site = lab.prepare(pid_file=pid_file)
    site.cli("migrate")
    site.sql("INSERT INTO migrations VALUES (1000, 1000, 0)")
    site.configure(instance=lab.instance_name())

    assert "too old to serve" in site.cli("serve", check=False, timeout_s=30).stderr
    assert not pid_file.exists()


@pytest.mark.parametrize("is_abstract", [False, True])
def test_systemd_is_notified_of_readiness_and_of_stopping(lab: Lab, is_abstract: bool) -> None:
    path = f"{lab.directory()}/notify"
    systemd = lab.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    systemd.bind("\0" * is_abstract + path)
    systemd.settimeout(TIMEOUT_S)
    site = lab.prepare()
    serve = site.master.command()
    site.master.command = lambda: ["env", f"NOTIFY_SOCKET={'@' * is_abstract}{path}", *serve]

    lab.start(site)
    assert systemd.recv(64) == b"READY=1"
    site.master.stop()
    assert systemd.recv(64) == b"STOPPING=1"


@pytest.mark.parametrize("server", [server for server in SERVERS if server != "apache"])
def test_the_socket_may_be_tcp(lab: Lab, server: str) -> None:
    site = lab.launch(server=server, listen=f"127.0.0.1:{lab.port()}")

    assert site.get(f"/{site.create()['id']}").location == TARGET


def open_to_nobody(lab: Lab, site: LaunchedSite) -> None:
    for directory in (lab.root, site.directory, Path(site.mariadb_socket).parent):
        directory.chmod(0o755)
    site.config.chmod(0o644)
    os.chmod(site.mariadb_socket, 0o666)


@as_root
def test_root_is_dropped_for_good(lab: Lab) -> None:
    nobody = pwd.getpwnam("nobody")
    site = lab.prepare(user="nobody", listen_group="www-data", listen_mode="0660",
                       mariadb=lab.mariadb(), memcached="")
    open_to_nobody(lab, site)
    lab.start(site)

    for pid in await_workers(site, 2):
        assert proc_status(pid, "Uid") == [str(nobody.pw_uid)] * 4
        assert proc_status(pid, "Gid") == [str(nobody.pw_gid)] * 4
        assert "0" not in proc_status(pid, "Groups")
    listener = Path(site.setting("listen"))
    assert (listener.group(), stat.S_IMODE(listener.stat().st_mode)) == ("www-data", 0o660)
    assert Path(site.status()["segment"]).owner() == "nobody"
    assert site.get(f"/{site.create()['id']}").location == TARGET


@as_root
def test_an_unknown_user_stops_the_start(lab: Lab) -> None:
    refused = lab.prepare(user="no-such-user").cli("serve", check=False, timeout_s=30)

    assert refused.returncode != 0
    assert "no-such-user" in refused.stderr


def spawn_on_descriptor_0(lab: Lab, site: Site,
                          **variables: str) -> tuple[subprocess.Popen[bytes], FastCGI]:
    """As mod_fcgid, lighttpd's bin-path and spawn-fcgi do."""
    directory = lab.directory()
    with socket.socket(socket.AF_UNIX) as listener, (directory / "worker.log").open("w") as log:
        listener.bind(str(directory / "worker.sock"))
        listener.listen()
        worker = lab.enter_context(subprocess.Popen(
            [BINARY], stdin=listener, stderr=log,
            env={"RUNNEL_CONFIG": str(site.config), **variables}))
    lab.callback(worker.terminate)
    return worker, lab.enter_context(FastCGI(directory / "worker.sock"))


def test_workers_on_descriptor_0_form_one_instance(lab: Lab) -> None:
    site = lab.prepare()
    site.cli("migrate")
    first, to_first = spawn_on_descriptor_0(lab, site)
    site.settle()
    lab.callback(os.unlink, site.status()["segment"])
    second, to_second = spawn_on_descriptor_0(lab, site)

    path = "/" + to_first.request("POST", "/api/v1/urls", BODY).json["id"]
    assert {peer.request("GET", path).location for peer in (to_first, to_second)} == {TARGET}
    status = site.status()
    assert (status["counters"]["redirects_total"], status["keeper"]) == (2, first.pid)

    first.terminate()
    assert first.wait(30) == 0
    until(lambda: site.status()["keeper"] == second.pid)
