apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: "${CLUSTER_NAME}"
spec:
  clusterNetwork:
    pods:
      cidrBlocks: ["${POD_CIDR:=172.25.0.0/16}"]
    services:
      cidrBlocks: ["${SERVICES_CIDR:=172.26.0.0/16}"]
  topology:
    classRef: {name: microvm}
    version: "${KUBERNETES_VERSION}"
    controlPlane:
      replicas: ${CONTROL_PLANE_MACHINE_COUNT}
    workers:
      machineDeployments:
      - class: worker
        name: workers
        replicas: ${WORKER_MACHINE_COUNT}
    variables:
    - {name: controlPlaneVIP, value: "${CONTROL_PLANE_VIP}"}
    - {name: kubeVIPImage, value: "${KUBE_VIP_IMAGE}"}
    - {name: hosts, value: [{endpoint: "${HOST_ENDPOINT}"}]}
    - name: tlsSecret
      value: ${MICROVM_TLS_SECRET:=""}
    - name: tokenSecret
      value: ${MICROVM_TOKEN_SECRET:=""}
    - {name: kernelImage, value: "${MVM_KERNEL_IMAGE}"}
    - {name: rootImage, value: "${MVM_ROOT_IMAGE}"}
