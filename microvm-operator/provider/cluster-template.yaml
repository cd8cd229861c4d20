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
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmCluster, name: "${CLUSTER_NAME}"}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: "${CLUSTER_NAME}"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmCluster
metadata:
  name: "${CLUSTER_NAME}"
spec:
  controlPlaneEndpoint: {host: "${CONTROL_PLANE_VIP}", port: 6443}
  tlsSecretRef: ${MICROVM_TLS_SECRET:=""}
  placement:
    staticPool:
      basicAuthSecret: ${MICROVM_TOKEN_SECRET:=""}
      hosts:
      - endpoint: "${HOST_ENDPOINT}"
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachineTemplate
metadata:
  name: "${CLUSTER_NAME}"
spec:
  template:
    spec:
      vcpu: 2
      memoryMb: 2048
      kernel:
        image: "${MVM_KERNEL_IMAGE}"
      rootVolume:
        id: root
        image: "${MVM_ROOT_IMAGE}"
      networkInterfaces:
      - {guestDeviceName: eth1, type: tap}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: "${CLUSTER_NAME}"
spec:
  replicas: ${CONTROL_PLANE_MACHINE_COUNT}
  version: "${KUBERNETES_VERSION}"
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachineTemplate, name: "${CLUSTER_NAME}"}
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - {name: provider-id, value: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"}
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - {name: provider-id, value: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"}
    # On the first node, admin.conf has no rights until the API server is up.
    preKubeadmCommands:
    - if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i '/hostPath/s/admin.conf/super-admin.conf/' /etc/kubernetes/manifests/kube-vip.yaml; fi
    postKubeadmCommands:
    - sed -i 's/super-admin.conf/admin.conf/' /etc/kubernetes/manifests/kube-vip.yaml
    files:
    - path: /etc/kubernetes/manifests/kube-vip.yaml
      content: |
        apiVersion: v1
        kind: Pod
        metadata: {name: kube-vip, namespace: kube-system}
        spec:
          hostNetwork: true
          hostAliases:
          - {ip: 127.0.0.1, hostnames: [kubernetes]}
          containers:
          - name: kube-vip
            image: ${KUBE_VIP_IMAGE}
            args: [manager]
            env:
            - {name: address, value: "${CONTROL_PLANE_VIP}"}
            - {name: port, value: "6443"}
            - {name: vip_interface, value: eth1}
            - {name: vip_arp, value: "true"}
            - {name: vip_leaderelection, value: "true"}
            - {name: cp_enable, value: "true"}
            - {name: cp_namespace, value: kube-system}
            securityContext:
              capabilities: {add: [NET_ADMIN, NET_RAW]}
            volumeMounts:
            - {name: kubeconfig, mountPath: /etc/kubernetes/admin.conf}
          volumes:
          - name: kubeconfig
            hostPath: {path: /etc/kubernetes/admin.conf, type: File}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: "${CLUSTER_NAME}-workers"
spec:
  clusterName: "${CLUSTER_NAME}"
  replicas: ${WORKER_MACHINE_COUNT}
  template:
    spec:
      clusterName: "${CLUSTER_NAME}"
      version: "${KUBERNETES_VERSION}"
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: "${CLUSTER_NAME}-workers"}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachineTemplate, name: "${CLUSTER_NAME}"}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: "${CLUSTER_NAME}-workers"
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - {name: provider-id, value: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"}
