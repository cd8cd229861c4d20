apiVersion: v1
kind: Pod
metadata:
  name: installer
spec:
  restartPolicy: Never
  containers:
    - name: install
      image: registry.example.com/installer:4.18
      env:
        - {name: JOB_NAME_HASH, value: abc12}
