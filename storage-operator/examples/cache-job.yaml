apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: build-1
  annotations:
    storage.flotilla.dev/cache-name: my-app
spec:
  storageClassName: cache
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: build-1
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: build
        image: busybox:1.37
        command: [sh, -c, "echo $HOSTNAME >> /cache/builds; cat /cache/builds"]
        volumeMounts:
        - {name: cache, mountPath: /cache}
      volumes:
      - name: cache
        persistentVolumeClaim: {claimName: build-1}
