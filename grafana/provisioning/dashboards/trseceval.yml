apiVersion: 1
providers:
  - name: trseceval
    folder: TR-SecEval
    type: file
    options:
      path: /etc/grafana/dashboards
