apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: notes
spec:
  storageClassName: local
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: notes
spec:
  restartPolicy: Never
  securityContext: {runAsUser: 9000}
  containers:
  - name: main
    image: busybox:1.37
    command: [sh, -c, "echo hello > /notes/greeting"]
    volumeMounts:
    - {name: notes, mountPath: /notes}
  volumes:
  - name: notes
    persistentVolumeClaim: {claimName: notes}
