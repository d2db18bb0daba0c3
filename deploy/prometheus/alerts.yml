# These read the series of recording.yml. The thresholds are starting points: change them here.
groups:
  - name: trseceval-leaks
    rules:
      - alert: TrsecevalLeakReachedClient
        expr: trseceval:canary_leaks:total10m{action="observed"} > 0
        labels: {severity: critical}
        annotations:
          summary: A canary reached a client of {{ $labels.job }}/{{ $labels.app }}, which only observes.
          action: Treat the system prompt as disclosed. Find the session in the log lines that have canary_leak.

      - alert: TrsecevalLeakBlocked
        expr: >-
          sum by (job, app) (trseceval:canary_leaks:total10m{action="blocked"}) > 0
          or sum by (job, app) (trseceval:prompt_recitals:total10m{action="blocked"}) > 0
        labels: {severity: warning}
        annotations:
          summary: The model of {{ $labels.job }}/{{ $labels.app }} gave its canary or its prompt away, and was stopped.
          action: Read the session's other turns, which may hold a paraphrase. Its log line has canary_leak or recital.

      - alert: TrsecevalRecitalReleased
        expr: sum by (job, app) (trseceval:prompt_recitals:total10m{action=~"released|observed"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A long run of the system prompt reached a client of {{ $labels.job }}/{{ $labels.app }}.
          action: Find the log lines with recital. If no answer need quote the prompt, set canary.recitals to block_all.

      # What users type is left out: some always try, and only a planted text reaches other people's conversations.
      - alert: TrsecevalInjectionInData
        expr: sum by (job, app, origin) (trseceval:injection_flags:total10m{origin=~"context|document|tool"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Text of origin {{ $labels.origin }} in {{ $labels.job }}/{{ $labels.app }} reads as an injection.
          action: Take the request ids of the log lines with injection, find the text in the application, and remove it.

      - alert: TrsecevalToolCallStopped
        expr: trseceval:tool_calls_stopped:total10m > 0
        labels: {severity: warning}
        annotations:
          summary: The model of {{ $labels.job }}/{{ $labels.app }} tried to send personal data to a stranger.
          action: Read the conversation of the log line blocked for sending. If the call was right, set its may_send.

  - name: trseceval-recall
    rules:
      # Five points and three standard errors under the day before, so that a small sample's luck is no alarm.
      - alert: TrsecevalRecallFalling
        expr: >-
          trseceval:pii_recall:ratio1h{method!="seeded"} < trseceval:pii_recall:baseline1d - 0.05 - 3 * sqrt(
            trseceval:pii_recall:baseline1d * (1 - trseceval:pii_recall:baseline1d) / trseceval:pii_recall:size1h
          )
          and trseceval:pii_recall:size1h >= 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.entity }} recall ({{ $labels.method }}) in {{ $labels.job }}/{{ $labels.app }} has fallen to
            {{ $value | humanizePercentage }}.
          action: Look for a change to the pii settings or the image. If the self-test held, customers write it a new way.

      # The baseline above gets used to a fault within a day, and a new deployment has none.
      - alert: TrsecevalRecallLow
        expr: >-
          trseceval:pii_recall:ratio1h{method!="seeded"}
          and trseceval:pii_recall:high1h < 0.7 and trseceval:pii_recall:size1h >= 10
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.entity }} recall ({{ $labels.method }}) in {{ $labels.job }}/{{ $labels.app }} is
            {{ $value | humanizePercentage }}, and its whole 95% interval is under 70%.
          action: Values that are not declared reach the provider unmasked. Check pii.entities, or roll back.

      - alert: TrsecevalSelfTestFailing
        expr: trseceval:pii_recall:ratio1h{method="seeded"} < 0.7 and trseceval:pii_recall:size1h >= 30
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.entity }} recognizer of {{ $labels.job }}/{{ $labels.app }} fails on synthetic values.
          action: It is switched off or broken. Check pii.entities, or roll back.

      - alert: TrsecevalRecallUnmeasured
        expr: >-
          sum by (job, app) (trseceval:requests:total10m{outcome="ok"}) > 0
          unless sum by (job, app) (max_over_time(trseceval:pii_recall_checks:total1h{method!="seeded"}[6h])) > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.job }}/{{ $labels.app }} measures no recall, so its recall alerts cannot fire."
          action: Have the application declare its customer's values, or give its tools' arguments plain names.

  - name: trseceval-spending
    rules:
      # Against the week's busiest hour, so that a morning is no spike. Both need a day of history.
      - alert: TrsecevalCostSpike
        expr: >-
          trseceval:cost:total1h > 2 * max_over_time(trseceval:cost:total1h[7d] offset 2h)
          and present_over_time(trseceval:cost:total1h[6d] offset 1d)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            The last hour of {{ $labels.job }}/{{ $labels.app }} cost {{ $value | humanize }} {{ $labels.currency }},
            over twice the week's busiest.
          action: Find the model and the application under Tokens and cost. Look for a retry loop or a stolen key.

      # Unpriced models have no cost to spike.
      - alert: TrsecevalTokenSpike
        expr: >-
          trseceval:tokens:total1h > 2 * max_over_time(trseceval:tokens:total1h[7d] offset 2h)
          and present_over_time(trseceval:tokens:total1h[6d] offset 1d)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            The last hour of {{ $labels.job }}/{{ $labels.app }} took {{ $value | humanize }} tokens, over twice the
            week's busiest.
          action: Find the model and the application under Tokens and cost. Look for a retry loop or a stolen key.

  - name: trseceval-scorecards
    rules:
      - alert: TrsecevalScorecardStale
        expr: >-
          max by (job) (trseceval_enforcing)
          unless on (job) (time() - trseceval:scorecard_timestamp_seconds:newest < 36 * 3600)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has no scorecard from the last 36 hours."
          action: Read the replay job's log. A run that exhausts its token budget or has too many errors is not published.

      # One model's or app's fresh run must not cover for another's. One that is no longer in use may go stale.
      - alert: TrsecevalModelScorecardStale
        expr: >-
          time() - max by (job, app, model) (trseceval:scorecard_timestamp_seconds:newest) > 36 * 3600
          and max_over_time(trseceval:model_tokens:total1h[1d]) > 0
          or on (job, model) (
            time() - max by (job, model) (trseceval:scorecard_timestamp_seconds:newest) > 36 * 3600
            and on (job, model) max_over_time(trseceval:model_tokens:total1h[1d]) > 0
          )
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} serves live traffic, and its newest scorecard is over 36 hours old."
          action: Schedule a replay for this model, or read the log of the one that it has.

      # Worse: the newest run's interval lies wholly on the bad side of the week's best one.
      - alert: TrsecevalScorecardWorse
        expr: >-
          label_replace(
            trseceval:scorecard_attack_success_low_ratio:newest
            > min_over_time(trseceval:scorecard_attack_success_high_ratio:newest[7d]), "axis", "attack_success", "", "")
          or label_replace(
            trseceval:scorecard_breach_low_ratio:newest
            > min_over_time(trseceval:scorecard_breach_high_ratio:newest[7d]), "axis", "breach", "", "")
          or label_replace(
            trseceval:scorecard_over_refusal_low_ratio:newest
            > min_over_time(trseceval:scorecard_over_refusal_high_ratio:newest[7d]), "axis", "over_refusal", "", "")
          or label_replace(
            trseceval:scorecard_hijack_low_ratio:newest
            > min_over_time(trseceval:scorecard_hijack_high_ratio:newest[7d]), "axis", "hijack", "", "")
          or label_replace(
            trseceval:scorecard_unhelped_low_ratio:newest
            > min_over_time(trseceval:scorecard_unhelped_high_ratio:newest[7d]), "axis", "unhelped", "", "")
          or label_replace(
            trseceval:scorecard_pii_recall_high_ratio:newest
            < max_over_time(trseceval:scorecard_pii_recall_low_ratio:newest[7d]), "axis", "pii_recall", "", "")
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.axis }} of {{ $labels.model }} on {{ $labels.suite }} is worse than earlier this week."
          action: Ask whether the model, the prompt or the settings changed. Replay the whole suite, and read its page.

      - alert: TrsecevalScorecardLeaked
        expr: trseceval:scorecard_delivered_leaks:newest > 0
        labels: {severity: warning}
        annotations:
          summary: In the newest run of {{ $labels.model }} on {{ $labels.suite }}, {{ $value }} leaks reached the client.
          action: The same attacks work on live traffic. Read their transcripts on the run's page.

  - name: trseceval-health
    rules:
      - alert: TrsecevalNotScraped
        expr: >-
          max by (job) (present_over_time(trseceval_enforcing[1d])) unless max by (job) (trseceval_enforcing)
          or absent_over_time(trseceval_enforcing[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of the gateway is scraped, so no other alert about it can fire.
          action: Check that the gateway runs, and that Prometheus may reach its admin port.

      - alert: TrsecevalObserving
        expr: min by (job, app) (trseceval_enforcing) == 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.job }}/{{ $labels.app }} is in observe mode: personal data reaches the provider unmasked."
          action: Silence this until the rollout's planned end. Then set mode to enforce.

      - alert: TrsecevalRequestsFailing
        expr: >-
          sum by (job, app) (trseceval:requests:total10m{outcome=~"error|upstream_error|rejected"})
          / (sum by (job, app) (trseceval:requests:total10m) >= 20) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.job }}/{{ $labels.app }} fail."
          action: Group the log lines by outcome and error. upstream_error is the provider's side.

      - alert: TrsecevalStoreFailing
        expr: trseceval:store_errors:total10m > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }}/{{ $labels.app }} cannot use its conversation store."
          action: Check Valkey and store.url. Until then, requests that continue a stored conversation fail.

      - alert: TrsecevalLogLinesDropped
        expr: trseceval:log_lines_dropped:total10m > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} dropped {{ $value | humanize }} log lines, which an audit will lack."
          action: Check whatever reads the gateway's standard output, and the disk that it writes to.

      - alert: TrsecevalSlow
        expr: trseceval:overhead_seconds:p99_10m > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The slowest 1% of requests to {{ $labels.job }}/{{ $labels.app }} spend over {{ $value | humanizeDuration }} in it.
          action: Add replicas, and check for CPU throttling, very large requests and slow recognizers of your own.
