"""/metrics, /readyz and `runnel status`."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT
from harness.lab import Lab
from harness.site import LaunchedSite, Site
from harness.wait import until

PROMETHEUS = "127.0.0.9"
RULES = """
    [limit once]
    path = /robots.txt
    rate = 1r/d
    burst = 1

    [limit queue]
    path = /favicon.ico
    rate = 1r/2s
    burst = 2
"""


@pytest.fixture(scope="module")
def site(module_lab: Lab) -> LaunchedSite:
    return module_lab.launch(RULES, metrics_networks=PROMETHEUS)


def exposition(site: Site) -> str:
    reply = site.get("/metrics", source=PROMETHEUS)
    assert reply.status == 200, reply
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    return reply.text


def scrape(site: Site) -> dict[str, float]:
    samples = re.findall(r"^runnel_(.*) (\S+)$", exposition(site), re.MULTILINE)
    assert len(dict(samples)) == len(samples)
    return {series: float(value) for series, value in samples}


def assert_promtool_accepts(site: Site) -> None:
    done = subprocess.run(["promtool", "check", "metrics"], input=exposition(site), text=True,
                          capture_output=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_metrics_are_for_admins_and_listed_networks(site: Site) -> None:
    assert site.get("/metrics").status == 401
    assert site.get("/metrics", headers={"X-Forwarded-For": PROMETHEUS}).status == 401
    assert site.get("/metrics", key="wrong").status == 401
    assert site.get("/metrics", key=site.key("reader")).status == 403
    assert site.get("/metrics", key=site.admin).status == 200
    assert site.get("/metrics", source=PROMETHEUS).status == 200


def test_requests_are_counted_by_route_status_and_cache_level(site: Site) -> None:
    before = scrape(site)
    code = site.create()["id"]
    assert [site.get(f"/{code}").status for _ in range(3)] == [302] * 3
    assert site.get("/nothing").status == 404
    assert site.get("/api/v1/nothing").status == 404

    grew = {series: value - before.get(series, 0) for series, value in scrape(site).items()}
    assert grew['requests_total{method="POST",route="/api/v1/urls",status="201"}'] == 1
    assert grew['requests_total{method="GET",route="/*",status="302"}'] == 3
    assert grew['requests_total{method="GET",route="/*",status="404"}'] == 1
    assert grew['requests_total{method="any",route="other",status="404"}'] == 1
    assert grew["hot_hits_total"] + grew["memcached_hits_total"] + grew["link_queries_total"] == 3
    assert grew["filter_rejects_total"] == 1
    assert grew["request_duration_seconds_count"] == 7  # With the first scrape.
    assert grew['request_duration_seconds_bucket{le="+Inf"}'] == 7
    assert grew["request_duration_seconds_sum"] > 0
    assert_promtool_accepts(site)


def test_the_limiters_decisions_and_parked_requests_show(site: Site) -> None:
    assert [site.get("/robots.txt").status for _ in range(3)] == [200, 429, 429]
    with ThreadPoolExecutor() as pool:
        replies = pool.map(site.get, ["/favicon.ico"] * 2)
        until(lambda: scrape(site)["parked_requests"] == 1, "a request to be parked")
        assert [reply.status for reply in replies] == [204, 204]

    metrics = scrape(site)
    series = 'limiter_decisions_total{{kind="limit",rule="{}",decision="{}"}}'.format
    assert metrics[series("once", "passed")] == 1
    assert metrics[series("once", "refused")] == 2
    assert metrics[series("queue", "delayed")] == 1
    assert metrics[series("queue", "refused")] == 0
    assert re.search(r"^limit +once +refused +2$", site.cli("status").stdout, re.MULTILINE)


def test_status_shows_a_person_what_metrics_shows(site: Site) -> None:
    site.get(f"/{site.create()['id']}")
    until(lambda: site.status()["workers"] == 2, "both workers to report")
    metrics, counters, lines = scrape(site), site.counters(), site.cli("status").stdout

    assert counters["redirects_total"] == metrics["redirects_total"] > 0
    for line in ("status +ready", "workers +2", "filter built +yes", r"mariadb +\S+ +yes",
                 r"GET +/\* +302 +\d+", r"\S+ +\d+ +100.0%",
                 f"redirects_total +{counters['redirects_total']}"):
        assert re.search(f"^{line}$", lines, re.MULTILINE), lines


def test_the_manual_lists_every_metric(site: Site) -> None:
    manual = (ROOT / "docs/reference/metrics.md").read_text()
    listed = re.findall(r"^\| `(\w+)`", manual, re.MULTILINE)
    assert sorted(listed) == sorted(re.findall(r"# TYPE runnel_(\w+)", exposition(site)))


@pytest.mark.parametrize("file", ["runnel-alerts.yml", "runnel-dashboard.json"])
def test_the_alerts_and_the_dashboard_name_only_real_metrics(site: Site, file: str) -> None:
    site.get("/healthz")
    named = set(re.findall(r"\brunnel_(\w+)", (ROOT / "conf/monitoring" / file).read_text()))
    assert named and named <= {series.partition("{")[0] for series in scrape(site)}


def test_a_servers_name_stays_within_its_label(lab: Lab) -> None:
    directory = lab.directory()
    site = lab.launch(metrics_networks=PROMETHEUS, memcached=f'{directory}/a"}}\\b.sock')
    assert f'backend_up{{kind="memcached",server="{directory}/a\\"}}\\\\b.sock"}}' in scrape(site)
    assert_promtool_accepts(site)


def test_a_host_stays_ready_for_as_long_as_it_can_redirect(lab: Lab) -> None:
    mariadb = lab.mariadb()
    site = lab.launch(mariadb=mariadb, metrics_networks=PROMETHEUS)
    is_up = f'backend_up{{kind="mariadb",server="{mariadb.address}"}}'
    code = site.create()["id"]
    until(lambda: site.get("/readyz?strict=true").status == 200, "readiness")
    assert site.get("/readyz?strict=maybe").status == 400
    assert scrape(site)[is_up] == 1

    mariadb.kill()
    until(lambda: "only cached links" in site.get("/readyz").text, "the outage to show")
    assert site.get("/readyz").status == 200
    assert site.get("/readyz?strict=true").status == 503
    assert site.get(f"/{code}").status == 302
    until(lambda: scrape(site)[is_up] == 0, "the breaker to open")
    metrics = scrape(site)
    assert metrics['readiness{status="degraded"}'] == 1
    assert (metrics["follower_fresh"], metrics["visit_backlog"]) == (0, 1)
    assert metrics["follower_lag_seconds"] >= 1

    segment = site.instance.segment()
    site.master.stop()
    segment.unlink()
    site.master.start()
    reply = site.get("/readyz")
    assert (reply.status, reply.json["status"]) == (503, "starting")
    assert site.get("/healthz").status == 200
    assert_promtool_accepts(site)

    mariadb.start()
    until(lambda: site.get("/readyz").json == {"status": "ready", "reason": None}, "recovery")
    assert scrape(site)[is_up] == 1
