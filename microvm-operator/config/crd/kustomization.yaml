# Generated from the chart by 'make generate'. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/infrastructure.cluster.x-k8s.io_microvmclusters.yaml
- bases/infrastructure.cluster.x-k8s.io_microvmclustertemplates.yaml
- bases/infrastructure.cluster.x-k8s.io_microvmmachines.yaml
- bases/infrastructure.cluster.x-k8s.io_microvmmachinetemplates.yaml
