apiVersion: 1
providers:
  - {name: syscomb, type: file, options: {path: /etc/grafana/dashboards}}
