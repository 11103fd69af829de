"""Which source --sync and --verify take a row for, and what --verify finds that no row says."""

import csv
import io
import json
import re
from typing import Any

import pytest

from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import link_at

FIREFOX = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}
URL = "https://example.org/"
RUNNEL = "code,url,usedVisits,botVisits,visits"


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(domains="a.test, b.test", shlink_api=True)


def run(site: Site, content: str, *options: str) -> dict[str, Any]:
    done = site.cli("import", "-", "--json", "--rejects", "/dev/null", *options, input=content,
                    check=False)
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    return result["summary"] | {"notes": "\n".join(result["notes"]), "findings": done.stderr,
                                "status": done.returncode}


def test_runnels_own_counts_are_not_added_again(site: Site) -> None:
    sources = {"yourls": "keyword,url,clicks\nyourls,{},{}\n",
               "sheet": "code,url,visits\nsheet,{},{}\n",
               "hosted": f"shortUrl,url,visits\n{site.origin}/hosted,{{}},{{}}\n",
               "runnel": RUNNEL + "\nrunnel,{},,0,{}\n"}

    def totals() -> list[int]:
        return [link_at(site, code)["visits"] for code in sources]

    for code, source in sources.items():
        run(site, source.format(URL, 100))
        for _ in range(10):
            site.get(f"/{code}", headers=FIREFOX)
    until(lambda: totals() == [110] * 4, "the visits to be written")

    exported = site.cli("export").stdout
    listed = "".join("{shortUrl},{url},{visits},{botVisits}\n".format(**link_at(site, code))
                     for code in sources)
    for echo in (exported, exported, "shortUrl,url,visits,botVisits\n" + listed,
                 f"code,url,visits\nyourls,{URL},110\n"):
        result = run(site, echo, "--sync")
        assert (result["visits"], totals()) == (0, [110] * 4) and "own counts" in result["notes"]
    assert "a sync brings" not in run(site, exported)["notes"]

    # The sources' own later clicks are all still due.
    for code, source in sources.items():
        assert run(site, source.format(URL, 115 if code == "runnel" else 103), "--sync")["visits"]
    assert totals() == [113, 113, 113, 125]
    other_runnel = f"shortUrl,{RUNNEL}\nhttps://other.test/runnel,runnel,{URL},,0,116\n"
    assert run(site, other_runnel, "--sync")["visits"] == 1


def test_nor_are_they_when_the_shlink_that_is_read_is_runnel(site: Site) -> None:
    run(site, "shortCode,shortUrl,longUrl,domain,visits\n"
              f"shlink,http://a.test/shlink,{URL},a.test,5\n")
    site.get("/shlink", headers=FIREFOX | {"Host": "a.test"})
    until(lambda: link_at(site, "shlink?domain=a.test")["visits"] == 6, "the visit to be written")
    done = site.cli("import", "--shlink", site.origin, "--sync", "--rejects", "/dev/null",
                    env={"SHLINK_API_KEY": site.admin}, check=False)
    assert link_at(site, "shlink?domain=a.test")["visits"] == 6
    assert "own counts" in done.stdout, done


def test_a_sync_follows_the_sources_password_unless_one_was_set_here(site: Site) -> None:
    def sync(password: str) -> tuple[bool, bool]:
        run(site, f"code,url,password\nguarded,{URL},{password}\n", "--sync")
        return link_at(site, "guarded")["hasPassword"], link_at(site, "guarded")["disabled"]

    assert [sync(each) for each in ("", "true", "")] == [
        (False, False), (True, True), (False, False)]
    site.patch("/api/v1/urls/guarded", {"password": "ours"}, key=site.admin)
    run(site, site.cli("export").stdout, "--sync")
    assert [sync(each) for each in ("", "true", "")] == [(True, False)] * 3
    assert site.post("/guarded", body=b"password=ours").location == URL


def test_an_edited_export_counts_as_edits_made_here(site: Site) -> None:
    source = f"keyword,url,title\nedited,{URL},Theirs\n"
    run(site, source)
    for title in "First", "Second", "Theirs", "Last":
        rows = csv.DictReader(io.StringIO(site.cli("export").stdout.lstrip("\ufeff")))
        [row] = [row | {"title": title} for row in rows if row["code"] == "edited"]
        run(site, ",".join(row) + "\n" + ",".join(row.values()) + "\n", "--sync")
        run(site, source, "--sync")
        assert link_at(site, "edited")["title"] == title


def test_another_programs_row_is_no_edit(site: Site) -> None:
    run(site, f"keyword,url\nshared,{URL}\n")
    kutts = json.dumps([{"address": "shared", "target": URL + "kutt"}])
    assert "conflict" in run(site, kutts, "--sync")["findings"]


def test_a_link_from_before_programs_were_noted_is_adopted(site: Site) -> None:
    source = "keyword,url,clicks\nearly,https://example.org/,{}\n"
    run(site, source.format(1), "--owner", "ann")
    site.sql("UPDATE link_origins JOIN links ON id = link_id"
             " SET program = '', link_origins.owner = '' WHERE code = 'early'")
    assert "a sync brings" not in run(site, source.format(1), "--owner", "ann")["notes"]
    assert run(site, source.format(3), "--sync")["visits"] == 2
    assert run(site, f"code,url,clicks\nearly,{URL},9\n", "--sync")["visits"] == 0


def test_a_sync_sets_the_owner_unless_one_was_chosen_here(site: Site) -> None:
    def owners() -> list[str]:
        return [link_at(site, code)["owner"] for code in ("o1", "o2")]

    source = f"code,url\no1,{URL}\no2,{URL}\n"
    run(site, source)
    assert "belong to ann" in run(site, source, "--verify", "--owner", "ann")["findings"]
    assert run(site, source, "--sync", "--owner", "ann")["updated"] == 2
    assert owners() == ["ann", "ann"]

    site.patch("/api/v1/urls/o2", {"owner": "heir"}, key=site.admin)
    for options in ("--owner", "ann"), ():
        assert run(site, source, "--sync", *options)["updated"] == 0
    assert "Runnel's owner is kept" in run(site, source, "--sync", "--owner", "bob")["findings"]
    assert owners() == ["bob", "heir"]
    run(site, f"code,url,owner\no1,{URL},cy\no2,{URL},\n", "--sync")
    assert owners() == ["cy", "heir"]


def test_verify_finds_what_the_source_no_longer_lists(site: Site) -> None:
    def source(*codes: str, header: str = "keyword,url") -> str:
        return header + "\n" + "".join(f"{code},{URL}{code}\n" for code in codes)

    here = "--domain", "a.test"
    many = [f"n{number}" for number in range(1100)]
    run(site, source("kept", "moved", "off", "dead", "", *many, "gone", "old"), *here)
    run(site, source("mended", header="keyword,url,importProblem"), *here)
    run(site, source("sheet", header="code,url"), *here)
    run(site, source("elsewhere"), "--domain", "b.test")
    site.create(URL, alias="native", domain="a.test")
    site.patch("/api/v1/urls/moved?domain=a.test", {"rename": "here"}, key=site.admin)
    site.patch("/api/v1/urls/off?domain=a.test", {"disabled": True}, key=site.admin)
    site.delete("/api/v1/urls/dead?domain=a.test", key=site.admin)

    result = run(site, source("kept", "moved", "", *many, "new"), "--verify", *here)
    assert (result["different"], result["status"]) == (3, 1)
    for code in "gone", "old":
        assert f"/{code}: the source no longer lists it" in result["findings"]
    partial = source("mended", header="keyword,url,importProblem")
    assert run(site, partial, "--verify", *here)["status"] == 0


def test_sheets_of_one_host_are_told_apart_by_the_links_that_came_together(site: Site) -> None:
    def sheet(*codes: str) -> str:
        return "code,url\n" + "".join(f"{code},{URL}\n" for code in codes)

    def missed(*codes: str) -> list[str]:
        findings = run(site, sheet(*codes), "--verify")["findings"]
        return re.findall(r"/(\w+): the source no longer", findings)

    run(site, sheet("ann1", "ann2"))
    run(site, sheet("bob1", "bob2"))
    run(site, sheet("ann3", "ann1"), "--sync")
    assert (missed("ann1"), missed("bob1", "bob2")) == (["ann2", "ann3"], [])

    site.sql("UPDATE link_origins JOIN links ON id = link_id SET program = '', first_import_at = 0"
             " WHERE code LIKE 'bob%'")
    assert missed("bob1") == ["bob2"]


def test_a_file_that_admits_to_being_incomplete_does_not_pass(site: Site) -> None:
    links = [{"address": code, "target": URL} for code in ("page1", "page2")]
    run(site, json.dumps({"total": 2, "data": links}))
    result = run(site, json.dumps({"total": 2, "data": links[:1]}), "--verify")
    assert result["status"] == 1 and "all its pages" in result["findings"]
    assert "page2" not in result["findings"] and "one user's links" in result["notes"]


def test_verify_minds_letter_case_and_the_path(lab: Lab) -> None:
    dub = "Short link,Destination URL\n" + "".join(
        f"https://d.test/go/{code},{URL}\n" for code in ("Plans", "42"))
    site = lab.prepare(base_url="https://d.test/go")
    site.cli("migrate")
    run(site, dub)
    result = run(site, dub, "--verify")
    assert (result["different"], result["status"]) == (1, 1) and "ignore_case" in result["notes"]

    site.configure(ignore_case=True)
    assert run(site, dub, "--verify")["status"] == 0
    result = run(site, dub.replace("/go/", "/"), "--verify")
    assert result["different"] == 2 and "path of base_url" in result["findings"]
