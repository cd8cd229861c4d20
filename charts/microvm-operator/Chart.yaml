apiVersion: v2
name: microvm-operator
description: Cluster API provider for flintlock microVMs
# 'make dist' sets both versions.
version: 0.0.0
appVersion: devel
kubeVersion: ">=1.32.0-0"
dependencies:
- {name: library, version: 0.0.0}
