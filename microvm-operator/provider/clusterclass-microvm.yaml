apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: microvm
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmClusterTemplate, name: microvm}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: microvm}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachineTemplate, name: microvm}
  workers:
    machineDeployments:
    - class: worker
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: microvm}
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachineTemplate, name: microvm}
  variables:
  - name: controlPlaneVIP
    required: true
    schema:
      openAPIV3Schema: {type: string, pattern: "^[0-9a-fA-F:.]+$", description: A free IP address for the API server.}
  - name: kubeVIPImage
    required: true
    schema:
      openAPIV3Schema: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._/:@-]*$", description: The image of kube-vip.}
  - name: hosts
    required: true
    schema:
      openAPIV3Schema:
        type: array
        description: The MicrovmCluster's pool.
        minItems: 1
        maxItems: 100
        items:
          type: object
          required: [endpoint]
          properties:
            endpoint: {type: string}
            name: {type: string}
            controlplaneAllowed: {type: boolean}
            capacity:
              type: object
              properties:
                vcpu: {type: integer}
                memoryMb: {type: integer}
  - name: tlsSecret
    required: true
    schema:
      openAPIV3Schema: {type: string, default: "", description: The Secret with the certificates for the hosts.}
  - name: tokenSecret
    required: true
    schema:
      openAPIV3Schema: {type: string, default: "", description: The Secret with the tokens for the hosts.}
  - name: kernelImage
    required: true
    schema:
      openAPIV3Schema: {type: string, minLength: 1, description: The image that holds boot/vmlinux.}
  - name: rootImage
    required: true
    schema:
      openAPIV3Schema: {type: string, minLength: 1, description: A root file system with kubeadm and cloud-init.}
  - name: vcpu
    required: true
    schema:
      openAPIV3Schema: {type: integer, default: 2, minimum: 1, maximum: 64}
  - name: memoryMb
    required: true
    schema:
      openAPIV3Schema: {type: integer, default: 2048, minimum: 1024, maximum: 32768}
  patches:
  - name: hosts
    definitions:
    - selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
        kind: MicrovmClusterTemplate
        matchResources: {infrastructureCluster: true}
      jsonPatches:
      - {op: add, path: /spec/template/spec/controlPlaneEndpoint/host, valueFrom: {variable: controlPlaneVIP}}
      - {op: add, path: /spec/template/spec/placement/staticPool/hosts, valueFrom: {variable: hosts}}
      - {op: add, path: /spec/template/spec/placement/staticPool/basicAuthSecret, valueFrom: {variable: tokenSecret}}
      - {op: add, path: /spec/template/spec/tlsSecretRef, valueFrom: {variable: tlsSecret}}
  - name: machines
    definitions:
    - selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
        kind: MicrovmMachineTemplate
        matchResources:
          controlPlane: true
          machineDeploymentClass: {names: [worker]}
      jsonPatches:
      - {op: add, path: /spec/template/spec/kernel/image, valueFrom: {variable: kernelImage}}
      - {op: add, path: /spec/template/spec/rootVolume/image, valueFrom: {variable: rootImage}}
      - {op: add, path: /spec/template/spec/vcpu, valueFrom: {variable: vcpu}}
      - {op: add, path: /spec/template/spec/memoryMb, valueFrom: {variable: memoryMb}}
  - name: kube-vip
    definitions:
    - selector:
        apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlaneTemplate
        matchResources: {controlPlane: true}
      jsonPatches:
      - op: add
        path: /spec/template/spec/kubeadmConfigSpec/files
        valueFrom:
          template: |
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
                    image: {{ .kubeVIPImage }}
                    args: [manager]
                    env:
                    - {name: address, value: "{{ .controlPlaneVIP }}"}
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
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmClusterTemplate
metadata:
  name: microvm
spec:
  template:
    spec:
      controlPlaneEndpoint: {port: 6443}
      placement:
        staticPool:
          hosts:
          - endpoint: set-by-a-variable.invalid:9090
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachineTemplate
metadata:
  name: microvm
spec:
  template:
    spec:
      vcpu: 2
      memoryMb: 2048
      kernel:
        image: set-by-a-variable
      rootVolume:
        id: root
        image: set-by-a-variable
      networkInterfaces:
      - {guestDeviceName: eth1, type: tap}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: microvm
spec:
  template:
    spec:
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
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: microvm
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - {name: provider-id, value: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"}
