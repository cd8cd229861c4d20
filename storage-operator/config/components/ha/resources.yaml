# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator
  namespace: flotilla-storage
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/instance: storage-operator
      app.kubernetes.io/name: storage-operator
  unhealthyPodEvictionPolicy: AlwaysAllow
