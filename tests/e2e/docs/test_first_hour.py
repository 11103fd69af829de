"""The pages of docs/start/, as a reader with ./quickstart follows them.

Each block marked `sh` is run, and must print what the `text` block after it shows, or else nothing.
There, ... stands for any text. Blocks marked `sh server` need root: tests/install/ runs those.
"""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import BINARY, ROOT
from harness.lab import Lab
from harness.site import Site
from harness.wait import until

START = ROOT / "docs/start"


def pages() -> Iterator[Path]:
    """In the order of their links to the next."""
    page = START / "install.md"
    while page.parent == START:
        yield page
        [following] = re.findall(r"^\*\*Next:\*\* \[.*?\]\((.*?)\)", page.read_text(), re.MULTILINE)
        page = (START / following).resolve()


def blocks(page: Path) -> list[tuple[str, str]]:
    """Each block of code: the words that mark it, and its text."""
    return re.findall(r"^```(.*?)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def steps(page: Path) -> Iterator[tuple[str, str]]:
    """Commands, and the output that the page shows for them."""
    found = blocks(page)
    for (mark, commands), (next_mark, shown) in zip(found, [*found[1:], ("", "")]):
        assert mark in ("sh", "sh server", "sh quickstart", "text", "nginx"), page
        if mark == "sh":
            yield commands, shown if next_mark == "text" else ""


def is_as_shown(printed: str, shown: str) -> bool:
    pattern = ".*".join(re.escape(part) for part in shown.rstrip().split("..."))
    return bool(re.fullmatch(pattern, printed.rstrip(), re.DOTALL))


class Terminal:
    """Keeps its variables from one block to the next."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.variables = dict(os.environ)

    def paste(self, commands: str) -> str:
        result = subprocess.run(["bash", "-aeu", "-c", f"{commands}env -0 >.variables"],
                                cwd=self.directory, env=self.variables, text=True, timeout=120,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == 0, commands + result.stdout
        saved = (self.directory / ".variables").read_text().split("\0")[:-1]
        self.variables = dict(variable.split("=", 1) for variable in saved)
        return result.stdout


def has_saved_its_visits(site: Site) -> bool:
    report = json.loads(site.cli("link", "stats", "--json").stdout)
    return report["visits"] + report["botVisits"] == site.counters()["redirects_total"]


def wait_as_a_reader_would(site: Site, commands: str) -> None:
    """For the background work that is done by the time that someone has read on to the commands."""
    if "link stats" in commands:
        until(lambda: has_saved_its_visits(site), "the visits to be saved")
    if "[limit login]" in site.config.read_text().splitlines():
        until(Path(f"{site.setting('listen')}.outcomes").exists, "the gate's outcome socket")


def test_each_page_leads_to_the_next() -> None:
    assert sorted(pages()) == sorted(START.glob("*.md"))


def test_the_commands_print_what_the_pages_show(lab: Lab) -> None:
    """The stack is quickstart's, except that it has the tested program and a free port, and that it
    has from the start the options with which a later page restarts it."""
    clone = lab.directory()
    (clone / "build").mkdir()
    (clone / "build/runnel").symlink_to(BINARY)
    [restart] = [text for page in pages() for mark, text in blocks(page) if mark == "sh quickstart"]
    site = lab.stack(*shlex.split(restart)[1:], directory=clone / ".stack",
                     limits=ROOT / "conf/runnel.conf")
    address = f"http://127.0.0.1:{site.port}"
    terminal = Terminal(clone)

    for page in pages():
        for commands, shown in steps(page):
            wait_as_a_reader_would(site, commands)
            printed = terminal.paste(commands.replace("http://127.0.0.1:8080", address))
            assert is_as_shown(printed.replace(address, "https://s.example.com"), shown), (
                f"{page.name}:\n{commands}printed\n{printed}\nbut the page shows\n{shown}")
    assert terminal.variables["BASE"] == address
