# Generated from the chart by 'make generate'. Do not edit.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-proxy-ci
  namespace: flotilla-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: dns-monitor-proxy-ci
      app.kubernetes.io/instance: dns-monitor
      app.kubernetes.io/name: dns-monitor
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-proxy-ci
  namespace: flotilla-system
spec:
  ports:
  - name: api
    port: 16443
  - name: ingress
    port: 10443
  selector:
    app.kubernetes.io/component: dns-monitor-proxy-ci
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: dns-monitor
    app.kubernetes.io/name: dns-monitor
  name: dns-monitor-proxy-ci
  namespace: flotilla-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: dns-monitor-proxy-ci
      app.kubernetes.io/instance: dns-monitor
      app.kubernetes.io/name: dns-monitor
  template:
    metadata:
      labels:
        app.kubernetes.io/component: dns-monitor-proxy-ci
        app.kubernetes.io/instance: dns-monitor
        app.kubernetes.io/name: dns-monitor
    spec:
      containers:
      - command:
        - haproxy
        - -W
        - -db
        - -S
        - unix@master.sock,mode,600
        - -f
        - haproxy.cfg
        image: docker.io/library/haproxy:2.6
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        name: haproxy
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /var/run/dns-monitor
          name: haproxy
        workingDir: /var/run/dns-monitor
      enableServiceLinks: false
      initContainers:
      - args:
        - agent
        - --proxy=ci
        - --dir=/var/run/dns-monitor
        image: localhost/flotilla/dns-monitor:devel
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
        restartPolicy: Always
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
        volumeMounts:
        - mountPath: /var/run/dns-monitor
          name: haproxy
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
        sysctls:
        - name: net.ipv4.ip_unprivileged_port_start
          value: "0"
      serviceAccountName: dns-monitor-agent
      terminationGracePeriodSeconds: 300
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: dns-monitor-proxy-ci
            app.kubernetes.io/instance: dns-monitor
            app.kubernetes.io/name: dns-monitor
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: haproxy
