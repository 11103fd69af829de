"""A link's notes, which have no code of their own: all of this comes from the table of fields."""

import json
import re

import pytest

from harness.lab import Lab
from harness.site import Site
from managing import URLS, assert_problem, edit, found, unique, visit

NOTES = '=Zoë\'s <b>"sale"</b>\n\n\task legal, 文档'


def notes_of(site: Site, code: str) -> str | None:
    return json.loads(site.cli("link", "show", code, "--json").stdout)["notes"]


def test_notes_are_stored_searched_edited_and_remembered(stack: Site) -> None:
    first, second = unique(), unique()
    link = stack.create(notes=f"{NOTES}\n{first}")
    assert link["notes"] == notes_of(stack, link["id"]) == f"{NOTES}\n{first}"
    assert found(stack, q=first) == [link["id"]]

    stack.cli("link", "edit", link["id"], "--notes", second)
    assert (found(stack, q=first), found(stack, q=second)) == ([], [link["id"]])
    assert edit(stack, link, notes=None)["notes"] is None
    history = stack.get(f"{URLS}/{link['id']}/history", key=stack.admin).json["items"]
    assert [change["previous"] for change in history[:2]] == [
        {"notes": second}, {"notes": link["notes"]}]


def test_notes_may_have_4000_bytes(stack: Site) -> None:
    assert stack.create(notes="é" * 2000)["notes"] == "é" * 2000
    for notes in "é" * 2000 + "x", "a\0b", "\x1b[2J", 7:
        reply = stack.post(URLS, {"url": "https://example.com/", "notes": notes}, key=stack.admin)
        assert_problem(reply, 400, "notes")


@pytest.mark.parametrize("fields", [{}, {"password": "sesame"}, {"disabled": True}])
def test_visitors_never_see_notes(stack: Site, fields: dict[str, object]) -> None:
    secret = unique()
    link = stack.create(notes=secret, **fields)
    for suffix in "", "+":
        reply = visit(stack, link, suffix)
        assert secret not in f"{reply.headers}{reply.body!r}"


def test_an_anonymous_retry_is_not_shown_the_notes_added_since(lab: Lab) -> None:
    site = lab.launch(anonymous_create=True)
    request = {"url": "https://example.com/"}
    link = site.post(URLS, request, headers={"Idempotency-Key": "once"}).json
    edit(site, link, notes="Suspected of phishing")
    again = site.post(URLS, request, headers={"Idempotency-Key": "once"}).json
    assert (again["id"], again["notes"]) == (link["id"], None)


def test_the_command_line_shows_each_line(stack: Site) -> None:
    shown = stack.cli("link", "show", stack.create(notes="one\r\n\r\ntwo\tthree")["id"]).stdout
    assert re.search(r"^notes +one\n +\n +two three$", shown, re.MULTILINE), shown


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_notes_come_back_from_an_export(lab: Lab, form: str) -> None:
    site, copy = lab.launch(), lab.launch()
    site.create(alias="noted", notes=NOTES)
    copy.cli("import", "-", input=site.cli("export", "--format", form).stdout)
    assert notes_of(copy, "noted") == NOTES
    assert found(copy, key=copy.key("reader"), q="legal") == ["noted"]


def test_a_sync_takes_the_sources_notes_unless_both_sides_changed(stack: Site) -> None:
    theirs, both = unique(), unique()

    def sync(notes: str) -> None:
        stack.cli("import", "-", "--sync", input="code,url,Notes\n" + "".join(
            f"{code},https://example.com/,{notes}\n" for code in (theirs, both)))

    sync("first")
    stack.cli("link", "edit", both, "--notes", "ours")
    sync("second")
    assert (notes_of(stack, theirs), notes_of(stack, both)) == ("second", "ours")
