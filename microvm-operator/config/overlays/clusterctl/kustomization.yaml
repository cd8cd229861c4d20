# Builds infrastructure-components.yaml. clusterctl fills in the variables.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# clusterctl deletes a provider's namespace with it, so this one is not shared.
namespace: microvm-system
resources:
- ../../default
labels:
- pairs: {cluster.x-k8s.io/provider: infrastructure-microvm}
patches:
- target: {kind: Deployment}
  patch: |
    - {op: replace, path: /spec/template/spec/containers/0/image, value: "${MICROVM_OPERATOR_IMAGE:=localhost/flotilla/microvm-operator:devel}"}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--allow-plaintext-hosts=${MICROVM_ALLOW_PLAINTEXT_HOSTS:=false}"}
