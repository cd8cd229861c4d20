apiVersion: infra.flotilla.dev/v1alpha1
kind: Infra
metadata: {name: demo}
spec:
  platform: aws
  ssh: {user: ubuntu}
  hosts:
  - roles: [master]
    count: 2
    flavor: t2.medium
    image: ami-12c6146b
    disks:
    - {type: root, capacity: 33}
    - {device: /dev/sdf, capacity: 34}
