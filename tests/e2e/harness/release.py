"""A later release, made of the build under test: another version, and one more migration."""

import subprocess
from pathlib import Path

from . import BINARY, ROOT

NEXT_VERSION = "next"
MIGRATION = """
static struct slice next_sql(void)
{
    return SLICE("ALTER TABLE links ADD COLUMN IF NOT EXISTS note BLOB NOT NULL DEFAULT '';");
}
"""

# The version names the layout of shared memory, and shows in the metrics. These objects come
# before the library, so the linker leaves the library's own out.
RULE = """next-release:
\t$(COMPILE) -w -UPACKAGE_VERSION -DPACKAGE_VERSION='"{version}"' $(LDFLAGS) -o {program} \
    {migrate} $(srcdir)/src/server/instance.c $(srcdir)/src/http/ops/status_report.c \
    $(runnel_OBJECTS) $(LDADD) $(LIBS)
"""


def build_next_release(directory: Path, oldest_reader: int = 1) -> Path:
    """Needs the directory that the binary was built in."""
    head, table, tail = (ROOT / "src/store/migrate.c").read_text().partition(
        "static const struct migration {")
    assert table
    migrate, program = directory / "migrate.c", directory / "runnel-next"
    migrate.write_text(head + MIGRATION + table
                       + tail.replace(" };", f" {{ next_sql, {oldest_reader} }} }};", 1))
    rule = RULE.format(version=NEXT_VERSION, program=program, migrate=migrate)
    subprocess.run(["make", "-sC", BINARY.parent, "--old-file=Makefile", f"--eval={rule}",
                    "next-release"], check=True)
    return program
