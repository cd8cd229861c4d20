# Moves both built-in provisioners to another disk. The agents need --root /mnt/fast.
apiVersion: storage.flotilla.dev/v1alpha1
kind: StorageProvisioner
metadata:
  name: local
  namespace: flotilla-storage
spec:
  name: storage.flotilla.dev/local
  type: Local
  nodes:
  - path: /mnt/fast
---
apiVersion: storage.flotilla.dev/v1alpha1
kind: StorageProvisioner
metadata:
  name: cache
  namespace: flotilla-storage
spec:
  name: storage.flotilla.dev/cache
  type: Cache
  deprovisionOnPodCompletion: true
  nodes:
  - path: /mnt/fast
