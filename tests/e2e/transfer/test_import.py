"""runnel import, from files and through the API."""

import json
import os
import pty
import subprocess
from pathlib import Path
from typing import Any

import pytest

from harness import BINARY
from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import link_at
from reporting import backup_of

SOURCES = {
    "YOURLS": ("keyword,url,title,timestamp,ip,clicks\n"
               "7,https://example.org/seven,NULL,2015-02-03 04:05:06,192.0.2.9,41\n"
               'Call,tel:+15550100,"Ring, ring",2019-01-01 00:00:00,192.0.2.9,0\n'
               "call,https://example.org/lower,Grüße,2019-01-02 00:00:00,192.0.2.9,2\n",
               {"7": {"url": "https://example.org/seven", "title": None, "visits": 41,
                      "createdAt": "2015-02-03T04:05:06Z"},
                "Call": {"url": "tel:+15550100", "title": "Ring, ring"},
                "call": {"url": "https://example.org/lower", "title": "Grüße"}}),
    "YOURLS plugin": ("source,target,hits\r\n/wiki/,https://example.org/w?p=%2F,12\r\n",
                      {"wiki": {"url": "https://example.org/w?p=%2F", "visits": 12}}),
    "Shlink": ("createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n"
               "2022-06-07T10:00:00+02:00,old.test,hr/休暇,,https://example.org/h,Leave,a|b c,6\n",
               {"hr%2F%E4%BC%91%E6%9A%87": {"url": "https://example.org/h", "tags": ["a", "b c"],
                                            "createdAt": "2022-06-07T08:00:00Z"}}),
    "Dub": ("Short link,Destination URL,Clicks,Created at,Tags,Archived\n"
            'https://old.test/plans,https://example.org/p,3,2024-01-02T03:04:05.678Z,"\'-x, y",Yes',
            {"plans": {"url": "https://example.org/p", "tags": ["-x", "y"],
                       "createdAt": "2024-01-02T03:04:05.678Z"}}),
    "Bitly": ("Bitlink,Custom Bitlink,Long URL\nold.test/4Qq,old.test/wine,https://example.org/w\n",
              {"4Qq": {"url": "https://example.org/w"}, "wine": {"url": "https://example.org/w"}}),
    "Kutt": (json.dumps({"total": 1, "data": [
        {"address": "k9", "target": "https://example.org/k", "description": "Nine", "domain": None,
         "expire_in": "2090-01-01 00:00:00", "visit_count": 4, "password": False}]}),
        {"k9": {"url": "https://example.org/k", "title": "Nine", "visits": 4,
                "expireAt": "2090-01-01T00:00:00Z"}}),
}


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(domains="second.test", blocked_hosts="blocked.test")


@pytest.fixture(scope="module")
def uncounted_site(module_lab: Lab) -> Site:
    """For tests that follow links: a visit that is written late would upset the others' backups."""
    return module_lab.launch(count_visits=False)


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def run_import(site: Site, content: str, *options: str, status: int = 0) -> dict[str, Any]:
    """The summary's figures, with the notes, the format and the findings."""
    done = site.cli("import", "-", "--json", *options, input=content, check=False)
    assert done.returncode == status, done.stderr
    result = json.loads(done.stdout)
    return result["summary"] | {"notes": "\n".join(result["notes"]), "format": result["format"],
                                "findings": done.stderr}


@pytest.mark.parametrize("name", SOURCES)
def test_a_running_site_serves_each_format_at_once(site: Site, name: str) -> None:
    content, expected = SOURCES[name]
    for code in expected:
        assert site.head(f"/{code}").status == 404

    result = run_import(site, content, "--owner", "ann")

    assert (result["format"], result["created"]) == (name, len(expected))
    for code, fields in expected.items():
        assert site.head(f"/{code}").location == fields["url"]
        assert link_at(site, code).items() >= (fields | {"owner": "ann"}).items()
    is_dub = name == "Dub"  # It ignores letter case, and this site does not.
    assert run_import(site, content, "--verify", "--owner", "ann", status=is_dub)[
        "different" if is_dub else "verified"] == len(expected)


def test_a_second_run_and_a_dry_run_change_nothing(site: Site) -> None:
    content = "url,alias,clicks\nhttps://example.org/1,twice,5\nhttps://example.org/nameless,,2\n"
    before = backup_of(site)
    assert run_import(site, content, "--dry-run")["created"] == 2
    assert backup_of(site) == before

    assert run_import(site, content)["generatedCodes"] == 1
    after = backup_of(site)
    assert run_import(site, content)["unchanged"] == 2
    assert run_import(site, content, "--sync")["unchanged"] == 2
    assert backup_of(site) == after != before


def test_rejected_rows_can_be_mended_and_reimported(site: Site) -> None:
    Path("mine.csv").write_text("URL;Alias;Title\nexample.org/a;mend1;=cmd\n"
                                "https://example.org/b;fine;\nhttps://example.org/c;admin;\n")
    done = site.cli("import", "mine.csv", check=False)

    assert done.returncode == 1
    assert "line 2: rejected: URL 'example.org/a'" in done.stderr
    assert "line 4: rejected: the code 'admin' would be hidden" in done.stderr
    assert site.head("/fine").status == 302
    rejects = Path("mine.rejected.csv")
    assert ";'=cmd;" in rejects.read_text()

    rejects.write_text(rejects.read_text().replace("\nexample.org", "\nhttps://example.org")
                       .replace(";admin;", ";mend2;"))
    site.cli("import", rejects)
    assert link_at(site, "mend1")["title"] == "=cmd"
    assert site.head("/mend2").location == "https://example.org/c"


def test_broken_rows_stay_rejected_until_they_are_mended(site: Site) -> None:
    content = ('code,url,title\nq1,https://example.org/,"Open\nq2,https://example.org/?a,b,c\n'
               "q3,https://example.org/cut-of")
    for _ in range(3):
        result = run_import(site, content, status=1)
        assert (result["created"], result["rejected"]) == (0, 3)
        content = Path("import.rejected.csv").read_text()
    assert content.count("importProblem") == 1


def test_rejects_never_overwrite_the_file_being_read(site: Site) -> None:
    rejects = Path("import.rejected.csv")
    rejects.write_text("url\nnot a URL\n")
    assert site.cli("import", rejects, "--rejects", rejects, check=False).returncode == 2
    with rejects.open() as file:
        subprocess.run([BINARY, "--config", site.config, "import", "-"], stdin=file, check=False)

    assert rejects.read_text() == "url\nnot a URL\n"
    assert "not a URL" in Path("import.rejected.rejected.csv").read_text()


def test_generated_codes_avoid_those_that_are_taken(lab: Lab) -> None:
    site = lab.prepare(id_length=3, id_alphabet="abcdefghijklmnop")
    site.cli("migrate")
    content = "".join(f"https://example.org/{n}\n" for n in range(2200))

    assert run_import(site, content)["generatedCodes"] == 2200
    assert site.sql("SELECT COUNT(*) FROM links WHERE LENGTH(code) = 3") == [(2200,)]


@pytest.mark.parametrize("mode", [(), ("--sync",)])
def test_a_code_that_is_taken_is_a_conflict(site: Site, mode: tuple[str, ...]) -> None:
    code = site.create("https://example.org/native")["id"]
    result = run_import(site, f"code,url\n{code},https://example.org/else\n", *mode, status=1)

    assert "conflict" in result["findings"] and "example.org/native" in result["findings"]
    assert site.head(f"/{code}").location == "https://example.org/native"


def test_a_deleted_code_comes_back_only_once_it_is_freed(site: Site) -> None:
    content = "code,url\nfreed,https://example.org/back\n"
    run_import(site, content)
    site.cli("link", "delete", "freed")
    assert "was deleted in Runnel" in run_import(site, content, status=1)["findings"]

    site.cli("link", "delete", "--free", "freed")
    assert run_import(site, content, "--sync")["unchanged"] == 1
    assert run_import(site, content)["created"] == 1
    assert site.head("/freed").location == "https://example.org/back"


def test_a_row_without_a_code_comes_back_under_the_one_it_had(site: Site) -> None:
    row = "code,url\n,https://example.org/unnamed\n"
    code = run_import(site, row)["findings"].split()[-1]
    site.cli("link", "delete", "--free", code)

    assert run_import(site, row)["findings"].split()[-1] == code
    assert site.head(f"/{code}").location == "https://example.org/unnamed"

    site.cli("link", "delete", "--free", code)
    result = run_import(site, f"{row}{code},https://example.org/named\n", status=1)
    assert (result["created"], result["rejected"]) == (1, 1)
    assert site.head(f"/{code}").location == "https://example.org/named"
    assert run_import(site, row)["created"] == 1


def test_links_that_collide_on_the_default_domain_are_both_reported(site: Site) -> None:
    filler = "".join(f"a.test/fill{n},https://example.org/\n" for n in range(2100))
    content = (f"shortUrl,longUrl\na.test/clash,https://example.org/a\n{filler}"
               "b.test/clash,https://example.org/b\nsecond.test/clash,https://example.org/s\n")

    for mode in ("--dry-run",), (), ("--sync",):
        result = run_import(site, content, *mode, status=1)
        assert result["rejected"] == 1
        assert "line 2: warning: line 2103 wants" in result["findings"]
        assert "line 2103: rejected: collides with line 2," in result["findings"]
        assert "b.test is not configured" in result["notes"]
    assert site.head("/clash").location == "https://example.org/a"
    assert site.head("/clash", headers={"Host": "second.test"}).location == "https://example.org/s"


def test_a_collision_that_is_reimported_unmended_is_no_edit(site: Site) -> None:
    content = "code,url\nrival,https://example.org/first\nrival,https://example.org/second\n"
    for _ in range(3):
        assert "collides with" in run_import(site, content, "--sync", status=1)["findings"]
        content = Path("import.rejected.csv").read_text()

    assert site.head("/rival").location == "https://example.org/first"
    assert run_import(site, content.replace("\nrival,", "\nrival2,"), "--sync")["created"] == 1


def test_clicks_that_a_native_link_does_not_take_are_reported(site: Site) -> None:
    code = site.create("https://example.org/native")["id"]
    row = f"code,url,clicks\n{code},https://example.org/native,"

    assert run_import(site, row + "0\n")["findings"] == ""
    assert "clicks and details are left out" in run_import(site, row + "31\n")["findings"]


def test_sync_says_when_it_disables_a_link(site: Site) -> None:
    row = "code,url,password\nshut,https://example.org/,"
    run_import(site, row + "false\n")

    assert "has a password" in run_import(site, row + "true\n", "--sync")["findings"]
    assert site.head("/shut").status == 404


def test_what_would_behave_otherwise_is_reported(site: Site) -> None:
    content = json.dumps([{"address": "pw", "target": "https://example.org/", "password": True},
                          {"address": "ban", "target": "https://example.org/", "banned": True},
                          {"address": "blk", "target": "https://blocked.test/"}])
    findings = run_import(site, content)["findings"]

    assert "password" in findings and "banned" in findings and "blocked_hosts" in findings
    assert [site.head(f"/{code}").status for code in ("pw", "ban", "blk")] == [404] * 3
    assert run_import(site, content, "--verify", status=1)["different"] == 2


@pytest.mark.parametrize("number, edit, finding", [(number, *case) for number, case in enumerate([
    ({"url": "https://example.org/else"}, "Runnel to https://example.org/else"),
    ({"password": "secret"}, "asks for no password, but Runnel does"),
    ({"redirectStatus": 307}, "answers 301, but Runnel 307"),
    ({"forwardQuery": False}, "forwards the query, but Runnel does not"),
    ({"expireAt": None}, "has it expire 2090-01-01T00:00:00Z, but Runnel never"),
    ({"disabled": True}, "has it disabled"),
    ({"validFrom": "2080-01-01T00:00:00Z"}, "has it as not yet valid"),
    ({"maxVisits": 1}, "has used up its visits")])])
def test_verify_names_each_difference(uncounted_site: Site, number: int, edit: dict[str, Any],
                                      finding: str) -> None:
    site = uncounted_site
    content = ("code,url,redirectStatus,forwardQuery,expireAt\n"
               f"vf{number},https://example.org/v,301,true,2090-01-01T00:00:00Z\n")
    assert "has no such link" in run_import(site, content, "--verify", status=1)["findings"]
    run_import(site, content)
    assert run_import(site, content, "--verify")["verified"] == 1

    assert site.patch(f"/api/v1/urls/vf{number}", edit, key=site.admin).status == 200
    site.get(f"/vf{number}")
    assert finding in run_import(site, content, "--verify", status=1)["findings"]


def test_what_does_not_fit_is_cut_or_left_out_and_reported(site: Site) -> None:
    row = f"long,https://example.org/l,x{'é' * 2500},ok|{'t' * 101}\n"
    result = run_import(site, "code,url,title,tags\n" + 2 * row)

    assert (result["created"], result["unchanged"]) == (1, 1)
    long = link_at(site, "long")
    assert (long["title"], long["tags"]) == ("x" + "é" * 1999, ["ok"])
    for finding in "title was cut", "was left out", "the same link as on line 2":
        assert finding in result["findings"]


def test_sync_brings_in_the_sources_changes_and_keeps_runnels(site: Site) -> None:
    def source(*rows: str) -> str:
        return "code,url,title,clicks\n" + "".join(
            row.replace(",/", ",https://example.org/") + "\n" for row in rows)

    run_import(site, source("s1,/1,One,10", "s2,/2,Two,0", "s3,/3,,0", "s4,/4,,0"))
    assert site.head("/s1").location == "https://example.org/1"
    site.patch("/api/v1/urls/s1", {"title": "Ours"}, key=site.admin)
    site.patch("/api/v1/urls/s2", {"url": "https://example.org/ours"}, key=site.admin)
    site.delete("/api/v1/urls/s3", key=site.admin)
    later = source("s1,/moved,One,14", "s2,/theirs,Two,0", "s3,/3,,9", "s4,/4,,0", "s5,/5,,1")

    assert run_import(site, later, "--verify", status=1)["different"] == 4
    result = run_import(site, later, "--sync")

    assert (result["created"], result["updated"], result["visits"]) == (1, 1, 5)
    assert "s2 was edited both here and at the source" in result["findings"]
    assert [site.head(f"/s{n}").location for n in (1, 2, 5)] == [
        f"https://example.org/{path}" for path in ("moved", "ours", "5")]
    assert site.head("/s3").status == 404
    assert link_at(site, "s1").items() >= {"title": "Ours", "visits": 14}.items()
    after = backup_of(site)
    run_import(site, later, "--sync")
    assert backup_of(site) == after


def test_clicks_at_the_source_use_up_a_visit_limit(site: Site) -> None:
    content = "code,url,maxVisits,visits\nonce,https://x.test/,1,{}\nlater,https://x.test/,{},{}\n"
    run_import(site, content.format(0, "", 3))
    for _ in range(2):
        run_import(site, content.format(1, 9, 5), "--sync")

    assert site.get("/once").location is None
    assert [link_at(site, code)["visitsLeft"] for code in ("once", "later")] == [0, 4]


def test_what_sync_remembers_keeps_the_form_that_databases_hold(site: Site) -> None:
    run_import(site, "shortUrl,url,title,tags,expireAt,validFrom,maxVisits,redirectStatus,"
                     "forwardQuery,banned\n"
                     "old.test/kept,https://example.org/,T,a,2090-01-01,2020-01-01,256,307,y,y\n")

    assert site.sql("SELECT LOWER(HEX(digests)) FROM link_origins JOIN links ON id = link_id"
                    " WHERE code = 'kept'") == [("a8e52f48158cb965d5a3426949a293cdc02545e9bfc42c6d"
                                                 "256c372740a34f2c00d86f1e00d86f1e00d86f1e",)]


def test_a_run_after_a_kill_completes_and_doubles_nothing(lab: Lab) -> None:
    site = lab.prepare()
    site.cli("migrate")
    content = "url,code,clicks\n" + "".join(
        f"https://example.org/{n}?{'x' * 200},{f'c{n}' if n % 5 else ''},2\n" for n in range(4000))

    Path("many.csv").write_text(content)

    # Nobody reads its warnings, so it stands still once they have filled the pipe.
    with subprocess.Popen([BINARY, "--config", site.config, "import", "many.csv"],
                          stderr=subprocess.PIPE, pipesize=4096) as process:
        until(lambda: site.sql("SELECT 1 FROM links LIMIT 1"), "the first batch")
        process.kill()
    result = run_import(site, content)

    assert result["created"] > 0 and result["unchanged"] > 0
    assert site.sql("SELECT COUNT(*) FROM links") == [(4000,)]
    assert site.sql("SELECT SUM(visits) FROM link_visits") == [(8000,)]


def test_a_terminal_is_shown_progress(site: Site) -> None:
    Path("one.csv").write_text("url\nhttps://example.org/progress\n")
    screen, terminal = pty.openpty()
    subprocess.run([BINARY, "--config", site.config, "import", "one.csv"], stderr=terminal,
                   stdout=subprocess.DEVNULL, check=True)
    os.close(terminal)

    assert b"] 100%" in os.read(screen, 1000)
    os.close(screen)


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"), ("url\nhttps://example.org/\n".encode("utf-16"), "--encoding"),
    (b"a,b\n1,2\n", "url=HEADER"), (b'{"data": [{"target": "h', "cut off")])
def test_a_file_that_cannot_be_read_says_why(site: Site, content: bytes, cause: str) -> None:
    Path("bad").write_bytes(content)
    done = site.cli("import", "bad", check=False)

    assert done.returncode == 2 and cause in done.stderr


def test_a_faulty_row_that_passes_for_a_header_is_reported(site: Site) -> None:
    Path("tbd.csv").write_text("tbd1,example.org/x\ntbd2,TBD\ntbd3,https://example.org/tbd\n")
    done = site.cli("import", "tbd.csv", "--map", "code=1,url=2")

    assert "no link was read from before line 3" in done.stdout + done.stderr


def test_the_api_imports_through_the_same_code(site: Site) -> None:
    body = "Seite;Kurz;Am\nhttps://example.org/web;web;03/04/2021\ncafé;no;\n".encode()
    path = "/api/v1/import?dateOrder=dmy&map=url%3DSeite,code%3DKurz,createdAt%3DAm"

    assert site.post(path, body=body, key=site.key("author")).status == 403
    assert site.post(path + "&dryRun=true", body=body, key=site.admin).json["dryRun"]
    assert site.head("/web").status == 404
    result = site.post(path, body=body, key=site.admin).json

    assert (result["summary"]["created"], result["summary"]["rejected"]) == (1, 1)
    assert [(each["line"], each["kind"]) for each in result["reports"]] == [(3, "rejected")]
    assert "café;no;" in result["rejectedRows"]
    assert link_at(site, "web")["createdAt"] == "2021-04-03T00:00:00Z"
    assert site.post("/api/v1/import", body=body, key=site.admin).status == 400


def test_a_row_that_is_not_utf8_never_comes_back_looking_sound(site: Site) -> None:
    body = b"url,title\nhttps://example.org/latin,caf\xe9\n"
    result = site.post("/api/v1/import", body=body, key=site.admin).json
    assert result["summary"]["rejected"] == 1 and result["rejectedRows"] is None
    assert "not UTF-8" in result["notes"][0]

    Path("latin.csv").write_bytes(body)
    assert site.cli("import", "latin.csv", check=False).returncode == 1
    saved_by_an_editor = Path("latin.rejected.csv").read_text(errors="replace")
    assert run_import(site, saved_by_an_editor, status=1)["created"] == 0


@pytest.mark.parametrize("name, codec", [
    ("windows-1252", "cp1252"), ("UTF-16", "utf-16"), ("utf-16", "utf-16-le")])
def test_a_file_in_another_encoding_is_converted(site: Site, name: str, codec: str) -> None:
    content = f"code;url;title\r\n{codec};https://example.org/;5 €\r\n"
    Path("other.csv").write_bytes(content.encode(codec))
    site.cli("import", "other.csv", "--encoding", name)

    assert link_at(site, codec)["title"] == "5 €"


def test_a_batch_reads_no_more_links_than_it_names(lab: Lab) -> None:
    """Even by statistics from before the table grew."""
    site = lab.prepare(mariadb=lab.mariadb())  # Its counters are this test's alone.
    site.cli("migrate")
    site.sql("ALTER TABLE links STATS_AUTO_RECALC = 0")
    site.cli("import", "-", input="url,code\nhttps://example.org/,c1\n")
    site.sql("INSERT INTO links (id, change_no, domain, code, target, created_at, updated_at)"
             " SELECT seq, seq, '', seq, 'https://example.org/', 1, 1 FROM seq_2_to_20000")
    site.sql("FLUSH TABLES")
    site.sql("SET GLOBAL userstat = ON")

    site.cli("import", "-", "--dry-run", input="url,code\n" + "".join(
        f"https://example.org/,c{i}\nhttps://example.org/{i},\n" for i in range(500)))

    [(rows,)] = site.sql("SELECT rows_read FROM information_schema.table_statistics"
                         " WHERE table_name = 'links'")
    assert 1 <= rows < 100
