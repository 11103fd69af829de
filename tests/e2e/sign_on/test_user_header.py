"""People who are named by a sign-on proxy, or by the web server."""

import base64
import hashlib
from pathlib import Path

import pytest
from runnel_stack.web import load_modules

from harness.lab import SERVERS, Lab
from harness.site import LaunchedSite, Site

ME, PROXY, CDN = "/api/v1/me", "127.0.0.2", "127.0.0.3"
ANN = {"X-Forwarded-User": "ann"}


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    site = module_lab.launch(user_header="X-Forwarded-User", user_header_proxies=PROXY,
                             trusted_proxies=CDN, anonymous_create=False)
    site.cli("user", "create", "ann", "--role", "author")
    return site


def test_only_the_named_proxies_are_believed(site: Site) -> None:
    assert site.get(ME, headers=ANN, source=PROXY).json["owner"] == "ann"
    for source in "127.0.0.1", CDN:
        assert site.get(ME, headers=ANN | {"X-Forwarded-For": PROXY}, source=source).status == 401


def test_the_header_needs_its_proxies(site: Site) -> None:
    result = site.cli("settings", env={"RUNNEL_USER_HEADER_PROXIES": ""}, check=False)
    assert "needs user_header_proxies" in result.stderr


def test_they_cannot_give_themselves_a_password_that_outlasts_the_proxy(site: Site) -> None:
    reply = site.patch("/api/v1/users/ann", {"password": "long enough"}, headers=ANN, source=PROXY)
    assert (reply.status, reply.json["field"]) == (403, "password")


def test_a_key_goes_before_the_header(site: Site) -> None:
    assert site.get(ME, headers=ANN, key=site.admin, source=PROXY).json["owner"] == "admin"


@pytest.mark.parametrize("headers, status", [
    ({"Origin": "https://evil.test"}, 403), ({"Origin": "null"}, 403),
    ({"Sec-Fetch-Site": "same-site"}, 403), ({"Referer": "https://evil.test/"}, 403),
    ({"Sec-Fetch-Site": "same-origin"}, 201)], ids=str)
def test_another_origin_cannot_use_it(site: Site, headers: dict[str, str], status: int) -> None:
    assert site.post("/api/v1/urls", {"url": "https://example.com/"}, headers=ANN | headers,
                     source=PROXY).status == status


def test_strangers_and_the_disabled_stay_out(site: Site) -> None:
    assert site.post("/api/v1/users", {"name": "gone", "disabled": True},
                     key=site.admin).status == 201
    for name in "stranger", "gone":
        assert site.get(ME, headers={"X-Forwarded-User": name}, source=PROXY).status == 403


def basic(name: str, password: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


def require_password(site: LaunchedSite) -> None:
    """Adds to the web server's snippet what docs/guides/sign-on.md shows."""
    passwords = site.directory / "htpasswd"
    digest = base64.b64encode(hashlib.sha1(b"right").digest()).decode()
    passwords.write_text(f"ann:{{SHA}}{digest}\n")
    lines = {
        "nginx": f"""auth_basic Runnel; auth_basic_user_file {passwords};
                     fastcgi_param REMOTE_USER $remote_user;""",
        "lighttpd": f"""auth.backend = "htpasswd"
                        auth.backend.htpasswd.userfile = "{passwords}"
                        auth.require = ("/api/" => ("method" => "basic", "realm" => "Runnel",
                                                    "require" => "valid-user"))""",
    }.get(site.server, f"""<Location /api/>
                               AuthType Basic
                               AuthName Runnel
                               AuthUserFile {passwords}
                               Require valid-user
                           </Location>""")
    write = site.web.write

    def write_more(name: str, text: str) -> Path:
        if name in ("runnel.conf", "runnel-fcgid.conf", "runnel-proxy.conf"):
            text += f"{lines}\n"
        elif name == "apache.conf":
            text = f"{load_modules('auth_basic', 'authn_core', 'authn_file', 'authz_user')}\n{text}"
        elif name == "lighttpd.conf":
            text = text.replace('"mod_access"', '"mod_access", "mod_auth", "mod_authn_file"')
        return write(name, text)

    site.web.write = write_more


@pytest.mark.parametrize("server", SERVERS)
def test_the_web_servers_own_user_serves(lab: Lab, server: str) -> None:
    site = lab.prepare(server=server, user_header="REMOTE_USER", oidc_default_role="reader")
    require_password(site)
    lab.start(site)
    me = site.get(ME, headers=basic("ann", "right")).json
    assert (me["owner"], me["role"]) == ("ann", "reader")
    assert site.get(ME, headers=basic("ann", "wrong")).status == 401
    assert site.get(ME, headers=basic("ann", "right") | {"Origin": "https://x.test"}).status == 403


@pytest.mark.parametrize("server", SERVERS)
def test_a_name_that_nothing_has_checked_is_nobody(lab: Lab, server: str) -> None:
    """nginx fills $remote_user from any Basic header, so its snippet must not pass that on."""
    site = lab.launch(server=server, user_header="REMOTE_USER", oidc_default_role="admin")
    for headers in basic("ann", "any"), {"Remote-User": "ann"}, {"REMOTE_USER": "ann"}:
        assert site.get(ME, headers=headers).status == 401
