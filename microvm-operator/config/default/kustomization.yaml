apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flotilla-system
resources:
- ../crd
- ../rbac
- manager.yaml
