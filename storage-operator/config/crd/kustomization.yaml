# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/storage.flotilla.dev_caches.yaml
- bases/storage.flotilla.dev_nodevolumes.yaml
- bases/storage.flotilla.dev_storageprovisioners.yaml
