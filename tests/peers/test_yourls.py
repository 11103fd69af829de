"""Runnel beside the real YOURLS."""

import json
import subprocess
from urllib.parse import urlencode

from harness import ROOT
from harness.lab import Lab
from harness.yourls import Yourls


def test_callbacks_and_versions_are_answered_alike(lab: Lab, yourls: Yourls) -> None:
    site = lab.launch(yourls_api=True)

    def shape(text: str) -> tuple:
        wrapper, _, rest = text.partition("{")
        fields = json.loads("{" + rest.removesuffix(")"))
        return wrapper, fields.get("callback"), fields.get("db_version")

    for given in ({"format": "jsonp", "jsonp": "f"}, {"format": "jsonp", "callback": "g"},
                  {"format": "jsonp", "jsonp": "f", "callback": "g"}, {"jsonp": "f"},
                  {"db": 1}, {"db": 0}, {"db": "yes"}):
        query = urlencode({"action": "version", "format": "json", "signature": site.admin, **given})
        assert shape(site.get(f"/yourls-api.php?{query}").text) == shape(
            yourls.api(action="version", **given).text), given


def test_its_answers_are_compared_and_the_manuals_plugin_spares_its_counts(lab: Lab,
                                                                           yourls: Yourls) -> None:
    def verify(*source: str) -> subprocess.CompletedProcess[str]:
        return site.cli("import", *source, "--verify-against", yourls.client.origin,
                        "--rate", "100", check=False)

    def clicks() -> list[tuple[int, int]]:
        return yourls.sql("SELECT clicks, (SELECT COUNT(*) FROM yourls_log WHERE shorturl = 'a')"
                          " FROM yourls_url WHERE keyword = 'a'")

    site = lab.launch()
    for keyword in "a", "b", "gone":
        yourls.add(keyword, f"https://example.com/{keyword}?x=1")
    site.cli("import", *yourls.import_options())
    yourls.sql("DELETE FROM yourls_url WHERE keyword = 'gone'")
    assert "/gone: the source no longer lists it" in site.cli(
        "import", "--verify", *yourls.import_options(), check=False).stderr

    notes = [line for line in verify().stdout.splitlines() if line.startswith("note")]
    assert len(notes) == 2 and "only Runnel has" in notes[0] and "redirect_status = 301" in notes[1]
    assert clicks() == [(3, 3)]

    plugin = yourls.copy / "user/plugins/runnel/plugin.php"
    plugin.parent.mkdir()
    manual = (ROOT / "docs/guides/verifying.md").read_text()
    plugin.write_text(manual.split("```php\n")[1].split("```")[0])
    yourls.sql("UPDATE yourls_options SET option_value = %s WHERE option_name = 'active_plugins'",
               'a:1:{i:0;s:17:"runnel/plugin.php";}')
    site.configure(redirect_status=301)
    site.cli("link", "delete", "gone")
    assert verify(*yourls.import_options()).returncode == 0
    assert clicks() == [(3, 3)]


def test_text_that_it_wrote_over_a_latin1_connection_is_mended(lab: Lab, yourls: Yourls) -> None:
    """Old releases set no character set, and got the server's."""
    title = "Grüße, Да, 🎉"
    yourls.add("new", "https://example.com/new", title)
    plugin = yourls.copy / "user/plugins/latin1/plugin.php"
    plugin.parent.mkdir()
    plugin.write_text("<?php // Plugin Name: latin1\n"
                      "yourls_get_db('write-latin1')->exec('SET NAMES latin1');")
    yourls.sql("UPDATE yourls_options SET option_value = %s WHERE option_name = 'active_plugins'",
               'a:1:{i:0;s:17:"latin1/plugin.php";}')
    yourls.add("old", "https://example.com/old", title)
    assert len(yourls.sql("SELECT DISTINCT title FROM yourls_url")) == 2

    site = lab.launch()
    site.cli("import", *yourls.import_options())
    assert site.sql("SELECT title FROM links") == [(title.encode(),)] * 2
