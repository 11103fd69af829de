"""The manual's way to keep the background work going under mod_fcgid."""

import re
import signal
import subprocess

from harness import ROOT
from harness.lab import Lab
from harness.wait import until


def cron_command(file: str) -> str:
    [command] = re.findall(r"(?:\* ){5}nobody (.*)", (ROOT / file).read_text())
    return command


def test_the_cron_job_starts_the_keeper_after_a_reload_of_apache(lab: Lab) -> None:
    command = cron_command("docs/guides/outbound.md")
    assert command == cron_command("conf/apache/runnel-fcgid.conf")
    site = lab.launch(server="apache")
    site.web.signal(signal.SIGUSR1)
    until(lambda: not site.web.pool(), "the workers to end")
    site.cli("link", "create", "https://example.com/")

    port = str(site.web.address).rpartition(":")[2]
    local = command.replace("https://s.example.com", f"http://localhost:{port}")
    subprocess.run(local.split(), env={"PATH": "/usr/bin"}, check=True)
    site.settle()
    assert site.web.pool() == {site.status()["keeper"]}
