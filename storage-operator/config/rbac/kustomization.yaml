# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flotilla-storage
resources: [role.yaml]
labels:
- pairs: {app.kubernetes.io/name: storage-operator, app.kubernetes.io/instance: storage-operator}
