# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/dns.flotilla.dev_sniproxies.yaml
- bases/dns.flotilla.dev_sniroutes.yaml
