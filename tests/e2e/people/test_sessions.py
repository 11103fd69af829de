"""Signing in and out, the cookie, and who can use it."""

import time
from urllib.parse import quote

import pytest

from accounts import (A_SECOND_S, KEYS, ME, PASSWORD, SESSIONS, USERS, Person, edit_user,
                      issue_key, new_person, new_user, sign_in)
from harness.client import Reply
from harness.lab import Lab
from harness.site import Site
from harness.wait import until
from managing import BROWSER, URLS, assert_problem, unique


def guess(site: Site, name: str, password: str = "a wrong guess", client: int = 1) -> Reply:
    return site.post(SESSIONS, {"name": name, "password": password}, source=f"127.0.0.{client}")


def cookie_flags(reply: Reply) -> set[str]:
    return set(reply.headers["Set-Cookie"].split("; ")[1:])


def listed(person: Person) -> list[str]:
    return [session["id"] for session in person.get(SESSIONS).json["items"]]


def test_a_password_gives_a_cookie_that_is_stored_hashed(office: Site) -> None:
    name = new_user(office, password=PASSWORD, teams=["ops"])["name"]
    reply = office.post(SESSIONS, {"name": name, "password": PASSWORD}, headers=BROWSER)
    assert cookie_flags(reply) == {"Path=/", f"Max-Age={14 * 86400}", "HttpOnly", "SameSite=Lax"}
    assert reply.json.items() >= {"method": "password", "browser": "Firefox on Linux"}.items()

    cookie = reply.headers["Set-Cookie"].partition(";")[0]
    me = office.get(ME, headers={"Cookie": f"theme=dark; {cookie}; x=y"}).json
    assert me.items() >= {"owner": name, "role": "author", "teams": ["ops"], "isPerson": True,
                          "session": reply.json["id"]}.items()
    stored = repr(office.sql("SELECT * FROM sessions JOIN users ON owner = name")) + office.log()
    assert cookie.partition("=")[2] not in stored + reply.text and PASSWORD not in stored


def test_the_cookie_follows_base_url_and_the_session_expires(lab: Lab) -> None:
    site = lab.launch(base_url="https://s.test/go", session_lifetime="2s")
    reply = site.post(SESSIONS, {"key": site.admin})
    assert cookie_flags(reply) == {"Path=/go/", "Max-Age=2", "HttpOnly", "SameSite=Lax", "Secure"}

    cookie = {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]}
    assert site.get(ME, headers=cookie).status == 200
    until(lambda: site.get(ME, headers=cookie).status == 401, "the session to expire")
    assert site.get(SESSIONS, key=site.admin).json["items"] == []


@pytest.mark.parametrize("members", [{}, {"name": "ann"}, {"password": PASSWORD}, {"name": 7},
                                     {"key": "a", "invitation": "b"}, {"token": "a"}], ids=str)
def test_signing_in_takes_one_kind_of_proof(office: Site, members: object) -> None:
    assert_problem(office.post(SESSIONS, members), 400)


def test_a_wrong_name_looks_like_a_wrong_password(office: Site) -> None:
    known, disabled = (new_user(office, password=PASSWORD)["name"] for _ in range(2))
    edit_user(office, disabled, disabled=True)
    attempts = [(known, "a wrong guess"), (unique(), PASSWORD), (disabled, PASSWORD),
                (new_user(office)["name"], PASSWORD)]
    rounds = [[guess(office, *attempt) for attempt in attempts] for _ in range(5)]

    assert len({(reply.status, reply.body, tuple(reply.headers)) for reply in rounds[0]}) == 1
    assert_problem(rounds[0][0], 401)
    # Without a hash, a refusal takes under a tenth as long.
    quickest = [min(reply.elapsed_s for reply in replies) for replies in zip(*rounds)]
    assert max(quickest) < 5 * min(quickest), quickest


def test_guessing_is_limited_by_name_and_client_and_by_each(lab: Lab) -> None:
    site = lab.launch(password_attempts=1)
    ann, bob = (new_person(site, password=PASSWORD) for _ in range(2))

    def admitted(replies: list[Reply]) -> int:
        assert {reply.status for reply in replies} == {401, 429}
        return sum(reply.status == 401 for reply in replies)

    assert [guess(site, ann.name, PASSWORD).status for _ in range(2)] == [201, 201]
    assert guess(site, ann.name).status == 401
    refusal = guess(site, ann.name, PASSWORD)
    assert refusal.status == 429 and int(refusal.headers["Retry-After"]) > 0
    assert guess(site, ann.name, PASSWORD, client=2).status == 201

    # A bucket of ten drains by one in six seconds.
    assert 10 <= admitted([guess(site, "nobody", client=n) for n in range(10, 30)]) < 15
    assert 10 <= admitted([guess(site, unique(), client=3) for _ in range(20)]) < 15

    change = {"password": "battery staple", "currentPassword": "a wrong guess"}
    assert [bob.patch(f"{USERS}/{bob.name}", change).status for _ in range(2)] == [401, 429]
    assert [guess(site, "admin").status for _ in range(2)] == [401, 429]
    assert edit_user(site, bob.name, password=PASSWORD)["hasPassword"]


@pytest.mark.parametrize("headers, is_own", [
    ({}, True),
    ({"Sec-Fetch-Site": "same-origin", "Origin": "null"}, True),
    ({"Sec-Fetch-Site": "none"}, True),
    ({"Origin": "{own}"}, True),
    ({"Referer": "{own}/admin/"}, True),
    ({"Sec-Fetch-Site": "same-site", "Origin": "{own}"}, False),
    ({"Sec-Fetch-Site": "cross-site"}, False),
    ({"Origin": "null"}, False),
    ({"Origin": "http://127.0.0.1:1", "Referer": "{own}/"}, False),
    ({"Origin": "{own}.example.com"}, False),
    ({"Origin": "https://other.test"}, False),
    ({"Referer": "https://example.com/{own}"}, False),
], ids=str)
def test_only_its_own_origin_can_use_or_get_a_cookie(office: Site, headers: dict[str, str],
                                                     is_own: bool) -> None:
    headers = {name: value.format(own=office.origin) for name, value in headers.items()}
    ann = new_person(office)
    replies = [ann.get(ME, headers=headers),
               ann.post(URLS, {"url": "https://example.com/"}, headers=headers),
               office.post(SESSIONS, {"key": office.admin}, headers=headers)]

    assert [reply.status for reply in replies] == ([200, 201, 201] if is_own else [403] * 3)
    assert ann.get(ME, headers=headers, key=office.admin).json["owner"] == "admin"


def test_yourls_takes_no_cookie(office: Site) -> None:
    ann, path = new_person(office), "/yourls-api.php?action=db-stats&format=json"
    assert ann.get(path).status == office.get(path).status != 200


def test_a_page_can_insist_on_whom_it_shows(office: Site) -> None:
    zoe, bob = new_person(office, f"Zoë {unique()}"), new_person(office)
    expected = {"headers": {"Runnel-User": quote(zoe.name)}}
    members = {"url": "https://example.com/"}

    assert [each.post(URLS, members, **expected).status
            for each in (zoe, bob, office)] == [201, 401, 401]


def test_sessions_are_listed_and_ended_by_their_person_or_an_admin(office: Site) -> None:
    first, bob = new_person(office, password=PASSWORD), new_person(office)
    second, third = (sign_in(office, name=first.name, password=PASSWORD) for _ in range(2))
    assert [(item["id"], item["current"]) for item in second.get(SESSIONS).json["items"]] == [
        (third.session, False), (second.session, True), (first.session, False)]
    assert_problem(bob.get(f"{SESSIONS}?name={first.name}"), 403, "name")
    assert_problem(bob.delete(f"{SESSIONS}/{first.session}"), 404)
    assert len(office.get(f"{SESSIONS}?name={first.name}", key=office.admin).json["items"]) == 3

    assert third.delete(f"{SESSIONS}/{first.session}").headers["Set-Cookie"] is None
    assert office.delete(f"{SESSIONS}/{second.session}", key=office.admin).status == 204
    assert listed(third) == [third.session]
    assert "Max-Age=0" in cookie_flags(third.delete(f"{SESSIONS}/current"))
    assert [each.get(ME).status for each in (first, second, third, bob)] == [401, 401, 401, 200]


def test_an_ended_session_is_over_everywhere_and_disturbs_nothing(lab: Lab) -> None:
    here = lab.launch(cluster=True)
    there = lab.launch(beside=here, cluster=True)
    key = here.admin
    here.settle()
    [counter] = here.sql("SELECT * FROM counter")
    ann = sign_in(here, key=key)
    assert ann.get(ME).status == ann.at(there).get(ME).status == 200

    assert ann.delete(f"{SESSIONS}/current").status == 204
    assert ann.get(ME).status == 401
    time.sleep(A_SECOND_S)
    assert ann.at(there).get(ME).status == 401
    assert here.sql("SELECT * FROM counter") == [counter]

    def leaves_the_keys_check_cached() -> bool:
        assert sign_in(here, key=key).delete(f"{SESSIONS}/current").status == 204
        with here.counting() as growth:
            assert here.get(ME, key=key).status == 200
        return growth["key_queries_total"] == 0

    until(leaves_the_keys_check_cached)  # A host that is slow to poll believes no cache.


def test_a_keys_session_has_its_rights_and_dies_with_it(office: Site) -> None:
    ann = new_person(office, role="admin")
    key = ann.new_key(role="reader")
    session = sign_in(office, key=key["key"])

    assert session.get(ME).json.items() >= {"role": "reader", "isPerson": False}.items()
    assert listed(session) == [session.session]
    assert_problem(session.delete(f"{SESSIONS}/{ann.session}"), 404)
    assert_problem(session.post(KEYS, {}), 403)
    assert_problem(session.patch(f"{USERS}/{ann.name}", {"password": PASSWORD}), 403)

    assert ann.delete(f"{KEYS}/{key['id']}").status == 204
    assert session.get(ME).status == office.post(SESSIONS, {"key": key["key"]}).status == 401
    assert listed(ann) == [ann.session]


def test_sessions_are_bounded_and_no_key_can_sign_its_owner_out(office: Site) -> None:
    ann = new_person(office)
    key = ann.new_key()["key"]
    sessions = [sign_in(office, key=key).session for _ in range(103)]

    kept = listed(ann)
    assert len(kept) == 101 and {ann.session, sessions[-1]} <= set(kept)


def test_signing_in_is_management(lab: Lab) -> None:
    site = lab.launch(management_networks="127.0.0.1")
    ann, outside = new_person(site), {"source": "127.0.2.9"}

    assert_problem(site.post(SESSIONS, {"key": site.admin}, **outside), 403)
    assert_problem(site.post("/api/v1/invitations/check", {"invitation": "x"}, **outside), 403)
    assert_problem(ann.get(ME, **outside), 403)
    assert ann.get(f"/{ann.create(access='signed-in')['id']}", **outside).status == 302


def test_sessions_and_keys_work_on_while_mariadb_is_away(lab: Lab) -> None:
    mariadb = lab.mariadb()
    site = lab.launch(mariadb=mariadb)
    used, unused, ended = (new_person(site) for _ in range(3))
    key = issue_key(site)["key"]
    path = f"/{used.create(access='signed-in')['id']}"
    site.settle()
    assert (used.get(path).status, site.get(ME, key=key).status) == (302, 200)
    assert ended.delete(f"{SESSIONS}/current").status == 204

    mariadb.kill()
    until(lambda: "only cached links" in site.get("/readyz").text, "the outage to show")

    assert [each.get(path).status for each in (used, unused, ended, site)] == [302, 503, 503, 401]
    assert used.get(ME).status == site.get(ME, key=key).status == 200
