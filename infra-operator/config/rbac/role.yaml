---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: infra-operator-manager
rules:
- apiGroups:
  - ""
  resourceNames:
  - kube-system
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - get
  - patch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - infra.flotilla.dev
  resources:
  - infraresources
  verbs:
  - list
  - watch
- apiGroups:
  - infra.flotilla.dev
  resources:
  - infraresources/status
  - infras/status
  verbs:
  - patch
- apiGroups:
  - infra.flotilla.dev
  resources:
  - infras
  verbs:
  - list
  - patch
  - watch
- apiGroups:
  - infra.flotilla.dev
  resources:
  - infrausages
  verbs:
  - create
  - delete
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: infra-operator-manager
  namespace: flotilla-system
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
