apiVersion: dns.flotilla.dev/v1alpha1
kind: SNIRoute
metadata:
  name: lab
  namespace: proxy-system
spec:
  proxyName: ci
  domain: lab.example.com
  addresses: [10.0.0.5]
