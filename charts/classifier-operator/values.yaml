agents:
  # Evaluate in an agent in each managed cluster. The manager may then create
  # service accounts, tokens and role bindings in this cluster.
  enabled: false
  # Where agents reach this cluster's API server, as https://host:port.
  controlPlaneEndpoint: ""
  # The default is the manager's image.
  image: ""
  # Removing agents takes the same permissions. Helm keeps them while it sees
  # agents; set this where it cannot look, as under 'helm template'.
  removing: false

# The rest is the same in every chart. It is generated from charts/library/shared-values.yaml.

image:
  repository: localhost/flotilla/classifier-operator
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
