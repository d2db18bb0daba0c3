# Written by `python -m grafana.build` from grafana/recording.py.
groups:
  - name: trseceval-live
    rules:
      - record: trseceval:requests:total10m
        expr: >-
          sum by (job, outcome) ((increase(trseceval_requests_total{traffic="live"}[10m]) and resets(trseceval_requests_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_requests_total{traffic="live"}[10m]) - last_over_time(trseceval_requests_total{traffic="live"}[1h] offset 10m) >= 0) or last_over_time(trseceval_requests_total{traffic="live"}[10m]))
      - record: trseceval:canary_leaks:total10m
        expr: >-
          sum by (job, action) ((increase(trseceval_canary_leaks_total{traffic="live"}[10m]) and resets(trseceval_canary_leaks_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]) - last_over_time(trseceval_canary_leaks_total{traffic="live"}[1h] offset 10m) >= 0) or last_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]))
      - record: trseceval:prompt_recitals:total10m
        expr: >-
          sum by (job, action) ((increase(trseceval_prompt_recitals_total{traffic="live"}[10m]) and resets(trseceval_prompt_recitals_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]) - last_over_time(trseceval_prompt_recitals_total{traffic="live"}[1h] offset 10m) >= 0) or last_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]))
      - record: trseceval:store_errors:total10m
        expr: >-
          sum by (job) ((increase(trseceval_store_errors_total{traffic="live"}[10m]) and resets(trseceval_store_errors_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_store_errors_total{traffic="live"}[10m]) - last_over_time(trseceval_store_errors_total{traffic="live"}[1h] offset 10m) >= 0) or last_over_time(trseceval_store_errors_total{traffic="live"}[10m]))
      - record: trseceval:tokens:total1h
        expr: >-
          sum by (job) ((increase(trseceval_tokens_total{traffic="live"}[1h]) and resets(trseceval_tokens_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - last_over_time(trseceval_tokens_total{traffic="live"}[1h] offset 1h) >= 0) or last_over_time(trseceval_tokens_total{traffic="live"}[1h]))
      - record: trseceval:cost:total1h
        expr: >-
          sum by (job, currency) ((increase(trseceval_cost_total{traffic="live"}[1h]) and resets(trseceval_cost_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_cost_total{traffic="live"}[1h]) - last_over_time(trseceval_cost_total{traffic="live"}[1h] offset 1h) >= 0) or last_over_time(trseceval_cost_total{traffic="live"}[1h]))
      - record: trseceval:pii_recall_checks:total1h
        expr: >-
          sum by (job, method, entity) ((increase(trseceval_pii_recall_checks_total[1h]) and resets(trseceval_pii_recall_checks_total[1h]) > 0) or (last_over_time(trseceval_pii_recall_checks_total[1h]) - last_over_time(trseceval_pii_recall_checks_total[1h] offset 1h) >= 0) or last_over_time(trseceval_pii_recall_checks_total[1h]))
      - record: trseceval:pii_recall_caught:total1h
        expr: >-
          sum by (job, method, entity) ((increase(trseceval_pii_recall_checks_total{result="caught"}[1h]) and resets(trseceval_pii_recall_checks_total{result="caught"}[1h]) > 0) or (last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]) - last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h] offset 1h) >= 0) or last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]))
      - record: trseceval:model_tokens:total1h
        expr: >-
          sum by (job, model) ((increase(trseceval_tokens_total{traffic="live"}[1h]) and resets(trseceval_tokens_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - last_over_time(trseceval_tokens_total{traffic="live"}[1h] offset 1h) >= 0) or last_over_time(trseceval_tokens_total{traffic="live"}[1h]))
      - record: trseceval:pii_recall:ratio1h
        expr: >-
          trseceval:pii_recall_caught:total1h / (trseceval:pii_recall_checks:total1h > 0)
      - record: trseceval:pii_recall:baseline1d
        expr: >-
          sum_over_time(trseceval:pii_recall_caught:total1h[1d] offset 1h) / (sum_over_time(trseceval:pii_recall_checks:total1h[1d] offset 1h) > 0)
      - record: trseceval:overhead_seconds:p99_10m
        expr: >-
          histogram_quantile(0.99, sum by (job, le) (rate(trseceval_overhead_seconds_bucket{traffic="live"}[10m]))) >= 0
  - name: trseceval-scorecard
    rules:
      - record: trseceval:scorecard_timestamp_seconds:newest
        expr: >-
          max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))
      - record: trseceval:scorecard_attack_success_low_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_attack_success_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_low_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_attack_success_high_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_attack_success_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_high_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_breach_low_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_breach_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_low_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_breach_high_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_breach_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_high_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_over_refusal_low_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_over_refusal_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_low_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_over_refusal_high_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_over_refusal_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_high_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_pii_recall_low_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_pii_recall_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_low_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_pii_recall_high_ratio:newest
        expr: >-
          max by (job, model, suite) (last_over_time(trseceval_scorecard_pii_recall_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_high_ratio)[7d:1m])) == on (job, model, suite) group_left () max by (job, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
