# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/infra.flotilla.dev_infraresources.yaml
- bases/infra.flotilla.dev_infras.yaml
- bases/infra.flotilla.dev_infrausages.yaml
