"""Making, inviting, changing and removing people, and what follows for their sessions and keys."""

import time
from typing import Any
from urllib.parse import quote

import pytest

from accounts import (A_SECOND_S, KEYS, ME, PASSWORD, SESSIONS, USERS, all_items, edit_user,
                      issue_key, made, new_person, new_user, sign_in, token_of)
from harness.lab import Lab
from harness.site import Site
from harness.wait import at_once
from managing import FUTURE, URLS, assert_problem, unique

CHECK = "/api/v1/invitations/check"


def test_a_user_owns_what_had_their_name_already(office: Site) -> None:
    key = issue_key(office)
    link = office.create(key=key["key"])
    ann = new_person(office, key["owner"], teams=["ops", " ops ", "web"], email="ann@example.com")

    assert [item["id"] for item in ann.get(URLS).json["items"]] == [link["id"]]
    assert [item["id"] for item in ann.get(KEYS).json["items"]] == [key["id"]]
    assert ann.get(f"{USERS}/{ann.name}").json.items() >= {
        "role": "author", "teams": ["ops", "web"], "email": "ann@example.com", "disabled": False,
        "hasPassword": False, "invitationExpiresAt": None}.items()
    assert_problem(office.post(USERS, {"name": ann.name}, key=office.admin), 409, "name")


@pytest.mark.parametrize("field, value", [
    ("name", ""), ("name", "x" * 65), ("name", "a\nb"), ("role", "anonymous"), ("role", None),
    ("teams", "ops"), ("teams", ["a\nb"]), ("teams", [f"t{n}" for n in range(33)]),
    ("email", "nobody"), ("password", "short"), ("password", "x" * 257), ("disabled", "yes"),
    ("owner", "x"),
], ids=lambda value: str(value)[:12])
def test_a_bad_user_names_the_field(office: Site, field: str, value: Any) -> None:
    assert_problem(office.post(USERS, {"name": unique(), field: value}, key=office.admin), 400,
                   field)


def test_any_name_can_be_reached_and_the_list_pages_by_name(office: Site) -> None:
    name = new_user(office, f"{unique()}/Zoë 100%")["name"]
    assert office.get(f"{USERS}/{quote(name, '')}", key=office.admin).json["name"] == name
    assert office.delete(f"{USERS}/{quote(name, '')}", key=office.admin).status == 204

    names = {new_user(office)["name"] for _ in range(5)}
    listed = [user["name"] for user in all_items(
        lambda path: office.get(quote(path, "/?&="), key=office.admin), f"{USERS}?limit=3")]
    assert listed == sorted(set(listed)) and names <= set(listed) and name not in listed


def test_an_invitation_serves_once_even_in_a_race(office: Site) -> None:
    user = new_user(office)
    token = token_of(user["invitation"])
    assert user["invitation"] == f"{office.url}/admin/#/invitation/{token}"
    assert token not in repr(office.sql("SELECT * FROM users, audit_log WHERE name = %s"
                                        " AND audit_log.subject = name", user["name"]))
    assert_problem(office.post(SESSIONS, {"invitation": token, "password": "short"}), 400,
                   "password")
    assert office.post(CHECK, {"invitation": token}).json == {"name": user["name"]}

    replies = at_once(4, lambda _: office.post(SESSIONS, {"invitation": token}))
    assert sorted(reply.status for reply in replies) == [201, 401, 401, 401]
    assert_problem(office.post(CHECK, {"invitation": token}), 401, "invitation")


def test_an_invitation_ends_with_time_a_newer_one_a_password_or_disabling(office: Site) -> None:
    expired, renewed, settled, disabled = users = [new_user(office) for _ in range(4)]
    office.sql("UPDATE users SET invitation_expires_at = 1 WHERE name = %s", expired["name"])
    made(office.post(f"{USERS}/{renewed['name']}/invitation", key=office.admin))
    edit_user(office, settled["name"], password=PASSWORD)
    edit_user(office, disabled["name"], disabled=True)
    assert_problem(office.post(f"{USERS}/{disabled['name']}/invitation", key=office.admin), 409)
    edit_user(office, disabled["name"], disabled=False)

    for user in users:
        assert_problem(office.post(SESSIONS, {"invitation": token_of(user["invitation"])}), 401,
                       "invitation")


def test_an_invitation_resets_a_password_and_ends_earlier_sessions(office: Site) -> None:
    user = new_user(office, password=PASSWORD)
    assert "invitation" not in user
    before = sign_in(office, name=user["name"], password=PASSWORD)
    reset = made(office.post(f"{USERS}/{before.name}/invitation", key=office.admin))
    assert before.get(ME).status == 200

    after = sign_in(office, invitation=token_of(reset["invitation"]), password="battery staple")
    assert [each.get(ME).status for each in (before, after)] == [401, 200]
    assert [office.post(SESSIONS, {"name": before.name, "password": password}).status
            for password in (PASSWORD, "battery staple")] == [401, 201]


def test_a_person_changes_their_password_and_nothing_else(office: Site) -> None:
    ann, bob = new_person(office, password=PASSWORD), new_person(office)
    elsewhere = sign_in(office, name=ann.name, password=PASSWORD)
    own, new = f"{USERS}/{ann.name}", {"password": "battery staple", "currentPassword": PASSWORD}

    for members in ({"role": "admin"}, {"teams": ["ops"]}, {"email": "boss@example.com"}, {},
                    {"password": None, "currentPassword": PASSWORD}, new | {"role": "admin"}):
        assert_problem(ann.patch(own, members), 403)
    for reply in (bob.patch(own, new), bob.get(own), bob.get(f"{USERS}/{unique()}"),
                  office.patch(own, new, key=ann.new_key()["key"])):
        assert_problem(reply, 403)
    assert_problem(ann.patch(own, {"password": "battery staple"}), 401, "currentPassword")

    assert ann.patch(own, new).status == 200
    assert [each.get(ME).status for each in (ann, elsewhere)] == [200, 401]


def test_a_leaver_is_shut_out_of_every_host_for_good(lab: Lab) -> None:
    here = lab.launch(cluster=True)
    there = lab.launch(beside=here, cluster=True)
    disabled, deleted = people = [new_person(here) for _ in range(2)]
    keys = [person.new_key()["key"] for person in people]
    people += [sign_in(here, key=key) for key in keys]
    link = deleted.create()

    def answers(site: Site) -> set[int]:
        return ({person.at(site).get(ME).status for person in people}
                | {site.get(ME, key=key).status for key in keys})

    assert answers(here) == answers(there) == {200}
    edit_user(here, disabled.name, disabled=True)
    assert here.delete(f"{USERS}/{deleted.name}", key=here.admin).status == 204
    assert answers(here) == {401}
    time.sleep(A_SECOND_S)
    assert answers(there) == {401}

    assert_problem(here.post(KEYS, {"owner": disabled.name}, key=here.admin), 409, "owner")
    edit_user(here, disabled.name, disabled=False)
    new_user(here, deleted.name)
    assert answers(here) == {401}
    assert here.get(f"{URLS}/{link['id']}", key=here.admin).json["owner"] == deleted.name


@pytest.mark.parametrize("before, after, roles", [
    ("admin", "author", {"admin": "author", "author": "author", "reader": None}),
    ("admin", "reader", {"admin": "reader", "author": None, "reader": "reader"}),
    ("author", "admin", {"author": "author"}),
    ("reader", "author", {"reader": None}),
])
def test_a_new_role_lowers_keys_and_widens_none(office: Site, before: str, after: str,
                                                roles: dict[str, str | None]) -> None:
    ann = new_person(office, role=before)
    keys = {role: ann.new_key(role=role)["key"] for role in roles}
    assert {office.get(ME, key=key).status for key in keys.values()} == {200}

    edit_user(office, ann.name, role=after)
    assert ann.get(ME).json["role"] == after
    assert {role: office.get(ME, key=key).json.get("role") for role, key in keys.items()} == roles


def test_rights_that_are_only_cached_cannot_be_made_to_last(office: Site) -> None:
    """The rows change as on a host whose change has yet to be polled."""
    ann, key, victim = new_person(office, role="admin"), issue_key(office, role="admin"), unique()
    new_user(office, victim)
    office.settle()
    assert ann.get(ME).status == office.get(ME, key=key["key"]).status == 200
    office.sql("UPDATE users SET role = 'author' WHERE name = %s", ann.name)
    office.sql("UPDATE api_keys SET revoked_at = 1 WHERE id = %s", key["id"])

    for method, path, members in (("POST", KEYS, {"owner": ann.name, "role": "admin"}),
                                  ("PATCH", f"{USERS}/{ann.name}", {"role": "admin"}),
                                  ("POST", USERS, {"name": unique(), "role": "admin"}),
                                  ("POST", f"{USERS}/{victim}/invitation", None),
                                  ("DELETE", f"{USERS}/{victim}", None)):
        assert_problem(ann.request(method, path, members), 403)
        assert office.request(method, path, members, key=key["key"]).status in (401, 403)


def test_the_last_admin_who_can_sign_in_goes_only_by_force(lab: Lab) -> None:
    site = lab.launch()
    new_user(site, "invited", role="admin")
    for name in ("ann", "bob"):
        new_user(site, name, role="admin", password=PASSWORD)

    replies = at_once(2, lambda n: site.patch(f"{USERS}/{('ann', 'bob')[n]}", {"role": "author"},
                                              key=site.admin))
    assert sorted(reply.status for reply in replies) == [200, 409]
    last = f"{USERS}/{'ann' if replies[0].status == 409 else 'bob'}"
    for members in ({"disabled": True}, {"role": "reader"}, {"password": None}):
        assert_problem(site.patch(last, members, key=site.admin), 409)
    assert_problem(site.delete(last, key=site.admin), 409)
    assert site.patch(last, {"teams": ["ops"]}, key=site.admin).status == 200
    assert site.delete(f"{last}?force=true", key=site.admin).status == 204


@pytest.mark.parametrize("limit", [{"expireAt": FUTURE}, {"domains": ["127.0.0.1"]}], ids=str)
def test_an_admin_key_with_a_limit_cannot_outgrow_it(office: Site, limit: dict[str, Any]) -> None:
    key, ann = issue_key(office, role="admin", **limit), new_person(office)
    session = sign_in(office, key=key["key"])

    for method, path, members in (
            ("GET", USERS, None), ("POST", USERS, {"name": unique()}),
            ("PATCH", f"{USERS}/{ann.name}", {"password": PASSWORD}),
            ("POST", f"{USERS}/{ann.name}/invitation", None),
            ("DELETE", f"{USERS}/{ann.name}", None), ("GET", f"{SESSIONS}?name={ann.name}", None),
            ("GET", KEYS, None), ("POST", KEYS, {"owner": key["owner"]}),
            ("GET", "/api/v1/export?format=jsonl", None)):
        assert_problem(office.request(method, path, members, key=key["key"]), 403)
        assert_problem(session.request(method, path, members), 403)

    backup = (b'{"type":"runnel-backup","version":2}\n{"type":"user","name":"eve","role":"admin"}\n'
              b'{"type":"end","lines":2}\n')
    assert_problem(office.post("/api/v1/import", body=backup, key=key["key"]), 403)
    assert_problem(office.get(f"{USERS}/eve", key=office.admin), 404)
