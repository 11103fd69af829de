# Prometheus's alert rules for Runnel. They expect the scrape job to be named "runnel".
# docs/guides/monitoring.md says how to load them.
groups:
  - name: runnel
    rules:
      - alert: RunnelDown
        expr: up{job="runnel"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer at /metrics."
          description: Run `runnel status` there, and check the web server and metrics_networks.

      - alert: RunnelServerErrors
        expr: >
          sum by (job, instance) (rate(runnel_requests_total{status=~"5..", route!="/readyz"}[5m]))
          / sum by (job, instance) (rate(runnel_requests_total[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers {{ $value | humanizePercentage }} of requests with 5xx."
          description: Run `runnel status` there, and read the log.

      # A standby's backend_up shows only its last use, so this goes by the poll for changes.
      - alert: RunnelDatabaseUnreachable
        expr: runnel_follower_fresh == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read the latest changes from MariaDB."
          description: Links that are not cached may answer 503. Run `runnel check` there.

      - alert: RunnelDatabaseReadOnly
        expr: runnel_database_read_only == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} finds no MariaDB host that takes writes."
          description: Links cannot be created or edited. Make one of the hosts writable.

      - alert: RunnelMemcachedDown
        expr: runnel_backend_up{kind="memcached"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach memcached at {{ $labels.server }}."
          description: MariaDB gets more lookups, and rate limits may not be shared between hosts.

      - alert: RunnelWorkerDied
        expr: increase(runnel_worker_deaths_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A worker on {{ $labels.instance }} died and was replaced."
          description: The log says how it ended.

      - alert: RunnelOverloaded
        expr: increase(runnel_shed_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refused requests because a queue was full."
          description: Look for a slow MariaDB, or for a client that needs a rate limit.

      - alert: RunnelVisitsLost
        expr: increase(runnel_visits_lost_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not count some visits."
          description: If MariaDB was reachable, raise visit_buffer_size.

      - alert: RunnelBucketsEvicted
        expr: increase(runnel_limiter_evictions_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} forgot some clients' rate limits too early."
          description: Raise bucket_table_size.

      - alert: RunnelUsageNotSaved
        expr: runnel_limiter_usage_waiting == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot save its clients' usage."
          description: Other hosts do not see this use of quotas. Run `runnel check` there.

      - alert: RunnelWebhooksFailing
        expr: increase(runnel_webhook_failures_total[1h]) > increase(runnel_webhook_deliveries_total[1h])
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Most webhook deliveries from {{ $labels.instance }} are failing."
          description: The console shows each webhook's recent deliveries, and why they failed.

      - alert: RunnelChecksGetNoAnswer
        expr: increase(runnel_check_excuses_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "No target answers the link checks of {{ $labels.instance }}."
          description: Check that host's name server, firewall and outbound proxy.
