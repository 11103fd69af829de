"""Real servers for the end-to-end tests and the benchmarks, built from runnel-stack's parts.

TEST_BINARY names the runnel to test; the default is build/runnel.
"""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("TEST_BINARY", ROOT / "build" / "runnel")).resolve()

sys.path.append(str(ROOT / "conf"))

for name in [name for name in os.environ if name.startswith("RUNNEL_")]:
    del os.environ[name]
os.environ.setdefault("ASAN_OPTIONS", "handle_abort=1")
os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")
