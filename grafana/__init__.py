"""The source of the dashboards and of the recording rules. `python -m grafana.build` writes them."""
