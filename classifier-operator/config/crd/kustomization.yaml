# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/classifier.flotilla.dev_classifierreports.yaml
- bases/classifier.flotilla.dev_classifiers.yaml
