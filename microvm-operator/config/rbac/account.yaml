apiVersion: v1
kind: ServiceAccount
metadata: {name: microvm-operator-manager, namespace: flotilla-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: microvm-operator-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: microvm-operator-manager}
subjects:
- {kind: ServiceAccount, name: microvm-operator-manager, namespace: flotilla-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: microvm-operator-manager, namespace: flotilla-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: microvm-operator-manager}
subjects:
- {kind: ServiceAccount, name: microvm-operator-manager, namespace: flotilla-system}
