storageClasses:
  # The classes local and cache. Neither becomes the cluster's default.
  install: true

# The DaemonSet. It also takes the manager's affinity, priorityClassName,
# podLabels, podAnnotations, serviceAccount and extra* values.
agent:
  # The nodes' directories in and below which provisioners may keep volumes.
  roots: [/var/lib/flotilla/storage]
  resources:
    requests: {cpu: 20m, memory: 64Mi}
  nodeSelector: {kubernetes.io/os: linux}
  # A claim stays Pending on a node without an agent.
  tolerations: [{operator: Exists}]

# The rest is the same in every chart. It is generated from charts/library/shared-values.yaml.

image:
  repository: localhost/flotilla/storage-operator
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
