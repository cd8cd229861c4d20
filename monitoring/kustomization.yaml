# The fleet's alerts for the Prometheus Operator, and its dashboard for Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flotilla-system
resources: [alerts.yaml]
configMapGenerator:
- name: flotilla-dashboard
  files: [flotilla.json=dashboard.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
