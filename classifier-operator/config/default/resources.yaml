# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: classifier-operator
    app.kubernetes.io/name: classifier-operator
  name: classifier-operator-manager
  namespace: flotilla-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: classifier-operator
    app.kubernetes.io/name: classifier-operator
  name: classifier-operator-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: classifier-operator-manager
subjects:
- kind: ServiceAccount
  name: classifier-operator-manager
  namespace: flotilla-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: classifier-operator
    app.kubernetes.io/name: classifier-operator
  name: classifier-operator-manager
  namespace: flotilla-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: classifier-operator-manager
subjects:
- kind: ServiceAccount
  name: classifier-operator-manager
  namespace: flotilla-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: classifier-operator
    app.kubernetes.io/name: classifier-operator
  name: classifier-operator
  namespace: flotilla-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/instance: classifier-operator
      app.kubernetes.io/name: classifier-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: manager
        app.kubernetes.io/instance: classifier-operator
        app.kubernetes.io/name: classifier-operator
    spec:
      containers:
      - args:
        - manager
        image: localhost/flotilla/classifier-operator:devel
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          timeoutSeconds: 5
        name: manager
        ports:
        - containerPort: 8443
          name: metrics
        - containerPort: 8081
          name: probes
        readinessProbe:
          httpGet:
            path: /readyz
            port: probes
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 50m
            memory: 96Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 600
          httpGet:
            path: /healthz
            port: probes
          periodSeconds: 1
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: classifier-operator-manager
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: manager
            app.kubernetes.io/instance: classifier-operator
            app.kubernetes.io/name: classifier-operator
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
