# For a managed cluster: all that the account in its kubeconfig needs for the
# Classifiers in this folder.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flotilla-classifier-reader
rules:
# To notice at once when a kind is installed.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
# Each kind that a Classifier names.
- apiGroups: [""]
  resources: [namespaces, nodes]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [deployments]
  verbs: [list, watch]
- apiGroups: [cert-manager.io]
  resources: [clusterissuers]
  verbs: [list, watch]
