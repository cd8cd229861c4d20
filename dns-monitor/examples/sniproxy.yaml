apiVersion: dns.flotilla.dev/v1alpha1
kind: SNIProxy
metadata:
  name: ci
spec:
  adminNamespace: proxy-system
  allowedNetworks: [10.0.0.0/8]
  discovery:
    baseDomain: ci.example.com
    namespacePrefix: ci-ln-
  dns:
    servers: ["10.0.0.2:53"]
  listeners:
    - {name: api, port: 16443, targetPort: 6443}
    - {name: ingress, port: 10443, targetPort: 443, addressOffsets: [0, 1]}
