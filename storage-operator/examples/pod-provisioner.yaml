apiVersion: storage.flotilla.dev/v1alpha1
kind: StorageProvisioner
metadata:
  name: scripted
  namespace: flotilla-storage
spec:
  name: example.com/scripted
  type: Pod
  nodes:
  - path: /var/lib/scripted-volumes
  containers:
    provisioner:
      command: [mkdir, -p, -m, "0777", "/volumes/${STORAGE_PV_NAME}"]
    deprovisioner:
      command: [rm, -rf, "/volumes/${STORAGE_PV_NAME}"]
  podTemplate:
    automountServiceAccountToken: false
    containers:
    - name: main
      image: busybox:1.37
      volumeMounts:
      - {name: volumes, mountPath: /volumes}
    volumes:
    - name: volumes
      hostPath: {path: "${STORAGE_NODE_PATH}", type: DirectoryOrCreate}
  persistentVolumeTemplate:
    accessModes: [ReadWriteOnce]
    hostPath: {path: "${STORAGE_NODE_PATH}/${STORAGE_PV_NAME}", type: Directory}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: scripted
provisioner: example.com/scripted
volumeBindingMode: WaitForFirstConsumer
