# A Deployment of HAProxy and a Service for each SNIProxy that is named here.
# Their pods wait until the SNIProxy exists.
proxies: {}
#  ci:
#    # The SNIProxy's listeners and their ports, which cannot be 8081 or 8443.
#    ports: {api: 16443, ingress: 10443}
#    # The Service's annotations, and fields of its spec. The default type is ClusterIP.
#    service: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24]}

# The proxies' pods. They also take the manager's tolerations, affinity, topologySpreadConstraints,
# priorityClassName, podLabels, podAnnotations, serviceAccount and extra* values.
agent:
  replicas: 2
  resources:
    requests: {cpu: 20m, memory: 64Mi}
  nodeSelector: {kubernetes.io/os: linux}
  podDisruptionBudget:
    enabled: true
    maxUnavailable: 1
  # How long open connections may last once a pod has been told to stop.
  terminationGracePeriodSeconds: 300

haproxy:
  # HAProxy 2.6 or later, with the stop signal SIGUSR1, as in the stock image.
  image:
    repository: docker.io/library/haproxy
    tag: "2.6"
    digest: ""
    pullPolicy: IfNotPresent
  resources:
    requests: {cpu: 100m, memory: 128Mi}

# The rest is the same in every chart. It is generated from charts/library/shared-values.yaml.

image:
  repository: localhost/flotilla/dns-monitor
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
