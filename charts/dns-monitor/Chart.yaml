apiVersion: v2
name: dns-monitor
description: Watches clusters' DNS records and routes TLS to them through HAProxy
# 'make dist' sets both versions.
version: 0.0.0
appVersion: devel
kubeVersion: ">=1.32.0-0"
dependencies:
- {name: library, version: 0.0.0}
