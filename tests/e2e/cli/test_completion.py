"""Completion, by pressing Tab in bash and zsh."""

import os
import pty
import re
import select
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import BINARY
from harness.cli import runnel

# In each, Ctrl-T prints the line as it stands, and empties it.
BASH = r"""bind -x '"\C-t": printf "\n<<%s>>\n" "$READLINE_LINE"; READLINE_LINE='
"""
ZSH = r"""show() { printf "\n<<%s>>\n" "$BUFFER"; BUFFER= }; zle -N show; bindkey -e "^T" show
autoload -U compinit
"""
SETUPS = {
    "bash sourced": BASH + "source <(runnel completion bash)",
    "bash installed": BASH + "source /usr/share/bash-completion/bash_completion",
    "zsh sourced": ZSH + "compinit -uD; source <(runnel completion zsh)",
    "zsh installed": ZSH + "fpath=(~/functions $fpath); compinit -uD",
}


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def press(self, keys: str) -> tuple[str, str]:
        """What the shell printed meanwhile, and the line that it was left with."""
        os.write(self.descriptor, f"{keys}\x14".encode())
        output = b""
        while not (line := re.search(rb"\n<<(.*)>>\r", output)):
            assert select.select([self.descriptor], [], [], 30)[0], output
            output += os.read(self.descriptor, 65536)
        return output[:line.start()].decode(), line[1].decode()

    def complete(self, typed: str) -> str:
        return self.press(f"runnel {typed}\t")[1].removeprefix("runnel ").rstrip()


def write_script(shell: str, path: Path) -> None:
    path.parent.mkdir()
    path.write_text(runnel("completion", shell).stdout)


@pytest.fixture(scope="module", params=SETUPS)
def terminal(request: pytest.FixtureRequest,
             tmp_path_factory: pytest.TempPathFactory) -> Iterator[Terminal]:
    home = tmp_path_factory.mktemp("home")
    (home / "spring.csv").touch()
    write_script("bash", home / "completions/runnel")
    write_script("zsh", home / "functions/_runnel")
    (home / ".zshrc").write_text(SETUPS[request.param] + "\nPS1='ready> '\n")
    command = {"bash": ["bash", "--rcfile", ".zshrc"], "zsh": ["zsh", "-d"]}
    environment = {"HOME": str(home), "BASH_COMPLETION_USER_DIR": str(home), "TERM": "vt100",
                   "PATH": f"{BINARY.parent}:{os.environ['PATH']}", "LINES": "200",
                   "COLUMNS": "200"}
    ours, theirs = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", *command[request.param.split()[0]]], cwd=home,
                          env=environment, stdin=theirs, stdout=theirs, stderr=theirs) as shell:
        try:
            output = b""
            while b"ready> " not in output:
                assert select.select([ours], [], [], 30)[0], output
                output += os.read(ours, 65536)
            yield Terminal(ours)
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)


def test_tab_completes_commands_options_and_paths(terminal: Terminal) -> None:
    for typed, completed in {
        "mig": "migrate",
        "link cre": "link create",
        "help mig": "help migrate",
        "completion z": "completion zsh",
        "link create --max-v": "link create --max-visits",
        "link create https://a.test/?b=c --ali": "link create https://a.test/?b=c --alias",
        "link edit x --title 'a b' --max-v": "link edit x --title 'a b' --max-visits",
        "link list --json --conf": "link list --json --config",
        "--config link link cre": "--config link link create",
        "--config=x link cre": "--config=x link create",
        "import spr": "import spring.csv",
        "import --rejects spr": "import --rejects spring.csv",
        "status --config=spr": "status --config=spring.csv",
    }.items():
        assert terminal.complete(typed) == completed


def test_tab_offers_nothing_that_would_be_wrong(terminal: Terminal) -> None:
    for typed in ("link show spr", "link show mig", "import --owner spr", "status --max-v",
                  "link create --title --max-v", "link show -- --conf", "nothing mig", "key cle"):
        assert terminal.complete(typed) == typed


def test_every_command_is_completed(terminal: Terminal) -> None:
    names = re.findall(r"^  ([a-z-]+(?: [a-z-]+)?) +[A-Z]", runnel("help").stdout, re.MULTILINE)
    assert "link clear-stats" in names
    for name in names:
        if not any(other != name and other.startswith(name[:-1]) for other in names):
            assert terminal.complete(name[:-1]) == name


def test_the_choices_are_listed(terminal: Terminal) -> None:
    output, _ = terminal.press("runnel tag re\t\t")
    assert "rename" in output and "remove" in output


def test_another_shell_is_refused() -> None:
    done = runnel("completion", "fish", check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "bash and zsh" in done.stderr
