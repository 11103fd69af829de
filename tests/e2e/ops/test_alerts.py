"""The alert rules and the dashboard in conf/monitoring, by promtool. JSON is YAML to it."""

import json
import re
import subprocess
from pathlib import Path

from harness import ROOT

ALERTS = ROOT / "conf/monitoring/runnel-alerts.yml"
DASHBOARD = ROOT / "conf/monitoring/runnel-dashboard.json"
MANUAL = (ROOT / "docs/guides/monitoring.md").read_text()

OK = 'runnel_requests_total{route="/*",status="302"}'
FAILED = 'runnel_requests_total{route="/*",status="503"}'
NOT_READY = 'runnel_requests_total{route="/readyz",status="503"}'
MEMCACHED = 'runnel_backend_up{kind="memcached"}'
DELIVERED, UNDELIVERED = "runnel_webhook_deliveries_total", "runnel_webhook_failures_total"

# Samples are a minute apart, and the alerts are read at minute 60. "1x59 0" is sixty 1s and a 0.
FELL, DIPPED = "1x45 0x14", "1x59 0"
ROSE, BLIPPED = "0x45 1x14", "0x59 1"
GREW, GREW_LONG_AGO, WAS_RESET = "3x55 4x4", "3x20 4x39", "3x55 0x4"

# For each alert, series that set it off, and then some that must set off nothing.
CASES = {
    "RunnelDown": [{"up": FELL}, {"up": DIPPED}],
    "RunnelServerErrors": [{OK: "0+100x60", FAILED: "0+2x60"},
                           {OK: "0+1000x60", FAILED: "0+2x60"},
                           {OK: "0+100x60", FAILED: "0x50 9x9"},
                           {OK: "0+100x60", NOT_READY: "0+60x60"}],
    "RunnelDatabaseUnreachable": [{"runnel_follower_fresh": FELL},
                                  {"runnel_follower_fresh": DIPPED}],
    "RunnelDatabaseReadOnly": [{"runnel_database_read_only": ROSE},
                               {"runnel_database_read_only": BLIPPED}],
    "RunnelMemcachedDown": [{MEMCACHED: FELL}, {MEMCACHED: DIPPED},
                            {'runnel_backend_up{kind="mariadb"}': FELL}],
    "RunnelUsageNotSaved": [{"runnel_limiter_usage_waiting": ROSE},
                            {"runnel_limiter_usage_waiting": BLIPPED}],
    "RunnelWebhooksFailing": [{UNDELIVERED: "0+2x60", DELIVERED: "0+1x60"},
                              {UNDELIVERED: "0+1x60", DELIVERED: "0+9x60"},
                              {UNDELIVERED: GREW_LONG_AGO, DELIVERED: GREW_LONG_AGO},
                              {UNDELIVERED: GREW, DELIVERED: "0x60"}],
    "RunnelChecksGetNoAnswer": [{"runnel_check_excuses_total": "0+1x60"},
                                {"runnel_check_excuses_total": GREW}],
} | {
    alert: [{counter: GREW}, {counter: GREW_LONG_AGO}, {counter: WAS_RESET}]
    for alert, counter in {"RunnelWorkerDied": "runnel_worker_deaths_total",
                           "RunnelOverloaded": "runnel_shed_total",
                           "RunnelVisitsLost": "runnel_visits_lost_total",
                           "RunnelBucketsEvicted": "runnel_limiter_evictions_total"}.items()
}


def promtool(*arguments: str | Path) -> None:
    done = subprocess.run(["promtool", *arguments], text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def as_scraped(series: str) -> str:
    name, _, labels = series.partition("{")
    return f'{name}{{job="runnel",instance="a",{labels or "}"}'


def scenario(series: dict[str, str], firing: list[str]) -> dict[str, object]:
    return {
        "interval": "1m",
        "name": str(series),
        "input_series": [{"series": as_scraped(name), "values": values}
                         for name, values in series.items()],
        "promql_expr_test": [{
            "expr": 'count by (alertname, instance) (ALERTS{alertstate="firing"})',
            "eval_time": "60m",
            "exp_samples": [{"labels": f'{{alertname="{alert}",instance="a"}}', "value": 1}
                            for alert in firing],
        }],
    }


def test_each_alert_fires_on_its_trouble_and_only_then(tmp_path: Path) -> None:
    tests = [scenario(series, [alert] if index == 0 else [])
             for alert, cases in CASES.items() for index, series in enumerate(cases)]
    (tmp_path / "tests.yml").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": tests}))
    promtool("check", "rules", ALERTS)
    promtool("test", "rules", tmp_path / "tests.yml")


def test_each_alert_is_tested_and_in_the_manual() -> None:
    alerts = sorted(re.findall(r"- alert: (\w+)", ALERTS.read_text()))
    assert alerts == sorted(CASES) == sorted(re.findall(r"^\| `(Runnel\w+)`", MANUAL, re.MULTILINE))


def test_the_manuals_configuration_is_valid(tmp_path: Path) -> None:
    [block] = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    (tmp_path / "prometheus.yml").write_text(block)
    (tmp_path / ALERTS.name).symlink_to(ALERTS)
    promtool("check", "config", tmp_path / "prometheus.yml")


def test_the_dashboards_queries_are_valid(tmp_path: Path) -> None:
    queries = [re.sub(r"\$__(rate_interval|range)\b", "5m", target["expr"])
               for panel in json.loads(DASHBOARD.read_text())["panels"]
               for target in panel.get("targets", [])]
    rules = [{"record": f"query_{index}", "expr": query} for index, query in enumerate(queries)]
    assert rules
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")
