---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodevolumes.storage.flotilla.dev
spec:
  group: storage.flotilla.dev
  names:
    categories:
    - flotilla
    kind: NodeVolume
    listKind: NodeVolumeList
    plural: nodevolumes
    singular: nodevolume
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.nodeName
      name: Node
      type: string
    - jsonPath: .spec.claimRef.namespace
      name: Namespace
      type: string
    - jsonPath: .spec.claimRef.name
      name: Claim
      type: string
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          NodeVolume is the operator's own record of a volume's data, named like the
          PersistentVolume. Deleting it never deletes the data.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec is written by the manager.
            properties:
              action:
                description: action is Provide while the volume is needed, then Commit
                  or Discard.
                enum:
                - Provide
                - Commit
                - Discard
                maxLength: 7
                type: string
              cacheRef:
                description: cacheRef is the Cache that the volume starts from and
                  commits to.
                properties:
                  mode:
                    description: mode is the Cache's mode.
                    enum:
                    - Overlay
                    - Directory
                    maxLength: 9
                    type: string
                  name:
                    description: name is the Cache's name.
                    maxLength: 253
                    type: string
                  uid:
                    description: uid is the Cache's UID.
                    maxLength: 64
                    pattern: ^[0-9a-z][-0-9a-z]*$
                    type: string
                required:
                - mode
                - name
                - uid
                type: object
              claimRef:
                description: claimRef is the claim that the volume was made for.
                properties:
                  name:
                    description: name is the claim's name.
                    maxLength: 253
                    type: string
                  namespace:
                    description: namespace is the claim's namespace.
                    maxLength: 63
                    type: string
                  uid:
                    description: uid is the claim's UID.
                    maxLength: 64
                    pattern: ^[0-9a-z][-0-9a-z]*$
                    type: string
                required:
                - name
                - namespace
                - uid
                type: object
              commit:
                description: commit follows the claim's commit annotation.
                enum:
                - OnSuccess
                - Always
                - Never
                type: string
              env:
                description: env holds the annotation values that a Pod provisioner
                  asked for.
                items:
                  description: EnvValue is an environment variable with a literal
                    value.
                  properties:
                    name:
                      description: name is the variable.
                      maxLength: 253
                      type: string
                    value:
                      description: value is its value.
                      maxLength: 16384
                      type: string
                  required:
                  - name
                  - value
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              nodeName:
                description: nodeName is the node that holds the data.
                maxLength: 253
                type: string
              path:
                description: path is the provisioner's root directory on the node.
                maxLength: 1024
                type: string
              provisioner:
                description: provisioner is a copy of the provisioner's settings.
                properties:
                  containers:
                    description: containers override the container main in each of
                      the two pods.
                    properties:
                      deprovisioner:
                        description: deprovisioner applies to the pod that removes
                          a volume.
                        properties:
                          command:
                            description: command replaces the container's command.
                            items:
                              maxLength: 32768
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          env:
                            description: env adds to the container's variables, replacing
                              those of the same name.
                            items:
                              description: EnvVar has the fields of a container's
                                variable, with limits.
                              properties:
                                name:
                                  description: name is the variable.
                                  maxLength: 253
                                  type: string
                                value:
                                  description: value is its value, in which the kubelet
                                    expands $(NAME).
                                  maxLength: 32768
                                  type: string
                                valueFrom:
                                  description: valueFrom takes the value from elsewhere,
                                    as in a pod.
                                  properties:
                                    configMapKeyRef:
                                      description: configMapKeyRef is a key of a ConfigMap
                                        in the manager's namespace.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: name is the object's name.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                    fieldRef:
                                      description: fieldRef is a field of the pod.
                                      properties:
                                        apiVersion:
                                          description: apiVersion is the version that
                                            fieldPath refers to. The default is v1.
                                          maxLength: 63
                                          type: string
                                        fieldPath:
                                          description: fieldPath is a path such as
                                            spec.nodeName.
                                          maxLength: 512
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    fileKeyRef:
                                      description: fileKeyRef is a key in a file of
                                        variables.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                        path:
                                          description: path is the file, relative
                                            to the volume.
                                          maxLength: 1024
                                          type: string
                                        volumeName:
                                          description: volumeName is the pod's volume
                                            that holds the file.
                                          maxLength: 63
                                          type: string
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      type: object
                                    resourceFieldRef:
                                      description: resourceFieldRef is a request or
                                        a limit of a container.
                                      properties:
                                        containerName:
                                          description: containerName defaults to main.
                                          maxLength: 63
                                          type: string
                                        divisor:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: divisor is the unit of the
                                            value. The default is 1.
                                          maxLength: 32
                                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                          x-kubernetes-int-or-string: true
                                        resource:
                                          description: resource is a name such as
                                            limits.memory.
                                          maxLength: 253
                                          type: string
                                      required:
                                      - resource
                                      type: object
                                    secretKeyRef:
                                      description: secretKeyRef is a key of a Secret
                                        in the manager's namespace.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: name is the object's name.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      provisioner:
                        description: provisioner applies to the pod that makes a volume.
                        properties:
                          command:
                            description: command replaces the container's command.
                            items:
                              maxLength: 32768
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          env:
                            description: env adds to the container's variables, replacing
                              those of the same name.
                            items:
                              description: EnvVar has the fields of a container's
                                variable, with limits.
                              properties:
                                name:
                                  description: name is the variable.
                                  maxLength: 253
                                  type: string
                                value:
                                  description: value is its value, in which the kubelet
                                    expands $(NAME).
                                  maxLength: 32768
                                  type: string
                                valueFrom:
                                  description: valueFrom takes the value from elsewhere,
                                    as in a pod.
                                  properties:
                                    configMapKeyRef:
                                      description: configMapKeyRef is a key of a ConfigMap
                                        in the manager's namespace.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: name is the object's name.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                    fieldRef:
                                      description: fieldRef is a field of the pod.
                                      properties:
                                        apiVersion:
                                          description: apiVersion is the version that
                                            fieldPath refers to. The default is v1.
                                          maxLength: 63
                                          type: string
                                        fieldPath:
                                          description: fieldPath is a path such as
                                            spec.nodeName.
                                          maxLength: 512
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    fileKeyRef:
                                      description: fileKeyRef is a key in a file of
                                        variables.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                        path:
                                          description: path is the file, relative
                                            to the volume.
                                          maxLength: 1024
                                          type: string
                                        volumeName:
                                          description: volumeName is the pod's volume
                                            that holds the file.
                                          maxLength: 63
                                          type: string
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      type: object
                                    resourceFieldRef:
                                      description: resourceFieldRef is a request or
                                        a limit of a container.
                                      properties:
                                        containerName:
                                          description: containerName defaults to main.
                                          maxLength: 63
                                          type: string
                                        divisor:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: divisor is the unit of the
                                            value. The default is 1.
                                          maxLength: 32
                                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                          x-kubernetes-int-or-string: true
                                        resource:
                                          description: resource is a name such as
                                            limits.memory.
                                          maxLength: 253
                                          type: string
                                      required:
                                      - resource
                                      type: object
                                    secretKeyRef:
                                      description: secretKeyRef is a key of a Secret
                                        in the manager's namespace.
                                      properties:
                                        key:
                                          description: key is the key.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: name is the object's name.
                                          maxLength: 253
                                          type: string
                                        optional:
                                          description: optional lets the pod start
                                            without the key.
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  deprovisionOnPodCompletion:
                    description: deprovisionOnPodCompletion deletes a claim once its
                      pods and their Jobs have finished.
                    type: boolean
                  env:
                    description: env passes annotations of the claim to both pods.
                    items:
                      description: AnnotationEnv passes one annotation of a claim
                        to the pods.
                      properties:
                        annotation:
                          description: annotation is the annotation whose value the
                            variable gets, literally.
                          maxLength: 317
                          minLength: 1
                          type: string
                        name:
                          description: name is the environment variable.
                          maxLength: 253
                          pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                          type: string
                        required:
                          default: true
                          description: required keeps claims without the annotation
                            Pending.
                          type: boolean
                      required:
                      - annotation
                      - name
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  name:
                    description: |-
                      name is what StorageClasses give as their provisioner. Of several
                      StorageProvisioners with one name, the oldest serves.
                    maxLength: 317
                    minLength: 1
                    type: string
                  nodes:
                    description: |-
                      nodes give each node its root directory; the first match wins. Without
                      entries, every node uses /var/lib/flotilla/storage.
                    items:
                      description: NodeRoot gives some nodes a root directory.
                      properties:
                        name:
                          default: '*'
                          description: name is a glob of node names, such as "ssd-*".
                          maxLength: 253
                          type: string
                        path:
                          default: /var/lib/flotilla/storage
                          description: path is the root directory.
                          maxLength: 1024
                          type: string
                          x-kubernetes-validations:
                          - message: must be an absolute path other than /, without
                              a trailing slash, //, . or ..
                            rule: self.matches('^(/[^/]+)+$') && !self.matches('/[.][.]?(/|$)')
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  persistentVolumeTemplate:
                    description: |-
                      persistentVolumeTemplate is the PersistentVolumeSpec that each volume starts
                      from. The manager checks that it has at most 256 KiB in all, as JSON.
                      A string has at most 4096 characters, or 131072 in command, args, value, annotations, userAnnotations, volumeAttributes, options; a quantity or a port has 64. A list has at most 256 items, or 64 for containers, initContainers, ephemeralContainers, sources. A map has at most 64 entries, with keys of at most 317 characters.
                    externalDocs:
                      description: PersistentVolumeSpec
                      url: https://pkg.go.dev/k8s.io/api/core/v1#PersistentVolumeSpec
                    properties:
                      accessModes:
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 256
                        type: array
                      awsElasticBlockStore:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          partition:
                            format: int32
                            type: integer
                          readOnly:
                            type: boolean
                          volumeID:
                            maxLength: 4096
                            type: string
                        type: object
                      azureDisk:
                        properties:
                          cachingMode:
                            maxLength: 4096
                            type: string
                          diskName:
                            maxLength: 4096
                            type: string
                          diskURI:
                            maxLength: 4096
                            type: string
                          fsType:
                            maxLength: 4096
                            type: string
                          kind:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                        type: object
                      azureFile:
                        properties:
                          readOnly:
                            type: boolean
                          secretName:
                            maxLength: 4096
                            type: string
                          secretNamespace:
                            maxLength: 4096
                            type: string
                          shareName:
                            maxLength: 4096
                            type: string
                        type: object
                      capacity:
                        additionalProperties:
                          maxLength: 64
                          x-kubernetes-int-or-string: true
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key has at most 317 characters
                          rule: self.all(key, size(key) <= 317)
                      cephfs:
                        properties:
                          monitors:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                          path:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          secretFile:
                            maxLength: 4096
                            type: string
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          user:
                            maxLength: 4096
                            type: string
                        type: object
                      cinder:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          volumeID:
                            maxLength: 4096
                            type: string
                        type: object
                      claimRef:
                        properties:
                          apiVersion:
                            maxLength: 4096
                            type: string
                          fieldPath:
                            maxLength: 4096
                            type: string
                          kind:
                            maxLength: 4096
                            type: string
                          name:
                            maxLength: 4096
                            type: string
                          namespace:
                            maxLength: 4096
                            type: string
                          resourceVersion:
                            maxLength: 4096
                            type: string
                          uid:
                            maxLength: 4096
                            type: string
                        type: object
                      csi:
                        properties:
                          controllerExpandSecretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          controllerPublishSecretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          driver:
                            maxLength: 4096
                            type: string
                          fsType:
                            maxLength: 4096
                            type: string
                          nodeExpandSecretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          nodePublishSecretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          nodeStageSecretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          readOnly:
                            type: boolean
                          volumeAttributes:
                            additionalProperties:
                              maxLength: 131072
                              type: string
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: each key has at most 317 characters
                              rule: self.all(key, size(key) <= 317)
                          volumeHandle:
                            maxLength: 4096
                            type: string
                        type: object
                      fc:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          lun:
                            format: int32
                            type: integer
                          readOnly:
                            type: boolean
                          targetWWNs:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                          wwids:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                        type: object
                      flexVolume:
                        properties:
                          driver:
                            maxLength: 4096
                            type: string
                          fsType:
                            maxLength: 4096
                            type: string
                          options:
                            additionalProperties:
                              maxLength: 131072
                              type: string
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: each key has at most 317 characters
                              rule: self.all(key, size(key) <= 317)
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                        type: object
                      flocker:
                        properties:
                          datasetName:
                            maxLength: 4096
                            type: string
                          datasetUUID:
                            maxLength: 4096
                            type: string
                        type: object
                      gcePersistentDisk:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          partition:
                            format: int32
                            type: integer
                          pdName:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                        type: object
                      glusterfs:
                        properties:
                          endpoints:
                            maxLength: 4096
                            type: string
                          endpointsNamespace:
                            maxLength: 4096
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                        type: object
                      hostPath:
                        properties:
                          path:
                            maxLength: 4096
                            type: string
                          type:
                            maxLength: 4096
                            type: string
                        type: object
                      iscsi:
                        properties:
                          chapAuthDiscovery:
                            type: boolean
                          chapAuthSession:
                            type: boolean
                          fsType:
                            maxLength: 4096
                            type: string
                          initiatorName:
                            maxLength: 4096
                            type: string
                          iqn:
                            maxLength: 4096
                            type: string
                          iscsiInterface:
                            maxLength: 4096
                            type: string
                          lun:
                            format: int32
                            type: integer
                          portals:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          targetPortal:
                            maxLength: 4096
                            type: string
                        type: object
                      local:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          path:
                            maxLength: 4096
                            type: string
                        type: object
                      mountOptions:
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 256
                        type: array
                      nfs:
                        properties:
                          path:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          server:
                            maxLength: 4096
                            type: string
                        type: object
                      nodeAffinity:
                        properties:
                          required:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          operator:
                                            maxLength: 4096
                                            type: string
                                          values:
                                            items:
                                              maxLength: 4096
                                              type: string
                                            maxItems: 256
                                            type: array
                                        type: object
                                      maxItems: 256
                                      type: array
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          operator:
                                            maxLength: 4096
                                            type: string
                                          values:
                                            items:
                                              maxLength: 4096
                                              type: string
                                            maxItems: 256
                                            type: array
                                        type: object
                                      maxItems: 256
                                      type: array
                                  type: object
                                maxItems: 256
                                type: array
                            type: object
                        type: object
                      persistentVolumeReclaimPolicy:
                        maxLength: 4096
                        type: string
                      photonPersistentDisk:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          pdID:
                            maxLength: 4096
                            type: string
                        type: object
                      portworxVolume:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          volumeID:
                            maxLength: 4096
                            type: string
                        type: object
                      quobyte:
                        properties:
                          group:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          registry:
                            maxLength: 4096
                            type: string
                          tenant:
                            maxLength: 4096
                            type: string
                          user:
                            maxLength: 4096
                            type: string
                          volume:
                            maxLength: 4096
                            type: string
                        type: object
                      rbd:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          image:
                            maxLength: 4096
                            type: string
                          keyring:
                            maxLength: 4096
                            type: string
                          monitors:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                          pool:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          user:
                            maxLength: 4096
                            type: string
                        type: object
                      scaleIO:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          gateway:
                            maxLength: 4096
                            type: string
                          protectionDomain:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                            type: object
                          sslEnabled:
                            type: boolean
                          storageMode:
                            maxLength: 4096
                            type: string
                          storagePool:
                            maxLength: 4096
                            type: string
                          system:
                            maxLength: 4096
                            type: string
                          volumeName:
                            maxLength: 4096
                            type: string
                        type: object
                      storageClassName:
                        maxLength: 4096
                        type: string
                      storageos:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          readOnly:
                            type: boolean
                          secretRef:
                            properties:
                              apiVersion:
                                maxLength: 4096
                                type: string
                              fieldPath:
                                maxLength: 4096
                                type: string
                              kind:
                                maxLength: 4096
                                type: string
                              name:
                                maxLength: 4096
                                type: string
                              namespace:
                                maxLength: 4096
                                type: string
                              resourceVersion:
                                maxLength: 4096
                                type: string
                              uid:
                                maxLength: 4096
                                type: string
                            type: object
                          volumeName:
                            maxLength: 4096
                            type: string
                          volumeNamespace:
                            maxLength: 4096
                            type: string
                        type: object
                      volumeAttributesClassName:
                        maxLength: 4096
                        type: string
                      volumeMode:
                        maxLength: 4096
                        type: string
                      vsphereVolume:
                        properties:
                          fsType:
                            maxLength: 4096
                            type: string
                          storagePolicyID:
                            maxLength: 4096
                            type: string
                          storagePolicyName:
                            maxLength: 4096
                            type: string
                          volumePath:
                            maxLength: 4096
                            type: string
                        type: object
                    type: object
                  podTemplate:
                    description: |-
                      podTemplate is the PodSpec of the pods that make and remove a volume. It
                      needs a container called main, with an image and without args. The
                      manager checks that it has at most 256 KiB in all, as JSON.
                      A string has at most 4096 characters, or 131072 in command, args, value, annotations, userAnnotations, volumeAttributes, options; a quantity or a port has 64. A list has at most 256 items, or 64 for containers, initContainers, ephemeralContainers, sources. A map has at most 64 entries, with keys of at most 317 characters.
                    externalDocs:
                      description: PodSpec
                      url: https://pkg.go.dev/k8s.io/api/core/v1#PodSpec
                    properties:
                      activeDeadlineSeconds:
                        format: int64
                        type: integer
                      affinity:
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  type: object
                                maxItems: 256
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                      type: object
                                    maxItems: 256
                                    type: array
                                type: object
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    maxLength: 4096
                                                    type: string
                                                  operator:
                                                    maxLength: 4096
                                                    type: string
                                                  values:
                                                    items:
                                                      maxLength: 4096
                                                      type: string
                                                    maxItems: 256
                                                    type: array
                                                type: object
                                              maxItems: 256
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                maxLength: 4096
                                                type: string
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        matchLabelKeys:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    maxLength: 4096
                                                    type: string
                                                  operator:
                                                    maxLength: 4096
                                                    type: string
                                                  values:
                                                    items:
                                                      maxLength: 4096
                                                      type: string
                                                    maxItems: 256
                                                    type: array
                                                type: object
                                              maxItems: 256
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                maxLength: 4096
                                                type: string
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        namespaces:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        topologyKey:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  type: object
                                maxItems: 256
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            maxLength: 4096
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            maxLength: 4096
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                      type: object
                                    namespaces:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    topologyKey:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                maxItems: 256
                                type: array
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    maxLength: 4096
                                                    type: string
                                                  operator:
                                                    maxLength: 4096
                                                    type: string
                                                  values:
                                                    items:
                                                      maxLength: 4096
                                                      type: string
                                                    maxItems: 256
                                                    type: array
                                                type: object
                                              maxItems: 256
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                maxLength: 4096
                                                type: string
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        matchLabelKeys:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    maxLength: 4096
                                                    type: string
                                                  operator:
                                                    maxLength: 4096
                                                    type: string
                                                  values:
                                                    items:
                                                      maxLength: 4096
                                                      type: string
                                                    maxItems: 256
                                                    type: array
                                                type: object
                                              maxItems: 256
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                maxLength: 4096
                                                type: string
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        namespaces:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        topologyKey:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  type: object
                                maxItems: 256
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            maxLength: 4096
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                maxLength: 4096
                                                type: string
                                              operator:
                                                maxLength: 4096
                                                type: string
                                              values:
                                                items:
                                                  maxLength: 4096
                                                  type: string
                                                maxItems: 256
                                                type: array
                                            type: object
                                          maxItems: 256
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            maxLength: 4096
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                      type: object
                                    namespaces:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    topologyKey:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                maxItems: 256
                                type: array
                            type: object
                        type: object
                      automountServiceAccountToken:
                        type: boolean
                      containers:
                        items:
                          properties:
                            args:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            command:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            env:
                              items:
                                properties:
                                  name:
                                    maxLength: 4096
                                    type: string
                                  value:
                                    maxLength: 131072
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            maxLength: 4096
                                            type: string
                                          fieldPath:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      fileKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            maxLength: 4096
                                            type: string
                                          volumeName:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            maxLength: 4096
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            x-kubernetes-int-or-string: true
                                          resource:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      secretKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                  prefix:
                                    maxLength: 4096
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            image:
                              maxLength: 4096
                              type: string
                            imagePullPolicy:
                              maxLength: 4096
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                stopSignal:
                                  maxLength: 4096
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              maxLength: 4096
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    maxLength: 4096
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    maxLength: 4096
                                    type: string
                                  protocol:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    maxLength: 4096
                                    type: string
                                  restartPolicy:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      request:
                                        maxLength: 4096
                                        type: string
                                    type: object
                                  maxItems: 256
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            restartPolicy:
                              maxLength: 4096
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    maxLength: 4096
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        maxLength: 4096
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        maxItems: 256
                                        type: array
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    drop:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  maxLength: 4096
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      maxLength: 4096
                                      type: string
                                    role:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                    user:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      maxLength: 4096
                                      type: string
                                    gmsaCredentialSpecName:
                                      maxLength: 4096
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      maxLength: 4096
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              maxLength: 4096
                              type: string
                            terminationMessagePolicy:
                              maxLength: 4096
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      maxLength: 4096
                                      type: string
                                    maxItems: 256
                                    type: array
                                  mountPath:
                                    maxLength: 4096
                                    type: string
                                  mountPropagation:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    maxLength: 4096
                                    type: string
                                  subPath:
                                    maxLength: 4096
                                    type: string
                                  subPathExpr:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            workingDir:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 64
                        type: array
                      dnsConfig:
                        properties:
                          nameservers:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                          options:
                            items:
                              properties:
                                name:
                                  maxLength: 4096
                                  type: string
                                value:
                                  maxLength: 131072
                                  type: string
                              type: object
                            maxItems: 256
                            type: array
                          searches:
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 256
                            type: array
                        type: object
                      dnsPolicy:
                        maxLength: 4096
                        type: string
                      enableServiceLinks:
                        type: boolean
                      ephemeralContainers:
                        items:
                          properties:
                            args:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            command:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            env:
                              items:
                                properties:
                                  name:
                                    maxLength: 4096
                                    type: string
                                  value:
                                    maxLength: 131072
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            maxLength: 4096
                                            type: string
                                          fieldPath:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      fileKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            maxLength: 4096
                                            type: string
                                          volumeName:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            maxLength: 4096
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            x-kubernetes-int-or-string: true
                                          resource:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      secretKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                  prefix:
                                    maxLength: 4096
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            image:
                              maxLength: 4096
                              type: string
                            imagePullPolicy:
                              maxLength: 4096
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                stopSignal:
                                  maxLength: 4096
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              maxLength: 4096
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    maxLength: 4096
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    maxLength: 4096
                                    type: string
                                  protocol:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    maxLength: 4096
                                    type: string
                                  restartPolicy:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      request:
                                        maxLength: 4096
                                        type: string
                                    type: object
                                  maxItems: 256
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            restartPolicy:
                              maxLength: 4096
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    maxLength: 4096
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        maxLength: 4096
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        maxItems: 256
                                        type: array
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    drop:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  maxLength: 4096
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      maxLength: 4096
                                      type: string
                                    role:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                    user:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      maxLength: 4096
                                      type: string
                                    gmsaCredentialSpecName:
                                      maxLength: 4096
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      maxLength: 4096
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            targetContainerName:
                              maxLength: 4096
                              type: string
                            terminationMessagePath:
                              maxLength: 4096
                              type: string
                            terminationMessagePolicy:
                              maxLength: 4096
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      maxLength: 4096
                                      type: string
                                    maxItems: 256
                                    type: array
                                  mountPath:
                                    maxLength: 4096
                                    type: string
                                  mountPropagation:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    maxLength: 4096
                                    type: string
                                  subPath:
                                    maxLength: 4096
                                    type: string
                                  subPathExpr:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            workingDir:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 64
                        type: array
                      evictionResponders:
                        items:
                          properties:
                            name:
                              maxLength: 4096
                              type: string
                            priority:
                              format: int32
                              type: integer
                          type: object
                        maxItems: 256
                        type: array
                      hostAliases:
                        items:
                          properties:
                            hostnames:
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 256
                              type: array
                            ip:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      hostIPC:
                        type: boolean
                      hostNetwork:
                        type: boolean
                      hostPID:
                        type: boolean
                      hostUsers:
                        type: boolean
                      hostname:
                        maxLength: 4096
                        type: string
                      hostnameOverride:
                        maxLength: 4096
                        type: string
                      imagePullSecrets:
                        items:
                          properties:
                            name:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      initContainers:
                        items:
                          properties:
                            args:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            command:
                              items:
                                maxLength: 131072
                                type: string
                              maxItems: 256
                              type: array
                            env:
                              items:
                                properties:
                                  name:
                                    maxLength: 4096
                                    type: string
                                  value:
                                    maxLength: 131072
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            maxLength: 4096
                                            type: string
                                          fieldPath:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      fileKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            maxLength: 4096
                                            type: string
                                          volumeName:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            maxLength: 4096
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            x-kubernetes-int-or-string: true
                                          resource:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      secretKeyRef:
                                        properties:
                                          key:
                                            maxLength: 4096
                                            type: string
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                  prefix:
                                    maxLength: 4096
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            image:
                              maxLength: 4096
                              type: string
                            imagePullPolicy:
                              maxLength: 4096
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            maxLength: 131072
                                            type: string
                                          maxItems: 256
                                          type: array
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                maxLength: 4096
                                                type: string
                                              value:
                                                maxLength: 131072
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        path:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          maxLength: 4096
                                          type: string
                                        scheme:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          maxLength: 4096
                                          type: string
                                        port:
                                          maxLength: 64
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                stopSignal:
                                  maxLength: 4096
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              maxLength: 4096
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    maxLength: 4096
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    maxLength: 4096
                                    type: string
                                  protocol:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    maxLength: 4096
                                    type: string
                                  restartPolicy:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        maxLength: 4096
                                        type: string
                                      request:
                                        maxLength: 4096
                                        type: string
                                    type: object
                                  maxItems: 256
                                  type: array
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    x-kubernetes-int-or-string: true
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            restartPolicy:
                              maxLength: 4096
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    maxLength: 4096
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        maxLength: 4096
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        maxItems: 256
                                        type: array
                                    type: object
                                type: object
                              maxItems: 256
                              type: array
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                    drop:
                                      items:
                                        maxLength: 4096
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  maxLength: 4096
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      maxLength: 4096
                                      type: string
                                    role:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                    user:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      maxLength: 4096
                                      type: string
                                    type:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      maxLength: 4096
                                      type: string
                                    gmsaCredentialSpecName:
                                      maxLength: 4096
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      maxLength: 4096
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        maxLength: 131072
                                        type: string
                                      maxItems: 256
                                      type: array
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            maxLength: 4096
                                            type: string
                                          value:
                                            maxLength: 131072
                                            type: string
                                        type: object
                                      maxItems: 256
                                      type: array
                                    path:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      maxLength: 4096
                                      type: string
                                    scheme:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      maxLength: 4096
                                      type: string
                                    port:
                                      maxLength: 64
                                      x-kubernetes-int-or-string: true
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              maxLength: 4096
                              type: string
                            terminationMessagePolicy:
                              maxLength: 4096
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      maxLength: 4096
                                      type: string
                                    maxItems: 256
                                    type: array
                                  mountPath:
                                    maxLength: 4096
                                    type: string
                                  mountPropagation:
                                    maxLength: 4096
                                    type: string
                                  name:
                                    maxLength: 4096
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    maxLength: 4096
                                    type: string
                                  subPath:
                                    maxLength: 4096
                                    type: string
                                  subPathExpr:
                                    maxLength: 4096
                                    type: string
                                type: object
                              maxItems: 256
                              type: array
                            workingDir:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 64
                        type: array
                      nodeName:
                        maxLength: 4096
                        type: string
                      nodeSelector:
                        additionalProperties:
                          maxLength: 4096
                          type: string
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key has at most 317 characters
                          rule: self.all(key, size(key) <= 317)
                      os:
                        properties:
                          name:
                            maxLength: 4096
                            type: string
                        type: object
                      overhead:
                        additionalProperties:
                          maxLength: 64
                          x-kubernetes-int-or-string: true
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key has at most 317 characters
                          rule: self.all(key, size(key) <= 317)
                      preemptionPolicy:
                        maxLength: 4096
                        type: string
                      priority:
                        format: int32
                        type: integer
                      priorityClassName:
                        maxLength: 4096
                        type: string
                      readinessGates:
                        items:
                          properties:
                            conditionType:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      resourceClaims:
                        items:
                          properties:
                            name:
                              maxLength: 4096
                              type: string
                            resourceClaimName:
                              maxLength: 4096
                              type: string
                            resourceClaimTemplateName:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      resources:
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  maxLength: 4096
                                  type: string
                                request:
                                  maxLength: 4096
                                  type: string
                              type: object
                            maxItems: 256
                            type: array
                          limits:
                            additionalProperties:
                              maxLength: 64
                              x-kubernetes-int-or-string: true
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: each key has at most 317 characters
                              rule: self.all(key, size(key) <= 317)
                          requests:
                            additionalProperties:
                              maxLength: 64
                              x-kubernetes-int-or-string: true
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: each key has at most 317 characters
                              rule: self.all(key, size(key) <= 317)
                        type: object
                      restartPolicy:
                        maxLength: 4096
                        type: string
                      runtimeClassName:
                        maxLength: 4096
                        type: string
                      schedulerName:
                        maxLength: 4096
                        type: string
                      schedulingGates:
                        items:
                          properties:
                            name:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      schedulingGroup:
                        properties:
                          podGroupName:
                            maxLength: 4096
                            type: string
                        type: object
                      securityContext:
                        properties:
                          appArmorProfile:
                            properties:
                              localhostProfile:
                                maxLength: 4096
                                type: string
                              type:
                                maxLength: 4096
                                type: string
                            type: object
                          fsGroup:
                            format: int64
                            type: integer
                          fsGroupChangePolicy:
                            maxLength: 4096
                            type: string
                          runAsGroup:
                            format: int64
                            type: integer
                          runAsNonRoot:
                            type: boolean
                          runAsUser:
                            format: int64
                            type: integer
                          seLinuxChangePolicy:
                            maxLength: 4096
                            type: string
                          seLinuxOptions:
                            properties:
                              level:
                                maxLength: 4096
                                type: string
                              role:
                                maxLength: 4096
                                type: string
                              type:
                                maxLength: 4096
                                type: string
                              user:
                                maxLength: 4096
                                type: string
                            type: object
                          seccompProfile:
                            properties:
                              localhostProfile:
                                maxLength: 4096
                                type: string
                              type:
                                maxLength: 4096
                                type: string
                            type: object
                          supplementalGroups:
                            items:
                              format: int64
                              type: integer
                            maxItems: 256
                            type: array
                          supplementalGroupsPolicy:
                            maxLength: 4096
                            type: string
                          sysctls:
                            items:
                              properties:
                                name:
                                  maxLength: 4096
                                  type: string
                                value:
                                  maxLength: 131072
                                  type: string
                              type: object
                            maxItems: 256
                            type: array
                          windowsOptions:
                            properties:
                              gmsaCredentialSpec:
                                maxLength: 4096
                                type: string
                              gmsaCredentialSpecName:
                                maxLength: 4096
                                type: string
                              hostProcess:
                                type: boolean
                              runAsUserName:
                                maxLength: 4096
                                type: string
                            type: object
                        type: object
                      serviceAccount:
                        maxLength: 4096
                        type: string
                      serviceAccountName:
                        maxLength: 4096
                        type: string
                      setHostnameAsFQDN:
                        type: boolean
                      shareProcessNamespace:
                        type: boolean
                      subdomain:
                        maxLength: 4096
                        type: string
                      terminationGracePeriodSeconds:
                        format: int64
                        type: integer
                      tolerations:
                        items:
                          properties:
                            effect:
                              maxLength: 4096
                              type: string
                            key:
                              maxLength: 4096
                              type: string
                            operator:
                              maxLength: 4096
                              type: string
                            tolerationSeconds:
                              format: int64
                              type: integer
                            value:
                              maxLength: 131072
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      topologySpreadConstraints:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        maxLength: 4096
                                        type: string
                                      operator:
                                        maxLength: 4096
                                        type: string
                                      values:
                                        items:
                                          maxLength: 4096
                                          type: string
                                        maxItems: 256
                                        type: array
                                    type: object
                                  maxItems: 256
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    maxLength: 4096
                                    type: string
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            matchLabelKeys:
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 256
                              type: array
                            maxSkew:
                              format: int32
                              type: integer
                            minDomains:
                              format: int32
                              type: integer
                            nodeAffinityPolicy:
                              maxLength: 4096
                              type: string
                            nodeTaintsPolicy:
                              maxLength: 4096
                              type: string
                            topologyKey:
                              maxLength: 4096
                              type: string
                            whenUnsatisfiable:
                              maxLength: 4096
                              type: string
                          type: object
                        maxItems: 256
                        type: array
                      volumes:
                        items:
                          properties:
                            awsElasticBlockStore:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                volumeID:
                                  maxLength: 4096
                                  type: string
                              type: object
                            azureDisk:
                              properties:
                                cachingMode:
                                  maxLength: 4096
                                  type: string
                                diskName:
                                  maxLength: 4096
                                  type: string
                                diskURI:
                                  maxLength: 4096
                                  type: string
                                fsType:
                                  maxLength: 4096
                                  type: string
                                kind:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                              type: object
                            azureFile:
                              properties:
                                readOnly:
                                  type: boolean
                                secretName:
                                  maxLength: 4096
                                  type: string
                                shareName:
                                  maxLength: 4096
                                  type: string
                              type: object
                            cephfs:
                              properties:
                                monitors:
                                  items:
                                    maxLength: 4096
                                    type: string
                                  maxItems: 256
                                  type: array
                                path:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                secretFile:
                                  maxLength: 4096
                                  type: string
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                user:
                                  maxLength: 4096
                                  type: string
                              type: object
                            cinder:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                volumeID:
                                  maxLength: 4096
                                  type: string
                              type: object
                            configMap:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        maxLength: 4096
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        maxLength: 4096
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    type: object
                                  maxItems: 256
                                  type: array
                                name:
                                  maxLength: 4096
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                            csi:
                              properties:
                                driver:
                                  maxLength: 4096
                                  type: string
                                fsType:
                                  maxLength: 4096
                                  type: string
                                nodePublishSecretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                readOnly:
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    maxLength: 131072
                                    type: string
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            downwardAPI:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            maxLength: 4096
                                            type: string
                                          fieldPath:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        maxLength: 4096
                                        type: string
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            maxLength: 4096
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            x-kubernetes-int-or-string: true
                                          resource:
                                            maxLength: 4096
                                            type: string
                                        type: object
                                      user:
                                        format: int64
                                        type: integer
                                    type: object
                                  maxItems: 256
                                  type: array
                              type: object
                            emptyDir:
                              properties:
                                medium:
                                  maxLength: 4096
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                sizeLimit:
                                  maxLength: 64
                                  x-kubernetes-int-or-string: true
                              type: object
                            ephemeral:
                              properties:
                                volumeClaimTemplate:
                                  properties:
                                    metadata:
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            maxLength: 131072
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                        creationTimestamp:
                                          format: date-time
                                          type: string
                                        deletionGracePeriodSeconds:
                                          format: int64
                                          type: integer
                                        deletionTimestamp:
                                          format: date-time
                                          type: string
                                        finalizers:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        generateName:
                                          maxLength: 4096
                                          type: string
                                        generation:
                                          format: int64
                                          type: integer
                                        labels:
                                          additionalProperties:
                                            maxLength: 4096
                                            type: string
                                          maxProperties: 64
                                          type: object
                                          x-kubernetes-validations:
                                          - message: each key has at most 317 characters
                                            rule: self.all(key, size(key) <= 317)
                                        name:
                                          maxLength: 4096
                                          type: string
                                        namespace:
                                          maxLength: 4096
                                          type: string
                                        ownerReferences:
                                          items:
                                            properties:
                                              apiVersion:
                                                maxLength: 4096
                                                type: string
                                              blockOwnerDeletion:
                                                type: boolean
                                              controller:
                                                type: boolean
                                              kind:
                                                maxLength: 4096
                                                type: string
                                              name:
                                                maxLength: 4096
                                                type: string
                                              uid:
                                                maxLength: 4096
                                                type: string
                                            type: object
                                          maxItems: 256
                                          type: array
                                        resourceVersion:
                                          maxLength: 4096
                                          type: string
                                        selfLink:
                                          maxLength: 4096
                                          type: string
                                        uid:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                    spec:
                                      properties:
                                        accessModes:
                                          items:
                                            maxLength: 4096
                                            type: string
                                          maxItems: 256
                                          type: array
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              maxLength: 4096
                                              type: string
                                            kind:
                                              maxLength: 4096
                                              type: string
                                            name:
                                              maxLength: 4096
                                              type: string
                                          type: object
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              maxLength: 4096
                                              type: string
                                            kind:
                                              maxLength: 4096
                                              type: string
                                            name:
                                              maxLength: 4096
                                              type: string
                                            namespace:
                                              maxLength: 4096
                                              type: string
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxLength: 64
                                                x-kubernetes-int-or-string: true
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                            requests:
                                              additionalProperties:
                                                maxLength: 64
                                                x-kubernetes-int-or-string: true
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    maxLength: 4096
                                                    type: string
                                                  operator:
                                                    maxLength: 4096
                                                    type: string
                                                  values:
                                                    items:
                                                      maxLength: 4096
                                                      type: string
                                                    maxItems: 256
                                                    type: array
                                                type: object
                                              maxItems: 256
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                maxLength: 4096
                                                type: string
                                              maxProperties: 64
                                              type: object
                                              x-kubernetes-validations:
                                              - message: each key has at most 317
                                                  characters
                                                rule: self.all(key, size(key) <= 317)
                                          type: object
                                        storageClassName:
                                          maxLength: 4096
                                          type: string
                                        volumeAttributesClassName:
                                          maxLength: 4096
                                          type: string
                                        volumeMode:
                                          maxLength: 4096
                                          type: string
                                        volumeName:
                                          maxLength: 4096
                                          type: string
                                      type: object
                                  type: object
                              type: object
                            fc:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                targetWWNs:
                                  items:
                                    maxLength: 4096
                                    type: string
                                  maxItems: 256
                                  type: array
                                wwids:
                                  items:
                                    maxLength: 4096
                                    type: string
                                  maxItems: 256
                                  type: array
                              type: object
                            flexVolume:
                              properties:
                                driver:
                                  maxLength: 4096
                                  type: string
                                fsType:
                                  maxLength: 4096
                                  type: string
                                options:
                                  additionalProperties:
                                    maxLength: 131072
                                    type: string
                                  maxProperties: 64
                                  type: object
                                  x-kubernetes-validations:
                                  - message: each key has at most 317 characters
                                    rule: self.all(key, size(key) <= 317)
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                              type: object
                            flocker:
                              properties:
                                datasetName:
                                  maxLength: 4096
                                  type: string
                                datasetUUID:
                                  maxLength: 4096
                                  type: string
                              type: object
                            gcePersistentDisk:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                pdName:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                              type: object
                            gitRepo:
                              properties:
                                directory:
                                  maxLength: 4096
                                  type: string
                                repository:
                                  maxLength: 4096
                                  type: string
                                revision:
                                  maxLength: 4096
                                  type: string
                              type: object
                            glusterfs:
                              properties:
                                endpoints:
                                  maxLength: 4096
                                  type: string
                                path:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                              type: object
                            hostPath:
                              properties:
                                path:
                                  maxLength: 4096
                                  type: string
                                type:
                                  maxLength: 4096
                                  type: string
                              type: object
                            image:
                              properties:
                                pullPolicy:
                                  maxLength: 4096
                                  type: string
                                reference:
                                  maxLength: 4096
                                  type: string
                              type: object
                            iscsi:
                              properties:
                                chapAuthDiscovery:
                                  type: boolean
                                chapAuthSession:
                                  type: boolean
                                fsType:
                                  maxLength: 4096
                                  type: string
                                initiatorName:
                                  maxLength: 4096
                                  type: string
                                iqn:
                                  maxLength: 4096
                                  type: string
                                iscsiInterface:
                                  maxLength: 4096
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                portals:
                                  items:
                                    maxLength: 4096
                                    type: string
                                  maxItems: 256
                                  type: array
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                targetPortal:
                                  maxLength: 4096
                                  type: string
                              type: object
                            name:
                              maxLength: 4096
                              type: string
                            nfs:
                              properties:
                                path:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                server:
                                  maxLength: 4096
                                  type: string
                              type: object
                            persistentVolumeClaim:
                              properties:
                                claimName:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                              type: object
                            photonPersistentDisk:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                pdID:
                                  maxLength: 4096
                                  type: string
                              type: object
                            portworxVolume:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                volumeID:
                                  maxLength: 4096
                                  type: string
                              type: object
                            projected:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                sources:
                                  items:
                                    properties:
                                      clusterTrustBundle:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      maxLength: 4096
                                                      type: string
                                                    operator:
                                                      maxLength: 4096
                                                      type: string
                                                    values:
                                                      items:
                                                        maxLength: 4096
                                                        type: string
                                                      maxItems: 256
                                                      type: array
                                                  type: object
                                                maxItems: 256
                                                type: array
                                              matchLabels:
                                                additionalProperties:
                                                  maxLength: 4096
                                                  type: string
                                                maxProperties: 64
                                                type: object
                                                x-kubernetes-validations:
                                                - message: each key has at most 317
                                                    characters
                                                  rule: self.all(key, size(key) <=
                                                    317)
                                            type: object
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            maxLength: 4096
                                            type: string
                                          signerName:
                                            maxLength: 4096
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        type: object
                                      configMap:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  maxLength: 4096
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  maxLength: 4096
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              type: object
                                            maxItems: 256
                                            type: array
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      downwardAPI:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                fieldRef:
                                                  properties:
                                                    apiVersion:
                                                      maxLength: 4096
                                                      type: string
                                                    fieldPath:
                                                      maxLength: 4096
                                                      type: string
                                                  type: object
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  maxLength: 4096
                                                  type: string
                                                resourceFieldRef:
                                                  properties:
                                                    containerName:
                                                      maxLength: 4096
                                                      type: string
                                                    divisor:
                                                      maxLength: 64
                                                      x-kubernetes-int-or-string: true
                                                    resource:
                                                      maxLength: 4096
                                                      type: string
                                                  type: object
                                                user:
                                                  format: int64
                                                  type: integer
                                              type: object
                                            maxItems: 256
                                            type: array
                                        type: object
                                      podCertificate:
                                        properties:
                                          certificateChainPath:
                                            maxLength: 4096
                                            type: string
                                          credentialBundlePath:
                                            maxLength: 4096
                                            type: string
                                          keyPath:
                                            maxLength: 4096
                                            type: string
                                          keyType:
                                            maxLength: 4096
                                            type: string
                                          maxExpirationSeconds:
                                            format: int32
                                            type: integer
                                          signerName:
                                            maxLength: 4096
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              maxLength: 131072
                                              type: string
                                            maxProperties: 64
                                            type: object
                                            x-kubernetes-validations:
                                            - message: each key has at most 317 characters
                                              rule: self.all(key, size(key) <= 317)
                                        type: object
                                      secret:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  maxLength: 4096
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  maxLength: 4096
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              type: object
                                            maxItems: 256
                                            type: array
                                          name:
                                            maxLength: 4096
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      serviceAccountToken:
                                        properties:
                                          audience:
                                            maxLength: 4096
                                            type: string
                                          expirationSeconds:
                                            format: int64
                                            type: integer
                                          path:
                                            maxLength: 4096
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        type: object
                                    type: object
                                  maxItems: 64
                                  type: array
                              type: object
                            quobyte:
                              properties:
                                group:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                registry:
                                  maxLength: 4096
                                  type: string
                                tenant:
                                  maxLength: 4096
                                  type: string
                                user:
                                  maxLength: 4096
                                  type: string
                                volume:
                                  maxLength: 4096
                                  type: string
                              type: object
                            rbd:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                image:
                                  maxLength: 4096
                                  type: string
                                keyring:
                                  maxLength: 4096
                                  type: string
                                monitors:
                                  items:
                                    maxLength: 4096
                                    type: string
                                  maxItems: 256
                                  type: array
                                pool:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                user:
                                  maxLength: 4096
                                  type: string
                              type: object
                            scaleIO:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                gateway:
                                  maxLength: 4096
                                  type: string
                                protectionDomain:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                sslEnabled:
                                  type: boolean
                                storageMode:
                                  maxLength: 4096
                                  type: string
                                storagePool:
                                  maxLength: 4096
                                  type: string
                                system:
                                  maxLength: 4096
                                  type: string
                                volumeName:
                                  maxLength: 4096
                                  type: string
                              type: object
                            secret:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        maxLength: 4096
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        maxLength: 4096
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    type: object
                                  maxItems: 256
                                  type: array
                                optional:
                                  type: boolean
                                secretName:
                                  maxLength: 4096
                                  type: string
                              type: object
                            storageos:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      maxLength: 4096
                                      type: string
                                  type: object
                                volumeName:
                                  maxLength: 4096
                                  type: string
                                volumeNamespace:
                                  maxLength: 4096
                                  type: string
                              type: object
                            vsphereVolume:
                              properties:
                                fsType:
                                  maxLength: 4096
                                  type: string
                                storagePolicyID:
                                  maxLength: 4096
                                  type: string
                                storagePolicyName:
                                  maxLength: 4096
                                  type: string
                                volumePath:
                                  maxLength: 4096
                                  type: string
                              type: object
                          type: object
                        maxItems: 256
                        type: array
                    type: object
                  registry:
                    description: registry shares caches between nodes.
                    properties:
                      insecure:
                        description: insecure allows plain HTTP and certificates that
                          cannot be verified.
                        type: boolean
                      repository:
                        description: |-
                          repository is a host and a path, such as registry.example.com/caches. Each
                          cache is the image <repository>/<namespace>:<Cache UID>.
                        maxLength: 190
                        minLength: 1
                        type: string
                      secretName:
                        description: secretName names a dockerconfigjson Secret in
                          the manager's namespace.
                        maxLength: 253
                        type: string
                    required:
                    - repository
                    type: object
                  type:
                    default: Pod
                    description: |-
                      type is Local for plain directories, Cache for build caches, or Pod for
                      volumes that pods of your own make and remove.
                    enum:
                    - Pod
                    - Local
                    - Cache
                    maxLength: 5
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: type Pod needs podTemplate and persistentVolumeTemplate
                  rule: self.type != 'Pod' || (has(self.podTemplate) && has(self.persistentVolumeTemplate))
                - message: podTemplate, persistentVolumeTemplate, containers and env
                    are only for type Pod
                  rule: self.type == 'Pod' || !(has(self.podTemplate) || has(self.persistentVolumeTemplate)
                    || has(self.containers) || has(self.env))
                - message: registry is only for type Cache
                  rule: self.type == 'Cache' || !has(self.registry)
            required:
            - action
            - claimRef
            - nodeName
            - path
            - provisioner
            type: object
            x-kubernetes-validations:
            - message: only action and commit can be changed
              rule: self.nodeName == oldSelf.nodeName && self.claimRef == oldSelf.claimRef
                && has(self.cacheRef) == has(oldSelf.cacheRef) && (!has(self.cacheRef)
                || self.cacheRef == oldSelf.cacheRef) && self.path == oldSelf.path
                && (self.provisioner == oldSelf.provisioner || self.provisioner !=
                self.provisioner) && has(self.env) == has(oldSelf.env) && (!has(self.env)
                || self.env == oldSelf.env)
            - message: a volume that is being reclaimed cannot be provided again
              rule: self.action != 'Provide' || oldSelf.action == 'Provide'
          status:
            description: status says what has become of the data.
            properties:
              conditions:
                description: |-
                  conditions hold the object's state. Ready summarises it, Reconciling is
                  present while work continues, and Stalled when somebody has to act.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deprovisioner:
                description: deprovisioner counts the failures of the pod that removes
                  the volume.
                properties:
                  failures:
                    description: failures is the number of pods that have failed.
                    format: int32
                    type: integer
                  retryTime:
                    description: retryTime is the earliest time for the next pod.
                    format: date-time
                    type: string
                required:
                - failures
                - retryTime
                type: object
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              provisioner:
                description: provisioner counts the failures of the pod that makes
                  the volume.
                properties:
                  failures:
                    description: failures is the number of pods that have failed.
                    format: int32
                    type: integer
                  retryTime:
                    description: retryTime is the earliest time for the next pod.
                    format: date-time
                    type: string
                required:
                - failures
                - retryTime
                type: object
              usage:
                description: usage is what the manager has seen of the claim's pods.
                properties:
                  lastPod:
                    description: lastPod is the last pod that could write to the volume.
                    properties:
                      job:
                        description: job is the Job that owns the pod.
                        maxLength: 253
                        type: string
                      name:
                        description: name is the pod's name.
                        maxLength: 253
                        type: string
                      phase:
                        description: phase is Running until the pod is seen to have
                          Succeeded or Failed.
                        enum:
                        - Running
                        - Succeeded
                        - Failed
                        type: string
                      since:
                        description: since is when the pod finished, or else when
                          it was created.
                        format: date-time
                        type: string
                      uid:
                        description: uid is the pod's UID.
                        maxLength: 64
                        pattern: ^[0-9a-z][-0-9a-z]*$
                        type: string
                    required:
                    - name
                    - phase
                    - since
                    - uid
                    type: object
                  server:
                    description: |-
                      server is true once a pod with restartPolicy Always has named the claim.
                      Such a claim is never deleted on pod completion.
                    type: boolean
                type: object
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.nodeName
    served: true
    storage: true
    subresources:
      status: {}
