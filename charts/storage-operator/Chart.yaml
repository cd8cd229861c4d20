apiVersion: v2
name: storage-operator
description: Node-local volumes and shared build caches
# 'make dist' sets both versions.
version: 0.0.0
appVersion: devel
kubeVersion: ">=1.32.0-0"
dependencies:
- {name: library, version: 0.0.0}
