# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
  namespace: flotilla-storage
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: storage-operator-metrics
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
  namespace: flotilla-storage
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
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
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: storage-operator-metrics
subjects:
- kind: ServiceAccount
  name: storage-operator-metrics
  namespace: flotilla-storage
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
  namespace: flotilla-storage
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 8443
    targetPort: 8443
  selector:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-metrics
  namespace: flotilla-storage
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: storage-operator-metrics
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
      app.kubernetes.io/instance: storage-operator
      app.kubernetes.io/name: storage-operator
