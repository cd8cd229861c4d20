# A cluster of workers on two hosts. A bootstrap provider would normally write
# the Secret; provider/cluster-template.yaml shows that, with a control plane.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: edge}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmCluster, name: edge}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmCluster
metadata: {name: edge}
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 6443}
  placement:
    staticPool:
      hosts:
      - {endpoint: "127.0.0.1:9090", capacity: {vcpu: 16}}
      - {endpoint: "127.0.0.1:9091", controlplaneAllowed: false}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachineTemplate
metadata: {name: small}
spec:
  template:
    spec:
      vcpu: 2
      memoryMb: 2048
      kernel: {image: registry.example.com/kernel:6.1}
      rootVolume: {id: root, image: registry.example.com/node:1.34}
      networkInterfaces:
      - {guestDeviceName: eth1, type: tap}
---
apiVersion: v1
kind: Secret
metadata:
  name: edge-bootstrap
  labels: {clusterctl.cluster.x-k8s.io/move: ""}
stringData:
  value: |
    #cloud-config
    runcmd: [echo hello]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: edge-workers}
spec:
  clusterName: edge
  replicas: 3
  template:
    spec:
      clusterName: edge
      bootstrap: {dataSecretName: edge-bootstrap}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachineTemplate, name: small}
