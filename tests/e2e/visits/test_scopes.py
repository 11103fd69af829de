"""Which links a report covers, at once after any change to them."""

import pytest

from harness.lab import Lab
from harness.site import Site
from harness.visits import Line, days_ago, restore, seed_visits, visited_link
from harness.wait import until
from managing import URLS, edit, unique
from reporting import ask, by_name, check_after, is_summarised, report, report_at, top_links, visit

DAY = days_ago(2)
SUMMARY_IDS = 1024


def lines_of(code: str, visits: int, **fields: object) -> list[Line]:
    return visited_link(code, {DAY: [{"count": visits, "time": "12:00", "country": "DE"}]},
                        **fields)


def covered(site: Site, **scope: object) -> tuple[int, list[tuple[str, int]]]:
    """The number of links, and the visited ones. Totals and days must agree on them."""
    whole, period = (report(site, None, days, limit=100, **scope)
                     for days in (None, (DAY, days_ago(0))))
    for name in "links", "visits", "countries", "topLinks", "topTags":
        assert whole[name] == period[name], name
    assert whole["visits"] == sum(visits for _, visits in top_links(whole))
    return whole["links"], top_links(whole)


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    return module_lab.launch(base_url="https://s.test", domains="second.test")


def test_tag_owner_and_domain_narrow_it_and_an_author_stays_confined(lab: Lab) -> None:
    site = lab.launch(base_url="https://s.test", domains="second.test")
    restore(site, [*lines_of("a", 8, owner="ann", tags=["x", "y"]),
                   *lines_of("a", 4, owner="ann", tags=["x"], domain="second.test"),
                   *lines_of("b", 2, owner="bob", tags=["x", "ann", "xy"]), *lines_of("c", 1)])
    ann = site.key("author", "ann")

    assert covered(site) == (4, [("a", 8), ("a", 4), ("b", 2), ("c", 1)])
    assert covered(site, tag=["x", "y"]) == covered(site, tag="y") == (1, [("a", 8)])
    assert covered(site, tag="ann") == covered(site, owner="bob") == (1, [("b", 2)])
    assert covered(site, domain="Second.test") == (1, [("a", 4)])
    assert covered(site, domain="s.test", tag="x") == (2, [("a", 8), ("b", 2)])
    assert covered(site, owner="an") == covered(site, tag="%") == (0, [])

    assert covered(site, key=ann) == covered(site, key=ann, tag="x") == covered(site, owner="ann")
    assert by_name(report(site, key=ann)["topTags"]) == {"x": 12, "y": 8}
    assert covered(site, key=ann, tag="xy") == (0, [])
    assert ask(site, key=ann, owner="bob").status == 403
    assert covered(site, key=site.key("reader"), owner="bob") == (1, [("b", 2)])


def test_an_edited_link_moves_with_its_visits(site: Site) -> None:
    code, old, new = unique(), unique(), unique()
    restore(site, lines_of(code, 5, owner=old, tags=[old]))
    assert covered(site, tag=old) == covered(site, owner=old) == (1, [(code, 5)])

    def check() -> None:
        assert covered(site, tag=old) == covered(site, owner=old) == (0, [])
        assert covered(site, tag=new) == covered(site, owner=new) == (1, [(code, 5)])

    check_after(site, lambda: edit(site, {"id": code, "domain": "s.test"}, tags=[new], owner=new),
                check)


@pytest.mark.parametrize("query", ["", "?free=true"])
def test_a_code_that_is_taken_again_starts_from_nothing(site: Site, query: str) -> None:
    code, tag = unique(), unique()
    restore(site, lines_of(code, 5, owner="admin", tags=[tag]))
    before = report(site)

    def replace() -> None:
        assert site.delete(f"{URLS}/{code}{query}", key=site.admin).status == 204
        assert covered(site, tag=tag) == (0, [])
        site.create(alias=code, tags=[tag])

    def check() -> None:
        after = report(site)
        assert covered(site, tag=tag) == (1, [])
        assert (after["links"], after["visits"]) == (before["links"], before["visits"] - 5)
        assert report(site, code)["visits"] == report(site, code)["allTime"]["visits"] == 0

    check_after(site, replace, check)


def test_links_far_apart_are_summed_up_and_ranked_together(lab: Lab) -> None:
    site, expected = lab.launch(), []
    for number, gap in enumerate((SUMMARY_IDS - 2, 0, 3 * SUMMARY_IDS, 70 * SUMMARY_IDS), 1):
        site.sql("UPDATE counter SET last_change = last_change + %s", gap)
        restore(site, [*lines_of(f"in{number}", number, tags=["in"]),
                       *lines_of(f"out{number}", 10, tags=["out"])])
        expected.insert(0, (f"in{number}", number))
        assert covered(site, tag="in") == (number, expected)
    until(lambda: is_summarised(site))
    assert len(site.sql("SELECT 1 FROM link_summaries WHERE links > 0")) == 4

    for _ in range(6):
        visit(site, "in1")
    until(lambda: report_at(site, "in1", 7)["allTime"]["visits"] == 7)
    assert covered(site, tag="in") == (4, [("in1", 7), *expected[:3]])
    assert by_name(report(site)["topTags"]) == {"out": 40, "in": 16}


def test_a_sync_moves_totals_and_tags(site: Site) -> None:
    code, old, new = unique(), unique(), unique()
    for clicks, tag in (5, old), (9, old), (12, new):
        site.cli("import", "-", "--sync",
                 input=f"code,url,clicks,tags\n{code},https://example.org/,{clicks},{tag}\n")
        assert top_links(report(site, tag=tag)) == [(code, clicks)]
        until(lambda: is_summarised(site))
        assert top_links(report(site, tag=tag)) == [(code, clicks)]
    assert report(site, tag=old)["links"] == 0


def test_reindex_takes_up_what_sql_changed(lab: Lab) -> None:
    site = lab.launch()
    seed_visits(site, "a", {}, visits=3, tags=["before"])
    until(lambda: is_summarised(site))
    site.sql("UPDATE links SET tags = 'after'")
    site.sql("UPDATE link_visits SET visits = 4")
    site.cli("migrate", "--reindex")
    assert by_name(report(site)["topTags"]) == {"after": 4}
