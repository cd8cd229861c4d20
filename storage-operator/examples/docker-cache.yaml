apiVersion: storage.flotilla.dev/v1alpha1
kind: Cache
metadata:
  name: docker
spec:
  mode: Directory
  unusedTTL: 72h
