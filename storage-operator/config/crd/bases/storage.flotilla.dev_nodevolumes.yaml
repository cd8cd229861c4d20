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
                      from. It has at most 256 KiB as JSON, which the manager checks.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  podTemplate:
                    description: |-
                      podTemplate is the PodSpec of the pods that make and remove a volume. It
                      needs a container called main, with an image and without args. It has at
                      most 256 KiB as JSON, which the manager checks.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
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
                && self.provisioner == oldSelf.provisioner && has(self.env) == has(oldSelf.env)
                && (!has(self.env) || self.env == oldSelf.env)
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
