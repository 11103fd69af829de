"""runnel link: the same results as the API, as tables or as JSON."""

import json
import subprocess
import unicodedata

import pytest

from harness.cli import runnel
from harness.site import Site
from managing import FUTURE, URLS, Link, page, unique, visit

TARGET = "https://example.com/"


def link_command(site: Site, *arguments: str, **options: object) -> Link:
    return json.loads(site.cli("link", *arguments, "--json", **options).stdout)


def test_a_change_is_in_force_when_the_command_returns(any_stack: Site) -> None:
    link = {"id": unique()}
    assert visit(any_stack, link).status == 404
    short_url = any_stack.cli("link", "create", TARGET, "--alias", link["id"]).stdout
    assert short_url == f"{any_stack.url}/{link['id']}\n"
    assert visit(any_stack, link).location == TARGET
    any_stack.cli("link", "edit", short_url.strip(), "--url", TARGET + "new")
    assert visit(any_stack, link).location == TARGET + "new"
    assert any_stack.cli("link", "delete", link["id"]).stdout == ""
    assert visit(any_stack, link).status == 404


def test_flags_set_and_clear_every_field(stack: Site) -> None:
    link = link_command(stack, "create", TARGET, "--title", "Été", "--tag", "a b", "--tag", "c",
                        "--owner", "zoë", "--expire-at", FUTURE, "--max-visits", "3",
                        "--valid-from", "2020-01-01T00:00:00Z", "--redirect-status", "307",
                        "--forward-query", "--disabled", "--password", "-", input="secret\r\n")
    assert link.items() >= {"title": "Été", "tags": ["a b", "c"], "owner": "zoë", "maxVisits": 3,
                            "expireAt": FUTURE, "validFrom": "2020-01-01T00:00:00Z",
                            "redirectStatus": 307, "forwardQuery": True, "disabled": True}.items()
    assert link == stack.get(f"{URLS}/{link['id']}", key=stack.admin).json
    assert link == link_command(stack, "show", link["id"])

    edited = link_command(stack, "edit", link["id"], "--title", "", "--tag", "", "--expire-at", "",
                          "--max-visits", "", "--no-forward-query", "--enabled")
    assert edited.items() >= {"title": None, "tags": [], "expireAt": None, "maxVisits": None,
                              "forwardQuery": False, "disabled": False, "owner": "zoë"}.items()
    assert stack.post(f"/{link['id']}", body=b"password=secret").location == TARGET
    history = stack.get(f"{URLS}/{link['id']}/history", key=stack.admin).json
    assert link_command(stack, "history", link["id"]) == history


def width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) == "W" else 1
               for c in text)


def test_a_list_is_an_aligned_table(stack: Site) -> None:
    tag = unique()
    for owner in ("文档部", "zoe\u0308", "al"):
        stack.create(TARGET + "x" * 200, owner=owner, tags=[tag], title="\u202eevil")

    listed = stack.cli("link", "list", "--tag", tag)
    heading, *rows = listed.stdout.splitlines()
    assert [width(row[:row.index(TARGET)]) for row in rows] == [heading.rindex("URL")] * 3
    assert max(map(width, rows)) < 160 and "\u202e" not in listed.stdout and listed.stderr == ""

    first = link_command(stack, "list", "--tag", tag, "--limit", "2")
    assert first == page(stack, tag=tag, limit=2)
    assert first["next"] in stack.cli("link", "list", "--tag", tag, "--limit", "2").stderr
    rest = link_command(stack, "list", "--tag", tag, "--cursor", first["next"])
    assert [link["owner"] for link in rest["items"]] == ["文档部"]


def test_show_lists_the_fields_that_are_set(stack: Site) -> None:
    link = stack.create(TARGET, tags=["a", "b"])
    lines = stack.cli("link", "show", link["id"]).stdout.splitlines()
    shown = dict(line.split(maxsplit=1) for line in lines)
    assert shown.items() >= {"url": TARGET, "tags": "a, b", "disabled": "no"}.items()
    assert "title" not in shown


def test_disable_needs_to_be_applied(stack: Site) -> None:
    link = stack.create(tags=[tag := unique()])
    trial = stack.cli("link", "disable", "--tag", tag).stdout
    assert link["shortUrl"] in trial and "would disable 1 link." in trial
    assert visit(stack, link).status == 302
    assert stack.cli("link", "disable", "--tag", tag, "--apply").stdout == "Disabled 1 link.\n"
    assert visit(stack, link).status == 404


@pytest.mark.parametrize("arguments, code, cause", [
    (["create"], 2, "URL"),
    (["create", "example.com"], 2, "runnel: url: "),
    (["create", "example.com"], 2, "scheme"),
    (["create", TARGET, "--max-visits", "many"], 2, "runnel: --max-visits: must be a whole"),
    (["create", TARGET, "--expire-at", "soon"], 2, "runnel: --expire-at: "),
    (["create", TARGET, "--tag", "x" * 101], 2, "runnel: --tag: "),
    (["create", TARGET, "--valid-from", "2041-01-01T00:00:00Z", "--expire-at",
      "2040-01-01T00:00:00Z"], 2, "runnel: --valid-from: must lie before the expiry"),
    (["create", TARGET, "--title", "caf\udce9"], 2, "title"),
    (["create", TARGET, "--password", "-"], 2, "standard input"),
    (["create", TARGET, "--password", ""], 2, "password"),
    (["create", TARGET, "--colour"], 2, "colour"),
    (["edit", "unknown"], 2, "something to change"),
    (["list", "--state", "gone"], 2, "runnel: --state: "),
    (["disable", "--apply"], 2, "at least one"),
    (["show", "unknown"], 1, "no such link"),
    (["delete", "unknown"], 1, "no such link"),
])
def test_a_failure_has_a_cause_and_an_exit_code(stack: Site, arguments: list[str], code: int,
                                                cause: str) -> None:
    result = stack.cli("link", *arguments, check=False)
    assert (result.returncode, result.stdout) == (code, "")
    assert cause in result.stderr


def test_the_man_page_is_clean_and_has_the_commands() -> None:
    source = runnel("help", "--man").stdout
    rendered = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=source,
                              capture_output=True, text=True, check=True)
    assert rendered.stderr == ""
    for text in ("runnel link create URL", "--expire-at TIME", "runnel key revoke ID"):
        assert text in rendered.stdout
