apiVersion: apps/v1
kind: Deployment
metadata:
  name: microvm-operator
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: microvm-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: microvm-operator}
    spec:
      serviceAccountName: microvm-operator-manager
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: manager
        image: microvm-operator
        args: [manager]
        ports:
        - {name: metrics, containerPort: 8443}
        - {name: probes, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
        resources:
          requests: {cpu: 50m, memory: 96Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
