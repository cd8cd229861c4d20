apiVersion: infra.flotilla.dev/v1alpha1
kind: InfraResource
metadata: {name: prices}
spec:
  resourceName: infra
  interval: 60
  resources:
    infra/CPU: {unit: "10", price: 112}
    infra/Memory: {unit: 10Gi, price: 55}
    infra/Volume: {unit: 100Gi, price: 35}
