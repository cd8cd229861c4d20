# A configuration of haproxy-dyna-configure, for 'dns-monitor convert'.
monitor-config:
  base-domain: ci.example.com
  haproxy-header: |
    defaults
      mode tcp
  check-timeout: 250
