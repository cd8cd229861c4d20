# The AWS region of the Infras that name none.
awsRegion: ""
# A Secret whose keys become the manager's environment, such as AWS_ACCESS_KEY_ID.
# With a workload identity, set serviceAccount.annotations instead.
credentialsSecret: ""
# The namespace of the price list and the usage records. The chart does not create it.
meteringNamespace: infra-system

# The rest is the same in every chart. It is generated from charts/library/shared-values.yaml.

image:
  repository: localhost/flotilla/infra-operator
  # The default is the chart's appVersion.
  tag: ""
  # sha256:..., which takes the tag's place.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

crds:
  # Upgrades update the CRDs, and uninstalling keeps them. Turn this off in a second release.
  install: true

# One manager works at a time, and the others stand by.
replicas: 1
# There is no memory limit, because the need grows with the fleet.
resources:
  requests: {cpu: 50m, memory: 96Mi}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
# The default prefers a node for each replica.
topologySpreadConstraints: []
priorityClassName: ""
podLabels: {}
podAnnotations: {}
extraArgs: []
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
serviceAccount:
  annotations: {}
podDisruptionBudget:
  enabled: false
  maxUnavailable: 1

# Needs the Prometheus Operator. It comes with an account that may only read metrics.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
