"""The list of database hosts, and TLS to them."""

from pathlib import Path

import pytest

from harness.galera import NetworkedMariaDB
from harness.lab import Lab
from runnel_stack.process import run


def certify(directory: Path, name: str, *options: str | Path) -> Path:
    run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
        "-noenc", "-subj", f"/CN={name}", "-keyout", directory / f"{name}.key",
        "-out", directory / f"{name}.pem", *options)
    return directory / f"{name}.pem"


@pytest.fixture(scope="module")
def authority(module_lab: Lab) -> Path:
    return certify(module_lab.directory(), "authority")


@pytest.fixture(scope="module")
def secure(module_lab: Lab, authority: Path) -> NetworkedMariaDB:
    """Its certificate is for the name localhost, and not for its address."""
    own = certify(authority.parent, "localhost", "-CA", authority,
                  "-CAkey", authority.with_suffix(".key"),
                  "-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=DNS:localhost")
    return module_lab.enter_context(NetworkedMariaDB(
        module_lab, [f"--ssl-cert={own}", f"--ssl-key={own.with_suffix('.key')}"]))


def refusal(lab: Lab, host: str, authority: Path) -> str:
    done = lab.prepare(database_host=host, database_ca=authority).cli("migrate", check=False)
    assert done.returncode == 1 and host in done.stderr, done
    return done.stderr


def test_links_are_served_over_verified_tls(lab: Lab, secure: NetworkedMariaDB,
                                            authority: Path) -> None:
    secure.sql("ALTER USER runnel@localhost REQUIRE SSL")
    site = lab.launch(mariadb=secure, database_host=f"localhost:{secure.port}", memcached="",
                      database_ca=authority)
    for number in range(20):
        link = site.create(f"https://example.com/{number}/{'x' * 7000}")
        assert site.get(f"/{link['id']}").location == link["url"]
    assert site.get("/api/v1/urls", key=site.admin).status == 200
    assert site.counters()["database_errors_total"] == 0
    secure.sql("ALTER USER runnel@localhost REQUIRE NONE")


def test_another_authoritys_server_is_refused(lab: Lab, secure: NetworkedMariaDB) -> None:
    other = certify(lab.directory(), "other")
    assert "certificate" in refusal(lab, f"localhost:{secure.port}", other)


def test_a_certificate_for_another_name_is_refused(lab: Lab, secure: NetworkedMariaDB,
                                                   authority: Path) -> None:
    assert "certificate" in refusal(lab, secure.host, authority)


def test_a_server_without_tls_is_refused(lab: Lab, authority: Path) -> None:
    plain = lab.enter_context(NetworkedMariaDB(lab, ["--skip-ssl"]))
    assert "SSL is required" in refusal(lab, f"localhost:{plain.port}", authority)


def test_a_host_that_is_down_is_passed_over(lab: Lab, secure: NetworkedMariaDB) -> None:
    site = lab.launch(mariadb=secure, database_host=f"127.0.0.1:{lab.port()}, {secure.host}")
    assert site.get(f"/{site.create()['id']}").status == 302
    assert [server["up"] for server in site.status()["backends"]] == [False, True, True]
