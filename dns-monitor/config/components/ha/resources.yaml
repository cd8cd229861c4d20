# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor
  namespace: flotilla-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/instance: dns-monitor
      app.kubernetes.io/name: dns-monitor
  unhealthyPodEvictionPolicy: AlwaysAllow
