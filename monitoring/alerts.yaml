apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: flotilla
spec:
  groups:
  - name: flotilla
    rules:
    - alert: FlotillaPodDown
      expr: up{job=~"(microvm|classifier|storage|infra)-operator|dns-monitor"} == 0
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.job }} cannot be scraped at {{ $labels.instance }}. Check the pod."
    - alert: FlotillaNoLeader
      expr: max by (job, name) (leader_election_master_status{job=~"(microvm|classifier|storage|infra)-operator|dns-monitor"}) == 0
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: "No manager of {{ $labels.job }} holds the lease, so nothing is reconciled. Check its log."
    - alert: FlotillaReconcilesFailing
      expr: |
        sum by (job, controller) (rate(controller_runtime_reconcile_errors_total{job=~"(microvm|classifier|storage|infra)-operator|dns-monitor"}[10m]))
        / sum by (job, controller) (rate(controller_runtime_reconcile_total{job=~"(microvm|classifier|storage|infra)-operator|dns-monitor"}[10m])) > 0.5
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: "Most reconciles of {{ $labels.job }}'s {{ $labels.controller }} fail. Its log has the cause."
  - name: microvm-operator
    rules:
    - alert: FlotillaMicrovmHostUnreachable
      expr: flotilla_microvm_host_reachable == 0
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: "The flintlock host {{ $labels.endpoint }} does not answer. Describe its MicrovmCluster for the cause."
    - alert: FlotillaMicrovmOrphans
      expr: flotilla_microvm_orphans > 0
      for: 1h
      labels: {severity: info}
      annotations:
        summary: "The hosts of {{ $labels.namespace }}/{{ $labels.name }} run VMs that belong to no machine."
  - name: classifier-operator
    rules:
    - alert: FlotillaClassifierResultsUnknown
      expr: flotilla_classifier_results{result="Unknown"} > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.classifier }} cannot judge {{ $value }} clusters, whose labels are frozen. See their ClassifierReports."
    - alert: FlotillaClassifierConflicts
      expr: flotilla_classifier_conflicts > 0
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.classifier }} cannot set a label on {{ $value }} clusters. See their ClassifierReports."
  - name: dns-monitor
    rules:
    - alert: FlotillaProxyConfigNotLoaded
      expr: flotilla_dns_config_loaded == 0
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: "HAProxy at {{ $labels.instance }} lacks part of the SNIProxy {{ $labels.proxy }}. The agent's log has the cause."
    - alert: FlotillaRoutesStale
      expr: flotilla_dns_routes{state="stale"} > 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: "{{ $value }} routes of {{ $labels.proxy }} serve old addresses, because DNS fails."
  - name: storage-operator
    rules:
    - alert: FlotillaCacheCommitsFailing
      expr: increase(flotilla_storage_commits_total{outcome="failed"}[30m]) > 0
      labels: {severity: warning}
      annotations:
        summary: "The agent at {{ $labels.instance }} fails to commit caches. Check its log and its node's disk."
    - alert: FlotillaCacheRegistryFailing
      expr: rate(flotilla_storage_registry_errors_total[15m]) > 0
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: "The agent at {{ $labels.instance }} cannot {{ $labels.operation }} snapshots. Describe the Caches for the cause."
    - alert: FlotillaUnknownVolumeDirectories
      expr: flotilla_storage_unknown_directories > 0
      for: 1h
      labels: {severity: info}
      annotations:
        summary: "The node of the agent at {{ $labels.instance }} has volume directories without a NodeVolume."
  - name: infra-operator
    rules:
    - alert: FlotillaCloudCallsFailing
      expr: |
        sum by (platform) (rate(flotilla_infra_cloud_calls_total{outcome=~"unknown|refused|throttled"}[10m]))
        / sum by (platform) (rate(flotilla_infra_cloud_calls_total[10m])) > 0.5
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: "Most calls to {{ $labels.platform }} fail. Check the credentials, the policy and the network."
    - alert: FlotillaLaunchesFailing
      expr: increase(flotilla_infra_launch_failures_total[30m]) > 2
      labels: {severity: warning}
      annotations:
        summary: "Launches are refused, or their instances end at once. Describe the Infras that are not Ready."
    - alert: FlotillaCloudOrphans
      expr: flotilla_infra_orphans > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: "{{ $value }} instances and volumes in {{ $labels.platform }} {{ $labels.region }} have no Infra, and still cost money."
