apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local
provisioner: storage.flotilla.dev/local
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: cache
provisioner: storage.flotilla.dev/cache
volumeBindingMode: WaitForFirstConsumer
