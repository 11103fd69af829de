"""The manual's recipe for WordPress, in front of Debian's, behind each web server."""

import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from bursts import new_client, statuses
from harness import ROOT
from harness.client import Client, Reply
from harness.guarded import prepare_guarded
from harness.lab import Lab
from harness.site import LaunchedSite
from harness.wait import at_once, until
from runnel_stack.process import Server, run

RECIPE = (ROOT / "docs/guides/gate.md").read_text().partition("## WordPress")[2].split("```")[1]
PASSWORD = "correct horse battery staple"

SITES = {
    "nginx": """
        include {gate};
        root {root};
        location ~ [^/]\\.php(/|$) {{
            include /etc/nginx/fastcgi_params;
            fastcgi_split_path_info ^(.+?\\.php)(/.*)$;
            fastcgi_param SCRIPT_FILENAME $document_root$fastcgi_script_name;
            fastcgi_pass unix:{php};
        }}""",
    "lighttpd": """
$HTTP["url"] !~ "^/go/" {{
    server.document-root = "{root}"
    include "{gate}"
    {outcomes}
    fastcgi.server += (".php" => (("socket" => "{php}")))
}}""",
    "apache": """
        DocumentRoot {root}
        <Directory {root}>
            Require all granted
            <FilesMatch \\.php$>
                SetHandler "proxy:unix:{php}|fcgi://wordpress"
            </FilesMatch>
        </Directory>
        Define runnel_gate_path /
        Include {gate}""",
}

# It calls nobody: no update checks, no cron and no mail.
CONFIG = """<?php
define('DB_NAME', '{database}');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{mariadb}');
define('WP_HOME', '{origin}');
define('WP_SITEURL', '{origin}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$wp_filter['pre_http_request'][10][] = ['function' => fn() => new WP_Error(), 'accepted_args' => 0];
function wp_mail() {{ return true; }}
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""
INSTALL = """
define('WP_INSTALLING', true);
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Test', 'admin', 'admin@example.com', false, '', $argv[2]);
"""


class Php(Server):
    def __init__(self, directory: Path) -> None:
        super().__init__("php", directory, directory / "php.sock")

    def command(self) -> list[str | Path]:
        (config := self.directory / "fpm.conf").write_text(
            f"[global]\nerror_log = {self.log_file}\n[wordpress]\nlisten = {self.address}\n"
            "pm = static\npm.max_children = 4\n")
        return [max(Path("/usr/sbin").glob("php-fpm*")), "--nodaemonize", "--allow-to-run-as-root",
                "--fpm-config", config]


def install(root: Path, site: LaunchedSite) -> None:
    """A copy of Debian's files, whose own wp-config.php reads only /etc/wordpress."""
    shutil.copytree("/usr/share/wordpress", root, ignore_dangling_symlinks=True,
                    ignore=shutil.ignore_patterns("js", "css", "languages"))
    (root / "wp-config.php").write_text(CONFIG.format(
        database=f"wp_{site.database}", mariadb=site.mariadb_socket, origin=site.origin))
    site.sql(f"CREATE DATABASE wp_{site.database}")
    run("php", "-r", INSTALL, root, PASSWORD)


def log_in(client: Client, source: str, password: str, path: str = "/wp-login.php") -> Reply:
    return client.post(path, body=urlencode({"log": "admin", "pwd": password}).encode(),
                       headers={"Content-Type": "application/x-www-form-urlencoded"}, source=source)


@pytest.mark.parametrize("server", SITES)
def test_five_failed_logins_block_an_address(lab: Lab, server: str) -> None:
    site = prepare_guarded(lab, RECIPE.removeprefix("ini"), server, "/",
                           base_url="http://127.0.0.1:{port}/go")
    web, root = site.web, lab.directory() / "wordpress"
    php = lab.enter_context(Php(lab.directory()))
    web.gate_lines = lambda: SITES[server].format(
        root=root, php=php.address, gate=web.snippet(f"{server}/runnel-gate.conf"),
        outcomes=web.outcome_lines())
    if server == "apache":
        web.modules += ("proxy", "proxy_fcgi")
    site.cli("migrate")
    install(root, site)
    lab.start(site).web.warm_up()
    client, owner, guesser = Client(site.port), new_client(), new_client()

    assert statuses(log_in(client, owner, PASSWORD) for _ in range(7)) == [302] * 7
    until(lambda: site.counters()["outcomes_total"] == 7, "the reports")

    paths = ["/wp-login.php", "/wp-login.php/x", "//wp-%6cogin.php", "/wp-login.php?a=b"] * 2
    failures = [log_in(client, guesser, "wrong", path) for path in paths]
    assert statuses(failures) == [200] * 5 + [429] * 3 and "login_error" in failures[0].text
    assert log_in(client, guesser, PASSWORD).status == 429
    assert client.get("/wp-login.php", source=guesser).status == 200
    assert log_in(client, owner, PASSWORD).status == 302

    hasty = new_client()
    assert sorted(statuses(at_once(12, lambda _: log_in(client, hasty, "wrong")))) == (
        [200] * 5 + [429] * 7)

    call = (b"<methodCall><methodName>wp.getUsersBlogs</methodName><params><param><value>admin"
            b"</value></param><param><value>wrong</value></param></params></methodCall>")
    calls = [client.post("/xmlrpc.php", body=call, source=hasty) for _ in range(30)]
    assert calls[-1].status == 429 and "Incorrect username" in calls[0].text
