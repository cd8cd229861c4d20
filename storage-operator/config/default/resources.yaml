# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-agent
  namespace: flotilla-storage
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-manager
  namespace: flotilla-storage
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: local
provisioner: storage.flotilla.dev/local
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: cache
provisioner: storage.flotilla.dev/cache
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-agent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: storage-operator-agent
subjects:
- kind: ServiceAccount
  name: storage-operator-agent
  namespace: flotilla-storage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: storage-operator-manager
subjects:
- kind: ServiceAccount
  name: storage-operator-manager
  namespace: flotilla-storage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-agent
  namespace: flotilla-storage
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: storage-operator-agent
subjects:
- kind: ServiceAccount
  name: storage-operator-agent
  namespace: flotilla-storage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-manager
  namespace: flotilla-storage
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: storage-operator-manager
subjects:
- kind: ServiceAccount
  name: storage-operator-manager
  namespace: flotilla-storage
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator-agent
  namespace: flotilla-storage
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: agent
      app.kubernetes.io/instance: storage-operator
      app.kubernetes.io/name: storage-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: agent
        app.kubernetes.io/instance: storage-operator
        app.kubernetes.io/name: storage-operator
    spec:
      containers:
      - args:
        - agent
        - --root=/var/lib/flotilla/storage
        env:
        - name: MANAGER_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        image: localhost/flotilla/storage-operator:devel
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          timeoutSeconds: 5
        name: agent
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
            cpu: 20m
            memory: 64Mi
        securityContext:
          privileged: true
          readOnlyRootFilesystem: true
          runAsGroup: 0
          runAsNonRoot: false
          runAsUser: 0
        startupProbe:
          failureThreshold: 600
          httpGet:
            path: /healthz
            port: probes
          periodSeconds: 1
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /var/lib/flotilla/storage
          mountPropagation: Bidirectional
          name: root-0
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
      serviceAccountName: storage-operator-agent
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /var/lib/flotilla/storage
          type: DirectoryOrCreate
        name: root-0
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: storage-operator
    app.kubernetes.io/name: storage-operator
  name: storage-operator
  namespace: flotilla-storage
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/instance: storage-operator
      app.kubernetes.io/name: storage-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: manager
        app.kubernetes.io/instance: storage-operator
        app.kubernetes.io/name: storage-operator
    spec:
      containers:
      - args:
        - manager
        env:
        - name: MANAGER_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        image: localhost/flotilla/storage-operator:devel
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
      serviceAccountName: storage-operator-manager
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: manager
            app.kubernetes.io/instance: storage-operator
            app.kubernetes.io/name: storage-operator
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
