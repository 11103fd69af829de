"""/yourls-api.php, called by the YOURLS clients on npm."""

import json
import subprocess
from pathlib import Path

import pytest

from harness.lab import Lab

TOKEN = "0123abcd45"
CLIENT = """
const [name, port, token, url] = process.argv.slice(1);
// Both clients take host:port for a host name.
require('http').globalAgent.createConnection = () => require('net').connect(port, '127.0.0.1');
const client = new (require(name))('localhost', token);
const ask = (method, ...given) => require('util').promisify(client[method]).apply(client, given);
(async () => console.log(JSON.stringify([
    await ask('shorten', url, ...(client.shorten.length > 2 ? ['A title'] : [])),
    await ask('vanity', url + '&c', name), await ask('expand', name), await ask('urlstats', name),
    await ask('dbstats'),
])))();
"""


@pytest.mark.parametrize("name", ["yourls", "node-yourls"])
def test_a_client_makes_expands_and_counts_links(lab: Lab, name: str) -> None:
    site = lab.launch(yourls_api=True, anonymous_create=False)
    site.cli("key", "create", "--owner", "legacy", "--yourls-token", TOKEN)
    url = "https://example.com/page?a=1&b=2"
    ran = subprocess.run(["node", "-e", CLIENT, name, str(site.port), TOKEN, url],
                         cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True, timeout=60)
    made, vanity, expanded, counted, totals = json.loads(ran.stdout)
    assert site.get("/" + made["url"]["keyword"]).location == url
    assert vanity["shorturl"] == f"{site.origin}/{name}"
    assert expanded["longurl"] == counted["link"]["url"] == url + "&c"
    assert totals["db-stats"]["total_links"] == 2
