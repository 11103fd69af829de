"""Files of other programs, from the import to the redirect. Unit tests have the tables of cases."""

import json
import unicodedata
from pathlib import Path

import pytest

from harness.lab import Lab
from harness.site import Site
from managing import link_at

SHLINK = ("createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n"
          "2024-02-03T09:30:00Z,old.test,{0},https://old.test/{0},https://example.org/c,,,{1}\n")


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(count_visits=False)


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def run_import(site: Site, content: str | bytes, *options: str, status: int = 0) -> str:
    """All that the command prints."""
    Path("links").write_bytes(content.encode() if isinstance(content, str) else content)
    done = site.cli("import", "links", *options, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_shlinks_links_answer_as_they_did(site: Site) -> None:
    output = run_import(site, SHLINK.format("caf%C3%A9", 0))

    assert site.head("/caf%C3%A9?a=1").location == "https://example.org/c?a=1"
    assert "Shlink in its loose mode" in output and "ignore_case = true" in output


def test_a_domain_that_ignores_case_needs_no_advice(site: Site) -> None:
    Path("links").write_text(SHLINK.format("caseless", 0))
    done = site.cli("import", "links", "--dry-run", env={"RUNNEL_IGNORE_CASE": "true"})

    assert "1  links created" in done.stdout and "ignore_case" not in done.stdout


def test_sync_corrects_a_code_that_an_earlier_release_left_encoded(site: Site) -> None:
    run_import(site, "domain,code,url,visits\nold.test,th%C3%A9,https://example.org/c,5\n")
    site.cli("link", "edit", "th%C3%A9", "--title", "Ours")
    export = SHLINK.format("th%C3%A9", 8)

    assert "a sync corrects its code" in run_import(site, export, status=1)
    assert "1  links updated" in run_import(site, export, "--sync", "--dry-run")
    assert site.head("/th%C3%A9").status == 404
    assert "its code was corrected" in run_import(site, export, "--sync")

    for path in "/th%C3%A9", "/th%25C3%25A9":
        assert site.head(path + "?a=1").location == "https://example.org/c?a=1"
    assert link_at(site, "th%C3%A9").items() >= {"id": "thé", "title": "Ours", "visits": 8}.items()
    assert "1  links unchanged" in run_import(site, export, "--sync")


def test_a_question_stops_the_import_until_it_is_answered(site: Site) -> None:
    sheet = ("Links,,,\nURL,Kürzel,Titel,Date\nhttps://example.org/1,eins,Nr. 1,03/04/2025\n"
             "https://example.org/2,zwei,Nr. 2,28/01/2025\n")
    before = site.sql("SELECT COUNT(*) FROM links")

    assert "code=Kürzel" in run_import(site, sheet, status=2)
    assert "code=Kürzel" in site.post("/api/v1/import", body=sheet.encode(),
                                      key=site.admin).json["detail"]
    assert site.sql("SELECT COUNT(*) FROM links") == before
    assert "day first, as line 4" in run_import(site, sheet, "--map", "code=Kürzel")
    assert link_at(site, "eins")["createdAt"] == "2025-04-03T00:00:00Z"


def test_decomposed_accents_name_the_same_link(site: Site) -> None:
    rows = [f"{unicodedata.normalize(form, 'été')},https://example.org/e\n"
            for form in ("NFD", "NFC")]

    assert "1  links created" in run_import(site, "code,url\n" + "".join(rows))
    assert site.head("/%C3%A9t%C3%A9").location == "https://example.org/e"


@pytest.mark.parametrize("name, codec, mark", [
    ("windows-1252", "cp1252", ""), ("UTF-16", "utf-16-be", "\ufeff"),
    ("Shift_JIS", "shift_jis", "")])
def test_rejected_rows_come_back_as_the_file_was_saved(site: Site, name: str, codec: str,
                                                       mark: str) -> None:
    rows = "".join(f"{codec}{n}\texample.org\t§ {n}\r\n" for n in range(2))
    content = f"{mark}code\turl\ttitle\r\n{rows}"
    run_import(site, content.encode(codec), "--encoding", name, status=1)
    rejects = Path("links.rejected.csv").read_bytes().decode(codec)

    assert rejects.startswith(f"{mark}code\turl\ttitle\timportProblem\r\n{codec}0\texample.org\t§")
    run_import(site, rejects.replace("\texample", "\thttps://example").encode(codec),
               "--encoding", name)
    assert link_at(site, f"{codec}1")["title"] == "§ 1"


@pytest.mark.parametrize("content, name, cause", [
    (b"url\r\n" + 9000 * b"http://x/\r\n" + b"\x81", "windows-1252", "line 9002 is not"),
    ("url\nhttp://x/".encode("utf-16")[:-1], "UTF-16", "line 2 is not"),
    ("url\n".encode("utf-8-sig"), "latin1", "byte order mark"),
    (b"url\n", "latin1//IGNORE", "not the name of an encoding")], ids=range(4))
def test_a_wrong_encoding_is_refused(site: Site, content: bytes, name: str, cause: str) -> None:
    assert cause in run_import(site, content, "--encoding", name, status=2)


def test_golinks_export_redirects_as_golink_did(site: Site) -> None:
    targets = {"on-call": "https://example.org/rota", "who": "https://example.org/{{.User}}",
               "find": "https://example.org/?q={{QueryEscape .Path}}"}
    export = "".join(json.dumps({"Short": name, "Long": target, "Owner": "ann@example.org",
                                 "LastEdit": "2022-06-03T22:15:29.993978392Z"}) + "\n"
                     for name, target in targets.items())

    assert "template {{.User}}" in run_import(site, export, status=1)
    assert site.head("/oncall/may?x=1").location == "https://example.org/rota/may?x=1"
    assert site.head("/find/a%20b").location == "https://example.org/?q=a%20b"
    run_import(site, Path("links.rejected.jsonl").read_text().replace("{{.User}}", "me"))
    assert site.head("/who/x").location == "https://example.org/me/x"


def test_netlifys_rules_redirect_as_netlify_did(site: Site) -> None:
    rules = ("/docs/* https://example.org/d/:splat\n/app /index.html 200\n"
             "/shop https://example.org/de 302 Language=de\n/shop https://example.org/en 302!\n")
    assert "not read" not in site.cli("import", "-", "--dry-run", input=rules, check=False).stdout
    run_import(site, rules, status=1)

    reply = site.head("/docs/a/b?x=1")
    assert (reply.status, reply.location) == (301, "https://example.org/d/a/b?x=1")
    assert [site.head("/shop", headers={"Accept-Language": language}).location
            for language in ("de-CH", "fr")] == ["https://example.org/de", "https://example.org/en"]
    run_import(site, Path("links.rejected.txt").read_text().replace("/index.html 200",
                                                                    "https://example.org/app"))
    assert site.head("/app").location == "https://example.org/app"
