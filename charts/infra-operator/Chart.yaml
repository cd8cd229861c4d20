apiVersion: v2
name: infra-operator
description: Cloud machines on AWS and Aliyun, with metering
# 'make dist' sets both versions.
version: 0.0.0
appVersion: devel
kubeVersion: ">=1.32.0-0"
dependencies:
- {name: library, version: 0.0.0}
