# 'make generate' puts this before each chart's schema.yaml, which uses its
# anchors, and writes the result to values.schema.json.
shared:
  closed: &closed {type: object, additionalProperties: false}
  string: &string {type: string}
  boolean: &boolean {type: boolean}
  strings: &strings {type: array, items: *string}
  stringMap: &stringMap {type: object, additionalProperties: *string}
  objects: &objects {type: array, items: {type: object}}
  named: &named {type: array, items: {type: object, required: [name]}}
  image: &image
    <<: *closed
    required: [repository]
    properties:
      repository: {type: string, minLength: 1}
      tag: *string
      digest: {type: string, pattern: "^(sha256:[0-9a-f]{64})?$"}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  resources: &resources
    <<: *closed
    properties: {requests: {type: object}, limits: {type: object}}
  pod: &pod
    resources: *resources
    nodeSelector: *stringMap
    tolerations: *objects
    affinity:
      <<: *closed
      properties: {nodeAffinity: {type: object}, podAffinity: {type: object}, podAntiAffinity: {type: object}}
    priorityClassName: *string
    podLabels: *stringMap
    podAnnotations: *stringMap
    extraArgs: *strings
    extraEnv: *named
    extraEnvFrom: *objects
    extraVolumes: *named
    extraVolumeMounts: *named
    serviceAccount: {<<: *closed, properties: {annotations: *stringMap}}
  deployment: &deployment
    <<: *pod
    replicas: {type: integer, minimum: 0}
    topologySpreadConstraints: *objects
    podDisruptionBudget:
      <<: *closed
      properties: {enabled: *boolean, maxUnavailable: {type: [integer, string]}}
  chart: &chart
    <<: *deployment
    image: *image
    imagePullSecrets: *named
    crds: {<<: *closed, properties: {install: *boolean}}
    serviceMonitor:
      <<: *closed
      properties: {enabled: *boolean, interval: {type: string, pattern: "^([0-9]+(ms|s|m|h))+$"}, labels: *stringMap}
    # Helm adds these two.
    global: {type: object}
    library: {type: object}
$schema: http://json-schema.org/draft-07/schema#
<<: *closed
