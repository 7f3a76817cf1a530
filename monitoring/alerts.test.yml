# promtool test rules monitoring/alerts.test.yml
# Each case has a healthy series, or a healthy first part, that must not fire.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: 'up{job="syscomb", instance="a"}'
        values: 1 0x9
      - series: 'up{job="syscomb", instance="b"}'
        values: 1 0 1x8
    alert_rule_test:
      - alertname: SyscombProcessDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: syscomb, instance: a, severity: ticket}
            exp_annotations:
              summary: a does not answer scrapes

  # b is replaced by c, an autoscaler removes d, and later a leaves discovery with nothing in its place.
  - interval: 1m
    input_series:
      - series: 'up{job="syscomb", instance="a"}'
        values: 1x40 stale
      - series: 'up{job="syscomb", instance="b"}'
        values: 1x19 stale
      - series: 'up{job="syscomb", instance="c"}'
        values: _x20 1x30
      - series: 'up{job="syscomb", instance="d", autoscaled="true"}'
        values: 1x19 stale
    alert_rule_test:
      - alertname: SyscombProcessDown
        eval_time: 25m
        exp_alerts: []
      - alertname: SyscombProcessDown
        eval_time: 45m
        exp_alerts:
          - exp_labels: {job: syscomb, instance: a, severity: ticket}
            exp_annotations:
              summary: a does not answer scrapes

  - interval: 1m
    input_series:
      - series: 'syscomb_ready{stage="join", lane="live"}'
        values: 1 1 stale
      - series: 'syscomb_ready{stage="finish", lane="live", instance="a"}'
        values: 1 0x9
      - series: 'syscomb_ready{stage="finish", lane="live", instance="b"}'
        values: 1x9
    alert_rule_test:
      - alertname: SyscombStageDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {stage: join, lane: live, severity: page}
            exp_annotations:
              summary: No join worker is ready on the live lane

  - interval: 1m
    input_series:
      - series: 'syscomb_lag_records{stage="combine", lane="live"}'
        values: 0+600x9
      - series: 'syscomb_lag_records{stage="finish", lane="job"}'
        values: 9000x9
    alert_rule_test:
      - alertname: SyscombLiveBacklog
        eval_time: 9m
        exp_alerts:
          - exp_labels: {stage: combine, severity: page}
            exp_annotations:
              summary: combine is falling behind live traffic; add workers

  - interval: 1m
    input_series:
      - series: 'syscomb_lag_records{stage="combine", lane="job"}'
        values: 40x20
      - series: 'syscomb_records_total{stage="combine", lane="job"}'
        values: 7x20
      - series: 'syscomb_lag_records{stage="finish", lane="job"}'
        values: 40x20
      - series: 'syscomb_records_total{stage="finish", lane="job"}'
        values: 0+9x20
    alert_rule_test:
      - alertname: SyscombJobsStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {stage: combine, severity: ticket}
            exp_annotations:
              summary: Jobs are not getting through combine

  - interval: 1m
    input_series:
      - series: 'syscomb_end_to_end_seconds_bucket{le="5"}'
        values: 0+100x15 1590+90x15
      - series: 'syscomb_end_to_end_seconds_bucket{le="10"}'
        values: 0+100x31
      - series: 'syscomb_end_to_end_seconds_bucket{le="+Inf"}'
        values: 0+100x31
    alert_rule_test:
      - {alertname: SyscombSlowResults, eval_time: 15m, exp_alerts: []}
      - alertname: SyscombSlowResults
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: More than 1% of live results take over 5 seconds

  - interval: 1m
    input_series:
      - series: 'syscomb_results_total{lane="live", status="ok"}'
        values: 0+1000x30
      - series: 'syscomb_results_total{lane="live", status="failed"}'
        values: 0+5x15 125+50x15
    alert_rule_test:
      - {alertname: SyscombRequestsFailing, eval_time: 15m, exp_alerts: []}
      - alertname: SyscombRequestsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: More than 1% of live requests fail

  - interval: 1m
    input_series:
      - series: 'syscomb_joins_total{outcome="overflow"}'
        values: 0x15 3
      - series: 'syscomb_joins_total{outcome="deadline"}'
        values: 0+5x16
    alert_rule_test:
      - {alertname: SyscombJoinOverflow, eval_time: 15m, exp_alerts: []}
      - alertname: SyscombJoinOverflow
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: The join closes requests early because too many are open

  - interval: 1m
    input_series:
      - series: 'syscomb_engine_outputs_total{engine="a", outcome="used"}'
        values: 0+50x15
      - series: 'syscomb_engine_outputs_total{engine="a", outcome="missing"}'
        values: 0+50x15
      - series: 'syscomb_engine_outputs_total{engine="b", outcome="used"}'
        values: 0+95x15
      - series: 'syscomb_engine_outputs_total{engine="b", outcome="error"}'
        values: 0+5x15
    alert_rule_test:
      - alertname: SyscombEngineMissing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {engine: a, severity: ticket}
            exp_annotations:
              summary: a gives no timely translation for over 20% of requests

  - interval: 1m
    input_series:
      - series: 'syscomb_engine_votes_total{engine="a"}'
        values: 0+100x160
      - series: 'syscomb_engine_agreement_total{engine="a"}'
        values: 0+70x120 8430+30x39
      - series: 'syscomb_engine_votes_total{engine="b"}'
        values: 0+100x160
      - series: 'syscomb_engine_agreement_total{engine="b"}'
        values: 0+30x160
    alert_rule_test:
      - alertname: SyscombEngineDisagrees
        eval_time: 160m
        exp_alerts:
          - exp_labels: {engine: a, severity: ticket}
            exp_annotations:
              summary: a agrees with the results a fifth less than it used to

  - interval: 1m
    input_series:
      - series: 'syscomb_unknown_engine_votes_total{lane="live"}'
        values: 0+1x40
    alert_rule_test:
      - {alertname: SyscombUnknownEngine, eval_time: 15m, exp_alerts: []}
      - alertname: SyscombUnknownEngine
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: An engine that the profile does not name is voting with a default weight

  - interval: 1m
    input_series:
      - series: 'syscomb_misrouted_total{engine="a"}'
        values: 0+9x5
      - series: 'syscomb_misrouted_total{engine="b"}'
        values: 4x5
    alert_rule_test:
      - alertname: SyscombMisroutedOutputs
        eval_time: 5m
        exp_alerts:
          - exp_labels: {engine: a, severity: ticket}
            exp_annotations:
              summary: The producer of a picks the wrong partition; set partitioner=murmur2_random and use the id's UTF-8 bytes as the key

  - interval: 1m
    input_series:
      - series: 'syscomb_dead_letters_total{stage="join", reason="version"}'
        values: 0 0 1x3
      - series: 'syscomb_dead_letters_total{stage="join", reason="oversize"}'
        values: 2x5
    alert_rule_test:
      - alertname: SyscombDeadLetters
        eval_time: 5m
        exp_alerts:
          - exp_labels: {stage: join, reason: version, severity: ticket}
            exp_annotations:
              summary: join set records aside (version); run syscomb dead-letters list

  - interval: 1m
    input_series:
      - series: 'syscomb_results_total{lane="live", status="ok"}'
        values: 0+100x30
      - series: 'syscomb_lm_fallbacks_total{stage="combine"}'
        values: 0+1x15 55+40x15
    alert_rule_test:
      - {alertname: SyscombLmFallbacks, eval_time: 15m, exp_alerts: []}
      - alertname: SyscombLmFallbacks
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: More than 5% of live results go out without the language model or a scorer

  - interval: 1m
    input_series:
      - series: 'syscomb_rebalances_total{stage="join"}'
        values: 0+3x15
      - series: 'syscomb_rebalances_total{stage="combine"}'
        values: 0 4x14
    alert_rule_test:
      - alertname: SyscombGroupUnstable
        eval_time: 15m
        exp_alerts:
          - exp_labels: {stage: join, severity: ticket}
            exp_annotations:
              summary: The join workers keep rebalancing or reconnecting

  - interval: 1m
    input_series:
      - series: 'syscomb_profile_stale{profile="de"}'
        values: 0 1x8
      - series: 'syscomb_profile_stale{profile="zh"}'
        values: 0 1 0x7
    alert_rule_test:
      - alertname: SyscombProfileStale
        eval_time: 8m
        exp_alerts:
          - exp_labels: {profile: de, severity: ticket}
            exp_annotations:
              summary: The profile de changed but does not load, so its last version still serves

  - interval: 1m
    input_series:
      - series: 'syscomb_http_requests_total{route="/v1/translate", status="200"}'
        values: 0+100x20
      - series: 'syscomb_http_requests_total{route="/v1/translate", status="503"}'
        values: 0x10 10+10x9
      - series: 'syscomb_http_requests_total{route="/readyz", status="503"}'
        values: 0+100x20
    alert_rule_test:
      - alertname: SyscombServerFailing
        eval_time: 10m
        exp_alerts: []
      - alertname: SyscombServerFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: The HTTP server fails or turns away more than 1% of requests

  - interval: 1m
    input_series:
      - series: 'syscomb_engine_resting{engine="deepl"}'
        values: 0 1x7 0 1x7
      - series: 'syscomb_engine_resting{engine="llm"}'
        values: 0x5 1 1 0x9
    alert_rule_test:
      - alertname: SyscombEngineLeftOut
        eval_time: 12m
        exp_alerts:
          - exp_labels: {engine: deepl, severity: ticket}
            exp_annotations:
              summary: deepl is left out, because of its key, its quota or its failures

  - interval: 1m
    input_series:
      - series: 'syscomb_risk_count{lane="live"}'
        values: 0+100x180
      - series: 'syscomb_risk_sum{lane="live"}'
        values: 0+20x120 2440+40x59
      - series: 'syscomb_risk_count{lane="job"}'
        values: 0+1x180
      - series: 'syscomb_risk_sum{lane="job"}'
        values: 0+0.2x120 24.9+0.9x59
    alert_rule_test:
      - alertname: SyscombRiskRising
        eval_time: 120m
        exp_alerts: []
      - alertname: SyscombRiskRising
        eval_time: 160m
        exp_alerts:
          - exp_labels: {lane: live, severity: ticket}
            exp_annotations:
              summary: Results in the live lane are half as likely again to have a major error as they used to be

  - interval: 1m
    input_series:
      - series: 'syscomb_results_total{lane="live", status="ok"}'
        values: 0+100x60
      - series: 'syscomb_marks_total{lane="live", mark="major_error"}'
        values: 0+30x60
      - series: 'syscomb_marks_total{lane="live", mark="unjudged"}'
        values: 0+5x30 200+50x29
    alert_rule_test:
      - alertname: SyscombResultsUnjudged
        eval_time: 30m
        exp_alerts: []
      - alertname: SyscombResultsUnjudged
        eval_time: 50m
        exp_alerts:
          - exp_labels: {lane: live, severity: ticket}
            exp_annotations:
              summary: Over a tenth of the results in the live lane went without the judge
