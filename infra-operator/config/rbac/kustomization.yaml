# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flotilla-system
resources: [role.yaml]
labels:
- pairs: {app.kubernetes.io/name: infra-operator, app.kubernetes.io/instance: infra-operator}
