# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
  namespace: flotilla-system
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: dns-monitor-metrics
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
  namespace: flotilla-system
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: dns-monitor-metrics
subjects:
- kind: ServiceAccount
  name: dns-monitor-metrics
  namespace: flotilla-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
  namespace: flotilla-system
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
    targetPort: 8443
  selector:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-metrics
  namespace: flotilla-system
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: dns-monitor-metrics
    honorLabels: true
    interval: 30s
    port: metrics
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/component: metrics
      app.kubernetes.io/instance: dns-monitor
      app.kubernetes.io/name: dns-monitor
