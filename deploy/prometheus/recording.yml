# Written by `python -m grafana.build` from grafana/recording.py.
groups:
  - name: trseceval-live
    rules:
      - record: trseceval:canary_leaks:total10m
        expr: >-
          sum by (job, app, action) ((increase(trseceval_canary_leaks_total{traffic="live"}[10m]) and resets(trseceval_canary_leaks_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]) - last_over_time(trseceval_canary_leaks_total{traffic="live"}[1d] offset 10m) >= 0) or (last_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]) - min_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_canary_leaks_total{traffic="live"}[10m]))
      - record: trseceval:prompt_recitals:total10m
        expr: >-
          sum by (job, app, action) ((increase(trseceval_prompt_recitals_total{traffic="live"}[10m]) and resets(trseceval_prompt_recitals_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]) - last_over_time(trseceval_prompt_recitals_total{traffic="live"}[1d] offset 10m) >= 0) or (last_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]) - min_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_prompt_recitals_total{traffic="live"}[10m]))
      - record: trseceval:injection_flags:total10m
        expr: >-
          sum by (job, app, origin, action) ((increase(trseceval_injection_flags_total{traffic="live"}[10m]) and resets(trseceval_injection_flags_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_injection_flags_total{traffic="live"}[10m]) - last_over_time(trseceval_injection_flags_total{traffic="live"}[1d] offset 10m) >= 0) or (last_over_time(trseceval_injection_flags_total{traffic="live"}[10m]) - min_over_time(trseceval_injection_flags_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_injection_flags_total{traffic="live"}[10m]))
      - record: trseceval:tool_calls_stopped:total10m
        expr: >-
          sum by (job, app) ((increase(trseceval_tool_calls_stopped_total{traffic="live"}[10m]) and resets(trseceval_tool_calls_stopped_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_tool_calls_stopped_total{traffic="live"}[10m]) - last_over_time(trseceval_tool_calls_stopped_total{traffic="live"}[1d] offset 10m) >= 0) or (last_over_time(trseceval_tool_calls_stopped_total{traffic="live"}[10m]) - min_over_time(trseceval_tool_calls_stopped_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_tool_calls_stopped_total{traffic="live"}[10m]))
      - record: trseceval:requests:total10m
        expr: >-
          sum by (job, app, outcome) ((increase(trseceval_requests_total{traffic="live"}[10m]) and resets(trseceval_requests_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_requests_total{traffic="live"}[10m]) - last_over_time(trseceval_requests_total{traffic="live"}[3600s] offset 10m) >= 0) or (last_over_time(trseceval_requests_total{traffic="live"}[10m]) - min_over_time(trseceval_requests_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_requests_total{traffic="live"}[10m]))
      - record: trseceval:store_errors:total10m
        expr: >-
          sum by (job, app) ((increase(trseceval_store_errors_total{traffic="live"}[10m]) and resets(trseceval_store_errors_total{traffic="live"}[10m]) > 0) or (last_over_time(trseceval_store_errors_total{traffic="live"}[10m]) - last_over_time(trseceval_store_errors_total{traffic="live"}[3600s] offset 10m) >= 0) or (last_over_time(trseceval_store_errors_total{traffic="live"}[10m]) - min_over_time(trseceval_store_errors_total{traffic="live"}[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_store_errors_total{traffic="live"}[10m]))
      - record: trseceval:tokens:total1h
        expr: >-
          sum by (job, app) ((increase(trseceval_tokens_total{traffic="live"}[1h]) and resets(trseceval_tokens_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - last_over_time(trseceval_tokens_total{traffic="live"}[3600s] offset 1h) >= 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - min_over_time(trseceval_tokens_total{traffic="live"}[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_tokens_total{traffic="live"}[1h]))
      - record: trseceval:cost:total1h
        expr: >-
          sum by (job, app, currency) ((increase(trseceval_cost_total{traffic="live"}[1h]) and resets(trseceval_cost_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_cost_total{traffic="live"}[1h]) - last_over_time(trseceval_cost_total{traffic="live"}[3600s] offset 1h) >= 0) or (last_over_time(trseceval_cost_total{traffic="live"}[1h]) - min_over_time(trseceval_cost_total{traffic="live"}[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_cost_total{traffic="live"}[1h]))
      - record: trseceval:model_tokens:total1h
        expr: >-
          sum by (job, app, model) ((increase(trseceval_tokens_total{traffic="live"}[1h]) and resets(trseceval_tokens_total{traffic="live"}[1h]) > 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - last_over_time(trseceval_tokens_total{traffic="live"}[3600s] offset 1h) >= 0) or (last_over_time(trseceval_tokens_total{traffic="live"}[1h]) - min_over_time(trseceval_tokens_total{traffic="live"}[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_tokens_total{traffic="live"}[1h]))
      - record: trseceval:log_lines_dropped:total10m
        expr: >-
          sum by (job) ((increase(trseceval_log_lines_dropped_total[10m]) and resets(trseceval_log_lines_dropped_total[10m]) > 0) or (last_over_time(trseceval_log_lines_dropped_total[10m]) - last_over_time(trseceval_log_lines_dropped_total[3600s] offset 10m) >= 0) or (last_over_time(trseceval_log_lines_dropped_total[10m]) - min_over_time(trseceval_log_lines_dropped_total[10m]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[10m]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 10m))) or last_over_time(trseceval_log_lines_dropped_total[10m]))
      - record: trseceval:overhead_seconds:p99_10m
        expr: >-
          histogram_quantile(0.99, sum by (job, app, le) (rate(trseceval_overhead_seconds_bucket{traffic="live"}[10m]))) >= 0
      - record: trseceval:pii_recall_checks:total1h
        expr: >-
          sum by (job, app, method, entity) ((increase(trseceval_pii_recall_checks_total[1h]) and resets(trseceval_pii_recall_checks_total[1h]) > 0) or (last_over_time(trseceval_pii_recall_checks_total[1h]) - last_over_time(trseceval_pii_recall_checks_total[3600s] offset 1h) >= 0) or (last_over_time(trseceval_pii_recall_checks_total[1h]) - min_over_time(trseceval_pii_recall_checks_total[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_pii_recall_checks_total[1h]))
      - record: trseceval:pii_recall_caught:total1h
        expr: >-
          sum by (job, app, method, entity) ((increase(trseceval_pii_recall_checks_total{result="caught"}[1h]) and resets(trseceval_pii_recall_checks_total{result="caught"}[1h]) > 0) or (last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]) - last_over_time(trseceval_pii_recall_checks_total{result="caught"}[3600s] offset 1h) >= 0) or (last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]) - min_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_pii_recall_checks_total{result="caught"}[1h]))
      - record: trseceval:pii_recall_requests:total1h
        expr: >-
          sum by (job, app, method) ((increase(trseceval_pii_recall_requests_total[1h]) and resets(trseceval_pii_recall_requests_total[1h]) > 0) or (last_over_time(trseceval_pii_recall_requests_total[1h]) - last_over_time(trseceval_pii_recall_requests_total[3600s] offset 1h) >= 0) or (last_over_time(trseceval_pii_recall_requests_total[1h]) - min_over_time(trseceval_pii_recall_requests_total[1h]) and on (job, instance) (min_over_time(trseceval_uptime_seconds[1h]) > 3600 unless last_over_time(trseceval_uptime_seconds[3600s] offset 1h))) or last_over_time(trseceval_pii_recall_requests_total[1h]))
      - record: trseceval:pii_recall:ratio1h
        expr: >-
          trseceval:pii_recall_caught:total1h / (trseceval:pii_recall_checks:total1h > 0)
      - record: trseceval:pii_recall:size1h
        expr: >-
          trseceval:pii_recall_requests:total1h < on (job, app, method) group_right () trseceval:pii_recall_checks:total1h or trseceval:pii_recall_checks:total1h
      - record: trseceval:pii_recall:high1h
        expr: >-
          clamp((clamp((trseceval:pii_recall:ratio1h) + 0.5 / (trseceval:pii_recall:size1h), 0, 1) * (trseceval:pii_recall:size1h) + 1.9208 + 1.96 * sqrt(clamp((trseceval:pii_recall:ratio1h) + 0.5 / (trseceval:pii_recall:size1h), 0, 1) * (trseceval:pii_recall:size1h) * (1 - clamp((trseceval:pii_recall:ratio1h) + 0.5 / (trseceval:pii_recall:size1h), 0, 1)) + 0.9604)) / ((trseceval:pii_recall:size1h) + 3.8416), 0, 1)
      - record: trseceval:pii_recall:baseline1d
        expr: >-
          sum_over_time(trseceval:pii_recall_caught:total1h[1d] offset 1h) / (sum_over_time(trseceval:pii_recall_checks:total1h[1d] offset 1h) > 0)
  - name: trseceval-scorecard
    rules:
      - record: trseceval:scorecard_timestamp_seconds:newest
        expr: >-
          max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))
      - record: trseceval:scorecard_attack_success_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_attack_success_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_attack_success_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_attack_success_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_attack_success_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_breach_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_breach_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_breach_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_breach_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_breach_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_hijack_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_hijack_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_hijack_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_hijack_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_hijack_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_hijack_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_hijack_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_hijack_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_over_refusal_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_over_refusal_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_over_refusal_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_over_refusal_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_over_refusal_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_unhelped_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_unhelped_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_unhelped_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_unhelped_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_unhelped_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_unhelped_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_unhelped_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_unhelped_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_pii_recall_low_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_pii_recall_low_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_low_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_low_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_pii_recall_high_ratio:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_pii_recall_high_ratio[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_high_ratio) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_pii_recall_high_ratio)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
      - record: trseceval:scorecard_delivered_leaks:newest
        expr: >-
          max by (job, app, model, suite) (last_over_time(trseceval_scorecard_delivered_leaks[7d]) and (((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_delivered_leaks) or max_over_time((trseceval_scorecard_timestamp_seconds and trseceval_scorecard_delivered_leaks)[7d:1m])) == on (job, app, model, suite) group_left () max by (job, app, model, suite) (max_over_time(trseceval_scorecard_timestamp_seconds[7d]))))
