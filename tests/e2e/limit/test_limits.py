"""The [limit] rules, as a client of the shortener meets them."""

import time

import pytest
from bursts import PACE, assert_ten_at_once, new_client, statuses
from harness import ROOT
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once
from runnel_stack.instance import sections_of

PROXY = "127.0.0.9"
RULES = {
    "queue": PACE,
    "nodelay": f"{PACE}\nnodelay = true",
    "once": "rate = 1r/h\nexempt = 127.2.0.0/16",
    "wordy": f"rate = 1r/{' ' * 500}h",
    "forty": "rate = 40r/m",
    "dry": "rate = 1r/h\nburst = 2\ndry_run = true",
    "tenant": "rate = 1r/h\nkey = header:X-Tenant",
    "token": "rate = 1r/h\nkey = header:X-Api-Key",
    "keyed": "rate = 1r/h\nkey = apikey",
    "posts": "rate = 1r/h\nmethods = POST",
    "hosted": "rate = 1r/h\nhost = other.example",
    "both": "rate = 1r/h\n[limit all]\npath = /both\nkey = global\nrate = 1r/h\nburst = 5\n"
            "nodelay = true",
}
OTHER_RULES = """
[limit api]
path = /api/v1/me
rate = 1r/m
burst = 3
nodelay = true
[limit misses]
path = /miss*
on = not_found
rate = 1r/h
burst = 2
[limit guesses]
path = /block*
on = not_found, unauthorized
block = true
rate = 1r/h
burst = 2
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> Site:
    """Each of RULES guards a link of its own name, below a base_url with a path."""
    sections = "".join(f"[limit {name}]\npath = /{name}\n{rule}\n" for name, rule in RULES.items())
    site = module_lab.launch(sections + OTHER_RULES, base_url="http://127.0.0.1:{port}/go",
                             trusted_proxies=f"{PROXY}, 10.0.0.0/8", domains="other.example")
    for alias in [*RULES, "missing-not", "blocked-link"]:
        site.create(alias=alias)
    return site


def get_all(site: Site, *paths: str, **options: object) -> list[int]:
    """The statuses that one new client gets."""
    source = new_client()
    return statuses(site.get(path, source=source, **options) for path in paths)


def forwarded(site: Site, *values: str, source: str = PROXY) -> list[int]:
    return statuses(site.get("/once", source=source, headers={"X-Forwarded-For": value})
                    for value in values)


def test_ten_at_once_are_paced_or_refused(site: Site) -> None:
    assert_ten_at_once([site], "queue", "/queue", 302)


def test_with_nodelay_ten_at_once_are_answered_at_once(site: Site) -> None:
    assert_ten_at_once([site], "nodelay", "/nodelay", 302, nodelay=True)


def test_a_refusal_is_a_problem_that_names_its_rule(site: Site) -> None:
    source = new_client()
    site.get("/once", source=source)
    reply = site.get("/once", source=source)
    assert (reply.status, reply.json["code"], reply.location) == (429, "RAT-001", None)
    assert reply.json["detail"] == ("too many requests for the limit 'once' (1r/h, burst 1); "
                                    f"try again in {reply.headers['Retry-After']} s")
    assert 3500 < int(reply.headers["Retry-After"]) <= 3600
    assert reply.headers["Cache-Control"] == "no-store"


def test_a_rate_of_any_length_fits_in_a_refusal(site: Site) -> None:
    source = new_client()
    site.get("/wordy", source=source)
    assert site.get("/wordy", source=source).json["detail"].endswith(" s")


def test_retry_after_is_rounded_up_and_a_retry_then_passes(site: Site) -> None:
    source = new_client()
    started = time.monotonic()
    first, second = (site.get("/forty", source=source) for _ in range(2))
    was_quick = time.monotonic() - started < 0.5
    assert first.status == 302
    assert not was_quick or (second.status, second.headers["Retry-After"]) == (429, "2")
    time.sleep(int(second.headers["Retry-After"] or 2))
    assert site.get("/forty", source=source).status == 302


def test_api_replies_tell_how_much_room_is_left(site: Site) -> None:
    source = new_client()
    replies = [site.get("/api/v1/me", key=site.admin, source=source) for _ in range(4)]
    assert statuses(replies) == [200, 200, 200, 429]
    for reply, remaining, reset in zip(replies, "2100", (60, 120, 180, 180)):
        assert reply.headers.get_all("RateLimit-Limit") == ["3"]
        assert reply.headers["RateLimit-Remaining"] == remaining
        assert reset - 30 < int(reply.headers["RateLimit-Reset"]) <= reset
    assert "RateLimit-Limit" not in site.get("/once", source=source).headers


@pytest.mark.parametrize("spelling", ["/%6Fnce", "//once", "/x/../once", "/once/", "/once?a=b"])
def test_a_path_is_limited_however_it_is_spelled(site: Site, spelling: str) -> None:
    assert get_all(site, "/once", spelling) == [302, 429]


def test_a_forwarded_port_makes_no_new_client(site: Site) -> None:
    assert forwarded(site, "203.0.113.9:5001", "203.0.113.9:5002") == [302, 429]


def test_the_client_is_the_last_hop_that_is_not_trusted(site: Site) -> None:
    chain = "198.51.100.1, 203.0.113.10, 10.0.0.2"
    assert forwarded(site, chain, "203.0.113.10", "198.51.100.1") == [302, 429, 302]


def test_an_ipv6_network_is_one_client(site: Site) -> None:
    assert forwarded(site, "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1") == [302, 429, 302]


def test_a_strangers_forwarding_header_is_ignored_with_one_warning(site: Site) -> None:
    source = new_client()
    assert forwarded(site, "192.0.2.1", "192.0.2.2", "192.0.2.3", source=source) == [302, 429, 429]
    [warning] = [line for line in site.log().splitlines() if "event=untrusted_proxy" in line]
    assert f"peer={source} " in warning


def test_an_exempt_network_is_never_limited(site: Site) -> None:
    assert statuses(site.get("/once", source="127.2.3.4") for _ in range(3)) == [302] * 3


def test_rules_match_on_method_and_host(site: Site) -> None:
    source = new_client()
    assert get_all(site, "/posts", "/posts", "/hosted", "/hosted") == [302] * 4
    site.post("/posts", source=source)
    assert site.post("/posts", source=source).status == 429
    assert get_all(site, "/hosted", "/hosted", headers={"Host": "OTHER.example:80"}) == [404, 429]


@pytest.mark.parametrize("path, header, prefix", [
    ("/tenant", "X-Tenant", ""), ("/token", "X-Api-Key", ""), ("/keyed", "Authorization", "Bearer ")
])
def test_a_header_or_key_tells_clients_apart(site: Site, path: str, header: str,
                                             prefix: str) -> None:
    first = f"first-{header}"
    replies = [site.get(path, source=new_client(), headers={header: prefix + value})
               for value in (first, "second-value", first)]
    assert statuses(replies) == [302, 302, 429]
    assert get_all(site, path, path) == [302, 429], "without one, the address counts"

    shown = site.get(f"/api/v1/buckets?rule={path[1:]}", key=site.admin).text
    assert (first in shown) == (first in site.log()) == (header == "X-Tenant")


def test_one_clients_refusals_leave_the_common_bucket_to_others(site: Site) -> None:
    source = new_client()
    assert sorted(statuses(at_once(10, lambda _: site.get("/both", source=source)))) == [
        302, *[429] * 9]
    assert [get_all(site, "/both")[0] for _ in range(5)] == [302] * 4 + [429]


def test_a_dry_run_only_counts_and_logs(site: Site) -> None:
    assert get_all(site, *["/dry"] * 5) == [302] * 5
    rules = site.get("/api/v1/buckets/rules", key=site.admin).json["items"]
    [dry] = [rule for rule in rules if rule["rule"] == "dry"]
    assert (dry["dryRunDelayed"], dry["dryRunRefused"], dry["refused"]) == (1, 3, 0)
    assert "event=limit_would_refuse rule=dry" in site.log()


def test_a_rule_on_misses_counts_and_refuses_only_misses(site: Site) -> None:
    found, missed = "/missing-not", "/missing"
    assert get_all(site, found, found, found, missed, missed, missed, found) == [
        302, 302, 302, 404, 404, 429, 302]


def test_block_refuses_everything_from_that_client(site: Site) -> None:
    found, missed = "/blocked-link", "/blocked"
    assert get_all(site, found, found, found, missed, found, missed, found) == [
        302, 302, 302, 404, 302, 404, 429]
    assert get_all(site, found) == [302]


def test_wrong_passwords_are_limited_without_any_rule(lab: Lab) -> None:
    site = lab.launch(password_attempts=1)
    guarded, other = (site.create(password="right")["id"] for _ in range(2))

    def attempt(link: str, password: str, source: str) -> int:
        return site.post(f"/{link}", body=f"password={password}".encode(), source=source).status

    guesser, visitor = new_client(), new_client()
    assert all(attempt(guarded, "right", visitor) // 100 == 3 for _ in range(2))
    assert attempt(guarded, "wrong", guesser) in (401, 403)
    assert attempt(guarded, "right", guesser) == 429
    assert attempt(other, "right", guesser) // 100 == 3
    assert 429 in [attempt(guarded, "wrong", new_client()) for _ in range(15)]


def test_the_yourls_protocol_is_no_way_round_a_limit_on_creation(lab: Lab) -> None:
    site = lab.launch("[limit create]\nmethods = POST\npath = /api/v1/urls\nkey = apikey\n"
                      "rate = 1r/h\nburst = 2\nnodelay = true", yourls_api=True)
    api = f"/yourls-api.php?signature={site.admin}&url=https://example.com/a&action="
    site.create(key=site.admin)
    assert get_all(site, api + "shorturl", api + "shorturl", api + "db-stats") == [200, 429, 200]


def test_a_request_that_no_route_takes_is_limited_too(site: Site) -> None:
    source = new_client()
    assert statuses(site.put("/once", source=source) for _ in range(2)) == [405, 429]


def test_the_shipped_rules_stop_abuse_but_no_link_or_valid_key(lab: Lab) -> None:
    site = lab.launch(sections_of(ROOT / "conf" / "runnel.conf"), not_found_url="https://e.com/")
    link = site.create()["id"]
    with site.fastcgi() as peer:
        def is_stopped(method: str, path: str, **params: str) -> bool:
            return any(peer.request(method, path, params=params).status == 429 for _ in range(5000))

        assert is_stopped("GET", "/nowhere")
        assert is_stopped("GET", "/api/v1/me", HTTP_AUTHORIZATION="Bearer wrong")
        assert is_stopped("POST", "/api/v1/urls")
        assert peer.request("POST", "/api/v1/urls", params={"RUNNEL_GATE": "1"}).status == 200
        assert {peer.request("GET", f"/{link}").status for _ in range(500)} == {302}
    assert site.create(key=site.admin)["id"] != link
