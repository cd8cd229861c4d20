# clusterctl deletes a provider's namespace with it, so this one is not shared.
apiVersion: v1
kind: Namespace
metadata:
  name: microvm-system
