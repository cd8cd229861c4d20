# Clusters that have a namespace of the payments team.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata:
  name: payments
spec:
  classifierLabels:
  - key: compliance
    value: pci
  removalDelay: 1s # The default is 30s.
  deployedResourceConstraint:
    resourceSelectors:
    - group: ""
      version: v1
      kind: Namespace
      labelFilters:
      - key: team
        operation: Equal
        value: payments
