"""The manual's links lead somewhere, and its index is complete."""

import re
from pathlib import Path

from harness import ROOT

INDEX = ROOT / "docs/README.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    parts = [target.partition("#") for target in targets if "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves() -> None:
    broken = [f"{page.relative_to(ROOT)}: {file.name}#{anchor}"
              for page in PAGES for file, anchor in links(page)
              if not file.exists() or anchor and anchor not in anchors(file)]
    assert not broken, "\n".join(broken)


def test_the_index_names_every_page() -> None:
    assert set(PAGES) - {file for file, _ in links(INDEX)} <= {INDEX, ROOT / "README.md"}
