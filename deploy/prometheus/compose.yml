global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [recording.yml, alerts.yml]

# Alerts show at http://127.0.0.1:9090/alerts. To send them on, add `alerting:` with your Alertmanager.

scrape_configs:
  - job_name: trseceval
    static_configs:
      - targets: ["gateway:9464"]
