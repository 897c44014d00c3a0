# Alerting rules for Prometheus. The scrape job is to be named weirgate.
# Most are aggregated over the nodes, so that a failover does not restart their wait.
groups:
  - name: weirgate
    rules:
      - alert: WeirgateNodeDown
        expr: up{job="weirgate"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."
      - alert: WeirgateAllNodesDown
        expr: absent(up{job="weirgate"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node answers scrapes."
      - alert: WeirgateNamespaceDown
        expr: max by (namespace) (weirgate_namespace_running) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Namespace {{ $labels.namespace }} runs on no node. `weirgate nodes list` says why."
      - alert: WeirgateNoStandby
        expr: max by (namespace) (weirgate_namespace_standbys) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "No other node would take over namespace {{ $labels.namespace }}."
      - alert: WeirgateOwnerKeepsChanging
        expr: sum by (namespace) (changes(weirgate_namespace_running[15m])) > 8
        labels: {severity: warning}
        annotations:
          summary: "Namespace {{ $labels.namespace }} keeps stopping or moving between nodes."
      - alert: WeirgateStoreHangs
        expr: weirgate_store_wait_seconds > 5
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A call of the store from {{ $labels.instance }} has waited {{ $value | humanizeDuration }}. Run `weirgate doctor`."
      - alert: WeirgateSlowCommits
        expr: histogram_quantile(0.99, sum by (namespace, le) (rate(weirgate_commit_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One commit in 100 of namespace {{ $labels.namespace }} takes over half a second."
      - alert: WeirgateTimersLate
        expr: max by (namespace) (weirgate_timer_lateness_seconds) > 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Timers of namespace {{ $labels.namespace }} are {{ $value | humanizeDuration }} late."
      - alert: WeirgateWorkWaits
        expr: max by (namespace, queue) (weirgate_queue_oldest_ready_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A job of queue {{ $labels.queue }} has been ready for {{ $value | humanizeDuration }}. `weirgate why` says why."
      - alert: WeirgateQueueFallsBehind
        expr: >-
          deriv(sum by (namespace, queue) (weirgate_queue_jobs{state="ready"})[15m:1m]) > 0
          and sum by (namespace, queue) (rate(weirgate_queue_enqueued_total[15m]))
          > 1.2 * sum by (namespace, queue) (rate(weirgate_queue_completed_total[15m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Jobs arrive in queue {{ $labels.queue }} faster than they are completed."
      - alert: WeirgateFaultedJobs
        expr: max by (namespace, queue) (weirgate_queue_jobs{state="faulted"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Queue {{ $labels.queue }} has {{ $value }} faulted jobs. `weirgate faults groups` gives the causes."
      - alert: WeirgateBreakerOpen
        expr: max by (namespace, queue) (weirgate_queue_breaker_open) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The breaker of queue {{ $labels.queue }} is open."
      - alert: WeirgateSubscriptionLags
        expr: max by (namespace, subscription) (weirgate_subscription_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Subscription {{ $labels.subscription }} is {{ $value | humanizeDuration }} behind."
