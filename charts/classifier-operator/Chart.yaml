apiVersion: v2
name: classifier-operator
description: Labels clusters by their version and what runs in them
# 'make dist' sets both versions.
version: 0.0.0
appVersion: devel
kubeVersion: ">=1.32.0-0"
dependencies:
- {name: library, version: 0.0.0}
