apiVersion: storage.flotilla.dev/v1alpha1
kind: StorageProvisioner
metadata:
  name: shared-cache
  namespace: flotilla-storage
spec:
  name: example.com/shared-cache
  type: Cache
  deprovisionOnPodCompletion: true
  registry:
    repository: registry.example.com/caches
    secretName: cache-registry
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: shared-cache
provisioner: example.com/shared-cache
volumeBindingMode: WaitForFirstConsumer
