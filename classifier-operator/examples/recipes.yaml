# A label on any Node.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: gpu}
spec:
  classifierLabels: [{key: gpu, value: present}]
  deployedResourceConstraint:
    resourceSelectors:
    - group: ""
      version: v1
      kind: Node
      labelFilters: [{key: nvidia.com/gpu.present, operation: Has}]
---
# The absence of something. A kind that is not installed has no objects.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: no-issuer}
spec:
  classifierLabels: [{key: issuer, value: missing}]
  deployedResourceConstraint:
    resourceSelectors:
    - {group: cert-manager.io, version: v1, kind: ClusterIssuer, maxCount: 0}
---
# A field of one object, in CEL.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: redundant-dns}
spec:
  classifierLabels: [{key: dns, value: redundant}]
  deployedResourceConstraint:
    resourceSelectors:
    - group: apps
      version: v1
      kind: Deployment
      namespace: kube-system
      name: coredns
      evaluateCEL:
      - name: two-replicas
        rule: has(resource.spec.replicas) && resource.spec.replicas >= 2
---
# All selected objects together, in Lua.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: multi-zone}
spec:
  classifierLabels: [{key: zones, value: several}]
  deployedResourceConstraint:
    resourceSelectors:
    - group: ""
      version: v1
      kind: Node
      labelFilters: [{key: topology.kubernetes.io/zone, operation: Has}]
    aggregatedClassification: |
      function evaluate(nodes)
        local seen, zones = {}, 0
        for _, node in ipairs(nodes) do
          local zone = node.metadata.labels["topology.kubernetes.io/zone"]
          if not seen[zone] then seen[zone], zones = true, zones + 1 end
        end
        return {matching = zones > 1, message = zones .. " zones"}
      end
