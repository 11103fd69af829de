"""The command line, and the search for sanitizers' reports in whatever Runnel has printed."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from . import BINARY

SANITIZER_REPORT = re.compile(r"^.*(==\d+==.*Sanitizer|:\d+: runtime error: )", re.MULTILINE)


def assert_no_sanitizer_report(output: str, source: object) -> None:
    if found := SANITIZER_REPORT.search(output):
        raise AssertionError(f"a sanitizer spoke in {source}:\n{output[found.start():][:6000]}")


def runnel(*arguments: str | Path, input: str | bytes = b"", check: bool = True,
           env: Mapping[str, str] | None = None,
           timeout_s: float = 120) -> subprocess.CompletedProcess[str]:
    """Runs the binary. Its output is decoded with line ends and invalid bytes left as they are."""
    raw = subprocess.run([BINARY, *arguments], capture_output=True, timeout=timeout_s,
                         input=input.encode() if isinstance(input, str) else input,
                         env={**os.environ, **(env or {})})
    out, err = (data.decode(errors="surrogateescape") for data in (raw.stdout, raw.stderr))
    assert_no_sanitizer_report(err, arguments)
    assert not check or raw.returncode == 0, f"{arguments} exited with {raw.returncode}: {err}"
    return subprocess.CompletedProcess(raw.args, raw.returncode, out, err)
