"""Who sends the checks, in what order and how fast."""

import signal

from harness.lab import Lab
from harness.visits import restore, visited_link
from harness.wait import until
from targets import QUICK, Page, Target, once, stored, titled

DAILY = QUICK | {"check_interval": "24h"}


def sheet(target: Target, numbers: range) -> str:
    return "url\n" + "".join(f"{target.url}/{number}\n" for number in numbers)


def test_an_import_keeps_to_the_hosts_rate_and_holds_up_no_other(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, **DAILY | {"check_host_rate": 5})
    other = Target(lab)
    site.cli("import", "-", input=sheet(target, range(3000)))
    once(site, site.create(other.url), health="ok")
    until(lambda: len(target.requests) > 6)

    assert target.requests[6][0] - target.requests[0][0] > 0.7
    assert len(set(paths := target.paths())) == len(paths)


def test_the_ports_of_a_host_share_twice_its_rate(lab: Lab) -> None:
    site = lab.launch(check_links=True, **DAILY | {"check_host_rate": 2})
    targets = [Target(lab) for _ in range(9)]
    site.cli("import", "-", input="url\n" + "".join(f"{target.url}\n" for target in targets))
    until(lambda: all(target.requests for target in targets))

    times = [target.requests[0][0] for target in targets]
    assert max(times) - min(times) > 1.2


def test_an_import_does_not_give_way_to_the_checker(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, **DAILY)
    site.cli("import", "-", input=sheet(target, range(200)))
    until(lambda: target.requests)
    with site.counting() as grown:
        site.cli("import", "-", input=sheet(target, range(200, 7200)))

    assert grown["commits_total"] >= 4
    assert grown["commits_total"] - grown["checks_total"] < 15  # Small batches would be dozens.


def test_the_busiest_come_first_once_a_reload_turns_checks_on(lab: Lab, target: Target) -> None:
    site = lab.launch(**DAILY)
    restore(site, [line for visits in (10, 0, 1000, 1, 100) for line in visited_link(
        f"v{visits}", {}, url=f"{target.url}/{visits}", visits=visits)])
    site.configure(check_links=True)
    site.master.signal(signal.SIGHUP)
    until(lambda: len(target.requests) == 5)

    assert target.paths() == ["/1000", "/100", "/10", "/1", "/0"]


def test_a_host_that_asks_for_a_pause_gets_it(lab: Lab, target: Target) -> None:
    site = lab.launch(check_links=True, **QUICK)
    clock = Target(lab)
    for path in ("/a", "/b"):
        site.create(target.serve(path, Page(429, headers={"Retry-After": "86400"})))
    site.create(clock.serve("/", Page(404)))
    clock.wait_for("/", 4)

    assert len(target.requests) == 1


def test_one_host_checks_and_another_takes_over(lab: Lab, target: Target) -> None:
    first = lab.launch(check_links=True, cluster=True, **DAILY)
    until(lambda: "checker_started" in first.log())
    second = lab.launch(beside=first, check_links=True, cluster=True, **DAILY)
    once(second, second.create(f"{target.url}/before"), health="ok")
    assert second.counters()["check_requests_total"] == 0

    first.master.stop()
    once(second, second.create(f"{target.url}/after"), health="ok")
    assert target.paths() == ["/before", "/after"]


def test_titles_alone_under_mod_fcgid(lab: Lab, target: Target) -> None:
    site = lab.launch(server="apache", fetch_titles=True, **QUICK)
    named = site.create(f"{target.url}/named", title="Mine")
    link = once(site, site.create(target.serve("/", titled("Theirs"))), title="Theirs")

    assert (link["health"], link["checkedAt"], stored(site, named)["title"]) == (None, None, "Mine")
    assert target.paths() == ["/"]
