# monitoring/README.md says what to do about each.
groups:
  - name: syscomb
    rules:
      # A target that has left discovery has no `up` at all. It counts unless others have taken its place,
      # or its label says that an autoscaler may remove it.
      - alert: SyscombProcessDown
        expr: |
          up{job="syscomb"} == 0
          or (max_over_time(up{job="syscomb", autoscaled=""}[15m]) unless up{job="syscomb"})
          unless on () count(up{job="syscomb", autoscaled=""}) >= count(up{job="syscomb", autoscaled=""} offset 15m)
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"

      # A stage whose workers have all gone exports nothing, so compare with the stages seen in the last day.
      - alert: SyscombStageDown
        expr: |
          max by (stage, lane) (max_over_time(syscomb_ready[1d]))
          unless on (stage, lane) syscomb_ready == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No {{ $labels.stage }} worker is ready on the {{ $labels.lane }} lane"

      - alert: SyscombLiveBacklog
        expr: sum by (stage) (syscomb_lag_records{lane="live"}) > 1000
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.stage }} is falling behind live traffic; add workers"

      - alert: SyscombJobsStalled
        expr: |
          sum by (stage) (syscomb_lag_records{lane="job"}) > 0
          and sum by (stage) (rate(syscomb_records_total{lane="job"}[10m])) == 0
          or sum by (stage) (rate(syscomb_lm_waits_total[5m])) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Jobs are not getting through {{ $labels.stage }}"

      - alert: SyscombSlowResults
        expr: histogram_quantile(0.99, sum by (le) (rate(syscomb_end_to_end_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: page}
        annotations:
          summary: More than 1% of live results take over 5 seconds

      - alert: SyscombRequestsFailing
        expr: |
          sum(rate(syscomb_results_total{lane="live", status="failed"}[5m]))
          / sum(rate(syscomb_results_total{lane="live"}[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: More than 1% of live requests fail

      - alert: SyscombJoinOverflow
        expr: sum(increase(syscomb_joins_total{outcome="overflow"}[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: The join closes requests early because too many are open

      - alert: SyscombEngineMissing
        expr: |
          sum by (engine) (rate(syscomb_engine_outputs_total{outcome=~"missing|error"}[5m]))
          / sum by (engine) (rate(syscomb_engine_outputs_total{outcome=~"missing|error|used"}[5m])) > 0.2
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.engine }} gives no timely translation for over 20% of requests"

      - alert: SyscombEngineDisagrees
        expr: |
          sum by (engine) (rate(syscomb_engine_agreement_total[15m]))
          / sum by (engine) (rate(syscomb_engine_votes_total[15m]))
          < 0.8 * sum by (engine) (rate(syscomb_engine_agreement_total[1d] offset 1h))
          / sum by (engine) (rate(syscomb_engine_votes_total[1d] offset 1h))
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.engine }} agrees with the results a fifth less than it used to"

      - alert: SyscombRiskRising
        expr: |
          sum by (lane) (rate(syscomb_risk_sum[15m])) / sum by (lane) (rate(syscomb_risk_count[15m]))
          > 1.5 * sum by (lane) (rate(syscomb_risk_sum[1d] offset 1h))
          / sum by (lane) (rate(syscomb_risk_count[1d] offset 1h))
          and sum by (lane) (increase(syscomb_risk_count[15m])) > 100
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Results in the {{ $labels.lane }} lane are half as likely again to have a major error as they used to be"

      - alert: SyscombUnknownEngine
        expr: sum(rate(syscomb_unknown_engine_votes_total[10m])) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: An engine that the profile does not name is voting with a default weight

      - alert: SyscombMisroutedOutputs
        expr: sum by (engine) (increase(syscomb_misrouted_total[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: >-
            The producer of {{ or $labels.engine "requests" }} picks the wrong partition;
            set partitioner=murmur2_random and use the id's UTF-8 bytes as the key

      - alert: SyscombDeadLetters
        expr: sum by (stage, reason) (increase(syscomb_dead_letters_total[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.stage }} set records aside ({{ $labels.reason }}); run syscomb dead-letters list"

      - alert: SyscombLmFallbacks
        expr: sum(rate(syscomb_lm_fallbacks_total[5m])) / sum(rate(syscomb_results_total{lane="live"}[5m])) > 0.05
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: More than 5% of live results go out without the language model or a scorer

      - alert: SyscombGroupUnstable
        expr: |
          max by (stage) (increase(syscomb_rebalances_total[15m])) > 20
          or max by (stage) (increase(syscomb_reconnects_total[15m])) > 5
          or max by (stage) (increase(syscomb_commit_failures_total[15m])) > 20
        labels: {severity: ticket}
        annotations:
          summary: "The {{ $labels.stage }} workers keep rebalancing or reconnecting"

      - alert: SyscombProfileStale
        expr: max by (profile) (syscomb_profile_stale) == 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The profile {{ $labels.profile }} changed but does not load, so its last version still serves"

      - alert: SyscombServerFailing
        expr: |
          sum(rate(syscomb_http_requests_total{route=~".*(combine|translate)", status=~"5.."}[5m]))
          / sum(rate(syscomb_http_requests_total{route=~".*(combine|translate)"}[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The HTTP server fails or turns away more than 1% of requests

      # A rest is lifted for a moment at each trial, so this looks at the share of the time.
      - alert: SyscombEngineLeftOut
        expr: max by (engine) (avg_over_time(syscomb_engine_resting[10m])) > 0.5
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.engine }} is left out, because of its key, its quota or its failures"

      - alert: SyscombResultsUnjudged
        expr: |
          sum by (lane) (rate(syscomb_marks_total{mark="unjudged"}[10m]))
          / sum by (lane) (rate(syscomb_results_total[10m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Over a tenth of the results in the {{ $labels.lane }} lane went without the judge"
