# Clusters on Kubernetes 1.30 or later.
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata:
  name: modern-kubernetes
spec:
  classifierLabels:
  - key: kubernetes
    value: modern
  kubernetesVersionConstraints:
  - comparison: GreaterThanOrEqualTo
    version: "1.30"
