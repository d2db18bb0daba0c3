# For a Prometheus in the cluster. It scrapes each pod: through the Service it would mix their counters up.
global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [recording.yml, alerts.yml]

scrape_configs:
  - job_name: trseceval # Dashboards and alerts take one job for one deployment.
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [trseceval]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component, __meta_kubernetes_pod_container_port_name]
        regex: gateway;admin
        action: keep
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
